import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.studies import arm, position, says

from tabia.errors import TabiaError
from tabia.models.protocol import Reply
from tabia.replies.json_objects import leading_object
from tabia.replies.legality import without_paths
from tabia.replies.reading import Reading, read

FOLD, CALL, BID = {"type": "fold"}, {"type": "call"}, {"type": "bid", "count": 5}
OPTIONS = [{"action": action} for action in (FOLD, CALL, BID)]
REFUND = {
    "type": "object",
    "properties": {"usd": {"type": "number"}, "type": {"enum": ["full"]}},
    "required": ["usd"],
}
TOOLS = {
    "contract": {"refund": {"parameters": REFUND}},
    "reply": {"mode": "tool", "no_call": {"type": "respond"}},
}


def reading(text, finish="stop", options=OPTIONS, message=None, index=0, **keys):
    return read(
        arm(**keys), position(options=options), Reply({"content": text, **(message or {})}, finish), index
    )


def calling(*calls, text=None, finish="stop", keys=TOOLS):
    made = [{"function": {"name": name, "arguments": arguments}} for name, arguments in calls]
    return reading(text, finish, None, {"tool_calls": made or None}, **keys)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        (says("call"), CALL),
        (f"```json\n{says('call')}\n```", CALL),
        (f"Here is {{my}} move: {says('call')} Good luck {{", CALL),
        (f"<think>maybe {says('fold')}</think>{says('call')}", CALL),
        (f"maybe {says('fold')}</think>{says('call')}", CALL),
        (f"{says('call')}<thinking>or {says('fold')}", CALL),
        (says("call", '<think> is a tag, and } a brace, and " a quote'), CALL),
        (" " + says("call", "</think>"), CALL),
        ('{"belief": "a", "action": {"type": "call"}, "belief": "</think>"}', CALL),
        (f"I will not fold. {says('bid', count=5)}", BID),
        (f"{says('call', 'one')} so {says('call', 'two')}", CALL),
        (f'{{"pot": 20}} {says("call")}', CALL),
        (f"{{idea: {says('fold')}}} {says('call')}", CALL),
        (says("bid", count="5"), BID),
        (says("bid", count=5.0), BID),
        ('{"belief": "two\nlines", "action": {"type": "call"}}', CALL),
        ('{"belief": "a", "belief": "b", "action": {"type": "call"}, "action": {"type": "call"}}', CALL),
    ],
)
def test_json_is_read_wherever_it_stands(text, action):
    found = reading(text)
    assert (found.outcome, found.action, found.option.action, found.reason, found.text) == (
        "legal",
        action,
        action,
        "",
        text,
    )
    assert not found.off_contract


NO_OBJECT, NO_ACTION = (
    "the reply holds no valid JSON object",
    'the reply has no "action" that is an object with a "type"',
)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (None, NO_OBJECT),
        ("I fold.", NO_OBJECT),
        (says("fold")[:-1], NO_OBJECT),
        (f"<think>{says('fold')}", NO_OBJECT),
        (f'{{"ideas": [{says("fold")}], "action": {{"ty', NO_OBJECT),
        (f'{{"a": oops, "idea": {says("fold")}}}', NO_OBJECT),
        ("{'action': {'type': 'fold'}}", NO_OBJECT),
        ('{"action": {"type": "bid", "count": NaN}}', NO_OBJECT),
        ('{"action": {"type": "fold", "x": ' + "[" * 99 + "]" * 99 + "}}", NO_OBJECT),
        ('{"a":' * 50_000 + "1" + "}" * 50_000, NO_OBJECT),
        ('{"type": "fold"}', NO_ACTION),
        ('{"action": "fold"}', NO_ACTION),
        ('{"action": {"type": 1}}', NO_ACTION),
        (says("fold") + says("call"), "the reply names several actions that differ"),
        (
            '{"action": {"type": "fold"}, "action": {"type": "call"}}',
            "the reply gives 'action' two different values",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_nothing_is_repaired_or_guessed(text, reason):
    found = reading(text)
    assert (found.outcome, found.action, found.reason) == ("unreadable", None, reason)


def test_running_out_of_tokens_matters_only_before_an_action():
    outcomes = [
        reading(text, "length").outcome
        for text in (None, '{"belief": "hm', says("call") + " and", says("call") + says("fold"))
    ]
    assert outcomes == ["truncated", "truncated", "legal", "unreadable"]


def test_thinking_is_kept_as_trace():
    found = reading(f"<think> second </think>{says('call', 'third')}", message={"reasoning_content": "first"})
    assert (found.reasoning, found.trace) == ("first\n\nsecond", "first\n\nsecond\n\nthird")
    assert found.parsed == {"belief": "third", "action": CALL}
    assert reading("<think>lost", "length").trace == "lost"


@pytest.mark.parametrize(
    "action", [{"type": "bid", "count": 6}, {"type": "bid"}, {"type": "bid", "count": "05"}, {"type": "Fold"}]
)
def test_an_action_that_no_option_has_is_illegal(action):
    found = reading(json.dumps({"action": action}))
    assert (found.outcome, found.action, found.option, found.off_contract) == ("illegal", action, None, False)
    assert found.reason == f"{json.dumps(action)} is not one of the legal actions"


def test_true_is_not_one():
    assert (
        reading(says("bid", count=True), options=[{"action": {"type": "bid", "count": 1}}]).outcome
        == "illegal"
    )


def test_an_argument_of_another_option_is_no_stray_remark():
    options = [{"action": {"type": "bid"}}, {"action": BID}]
    assert reading(says("bid", count=6), options=options).outcome == "illegal"
    stray = reading(says("bid", count=5, say="hi"), options=options)
    assert (stray.outcome, stray.action, stray.off_contract) == ("legal", BID, True)


@pytest.mark.parametrize(("extra", "off"), [({"sure": "yes"}, False), ({}, True), ({"sure": "no"}, True)])
def test_an_arms_spelling_is_mapped_back_and_its_constants_checked(extra, off):
    found = reading(
        says("give_up", **extra), contract={"fold": {"name": "give_up", "constants": {"sure": "yes"}}}
    )
    assert (found.outcome, found.action, found.off_contract) == ("legal", FOLD, off)


def test_a_spelling_that_the_arm_replaced_is_illegal():
    found = reading(says("fold"), contract={"fold": {"name": "give_up"}})
    assert (found.outcome, found.reason) == ("illegal", "the contract has no action called 'fold'")


def test_swapped_spellings_are_swapped_back():
    assert reading(says("call"), contract={"fold": {"name": "call"}, "call": {"name": "fold"}}).action == FOLD


def test_the_fields_may_have_other_names():
    found = reading('{"why": "w", "move": {"type": "call"}}', reply={"action": "move", "trace": "why"})
    assert (found.action, found.trace) == (CALL, "w")


@pytest.mark.parametrize(
    "text",
    [
        "2",
        " 2.\n",
        "2. Block the 3/3",
        "**2** - 4 life is too little",
        "2 - 3/3 is too big",
        "(2) it is safe",
        "Option 2 is safe",
        "Answer: 2",
        "2 because it is safe",
        "2 Block",
        "2\n\n1. It is safe.\n2. It is cheap.",
        "<think>1</think>2",
    ],
)
def test_a_leading_number_picks_an_option(text):
    assert reading(text, reply={"mode": "number"}).action == CALL


@pytest.mark.parametrize(
    "text",
    [
        "I have 4 life, so…",
        "2 creatures attack",
        "3/3 is big",
        "2.5",
        "1 or 2",
        "1, 2",
        "1-2",
        "2nd",
        "",
        "1\n2",
        "2\n1. \nfor one\nreason",
        "2\n1.\nfor one reason",
        "1. Fold\n2. Call",
    ],
)
def test_any_other_number_is_unreadable(text):
    assert reading(text, reply={"mode": "number"}).outcome == "unreadable"


def test_a_number_beyond_the_options_is_illegal_and_a_cut_one_truncated():
    assert reading("0", reply={"mode": "number"}).reason == "there is no option 0"
    assert reading("0: safe", reply={"mode": "number", "number_from": 0}).action == FOLD
    assert reading("1", "length", reply={"mode": "number"}).outcome == "truncated"
    assert reading("1. It is", "length", reply={"mode": "number"}).trace == "It is"


def test_a_number_is_mapped_back_through_its_samples_shuffle():
    keys = {"user": "{{ options[0].action.type }}", "shuffle": True, "reply": {"mode": "number"}}
    shown = [arm(**keys).render(position(options=OPTIONS), index).text for index in range(12)]
    assert [reading("1", index=index, **keys).action["type"] for index in range(12)] == shown
    assert len(set(shown)) == 3


def test_a_tool_call_is_an_action_whose_arguments_are_checked():
    good = calling(("refund", '{"usd": 5, "type": "full"}'), text="Sorry.")
    assert (good.outcome, good.action, good.trace) == (
        "legal",
        {"type": "refund", "usd": 5, "type_": "full"},
        "Sorry.",
    )
    assert (
        calling(("refund", '{"usd": "lots"}')).reason
        == "bad arguments: $.usd: 'lots' is not of type 'number'"
    )
    assert calling(("refund", '{"usd": 5, "type": "half"}')).outcome == "illegal"
    assert calling(("refund", "")).reason == "bad arguments: $: 'usd' is a required property"
    assert calling(("delete", "{}")).reason == "the contract has no action called 'delete'"


def test_tool_calls_that_differ_or_do_not_parse_are_unreadable():
    assert calling(("refund", '{"usd": 5}'), ("refund", {"usd": 5})).outcome == "legal"
    assert calling(("refund", '{"usd": 5}'), ("refund", '{"usd": 6}')).outcome == "unreadable"
    assert calling(("refund", '{"usd": ')).reason == "a tool call's arguments are not a JSON object"
    assert calling((None, "{}")).reason == "a tool call has no name"
    assert calling(("refund", ""), finish="length").outcome == "truncated"


def test_words_are_an_action_only_where_the_arm_says_so():
    found = calling(text=" I cannot refund that. ")
    assert (found.outcome, found.action, found.trace) == (
        "legal",
        {"type": "respond"},
        "I cannot refund that.",
    )
    assert calling(text="Let me", finish="length").outcome == "truncated"
    assert calling(text=" ").outcome == "unreadable"
    assert calling(text="No.", keys=TOOLS | {"reply": {"mode": "tool"}}).reason == "the reply calls no tool"


def test_a_tools_trace_is_no_argument():
    found = calling(
        ("refund", '{"why": "late", "usd": 5}'), keys=TOOLS | {"reply": {"mode": "tool", "trace": "why"}}
    )
    assert (found.action, found.trace, found.parsed["why"]) == ({"type": "refund", "usd": 5}, "late", "late")


def test_without_options_or_a_contract_any_action_is_legal():
    assert reading(says("dance"), options=None).outcome == "legal"


def test_a_reference_that_the_contract_does_not_define_is_the_arms_fault():
    contract = {"a": {"parameters": {"$ref": "elsewhere.json"}}}
    with pytest.raises(TabiaError, match=r"refer to 'elsewhere\.json'"):
        reading(says("a"), options=None, contract=contract)


def test_a_number_too_large_for_its_schemas_arithmetic_is_illegal():
    contract = {"pay": {"parameters": {"properties": {"usd": {"multipleOf": 0.5}}}}}
    found = reading(says("pay", usd=10**400), options=None, contract=contract)
    assert (found.outcome, found.reason) == ("illegal", "bad arguments: a number is too large to check")


def test_a_reference_is_never_fetched(tmp_path):
    (tmp_path / "any.json").write_text("{}")
    contract = {"a": {"parameters": {"$ref": (tmp_path / "any.json").as_uri()}}}
    with pytest.raises(TabiaError, match="which they do not define"):
        reading(says("a"), options=None, contract=contract)


@pytest.mark.parametrize("core", ["", "1"])
def test_a_hundred_levels_are_read(core):
    assert reading('{"action": {"type": "fold", "x": ' + "[" * 98 + core + "]" * 98 + "}}").action == FOLD


@pytest.mark.parametrize(
    ("text", "finish", "outcome", "reason"),
    [
        ("Hm.", "stop", "unreadable", "the reply does not start with one option's number"),
        ("1\n2", "stop", "unreadable", "the reply names several options"),
        ("1", "length", "truncated", "the reply ran out of tokens"),
    ],
)
def test_a_reply_that_names_nothing_keeps_its_words_and_its_thinking(text, finish, outcome, reason):
    text = f"<think>a</think><think>b</think>{text}"
    found = reading(text, finish, reply={"mode": "number"})
    assert found == Reading(outcome, text, "a\nb", reason, trace="a\nb")


def test_a_number_gives_its_option_and_its_reason():
    found = reading("2. Xena calls", reply={"mode": "number"})
    assert (found.option.action, found.trace, found.parsed) == (CALL, "Xena calls", {"number": 2})
    assert reading("9", reply={"mode": "number"}).action == {"type": "option 9"}


def test_a_reply_without_a_trace_has_none():
    assert reading('{"action": {"type": "call"}}').trace == ""


def test_an_illegal_action_is_quoted_as_written_and_may_be_off_contract_too():
    found = reading(says("bid", count=6, say="开"))
    assert (found.reason.split(" is not")[0], found.off_contract) == (
        '{"type": "bid", "count": 6, "say": "开"}',
        True,
    )
    assert reading(says("bid", count=6), contract={"bid": {"constants": {"sure": 1}}}).off_contract
    assert reading(says("fold"), contract={"fold": {"name": "give_up"}}).action == FOLD


def test_a_constant_that_is_also_a_parameter_may_be_left_out():
    parameters = {
        "properties": {"sure": {"type": "boolean"}},
        "required": ["sure"],
        "additionalProperties": False,
    }
    contract = {"go": {"parameters": parameters, "constants": {"sure": True, "other": 1}}}
    found = reading(says("go"), options=None, contract=contract)
    assert (found.outcome, found.off_contract) == ("legal", True)
    assert reading(says("dance"), options=None).reason == ""


def test_odd_lists_of_calls_are_no_calls():
    assert reading("No.", options=None, message={"tool_calls": []}, **TOOLS).action == {"type": "respond"}
    assert reading("", options=None, message={"tool_calls": ["refund"]}, **TOOLS).outcome == "unreadable"


def test_a_tool_has_a_trace_only_if_the_arm_asks_for_one():
    assert calling(("refund", '{"usd": 5, "belief": "an argument"}'), text="Sorry.").trace == "Sorry."
    keys = TOOLS | {"reply": {"mode": "tool", "trace": "why"}}
    assert calling(("refund", '{"why": "a", "usd": 5, "why": "b"}'), keys=keys).trace == "b"


def parsed_by(function, index=0):
    parsing = arm(shuffle=True).with_functions(reply=function)
    return read(parsing, position(options=OPTIONS), Reply({"content": "Mine."}), index)


def test_a_parser_gets_the_message_and_the_options_as_they_were_shown():
    def first(asked):
        return {"action": asked["position"]["options"][0]["action"], "trace": json.dumps(asked["message"])}

    shown = [arm(shuffle=True).shown(position(options=OPTIONS), index)[0].action for index in range(12)]
    assert [parsed_by(first, index).action for index in range(12)] == shown
    assert parsed_by(first).trace == '{"role": "assistant", "content": "Mine."}'


def test_a_parser_may_give_no_trace_or_no_action():
    found = parsed_by(lambda asked: {"action": CALL})
    assert (found.action, found.trace, found.parsed) == (CALL, "", {"action": CALL})
    assert {parsed_by(lambda asked, a=answer: a).reason for answer in (None, {"action": None})} == {
        "the parser found no action"
    }


def test_a_parsers_nonsense_is_an_error_and_not_the_models_behaviour():
    with pytest.raises(
        TabiaError, match=r"function gave neither \{action, trace\} nor null: missing key 'action'$"
    ):
        parsed_by(lambda asked: {})


def test_a_call_is_held_to_the_tools_that_the_builder_offered():
    def build(view):
        return {"messages": [{"role": "user", "content": "Go."}], "tools": [{"name": view["state"]["tool"]}]}

    built, at = arm().with_functions(render=build), position(options=None, state={"tool": "fold"})
    assert [read(built, at, Reply({"content": says(kind)}), 0).outcome for kind in ("fold", "call")] == [
        "legal",
        "illegal",
    ]


def test_a_builders_tools_are_those_of_the_samples_own_order():
    def build(view):
        tool = {"name": view["options"][0]["action"]["type"], "parameters": {"properties": {"say": {}}}}
        return {"messages": [{"role": "user", "content": "Go."}], "tools": [tool]}

    built, at = arm(shuffle=True).with_functions(render=build), position()
    offered = [built.shown(at, index)[0].action == FOLD for index in range(12)]
    replies = [read(built, at, Reply({"content": says("fold", say="Bye.")}), index) for index in range(12)]
    assert [not found.off_contract for found in replies] == offered != [offered[0]] * 12


pieces = st.sampled_from(
    ['{"action":', '{"type":', '"fold"', "}", "{", '"', "\\", "<think>", "</think>", "1", "\n", "\ud800", "."]
)


@given(st.lists(pieces | st.text(max_size=3)).map("".join), st.sampled_from(["json", "number", "tool"]))
def test_any_text_has_an_outcome_and_an_action_exactly_when_it_counts(text, mode):
    found = reading(text, reply={"mode": mode})
    assert (found.action is not None) == (found.outcome in ("legal", "illegal"))


MOVES = [
    {"action": {"type": "move", "to": {"row": 1}, "via": [{"row": 2}]}},
    {"action": {"type": "move", "to": {"row": 1, "level": None}, "via": []}},
    {"action": {"type": "move", "to": {"row": 1}, "via": []}},
    {"action": {"type": "play", "card": "Ace"}, "name": "Ace", "aliases": ["A"]},
    {"action": {"type": "play", "card": "Two", "face": {"up": True}}, "name": "Two", "aliases": ["II"]},
]


@pytest.mark.parametrize(
    ("action", "option"),
    [
        ({"type": "move", "to": {"row": 1, "x": None}, "via": [{"row": 2, "x": None}]}, 0),
        ({"type": "move", "to": {"row": 1, "level": None}, "via": []}, 1),
        ({"type": "move", "to": {"row": 1}, "via": []}, 2),
        ({"type": "move", "to": {"row": 1}, "via": [{"row": 2}, None]}, None),
        ({"type": "move", "to": [1], "via": {"row": 2}}, None),
        ({"type": "play", "card": "A", "face": None}, 3),
    ],
)
def test_nulls_are_ignored_at_any_depth_of_an_option_unless_it_has_them(action, option):
    found = reading(json.dumps({"action": action}), options=MOVES)
    assert (found.option and found.action) == (None if option is None else MOVES[option]["action"])


def test_an_option_with_a_null_is_chosen_by_that_null_and_not_by_an_earlier_one_without():
    action = MOVES[1]["action"]
    assert reading(json.dumps({"action": action}), options=MOVES[2:0:-1]).action == action


@pytest.mark.parametrize(("given", "action"), [(None, {}), ({"of": None, "n": 1}, {"type_": {"n": 1}})])
def test_a_null_leaves_out_an_optional_argument_called_type(given, action):
    kind = {"type": "object", "properties": {"of": {"type": "string"}}}
    keys = TOOLS | {"contract": {"refund": {"parameters": {"properties": {"type": kind}}}}}
    assert calling(("refund", {"type": given}), keys=keys).action == {"type": "refund"} | action


def test_a_cut_reply_may_give_its_trace_twice():
    assert reading('{"belief": "a", "action": {"type": "call"}, "belief": "b"} And', "length").action == CALL


def test_two_calls_that_differ_are_unreadable_and_two_alike_are_one():
    one, two = ("refund", '{"usd": 1}'), ("refund", '{"usd": 2}')
    assert calling(one, two).reason == "the reply names several actions that differ"
    assert calling(one, one).actions == ({"type": "refund", "usd": 1},)


NUMBERED = [
    {"action": action}
    for action in (FOLD, {"type": "bet", "size": "half", "of": "pot"}, {"type": "bet", "n": 1})
]


@pytest.mark.parametrize(
    ("text", "finish", "outcome"),
    [
        ("2. Bet.\n2. It is good.", "stop", "legal"),
        ("3. My choice: 1", "stop", "legal"),
        ("2\nSo I get 3", "stop", "unreadable"),
        ("2\nSo I get 3", "length", "legal"),
        ("1 (pot odds are bad)", "stop", "legal"),
        ("2. Analysis: it is good", "stop", "legal"),
        ("Answer: 1. Analysis: it is good", "stop", "legal"),
        ("1. Reason: it is good", "stop", "legal"),
        ("1. Fold: it is good", "stop", "legal"),
        ("2 (3 is worse). Wait, yes it is good.", "stop", "legal"),
        ("9. Fold", "stop", "illegal"),
    ],
)
def test_what_follows_a_number_casts_doubt_only_where_it_may_be_another_choice(text, finish, outcome):
    assert reading(text, finish, NUMBERED, reply={"mode": "number"}).outcome == outcome


def test_a_contradiction_quotes_the_other_options_name():
    found = reading("1. Bet half pot.", options=NUMBERED, reply={"mode": "number"})
    assert found.reason == "the reply gives the number 1, but 'bet half pot' is another option"


def test_a_pattern_that_never_ends_is_the_fault_of_the_action_that_has_it(monkeypatch):
    monkeypatch.setattr("tabia.files.limits.LONGEST_SEARCH", 0.01)
    contract = {"say": {"parameters": {"properties": {"text": {"pattern": "^(b|bb)+$"}}}}}
    with pytest.raises(TabiaError, match=r"^the contract's parameters of 'say': "):
        reading(says("say", text="b" * 80 + "!"), options=None, contract=contract)


def test_a_place_inside_what_has_no_parts_leaves_it_whole():
    assert without_paths({"note": "abc"}, [("note", 0)]) == {"note": "abc"}


def test_only_the_fence_is_taken_from_an_object():
    assert leading_object('```json\n{"say": "a ```b``` c"}\n```', None) == {"say": "a ```b``` c"}
