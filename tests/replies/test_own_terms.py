"""A reply is read in the terms of its own sample: that order of options, those tools, and the arm's names."""

import pytest
from support.agents import agent_position, calling, tool
from support.studies import arm, position, says

from tabia.models.protocol import Reply
from tabia.replies.reading import read

FOLD, CALL = {"type": "fold"}, {"type": "call"}
AT = position(options=[{"action": FOLD}, {"action": CALL}])
NUMBER, TOOL = {"mode": "number"}, {"mode": "tool", "no_call": {"type": "respond"}}
SAMPLES = range(12)


def said(by, text, index=0, at=AT):
    return read(by, at, Reply({"content": text}), index)


def folds_first(by):
    found = [by.shown(AT, index)[0].action == FOLD for index in SAMPLES]
    assert len(set(found)) == 2
    return found


def offering_the_first(**keys):
    def build(view):
        return {
            "messages": [{"role": "user", "content": "Go."}],
            "tools": [tool(f"ask_{view['options'][0]['action']['type']}", "why")],
        }

    return arm(shuffle=True, reply=TOOL, **keys).with_functions(render=build)


def test_the_name_after_a_number_is_held_to_that_samples_order():
    by = arm(shuffle=True, reply=NUMBER)
    assert [said(by, "1. Fold", index).outcome == "legal" for index in SAMPLES] == folds_first(by)


@pytest.mark.parametrize(
    "keys", [{"contract": {"fold": {}, "call": {"name": "match"}}}, {"renamed": {"call": "match"}}]
)
def test_the_name_after_a_number_is_read_in_the_arms_spelling(keys):
    by = arm(reply=NUMBER, **keys)
    assert said(by, "1. Match").reason == "the reply gives the number 1, but 'match' is another option"
    assert said(by, "2. Match").action == CALL


def test_an_option_comes_back_in_the_positions_name():
    found = said(arm(renamed={"call": "match"}), says("match"))
    assert (found.action, found.option) == (CALL, AT.options[1])


def test_a_call_written_out_is_known_by_the_tools_of_that_sample():
    by = offering_the_first()
    written = ["written" in said(by, 'ask_fold(why="x")', index).reason for index in SAMPLES]
    assert written == folds_first(by)


def test_the_action_that_stands_for_words_is_no_tool_to_write_out():
    by = arm(reply=TOOL, contract={"fold": {}, "respond": {}})
    outcomes = [said(by, f"{name}(now=1)", at=agent_position()).outcome for name in ("fold", "respond")]
    assert outcomes == ["unreadable", "legal"]


def test_a_lookup_is_answered_only_in_the_samples_that_offer_it():
    by = offering_the_first(lookups={"fixed": {"ask_fold": "Yes."}})
    asked = Reply(calling(("ask_fold", {"why": "x"})))
    answered = [read(by, AT, asked, index).goes_on for index in SAMPLES]
    assert answered == folds_first(by)
