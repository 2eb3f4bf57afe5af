"""What the checks of a log share. Decisions are counted so that an interval can take the match as its unit."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

import numpy as np

from tabia.data import Strict
from tabia.logs import Decision
from tabia.logs.decisions import reply_text
from tabia.results.blocks import Block, Bullets, Paragraph, Table
from tabia.stats.gaffke import by_match, gaffke
from tabia.stats.intervals import LEVEL
from tabia.stats.sums import YES_OR_NO, Interval
from tabia.text import counted, excerpt, percent, span

GROUPS = 1000
"""Matches are dealt into this many groups. Groups of independent matches are independent, and fit in memory."""

EXAMPLES = 3
MOST_ROWS = 12
MOST_NAMES = 500
OTHERS = "(others)"

MatchKey = tuple[int, str | None]
"""The number of a log, and a match's name there."""
R = TypeVar("R")


class Rate(Strict):
    count: int
    of: int
    rate: float
    ci: Interval
    """95%."""
    unit: Literal["match", "decision"]
    """What the interval takes as independent. With `decision` it is too narrow if a match's are alike."""

    def told(self, noun: str, plural: str | None = None) -> str:
        """`3 of 40 replies (7.5%)`."""
        return f"{self.count:,} of {counted(self.of, noun, plural)} ({percent(self.rate)})"


class Example(Strict):
    place: str
    quote: str


class Fault(Strict):
    code: str
    message: str
    remedy: str
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True)
class Seen:
    """A decision as the checks see it."""

    decision: Decision
    match: MatchKey
    group: int | None
    """None if the log names no match."""

    @cached_property
    def prompt(self) -> str:
        return "\n".join(map(reply_text, self.decision.messages or []))

    @property
    def player(self) -> str:
        return excerpt(self.decision.player or "(unnamed)")

    def example(self, quote: str) -> Example:
        return Example(place=excerpt(self.decision.place), quote=excerpt(quote, 240))


class LogCheck(ABC, Generic[R]):
    """It is shown each decision in turn. Its result is what `--json` prints, and its blocks what a person reads."""

    title: str
    needs: str
    """What a log must hold for `result` to be known."""

    @abstractmethod
    def add(self, seen: Seen) -> None: ...

    @abstractmethod
    def result(self) -> R | None: ...

    def findings(self, found: R) -> Iterator[Fault]:
        return iter(())

    @abstractmethod
    def blocks(self, found: R) -> Iterator[Block]: ...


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


def bounded(name: str, known: Collection[str]) -> str:
    return name if name in known or len(known) < MOST_NAMES else OTHERS


def rate_table(headers: list[str], rows: Sequence[tuple[Any, ...]], most: int = MOST_ROWS) -> Iterator[Block]:
    """Each row has a name under each header, and then a rate."""
    cells = []
    for *names, rate in rows[:most]:
        interval = span(rate.ci) + ("*" if rate.unit == "decision" else "")
        cells.append([*names, f"{rate.count:,} of {rate.of:,}", percent(rate.rate), interval])
    yield Table([*headers, "count", "rate", "95% interval"], cells, names=len(headers))
    if len(rows) > most:
        yield Paragraph(f"{len(rows) - most:,} more are in --json.", "quiet")


def quotes(examples: Iterable[Example]) -> Bullets:
    return Bullets([Paragraph(f"{example.place}: {example.quote}", "quiet") for example in examples])
