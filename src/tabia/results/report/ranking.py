"""Models in order of the headline measure, and which of them cannot be told apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product
from math import comb

import numpy as np

from tabia.data import Data
from tabia.files.eval_file import WATCHED
from tabia.files.positions import CONTROL
from tabia.measures.measure import Measure
from tabia.measures.tally import Side, Tally
from tabia.results.blocks import INTERVALS, Block, Detail, Heading, Mark, Panel, Paragraph, Plot, Table
from tabia.results.report.rows import ChangeRow, RankRow
from tabia.stats.bounds import look_level
from tabia.stats.intervals import change, direction, mean
from tabia.stats.sums import Sums, corrected_alike
from tabia.text import counted, excerpt, listed, percent


@dataclass(frozen=True)
class Ranking:
    """Under one arm and on one label, at the positions where every model has a score."""

    measure: Measure
    arm: str
    label: str
    rows: Sequence[RankRow]
    """The best first."""
    pairs: Sequence[ChangeRow]
    """From the model that is ranked higher to the other. Their intervals hold for all of a report's pairs at once."""

    @property
    def about(self) -> str:
        return f"under {self.arm}, on {counted(self.rows[0].positions, f'{self.label} position')}"

    @property
    def order(self) -> str:
        order = f"{self.measure.noun}, {'highest' if self.measure.higher_is_better else 'lowest'} first"
        return f"{order} ({self.rows[0].caveat})" if self.rows[0].caveat else order

    def __str__(self) -> str:
        places = ", ".join(f"{row.model} ({self.measure.scale.level(row.mean)})" for row in self.rows)
        alike = [f"{pair.baseline_model} from {pair.model}" for pair in self.pairs if not _differ(pair)]
        if len(alike) == len(self.pairs):
            told = "No two can be told apart"
        else:
            told = f"These cannot be told apart: {listed(alike, 10)}" if alike else "All can be told apart"
        return f"Models {self.about}, by {self.order}: {places}. {told}."


def rankings(tally: Tally, measure: Measure) -> list[Ranking]:
    """The watched action is no error at a control, so there it ranks nothing."""
    labels = [label for label in tally.labels if (measure.name, label) != (WATCHED, CONTROL)]
    scored = {place: _common_sums(tally, measure, *place) for place in product(tally.arms, labels)}
    scored = {place: sums for place, sums in scored.items() if sums}
    level = look_level(comb(len(tally.included), 2) * len(scored) or 1)
    return [_ranking(tally, measure, arm, label, sums, level) for (arm, label), sums in scored.items()]


def _common_sums(tally: Tally, measure: Measure, arm: str, label: str) -> dict[str, Sums]:
    """A model that gave nothing readable at the hard positions must not be ranked on the easy ones alone."""
    sums = {model: tally.sums(Side((model,), arm, label), measure.name) for model in tally.included}
    common = reduce(np.logical_and, (own.n > 0 for own in sums.values()), np.array(len(sums) > 1))
    alike = corrected_alike([own.times(common) for own in sums.values()])
    return dict(zip(sums, alike, strict=True)) if common.any() else {}


def _differ(pair: ChangeRow) -> bool:
    return direction(pair.ci or pair.suite_ci) != 0


def _ranking(
    tally: Tally, measure: Measure, arm: str, label: str, sums: dict[str, Sums], level: float
) -> Ranking:
    means = {model: mean(own) for model, own in sums.items()}
    order = sorted(means, key=lambda model: means[model].value or 0, reverse=measure.higher_is_better)
    about: Data = {"arm": arm, "label": label, "measure": measure.name, "tag": None}
    pairs = []
    for above, below in combinations(order, 2):
        found = change(sums[above], sums[below], level=level)
        names: Data = {"baseline_model": above, "baseline": arm, "model": below}
        pairs.append(ChangeRow(**vars(found), **about, **names, change=found.value))
    apart = {(pair.baseline_model, pair.model) for pair in pairs if _differ(pair)}
    rows = []
    for model in order:
        better = {above for above, below in apart if below == model}
        worse = {below for above, below in apart if above == model}
        rows.append(
            RankRow(
                **vars(means[model]),
                **about,
                model=model,
                outcomes=tally.outcomes(Side((model,), arm, label)),
                mean=means[model].value,
                rank=1 + [means[one].value for one in order].index(means[model].value),
                rank_range=(1 + len(better), len(order) - len(worse)),
                tied_with=tuple(other for other in order if other not in {model, *better, *worse}),
            )
        )
    return Ranking(measure, arm, label, rows, pairs)


def ranking_blocks(found: Sequence[Ranking]) -> Iterator[Block]:
    if not found:
        return
    scale, pairs = found[0].measure.scale, sum(len(one.pairs) for one in found)
    panels = [
        Panel(one.about, [Mark(f"{row.rank}. {excerpt(row.model, 40)}", row) for row in one.rows], scale)
        for one in found
    ]
    note = (
        "95% intervals of each model alone: thick for exactly these positions, thin for positions like these."
    )
    yield Plot("ranking.png", f"Models by {found[0].order}", note, panels)
    for one in found:
        yield Heading(f"Ranking {one.about}")
        headers = [
            "model",
            "cannot be told from",
            "rank",
            "could be",
            scale.level_name,
            "95% interval",
            "not legal",
        ]
        yield Table(headers, [_cells(row, one.measure) for row in one.rows], names=2)
        differences = [[pair.baseline_model, pair.model, *scale.change_cells(pair)] for pair in one.pairs]
        yield Detail([Table(["from", "to", scale.change_name, *INTERVALS], differences, names=2)])
    yield Paragraph(
        "Two models are told apart if their difference on the same positions excludes 0, by intervals that hold "
        f"with 95% confidence for {'all' if pairs > 1 else 'the'} {counted(pairs, 'pair')} at once.",
        "quiet",
    )


def _cells(row: RankRow, measure: Measure) -> list[str]:
    return [
        row.model,
        ", ".join(row.tied_with) or "none",
        str(row.rank),
        " to ".join(map(str, dict.fromkeys(row.rank_range))),
        measure.scale.level(row.mean),
        measure.scale.span(row.ci or row.suite_ci),
        percent(1 - row.outcomes["legal"] / (sum(row.outcomes.values()) - row.outcomes["failed"])),
    ]
