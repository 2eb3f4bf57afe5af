"""The smallest changes that an eval's comparisons could show."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product

import numpy as np

from tabia.commands.plan.beliefs import Belief, Beliefs
from tabia.commands.plan.model import Detectable, Sensitivity
from tabia.files.eval_file import MEAN, WATCHED
from tabia.files.evals import Eval
from tabia.stats.power import detectable, uneven_change
from tabia.stats.sums import Array, more_matches

_Rows = tuple[tuple[float, ...], ...]


def sensitivities(eval: Eval, beliefs: Beliefs) -> Iterator[Sensitivity]:
    tally = beliefs.tally
    everyone = [*tally.models, MEAN] if len(tally.models) > 1 else tally.models
    pairs: list[tuple[str, str, str, str | None]] = [
        (sides.baseline_model or model, sides.baseline or sides.arm, model, sides.arm)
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
