"""A reply that only looks something up, and the messages that answer it."""

import json

import pytest
from support.agents import IN_WORDS, MANY, agent, agent_position, calling
from support.studies import arm, position

from tabia.errors import TabiaError
from tabia.models.protocol import Reply
from tabia.replies.lookups import Lookups, Unanswered
from tabia.replies.reading import read

USER, THINK = ("get_user", {"user_id": "é"}), ("think", {"thought": "Hm."})
CANCEL = ("cancel", {"reservation_id": "R1"})
LOOKUPS = {"tools": ["get_user"], "fixed": {"think": "Go on."}, "max": 2}
RESULTS = [
    {"call": {"type": "get_user", "user_id": "other"}, "result": "Bo"},
    {"call": {"type": "get_user", "user_id": "é", "since": None}, "result": "Ann"},
]


def lookups(made=0, results=RESULTS, **keys):
    own = agent(**{"lookups": LOOKUPS} | keys)
    return Lookups(own.file.lookups, own, agent_position(results=results), 0, made)


def reading(of, message):
    return read(of.arm, of.position, Reply(message), 0)


def exchange(of, message):
    return of.exchange(Reply(message), reading(of, message))


def test_a_reply_of_lookups_alone_has_no_action_yet_and_keeps_its_reasons():
    found = reading(lookups(), calling(USER, THINK) | {"content": "Let me see.", "reasoning": "Who?"})
    assert (found.outcome, found.reason, found.goes_on) == (
        "unreadable",
        "the reply only looks something up",
        True,
    )
    assert found.lookups == ({"type": "get_user", "user_id": "é"}, {"type": "think", "thought": "Hm."})
    assert found.trace == "Who?\n\nLet me see."


@pytest.mark.parametrize(("reply", "actions"), [(IN_WORDS, 1), (MANY, 2)])
def test_beside_a_decision_a_lookup_is_noted_and_not_answered(reply, actions):
    of, message = lookups(reply=reply), calling(THINK, CANCEL, CANCEL)
    found = reading(of, message)
    assert (found.actions, len(found.lookups)) == (({"type": "cancel", "reservation_id": "R1"},) * actions, 1)
    assert not found.goes_on


def test_a_lookup_with_bad_arguments_is_an_illegal_decision():
    found = reading(lookups(), calling(("get_user", {})))
    assert (found.outcome, found.lookups) == ("illegal", ())


def test_a_lookup_is_none_of_the_options_whatever_the_arm_calls_it():
    own = arm(
        contract={"fold": {}, "peek": {"name": "look"}}, reply=IN_WORDS, lookups={"fixed": {"peek": "Ace."}}
    )
    assert read(own, position(), Reply(calling(("look", {}))), 0).lookups == ({"type": "peek"},)


def test_each_call_is_answered_by_its_own_result_after_the_reply_as_it_came():
    message = calling(USER, THINK) | {"content": "Hm.", "thinking_blocks": [{"signature": "s"}]}
    assert exchange(lookups(), message | {"refusal": None, "function_call": {"name": "old"}}) == [
        message,
        {"role": "tool", "tool_call_id": "call_0", "content": "Ann"},
        {"role": "tool", "tool_call_id": "call_1", "content": "Go on."},
    ]


def test_what_a_server_left_out_of_a_call_is_filled_in():
    bare = [{"function": {"name": "think", "arguments": {"thought": "Hm."}}}, {"function": {"name": "think"}}]
    sent, *results = exchange(lookups(1, contract={"think": {}, "get_user": {}}), {"tool_calls": bare})
    calls = [
        {"id": f"call_1_{number}", "type": "function", "function": {"name": "think", "arguments": arguments}}
        for number, arguments in enumerate(['{"thought": "Hm."}', "{}"])
    ]
    assert sent == {"role": "assistant", "content": None, "tool_calls": calls}
    assert [result["tool_call_id"] for result in results] == ["call_1_0", "call_1_1"]


def test_a_fixed_result_goes_by_the_arms_name_and_a_recorded_one_by_the_positions():
    of = lookups(
        renamed={"think": "muse", "get_user": "find"},
        lookups={"tools": ["find"], "fixed": {"muse": "Go on."}},
    )
    assert of.results(reading(of, calling(("muse", THINK[1]), ("find", USER[1])))) == ["Go on.", "Ann"]


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"made": 2}, "it was still looking things up after 2 replies, which is lookups.max"),
        ({"results": RESULTS[:1]}, 'there is no result for its lookup {"type": "get_user", "user_id": "é"}'),
    ],
)
def test_no_result_is_invented(keys, why):
    of = lookups(**keys)
    with pytest.raises(Unanswered) as stop:
        of.results(reading(of, calling(USER)))
    assert str(stop.value) == why


@pytest.fixture
def answered_by(monkeypatch):
    """The result of a lookup that was not recorded, where the arm's command does what this function does."""

    def result(function):
        monkeypatch.setattr("tabia.files.user_code.Command.__call__", lambda self, given: function(given))
        of = lookups(
            results=[], renamed={"get_user": "find"}, lookups={"tools": ["find"], "command": ["look"]}
        )
        return of.results(reading(of, calling(("find", USER[1]))))[0]

    return result


def test_a_command_is_told_the_position_and_the_call_in_the_arms_names(answered_by):
    given = json.loads(answered_by(lambda given: {"result": json.dumps(given)}))
    assert given["call"] == {"type": "find", "user_id": "é"} and "Cancel my flight" in str(given["position"])


def test_a_command_may_have_no_result_but_not_one_that_is_no_text(answered_by):
    for nothing in None, {"result": None}:
        with pytest.raises(Unanswered):
            answered_by(lambda given, nothing=nothing: nothing)
    with pytest.raises(TabiaError, match=r"gave neither \{result\} nor null: .*result"):
        answered_by(lambda given: {"result": 5})
