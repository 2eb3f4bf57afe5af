"""The samples' scores summed by cell: the arrays that the statistics take."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np
import pandas as pd

from tabia.files.eval_file import MEAN, Sides
from tabia.measures.checks import UsableChecks, usable_checks
from tabia.measures.measure import Expected, Gap
from tabia.measures.samples import MATCH, OUTCOMES, Samples
from tabia.stats.sums import Array, Checks, Interval, Sums

MAX_FAILED = 0.05
"""A model with a larger share of failed samples is left out of the mean and the comparisons."""


@dataclass(frozen=True)
class Side:
    """Cells of one arm: those of these models, at the positions that have this label and tag."""

    models: tuple[str, ...]
    arm: str
    label: str | None = None
    tag: str | None = None


@dataclass(frozen=True)
class _Measured:
    """One measure in every cell."""

    total: Array
    n: Array
    squares: Array
    prints: Array
    """Fingerprints of which samples gave which scores, or which gaps."""
    observed: Mapping[str, Interval]
    """The range of each model's scores."""
    exact: Array
    left_out: Array
    """As in `Sums`."""


class Tally:
    def __init__(self, samples: Samples) -> None:
        self.samples, self.table, self.measures = samples, samples.table, samples.measures
        self.models, self.arms, self.positions = (
            list(dict.fromkeys(self.table[column])) for column in ("model", "arm", "position")
        )
        firsts = self.table.drop_duplicates("position")
        self.label_of = dict(zip(self.positions, firsts["label"], strict=True))
        self.tags_of = dict(zip(self.positions, map(str.split, firsts["tags"]), strict=True))
        # A position that names no match is one of its own.
        named = [match or index for index, match in enumerate(firsts[MATCH])]
        self._matches = pd.factorize(np.array(named, object))[0] if any(firsts[MATCH]) else None
        self._shape = len(self.models), len(self.arms), len(self.positions)
        axes = {"model": self.models, "arm": self.arms, "position": self.positions}
        self._cell = np.ravel_multi_index(
            [self._codes(column, names) for column, names in axes.items()], self._shape
        )
        outcome = self._codes("outcome", OUTCOMES)
        self._drawn = {name: self._count(outcome == code) for code, name in enumerate(OUTCOMES)}
        self._outcomes, self._unknown = self._by_chance()
        self._measured: dict[str, _Measured] = {}
        self.checks: dict[str, UsableChecks] = {name: usable_checks(samples, name) for name in samples.checks}
        self._checks = {name: [*map(self._count, usable.masks)] for name, usable in self.checks.items()}
        self._slices: dict[tuple[str | None, str | None], list[int]] = {}
        for index, position in enumerate(self.positions):
            for label in (None, self.label_of[position]):
                for tag in {None, *self.tags_of[position]}:
                    self._slices.setdefault((label, tag), []).append(index)

    def _codes(self, column: str, names: Sequence[str]) -> Array:
        code = {name: index for index, name in enumerate(names)}
        return np.array([code[name] for name in self.table[column].tolist()], dtype=np.intp)

    def _count(self, rows: Array, weights: Array | None = None) -> Array:
        chosen = None if weights is None else weights[rows]
        return np.bincount(self._cell[rows], chosen, prod(self._shape)).reshape(self._shape)

    def _by_chance(self) -> tuple[dict[str, Array], Array]:
        """Each cell's outcomes, with exact chances in place of counts; and what those chances left out."""
        exact = {self._cell[row]: one.outcomes for row, one in self.samples.weighed.items() if one.outcomes}
        unknown = np.zeros(self._shape)
        if not exact:
            return self._drawn, unknown
        outcomes = {name: cells.astype(float) for name, cells in self._drawn.items()}
        answered = [name for name in OUTCOMES if name != "failed"]
        for cell, chances in exact.items():
            replies, known = sum(self._drawn[name].flat[cell] for name in answered), sum(chances.values())
            unknown.flat[cell] = replies * max(1 - known, 0)
            for name in answered:
                outcomes[name].flat[cell] = replies * chances.get(name, 0) / known
        return outcomes, unknown

    def _measure(self, name: str) -> _Measured:
        if name not in self._measured:
            values, left_out, exact = self._scores(name)
            scored = (self.samples.gaps[name] == Gap.NONE) | exact
            prints = np.zeros(prod(self._shape), np.uint64)
            said = pd.util.hash_array(np.nan_to_num(values)) + self.samples.gaps[name]
            np.add.at(prints, self._cell, pd.util.hash_array(said ^ self.samples.identities.view("u8")))
            by_model = pd.Series(values[scored]).groupby(self._cell[scored] // prod(self._shape[1:]))
            shares = self._shares(name, Gap.NONE)
            self._measured[name] = _Measured(
                self._count(scored, shares * values),
                self._total(shares),
                self._count(scored, shares * values**2),
                prints.reshape(self._shape),
                {self.models[model]: (float(own.min()), float(own.max())) for model, own in by_model},
                (self._count(exact) > 0) & (self._count(scored & ~exact) == 0),
                self._count(scored, left_out),
            )
        return self._measured[name]

    def _expected(self, name: str) -> Iterator[tuple[int, Expected, bool]]:
        """The rows that chances score, each with whether they are exact.

        Where they are not, the drawn reply says whether the sample has a score, and they say what it is.
        """
        gaps = self.samples.gaps[name]
        for row, one in self.samples.weighed.items():
            if name in one.scores and (one.exact or gaps[row] == Gap.NONE):
                yield row, one.scores[name], one.exact

    def _scores(self, name: str) -> tuple[Array, Array, Array]:
        """By row: the score, how much of a sample was left out of it, and whether it is exact."""
        values = self.samples.values[name].copy()
        left_out, exact = np.zeros(len(values)), np.zeros(len(values), bool)
        for row, found, is_exact in self._expected(name):
            values[row], exact[row] = found.value, is_exact
            left_out[row] = found.left_out / (1 if is_exact else found.gaps[Gap.NONE])
        return values, left_out, exact

    def _shares(self, name: str, gap: Gap) -> Array:
        """By row: whether it has this gap or, if it is exact, the chance of that."""
        shares: Array = self.samples.gaps[name] == gap
        if chances := {row: found.gaps[gap] for row, found, exact in self._expected(name) if exact}:
            shares = shares.astype(float)
            shares[list(chances)] = list(chances.values())
        return shares

    def _total(self, shares: Array) -> Array:
        return self._count(shares > 0, None if shares.dtype == bool else shares)

    def _columns(self, side: Side) -> list[int]:
        return self._slices.get((side.label, side.tag), [])

    def _pick(self, cells: Array, side: Side) -> Array:
        models = [self.models.index(model) for model in side.models]
        picked: Array = cells[:, self.arms.index(side.arm)][np.ix_(models, self._columns(side))]
        return picked

    @property
    def labels(self) -> list[str]:
        """Targets, controls, then the others."""
        labels = list(dict.fromkeys(self.label_of.values()))
        return sorted(labels, key=lambda label: {"target": 0, "control": 1}.get(label, 2))

    def tags(self, label: str) -> list[str]:
        return sorted(tag for own, tag in self._slices if own == label and tag is not None)

    def position_ids(self, side: Side) -> list[str]:
        """What the columns of this side's arrays stand for."""
        return [self.positions[index] for index in self._columns(side)]

    def rows(self, side: Side) -> Array:
        """A mask of its samples."""
        numbers = np.arange(prod(self._shape)).reshape(self._shape)
        return np.isin(self._cell, self._pick(numbers, side))

    def sums(self, side: Side, measure: str) -> Sums:
        found, scale = self._measure(measure), self.measures[measure].scale
        total, n = self._pick(found.total, side), self._pick(found.n, side)
        matches = None if self._matches is None else self._matches[self._columns(side)]
        if measure in self._checks:
            checks = Checks(*(self._pick(cells, side) for cells in self._checks[measure]))
            return Sums(total, n, matches=matches, checks=checks)
        left_out = self._pick(found.left_out, side)
        if not scale.graded and not left_out.any():
            return Sums(total, n, matches=matches)
        # Only these models' scores count, or a slow model would blur the figures of a quick one beside it.
        seen = [end for model in side.models for end in found.observed.get(model, ())] or [0.0]
        sums = Sums(total, n, self._pick(found.squares, side), scale.range or (min(seen), max(seen)), matches)
        if not left_out.any():
            return sums
        return replace(sums, exact=self._pick(found.exact, side), left_out=left_out)

    def shared(self, baseline: Side, side: Side, measure: str) -> Array:
        """Which cells have the same samples on both sides, read alike."""
        prints = self._measure(measure).prints
        shared: Array = self._pick(prints, baseline) == self._pick(prints, side)
        return shared

    def comparison(self, baseline: Side, side: Side, measure: str) -> tuple[Sums, Sums, Array]:
        """The arguments of `stats.intervals.change`."""
        return self.sums(baseline, measure), self.sums(side, measure), self.shared(baseline, side, measure)

    def cell_outcomes(self, side: Side, outcome: str) -> Array:
        return self._pick(self._outcomes[outcome], side)

    def outcomes(self, side: Side) -> dict[str, float]:
        """Whole numbers, unless some are exact chances."""
        return rounded({name: self.cell_outcomes(side, name).sum() for name in OUTCOMES})

    def unknown_outcomes(self, side: Side) -> Array:
        """By cell: how much of the outcomes the chances left out."""
        return self._pick(self._unknown, side)

    def unanswered(self, side: Side, measure: str) -> Array:
        """By cell: legal samples for which the measure could not be worked out."""
        legal = (self.table["outcome"] == "legal").to_numpy() | self._scores(measure)[2]
        return self._pick(self._total(self._shares(measure, Gap.FAULT) * legal), side)

    def illegal_without(self, score: float, side: Side, measure: str) -> Array:
        """By cell: illegal samples that have another score, or none."""
        illegal = (self.table["outcome"] == "illegal").to_numpy()
        return self._pick(self._count(illegal & (self.samples.values[measure] != score)), side)

    def gaps(self, side: Side, measure: str, gap: Gap) -> Array:
        """By cell: the samples that have no score for this reason."""
        return self._pick(self._total(self._shares(measure, gap)), side)

    def cell_sizes(self, side: Side) -> Array:
        sizes: Array = self._pick(np.sum(list(self._drawn.values()), axis=0), side)
        return sizes

    def applies(self, measure: str) -> bool:
        return bool(self._measure(measure).n.any())

    def ever_nonzero(self, measure: str) -> bool:
        return bool(self._measure(measure).squares.any())

    def names_an_action(self, side: Side | None = None) -> bool:
        """Whether any reply does, or on that side some reply of every model."""
        named = self._outcomes["legal"] + self._outcomes["illegal"]
        return bool(named.any() if side is None else self._pick(named, side).any(axis=1).all())

    def model_outcomes(self, model: str) -> Mapping[str, int]:
        """Of the replies that were drawn."""
        return {name: int(cells[self.models.index(model)].sum()) for name, cells in self._drawn.items()}

    @cached_property
    def included(self) -> tuple[str, ...]:
        counted = {model: self.model_outcomes(model) for model in self.models}
        return tuple(model for model, n in counted.items() if n["failed"] / sum(n.values()) <= MAX_FAILED)

    def members(self, model: str) -> tuple[str, ...]:
        """The models that a name in a report stands for."""
        return self.included if model == MEAN else (model,)

    def sides(self, sides: Sides, model: str, label: str | None, tag: str | None) -> tuple[Side, Side]:
        """The baseline and the arm of a comparison or gate, for one model or the mean."""
        baseline = Side(self.members(sides.baseline_model or model), sides.baseline or sides.arm, label, tag)
        return baseline, Side(self.members(model), sides.arm, label, tag)


def rounded(counts: Mapping[str, float]) -> dict[str, float]:
    """To three places, and as integers where they are whole."""
    short = {name: round(float(count), 3) for name, count in counts.items()}
    return {name: int(count) if count.is_integer() else count for name, count in short.items()}
