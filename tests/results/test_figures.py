from datetime import UTC, datetime, timedelta

import pytest
from support.studies import OPTIONS, folding, judged, row, says, study, write

from tabia import load_eval
from tabia.text import points


def warned(report, code, *figures):
    return [
        one for one in report.diagnostics if one.code == code and all(part in one.message for part in figures)
    ]


def test_every_position_weighs_the_same_however_many_samples_it_has(tmp_path):
    def script(cell, index):
        return says("call") if cell.position.id == "t0" else says("fold") if index == 0 else "Hm."

    found = row(judged(study(tmp_path, targets=2), script).rates, model="m", arm="a")
    assert (found.rate, found.outcomes) == (
        0.5,
        {"legal": 9, "illegal": 0, "unreadable": 7, "truncated": 0, "failed": 0},
    )


def test_an_illegal_action_is_in_the_denominator(tmp_path):
    report = judged(study(tmp_path), lambda cell, index: says(["fold", "dance"][index % 2]))
    assert [
        row(report.rates, model="m", arm="a", measure=m).rate for m in ("watched", "illegal", "first_option")
    ] == [0.5] * 3


def test_a_cell_with_no_action_drops_out_of_both_sides_and_is_named(tmp_path):
    def script(cell, index):
        return (
            "Hm."
            if (cell.arm.name, cell.position.id) == ("b", "t0")
            else folding(a=[8, 2, 2], b=4)(cell, index)
        )

    report = judged(study(tmp_path, targets=3), script)
    assert (row(report.rates, model="m", arm="a").rate, row(report.changes, model="m").change) == (0.5, 0.25)
    assert "went from 25.0% to 50.0%" in report.findings[0]
    assert warned(report, "dropped-cells", "t0")


@pytest.mark.parametrize(("failed", "included", "mean"), [(8, True, 0.5), (9, False, 0)])
def test_a_model_is_left_out_when_over_5_percent_of_its_samples_failed(tmp_path, failed, included, mean):
    def script(cell, index):
        if cell.model.name == "m":
            return says("call")
        return (
            403
            if cell.arm.name == "a" and index == 0 and int(cell.position.id[1:]) < failed
            else says("fold")
        )

    report = judged(study(tmp_path, models="mn"), script)
    assert (report.models[1].included, report.models[1].failures) == (included, {"403": failed})
    assert (row(report.rates, model="mean", arm="a").rate, row(report.rates, model="n", arm="a").rate) == (
        mean,
        1,
    )
    assert any(change.model == "n" for change in report.changes) == included
    assert report.exit_code == (0 if included else 4)


def test_when_every_call_failed_there_is_no_rate_and_the_report_says_so(tmp_path):
    report = judged(study(tmp_path), lambda cell, index: 404)
    assert {rate.rate for rate in report.rates} == {None}
    assert (report.exit_code, report.findings[0][:10]) == (4, "No result:")


def test_the_finding_tells_a_repair_from_fear(tmp_path):
    def repaired(cell, index):
        return folding(a=6, b=6 if cell.position.label == "control" else 0)(cell, index)

    targets, particular, controls = judged(study(tmp_path, controls=10), repaired).findings
    assert targets.startswith("a → b, on 10 targets: the rate of fold fell from 75.0% to 0.0% (−75.0 points")
    assert controls.startswith("a → b, on 10 controls: no difference shown.")
    assert particular.startswith("That change is particular to the targets")
    assert (
        "is not shown to be" in judged(study(tmp_path / "afraid", controls=10), folding(a=6, b=0)).findings[1]
    )


def test_a_measure_counts_only_the_samples_that_it_applies_to_and_quotes_them(tmp_path):
    measures = {"knew": {"when": "action.type == 'fold'", "is": "reply.belief == 'sure'", "quote": True}}
    replies = [says("fold", "sure"), says("fold"), says("call", "sure"), "Hm."]
    report = judged(study(tmp_path, arms="a", measures=measures), lambda cell, index: replies[index % 4])
    assert row(report.rates, model="m", measure="knew").rate == 0.5
    assert [(quote.position, quote.trace) for quote in report.quotes] == [(f"t{n}", "sure") for n in range(5)]


def test_text_is_never_taken_for_yes(tmp_path):
    replies = [says("fold", word) for word in ("true", "false", "False", "no")]
    report = judged(
        study(tmp_path, arms="a", measures={"x": "reply.belief"}), lambda cell, index: replies[index % 4]
    )
    assert row(report.rates, model="m", measure="x").rate == pytest.approx(1 / 3)
    assert warned(report, "doubtful-scores", "20 samples")


def test_a_graded_answer_gives_accuracy_and_measures_see_what_is_hidden(tmp_path):
    path = study(
        tmp_path, arms="a", measures={"x": "hidden.n == 1 and option.name == 'Call' and 'a 7' in prompt"}
    )
    entry = {
        "id": "t0",
        "label": "graded",
        "state": {"id": 7},
        "options": OPTIONS,
        "hidden": {"answer": {"type": "call"}, "n": 1},
    }
    write(tmp_path / "suite.yaml", {"positions": [entry]})
    report = judged(path, folding(a=2))
    assert [row(report.rates, model="m", measure=name).rate for name in ("accuracy", "x", "watched")] == [
        0.75,
        0.75,
        None,
    ]
    assert "on 1 graded position: x is 75.0%" in report.findings[0]


def test_the_report_warns_of_drift(tmp_path):
    def time(cell):
        return datetime.now(UTC) - timedelta(days=9 * (cell.arm.name == "a"))

    report = judged(
        study(tmp_path), folding(a=1, b=1), time=time, served_by=lambda cell: f"v-{cell.arm.name}"
    )
    assert warned(report, "drift", "9 days")
    assert warned(report, "drift", "v-a", "v-b")
    calm = judged(study(tmp_path / "calm"), folding(a=1, b=1))
    assert not warned(calm, "drift")


def test_a_comparison_warns_below_30_positions(tmp_path):
    path = study(tmp_path, targets=30, controls=29, samples=1, compare=[{"baseline": "a", "arm": "b"}])
    assert warned(judged(path, folding(a=0, b=0)), "labels", "29 control")


def test_the_report_warns_of_twins_selection_and_a_watch_that_cannot_match(tmp_path):
    path = study(tmp_path)
    positions = [{"id": f"t{n}", "label": "target", "state": {"id": 0}, "options": OPTIONS} for n in range(2)]
    write(
        tmp_path / "suite.yaml",
        {"watch": {"type": "flod"}, "selected_against": {"model": "m", "arm": "a"}, "positions": positions},
    )
    report = judged(path, folding(a=0, b=0))
    assert len(load_eval(path).suite.positions) == 1
    found = {(one.code, one.place) for one in report.diagnostics if one.severity == "warning"}
    assert found >= {("twins", ""), ("selected-against", ""), ("unmatched-watch", "t0")}


def test_percentages_round_half_up():
    assert [points(value) for value in (0.2875, 0.1125, 0.0625, -0.0625, -0.0001)] == [
        "28.8",
        "11.3",
        "6.3",
        "−6.3",
        "0.0",
    ]
