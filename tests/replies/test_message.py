"""A reply taken apart, before any arm reads it."""

import pytest

from tabia.models.protocol import Reply
from tabia.replies.message import split_thinking, take_apart
from tabia.replies.reading import logged_actions

FOLD = '{"action": {"type": "fold"}}'


def said(content=None, **fields):
    return take_apart(Reply({"content": content, **fields}))


def test_words_are_joined_and_other_parts_add_none():
    found = said(["I ", {"type": "text", "text": "fold"}, {"type": "image", "text": 5}, None])
    assert (found.text, found.reasoning, found.refusal, found.calls, found.past_thinking) == (
        "I fold",
        "",
        "",
        [],
        False,
    )


@pytest.mark.parametrize(
    "part",
    [
        {"type": "text", "thought": True, "text": "Hm."},
        {"type": "thinking", "thinking": "Hm.", "signature": "s"},
        {"type": "thought", "content": "Hm."},
        {"type": "reasoning", "reasoning": "Hm."},
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]},
        {"type": "summary_text", "text": "Hm."},
    ],
)
def test_a_part_of_thinking_is_no_word(part):
    found = said([part, "Fold."])
    assert (found.reasoning, found.text, found.past_thinking) == ("Hm.", "Fold.", True)


def test_thinking_comes_from_the_first_field_the_parts_and_the_markers_and_is_not_repeated():
    parts = [{"type": "thinking", "thinking": text} for text in "BC"]
    assert said([*parts, "<think>D</think>"], reasoning="A", thinking="Also A").reasoning == "A\n\nB\nC\n\nD"
    assert said("<think>A</think>", reasoning="A").reasoning == "A"


def test_thinking_is_followed_four_levels_down():
    assert [said(reasoning=nested).reasoning for nested in ([[[["A"]]]], [[[[["A"]]]]])] == ["A", ""]


def test_empty_markers_still_tell_thinking_from_the_answer():
    assert (said("<think></think>Fold.").past_thinking, said("Fold.", reasoning=" ").past_thinking) == (
        True,
        False,
    )


def test_a_refusal_may_be_a_field_or_a_part():
    found = said([{"type": "refusal", "refusal": "Sorry.", "text": "Hidden."}], refusal="No.")
    assert (found.refusal, found.text) == ("No. Sorry.", "")


@pytest.mark.parametrize(
    "message",
    [
        {"tool_calls": {"type": "function", "function": {"name": "bet", "arguments": {"n": 1}}}},
        {"function_call": {"name": "bet", "arguments": {"n": 1}}},
        *(
            {"content": [{"type": "tool_use", "name": "bet", key: {"n": 1}}]}
            for key in ("input", "arguments", "args")
        ),
    ],
)
def test_every_spelling_of_a_call_becomes_openais(message):
    assert said(**message).calls == [{"type": "function", "function": {"name": "bet", "arguments": {"n": 1}}}]


@pytest.mark.parametrize(
    ("text", "thinking", "answer"),
    [
        ("A<think>1</think>B<think>2</think>C", "1\n2", "A\nB\nC"),
        ("1</think><answer>A</answer>", "1", "A"),
        ("A<think>1", "1", "A\n"),
        ("[/THINK]A[THINK]1[/THINK]B", "1", "A\nB"),
        ("<|channel|>final<|message|>A", "", "A"),
        ("<answer>A</answer>", "", "<answer>A</answer>"),
        ('1</think>{"a": "<answer>"}', "1", '{"a": "<answer>"}'),
        ('```json\n{"a": "</think>"}\n```\n', "", '```json\n{"a": "</think>"}\n```\n'),
    ],
)
def test_thinking_is_cut_out_wherever_it_stands(text, thinking, answer):
    assert split_thinking(text) == (thinking, answer)


@pytest.mark.parametrize(
    ("message", "finish", "tools", "actions", "why"),
    [
        ({"content": FOLD}, "stop", [], [{"type": "fold"}], ""),
        ({"content": FOLD}, "stop", ["bet"], [{"type": "respond"}], ""),
        ({"content": [{"type": "tool_use", "name": "bet"}]}, "stop", [], [{"type": "bet"}], ""),
        ({"content": "Hm."}, "stop", [], [], "the reply holds no valid JSON object"),
        ({"content": "Hm."}, "length", [], [], "the reply ran out of tokens"),
        ({"refusal": "No."}, "stop", [], [], "the model refused: No."),
        ({}, "tool_calls", ["bet"], [], "the server says that a tool was called, but gave no call"),
    ],
)
def test_a_logged_reply_is_read_as_calls_if_it_had_tools_and_else_as_json(
    message, finish, tools, actions, why
):
    assert logged_actions(Reply(message, finish), tools) == (actions, why)
