"""The scores of a measure, summed by cell: all that the statistics need of the samples."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Interval = tuple[float, float]

YES_OR_NO: Interval = (0.0, 1.0)


@dataclass(frozen=True)
class Checks:
    """By cell: the scores that a judge gave, those of them that a person checked, and those that were wrong."""

    judged: Array
    checked: Array
    false_yes: Array
    false_no: Array


@dataclass(frozen=True)
class Sums:
    """Each cell's `n` scores have this `total`. The arrays are shaped (models, positions).

    A cell with n = 0 drops out.
    """

    total: Array
    n: Array
    squares: Array | None = None
    """The sum of the squared scores. None for yes and no, which are their own squares."""
    range: Interval = YES_OR_NO
    matches: Array | None = None
    """For each position, a number that is equal for those of one match. None if no position names its match."""
    checks: Checks | None = None
    """For a measure that a judge answers. `total` is the judge's own."""
    exact: Array | None = None
    """Which cells' means were worked out from chances, with no luck of the draw in them."""
    left_out: Array | None = None
    """The part of each cell's `n` that chances left undecided. Its true scores may lie anywhere in the range."""

    @property
    def means(self) -> Array:
        """By cell; 0 for one that drops out."""
        means: Array = self.total / np.where(self.n > 0, self.n, 1)
        return means

    @property
    def slack(self) -> Array:
        """The sum of (score − low)(high − score): how far the scores keep from the range's ends. 0 for yes and no."""
        low, high = self.range
        squares = self.total if self.squares is None else self.squares
        slack: Array = (low + high) * self.total - low * high * self.n - squares
        return slack

    @property
    def variances(self) -> Array:
        """Of each cell's scores about their own mean."""
        (low, high), means = self.range, self.means
        variances: Array = np.maximum((means - low) * (high - means) - self.slack / np.maximum(self.n, 1), 0)
        return variances

    def times(self, factor: Array | float) -> "Sums":
        """With each score counted that often. A mask drops the cells at which it is false."""
        squares = None if self.squares is None else self.squares * factor
        checks = self.checks and replace(self.checks, judged=self.checks.judged * factor)
        left_out = None if self.left_out is None else self.left_out * factor
        return replace(
            self,
            total=self.total * factor,
            n=self.n * factor,
            squares=squares,
            checks=checks,
            left_out=left_out,
        )

    def without_checks(self) -> "Sums":
        """As if nobody had checked its judge."""
        return replace(self, checks=self.checks and Checks(self.checks.judged, *np.zeros((3, *self.n.shape))))

    def plus(self, count: Array, score: float) -> "Sums":
        """With that many more of one score in each cell."""
        squares = None if self.squares is None else self.squares + count * score**2
        return replace(self, total=self.total + count * score, n=self.n + count, squares=squares)

    def with_means(self, means: Array) -> "Sums":
        """With as many scores, and the same slack, about other means."""
        total = means * self.n
        squares = None if self.squares is None else self.squares + sum(self.range) * (total - self.total)
        return replace(self, total=total, squares=squares)

    def repeated(self, copies: int) -> "Sums":
        """With that many positions like each of these, from as many times the matches."""
        by_cell = {name: getattr(self, name) for name in ("total", "n", "squares", "exact", "left_out")}
        tiled: dict[str, Any] = {
            name: np.tile(cells, copies) for name, cells in by_cell.items() if cells is not None
        }
        return replace(self, matches=more_matches(self.matches, copies), checks=None, **tiled)

    def as_shares(self, of: Interval) -> "Sums":
        """With each score as a share of the way up that range."""
        low, width = of[0], of[1] - of[0]
        total = (self.total - low * self.n) / width
        squares = None if self.squares is None else total - replace(self, range=of).slack / width**2
        return replace(self, total=total, squares=squares, range=YES_OR_NO)


def more_matches(matches: Array | None, copies: int) -> Array | None:
    if matches is None or len(np.unique(matches)) < 2:
        return None
    return np.concatenate([matches + copy * (matches.max() + 1) for copy in range(copies)])


def paired(baseline: Sums, arm: Sums) -> tuple[Sums, Sums]:
    """Both sides without the cells that drop out of either."""
    both = (baseline.n > 0) & (arm.n > 0)
    baseline, arm = corrected_alike([baseline.times(both), arm.times(both)])
    return baseline, arm


def corrected_alike(sides: list[Sums]) -> list[Sums]:
    """A corrected rate does not compare with a judge's own. So if one model on one side has no check, none has."""
    for checks in (side.checks for side in sides if side.checks):
        if (checks.judged.any(axis=1) != (checks.judged * checks.checked).any(axis=1)).any():
            return [side.without_checks() for side in sides]
    return sides


def position_means(sums: Sums) -> Array:
    """Each position's mean over the models; NaN where it has no cell left."""
    models = (sums.n > 0).sum(axis=0)
    means: Array = sums.means.sum(axis=0) / np.where(models > 0, models, np.nan)
    return means
