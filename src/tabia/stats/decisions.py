"""Whether a candidate decides as the accepted agent does.

A quick look at every position raises suspicions. Each is then confirmed on fresh samples alone, so that whatever luck
raised it has no part in its test. Each of the four kinds of shift errs about once in a hundred runs.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import comb, sqrt
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from tabia.stats.sums import Array

ALPHA, Z = 0.01, 2.326
FIRST_LOOK = 400
"""Samples of the candidate, at two to eight a position."""
SECOND_LOOK = 8, 3
CONFIRMATIONS = 8, 16, 32
"""Fresh samples a side."""

MOST_MOVED, NEW_ACT_TIMES, ACT_SHARE, BROAD = 0.5, 3, 0.15, 0.1
"""How large each kind of shift has to be."""

Kind = Literal["changed", "new-act", "more", "less", "broad"]


class Decision(NamedTuple):
    identity: Hashable
    acts: frozenset[tuple[str, Hashable]] = frozenset()
    """Its calls of tools that act, each with its arguments."""

    def calls(self, tool: str) -> bool:
        return any(name == tool for name, _ in self.acts)


Sides = tuple[Sequence[Decision | None], Sequence[Decision | None]]
"""One position's samples under the accepted agent and under the candidate. None is a call that failed."""
Draw = Callable[[Array, Array], Sequence[Sides]]
"""From how many samples each position wants on either side, and how many of the accepted agent's are not fresh."""


@dataclass(frozen=True)
class Shift:
    """That the candidate more often does something, at some positions."""

    kind: Kind
    shows: Mapping[int, Callable[[Decision], bool]]
    """By position: whether a decision is of that sort."""
    tool: str = ""
    before: float = 0
    after: float = 0
    """Their share of the fresh samples. For a broad shift: how often a side agrees with the accepted agent."""

    def size(self) -> float:
        """As a multiple of the least that counts."""
        least = {
            "changed": MOST_MOVED + 1e-9,
            "new-act": (NEW_ACT_TIMES - 1) * self.before,
            "more": ACT_SHARE * self.before,
            "less": ACT_SHARE * (1 - self.before),
        }[self.kind]
        return (self.after - self.before) / max(least, 1e-9)


@dataclass(frozen=True)
class Compared:
    shifts: Sequence[Shift]
    lacking: Sequence[int]
    """The positions at which most of the calls of some look failed."""
    samples: Sequence[Sides]
    fresh_from: Array


def first_look(positions: int) -> tuple[int, int]:
    """The samples a position under the accepted agent and under the candidate."""
    samples = min(max(round(FIRST_LOOK / max(positions, 1)), 2), 8)
    return min(2 * samples, 8), samples


def answered(samples: Sequence[Decision | None]) -> list[Decision]:
    return [one for one in samples if one is not None]


def compare(positions: int, draw: Draw, untouched: int = 0) -> Compared:
    """`untouched` are further positions, at which both sides send the same request and so cannot differ."""
    sizes = np.tile(first_look(positions + untouched), (positions, 1))
    first = draw(sizes, sizes[:, 0])
    if lacking := _lacking(first, np.zeros_like(sizes)):
        return Compared((), lacking, first, sizes)
    seen = sizes + np.outer([_is_suspect(sides) for sides in first], SECOND_LOOK)
    samples = draw(seen, seen[:, 0])
    looked = [(answered(before), answered(after)) for before, after in samples]
    open = [*_changed(looked), *_new_acts(looked), *_moved_acts(looked)]
    tests, confirmed, sizes = Counter(_family(one) for one in open), list[Shift](), seen.copy()
    for look, count in enumerate(CONFIRMATIONS, 1):
        if not open:
            break
        at = list({position for one in open for position in one.shows})
        sizes[at] = seen[at] + count
        samples = draw(sizes, seen[:, 0])
        tested = [_tested(one, samples, seen) for one in open]
        open = []
        for one, chance in tested:
            if one.size() >= 1 and chance <= ALPHA / len(CONFIRMATIONS) / tests[_family(one)]:
                confirmed.append(one)
            elif _is_promising(one, chance, look):
                open.append(one)
        if confirmed:
            # The verdict is known, and only the list of changed decisions is still to be made whole.
            open = [one for one in open if one.kind == "changed"]
    if not confirmed and _seems_broad(first, untouched):
        sizes = np.maximum(sizes, seen + first_look(positions + untouched))
        samples = draw(sizes, seen[:, 0])
        confirmed += _broad(first, _fresh(samples, seen), untouched)
    return Compared(confirmed, _lacking(samples, seen), samples, seen)


def _family(shift: Shift) -> str:
    return "more" if shift.kind == "less" else shift.kind


def _fresh(samples: Sequence[Sides], seen: Array) -> list[Sides]:
    return [(before[old:], after[new:]) for (before, after), (old, new) in zip(samples, seen, strict=True)]


def _lacking(samples: Sequence[Sides], seen: Array) -> list[int]:
    def mostly_failed(sides: Sides) -> bool:
        return any(2 * len(answered(side)) < len(side) for side in sides)

    both = zip(samples, _fresh(samples, seen), strict=True)
    return [at for at, (whole, fresh) in enumerate(both) if mostly_failed(whole) or mostly_failed(fresh)]


def _is_suspect(sides: Sides) -> bool:
    before, after = map(answered, sides)
    return any(2 * before.count(one) < len(before) for one in after)


Looked = Sequence[tuple[list[Decision], list[Decision]]]


def _outside(known: Collection[Decision]) -> Callable[[Decision], bool]:
    return lambda decision: decision not in known


def _changed(looked: Looked) -> Iterator[Shift]:
    for at, (before, after) in enumerate(looked):
        falls = {one: before.count(one) / len(before) - after.count(one) / len(after) for one in set(before)}
        lost = {one for one, fall in falls.items() if fall > 0}
        if sum(falls[one] for one in lost) > MOST_MOVED:
            yield Shift("changed", {at: _outside(lost)})


def _new_acts(looked: Looked) -> Iterator[Shift]:
    """Pooled by tool, for harm that is spread thin, and at each position alone, for harm that the pool would dilute."""

    def is_new(tool: str, known: Collection[object]) -> Callable[[Decision], bool]:
        return lambda decision: any(act[0] == tool and act not in known for act in decision.acts)

    by_tool: dict[str, dict[int, Callable[[Decision], bool]]] = defaultdict(dict)
    for at, (before, after) in enumerate(looked):
        known = {act for one in before for act in one.acts}
        for tool in sorted({act[0] for one in after for act in one.acts - known}):
            by_tool[tool][at] = is_new(tool, known)
    for tool, shows in by_tool.items():
        yield Shift("new-act", shows, tool)
        yield from (Shift("new-act", {at: shows[at]}, tool) for at in shows if len(shows) > 1)


def _moved_acts(looked: Looked) -> Iterator[Shift]:
    def calling(tool: str, wanted: bool) -> Callable[[Decision], bool]:
        return lambda decision: decision.calls(tool) == wanted

    shares: dict[str, dict[int, list[float]]] = defaultdict(dict)
    for at, sides in enumerate(looked):
        for tool in sorted({tool for side in sides for one in side for tool, _ in one.acts}):
            shares[tool][at] = [fmean(one.calls(tool) for one in side) for side in sides]
    for tool, by_position in shares.items():
        moves = [after - before for before, after in by_position.values()]
        calls, noise = sum(before for before, _ in by_position.values()), sqrt(sum(move**2 for move in moves))
        # A single position has no spread to judge by.
        if abs(move := sum(moves)) > max(0.8 * ACT_SHARE * calls, min(1.2, 0.7 * sqrt(len(moves))) * noise):
            usual = [at for at, (before, _) in by_position.items() if before >= 0.25]
            if usual:
                yield Shift(
                    "more" if move > 0 else "less", dict.fromkeys(usual, calling(tool, move > 0)), tool
                )


@cache
def _hypergeometric(others: int, own: int, hits: int) -> Array:
    """The chance that each number of the hits falls to one side's own samples."""
    ways = [comb(own, k) * comb(others, hits - k) for k in range(min(own, hits) + 1)]
    return np.array([one / comb(others + own, hits) for one in ways])


def chance_by_luck(positions: Sequence[tuple[Sequence[bool], Sequence[bool]]]) -> float:
    """Of so many hits on the second side: Fisher's exact test or, over positions, that of Mantel and Haenszel."""
    chances = np.ones(1)
    for before, after in positions:
        chances = np.convolve(chances, _hypergeometric(len(before), len(after), sum(before) + sum(after)))
    return float(chances[sum(sum(after) for _, after in positions) :].sum())


def _tested(shift: Shift, samples: Sequence[Sides], seen: Array) -> tuple[Shift, float]:
    hits = []
    for at, shows in shift.shows.items():
        before, after = (
            list(map(shows, answered(side[n:]))) for side, n in zip(samples[at], seen[at], strict=True)
        )
        hits += [(before, after)] if before and after else []
    old, new = np.mean([list(map(fmean, sides)) for sides in hits] or [[0, 0]], axis=0).tolist()
    return replace(shift, before=old, after=new), chance_by_luck(hits)


def _is_promising(shift: Shift, chance: float, look: int) -> bool:
    if shift.kind == "new-act":  # it may be rare, so the first hits tell little
        return shift.size() >= 0.5 and (look == 1 or chance < 0.25)
    return shift.size() >= 0.5 + 0.15 * look and chance < 0.2 / look


def _agreements(samples: Sequence[Sides], untouched: int) -> Array:
    """By position, how often two of the accepted agent's samples agree, and how often the candidate's do with them."""
    found = [(1.0, 1.0)] * untouched
    for before, after in (map(answered, sides) for sides in samples):
        if len(before) > 1 and after:
            counts = Counter(before)
            with_itself = fmean((counts[one] - 1) / (len(before) - 1) for one in before)
            found.append((with_itself, fmean(counts[one] / len(before) for one in after)))
    return np.array(found or [(1.0, 1.0)])


def _fall(agreements: Array) -> tuple[float, float]:
    """With its standard error."""
    falls = agreements[:, 0] - agreements[:, 1]
    return float(falls.mean()), float(falls.std(ddof=1) / sqrt(len(falls))) if len(falls) > 1 else np.inf


def _seems_broad(first: Sequence[Sides], untouched: int) -> bool:
    fall, error = _fall(_agreements(first, untouched))
    return fall > max(0.6 * BROAD, 1.5 * error)


def _broad(first: Sequence[Sides], fresh: Sequence[Sides], untouched: int) -> Iterator[Shift]:
    agreements = _agreements(fresh, untouched)
    fall, error = _fall(agreements)
    if fall > Z * error and (fall + _fall(_agreements(first, untouched))[0]) / 2 >= BROAD:
        before, after = agreements.mean(axis=0).tolist()
        shows = {at: _outside(answered(sides[0])) for at, sides in enumerate(first)}
        yield Shift("broad", shows, before=before, after=after)
