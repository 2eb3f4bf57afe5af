"""What an audit finds, which `--json` prints, counted so that an interval can take the match as its unit."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from tabia.data import Strict
from tabia.logs import Decision
from tabia.logs.decisions import reply_text
from tabia.results.result import Result
from tabia.stats.gaffke import by_match, gaffke
from tabia.stats.intervals import LEVEL
from tabia.stats.sums import YES_OR_NO, Interval
from tabia.text import counted, excerpt, percent


class Rate(Strict):
    count: int
    of: int
    rate: float
    ci: Interval
    """95%."""
    unit: Literal["match", "decision"]
    """What the interval takes as independent. With `decision` it is too narrow if a match's are alike."""


class Example(Strict):
    place: str
    quote: str


class Fault(Strict):
    code: str
    message: str
    remedy: str
    examples: tuple[Example, ...] = ()


class FieldUse(Strict):
    field: str
    """Such as `creatures[].power`."""
    in_prompt: Rate
    """Of the decisions in which the state has a value for it."""
    by_chance: float | None
    """How often the prompt also holds the value that the field had in another decision."""
    verdict: Literal["present", "missing", "unknown"]


class Information(Strict):
    fields: tuple[FieldUse, ...]
    cut_short: bool
    """Whether the states have more fields than are followed."""


class Figures(Strict):
    pattern: str
    citing: int
    """Replies that cite any figure."""
    invented: Rate


class OptionFate(Strict):
    decided: str
    executed: str | None
    """None: nothing reached the game."""
    differs: bool
    share: Rate
    """Of the times that this option was decided."""


class Execution(Strict):
    differs: Rate
    by_option: tuple[OptionFate, ...]
    """For each option that was ever executed as something else."""
    substituted: int
    """Actions executed where none was decided."""


class Repeats(Strict):
    repeated: Rate
    """Of all the times that a decision was asked for."""
    longest: int


class FirstAttempts(Strict):
    player: str
    refused: Rate
    """Of the turns in which the player replied."""
    examples: tuple[Example, ...]


class PlayerErrors(Strict):
    player: str
    errors: Rate
    """Of its *chances*: the targets at which it made a legal move."""
    examples: tuple[Example, ...]


class Errors(Strict):
    probe: str
    errors: Rate
    """Of all players together."""
    players: tuple[PlayerErrors, ...]
    """Those that had a chance."""
    ungraded: int
    """Decisions with no state, or no legal action."""
    estimates: str | None
    """A caution, if the losses are estimates."""


class FirstOption(Strict):
    chosen: Rate
    chance: float
    unlisted: int
    """Decided actions that are none of the options."""


class Share(Strict):
    action: str
    share: Rate


class Spread(Strict):
    """Over matches."""

    matches: int
    mean: float
    ci: Interval | None
    """None if all matches are equal, which shows nothing of their spread."""
    median: float
    most: float
    most_in: str


class Cost(Strict):
    total_usd: float
    priced: int
    """The decisions that the total covers."""
    per_match: Spread | None
    """Over the matches in which every model's decision has a cost."""


@dataclass(frozen=True, kw_only=True)
class Audit(Result):
    format: int = 1
    kind: str = "audit"
    decisions: int
    matches: int | None
    findings: tuple[Fault, ...] = ()
    unknown: dict[str, str]
    """For each key below that is None, what the logs would need."""
    information: Information | None
    figures: Figures | None
    execution: Execution | None
    repeats: Repeats | None
    first_option: FirstOption | None
    actions: tuple[Share, ...] | None
    decisions_per_match: Spread | None
    cost: Cost | None
    first_attempts: tuple[FirstAttempts, ...] = ()
    """By player. Empty unless the log keeps each turn's replies together."""
    errors: Errors | None = None
    """With a probe or an engine."""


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


class LogCheck(ABC):
    needs: str
    """What a log must hold for `result` to be known."""

    @abstractmethod
    def add(self, seen: Seen) -> None: ...

    @abstractmethod
    def result(self) -> object: ...

    def findings(self) -> Iterator[Fault]:
        return iter(())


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
