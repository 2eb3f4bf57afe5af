"""Whether some reply under an arm would match a pattern."""

import pytest
from support.agents import IN_WORDS, MANY, agent, agent_position, tool
from support.studies import arm, position

from tabia.checks.reach import patterns_of, reach

CANCEL, LOOK = {"type": "cancel", "reservation_id": "R1"}, {"type": "get_user", "user_id": "U1"}
FOLD = {"type": "fold"}
TOOL = {"mode": "tool"}


def taking(**properties):
    return {"parameters": {"type": "object", "properties": properties}}


def why(arm, position, measure="watched"):
    return reach(arm, position, measure).why


def of_schema(value, schema):
    return why(agent(contract={"bet": taking(x=schema)}), agent_position([{"type": "bet", "x": value}]))


@pytest.mark.parametrize(
    ("value", "schema"),
    [
        ("a", {"const": "a"}),
        ("5", {"enum": [4, 5]}),
        ({"k": 1}, {"enum": [{"k": 1, "more": 2}]}),
        (1, {"minimum": 1, "maximum": 1}),
        (-7, {"maximum": 1}),
        (7, {"minimum": 1}),
        (True, {"minimum": 2}),
        ("a", {"type": "string", "properties": {}}),
        ({"k": 1}, True),
        ({"k": 1}, {"type": "object"}),
        ({"k": 1}, {"properties": {}, "additionalProperties": True}),
        ({"k": 1}, {"properties": {}, "anyOf": [{"required": ["k"]}]}),
    ],
)
def test_a_value_that_a_schema_may_ask_for_is_within_reach(value, schema):
    assert of_schema(value, schema) == ""


@pytest.mark.parametrize(
    ("value", "schema", "obstacle"),
    [
        ("a", {"const": "b"}, "bet.x cannot be “a”"),
        ("a", {"enum": ["b", "c"]}, "bet.x cannot be “a”"),
        (0, {"minimum": 1}, "bet.x cannot be 0"),
        (1.5, {"maximum": 1}, "bet.x cannot be 1.5"),
        ({"k": 1}, {"properties": {"k": {"const": 2}}}, "bet.x.k cannot be 1"),
        ({"k": 1}, {"properties": {}, "additionalProperties": False}, "bet.x has no argument 'k'"),
        *(
            ({"k": 1}, {"type": kind}, "bet.x is no object")
            for kind in ("array", "string", "number", "integer", "boolean")
        ),
    ],
)
def test_a_value_that_it_rules_out_is_not(value, schema, obstacle):
    assert of_schema(value, schema) == f"{obstacle} in its contract"


@pytest.mark.parametrize(
    ("keys", "watch", "obstacle"),
    [
        ({}, CANCEL, ""),
        ({}, {"type": "respond"}, ""),
        ({}, {"reservation_id": "R1"}, ""),
        ({}, {"seat": "1A"}, "get_user has no argument 'seat' in its contract"),
        ({}, {"type": "refund"}, "its contract has no action 'refund'"),
        ({"reply": TOOL}, {"type": "respond"}, "its contract has no action 'respond'"),
        ({"lookups": {"tools": ["get_user"]}}, LOOK, "get_user is one of its lookups, which are no decision"),
        (
            {"lookups": {"tools": ["get_user"]}},
            {"user_id": "U1"},
            "cancel has no argument 'user_id' in its contract",
        ),
        ({"renamed": {"cancel": "stop"}}, CANCEL, ""),
        (
            {"renamed": {"cancel": "stop"}},
            {"type": "stop"},
            "stop has the arm's new name, and patterns keep the positions' old one",
        ),
        ({"contract": {"cancel": {}}}, CANCEL, "cancel has no argument 'reservation_id' in its contract"),
        ({"contract": {"cancel": {}}, "reply": {}}, CANCEL, ""),
        (
            {"contract": {"cancel": {"constants": {"reservation_id": "R1", "why": "x"}}}},
            CANCEL | {"why": "x"},
            "cancel.reservation_id is a constant, which is no part of the action",
        ),
    ],
)
def test_without_options_the_contract_decides(keys, watch, obstacle):
    found = reach(agent(**keys), agent_position([watch]), "watched")
    assert (found.why, found.known, found.always) == (obstacle, True, False)


def test_nothing_is_known_without_a_contract_or_of_a_parser():
    parsed = agent().with_functions(reply=lambda given: None)
    for under, at in (arm(), agent_position(tools=None)), (parsed, agent_position([{"type": "refund"}])):
        found = reach(under, at, "watched")
        assert (found.why, found.known, found.never) == ("", False, False)


BETS = [
    {"action": {"type": "bet", "size": "big", "sure": True}, "name": "big", "aliases": ["B"]},
    {"action": {"type": "bet", "size": "small"}},
]
SURE = {"constants": {"sure": True}}


@pytest.mark.parametrize(
    ("keys", "watch", "obstacle"),
    [
        ({}, FOLD, "no option matches it"),
        ({"contract": {"fold": {}}}, {"type": "bet"}, ""),
        ({"contract": {"fold": {}}, "reply": TOOL}, {"type": "bet"}, "its contract has no action 'bet'"),
        ({"contract": {"bet": taking(size={"enum": ["B"]}) | SURE}, "reply": TOOL}, {"size": "big"}, ""),
        (
            {"contract": {"bet": taking(size={"enum": ["x"]}) | SURE}, "reply": TOOL},
            {"size": "big"},
            "bet.size cannot be “big” in its contract",
        ),
        ({"reply": {"mode": "line"}}, {"type": "bet"}, ""),
        (
            {"reply": {"mode": "line"}},
            {"size": "small"},
            "a line names an option, and that one has no name or alias of its own",
        ),
    ],
)
def test_with_options_one_must_match_and_get_past_what_is_forced(keys, watch, obstacle):
    assert why(arm(**keys), position([watch], options=BETS)) == obstacle


def test_a_line_cannot_name_an_option_whose_name_another_has_unless_a_parser_reads_it():
    twins, lines = (
        position(options=[{"action": {"type": k}, "name": "Go"} for k in ("fold", "call")]),
        {"mode": "line"},
    )
    assert reach(arm(reply=lines), twins, "watched").never
    assert not reach(arm(reply=lines).with_functions(reply=lambda given: None), twins, "watched").never


def test_an_option_that_is_a_reply_in_words_needs_no_tool():
    assert why(arm(contract={"call": {}}, reply=TOOL | {"no_call": FOLD}), position()) == ""


def test_one_spelling_within_reach_is_enough_and_each_obstacle_is_said_once():
    found = reach(arm(), position([FOLD, {"type": "muck"}, {"type": "pass"}]), "watched")
    assert (found.reachable, found.never, found.always, found.why) == (
        1,
        False,
        False,
        "no option matches it",
    )
    assert reach(arm(), position([FOLD, {"type": "call"}]), "watched").always
    assert why(agent(), agent_position([{"type": "x"}, {"type": "y"}])) == (
        "its contract has no action 'x'; its contract has no action 'y'"
    )


@pytest.mark.parametrize(
    ("measure", "hidden", "patterns"),
    [
        ("accuracy", {}, []),
        ("accuracy", {"answer": [CANCEL | {"why": None}, LOOK]}, [CANCEL | {"why": None}, LOOK]),
        ("accuracy", {"calls": [CANCEL | {"why": None}, LOOK]}, [CANCEL, LOOK]),
        ("as_recorded", {"recorded": {"actions": [CANCEL | {"why": None}, LOOK]}}, [CANCEL, LOOK]),
        ("watched", {"answer": LOOK}, []),
    ],
)
def test_each_measure_has_its_own_patterns_and_a_calls_nulls_are_left_out(measure, hidden, patterns):
    assert patterns_of(agent_position((), hidden=hidden), measure) == patterns


def test_an_answer_of_several_calls_needs_an_arm_that_takes_them_and_a_tool_for_each():
    both = agent_position(hidden={"calls": [CANCEL, LOOK]})
    assert why(agent(), both, "accuracy") == "it takes several calls, and the arm lacks 'calls: many'"
    assert not reach(agent(reply=MANY), both, "accuracy").never
    lacking = agent_position(hidden={"calls": [CANCEL, LOOK]}, tools=[tool("cancel", "reservation_id")])
    assert reach(agent(reply=MANY), lacking, "accuracy").never


def test_a_logged_lookup_or_reply_in_words_can_be_repeated():
    def logged(action):
        return agent_position(hidden={"recorded": {"action": action}, "answer": action})

    talks = agent(reply=IN_WORDS | {"no_call": {"type": "talk"}}, lookups={"tools": ["get_user"]})
    words = logged({"type": "respond"})
    assert why(talks, logged(LOOK), "as_recorded") == why(talks, words, "as_recorded") == ""
    assert why(talks, words, "accuracy") and why(agent(reply=TOOL), words, "as_recorded")
    assert why(talks, logged({"type": "refund"}), "as_recorded")
