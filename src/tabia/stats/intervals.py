"""Means and changes, each with two intervals. The position is the unit, not the sample. A rate is a mean of 0s and 1s.

`ci` holds for positions like these; `suite_ci` holds for exactly these.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from tabia.stats.gaffke import gaffke
from tabia.stats.sums import Array, Interval, Sums

LEVEL = 0.95

ROUNDING = 1e-12
"""Two rates this close differ only by the order in which their floats were summed."""


@dataclass(frozen=True)
class Estimate:
    """A value with its intervals. Without a position to rest on it has none of them."""

    value: float | None = None
    ci: Interval | None = None
    """None with a single position."""
    suite_ci: Interval | None = None
    positions: int = 0


Comparison = tuple[Sums, Sums, Array | None]
"""The arguments of `change`: baseline, arm, shared."""


@dataclass(frozen=True)
class Combination:
    """A weighted sum of cell means, seen in two ways."""

    by_position: Array
    """The sum is the mean of these."""
    cells: Array
    """Four rows, total, n, slack and weight, with a column for each cell that does not cancel."""
    range: Interval
    """Of one score."""
    limits: Interval
    """Of the sum."""


def mean(sums: Sums, level: float = LEVEL) -> Estimate:
    """The mean over positions of each position's mean over models."""
    whole = combine([(1.0, sums)])
    if whole is None:
        return Estimate()
    value, ci = value_of([whole]), general_interval(whole, level)
    if ci and sums.squares is None:
        ci = _korn_graubard(value, whole.by_position, float(sums.n.sum()), level)
    return Estimate(value, ci, suite_interval([whole], level), len(whole.by_position))


def change(baseline: Sums, arm: Sums, shared: Array | None = None, level: float = LEVEL) -> Estimate:
    """`arm` less `baseline`. `shared` marks cells with the same samples, read alike, on both sides."""
    return _difference([subtract(baseline, arm, shared)], level)


def contrast(
    terms: Sequence[tuple[float, Sums]], origins: Array | None = None, level: float = LEVEL
) -> Estimate:
    """A weighted sum of several arms' means on the same positions, with a paired interval."""
    return _difference([combine(terms, origins)], level)


def specificity(target: Comparison, control: Comparison, level: float = LEVEL) -> Estimate:
    """The change on targets less the change on controls."""
    return _difference([subtract(*target), subtract(control[1], control[0], control[2])], level)


def direction(interval: Interval | None) -> int:
    """1 if it lies wholly above 0, −1 if wholly below, and else 0."""
    return 0 if interval is None else (interval[0] > 0) - (interval[1] < 0)


def wilson(x: float, n: float, level: float = LEVEL) -> Interval:
    """For `x` of `n` independent trials, such as matches won, or the samples of one cell."""
    if n == 0:
        return 0.0, 1.0
    z = z_score(level)
    centre = (x + z * z / 2) / (n + z * z)
    half = z * sqrt(x * (n - x) / n + z * z / 4) / (n + z * z)
    return centre - half, 1.0 if x == n else centre + half


def z_score(level: float) -> float:
    return float(ndtri((1 + level) / 2))


def t_score(level: float, freedom: float) -> float:
    return float(stdtrit(freedom, (1 + level) / 2))


def subtract(baseline: Sums, arm: Sums, shared: Array | None) -> Combination | None:
    origins = None if shared is None else np.array([np.zeros_like(shared, int), np.where(shared, 0, 1)])
    return combine([(-1.0, baseline), (1.0, arm)], origins)


def combine(terms: Sequence[tuple[float, Sums]], origins: Array | None = None) -> Combination | None:
    """A cell that drops out of one term drops out of all. None if no cell is left.

    `origins` is shaped (terms, models, positions) and gives for each cell the first term that has the same samples
    there, read alike.
    """
    factors, parts = zip(*terms, strict=True)
    low, high = min(part.range[0] for part in parts), max(part.range[1] for part in parts)
    total, n = np.array([part.total for part in parts]), np.array([part.n for part in parts])
    slack = np.array([replace(part, range=(low, high)).slack for part in parts])
    present = (n > 0).all(axis=0)
    models = present.sum(axis=0)
    positions = np.count_nonzero(models)
    if positions == 0:
        return None
    weights = np.multiply.outer(factors, present)
    if origins is not None:
        # The same samples are one cell, with the sum of the weights. In a change that sum is 0.
        weights = np.array([(weights * (origins == term)).sum(axis=0) for term in range(len(terms))])
    by_position = (weights * Sums(total, n).means).sum(axis=(0, 1))[models > 0] / models[models > 0]
    live = weights != 0
    # Every position weighs the same, so a cell weighs more where another model's has dropped out.
    shares = weights[live] / (positions * models[live.nonzero()[2]])
    limits = sum(min(f * low, f * high) for f in factors), sum(max(f * low, f * high) for f in factors)
    return Combination(
        by_position, np.array([total[live], n[live], slack[live], shares]), (low, high), limits
    )


def value_of(parts: Sequence[Combination]) -> float:
    value = float(sum(part.by_position.mean() for part in parts))
    # Opposite differences that sum to nothing must not print as a change of 1e-17.
    return 0.0 if abs(value) < ROUNDING * max(map(abs, parts[0].range)) else value


def suite_interval(parts: Sequence[Combination], level: float) -> Interval:
    """Price and Bonett's: each of the m cells gains 2/m scores at each end of the range."""
    value, (low, high) = value_of(parts), parts[0].range
    total, n, slack, weight = _pool_single_samples(np.hstack([part.cells for part in parts]))
    if len(n) == 0:
        return value, value
    size = n + 4 / len(n)
    adjusted = (total + 2 / len(n) * (low + high)) / size
    variances = np.maximum((adjusted - low) * (high - adjusted) - slack / size, 0)
    centre = float(weight @ adjusted)
    half = z_score(level) * sqrt(weight**2 @ (variances / (size - 1)))
    # Centred on the adjusted sum alone, a gate at its bound would fail wrongly up to 18% of the time.
    return _clip((min(value, centre) - half, max(value, centre) + half), parts)


def general_interval(whole: Combination, level: float) -> Interval | None:
    """Gaffke's. One position gives none."""
    return gaffke(whole.by_position, whole.limits, level) if len(whole.by_position) > 1 else None


def _difference(found: Sequence[Combination | None], level: float) -> Estimate:
    parts = [part for part in found if part]
    if len(parts) < len(found):
        return Estimate()
    groups, value, suite_ci = (
        [part.by_position for part in parts],
        value_of(parts),
        suite_interval(parts, level),
    )
    positions = sum(map(len, groups))
    if min(map(len, groups)) < 2:
        return Estimate(value, None, suite_ci, positions)
    half = _welch_half_width(groups, level)
    ci = min(value - half, suite_ci[0]), max(value + half, suite_ci[1])
    return Estimate(value, _clip(ci, parts), suite_ci, positions)


def _welch_half_width(groups: list[Array], level: float) -> float:
    """For a sum of the groups' means. With one group this is the plain t interval."""
    variances = [float(group.var(ddof=1)) / len(group) for group in groups]
    total = sum(variances)
    if total == 0:
        return 0.0
    freedom = 1 / sum((v / total) ** 2 / (len(group) - 1) for v, group in zip(variances, groups, strict=True))
    return t_score(level, freedom) * sqrt(total)


def _pool_single_samples(cells: Array) -> Array:
    """One sample says nothing of its cell's variance, so such cells of equal weight become one."""
    single = cells[1] == 1
    if not single.any():
        return cells
    pools = [cells[:, single & (cells[3] == weight)].sum(axis=1) for weight in np.unique(cells[3, single])]
    return np.column_stack([cells[:, ~single], *pools])


def _korn_graubard(mean: float, rates: Array, samples: float, level: float) -> Interval:
    """Clopper–Pearson at the number of independent samples that these are worth."""
    k = len(rates)
    size = k if np.ptp(rates) < ROUNDING else mean * (1 - mean) / (float(rates.var(ddof=1)) / k)
    size = min(max(size, k), samples) * (z_score(level) / t_score(level, k - 1)) ** 2
    hits, misses, tail = mean * size, (1 - mean) * size, (1 - level) / 2
    return (
        0.0 if hits == 0 else float(betaincinv(hits, misses + 1, tail)),
        1.0 if misses == 0 else float(betaincinv(hits + 1, misses, 1 - tail)),
    )


def _clip(interval: Interval, parts: Sequence[Combination]) -> Interval:
    lowest, highest = (sum(part.limits[end] for part in parts) for end in (0, 1))
    return float(max(interval[0], lowest)), float(min(interval[1], highest))
