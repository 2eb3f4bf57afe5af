"""A measure as reports know it, the scale that its figures are printed on, and its score of one sample."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from tabia.actions import Action
from tabia.files.eval_file import BUILT_IN_MEASURES, RECORDED_MEASURES, USAGE_MEASURES, WATCHED, MeasureEntry
from tabia.files.evals import Eval
from tabia.stats.intervals import Estimate
from tabia.stats.sums import YES_OR_NO, Interval
from tabia.text import MISSING, percent, points, significant

MOST_ACTIONS_NAMED = 3

_SUCCESSES = ("accuracy", "as_recorded", "as_recorded_type")


class Gap(IntEnum):
    """Why a sample has no score."""

    NONE = 0
    NOT_APPLICABLE = 1
    NO_ANSWER = 2
    """The call failed, or the reply names no action that the measure can judge."""
    FAULT = 3
    """The measure applies, but could not be worked out."""


@dataclass(frozen=True, slots=True)
class Check:
    """What a person has said of a sample that a judge answered for."""

    turn: int
    """Random. `tabia label` shows the samples in this order."""
    answer: bool | None = None
    in_turn: bool = False
    """Whether `tabia label` chose the sample. If not, whoever wrote the table did."""


class Score(NamedTuple):
    """One measure of one sample: a number, or why there is none. Yes and no are 1 and 0."""

    value: float | None
    gap: Gap = Gap.NONE
    note: str = ""
    """What went wrong or, beside a number, what makes it doubtful."""
    reason: str = ""
    """A judge's."""
    check: Check | None = None
    """For a judge's yes or no."""
    usd: float = 0.0
    """What asking the judge cost."""


NOT_APPLICABLE, NO_ANSWER = Score(None, Gap.NOT_APPLICABLE), Score(None, Gap.NO_ANSWER)


@dataclass(frozen=True, slots=True)
class Expected:
    """One measure of one sample, over all the ways in which its reply might have ended."""

    value: float
    """The mean score of those that have one."""
    gaps: tuple[float, ...]
    """The chance of each `Gap`."""
    left_out: float
    """The part of `Gap.NONE`'s chance whose score is not known."""


@dataclass(frozen=True, slots=True)
class Weighed:
    """What the chances of its actions say of one sample."""

    exact: bool
    """Whether they are those of the whole cell, so that nothing is left to luck."""
    scores: Mapping[str, Expected]
    """For the measures that they decide."""
    outcomes: Mapping[str, float] | None
    """The chance of each, where they are exact and decide it."""


@dataclass(frozen=True)
class Scale:
    """By default that of yes and no, whose mean is a rate."""

    graded: bool = False
    range: Interval | None = YES_OR_NO
    """None: intervals use the range that is observed."""
    unit: str = ""

    def number(self, value: float | None, *, signed: bool = False) -> str:
        return significant(value, signed=signed) if self.graded else points(value, signed=signed)

    def level(self, value: float | None) -> str:
        """`28.8%`, or `9.7 cp`."""
        if not self.graded or value is None:
            return percent(value)
        return f"{self.number(value)} {self.unit}".strip()

    def change(self, value: float | None) -> str:
        """`+2.5 points`, or `+9.7 cp`."""
        return f"{self.number(value, signed=True)} {self.unit if self.graded else 'points'}".strip()

    def span(self, interval: Interval | None, *, signed: bool = False) -> str:
        return " to ".join(self.number(limit, signed=signed) for limit in interval or ()) or MISSING

    def change_cells(self, found: Estimate) -> list[str]:
        """For a table: the change, its `ci` and its `suite_ci`."""
        spans = (self.span(interval, signed=True) for interval in (found.ci, found.suite_ci))
        return [self.number(found.value, signed=True), *spans]

    @property
    def level_name(self) -> str:
        return "mean" if self.graded else "rate"

    @property
    def change_name(self) -> str:
        return (self.unit or "by") if self.graded else "points"


@dataclass(frozen=True)
class Judge:
    """Of an `ask` measure."""

    name: str
    table: str | None = None
    """Its `checked`."""
    answers: int = 0
    """In that table, whichever samples they are about."""


@dataclass(frozen=True)
class Measure:
    name: str
    description: str
    scale: Scale = Scale()
    otherwise: float | None = None
    """The score of a reply with no legal action."""
    quote: bool = False
    conditional: bool = False
    """Whether it has a `when` or is a table's column, whose cells may be empty."""
    routine: bool = False
    """Whether it is one of those that every eval gets, and that a report shows only where they matter."""
    higher_is_better: bool = False
    judge: Judge | None = None
    illegal_scores: float | None = None
    """For a built-in measure that scores an illegal reply as a miss."""
    action: str = "the watched action"
    """What sentences call the action that `watched` counts."""

    @property
    def named_as(self) -> str:
        return self.action if self.name == WATCHED else self.name

    @property
    def subject(self) -> str:
        """What a sentence calls its mean."""
        if self.scale.graded:
            return f"mean {self.name}"
        return f"the rate of {self.named_as}"

    @property
    def noun(self) -> str:
        """The same, where a figure beside it shows that it is a rate."""
        return self.subject if self.scale.graded or self.name == WATCHED else self.name


def built_in(name: str) -> Measure:
    scale = Scale(True, None, USAGE_MEASURES[name]) if name in USAGE_MEASURES else Scale()
    return Measure(
        name,
        BUILT_IN_MEASURES[name],
        scale,
        routine=name not in (WATCHED, "accuracy", *RECORDED_MEASURES),
        higher_is_better=name in _SUCCESSES,
        illegal_scores=0 if name in _SUCCESSES else None,
    )


def watched_measure(watches: Iterable[Sequence[Action]]) -> Measure:
    """The built-in measure, named after its action as far as these positions' watches agree on one."""
    distinct = {json.dumps(watch, sort_keys=True): watch for watch in watches if watch}
    patterns = [pattern for watch in distinct.values() for pattern in watch]
    kinds = list(dict.fromkeys(str(pattern.get("type", "")) for pattern in patterns))
    if not 0 < len(kinds) <= MOST_ACTIONS_NAMED or not all(kinds):
        return built_in(WATCHED)
    whole = len(distinct) == 1 and all(pattern.keys() == {"type"} for pattern in patterns)
    return replace(built_in(WATCHED), action=f"{'' if whole else 'the watched '}{' or '.join(kinds)}")


def own_measure(name: str, entry: MeasureEntry) -> Measure:
    written = f"{entry.source}, where {entry.when}" if entry.when else entry.source
    scale = Scale() if entry.value is None else Scale(True, entry.range, entry.unit or "")
    otherwise = None if entry.otherwise is None else float(entry.otherwise)
    return Measure(
        name,
        entry.description or written,
        scale,
        otherwise,
        entry.quote,
        entry.when is not None,
        higher_is_better=entry.higher_is_better,
    )


def measures_of(eval: Eval) -> dict[str, Measure]:
    known = {WATCHED: watched_measure(position.watch for position in eval.suite.positions)}
    known |= {name: own_measure(name, entry) for name, entry in eval.measures.items()}
    return {name: known.get(name) or built_in(name) for name in eval.measure_names}
