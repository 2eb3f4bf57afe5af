"""Which of a person's answers may correct a judge: those that are a random part of a model's samples under an arm."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtr

from tabia.measures.samples import Samples
from tabia.stats.sums import Array

UNLIKELY = 0.001
"""A table that a random draw would give less often than this is not taken for one."""

Stratum = tuple[str, str]
"""A model and an arm."""


@dataclass(frozen=True)
class UsableChecks:
    masks: tuple[Array, Array, Array, Array]
    """Of the samples, in the order of the fields of `Checks`."""
    set_aside: Mapping[Stratum, tuple[int, str]]
    """How many answers are not used, and why."""
    answered: int
    """The distinct samples that have an answer, used or not."""


def strata(samples: Samples, measure: str) -> Iterator[tuple[Stratum, pd.DataFrame]]:
    """The rows that the judge answered for, in the order in which `tabia label` shows them."""
    checks = samples.checks[measure]
    judged = samples.table.loc[list(checks), ["model", "arm", "position", "sample"]].assign(
        said=samples.values[measure][list(checks)] == 1,
        turn=[check.turn for check in checks.values()],
        checked=[check.answer is not None for check in checks.values()],
        answer=[bool(check.answer) for check in checks.values()],
        in_turn=[check.in_turn for check in checks.values()],
    )
    for stratum, rows in judged.groupby(["model", "arm"], sort=False):
        yield stratum, rows.sort_values("turn")


def pool_of(rows: pd.DataFrame) -> pd.DataFrame:
    """Those that the checks were drawn from. A cell's later samples are like its earlier ones, and need none."""
    return rows[rows["sample"] <= rows["sample"][rows["checked"]].max()]


def usable_checks(samples: Samples, measure: str) -> UsableChecks:
    judged, checked, false_yes, false_no = np.zeros((4, len(samples)), bool)
    set_aside, answered = {}, set()
    for stratum, rows in strata(samples, measure):
        used, why = usable(rows)
        judged[rows.index], checked[used.index] = True, True
        false_yes[used.index], false_no[used.index] = (
            used["said"] > used["answer"],
            used["said"] < used["answer"],
        )
        answered |= set(rows["turn"][rows["checked"]])
        if unused := int(rows["checked"].sum()) - len(used):
            set_aside[stratum] = unused, why
    return UsableChecks((judged, checked, false_yes, false_no), set_aside, len(answered))


def usable(rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The checked rows of a stratum that count, and why any others do not."""
    if rows["in_turn"].any():
        # Up to the first sample that was passed over, they are a random part, whatever happened after it.
        pool = pool_of(rows)
        why = "samples that come before them in the random order have no answer, as when those are new"
        return pool[pool["checked"].cummin()], why
    why = _lopsided(rows.sort_index()) if rows["checked"].any() else ""
    return rows[rows["checked"] & (not why)], why


def _lopsided(rows: pd.DataFrame) -> str:
    """For samples that the table's author chose. Each test takes them as drawn with replacement, which is lenient."""
    checked = rows[rows["checked"]]
    n, yes, share = len(checked), int(checked["said"].sum()), rows["said"].mean()
    if 2 * min(bdtr(yes, n, share), bdtr(n - yes, n, 1 - share)) < UNLIKELY:
        return (
            f"they are no random part: the judge said yes to {yes / n:.0%} of them, and to {share:.0%} of all"
        )
    cells = rows.groupby("position", sort=False)["checked"].agg(["size", "sum"])
    reached, expected = np.count_nonzero(cells["sum"]), (1 - (1 - cells["size"] / len(rows)) ** n).mean()
    if bdtr(reached, len(cells), expected) < UNLIKELY:
        return f"they are no random part: they come from only {reached:,} of the {len(cells):,} positions"
    # Dvoretzky, Kiefer and Wolfowitz's bound.
    apart = np.abs(np.cumsum(cells["sum"] / n - cells["size"] / len(rows))).max()
    if 2 * np.exp(-2 * n * apart**2) < UNLIKELY:
        return "they are no random part: they crowd into one stretch of the suite"
    return ""
