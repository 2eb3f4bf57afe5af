"""What a solver says of a position. A suite keeps it under `hidden.solution`, so that no run needs the solver."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import NonNegativeFloat, NonNegativeInt, model_validator

from tabia.actions import Option
from tabia.data import Data, Strict
from tabia.text import listed

SOLUTION = "solution"
"""The key in a position's `hidden`."""
LOSS = "loss"
"""The key in an option's `facts`."""

Loss = NonNegativeInt | NonNegativeFloat


class Solution(Strict):
    solver: str
    """What worked it out, and with what effort."""
    estimate: bool
    threshold: Loss
    """By default, a greater loss is a blunder."""
    best: str
    """The name of the option that the solver prefers."""
    losses: dict[str, Loss]
    """By an option's name: the best option's value less its own."""

    @model_validator(mode="after")
    def _best_loses_nothing(self) -> Self:
        if self.losses.get(self.best) != 0:
            raise ValueError(f"'best' must name an option whose loss is 0, and {self.best!r} does not")
        return self

    @classmethod
    def kept_in(cls, hidden: Data) -> Self | None:
        """`hidden` is free-form, so a `solution` of another shape is the user's own."""
        kept = hidden.get(SOLUTION)
        return (
            cls.model_validate(kept)
            if isinstance(kept, dict) and kept.keys() >= {"solver", "losses"}
            else None
        )

    def loss(self, option: Option) -> float:
        return self.losses[str(option.name)]

    def with_losses(self, options: Sequence[Option]) -> list[Option]:
        """Raises ValueError if these are not the options that were solved."""
        if odd := sorted(self.losses.keys() ^ {str(option.name) for option in options}):
            raise ValueError(
                f"hidden.{SOLUTION} is that of another position, whose options differ in {listed(odd)}; "
                "extract it again"
            )
        return [one.model_copy(update={"facts": one.facts | {LOSS: self.loss(one)}}) for one in options]


def losses_of(values: Mapping[str, float], *, digits: int, noise: float = 0) -> dict[str, float]:
    """From each option's value to its player. A loss within the solver's `noise` is 0."""
    best = max(values.values())
    return {name: tidy(best - value, digits) if best - value > noise else 0 for name, value in values.items()}


def tidy(number: float, digits: int) -> float:
    """Rounded, and written as a whole number if it is one."""
    rounded = round(float(number), digits)
    return int(rounded) if rounded.is_integer() else rounded


Solve = Callable[[Data, Data], Solution | None]
"""From a position's `state` and `hidden`. None where the options' values are not defined."""


@dataclass(frozen=True)
class Engine:
    """A program that the user names, for a game that has no solver of its own."""

    command: str
    nodes: int | None = None
    """To search for each option. None is the game's default."""
