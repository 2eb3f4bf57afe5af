"""Sums of scores, and the published formulas that intervals are held against."""

from math import sqrt

import numpy as np
import pytest

from tabia.stats.sums import Sums

Z = 1.959963984540054


def counts(x, n, **keys):
    x = np.atleast_2d(x)
    return Sums(x, np.broadcast_to(n, x.shape), **keys)


def graded(cells, limits, **keys):
    """One model's sums, from each cell's scores."""
    total, n, squares = (
        np.array([[sum(s**power for s in cell) for cell in cells]], float) for power in (1, 0, 2)
    )
    return Sums(total, n, squares, limits, **keys)


def price_bonett(cells, z=Z):
    """The published formula, cell by cell: each is (x, n, weight)."""
    m = len(cells)
    value = sum(w * x / n for x, n, w in cells)
    adjusted = [((x + 2 / m) / (n + 4 / m), n + 4 / m, w) for x, n, w in cells]
    centre = sum(w * p for p, _, w in adjusted)
    half = z * sqrt(sum(w * w * p * (1 - p) / (n - 1) for p, n, w in adjusted))
    return pytest.approx((min(value, centre) - half, max(value, centre) + half))


def with_ends_added(cells, limits, z=Z):
    """The same for graded scores: each cell is (scores, weight), and gains 2/m scores at each end of the range."""
    value, centre, variance = sum(w * np.mean(scores) for scores, w in cells), 0, 0
    for scores, w in cells:
        values, worth = np.array([*scores, *limits]), [1] * len(scores) + [2 / len(cells)] * 2
        middle = np.average(values, weights=worth)
        centre += w * middle
        variance += w * w * np.average((values - middle) ** 2, weights=worth) / (sum(worth) - 1)
    return min(value, centre) - z * sqrt(variance), max(value, centre) + z * sqrt(variance)
