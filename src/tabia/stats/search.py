"""Where to spend the next calls of a hunt: screen adaptively, then confirm on samples that chose nothing."""

from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np

from tabia.stats.sums import Array

HuntStage = Literal["screen", "confirm"]

RATES = np.linspace(0.02, 0.98, 25)
"""The error rates that a position is supposed to have one of."""

FIRST_GUESS = RATES**-1.5 / (RATES**-1.5).sum()
"""How common each is supposed to be before the pool has spoken: most positions are easy."""

GUESS_WEIGHT = 20
"""In positions."""

BATCHES = 50
LEAST_BATCH = 16
"""Calls go out in batches, so that they run side by side."""


@dataclass(frozen=True)
class Threshold:
    """A find errs in at least `errors` of `samples` fresh samples."""

    errors: int = 5
    samples: int = 16


@dataclass(frozen=True)
class Pick:
    stage: HuntStage
    position: int
    index: int
    """Counts this position's calls within the stage."""


class HuntSearch:
    """Ask for `next_calls`, `record` each one's result, and repeat until there are none.

    It holds no randomness: the same results lead to the same calls, so a ledger can replay it.
    """

    def __init__(self, positions: int, threshold: Threshold, most: int | None = None) -> None:
        self.threshold = threshold
        self.most = most or positions
        self.calls = {stage: np.zeros(positions, int) for stage in ("screen", "confirm")}
        self.errors = {stage: np.zeros(positions, int) for stage in ("screen", "confirm")}
        self.candidates: list[int] | None = None
        """The positions sent to confirmation, likeliest first. None while screening."""
        self._prior = FIRST_GUESS

    @property
    def finds(self) -> list[int]:
        errors = self.errors["confirm"]
        return [position for position in self.candidates or [] if errors[position] >= self.threshold.errors]

    def record(self, call: Pick, erred: bool) -> None:
        self.calls[call.stage][call.position] += 1
        self.errors[call.stage][call.position] += erred

    def next_calls(self, left: int) -> list[Pick]:
        """`left` is how many more calls the budget allows."""
        if self.candidates is not None:
            return []
        calls, each = self.calls["screen"], self.threshold.samples
        budget = int(calls.sum()) + left
        belief = self._belief()
        expected = belief @ RATES
        ranked = _descending(expected)

        # Confirmation may take half the budget: a model that errs everywhere must leave calls to rank with.
        places = min(self.most, max(budget // 2 // each, 1))
        bar = self.threshold.errors / each
        promising = ranked[(expected[ranked] >= bar) & (self.errors["screen"][ranked] > 0)][:places]
        if len(promising) == places:
            bar = expected[promising[-1]]

        # Batches shrink toward the end, and leave enough to confirm a late discovery.
        spare = left - each * min(len(promising) + 1, places)
        size = min(max(ceil(budget / BATCHES), LEAST_BATCH), (spare + 1) // 2)
        open_ = np.flatnonzero(calls < each)
        if size > 0 and len(open_):
            # What taking or leaving a position now is expected to lose, against knowing its rate.
            regret = np.minimum(belief @ np.maximum(RATES - bar, 0), belief @ np.maximum(bar - RATES, 0))
            chosen = open_[_descending(regret[open_])[:size]]
            return [Pick("screen", int(one), int(calls[one])) for one in chosen]

        self.candidates = [int(one) for one in promising[: max(left, 0) // each]]
        return [Pick("confirm", one, index) for one in self.candidates for index in range(each)]

    def _belief(self) -> Array:
        """Each position's distribution over RATES. The prior is learnt from the pool, by EM."""
        calls, errors = self.calls["screen"][:, None], self.errors["screen"][:, None]
        logs = errors * np.log(RATES) + (calls - errors) * np.log1p(-RATES)
        likelihood = np.exp(logs - logs.max(axis=1, keepdims=True))
        seen = likelihood[calls[:, 0] > 0]
        for _ in range(10):
            expected = self._prior * ((1 / (seen @ self._prior)) @ seen)
            self._prior = (expected + GUESS_WEIGHT * FIRST_GUESS) / (len(seen) + GUESS_WEIGHT)
        belief: Array = likelihood * self._prior / (likelihood @ self._prior)[:, None]
        return belief


def _descending(values: Array) -> Array:
    """Ties go to the earlier position. Unrounded, the last bit would break them differently on each machine."""
    return np.argsort(-values.round(9), kind="stable")
