"""What a gate saw and what it did not, as the claims that it has to show."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tabia.files.eval_file import OUTCOME_MEASURES, Gate
from tabia.measures.measure import Gap, Measure
from tabia.measures.tally import Side, Tally, rounded
from tabia.stats.bounds import Claim, Rule
from tabia.stats.sums import Array, Sums


@dataclass(frozen=True)
class Unusable:
    """The samples of one model and arm that a gate cannot use."""

    side: Side
    kinds: dict[str, float]
    samples: int
    share: float
    """With equal weight for each position, however many samples it has."""
    worth: float
    """So many samples, spread evenly, would give a share that is as sure."""

    @property
    def count(self) -> float:
        return round(sum(self.kinds.values()), 3)


@dataclass(frozen=True)
class _Seen:
    """One side of a gate, by cell."""

    sums: Sums
    missing: Array
    """The samples whose unknown scores count against the gate."""
    unread: Array
    """Those of them that the model answered. They are its own doing, so they count against a baseline too."""
    aside: Array
    """Those that the measure's `when` rules out."""
    blind: Array
    """The cells that have scores but no legal reply. They may fail a gate, but show nothing that would pass it."""

    def filled(self, score: float, unread: float) -> Sums:
        """With these scores in place of the missing ones."""
        seen = self.sums.times(~self.blind).plus(self.unread * ~self.blind, unread)
        return seen.plus(self.missing - self.unread * ~self.blind + self.sums.n * self.blind, score)

    def cancelled(self, shared: Array) -> "_Seen":
        """Whatever the same samples would have scored, their change is 0."""
        sums = self.sums.plus(self.missing * shared, self.sums.range[0])
        return _Seen(sums, self.missing * ~shared, self.unread * ~shared, self.aside, self.blind & ~shared)


def unusable_outcomes(gate: Gate, measure: Measure) -> tuple[str, ...]:
    """Those that count toward `max_unusable`."""
    if measure.name in OUTCOME_MEASURES:
        # A reply that is cut off might have been unreadable, and one that is unreadable might have been illegal.
        return (*OUTCOME_MEASURES[OUTCOME_MEASURES.index(measure.name) + 1 :], "failed")
    if _counts_against(gate, measure, measure.otherwise):
        return ("failed",)
    if _counts_against(gate, measure, measure.illegal_scores):
        return ("unreadable", "truncated", "failed")
    return (*OUTCOME_MEASURES, "failed")


def _counts_against(gate: Gate, measure: Measure, score: float | None) -> bool:
    """Whether a sample with this score can only move the gate towards failing."""
    if score is None or measure.scale.range is None:
        return False
    low, high = measure.scale.range
    if gate.is_change:
        return (gate.min is None or score == low) and (gate.max is None or score == high)
    below = gate.min is None or gate.min == low or score < gate.min
    return below and (gate.max is None or gate.max == high or score > gate.max)


class Evidence:
    """For one gate and one model, or the mean. The arm's side comes first, then the baseline's if there is one."""

    def __init__(self, gate: Gate, model: str, tally: Tally, level: float) -> None:
        self.gate, self.model, self.tally, self.measure = gate, model, tally, tally.measures[gate.measure]
        self._rule = Rule(gate.min, gate.max, level, gate.scope == "general", gate.each)
        baseline, arm = tally.sides(gate, model, gate.label, gate.tag)
        self.sides = (arm, baseline) if gate.is_change else (arm,)
        self.positions = tally.position_ids(arm)
        self._seen = [self._see(side) for side in self.sides]
        self._shared = tally.shared(baseline, arm, gate.measure) if gate.is_change else None
        if self._shared is not None:
            self._seen = [seen.cancelled(self._shared) for seen in self._seen]

    def _see(self, side: Side) -> _Seen:
        tally, name = self.tally, self.measure.name
        sums, aside = tally.sums(side, name), tally.gaps(side, name, Gap.NOT_APPLICABLE)
        faults, unanswered = tally.gaps(side, name, Gap.FAULT), tally.gaps(side, name, Gap.NO_ANSWER)
        hiding = unusable_outcomes(self.gate, self.measure)
        if name in OUTCOME_MEASURES:
            unanswered = sum(tally.cell_outcomes(side, outcome) for outcome in hiding) * np.ones_like(aside)
            sums = sums.times(unanswered < tally.cell_sizes(side))
        empty = (sums.n == 0) & ((faults > 0) | (aside == 0))
        # `max_unusable` bounds what single samples can hide in a mean over positions, but not at one position.
        counted = empty | (self.gate.each and self.measure.scale.range is not None)
        unusable = self._unusable(side)
        of_the_choice = "illegal" in unusable and not self.measure.routine
        # Where outcomes are chances, under half a legal reply is none.
        blind = (sums.n > 0) & (tally.cell_outcomes(side, "legal") < 0.5) & of_the_choice
        unread = np.maximum(unanswered - tally.cell_outcomes(side, "failed"), 0) * ~empty
        return _Seen(
            sums,
            (faults + unanswered) * counted,
            unread * counted,
            aside,
            blind & (sum(unusable.values()) > 0),
        )

    def _unusable(self, side: Side) -> dict[str, Array]:
        """By outcome and cell."""
        tally, measure = self.tally, self.measure
        kinds = {
            outcome: tally.cell_outcomes(side, outcome) for outcome in unusable_outcomes(self.gate, measure)
        }
        if "illegal" not in kinds and measure.illegal_scores is not None:
            # As after a lookup that agreed with the log, where the score is the first reply's.
            kinds = {"illegal": tally.illegal_without(measure.illegal_scores, side, measure.name), **kinds}
        return kinds

    @property
    def untouched(self) -> bool:
        """Whether both sides have the same samples throughout."""
        return self._shared is not None and bool(self._shared.all())

    @property
    def missing(self) -> Iterator[tuple[Side, list[str]]]:
        """For each model and arm, the positions at which scores are missing."""
        for side, seen in zip(self.sides, self._seen, strict=True):
            for model, counts in zip(side.models, seen.missing + seen.blind, strict=True):
                if counts.any():
                    yield (
                        replace(side, models=(model,)),
                        [self.positions[at] for at in np.flatnonzero(counts)],
                    )

    def most_unusable(self) -> Unusable:
        found, name = [], self.measure.name
        for side in (replace(whole, models=(model,)) for whole in self.sides for model in whole.models):
            kinds, sizes = self._unusable(side), self.tally.cell_sizes(side)
            kinds[f"that {name} could not be worked out for"] = self.tally.unanswered(side, name)
            kinds["that the chances leave out"] = self.tally.unknown_outcomes(side)
            counts = rounded({kind: cells.sum() for kind, cells in kinds.items()})
            share = round(float(np.mean(sum(kinds.values()) / sizes)), 9)
            found.append(Unusable(side, counts, int(sizes.sum()), share, sizes.size**2 / (1 / sizes).sum()))
        return max(found, key=lambda unusable: unusable.share)

    def claim(self) -> Claim:
        """The gate as it is written, on the scores that there are."""
        return self._claim(self._rule, [seen.sums for seen in self._seen])

    def claims(self, *, at_worst: bool, of_all_samples: bool = False) -> Iterator[Claim]:
        """One for each bound. `at_worst` gives every missing score the value that is worst for that bound.

        With `of_all_samples`, a sample that `when` rules out gets the value that is best, and so counts too.
        """
        low, high = self._seen[0].sums.range
        for rule, best, worst in (
            (replace(self._rule, least=None), low, high),
            (replace(self._rule, most=None), high, low),
        ):
            if rule.least is not None or rule.most is not None:
                sides = [
                    (seen.filled(missing, worst) if at_worst else seen.sums).plus(
                        seen.aside * of_all_samples, best
                    )
                    for seen, missing in zip(self._seen, (worst, best), strict=False)
                ]
                yield self._claim(rule, sides)

    def against_the_lowest(self) -> Claim | None:
        """A change gate's lower bound, for an arm that had the lowest score throughout."""
        if not self.gate.is_change or self.gate.min is None:
            return None
        baseline = self.tally.sums(self.sides[-1], self.measure.name)
        lowest = baseline.times(0).plus(baseline.n, baseline.range[0])
        return Claim(replace(self._rule, most=None), lowest, baseline)

    def _claim(self, rule: Rule, sides: list[Sums]) -> Claim:
        return Claim(rule, sides[0], sides[1] if self.gate.is_change else None, self._shared)
