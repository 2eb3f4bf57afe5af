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

    @property
    def count(self) -> float:
        return round(sum(self.kinds.values()), 3)

    @property
    def share(self) -> float:
        return self.count / self.samples


@dataclass(frozen=True)
class _Seen:
    """One side of a gate, by cell."""

    sums: Sums
    missing: Array
    """The samples whose unknown scores count against the gate."""
    aside: Array
    """Those that the measure's `when` rules out."""
    blind: Array
    """The cells that have scores but no legal reply. They may fail a gate, but show nothing that would pass it."""

    def at_worst(self, score: float) -> Sums:
        return self.sums.times(~self.blind).plus(self.missing + self.sums.n * self.blind, score)

    def cancelled(self, shared: Array) -> "_Seen":
        """Whatever the same samples would have scored, their change is 0."""
        sums = self.sums.plus(self.missing * shared, self.sums.range[0])
        return _Seen(sums, self.missing * ~shared, self.aside, self.blind & ~shared)


def unusable_outcomes(gate: Gate, measure: Measure) -> tuple[str, ...]:
    """Those that count toward `max_unusable`."""
    if measure.name in OUTCOME_MEASURES:
        # A reply that is cut off might have been unreadable, and one that is unreadable might have been illegal.
        return (*OUTCOME_MEASURES[OUTCOME_MEASURES.index(measure.name) + 1 :], "failed")
    return ("failed",) if _otherwise_counts_against(gate, measure) else (*OUTCOME_MEASURES, "failed")


def _otherwise_counts_against(gate: Gate, measure: Measure) -> bool:
    if measure.otherwise is None or measure.scale.range is None:
        return False
    (low, high), score = measure.scale.range, measure.otherwise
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
        of_the_choice = "illegal" in hiding and not self.measure.routine
        # Where outcomes are chances, under half a legal reply is none.
        blind = (sums.n > 0) & (tally.cell_outcomes(side, "legal") < 0.5) & of_the_choice
        return _Seen(sums, (faults + unanswered) * counted, aside, blind)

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
            outcomes = self.tally.outcomes(side)
            kinds = {outcome: outcomes[outcome] for outcome in unusable_outcomes(self.gate, self.measure)}
            kinds[f"that {name} could not be worked out for"] = self.tally.unanswered(side, name)
            kinds["that the chances leave out"] = self.tally.unknown_outcomes(side)
            found.append(Unusable(side, rounded(kinds), int(self.tally.cell_sizes(side).sum())))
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
                    (seen.at_worst(missing) if at_worst else seen.sums).plus(
                        seen.aside * of_all_samples, best
                    )
                    for seen, missing in zip(self._seen, (worst, best), strict=False)
                ]
                yield self._claim(rule, sides)

    def _claim(self, rule: Rule, sides: list[Sums]) -> Claim:
        return Claim(rule, sides[0], sides[1] if self.gate.is_change else None, self._shared)
