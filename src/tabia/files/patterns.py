"""A user's regular expression, which is stopped if it backtracks without end."""

import re
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

import regex  # type: ignore[import-untyped]

from tabia.text import excerpt

LONGEST_SEARCH = 2.0
USUAL_SEARCH = 0.05
"""Seconds of processor time: for one search, and on average, since a pattern is run on every sample."""

T = TypeVar("T")


class TooSlow(ValueError):
    """A pattern, a template or an expression used up its time."""


class Pattern:
    """In Python's syntax. It is run by `regex`, because `re` has no time limit."""

    def __init__(self, source: str) -> None:
        re.compile(source)
        self.source, self._pattern = source, regex.compile(source)
        self._seconds_left = LONGEST_SEARCH

    def is_in(self, text: str) -> bool:
        return self._timed(lambda limit: self._pattern.search(text, timeout=limit)) is not None

    def findall(self, text: str) -> list[Any]:
        return self._timed(lambda limit: list(self._pattern.findall(text, timeout=limit)))

    def matches(self, text: str) -> list[re.Match[str]]:
        return self._timed(lambda limit: list(self._pattern.finditer(text, timeout=limit)))

    def _timed(self, search: Callable[[float], T]) -> T:
        limit, started = min(self._seconds_left + USUAL_SEARCH, LONGEST_SEARCH), time.thread_time()
        try:
            found = search(limit)
        except TimeoutError:
            self._seconds_left = LONGEST_SEARCH
            raise TooSlow(
                f"the pattern '{excerpt(self.source, 80)}' takes too long; "
                r"avoid a repeat inside a repeat, as in (\w+ ?)+, and a leading .*"
            ) from None
        self._seconds_left = max(limit - (time.thread_time() - started), 0)
        return found


@lru_cache(maxsize=512)
def compiled(source: str) -> Pattern:
    return Pattern(source)
