"""Means and changes, each with two intervals. The position is the unit, not the sample. A rate is a mean of 0s and 1s.

`ci` holds for positions like these; `suite_ci` holds for exactly these.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
from scipy.special import ndtri, stdtrit

from tabia.stats.correction import CAVEATS, ERRORS, Correction, Standing, correct, standing_of
from tabia.stats.gaffke import by_match, gaffke
from tabia.stats.sums import Array, Interval, Sums, corrected_alike

LEVEL = 0.95

ROUNDING = 1e-12
"""Two rates this close differ only by the order in which their floats were summed."""

FEW_DIFFER = 3
"""If fewer positions than this differ, their spread says nothing of how much others might."""


@dataclass(frozen=True)
class Estimate:
    """A value with its intervals. Without a position to rest on it has none of them."""

    value: float | None = None
    ci: Interval | None = None
    """None with a single position."""
    suite_ci: Interval | None = None
    positions: int = 0
    matches: int | None = None
    """That the positions come from, where they say."""
    judge: Standing | None = None
    """For a measure that a judge answers: whether a person's checks have corrected the value."""

    @property
    def caveat(self) -> str:
        return CAVEATS[self.judge] if self.judge else ""


BothSides = tuple[Sums, Sums, Array | None]
"""The arguments of `change`: baseline, arm, shared."""


@dataclass(frozen=True)
class Combination:
    """A weighted sum of cell means, seen in two ways."""

    by_position: Array
    """The sum is the mean of these."""
    cells: Array
    """Total, n, slack and weight, each shaped (positions, cells). The weight is 0 where a cell cancels, drops out
    or is exact."""
    columns: Array
    """Which of the positions that were given these are."""
    matches: Array | None
    range: Interval
    """Of one score."""
    limits: Interval
    """Of the sum."""
    exact: Array
    """The part of `by_position` that comes from exact cells."""
    doubt: Array
    """How far each of `by_position` may be off, for what chances left out."""
    correction: Correction | None = None
    """For a measure that a judge answers. `by_position` has it already."""

    @property
    def match_count(self) -> int | None:
        return None if self.matches is None else len(np.unique(self.matches))


def mean(sums: Sums, level: float = LEVEL) -> Estimate:
    """The mean over positions of each position's mean over models."""
    whole = combine([(1.0, sums)])
    if whole is None:
        return Estimate()
    return Estimate(
        value_of([whole]),
        general_interval(whole, level),
        suite_interval([whole], level),
        len(whole.by_position),
        whole.match_count,
        standing_of([whole.correction]),
    )


def change(baseline: Sums, arm: Sums, shared: Array | None = None, level: float = LEVEL) -> Estimate:
    """`arm` less `baseline`. `shared` marks cells with the same samples, read alike, on both sides."""
    return _difference([subtract(baseline, arm, shared)], level)


def contrast(
    terms: Sequence[tuple[float, Sums]], origins: Array | None = None, level: float = LEVEL
) -> Estimate:
    """A weighted sum of several arms' means on the same positions, with a paired interval."""
    return _difference([combine(terms, origins)], level)


def specificity(target: BothSides, control: BothSides, level: float = LEVEL) -> Estimate:
    """The change on targets less the change on controls."""
    return _difference([subtract(*target), subtract(control[1], control[0], control[2])], level)


def interaction(first: BothSides, second: BothSides, level: float = LEVEL) -> Estimate:
    """One model's change less another's, at the positions where both have one."""
    sides = corrected_alike([*first[:2], *second[:2]])
    same = [np.zeros_like(one[0].n, bool) if one[2] is None else one[2] for one in (first, second)]
    origins = np.array(np.broadcast_arrays(0, np.where(same[0], 0, 1), 2, np.where(same[1], 2, 3)))
    return contrast(list(zip((-1.0, 1.0, 1.0, -1.0), sides, strict=True)), origins, level)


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
    if not len(columns := np.flatnonzero(models)):
        return None
    weights = np.multiply.outer(factors, present)
    if origins is not None:
        # The same samples are one cell, with the sum of the weights. In a change that sum is 0.
        weights = np.array([(weights * (origins == term)).sum(axis=0) for term in range(len(terms))])
    correction = correct([part.checks for part in parts], weights / np.maximum(models * n, 1), columns)
    if correction:
        total = total + correction.known
    exact = np.array([np.zeros_like(present) if part.exact is None else part.exact for part in parts])
    left_out = np.array(
        [np.zeros(present.shape) if part.left_out is None else part.left_out for part in parts]
    )
    means = weights * Sums(total, n).means
    by_position, of_exact, doubt = (
        amounts.sum(axis=(0, 1))[columns] / models[columns]
        for amounts in (means, means * exact, abs(weights) * Sums(left_out, n).means * (high - low))
    )
    if correction:
        by_position += correction.inferred
    # Every position weighs the same, so a cell weighs more where another model's has dropped out.
    cells = np.array([total, n, slack, weights * ~exact / np.maximum(models, 1)]).reshape(4, -1, len(models))
    matches = None if parts[0].matches is None else parts[0].matches[columns]
    limits = sum(min(f * low, f * high) for f in factors), sum(max(f * low, f * high) for f in factors)
    return Combination(
        by_position,
        cells.swapaxes(1, 2)[:, columns],
        columns,
        matches,
        (low, high),
        limits,
        of_exact,
        doubt,
        correction,
    )


def value_of(parts: Sequence[Combination]) -> float:
    # A correction can overshoot.
    value = float(sum(np.clip(part.by_position.mean(), *part.limits) for part in parts))
    # Opposite differences that sum to nothing must not print as a change of 1e-17.
    return 0.0 if abs(value) < ROUNDING * max(map(abs, parts[0].range)) else value


def suite_interval(parts: Sequence[Combination], level: float) -> Interval:
    if any(part.correction and part.correction.strata.size for part in parts):
        return _corrected_interval(parts, level)
    live = [part.cells[:, part.cells[3] != 0] / [[1], [1], [1], [len(part.columns)]] for part in parts]
    exact, doubt = sum(part.exact.mean() for part in parts), _doubt(parts)
    drawn = _pool_single_samples(np.hstack(live))
    low, high = price_bonett(value_of(parts) - exact, drawn, parts[0].range, level)
    return _clip((float(low + exact - doubt), float(high + exact + doubt)), parts)


def position_intervals(whole: Combination, level: float) -> tuple[Array, Array]:
    """The `suite_ci` of each position by itself."""
    low, high = price_bonett(whole.by_position - whole.exact, whole.cells, whole.range, level)
    lows, highs = np.clip([low + whole.exact - whole.doubt, high + whole.exact + whole.doubt], *whole.limits)
    return lows, highs


def _doubt(parts: Sequence[Combination]) -> float:
    return float(sum(part.doubt.mean() for part in parts))


def _corrected_interval(parts: Sequence[Combination], level: float) -> Interval:
    """On each side of the value, the margins of the samples and of the checks add as squares."""
    plain = [
        replace(part, by_position=part.by_position - part.correction.inferred, correction=None)
        if part.correction
        else part
        for part in parts
    ]
    strata = np.hstack([part.correction.strata for part in parts if part.correction])
    error = float(strata[3] @ (strata[0] / strata[1]))
    below, above = np.hypot(
        np.subtract(suite_interval(plain, level), value_of(plain)),
        np.subtract(price_bonett(error, strata, ERRORS, level), error),
    )
    return _clip((value_of(parts) - below, value_of(parts) + above), parts)


def price_bonett(value: Array | float, cells: Array, limits: Interval, level: float) -> tuple[Array, Array]:
    """For weighted sums of cell means, with a sum's cells on the last axis. Each of its m cells gains 2/m scores at
    each end of the range."""
    (total, n, slack, weight), (low, high) = cells, limits
    added = 2 / np.maximum(np.count_nonzero(weight, axis=-1, keepdims=True), 1)
    size = n + 2 * added
    adjusted = (total + added * (low + high)) / size
    variances = np.maximum((adjusted - low) * (high - adjusted) - slack / size, 0)
    centre = (weight * adjusted).sum(axis=-1)
    half = z_score(level) * np.sqrt((weight**2 * variances / np.where(weight != 0, size - 1, 1)).sum(axis=-1))
    # Centred on the adjusted sum alone, a gate at its bound would fail wrongly up to 18% of the time.
    return np.minimum(value, centre) - half, np.maximum(value, centre) + half


def general_interval(whole: Combination, level: float) -> Interval | None:
    """Gaffke's, which holds whatever the positions that were not seen are like. One position gives none."""
    if len(whole.columns) < 2:
        return None
    if not (whole.cells[3].any() or whole.doubt.any() or whole.by_position.any()):
        return 0.0, 0.0  # both sides have the same samples
    # A position's corrected value may lie outside the range, since each check stands for many samples.
    limits = _around([whole.limits, (whole.by_position.min(), whole.by_position.max())])
    found = [gaffke(whole.by_position, limits, level)]
    if whole.correction and whole.correction.strata.size:
        found.append(suite_interval([whole], level))  # it allows for errors that no check has met
    if (match := _shared_matches([whole])) is not None:
        sizes = np.bincount(match)
        found.append(by_match(np.bincount(match, whole.by_position) / sizes, sizes, limits, level))
    (low, high), doubt = _around(found), _doubt([whole])
    return _clip((low - doubt, high + doubt), [whole])


def _shared_matches(parts: Sequence[Combination]) -> Array | None:
    """Each position's match, from 0. None if no two share one, or if all do, which shows nothing of other matches."""
    named = [part.matches for part in parts if part.matches is not None]
    if not named:
        return None
    distinct, match = np.unique(np.concatenate(named), return_inverse=True)
    return match if 1 < len(distinct) < len(match) else None


def _difference(found: Sequence[Combination | None], level: float) -> Estimate:
    parts = [part for part in found if part]
    if len(parts) < len(found):
        return Estimate()
    groups = [part.by_position for part in parts]
    value, suite_ci = value_of(parts), suite_interval(parts, level)
    estimate = Estimate(
        value,
        suite_ci=suite_ci,
        positions=sum(map(len, groups)),
        matches=parts[0].match_count if len(parts) == 1 else None,
        judge=standing_of([part.correction for part in parts]),
    )
    if min(map(len, groups)) < 2:
        return estimate
    least = ROUNDING * max(map(abs, parts[0].range))
    if sum(np.count_nonzero(abs(group) > least) for group in groups) < FEW_DIFFER:
        low, high = np.sum([general_interval(part, level) or () for part in parts], axis=0)
    else:
        half = max(_welch_half_width(groups, level), _half_width_by_match(parts, level)) + _doubt(parts)
        low, high = value - half, value + half
    return replace(estimate, ci=_clip(_around([(low, high), suite_ci]), parts))


def _half_width_by_match(parts: Sequence[Combination], level: float) -> float:
    """The t interval with the match as its unit."""
    if (match := _shared_matches(parts)) is None:
        return 0.0
    residuals = [(part.by_position - part.by_position.mean()) / len(part.columns) for part in parts]
    totals = np.bincount(match, np.concatenate(residuals))
    return t_score(level, len(totals) - 1) * sqrt(len(totals) / (len(totals) - 1) * float(totals @ totals))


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


def _around(intervals: Sequence[Interval]) -> Interval:
    return float(min(low for low, _ in intervals)), float(max(high for _, high in intervals))


def _clip(interval: Interval, parts: Sequence[Combination]) -> Interval:
    lowest, highest = (sum(part.limits[end] for part in parts) for end in (0, 1))
    return float(max(interval[0], lowest)), float(min(interval[1], highest))


def holm(findings: int, holds: Callable[[int, float], bool], level: float) -> set[int]:
    """`holds` says whether the finding of that index still excludes 0 at a stricter level."""
    left = set(range(findings))
    while shown := {index for index in left if holds(index, 1 - (1 - level) / len(left))}:
        left -= shown
    return set(range(findings)) - left
