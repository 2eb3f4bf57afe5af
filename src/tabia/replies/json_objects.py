"""The JSON objects that stand on their own in a model's text."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from tabia.data import Data

MAX_DEPTH = 100

_OPENING = re.compile(r"""\{\s*+(?:["']|\w++\s*+:)""")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}]', re.DOTALL)
_FENCE = re.compile(r"\s*+(?:```\w*+\s*+)?")


class Ambiguous(ValueError):
    """An object gives one key two different values."""


def _refuse(constant: str) -> None:
    raise ValueError(constant)


def _depth(value: Any) -> int:
    inner = list(value.values()) if isinstance(value, dict) else value
    return 1 + max(map(_depth, inner), default=0) if isinstance(inner, list) else 0


@cache
def _decoder(may_repeat: str | None) -> json.JSONDecoder:
    def unique(pairs: list[tuple[str, Any]]) -> Data:
        found = dict(pairs)
        for key, value in pairs if len(found) < len(pairs) else ():
            if key != may_repeat and found[key] != value:
                raise Ambiguous(f"the reply gives {key!r} two different values")
        return found

    return json.JSONDecoder(object_pairs_hook=unique, parse_constant=_refuse, strict=False)


def parse_object(text: str, may_repeat: str | None) -> Data | None:
    """The object that the whole text is, if it is one. Only the key `may_repeat` may have two values."""
    try:
        value = _decoder(may_repeat).decode(text)
        shallow = text.count("{") + text.count("[") <= MAX_DEPTH or _depth(value) <= MAX_DEPTH
        return value if isinstance(value, dict) and shallow else None
    except Ambiguous:
        raise
    except (ValueError, RecursionError):
        return None


def _closing(text: str, start: int) -> int | None:
    """Just past the brace that closes the one at `start`."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    return None


def _spans(text: str) -> Iterator[tuple[int, int | None]]:
    opening = _OPENING.search(text)
    while opening:
        end = _closing(text, opening.start())
        yield opening.start(), end
        opening = _OPENING.search(text, end) if end else None


def find_objects(text: str, may_repeat: str | None) -> Iterator[Data]:
    """The outermost objects. A broken one is skipped whole: what is inside it may be a discarded idea."""
    if _OPENING.match(text) and (whole := parse_object(text, may_repeat)):
        yield whole
        return
    for start, end in _spans(text):
        if (found := parse_object(text[start:end], may_repeat)) is not None:
            yield found


def _unfenced(text: str) -> str:
    return _FENCE.sub("", text, count=1).rstrip().removesuffix("```")


def is_one_object(text: str) -> bool:
    """Whether the text is an object and nothing else, a code fence aside."""
    try:
        return parse_object(_unfenced(text), None) is not None
    except Ambiguous:
        return True


def leading_object(text: str, may_repeat: str | None) -> Data | None:
    """The object that the text starts with, a code fence aside."""
    text = _unfenced(text)
    return parse_object(text[: _closing(text, 0)], may_repeat)


def ends_inside_object(text: str) -> bool:
    return any(end is None for _, end in _spans(text))
