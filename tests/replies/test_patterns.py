"""Replies that name an option by an arm's `pattern`, or that are one JSON object."""

import pytest
from support.studies import arm, position

from tabia.actions import RESPOND
from tabia.models.protocol import Reply
from tabia.replies.reading import decided, read

LONG = "x" * 70
NAMES = ["Al", "Bo Jo", "cy", "CY", "Di", "Di", LONG, LONG]
OPTIONS = [{"action": {"type": "vote", "seat": seat}, "name": name} for seat, name in enumerate(NAMES)]
VOTE = r"\[vote ([^\]]+)\]"


def reading(text, pattern=VOTE, finish="stop"):
    sender = arm(reply={"mode": "line", "pattern": pattern})
    return read(sender, position(options=OPTIONS), Reply({"content": text}, finish), 0)


@pytest.mark.parametrize(
    ("text", "pattern", "seat"),
    [
        ("[vote Al]", VOTE, 0),
        ("[vote Al], or [vote cy]? No: [vote bo \n jo]", VOTE, 1),
        ("[vote CY]", VOTE, 3),
        ("cy, CY or Al", "Al|cy|CY", 0),
        ("out Al", r"vote (\w+)|out (\w+)", 0),
    ],
)
def test_the_last_match_names_the_option(text, pattern, seat):
    found = reading(f" {text} ", pattern)
    assert (found.outcome, found.action, found.trace) == ("legal", {"type": "vote", "seat": seat}, text)


@pytest.mark.parametrize("name", ["Ed", "Cy"])
def test_a_name_that_fits_no_one_option_is_illegal(name):
    found = reading(f"[vote {name}]")
    assert found.outcome == "illegal" and name in found.reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Al", f"nothing in the reply matches {VOTE!r}"),
        ("[vote Di]", "several options are called 'Di'"),
        (f"[vote {LONG}]", f"several options are called '{LONG[:59]}…'"),
    ],
)
def test_no_match_or_a_name_that_two_have_is_unreadable(text, reason):
    assert (reading(text).outcome, reading(text).reason) == ("unreadable", reason)


def test_a_cut_reply_counts_only_once_its_thinking_has_ended():
    assert reading("Maybe [vote Al] or", finish="length").outcome == "truncated"
    assert reading("<think>Hm.</think>[vote Al] since", finish="length").outcome == "legal"


@pytest.mark.parametrize(
    ("actions", "text", "decision"),
    [
        ([RESPOND], '<think>Hm.</think>{"queue": "sales"}', [{"type": "answer", "queue": "sales"}]),
        ([RESPOND], "{}", [{"type": "answer"}]),
        ([RESPOND], "Ask sales.", [RESPOND]),
        ([RESPOND], '{"queue": "sales", "queue": "legal"}', [RESPOND]),
        ([{"type": "find"}], '{"queue": "sales"}', [{"type": "find"}]),
    ],
)
def test_words_that_are_one_json_object_are_an_answer(actions, text, decision):
    assert decided(actions, text) == decision
