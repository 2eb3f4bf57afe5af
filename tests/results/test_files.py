import csv
import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support.studies import fill, study

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> {{ 7*7 }} [red]x[/red] a|b `c` *d* \x1b[31m \x00 \ud800 ![i](u)'
NAME = "=[red]<b>m|*x*"


@pytest.fixture
def written(tabia, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    gates = [{"name": NAME, "arm": "a", "max": 0.1}, {"arm": "b", "max": 0.9}]
    path = study(
        tmp_path, targets=3, models=[NAME, "n"], gates=gates, measures={"x": {"is": "watched", "quote": True}}
    )

    def script(cell, index):
        return (
            json.dumps({"belief": HOSTILE, "action": {"type": "fold" if index < 4 else "call"}})
            if index
            else says_nothing(cell)
        )

    def says_nothing(cell):
        return HOSTILE if cell.model.name == "n" and cell.arm.name == "b" else script(cell, 1)

    fill(path, script)
    return tabia("report", path, "--out", "out"), tmp_path / "out"


def test_foreign_text_stays_text_in_every_file(written):
    result, out = written
    assert (result.code, result.err) == (1, "")
    assert NAME in result.out
    assert "\x1b" not in result.out

    assert (out.parent / "summary.md").read_text() == (out / "summary.md").read_text() + "\n"
    for page in (out / "report.md", out / "summary.md"):
        html = MarkdownIt("commonmark").enable("table").render(page.read_text())
        assert "=[red]&lt;b&gt;m|*x*" + ("</td>" if page.name == "report.md" else ":") in html
        assert not any(tag in html for tag in ("<script", "<b>", "<em>", "<code>", 'src="u"'))
    assert r"{{ 7\*7 }}" in (out / "report.md").read_text()

    with (out / "samples.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    assert len(rows) == 1 + 2 * 2 * 3 * 8
    assert not any(cell.startswith(("=", "+", "-", "@")) for cells in rows for cell in cells)

    assert json.loads((out / "report.json").read_text())["quotes"][0]["trace"] == HOSTILE
    assert (out / "rates.png").read_bytes().startswith(b"\x89PNG")
    assert "<script>alert" not in (out / "report.html").read_text()

    suite = ElementTree.parse(out / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["5", "2", "1", "0"]
    assert suite[1].get("name") == f"{NAME} [{NAME}]"
    assert "wholly outside" in suite[1].find("failure").get("message")


def test_analyze_gives_the_same_figures_from_samples_csv(written, tabia):
    _, out = written
    assert tabia("analyze", out / "samples.csv", "--out", "again").code == 0
    first, again = (
        json.loads((folder / "report.json").read_text()) for folder in (out, out.parent / "again")
    )

    def rows(report, key):
        return sorted(report[key], key=str)

    assert all(rows(first, key) == rows(again, key) for key in ("rates", "changes", "cells"))
