"""Judging an interval against a gate's bounds, once or in rounds."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, inf
from typing import Literal

import numpy as np

from tabia.stats.intervals import (
    LEVEL,
    change,
    mean,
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


def judge(interval: Interval | None, least: float | None, most: float | None) -> Judgement:
    """The bounds belong to what passes. Without an interval nothing is decided."""
    if interval is None:
        return "inconclusive"
    low, high = interval
    floor, ceiling = -inf if least is None else least, inf if most is None else most
    if floor <= low and high <= ceiling:
        return "pass"
    return "fail" if high < floor or low > ceiling else "inconclusive"


@dataclass(frozen=True)
class Rule:
    """The arithmetic of one gate: on a mean or, given a baseline, on a change."""

    least: float | None
    most: float | None
    level: float = LEVEL
    general: bool = False
    """Judge `ci`, not `suite_ci`."""

    def estimate(
        self, arm: Sums, baseline: Sums | None = None, shared: Array | None = None
    ) -> tuple[float | None, Interval | None]:
        """The value, and the interval that is judged."""
        found = mean(arm, self.level) if baseline is None else change(baseline, arm, shared, self.level)
        return found.value, found.ci if self.general else found.suite_ci

    def judge(self, arm: Sums, baseline: Sums | None = None, shared: Array | None = None) -> Judgement:
        return judge(self.estimate(arm, baseline, shared)[1], self.least, self.most)


@dataclass(frozen=True)
class Shortfall:
    """Either of these would about decide a gate, if its rates held. None where no sane number would."""

    samples: int | None
    """More samples in each cell."""
    positions: int | None
    """More positions like these."""


def shortfall(rule: Rule, arm: Sums, baseline: Sums | None = None, shared: Array | None = None) -> Shortfall:
    """What an inconclusive gate lacks."""
    sides = [arm] if baseline is None else list(paired(arm, baseline))
    present = sides[0].n > 0
    if not present.any():
        return Shortfall(None, None)
    samples, positions = int(max(side.n.max() for side in sides)), int(present.any(axis=0).sum())

    def decided(grown: list[Sums], cancelled: Array | None) -> bool:
        return rule.judge(grown[0], None if baseline is None else grown[1], cancelled) != "inconclusive"

    def by_samples(total: int) -> bool:
        return decided([with_more_samples(side, total / samples) for side in sides], shared)

    def by_positions(copies: int) -> bool:
        grown = [side.repeated(copies) for side in sides]
        return decided(grown, None if shared is None else np.tile(shared, copies))

    total, copies = _first(by_samples, samples + 1, samples * FURTHEST), _first(by_positions, 2, FURTHEST)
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
