"""The first screen and the summary: whether to merge, and why."""

import io
import json
import re
from contextlib import chdir

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len
from rich.console import Console
from support.nine_gates import nine_gates
from support.studies import fill, folding, judged, says, study

from tabia import report_eval
from tabia.results.blocks import print_blocks
from tabia.results.order import to_summary
from tabia.results.terminal import bar, one_screen, print_in_terminal


def screen(report, width=80, height=24, encoding="utf-8"):
    file = io.TextIOWrapper(io.BytesIO(), encoding, errors="backslashreplace")
    console = Console(file=file, width=width, height=height)
    print_blocks(one_screen(report, console), console)
    file.seek(0)
    return file.read()


def in_this_order(text, *phrases):
    return re.search(".*".join(map(re.escape, phrases)), " ".join(text.split()))


@pytest.fixture(scope="module")
def nine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nine")
    with chdir(folder):  # a long path would take up the screen
        yield report_eval(nine_gates(folder).name, out="out")


def test_with_two_of_nine_gates_failing_each_output_opens_on_why_not_to_merge(nine):
    # Of 96 samples on targets, 12 fold under released and 8 + 7 + 6 + 4 + 3 + 7 × 2 = 42 under candidate.
    why = "Do not merge: 2 of 9 gates fail, because the rate of fold on target positions rose from 12.5% to 43.8%"
    texts = [screen(nine), *((nine.folder / name).read_text() for name in ("summary.md", "report.md"))]
    for text in texts:
        assert why in " ".join(text.split())[:150]
        assert in_this_order(
            text, "explains", "FAIL released → candidate target", "t0", "FAIL says why", "Findings"
        )
    assert all(
        in_this_order(text, "Findings", "fold in place of call", "Gates that pass") for text in texts[1:]
    )
    assert json.loads((nine.folder / "report.json").read_text())["conclusion"].startswith(why)


@pytest.mark.parametrize(("width", "height"), [(80, 24), (60, 30), (120, 40), (200, 60)])
def test_the_terminal_fits_the_screen_and_counts_the_findings_that_it_leaves_out(nine, width, height):
    text = screen(nine, width, height)
    assert len(text.splitlines()) < height
    assert max(map(cell_len, text.splitlines())) <= width
    flat = " ".join(text.split())
    left_out = re.search(r"adds (\d+) (?:more )?finding", flat)
    assert sum(finding in flat for finding in nine.findings) + int(left_out[1] if left_out else 0) == 3


def test_verbose_has_every_gate_and_the_tables_in_words(nine, capsys):
    print_in_terminal(nine, verbose=True)
    out = capsys.readouterr().out
    assert all(gate.reason in out for gate in nine.gates)
    assert re.search(r"target +candidate +43.8% .* 96 legal", out)
    assert "suite_ci" not in out


def test_a_bar_puts_the_value_in_its_interval_beside_what_is_allowed():
    assert bar(0.75, (0.5, 0.9), (0, 1), band=(0, 0.25)) == "░░░░░░····━━━━━●━━━··"
    assert bar(0, (0, 0), (0, 0)) == "●" + "·" * 20
    assert bar(None, None, (-1, 1), line=0) == "·" * 10 + "│" + "·" * 10


def test_bars_survive_a_terminal_that_has_only_ascii(nine):
    assert "  ........==o==.....### 43.8% (34.5 to 53.2); # at least 90.0%" in screen(nine, encoding="ascii")


def test_with_several_models_the_bars_are_their_mean_on_targets_and_controls(tmp_path):
    path = study(tmp_path, controls=10, models=["m", "n"])
    report = judged(
        path, lambda cell, index: says("fold" if cell.model.name + cell.arm.name == "nb" else "call")
    )
    rows = re.findall(r"(?m)^  (\w) +(\S{21}) +(\S+%)", screen(report, 100, 50))
    assert [(arm, drawn.index("●"), rate) for arm, drawn, rate in rows] == [
        ("a", 0, "0.0%"),
        ("b", 10, "50.0%"),
    ] * 2


def test_a_crowd_of_blocking_gates_still_fits_and_is_counted(tmp_path):
    gates = [{"name": f"gate {n} {'long ' * 20}", "arm": "b", "max": 0.1} for n in range(60)]
    report = judged(study(tmp_path, targets=3, gates=gates), folding(a=0, b=8))
    text, summary = screen(report), to_summary(report)
    assert len(text.splitlines()) < 24 and len(summary) < 5000
    for output in (text, summary):
        assert f"{60 - output.count('FAIL')} more blocking gates" in output


def test_broken_stands_with_its_cause_and_never_with_a_bar(tmp_path):
    gates = [{"arm": "a", "max": 0.1}, {"arm": "a", "max": 0.2}, {"name": "few", "arm": "b", "max": 0.9}]

    def script(cell, index):
        return says("fold") if cell.arm.name == "a" else says("call") if index % 2 else "no idea"

    report = judged(study(tmp_path, gates=gates), script)
    cause = "40 of 80 samples under b are unusable (40 unreadable)"
    assert in_this_order(report.conclusion, "2 of 3 gates fail and 1 is broken", cause)
    why = "the commonest reason is “the reply holds no valid JSON object”, as in the reply “no idea”"
    assert f"BROKEN few: {cause}; {why}\n\nFindings" in screen(report, 200, 60)


@pytest.mark.parametrize(
    ("gates", "folds", "opening"),
    [
        ([], 0, "There are no gates"),
        ([{"max": 0.5}], 0, "May be merged: the gate passes."),
        ([{"max": 0.5}], 4, "Do not merge: the gate is inconclusive, because the rate of fold is 50.0%"),
        (
            [{"max": 0.5, "on_inconclusive": "warn"}, {"max": 0.9}],
            4,
            "May be merged: no gate blocks, but 1 of 2",
        ),
    ],
)
def test_the_opening_agrees_with_the_exit_code(tmp_path, gates, folds, opening):
    report = judged(study(tmp_path, arms=["a"], gates=[{"arm": "a", **g} for g in gates]), folding(a=folds))
    assert report.conclusion.startswith(opening)
    assert bool(report.exit_code) == opening.startswith("Do not merge")


def test_gates_that_pass_do_not_allow_a_merge_when_a_model_was_lost(tmp_path):
    path = study(tmp_path, arms=["a"], models=["m", "n"], gates=[{"arm": "a", "model": "m", "max": 0.5}])
    report = judged(path, lambda cell, index: says("call") if cell.model.name == "m" else 503)
    assert [gate.verdict for gate in report.gates] == ["pass"]
    assert in_this_order(
        report.conclusion, "Do not merge: the run is broken, because n is left out", "HTTP 503"
    )


def test_a_gate_that_blocks_though_its_interval_is_allowed_has_its_reason_in_place_of_a_bar(tmp_path):
    # Among the calls nothing changes, but under b there are far more calls.
    measures = {"explains": {"is": "'because' in trace", "when": "action.type == 'call'"}}
    gates = [{"baseline": "a", "arm": "b", "measure": "explains", "max": 0.4}]

    def script(cell, index):
        return says("fold" if cell.arm.name == "a" and index > 1 else "call", "because")

    report = judged(study(tmp_path, targets=20, measures=measures, gates=gates), script)
    [gate] = report.blocking_gates
    assert gate.interval[1] < 0.4
    text = " ".join(screen(report).split())
    assert gate.reason in text and "░" not in text


def test_with_one_arm_the_bars_are_the_models(tmp_path):
    path = study(tmp_path, arms=["a"], models=["old", "new"])
    text = screen(
        judged(path, lambda cell, _: says("fold" if cell.model.name == "old" else "call")), height=50
    )
    assert re.search(r"old .* 100\.0%.*\n +new .* 0\.0%", text)


def test_findings_come_largest_first(tmp_path):
    compare = [{"baseline": "a", "arm": arm} for arm in "bcd"]
    report = judged(study(tmp_path, arms="abcd", compare=compare), folding(a=4, b=5, c=0, d=6))
    assert [finding[:5] for finding in report.findings] == ["a → c", "a → d", "a → b"]


def test_nothing_foreign_in_the_summary_is_markup_a_link_or_a_mention(tmp_path):
    words = "@someone #12 www.example.com </details> ``` [a](https://example.com)"
    path = study(tmp_path, gates=[{"name": words, "baseline": "a", "arm": "b", "max": 0.1}])
    report = judged(
        path, lambda cell, index: says("fold" if cell.arm.name == "b" else "call", f"\n```\n{words}")
    )
    html = MarkdownIt("commonmark").render(to_summary(report))
    assert html.count("<pre>") == 3
    prose = re.sub("(?s)<pre>.*?</pre>", "", html)
    assert "someone" in prose and not re.search("@someone|#12|<a |</details>", prose)


def test_a_run_that_reaches_no_verdict_leaves_no_earlier_summary(tabia, tmp_path):
    path = study(tmp_path, targets=2, arms=["a"], gates=[{"arm": "a", "max": 0.9}])
    fill(path, folding(a=0))
    assert tabia("report", path, "--out", "out").out.startswith("May be merged")
    assert (tmp_path / "out" / "summary.md").exists()
    (tmp_path / "a.yaml").write_text("usre: a slip")
    assert tabia("report", path, "--out", "out").code == 2
    assert not (tmp_path / "out" / "summary.md").exists()
