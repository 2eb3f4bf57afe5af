"""Prediction-powered inference: a judge's mean, plus its mean error on the samples that a person checked.

An error is the person's answer less the judge's. A judge may err differently for each model and arm, so each such
pair is a *stratum* that is corrected by its own checks alone.
"""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Literal

import numpy as np

from tabia.stats.sums import Array, Checks, Interval

Standing = Literal["unchecked", "corrected"]

CAVEATS: Mapping[Standing, str] = {"unchecked": "the judge is unchecked", "corrected": "corrected by checks"}

ERRORS: Interval = (-1.0, 1.0)


@dataclass(frozen=True)
class Correction:
    """To a weighted sum of cell means. Unless every stratum in it has a check, it is none at all."""

    standing: Standing
    known: Array
    """By cell: the sum of the errors that checks have found."""
    inferred: Array
    """By position: what the errors of the other samples are taken to add to its value."""
    strata: Array
    """Total, n, slack and weight of the errors in each stratum that is not wholly checked."""


def standing_of(corrections: Sequence[Correction | None]) -> Standing | None:
    standings = [correction.standing for correction in corrections if correction]
    return "unchecked" if "unchecked" in standings else next(iter(standings), None)


def correct(checks: Sequence[Checks | None], weights: Array, columns: Array) -> Correction | None:
    """`checks` are those of each term; None without a judge. `weights` is shaped (terms, models, positions), and
    has what one score weighs in its position's value. The sum is the mean of those values at `columns`."""
    if not all(checks):
        return None
    judged, *counts = np.array([astuple(one) for one in checks if one]).swapaxes(0, 1)
    checked, false_yes, false_no = np.array(counts) * (judged > 0)
    errors = false_no - false_yes
    live = (weights * judged).any(axis=-1)
    if not checked.any() or (live != (weights * checked).any(axis=-1)).any():
        return Correction("unchecked", np.zeros_like(errors), np.zeros(len(columns)), np.zeros((4, 0)))

    def by_stratum(cells: Array) -> Array:
        weighed: Array = (weights * cells)[live][:, columns]
        return weighed

    whole, seen, found = by_stratum(judged), by_stratum(checked), by_stratum(errors)
    seen_total = seen.sum(axis=1)
    share, error = seen_total / whole.sum(axis=1), found.sum(axis=1) / seen_total
    # The second term sums to 0. It puts each error at the position where it was found, for the spread of positions.
    inferred = error @ (whole - seen) + (1 / share - 1) @ (found - error[:, None] * seen)
    # Checks of unequal weight are worth fewer (Kish's number).
    n = seen_total**2 / by_stratum(weights * checked).sum(axis=1)
    agreement = 1 - by_stratum(false_yes + false_no).sum(axis=1) / seen_total
    # The checked scores are in the cells too. For yes and no, 1 − share² bounds what is left of the variance.
    weight = whole.mean(axis=1) * np.sqrt(np.maximum(1 - share**2, 0))
    return Correction(
        "corrected", errors, inferred, np.array([error * n, n, agreement * n, weight])[:, weight != 0]
    )
