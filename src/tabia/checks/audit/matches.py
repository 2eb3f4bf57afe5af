"""The course of each match: replies that were refused, decisions that were asked for again, and its cost."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import fsum, sqrt
from statistics import fmean, median, stdev

from tabia.checks.audit.choices import bounded
from tabia.checks.audit.model import (
    EXAMPLES,
    Cost,
    Count,
    Example,
    Fault,
    FirstAttempts,
    LogCheck,
    Repeats,
    Seen,
    Spread,
    told,
)
from tabia.data import digest
from tabia.logs.match_file import FIRST_ATTEMPT
from tabia.stats.intervals import LEVEL, t_score
from tabia.text import counted, excerpt


class FirstAttemptsCheck(LogCheck):
    needs = "a log that keeps each turn's replies together"

    def __init__(self) -> None:
        self._made: dict[str, Count] = defaultdict(Count)
        self._refused: dict[str, Count] = defaultdict(Count)

    def add(self, seen: Seen) -> None:
        first = seen.decision.hidden.get(FIRST_ATTEMPT)
        if not (isinstance(first, dict) and isinstance(first.get("refused"), bool)):
            return
        player = bounded(excerpt(seen.decision.player or "(unnamed)"), self._made)
        self._made[player].add(seen)
        if first["refused"]:
            self._refused[player].add(seen)
            self._refused[player].quote(seen, str(first.get("reply", ""))[-200:])

    def result(self) -> tuple[FirstAttempts, ...]:
        return tuple(
            FirstAttempts(
                player=player,
                refused=self._refused[player].out_of(made),
                examples=tuple(self._refused[player].examples),
            )
            for player, made in sorted(self._made.items())
        )


STUCK = 3
"""Asking twice is a retry; this often is a finding."""

MatchKey = tuple[int, str | None]


@dataclass(slots=True)
class _Run:
    identity: str
    length: int = 0
    example: Example | None = None


class RepeatsCheck(LogCheck):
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
        identity, player = (
            digest([decision.state, decision.messages, options])[:16],
            (seen.match, decision.player),
        )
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

    def findings(self) -> Iterator[Fault]:
        if self._stuck:
            yield Fault(
                code="repeated-decision",
                message=f"{counted(len(self._stuck), 'decision')} came up {STUCK} or more times in a row; "
                f"{told(self._repeated.out_of(self._asked), 'call')} were repeats.",
                remedy="The answer is refused or lost on its way. Each repeat is paid for.",
                examples=tuple(
                    Example(place=run.example.place, quote=f"{run.length} times: {run.example.quote}")
                    for run in heapq.nlargest(EXAMPLES, self._stuck, key=lambda run: run.length)
                    if run.example
                ),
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


class LengthCheck(LogCheck):
    needs = "decisions with a `match`"

    def __init__(self) -> None:
        self._decisions: Counter[MatchKey] = Counter()

    def add(self, seen: Seen) -> None:
        if seen.decision.match is not None:
            self._decisions[seen.match] += 1

    def result(self) -> Spread | None:
        return _spread(self._decisions)


class CostCheck(LogCheck):
    needs = "decisions with `cost_usd`"

    def __init__(self) -> None:
        self._costs: dict[MatchKey, float] = defaultdict(float)
        self._priced = 0
        self._partial: set[MatchKey] = set()

    def add(self, seen: Seen) -> None:
        decision = seen.decision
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
