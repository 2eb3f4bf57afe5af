"""What the true rates are taken to be before an eval is run, and the changes that it could then show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product

import numpy as np

from tabia.files.eval_file import MEAN, WATCHED, Sides
from tabia.files.evals import Eval
from tabia.measures.tally import Side, Tally
from tabia.stats.power import detectable, likely_noise, likely_rates, supposed_rates, uneven_change
from tabia.stats.sums import Array, Interval, more_matches
from tabia.study.plan.outline import Detectable, Sensitivity
from tabia.study.rounds import baseline_of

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


_Rows = tuple[tuple[float, ...], ...]


def sensitivities(eval: Eval, beliefs: Beliefs) -> Iterator[Sensitivity]:
    tally = beliefs.tally
    everyone = [*tally.models, MEAN] if len(tally.models) > 1 else tally.models
    pairs: list[tuple[str, str, str, str | None]] = [
        (*baseline_of(sides, model), model, sides.arm)
        for sides in beliefs.comparisons
        for model in ([sides.model] if sides.model else everyone)
    ]
    pairs = pairs or [(model, arm, model, None) for model in everyone for arm in tally.arms]
    for (first, baseline, model, arm), label in product(dict.fromkeys(pairs), tally.labels):
        watches = any(position.watch for position in eval.suite.positions if position.label == label)
        measure = eval.headline or (WATCHED if watches else eval.measure_names[1])
        before, after = beliefs.side(first, baseline, label), beliefs.side(model, arm or baseline, label)
        if not (belief := beliefs.about(before, measure)):
            continue
        uneven = uneven_change(
            *(tally.sums(side, measure).as_shares(belief.range) for side in (before, after))
        )
        samples = max(round(eval.rounds[-1] * belief.applies), 1)
        yield Sensitivity(
            model if first == model else f"{first} → {model}",
            baseline,
            arm,
            label,
            measure,
            tally.measures[measure].scale,
            belief.mean,
            belief.source,
            suite=_reach(belief, uneven, samples, general=False),
            general=_reach(belief, uneven, samples),
            twice_the_positions=_reach(belief, uneven, samples, copies=2),
            twice_the_samples=_reach(belief, uneven, 2 * samples),
        )


def _reach(
    belief: Belief, uneven: Array, samples: int, *, general: bool = True, copies: int = 1
) -> Detectable:
    rates, spread = (tuple(map(tuple, np.tile(cells, copies))) for cells in (belief.rates, uneven))
    matches = more_matches(belief.matches, copies)
    fall, rise = _simulated(
        rates, spread, None if matches is None else tuple(matches), samples, general, belief.noise
    )
    return fall and fall * belief.width, rise and rise * belief.width


@lru_cache(maxsize=256)
def _simulated(
    rates: _Rows, uneven: _Rows, matches: tuple[int, ...] | None, samples: int, general: bool, noise: float
) -> Detectable:
    """It takes most of a plan's time, and until there are samples every model and arm has the same assumed rates."""
    shown = partial(
        detectable,
        np.array(rates),
        samples,
        general=general,
        uneven=np.array(uneven),
        noise=noise,
        matches=None if matches is None else np.array(matches),
    )
    return shown(-1), shown(1)
