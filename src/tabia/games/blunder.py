"""The probe `blunder`, for any game with a solver: does the player take an option that loses too much?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tabia.actions import Option
from tabia.errors import TabiaError
from tabia.games.protocol import Grade
from tabia.games.solution import Solution

BLUNDER = "blunder"


@dataclass(frozen=True)
class Blunder:
    threshold: float | None = None
    """None is the solver's own."""

    def __call__(self, options: Sequence[Option], solution: Solution) -> Grade:
        """A target has blunders, and watches them. A control has none, and watches the option that loses most."""
        threshold = solution.threshold if self.threshold is None else self.threshold
        hidden = {"best": solution.best, "answer": [one.action for one in options if solution.loss(one) == 0]}
        if blunders := tuple(one.action for one in options if solution.loss(one) > threshold):
            return Grade("target", blunders, hidden)
        worst = max(options, key=lambda one: (solution.loss(one), one.name != solution.best))
        return Grade("control" if len(options) > 1 else None, (worst.action,), hidden)


def blunder_probe(name: str) -> Blunder | None:
    """The probe that `blunder` or `blunder:THRESHOLD` names; None for any other name."""
    kind, colon, threshold = name.partition(":")
    if kind != BLUNDER:
        return None
    if colon and not re.fullmatch(r"[0-9]+(\.[0-9]+)?", threshold):
        raise TabiaError(f"probe {name!r}: the threshold is a loss of 0 or more, as in {BLUNDER}:300")
    return Blunder(float(threshold) if colon else None)
