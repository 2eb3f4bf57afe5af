"""The course of each match: decisions that were asked for again, its length and its cost."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import fsum, sqrt
from statistics import fmean, median, stdev

from tabia.checks.audit.model import (
    EXAMPLES,
    Count,
    Example,
    Fault,
    LogCheck,
    MatchKey,
    Rate,
    Seen,
    rate_table,
)
from tabia.data import Strict, digest
from tabia.results.blocks import Block, Paragraph
from tabia.stats.intervals import LEVEL, t_score
from tabia.stats.sums import Interval
from tabia.text import counted, dollars, excerpt

STUCK = 3
"""Asking twice is a retry; this often is a finding."""


@dataclass(slots=True)
class _Run:
    identity: str
    length: int = 0
    example: Example | None = None


class Repeats(Strict):
    repeated: Rate
    """Of all the times that a decision was asked for."""
    longest: int


class RepeatsCheck(LogCheck[Repeats]):
    title = "Asked again"
    needs = "decisions with `state` or `messages`"

    def __init__(self) -> None:
        self._asked, self._repeated, self._longest = Count(), Count(), 0
        self._current: dict[tuple[MatchKey, str | None], _Run] = {}
        self._stuck: list[_Run] = []

    def add(self, seen: Seen) -> None:
        decision = seen.decision
        if not (decision.state or decision.messages):
            return
        options = [(option.action, option.name) for option in decision.options or []]
        identity = digest([decision.state, decision.messages, options])[:16]
        player = seen.match, decision.player
        run = self._current.get(player)
        if run is None or run.identity != identity:
            run = self._current[player] = _Run(identity)
        self._asked.add(seen, decision.attempts)
        self._repeated.add(seen, decision.attempts - (run.length == 0))
        run.length += decision.attempts
        self._longest = max(self._longest, run.length)
        if run.length >= STUCK and run.example is None:
            run.example = seen.example((decision.reply or seen.prompt or str(decision.state))[-200:])
            self._stuck.append(run)

    def is_repeat(self, seen: Seen) -> bool:
        """Whether the decision that was added last is its player's previous one over again."""
        run = self._current.get((seen.match, seen.decision.player))
        visible = seen.decision.state or seen.decision.messages
        return bool(visible and run and run.length > seen.decision.attempts)

    def result(self) -> Repeats | None:
        if not self._asked.total:
            return None
        return Repeats(repeated=self._repeated.out_of(self._asked), longest=self._longest)

    def findings(self, found: Repeats) -> Iterator[Fault]:
        if self._stuck:
            yield Fault(
                code="repeated-decision",
                message=f"{counted(len(self._stuck), 'decision')} came up {STUCK} or more times in a row; "
                f"{found.repeated.told('call')} were repeats.",
                remedy="The answer is refused or lost on its way. Each repeat is paid for.",
                examples=tuple(
                    Example(place=run.example.place, quote=f"{run.length} times: {run.example.quote}")
                    for run in heapq.nlargest(EXAMPLES, self._stuck, key=lambda run: run.length)
                    if run.example
                ),
            )

    def blocks(self, found: Repeats) -> Iterator[Block]:
        yield from rate_table(["calls that"], [("repeat the one before", found.repeated)])
        yield Paragraph(f"The longest run is {counted(found.longest, 'call')}.")


class Spread(Strict):
    """Over matches."""

    matches: int
    mean: float
    ci: Interval | None
    """None if all matches are equal, which shows nothing of their spread."""
    median: float
    most: float
    most_in: str

    def in_words(self, shown: Callable[[float], str]) -> str:
        if self.ci is None:
            where = "the one match" if self.matches == 1 else f"each of {self.matches:,} matches"
            return f"{shown(self.mean)} in {where}."
        return (
            f"Mean {shown(self.mean)} (95% interval {' to '.join(map(shown, self.ci))}) over "
            f"{self.matches:,} matches; median {shown(self.median)}; "
            f"most {shown(self.most)}, in match {self.most_in}."
        )


def _spread(values: Mapping[MatchKey, float]) -> Spread | None:
    if not (figures := list(values.values())):
        return None
    mean, count, top = fmean(figures), len(figures), max(values, key=values.__getitem__)
    half = t_score(LEVEL, count - 1) * stdev(figures) / sqrt(count) if len(set(figures)) > 1 else None
    return Spread(
        matches=count,
        mean=mean,
        ci=None if half is None else (max(0, mean - half), mean + half),
        median=median(figures),
        most=values[top],
        most_in=excerpt(str(top[1]), 60),
    )


class LengthCheck(LogCheck[Spread]):
    title = "Decisions per match"
    needs = "decisions with a `match`"

    def __init__(self) -> None:
        self._decisions: Counter[MatchKey] = Counter()

    def add(self, seen: Seen) -> None:
        if seen.decision.match is not None:
            self._decisions[seen.match] += 1

    def result(self) -> Spread | None:
        return _spread(self._decisions)

    def blocks(self, found: Spread) -> Iterator[Block]:
        yield Paragraph(found.in_words(lambda value: f"{value:,.1f}".removesuffix(".0")))


class Cost(Strict):
    total_usd: float
    priced: int
    """The decisions that the total covers."""
    per_match: Spread | None
    """Over the matches in which every model's decision has a cost."""


class CostCheck(LogCheck[Cost]):
    title = "Cost per match"
    needs = "decisions with `cost_usd`"

    def __init__(self) -> None:
        self._costs: dict[MatchKey, float] = defaultdict(float)
        self._decisions = self._priced = 0
        self._partial: set[MatchKey] = set()

    def add(self, seen: Seen) -> None:
        decision = seen.decision
        self._decisions += 1
        if decision.cost_usd is not None:
            self._priced += 1
            self._costs[seen.match] += decision.cost_usd
        elif not decision.bot:
            self._partial.add(seen.match)

    def result(self) -> Cost | None:
        if not self._priced:
            return None
        whole = {m: cost for m, cost in self._costs.items() if m[1] is not None and m not in self._partial}
        return Cost(total_usd=fsum(self._costs.values()), priced=self._priced, per_match=_spread(whole))

    def blocks(self, found: Cost) -> Iterator[Block]:
        yield Paragraph(found.per_match.in_words(dollars) if found.per_match else "Unknown by match.")
        covered = f"{found.priced:,} of {counted(self._decisions, 'decision')}"
        yield Paragraph(f"{dollars(found.total_usd)} in all, for the {covered} that have a cost.")
