"""Counting decisions so that an interval can take the match, not the decision, as its unit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from tabia.checks.audit.model import Example, Fault, Rate
from tabia.logs import Decision
from tabia.logs.chat import reply_text
from tabia.stats.gaffke import by_match, gaffke
from tabia.stats.intervals import LEVEL
from tabia.stats.sums import YES_OR_NO
from tabia.text import counted, excerpt, percent

GROUPS = 1000
"""Matches are dealt into this many groups. Groups of independent matches are independent, and fit in memory."""

EXAMPLES = 3


@dataclass(frozen=True)
class Seen:
    """A decision as the checks see it."""

    decision: Decision
    match: tuple[int, str | None]
    """The number of its log, and its match's name there."""
    group: int | None
    """None if the log names no match."""

    @cached_property
    def prompt(self) -> str:
        return "\n".join(map(reply_text, self.decision.messages or []))

    def example(self, quote: str) -> Example:
        return Example(place=excerpt(self.decision.place), quote=excerpt(quote, 240))


class LogCheck(Protocol):
    @property
    def needs(self) -> str:
        """What a log must hold for `result` to be known."""

    def add(self, seen: Seen) -> None: ...

    def result(self) -> object: ...

    def findings(self) -> Iterator[Fault]: ...


@dataclass
class Count:
    """Decisions by group."""

    groups: Counter[int | None] = field(default_factory=Counter)
    total: int = 0
    examples: list[Example] = field(default_factory=list)

    def add(self, seen: Seen, times: int = 1) -> None:
        self.groups[seen.group] += times
        self.total += times

    def quote(self, seen: Seen, text: str) -> None:
        if len(self.examples) < EXAMPLES:
            self.examples.append(seen.example(text))

    def out_of(self, whole: "Count") -> Rate:
        """The pooled rate, with the `ci` of every other rate: Gaffke's."""
        rate, groups = self.total / whole.total, whole.groups
        if None in groups or len(groups) < 2:
            ci = gaffke(
                np.array(YES_OR_NO), YES_OR_NO, LEVEL, np.array([whole.total - self.total, self.total])
            )
            return Rate(count=self.total, of=whole.total, rate=rate, ci=ci, unit="decision")
        hits, sizes = np.array([(self.groups[group], size) for group, size in groups.items()]).T
        ci = by_match(hits / sizes, sizes, YES_OR_NO, LEVEL)
        return Rate(count=self.total, of=whole.total, rate=rate, ci=ci, unit="match")


def told(rate: Rate, noun: str, plural: str | None = None) -> str:
    """`3 of 40 replies (7.5%)`."""
    return f"{rate.count:,} of {counted(rate.of, noun, plural)} ({percent(rate.rate)})"
