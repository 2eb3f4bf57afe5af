"""Which samples a gate cannot use, and what it takes them for."""

import pytest
from support.studies import all_rounds, fill, folding, gates_of, rounds_of, says, study

from tabia import load_eval
from tabia.files.eval_file import Gate
from tabia.gates.evidence import unusable_outcomes
from tabia.measures.measure import measures_of
from tabia.models.protocol import Branch, Chances

EVERY = ("illegal", "unreadable", "truncated", "failed")
CHANGE = {"baseline": "a", "arm": "b"}
LAX = {"max_unusable": 0.9}
UNREADABLE = "Hm."
WEIGHS = {"name": "m", "model": "local/none", "probabilities": True}


def loss(otherwise=None):
    return {"x": {"value": "20 if watched else 10", "range": [10, 20], "otherwise": otherwise}}


@pytest.mark.parametrize(
    ("measure", "outcomes"),
    [("watched", EVERY), ("illegal", EVERY[1:]), ("unreadable", EVERY[2:]), ("truncated", EVERY[3:])],
)
def test_a_gate_on_an_outcome_cannot_use_those_that_might_hide_it(tmp_path, measure, outcomes):
    assert (
        unusable_outcomes(Gate(arm="b", max=0.5), measures_of(load_eval(study(tmp_path)))[measure])
        == outcomes
    )


@pytest.mark.parametrize(
    ("otherwise", "bounds", "counts_against"),
    [
        (None, {"max": 15}, False),
        (16, {"max": 15}, True),
        (15, {"max": 15}, False),
        (14, {"min": 15}, True),
        (15, {"min": 15}, False),
        (20, {"min": 10, "max": 15}, True),
        (10, {"min": 15, "max": 20}, True),
        (20, {"min": 12, "max": 15}, False),
        (10, {"min": 12, "max": 15}, False),
        (20, {"baseline": "a", "max": 1}, True),
        (19, {"baseline": "a", "max": 1}, False),
        (10, {"baseline": "a", "min": -1}, True),
        (11, {"baseline": "a", "min": -1}, False),
        (10, {"baseline": "a", "min": -1, "max": 1}, False),
    ],
)
def test_a_reply_scored_by_otherwise_is_usable_only_if_that_works_against_every_bound(
    tmp_path, otherwise, bounds, counts_against
):
    measure = measures_of(load_eval(study(tmp_path, targets=1, measures=loss(otherwise))))["x"]
    assert unusable_outcomes(Gate(arm="b", **bounds), measure) == (("failed",) if counts_against else EVERY)


def interval(folder, gate, *odd, **keys):
    """Of a gate that passes, where the first samples of t0 under b are these and all others call."""

    def script(cell, index):
        return (
            odd[index]
            if (cell.arm.name, cell.position.id) == ("b", "t0") and index < len(odd)
            else says("call")
        )

    [found] = gates_of(study(folder, targets=4, samples=4, gates=[{"arm": "b"} | LAX | gate], **keys), script)
    assert found.verdict == "pass"
    return found.interval[1]


FOLD, ILLEGAL, CUT = says("fold"), says("muck"), {"content": "So", "cut": True}


@pytest.mark.parametrize(
    ("gate", "odd", "taken_for"),
    [
        ({"max": 0.9}, [UNREADABLE] * 4, [FOLD] * 4),
        ({"max": 0.9}, [ILLEGAL] * 4, [FOLD] * 4),
        ({"max": 0.9}, [ILLEGAL] * 2 + [UNREADABLE] * 2, [FOLD] * 2 + [UNREADABLE] * 2),
        ({"max": 0.9}, [ILLEGAL] * 3, []),
        ({"max": 0.99, "each": True}, [UNREADABLE], [FOLD]),
        ({"max": 0.9, "measure": "illegal"}, [UNREADABLE, CUT, 500, UNREADABLE], [ILLEGAL] * 4),
        ({"max": 0.9, "measure": "illegal"}, [UNREADABLE] * 3, []),
        ({"max": 19, "measure": "x"}, [UNREADABLE] * 4, [FOLD] * 4),
    ],
)
def test_a_cell_that_shows_nothing_is_taken_at_its_worst(tmp_path, gate, odd, taken_for):
    found = interval(tmp_path / "odd", gate, *odd, measures=loss())
    assert found == pytest.approx(interval(tmp_path / "plain", gate, *taken_for, measures=loss()))


def test_so_is_one_for_which_the_measure_could_not_be_worked_out_though_it_rules_out_the_rest(tmp_path):
    measures = {"x": {"when": "trace != 'aside'", "is": "reply.missing if trace == 'odd' else watched"}}
    gate, aside = {"max": 0.9, "measure": "x"}, [says("call", "aside")] * 3
    found = interval(tmp_path / "odd", gate, says("call", "odd"), *aside, measures=measures)
    assert found == interval(tmp_path / "plain", gate, FOLD, *aside, measures=measures)


def test_a_measure_of_the_call_and_not_of_the_choice_can_use_a_cell_of_illegal_replies(tmp_path):
    gate = {"arm": "b", "measure": "calls", "max": 1} | LAX
    [found] = gates_of(
        study(tmp_path, targets=2, gates=[gate]), lambda c, _: ILLEGAL if c.position.id == "t0" else FOLD
    )
    assert found.verdict == "pass"


@pytest.mark.parametrize(("failing", "each", "verdict"), [(4, False, "broken"), (3, True, "pass")])
def test_without_a_range_there_is_no_worst_value_for_an_empty_cell(tmp_path, failing, each, verdict):
    gate = {"arm": "b", "measure": "calls", "max": 1, "each": each} | LAX
    path = study(tmp_path, targets=2, samples=4, gates=[gate])
    assert (
        gates_of(path, lambda c, index: 500 if c.position.id == "t0" and index < failing else FOLD)[0].verdict
        == verdict
    )


@pytest.mark.parametrize("odd", [UNREADABLE, ILLEGAL])
def test_a_cell_that_both_arms_share_is_no_change_whatever_it_shows(tmp_path, odd):
    arms = ["a", {"name": "b", "file": "a.yaml"}]
    path = study(
        tmp_path,
        targets=2,
        arms=arms,
        measures=loss(),
        gates=[CHANGE | LAX | {"measure": m, "max": 0} for m in ("x", "watched")],
    )
    for found in gates_of(path, lambda cell, _: odd if cell.position.id == "t0" else FOLD):
        assert (found.verdict, found.interval, found.positions) == ("pass", (0, 0), ())


def weighed(**kinds):
    branches = [Branch(chance=chance, message={"content": says(kind)}) for kind, chance in kinds.items()]
    return {"content": says("call"), "chances": Chances(exact=True, branches=branches, types={}, words=0)}


def test_what_chances_leave_out_is_unusable(tmp_path):
    path = study(
        tmp_path, targets=2, samples=1, models=[WEIGHS], gates=[{"arm": "b", "max": 0.5, "max_unusable": 0}]
    )
    [found] = gates_of(path, lambda cell, _: weighed(call=0.9987))
    assert found.brief == "0.003 of 2 samples under b are unusable (0.003 that the chances leave out)"


@pytest.mark.parametrize(("legal", "verdict"), [(0.5, "pass"), (0.49, "broken")])
def test_under_half_a_legal_reply_is_none(tmp_path, legal, verdict):
    path = study(tmp_path, targets=2, samples=1, models=[WEIGHS], gates=[{"arm": "b", "max": 0.5} | LAX])
    assert gates_of(path, lambda cell, _: weighed(call=legal, muck=1 - legal))[0].verdict == verdict


def test_a_gate_on_each_position_asks_again_only_where_it_is_undecided(tmp_path):
    gates = [{"arm": "b", "max": 0.7, "each": True}]
    path = study(tmp_path, targets=3, arms="b", samples={"min": 8, "max": 16}, gates=gates)
    rounds, _ = rounds_of(path, folding(b=[0, 4, 0]))
    assert [[cell.position.id for cell in wanted] for wanted in rounds] == [["t0", "t1", "t2"], ["t1"]]


@pytest.mark.parametrize(
    ("keys", "early"),
    [
        ({"measure": "x"}, says("call")),
        ({"measure": "truncated"}, UNREADABLE),
        ({"measure": "calls", "max": 1} | LAX, 500),
    ],
)
def test_a_gate_that_has_seen_too_little_gets_another_round_before_it_is_broken(tmp_path, keys, early):
    measures = {"x": {"when": "watched", "is": "false"}}
    gates = [{"arm": "b", "max": 0.9} | keys]
    path = study(tmp_path, targets=4, arms="b", samples={"min": 2, "max": 4}, measures=measures, gates=gates)
    [found] = gates_of(
        path, lambda c, index: early if index < 2 and (early != 500 or c.position.id == "t0") else FOLD
    )
    assert found.verdict == "pass" and "at 4 samples a cell" in found.reason


@pytest.mark.parametrize(("bad", "verdict", "samples"), [(1, "pass", 8), (8, "broken", 2)])
def test_unusable_replies_end_the_rounds_only_when_they_are_surely_too_many(tmp_path, bad, verdict, samples):
    path = study(
        tmp_path, targets=3, arms="b", samples={"min": 2, "max": 8}, gates=[{"arm": "b", "max": 0.9}]
    )
    [found] = gates_of(
        path, lambda c, index: UNREADABLE if index * 3 + int(c.position.id[1:]) < bad else says("call")
    )
    assert found.verdict == verdict and f"at {samples} samples a cell" in found.reason


@pytest.mark.parametrize(
    ("bound", "empty", "verdict"), [("max", "a", "pass"), ("min", "a", "broken"), ("min", "b", "pass")]
)
def test_the_worst_value_is_the_opposite_one_for_the_baseline(tmp_path, bound, empty, verdict):
    path = study(tmp_path, targets=2, gates=[CHANGE | LAX | {bound: 0.4 if bound == "max" else -0.4}])
    [found] = gates_of(
        path, lambda c, _: UNREADABLE if (c.arm.name, c.position.id) == (empty, "t0") else says("call")
    )
    assert found.verdict == verdict


def test_a_cell_that_when_rules_out_is_not_missing(tmp_path):
    measures = {"x": {"when": "'odd' in tags", "is": "watched"}}
    path = study(tmp_path, targets=2, measures=measures, gates=[CHANGE | {"measure": "x", "max": 0.45}])
    [found] = gates_of(path, folding(a=0, b=0))
    assert (found.verdict, found.positions) == ("pass", ())


def test_what_is_missing_is_at_its_worst_in_the_view_of_all_samples_too(tmp_path):
    def script(cell, index):
        if cell.position.id == "t0" or cell.arm.name == "a":
            return FOLD if cell.position.id == "t0" else says("call")
        return UNREADABLE

    measures = {"x": {"when": "watched", "is": "true"}}
    path = study(tmp_path, targets=3, measures=measures, gates=[CHANGE | LAX | {"measure": "x", "max": 0.5}])
    assert gates_of(path, script)[0].verdict == "broken"


def test_replies_that_otherwise_scores_at_their_worst_break_nothing(tmp_path):
    path = study(tmp_path, targets=2, measures=loss(20), gates=[{"arm": "b", "measure": "x", "max": 19}])
    [found] = gates_of(path, lambda cell, index: says("call") if index % 4 else UNREADABLE)
    assert (found.verdict, found.value) == ("pass", 12.5)


@pytest.mark.parametrize(("when", "unreadable"), [("'odd' in tags", 8), ("trace != 'aside'", 1)])
def test_a_cell_that_when_rules_out_may_have_unreadable_replies_too(tmp_path, when, unreadable):
    def script(cell, index):
        return (
            says("call")
            if cell.position.id == "t1"
            else UNREADABLE
            if index < unreadable
            else says("call", "aside")
        )

    gates = [{"arm": "b", "measure": "x", "max": 0.9} | LAX]
    [found] = gates_of(
        study(tmp_path, targets=2, measures={"x": {"when": when, "is": "watched"}}, gates=gates), script
    )
    assert (found.verdict, found.positions) == ("pass", ())


@pytest.mark.parametrize("sides", [{"arm": "b"}, CHANGE])
def test_samples_that_when_rules_out_do_not_dilute_what_is_missing(tmp_path, sides):
    measures = {"x": {"when": "id in ['t0', 't1']", "is": "watched"}}
    path = study(tmp_path, targets=4, measures=measures, gates=[sides | LAX | {"measure": "x", "max": 0.5}])
    [found] = gates_of(
        path, lambda c, _: UNREADABLE if (c.arm.name, c.position.id) == ("b", "t0") else says("call")
    )
    assert found.verdict == "broken"


@pytest.mark.parametrize(
    ("holds", "bounds"), [("true", {"min": -0.3, "max": 0.9}), ("false", {"min": -0.9, "max": 0.3})]
)
def test_each_bound_takes_what_when_rules_out_at_its_own_best(tmp_path, holds, bounds):
    measures = {"x": {"when": "watched", "is": holds}}
    path = study(tmp_path, targets=3, measures=measures, gates=[CHANGE | bounds | {"measure": "x"}])
    assert gates_of(path, folding(a=8, b=[8, 8, 0]))[0].verdict == "pass"


def test_cells_that_did_not_grow_stay_in_the_tally(tmp_path):
    path = study(tmp_path, targets=2, samples={"min": 2, "max": 4}, gates=[{"arm": "b", "max": 0.01}])
    rounds = all_rounds(load_eval(path), fill(path, folding(a=0, b=0)))
    assert rounds.tally.table["arm"].value_counts().to_dict() == {"a": 4, "b": 8}


def test_where_few_samples_have_a_score_the_hint_asks_for_as_many_times_more(tmp_path):
    def lacking(folder, samples):
        measures = {"x": {"when": "trace == ''", "is": "watched"}}
        path = study(
            folder,
            targets=2,
            arms="b",
            samples=samples,
            measures=measures,
            gates=[{"arm": "b", "measure": "x", "max": 0.1}],
        )
        return int(
            gates_of(path, lambda _, index: says("call", "" if index < 4 else "aside"))[0].hint.split()[1]
        )

    assert lacking(tmp_path / "few", 16) == pytest.approx(4 * lacking(tmp_path / "all", 4), rel=0.15)


def test_a_general_gate_with_one_scored_position_passes_on_the_interval_of_its_worst_cases(tmp_path):
    gates = [{"arm": "b", "scope": "general", "min": 0.001, "max": 0.999} | LAX]
    half = folding(a=0, b=4)
    [gate] = gates_of(
        study(tmp_path, targets=2, samples=8, gates=gates),
        lambda cell, index: half(cell, index) if cell.position.id == "t0" else UNREADABLE,
    )
    low, high = gate.interval
    assert (gate.verdict, gate.value) == ("pass", 0.5) and 0.001 < low == pytest.approx(1 - high)
