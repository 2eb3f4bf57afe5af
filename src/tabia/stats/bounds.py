"""Judging an interval against a gate's bounds, once or in rounds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, inf
from typing import Literal

import numpy as np

from tabia.stats.correction import Standing, standing_of
from tabia.stats.intervals import (
    LEVEL,
    Combination,
    combine,
    general_interval,
    position_intervals,
    subtract,
    suite_interval,
    value_of,
)
from tabia.stats.sums import Array, Interval, Sums, paired

Judgement = Literal["pass", "fail", "inconclusive"]

FURTHEST = 100
"""`shortfall` looks no further than this many times the samples, or the positions, that there are."""


def rounds(least: int, most: int) -> tuple[int, ...]:
    """The samples a cell has at each look: doubling, and ending at `most`."""
    return (most,) if least >= most else (least, *rounds(2 * least, most))


def look_level(looks: int) -> float:
    """The confidence level of each look, so that all of them together err no more than one would."""
    return 1 - (1 - LEVEL) / looks


@dataclass(frozen=True)
class Rule:
    """A gate's bounds, and which interval is held against them. The bounds belong to what passes."""

    least: float | None
    most: float | None
    level: float = LEVEL
    general: bool = False
    """Judge Gaffke's interval, not `suite_ci`."""
    each: bool = False
    """Judge every position by itself."""

    def beyond(self, low: Array | float, high: Array | float) -> Array:
        """How far an interval reaches past the bounds. It passes at 0 or less."""
        floor, ceiling = -inf if self.least is None else self.least, inf if self.most is None else self.most
        distance: Array = np.maximum(floor - low, high - ceiling)
        return distance

    def passes(self, low: Array | float, high: Array | float) -> Array:
        return self.beyond(low, high) <= 0

    def fails(self, low: Array | float, high: Array | float) -> Array:
        """Whether even its nearer end is past a bound."""
        return self.beyond(high, low) > 0

    def level_to_fail(self, positions: int) -> float:
        """Any one position can fail a gate on each, so that is corrected for their number. Passing takes them all."""
        return 1 - (1 - self.level) / positions if self.each else self.level


@dataclass(frozen=True)
class Claim:
    """That a mean or, given a baseline, a change keeps to a rule."""

    rule: Rule
    arm: Sums
    baseline: Sums | None = None
    shared: Array | None = None

    @cached_property
    def _whole(self) -> Combination | None:
        if self.baseline is None:
            return combine([(1.0, self.arm)])
        return subtract(self.baseline, self.arm, self.shared)

    @property
    def matches(self) -> int | None:
        return self._whole.match_count if self._whole else None

    @property
    def judge(self) -> Standing | None:
        return standing_of([self._whole.correction]) if self._whole else None

    @property
    def value(self) -> float | None:
        """With `each`, that of the position which is furthest toward a bound, or past it."""
        if self._whole and self.rule.each:
            values = self._whole.by_position
            return float(values[np.argmax(self.rule.beyond(values, values))])
        return value_of([self._whole]) if self._whole else None

    @cached_property
    def interval(self) -> Interval | None:
        """With `each`, from the lowest limit of any position to the highest."""
        if not self._whole:
            return None
        if self.rule.each:
            lows, highs = position_intervals(self._whole, self.rule.level)
            return float(lows.min()), float(highs.max())
        if self.rule.general:
            return general_interval(self._whole, self.rule.level)
        return suite_interval([self._whole], self.rule.level)

    @property
    def verdict(self) -> Judgement:
        if self.interval is None:
            return "inconclusive"
        if self.rule.passes(*self.interval):
            return "pass"
        fails = bool(self.positions_failing) if self.rule.each else self.rule.fails(*self.interval)
        return "fail" if fails else "inconclusive"

    @property
    def positions_failing(self) -> list[int]:
        if not self._whole:
            return []
        level = self.rule.level_to_fail(len(self._whole.columns))
        return list(self._whole.columns[self.rule.fails(*position_intervals(self._whole, level))])

    @property
    def positions_not_passing(self) -> list[int]:
        if not self._whole:
            return []
        return list(self._whole.columns[~self.rule.passes(*position_intervals(self._whole, self.rule.level))])


@dataclass(frozen=True)
class Shortfall:
    """Either of these would about decide a gate, if its rates held. None where no sane number would."""

    samples: int | None
    """More samples in each cell."""
    positions: int | None
    """More positions like these."""


def shortfall(claim: Claim, drawn: Sequence[Array] = ()) -> Shortfall:
    """What an inconclusive claim lacks. `drawn` has each side's samples by cell, where not all have a score."""
    sides = [claim.arm] if claim.baseline is None else list(paired(claim.arm, claim.baseline))
    present = sides[0].n > 0
    if not present.any():
        return Shortfall(None, None)
    # A baseline may be ahead of the arm, and with it the cells that the arm shares. They grow once it has caught up.
    own = present if claim.shared is None or claim.shared[present].all() else present & ~claim.shared
    sizes = [ceil(cells[own].max()) for cells in drawn or [side.n for side in sides]]
    samples, positions = min(sizes), int(present.any(axis=0).sum())

    def decided(grown: list[Sums], cancelled: Array | None) -> bool:
        baseline = None if claim.baseline is None else grown[1]
        return replace(claim, arm=grown[0], baseline=baseline, shared=cancelled).verdict != "inconclusive"

    def by_samples(total: int) -> bool:
        grown = [
            with_more_samples(side, max(total / size, 1)) for side, size in zip(sides, sizes, strict=True)
        ]
        return decided(grown, claim.shared)

    def by_positions(copies: int) -> bool:
        grown = [side.repeated(copies) for side in sides]
        return decided(grown, None if claim.shared is None else np.tile(claim.shared, copies))

    total = _first(by_samples, samples + 1, samples * FURTHEST)
    copies = None if claim.rule.each else _first(by_positions, 2, FURTHEST)
    return Shortfall(total and total - samples, copies and (copies - 1) * positions)


def with_more_samples(sums: Sums, factor: float) -> Sums:
    """The sums to expect from `factor` times the samples."""
    return sums.with_means(settled_means(sums, 1 - 1 / factor)).times(factor)


def settled_means(sums: Sums, removed: float = 1.0) -> Array:
    """Cell means drawn toward each model's mean, until that share of the noise in their spread is gone.

    Observed means lie further apart than true ones: with one sample a cell, every rate is 0 or 1.
    """
    settled = sums.means
    for row, n, variances in zip(settled, sums.n, sums.variances, strict=True):
        means, sizes = row[n > 0], n[n > 0]
        if len(means) > 1 and (spread := means.var(ddof=1)) > 0:
            noise = np.where(sizes > 1, variances[n > 0] / np.maximum(sizes - 1, 1), spread).mean()
            row[n > 0] = means.mean() + (means - means.mean()) * np.sqrt(1 - removed * min(noise / spread, 1))
    return settled


def _first(enough: Callable[[int], bool], start: int, limit: int) -> int | None:
    """The first size that is enough, in steps of a tenth."""
    size = start
    while size <= limit:
        if enough(size):
            return size
        size += ceil(size / 10)
    return None
