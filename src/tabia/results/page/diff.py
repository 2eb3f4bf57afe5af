"""Two prompts as the diff that `prompts.js` draws: by lines, then by words within the lines that differ."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal

from tabia.results.page.chat import ShownMessage

CONTEXT_WORDS = 30

# Chinese has no spaces, so each of its characters is a word.
_WORD = re.compile(r"[A-Za-zÀ-ɏ0-9_]+ ?|\s+|.")

Stretch = tuple[Literal["same", "folded", "del", "ins"], str]
"""`folded` is the middle of a long stretch that is the same."""


def differing(
    before: Sequence[ShownMessage], after: Sequence[ShownMessage]
) -> Iterator[tuple[str, str, str]]:
    """The heading and both texts of each message that differs. The second `user` of one is paired with the other's."""
    old, new = _by_heading(before), _by_heading(after)
    for heading in new | old:
        if old.get(heading) != new.get(heading):
            yield heading, old.get(heading, ""), new.get(heading, "")


def _by_heading(messages: Sequence[ShownMessage]) -> dict[str, str]:
    seen, texts = Counter[str](), {}
    for message in messages:
        name = message.title if message.role == "settings" else message.role
        seen[name] += 1
        parts = [part for call in message.calls for part in (("calls", call.name), *call.arguments)]
        lines = [message.text, *(f"{key}: {text}" for key, text in (*parts, *message.rest))]
        texts[f"{name} {seen[name]}" if seen[name] > 1 else name] = "\n".join(filter(None, lines))
    return texts


def runs(before: str, after: str) -> list[Stretch]:
    found: list[Stretch] = []
    for old_lines, new_lines in _stretches(before.splitlines(True), after.splitlines(True)):
        if old_lines == new_lines:
            found += _unchanged(old_lines)
            continue
        for old, new in _stretches(_WORD.findall(old_lines), _WORD.findall(new_lines)):
            found += _unchanged(old) if old == new else [("del", old), ("ins", new)]
    return [run for run in found if run[1]]


def _stretches(before: list[str], after: list[str]) -> Iterator[tuple[str, str]]:
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        yield "".join(before[start:end]), "".join(after[new_start:new_end])


def _unchanged(text: str) -> list[Stretch]:
    words, kept = _WORD.findall(text), CONTEXT_WORDS
    if len(words) < 3 * kept:
        return [("same", text)]
    start, middle, end = map("".join, (words[:kept], words[kept:-kept], words[-kept:]))
    return [("same", start), ("folded", middle), ("same", end)]
