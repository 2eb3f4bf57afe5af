"""What the true rates and means are taken to be, before an eval is run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tabia.files.eval_file import MEAN, Sides
from tabia.files.evals import Eval
from tabia.measures.tally import Side, Tally
from tabia.stats.power import likely_noise, likely_rates, supposed_rates
from tabia.stats.sums import Array, Interval

ASSUMED_RATE = 0.2


@dataclass(frozen=True)
class Belief:
    rates: Array
    """Of a graded measure: its means as shares of `range`."""
    range: Interval
    noise: float
    matches: Array | None
    source: str
    applies: float
    """The share of replies that the measure applies to."""
    outcomes: Sequence[Mapping[str, float]]
    """Of each model that has samples."""

    @property
    def width(self) -> float:
        return self.range[1] - self.range[0]

    @property
    def mean(self) -> float:
        return self.range[0] + self.width * float(self.rates.mean())


class Beliefs:
    def __init__(self, eval: Eval, tally: Tally, assume: float | None) -> None:
        self.tally, self._assume = tally, assume
        self.comparisons: list[Sides] = [*eval.compare, *(gate for gate in eval.gates if gate.is_change)]

    def side(self, model: str, arm: str, label: str | None, tag: str | None = None) -> Side:
        return Side(tuple(self.tally.models) if model == MEAN else (model,), arm, label, tag)

    def about(self, side: Side, measure: str, default: float = ASSUMED_RATE) -> Belief | None:
        """From the arm's own samples; else from those of its baseline or another arm; else assumed.

        None for a measure that states no range, until the ledger shows one.
        """
        tally, whole = self.tally, self.tally.sums(side, measure)
        limits = whole.range
        if limits[0] == limits[1]:
            return None
        baselines = [sides.baseline for sides in self.comparisons if sides.arm == side.arm and sides.baseline]
        rows, noises, sources, outcomes, applies = [], [], [], [], []
        for model in side.models:
            others = [
                Side((model,), arm, side.label, side.tag) for arm in [side.arm, *baselines, *tally.arms]
            ]
            answered = [other for other in others if replies(tally.outcomes(other))]
            outcomes += [tally.outcomes(other) for other in answered[:1]]
            if known := next((other for other in others if tally.sums(other, measure).n.any()), None):
                sums = tally.sums(known, measure).as_shares(limits)
                rows.append(likely_rates(sums))
                noises.append(likely_noise(sums, rows[-1]))
                seen = int(np.count_nonzero(sums.n))
                part = f", {seen} of {sums.n.size} cells" if seen < sums.n.size else ""
                sources.append(f"ledger, {known.arm}{part}")
                applies.append(sums.n.sum() / replies(tally.outcomes(known)))
            else:
                mean = default if self._assume is None else self._assume
                rows.append(supposed_rates(mean, len(tally.position_ids(side))))
                noises.append(1)
                sources.append("assumed")
                applies.append(1)
        source = "; ".join(dict.fromkeys(sources))
        return Belief(
            np.vstack(rows),
            limits,
            float(np.mean(noises)),
            whole.matches,
            source,
            float(np.mean(applies)),
            outcomes,
        )


def replies(outcomes: Mapping[str, float]) -> float:
    return sum(outcomes.values()) - outcomes["failed"]
