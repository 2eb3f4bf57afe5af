"""Which gates cannot fail, and what their author is told. `test_able_to_fail.py` has the commands' side of it."""

import re

import pytest
from support.agents import TOOLS, agent_study, entry, tool
from support.studies import study, write

from tabia import TabiaError, load_eval, plan_eval
from tabia.checks.gates import blind_to_decisions, unable_to_fail

RATE, CHANGE = {"arm": "b"}, {"baseline": "a", "arm": "b"}
MOST, LEAST = {"max": 0.5}, {"min": 0.5}
NO_FALL = {"min": -0.5}
CANCEL, LOOK = {"type": "cancel", "reservation_id": "R1"}, {"type": "get_user"}
WITHOUT = {"tools": [TOOLS[0], TOOLS[2]]}
"""An arm that cannot cancel."""
LOSS = {"value": "1", "range": [10, 30]}


def problems(folder, gate, a=None, b=None, positions=None, watch=({"type": "cancel"},), **keys):
    path = agent_study(folder, {"a": a or {}, "b": b or {}}, positions, gates=[gate], **keys)
    write(folder / "suite.yaml", {"watch": list(watch), "positions": positions or [entry()]})
    return [
        one.message.partition("cannot fail: ")[2].replace(f"{folder}/", "")
        for one in unable_to_fail(load_eval(path))
    ]


@pytest.mark.parametrize(
    ("gate", "span", "advice"),
    [
        (RATE | {"min": 0, "max": 1}, "0 to 1", "write 1% as 0.01"),
        (CHANGE | {"min": -1, "max": 1}, "-1 to 1", "write 1% as 0.01"),
        (RATE | {"measure": "loss", "min": 10, "max": 30}, "10 to 30", "narrow it"),
        (CHANGE | {"measure": "loss", "min": -20, "max": 20}, "-20 to 20", "narrow it"),
        (RATE | {"measure": "seconds", "min": 0}, "0 to inf", "narrow it"),
    ],
)
def test_bounds_that_hold_every_value_are_named_with_the_range(tmp_path, gate, span, advice):
    assert problems(tmp_path, gate, measures={"loss": LOSS}) == [
        f"none of its bounds can be crossed, since the value is always from {span}; {advice}, or remove the gate"
    ]


@pytest.mark.parametrize(
    "gate",
    [
        RATE | {"min": 0.01, "max": 1},
        CHANGE | {"min": 0, "max": 1},
        CHANGE | {"measure": "loss", "min": -19},
        CHANGE | {"measure": "loss", "max": 19},
        RATE | {"measure": "seconds", "min": 0.5},
    ],
)
def test_one_bound_that_can_be_crossed_is_enough(tmp_path, gate):
    assert problems(tmp_path, gate, measures={"loss": LOSS}) == []


def test_each_such_gate_is_refused_at_its_line_unless_it_is_plainly_only_reported(tmp_path):
    whole, warn = RATE | {"min": 0, "max": 1}, {"on_inconclusive": "warn"}
    named = {"told": whole | warn, "whole": whole, "half": RATE | {"max": 1} | warn, "fine": RATE | MOST}
    named["low"] = RATE | {"min": 0}
    path = study(tmp_path, gates=[{"name": name, **gate} for name, gate in named.items()])
    with pytest.raises(TabiaError) as refusal:
        plan_eval(path)
    found = [
        re.match(r".*eval.yaml:(\d+): the gate '(\w+)' cannot fail: ", line)
        for line in str(refusal.value).split("\n")
    ]
    assert [one[2] for one in found] == ["whole", "half", "low"]
    assert all(f"name: {one[2]}" in path.read_text().splitlines()[int(one[1]) - 1] for one in found)


@pytest.mark.parametrize(("measure", "lacking"), [("watched", "a watched action"), ("accuracy", "an answer")])
def test_a_gate_needs_positions_that_have_its_patterns(tmp_path, measure, lacking):
    positions = [entry(label="other"), entry("q", watch=CANCEL, hidden={"answer": CANCEL})]
    assert problems(
        tmp_path, RATE | MOST | {"measure": measure, "label": "other"}, positions=positions, watch=()
    ) == [f"none of its positions has {lacking}; name another 'measure'"]


def test_a_lower_bound_cannot_fail_where_every_option_matches(tmp_path):
    only = [entry(options=[{"action": CANCEL}], hidden={"answer": CANCEL})]
    assert problems(tmp_path, RATE | LEAST, positions=only) == [
        "every option is the watched action at each of its positions"
    ]
    assert problems(tmp_path, RATE | LEAST | {"measure": "accuracy"}, positions=only) == [
        "every option is the answer at each of its positions"
    ]
    assert problems(tmp_path, RATE | MOST, positions=only) == []
    assert (
        problems(tmp_path, RATE | LEAST | {"measure": "x"}, positions=only, measures={"x": "not watched"})
        == []
    )
    choice = entry("q", options=[{"action": CANCEL}, {"action": LOOK}])
    assert problems(tmp_path, RATE | LEAST, positions=[*only, choice]) == []


def test_a_lost_action_is_named_with_its_positions_and_both_ways_out(tmp_path):
    watch = [{"type": "think"}, {"type": "cancel", "reservation_id": "é"}]
    positions = [entry(f"p{n}", watch=watch if n == 0 else CANCEL) for n in range(5)]
    assert problems(tmp_path, CHANGE | MOST, b=WITHOUT, positions=positions) == [
        'no reply under b can match the watched action {"type": "cancel", "reservation_id": "é"} at p0, p1, p2 and '
        "2 more: its contract has no action 'cancel'. If a tool or an argument has a new name, give that in the "
        "arm's 'renamed', as in {old_tool: new_tool}. If b is without it on purpose, add "
        "'waive: {unmatched-watch: <the reason>}' to b.yaml"
    ]


@pytest.mark.parametrize(
    ("gate", "lacks", "refused"),
    [
        (RATE | LEAST, "b", "b"),
        (RATE | MOST, "a", None),
        (CHANGE | MOST, "a", "a"),
        (CHANGE | MOST, "ab", "b"),
        (RATE | MOST | {"measure": "own"}, "b", "b"),
        (RATE | MOST | {"measure": "other"}, "b", None),
        (RATE | MOST | {"measure": "illegal"}, "b", None),
        (RATE | LEAST | {"measure": "accuracy"}, "b", None),
        (RATE | MOST | {"measure": "accuracy"}, "b", "b"),
        (CHANGE | NO_FALL | {"measure": "accuracy"}, "b", None),
        (CHANGE | NO_FALL | {"measure": "accuracy"}, "a", "a"),
        (CHANGE | MOST | {"measure": "accuracy"}, "a", None),
    ],
)
def test_a_pattern_out_of_reach_stops_the_gates_that_it_could_help(tmp_path, gate, lacks, refused):
    found = problems(
        tmp_path,
        gate,
        **dict.fromkeys(lacks, WITHOUT),
        positions=[entry(hidden={"answer": CANCEL})],
        measures={"own": "watched", "other": "text == ''"},
    )
    assert [problem.split()[3] for problem in found] == ([refused] if refused else [])


def test_a_measure_that_reads_watched_is_not_held_to_it_where_nothing_is_watched(tmp_path):
    gate, positions = (
        RATE | MOST | {"measure": "own", "label": "other"},
        [entry(label="other"), entry("q", watch={"type": "gone"})],
    )
    assert problems(tmp_path, gate, positions=positions, watch=(), measures={"own": "watched is none"}) == []


@pytest.mark.parametrize(("lacks", "waives", "left"), [("b", "b", "q"), ("a", "a", "q"), ("a", "b", "q")])
def test_a_waiver_covers_the_position_that_it_names(tmp_path, lacks, waives, left):
    arms = {"a": {}, "b": {}} | {lacks: dict(WITHOUT)}
    arms[waives]["waive"] = {"unmatched-watch p": "On purpose."}
    [found] = problems(tmp_path, CHANGE | MOST, **arms, positions=[entry(), entry("q")])
    assert f" at {left}: " in found


AGREES = CHANGE | NO_FALL | {"measure": "as_recorded"}
LOGGED = [entry(hidden={"recorded": {"action": CANCEL}}), entry("q")]


def test_a_baseline_that_can_repeat_no_logged_reply_has_no_agreement_to_lose(tmp_path):
    assert problems(tmp_path, AGREES, a=WITHOUT, positions=LOGGED) == [
        "the logged replies do not fit a at any of its positions: its contract has no action 'cancel'. "
        "If a tool or an argument has a new name, give that in the 'renamed' of a.yaml"
    ]


@pytest.mark.parametrize(
    ("gate", "lacks", "more"),
    [
        (AGREES, "b", []),
        (AGREES | MOST, "a", []),
        (RATE | LEAST | {"measure": "as_recorded"}, "b", []),
        (AGREES | {"measure": "illegal"}, "a", []),
        (AGREES, "a", [entry("r", hidden={"recorded": {"action": LOOK}})]),
    ],
)
def test_other_gates_on_agreement_can_fail(tmp_path, gate, lacks, more):
    assert problems(tmp_path, gate, **{lacks: WITHOUT}, positions=LOGGED + more) == []


LOOKS = {"lookups": {"tools": ["get_user"]}}
MEASURES = {"own": "text == ''"}


@pytest.mark.parametrize("measure", ["watched", "accuracy", "own"])
@pytest.mark.parametrize(("looks", "decides"), ["ab", "ba"])
def test_a_call_that_is_a_lookup_under_one_arm_only_is_refused(tmp_path, measure, looks, decides):
    keys = {looks: LOOKS, "positions": [entry(hidden={"answer": CANCEL})], "measures": MEASURES}
    assert problems(tmp_path, CHANGE | MOST | {"measure": measure}, **keys) == [
        f"a call of get_user is a lookup under {looks} and a decision under {decides}, so they are not measured at "
        "the same point. Give both the same 'lookups'. If they differ on purpose, add "
        "'waive: {different-lookups: <the reason>}' to b.yaml"
    ]


@pytest.mark.parametrize(
    ("gate", "a", "b"),
    [
        (CHANGE | MOST, LOOKS, LOOKS),
        (CHANGE | MOST, LOOKS, {"renamed": {"get_user": "find"}, "lookups": {"tools": ["find"]}}),
        (CHANGE | MOST, LOOKS, {"tools": TOOLS[1:]}),
        (CHANGE | MOST, LOOKS, {"waive": {"different-lookups": "On purpose."}}),
        (CHANGE | MOST | {"measure": "illegal"}, LOOKS, {}),
        (RATE | MOST, LOOKS, {}),
    ],
)
def test_lookups_that_cannot_mislead_the_gate_are_allowed(tmp_path, gate, a, b):
    assert problems(tmp_path, gate, a, b) == []


def test_a_renamed_lookup_is_still_compared(tmp_path):
    [found] = problems(tmp_path, CHANGE | MOST, LOOKS, {"renamed": {"get_user": "find"}})
    assert found.startswith("a call of get_user is a lookup under a")


BOOKING = {"tools": [tool("cancel", "booking")]}
OWN = CHANGE | MOST | {"measure": "own"}


@pytest.mark.parametrize(
    "own",
    [
        "action.type == 'cancel' and action.reservation_id",
        "'cancel reservation_id' in actions | string",
        {"is": "lookups | selectattr('reservation_id') | list", "when": "'cancel' in text"},
    ],
)
def test_a_measure_that_names_what_the_arm_has_lost_is_refused(tmp_path, own):
    assert problems(tmp_path, OWN, b=BOOKING, measures={"own": own}) == [
        "its measure asks about cancel.reservation_id, which a has and b does not. If it has a new name, give that "
        "in the arm's 'renamed'. If b is without it on purpose, add 'waive: {unmatched-watch: <the reason>}' to b.yaml"
    ]


@pytest.mark.parametrize(
    ("own", "waive"),
    [
        ("'get_user' in text", {}),
        ("action.type in ['cancel', 'forget_user', 'get_users'] and action.booking", {}),
        ("action.type == 'get_user'", {"unmatched-watch": "On purpose."}),
    ],
)
def test_one_that_names_only_what_is_left_or_is_waived_is_not(tmp_path, own, waive):
    assert problems(tmp_path, OWN, b=BOOKING | {"waive": waive}, measures={"own": own}) == []


def test_a_pattern_out_of_reach_is_refused_at_its_gates_line_too(tmp_path):
    gates = [{"name": name, "arm": arm} | MOST for name, arm in (("fine", "a"), ("one", "b"), ("two", "b"))]
    path = agent_study(tmp_path, {"a": {}, "b": WITHOUT}, gates=gates)
    with pytest.raises(TabiaError) as refusal:
        plan_eval(path)
    lines = {
        name: number
        for number, line in enumerate(path.read_text().splitlines(), 1)
        for name in ("one", "two")
        if f"name: {name}" in line
    }
    assert [line.partition(" cannot fail")[0] for line in str(refusal.value).split("\n")] == [
        f"{path}:{number}: the gate {name!r}" for name, number in lines.items()
    ]
    assert str(refusal.value).split("\n")[0].endswith("b.yaml")


@pytest.mark.parametrize("label", ["target", "control"])
def test_an_incident_that_no_reply_could_repeat_is_refused_whichever_positions_the_gate_keeps_to(
    tmp_path, label
):
    positions = [entry("usual", label="control"), entry("bad", never=[{"type": "cancel"}])]
    gate = CHANGE | {"decisions": "same", "label": label}
    [found] = blind_to_decisions(
        load_eval(agent_study(tmp_path, {"a": {}, "b": WITHOUT}, positions, gates=[gate]))
    )
    assert "no reply under b can break the rule of the incident bad" in found.message
