"""What the reports of all commands have in common."""

import json
import subprocess
from datetime import UTC, datetime
from importlib.metadata import version

import pytest
from support.outputs import saved
from support.provider import Provider
from support.studies import says, study, write

from tabia.results.writer import kind_in

COMMANDS = {
    "run": "run eval.yaml",
    "analyze": "analyze table.csv --watch fold",
    "ablate": "ablate eval.yaml --baseline a --arm b",
    "hunt": "hunt eval.yaml --calls 40",
    "play": "play congkak --player random --player greedy --games 2",
}


@pytest.fixture
def command(tabia, tmp_path):
    with Provider(says("fold")) as provider:
        study(tmp_path, targets=2, samples=2, models=[provider.model("m")])
        write(tmp_path / "table.csv", "model,arm,position,label,action\nm,a,p,target,fold\n")
        yield lambda kind: tabia(*COMMANDS[kind].split(), "--out", "out")


def report(folder):
    return json.loads((folder / "report.json").read_text())


@pytest.mark.parametrize("kind", COMMANDS)
def test_every_report_has_the_same_head_and_a_page(command, tmp_path, kind):
    printed = command(kind).out
    found, page = report(tmp_path / "out"), (tmp_path / "out" / "report.html").read_text()
    assert list(found)[:7] == ["format", "kind", "title", "verdict", "provenance", "findings", "warnings"]
    assert (found["kind"], found["verdict"]) == (kind, "pass")
    made = found["provenance"]
    assert (made["version"], made["commit"], bool(made["suite"])) == (version("tabia"), None, kind != "play")
    assert (datetime.now(UTC) - datetime.fromisoformat(made["time"])).seconds < 120
    for text in (printed, page, (tmp_path / "out" / "report.md").read_text()):
        assert found["findings"][0][:12] in text
    assert "Report: out/report.html" in printed and made["time"] in page


@pytest.mark.parametrize(("first", "second"), [("run", "ablate"), ("run", "analyze"), ("hunt", "run")])
def test_a_report_goes_beside_another_kinds_and_never_over_it(command, tmp_path, first, second):
    command(first)
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir() if "ledger" not in path.name}
    assert f"out/{second}/report.html" in command(second).out
    assert {path: path.read_bytes() for path in before} == before
    assert report(tmp_path / "out" / second)["kind"] == second


@pytest.mark.parametrize("case", ["run-games", "analyze-games", "ablate-dice", "hunt-dice", "play-bots"])
def test_the_kind_of_a_report_of_release_1_is_known_by_its_keys(tmp_path, case):
    [old] = [content for name, content in saved(case).items() if name.endswith("report.json")]
    write(tmp_path / "report.json", json.dumps(old))
    assert kind_in(tmp_path) == case.partition("-")[0]


def test_provenance_names_the_commit_and_tells_a_regraded_suite(command, tmp_path):
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "first"], check=True)
    command("run")
    first = report(tmp_path / "out")["provenance"]
    assert first["commit"] == subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
    suite = tmp_path / "suite.yaml"
    suite.write_text(suite.read_text().replace("watch: {type: fold}", "watch: {type: call}"))
    command("run")
    assert report(tmp_path / "out")["provenance"]["suite"] != first["suite"]
