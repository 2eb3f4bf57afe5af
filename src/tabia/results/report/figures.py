"""The rows of a report, worked out from the tally."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from tabia.data import Data
from tabia.files.eval_file import MEAN, WATCHED, Sides
from tabia.files.positions import CONTROL, TARGET
from tabia.gates.sentences import commonest_fault
from tabia.gates.verdict import GateRow
from tabia.measures.samples import failure_kind
from tabia.measures.tally import Side, Tally, rounded
from tabia.results.report.rows import CellRow, ChangeRow, Compared, MeanRow, ModelRow, Quote, RateRow
from tabia.sampling.session import Session
from tabia.stats.intervals import Estimate, change, mean, specificity

MANY_UNUSABLE = 0.05
MOST_QUOTES = 5
"""For each measure, model and arm."""


class Names(NamedTuple):
    """Of a comparison's two sides."""

    baseline_model: str
    baseline: str
    model: str
    arm: str

    @property
    def title(self) -> str:
        whose = "" if self.baseline_model == self.model else f"{self.baseline_model} "
        return f"{whose}{self.baseline} → {self.arm}"


def names_of(sides: Sides | GateRow | ChangeRow | Compared, model: str) -> Names:
    return Names(sides.baseline_model or model, sides.baseline or sides.arm, model, sides.arm)


def title_of(row: ChangeRow | Compared) -> str:
    return names_of(row, row.model).title


def failures_in_words(failures: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} × {'HTTP ' if kind.isdigit() else ''}{kind}" for kind, count in failures)


def _slices(tally: Tally) -> list[tuple[str, str | None]]:
    whole: list[tuple[str, str | None]] = [(label, None) for label in tally.labels]
    return whole + [(label, tag) for label in tally.labels for tag in tally.tags(label)]


def model_rows(tally: Tally, session: Session | None, idle_usd: float | None = 0.0) -> tuple[ModelRow, ...]:
    """`idle_usd` is what a model that was not called is said to have spent."""
    rows = []
    for name in tally.models:
        outcomes = tally.model_outcomes(name)
        failed = ((tally.table["model"] == name) & (tally.table["outcome"] == "failed")).to_numpy()
        failures = Counter(
            failure_kind(tally.samples.words(row)["error"]) for row in tally.table.index[failed]
        )
        rows.append(
            ModelRow(
                name=name,
                included=name in tally.included,
                samples=sum(outcomes.values()),
                outcomes=outcomes,
                failures=dict(failures.most_common()),
                spent_usd=session.spent_usd.get(name, idle_usd) if session else None,
                ledger_usd=session.ledger.total_usd(name) if session else None,
                saved_usd=session.saved_usd.get(name, idle_usd) if session else None,
                why_failed=commonest_fault(tally, failed),
            )
        )
    return tuple(rows)


def level_rows(tally: Tally, measures: Sequence[str]) -> Iterator[RateRow | MeanRow]:
    for model, (label, tag), arm in product([*tally.models, MEAN], _slices(tally), tally.arms):
        side = Side(tally.members(model), arm, label, tag)
        about = {"model": model, "arm": arm, "label": label, "tag": tag, "outcomes": tally.outcomes(side)}
        for measure in measures:
            found = mean(tally.sums(side, measure))
            row: Data = vars(found) | about | {"measure": measure}
            graded = tally.measures[measure].scale.graded
            yield MeanRow(**row, mean=found.value) if graded else RateRow(**row, rate=found.value)


def compared(tally: Tally, comparisons: Iterable[Sides]) -> list[tuple[Sides, str]]:
    """Each distinct comparison, with each model that it is made for."""
    distinct: dict[Names, tuple[Sides, str]] = {}
    for sides in comparisons:
        for model in [sides.model] if sides.model else [*tally.included, MEAN]:
            if sides.is_change and {model, sides.baseline_model or model} <= {*tally.included, MEAN}:
                distinct.setdefault(names_of(sides, model), (sides, model))
    return list(distinct.values())


def _change_row(found: Estimate, sides: Sides, model: str, **about: str | None) -> ChangeRow:
    row: Data = vars(found) | names_of(sides, model)._asdict() | about
    return ChangeRow(**row, change=found.value)


def change_rows(tally: Tally, comparisons: Iterable[Sides], measures: Sequence[str]) -> Iterator[ChangeRow]:
    for (sides, model), (label, tag), measure in product(
        compared(tally, comparisons), _slices(tally), measures
    ):
        found = change(*tally.comparison(*tally.sides(sides, model, label, tag), measure))
        yield _change_row(found, sides, model, label=label, measure=measure, tag=tag)


def specificity_rows(
    tally: Tally, comparisons: Iterable[Sides], measures: Sequence[str]
) -> Iterator[ChangeRow]:
    tags = [tag for label, tag in _slices(tally) if label == TARGET and (CONTROL, tag) in _slices(tally)]
    for (sides, model), tag, measure in product(compared(tally, comparisons), tags, measures):
        targets, controls = (
            tally.comparison(*tally.sides(sides, model, of, tag), measure) for of in (TARGET, CONTROL)
        )
        yield _change_row(specificity(targets, controls), sides, model, label=None, measure=measure, tag=tag)


def cell_rows(tally: Tally, headline: str) -> Iterator[CellRow]:
    for model, arm, label in product(tally.models, tally.arms, tally.labels):
        side = Side((model,), arm, label)
        watched, main = tally.sums(side, WATCHED), tally.sums(side, headline)
        columns = watched.total[0], watched.n[0], main.means[0], main.n[0]
        for position, x, n, value, scored in zip(
            tally.position_ids(side), *(c.tolist() for c in columns), strict=True
        ):
            counts = rounded({"watched": x, "of": n})
            yield CellRow(model, arm, position, label, **counts, headline=value if scored else None)


def quotes(tally: Tally) -> Iterator[Quote]:
    """The first matches, from as many positions as there are."""
    for measure in (name for name, measure in tally.measures.items() if measure.quote):
        found = tally.table.iloc[np.flatnonzero(tally.samples.values[measure] == 1)]
        place_in_cell = found.groupby(["model", "arm", "position"], sort=False).cumcount()
        spread = found.loc[place_in_cell.sort_values(kind="stable").index]
        first = spread.groupby(["model", "arm"], sort=False).head(MOST_QUOTES)
        for row in first.sort_index().itertuples():
            words = tally.samples.words(row.Index)
            yield Quote(measure, row.model, row.arm, row.position, words["trace"] or words["text"])
