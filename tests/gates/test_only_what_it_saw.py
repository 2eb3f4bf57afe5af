"""What is missing counts against a gate, and `each` holds it at every position."""

import pytest
from support.studies import folding, gates_of, judged, says, study, write

pytestmark = pytest.mark.slow

ROUNDS = {"min": 4, "max": 64}
CHANGE = {"baseline": "a", "arm": "b"}
TWO_ACTIONS = says("fold") + says("call")


def at(cell):
    return int(cell.position.id[1:])


def lacking(said, positions, arms="b"):
    return lambda cell, index: said if cell.arm.name in arms and at(cell) < positions else says("call")


@pytest.mark.parametrize("said", [None, 400, TWO_ACTIONS])
@pytest.mark.parametrize("sides", [{"arm": "b"}, CHANGE])
def test_cells_with_no_score_break_a_gate_that_only_they_keep_from_passing(tmp_path, said, sides):
    path = study(tmp_path, targets=60, samples=16, gates=[sides | {"max": 0.02}])
    [gate] = gates_of(path, lacking(said, 3))
    assert gate.verdict == "broken" and "under b at t0, t1 and t2" in gate.reason


def test_a_gate_that_holds_even_at_their_worst_passes_and_says_so(tmp_path):
    [gate] = gates_of(study(tmp_path, targets=25, gates=[{"arm": "b", "max": 0.1}]), lacking(TWO_ACTIONS, 1))
    assert (gate.verdict, gate.value) == ("pass", 0) and gate.interval[1] > 1 / 25 and "t0" in gate.reason


@pytest.mark.parametrize(
    ("bound", "arms", "verdict"), [("max", "a", "pass"), ("min", "a", "broken"), ("min", "b", "pass")]
)
def test_the_worst_value_depends_on_the_bound_and_the_side(tmp_path, bound, arms, verdict):
    path = study(
        tmp_path, targets=25, samples=32, gates=[CHANGE | {bound: 0.03 if bound == "max" else -0.03}]
    )
    assert gates_of(path, lacking(TWO_ACTIONS, 1, arms))[0].verdict == verdict


def test_a_gate_that_fails_on_what_it_saw_fails(tmp_path):
    path = study(tmp_path, targets=25, gates=[{"arm": "b", "max": 0.1}])
    assert gates_of(path, lambda cell, index: says("fold") if at(cell) else TWO_ACTIONS)[0].verdict == "fail"


def test_in_rounds_an_empty_cell_gets_more_samples_before_it_breaks_the_gate(tmp_path):
    path = study(tmp_path, targets=25, samples={"min": 16, "max": 64}, gates=[{"arm": "b", "max": 0.035}])
    report = judged(path, lambda cell, index: TWO_ACTIONS if at(cell) == 0 and index < 16 else says("call"))
    assert report.verdict == "pass" and "32 samples a cell" in report.gates[0].reason


@pytest.mark.parametrize("said", [None, TWO_ACTIONS])
@pytest.mark.parametrize(("edit", "verdict"), [({}, "pass"), ({"reply": {"trace": "why"}}, None)])
def test_cells_with_the_same_requests_cancel_if_they_are_read_alike(tmp_path, said, edit, verdict):
    path = study(tmp_path, targets=25, gates=[CHANGE | {"min": 0, "max": 0}])
    write(tmp_path / "b.yaml", {"extends": "a.yaml", **edit})
    expected = verdict or ("broken" if said is None else "pass")
    assert gates_of(path, lacking(said, 1, "ab"))[0].verdict == expected


def test_a_position_that_a_measure_is_not_about_is_not_missing(tmp_path):
    measures = {"odd_fold": {"when": "'odd' in tags", "is": "watched"}}
    path = study(
        tmp_path,
        targets=40,
        samples=16,
        measures=measures,
        gates=[{"arm": "b", "measure": "odd_fold", "max": 0.03}],
    )
    assert gates_of(path, lacking(None, 1))[0].verdict == "pass"


def test_a_when_on_the_reply_cannot_rule_out_a_cell_that_has_none(tmp_path):
    measures = {"x": {"when": "outcome == 'legal'", "is": "watched"}}
    path = study(
        tmp_path, targets=40, samples=16, measures=measures, gates=[{"arm": "b", "measure": "x", "max": 0.02}]
    )
    assert gates_of(path, lacking(TWO_ACTIONS, 1))[0].verdict == "broken"


@pytest.mark.parametrize(
    ("holds", "bound"), [("reply.belief == 'bad'", {"max": 0.3}), ("reply.belief != 'bad'", {"min": -0.3})]
)
def test_a_change_in_a_when_measure_cannot_shrink_to_the_positions_that_both_sides_have(
    tmp_path, holds, bound
):
    measures = {"knew": {"when": "watched", "is": holds}}
    path = study(
        tmp_path, targets=20, samples=32, measures=measures, gates=[CHANGE | {"measure": "knew", **bound}]
    )

    def script(cell, index):
        return (
            says("fold", "bad" if at(cell) else "fine")
            if cell.arm.name == "b" or not at(cell)
            else says("call")
        )

    [gate] = gates_of(path, script)
    assert (gate.verdict, gate.value) == ("fail", 0) and "'when' rules out" in gate.reason


def test_a_measure_that_applies_to_no_sample_breaks_its_gate_though_it_only_warns(tmp_path):
    gate = {"arm": "b", "measure": "x", "max": 0.5, "on_inconclusive": "warn"}
    report = judged(
        study(tmp_path, measures={"x": {"when": "watched", "is": "true"}}, gates=[gate]), folding(a=0, b=0)
    )
    assert report.exit_code == 4


@pytest.mark.parametrize(
    ("measure", "said"),
    [("unreadable", {"content": "So", "cut": True}), ("illegal", "Hm."), ("truncated", "Hm.")],
)
def test_a_gate_on_one_outcome_does_not_pass_when_nothing_was_readable(tmp_path, measure, said):
    path = study(tmp_path, gates=[{"arm": "b", "measure": measure, "max": 0.1}])
    assert judged(path, lambda cell, index: said).verdict == "broken"


def one_flips(cell, index):
    return says("fold" if cell.arm.name == "b" and at(cell) == 7 else "call")


def test_the_finding_names_a_position_that_flipped_though_the_mean_passes(tmp_path):
    report = judged(study(tmp_path, targets=25, samples=4, gates=[CHANGE | {"max": 0.15}]), one_flips)
    assert report.verdict == "pass" and "Flipped: t7 (0 of 4 → 4 of 4)." in report.findings[0]


@pytest.mark.parametrize("sides", [{"arm": "b"}, CHANGE])
def test_with_each_it_does_not_pass_and_fails_with_more_samples_of_that_position_alone(tmp_path, sides):
    gates = [sides | {"max": 0.5, "each": True}]
    assert judged(study(tmp_path, targets=25, samples=4, gates=gates), one_flips).verdict == "inconclusive"
    report = judged(study(tmp_path, targets=25, samples=ROUNDS, gates=gates), one_flips)
    assert report.verdict == "fail" and " t7 (" in report.gates[0].reason
    sizes = {cell.position: cell.of for cell in report.cells if cell.arm == "b"}
    assert sizes.pop("t7") > max(sizes.values()) == min(sizes.values())


def test_with_each_a_bug_cannot_come_back_as_replies_that_are_mostly_unreadable(tmp_path):
    path = study(tmp_path, targets=100, samples=64, gates=[CHANGE | {"max": 0.5, "each": True}])
    [gate] = gates_of(
        path, lambda c, index: TWO_ACTIONS if (c.arm.name, at(c)) == ("b", 0) and index % 4 else says("call")
    )
    assert gate.verdict == "broken" and "t0" in gate.reason


def test_failing_each_is_corrected_for_the_number_of_positions_and_passing_is_not(tmp_path):
    gates = [{"arm": "b", "max": 0.5, "each": True}]
    verdicts = [
        judged(
            study(tmp_path / f"{targets}-{folds}", targets=targets, samples=32, gates=gates),
            folding(a=0, b=[folds] + [0] * 59),
        ).verdict
        for folds in (23, 9)
        for targets in (1, 60)
    ]
    assert verdicts == ["fail", "inconclusive", "pass", "pass"]


def test_a_cell_of_illegal_replies_shows_nothing_that_would_pass_a_gate(tmp_path):
    path = study(tmp_path, targets=25, samples=64, gates=[{"arm": "b", "label": "target", "max": 0.02}])
    report = judged(path, lambda cell, index: says("muck" if cell.position.id == "t3" else "call"))
    assert report.verdict == "broken" and "under b at t3" in report.gates[0].reason
