"""Gaffke's bound on the mean of a population whose values lie in a known range.

The upper limit is a quantile of the mean of the values and of one more at the top of the range, under flat Dirichlet
weights. The lower limit mirrors it. For values of 0 and 1 these are Clopper and Pearson's limits.
"""

import numpy as np
from scipy.special import ndtri

from tabia.stats.sums import Array, Interval

_STEPS = np.linspace(0, 1, 17)


def gaffke(values: Array, limits: Interval, level: float, counts: Array | None = None) -> Interval:
    """`counts` says how many independent observations each value is worth. Default: one."""
    distinct, which = np.unique(values, return_inverse=True)
    worth, z = np.bincount(which, counts), float(ndtri((1 + level) / 2))
    low, high = limits
    return low + _margin(distinct - low, worth, z), high - _margin(high - distinct, worth, z)


def by_match(means: Array, sizes: Array, limits: Interval, level: float) -> Interval:
    """With the match as the unit. Matches weigh as their sizes, and unequal ones are worth fewer (Kish's number)."""
    return gaffke(means, limits, level, sizes * sizes.sum() / (sizes**2).sum())


def _margin(distances: Array, worth: Array, z: float) -> float:
    """How far the limit stays from one end of the range, given how far the values are from it."""
    furthest = distances.max()
    if furthest <= 0:
        return 0.0
    shares, weights = np.append(np.maximum(distances, 0) / furthest, 0), np.append(worth, 1)
    # A smaller offset tilts the weights further toward the end. Each pass narrows down on the one that scores z.
    low, high = -35.0, 13.0
    for _ in range(3):
        logs = low + (high - low) * _STEPS
        margins, scores = _tilted(shares, weights, np.exp(logs))
        past = max(int(np.argmax(scores < z)), 1)
        low, high = logs[past - 1], logs[past]
    margin = np.interp(z, scores[[past, past - 1]], margins[[past, past - 1]])
    return float(furthest * min(margin, shares @ weights / weights.sum()))


def _tilted(shares: Array, weights: Array, offsets: Array) -> tuple[Array, Array]:
    """For each offset: a mean, and the normal score of the chance that Dirichlet weights give a smaller one.

    This is Barndorff-Nielsen's saddlepoint approximation, r* = r + log(u/r)/r. Unlike drawing weights at random it
    is smooth in the values, so a worse score never gives a better limit.
    """
    moved = shares + offsets[:, None]
    means = (weights / moved) @ shares / (weights / moved).sum(axis=1)
    ratios = moved / (means + offsets)[:, None]
    # Far beyond the offset that is wanted, r rounds to 0.
    with np.errstate(divide="ignore", invalid="ignore"):
        r, u = np.sqrt(2 * np.log(ratios) @ weights), np.sqrt((1 / ratios - 1) ** 2 @ weights)
        return means, r + np.log(u / r) / r
