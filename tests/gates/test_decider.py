"""What counts as the same decision."""

import pytest
from support.agents import MANY, agent, agent_position
from support.desk import NUMBER, TEXT, tool

from tabia.files.contract import terms_from_tools
from tabia.files.eval_file import DecisionRules
from tabia.gates.decisions import Decider, texts_of
from tabia.measures.sample import Made

BOX = {"type": "object", "properties": {"n": NUMBER | {"default": 1}, "note": TEXT}}
OWN = {
    "id": TEXT,
    "n": NUMBER | {"default": 10},
    "why": TEXT,
    "level": {"enum": ["hi", "lo"]},
    "box": BOX,
    "rows": {"type": "array", "items": BOX},
}
RULES = DecisionRules(reads=["get"], wording=["pay.why", "pay.level", "pay.n", "pay.rows.note"])


def decider(after=OWN, position=None, rules=RULES, **keys):
    arms = (
        agent(contract=terms_from_tools([tool("pay", **own), tool("get", id=TEXT)]), **keys)
        for own in (OWN, after)
    )
    return Decider(rules, tuple(arms), position or agent_position())


def made(*calls, outcome="legal"):
    return Made(outcome, [{"type": "pay"} | call for call in calls], [])


def alike(before, after, /, **keys):
    [old, _], [new] = decider(**keys).labelled([[made(before)] * 2, [made(after)]], 2)
    return old == new


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        ({"id": "A"}, {"id": "A"}, True),
        ({"id": "A"}, {"id": "B"}, False),
        ({"id": 5}, {"id": "5.0"}, True),
        ({"n": 5}, {"n": 6}, False),
        ({"n": 100}, {"n": 100.0}, True),
        ({"n": 10**30}, {"n": 10**30 + 1}, False),
        ({"n": 1}, {"n": True}, False),
        ({}, {"n": 10}, True),
        ({}, {"n": None}, True),
        ({"box": {}}, {"box": {"n": 1}}, True),
        ({"box": {"note": "a"}}, {"box": {"note": "b"}}, False),
        ({"rows": [{"note": "a"}]}, {"rows": [{"n": 1, "note": "b"}]}, True),
        ({"rows": [{"n": 2}]}, {"rows": [{"n": "2"}]}, True),
        ({"why": "a"}, {"why": ["b", "c"]}, True),
        ({"why": "a"}, {"why": ["b", 3]}, False),
        ({"why": "a"}, {}, True),
        ({"level": "hi"}, {"level": "lo"}, False),
        ({"level": ["hi"]}, {"level": ["lo"]}, False),
        ({"id": ["A", "B"]}, {"id": ["A", "C"]}, False),
    ],
)
def test_arguments(before, after, same):
    assert alike(before, after) == same


def test_a_text_matters_once_the_baselines_settled_samples_have_it_twice():
    def identities(ids, settled, **keys):
        return len(
            set(decider(**keys).labelled([[made({"id": id}, {"id": id}) for id in ids], []], settled)[0])
        )

    assert (identities("ABC", 3), identities("ABA", 3), identities("ABA", 2)) == (1, 2, 1)
    options = [{"action": {"type": "pay", "id": id}} for id in "ABC"]
    assert identities("ABC", 3, position=agent_position(options=options, watch=[{"type": "pay"}])) == 3


def test_an_added_argument_is_not_compared_and_a_removed_one_is_lost_even_if_it_is_written():
    assert alike({}, {"new": 1}, after=OWN | {"new": NUMBER}) and decider(OWN | {"new": BOX}).added == {
        ("pay", "new")
    }
    without = {"after": {"id": TEXT}}
    assert not alike({"n": 3}, {"n": 3}, **without) and not alike({"why": "a"}, {}, **without)
    assert alike({"n": 10}, {}, **without)
    assert alike(
        {"box": {"note": "a"}}, {"box": {"note": "a"}}, after=OWN | {"box": {"properties": {"note": TEXT}}}
    )


def test_acts_outcomes_and_the_order_of_calls():
    pay, get = {"id": "A"}, {"type": "get", "id": "A"}
    samples = [
        made(pay, get),
        made(get, pay),
        made(pay, get, outcome="illegal"),
        made(outcome="failed"),
        made({"type": "respond"}),
    ]
    first, swapped, illegal, failed, words = decider().labelled([samples, []], 5)[0]
    assert first == swapped != illegal and failed is None and not words.acts
    assert (first.calls("pay"), first.calls("get")) == (True, False)


def test_an_arms_own_name_for_words_and_a_json_answers_defaults():
    assert decider(reply=MANY | {"no_call": {"type": "say"}}).plain(made({"type": "say"}), 1) == [
        {"type": "respond"}
    ]
    form = {"type": "json_schema", "json_schema": {"name": "a", "schema": BOX}}
    for keys in (
        {"reply": MANY | {"response_format": form}},
        {"position": agent_position(settings={"response_format": form})},
    ):
        assert decider(**keys).plain(made({"type": "answer"}), 0) == [{"type": "answer", "n": 1}]


def test_a_change_is_told_by_the_arguments_that_differ():
    told = decider().told
    get = {"type": "get", "id": "A"}
    assert told(made({"id": "A", "n": 3}, get), made(get, {"id": "A", "level": "hi", "n": 3.0}), {"hi"}) == (
        "get + pay",
        "get + pay(level: hi)",
        ["level"],
    )
    assert told(made({"n": 3}), made({"n": 4}), ()) == ("pay(n: 3)", "pay(n: 4)", ["n"])
    assert told(made({"type": "respond"}), made({"n": 4}, outcome="illegal"), ()) == (
        "words",
        "pay (illegal)",
        [],
    )
    assert told(made(get), made(outcome="truncated"), ())[1] == "(truncated)"


def test_texts_are_found_with_their_places():
    action = {"type": "t", "a": "x", "b": [{"c": "y"}, 1]}
    assert list(texts_of(action)) == [(("t", "a"), "x"), (("t", "b", "c"), "y")]


def test_a_listed_value_matters_though_it_is_never_repeated_and_differences_add_up_over_calls():
    [high, low] = decider().labelled([[made({"level": "hi"}), made({"level": "lo"})], []], 2)[0]
    assert high != low
    assert decider().told(
        made({"n": 1}, {"type": "get", "id": 1}), made({"n": 2}, {"type": "get", "id": 2}), ()
    )[2] == ["id", "n"]


def test_an_arm_with_no_tools_of_its_own_takes_its_defaults_from_the_positions():
    logged = Decider(RULES, (agent(), agent()), agent_position(tools=[tool("pay", **OWN)]))
    assert logged.plain(made({"id": "A"}), 0) == [{"type": "pay", "n": 10, "id": "A"}]
