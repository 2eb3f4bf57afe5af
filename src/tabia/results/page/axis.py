"""The scale along which a page draws figures."""

from collections.abc import Iterable
from dataclasses import dataclass

from tabia.measures.measure import Scale


@dataclass(frozen=True)
class Axis:
    ticks: list[tuple[float, str]]
    """Round values, each with its name. The first and the last are the ends."""

    def place(self, value: float) -> float:
        """In percent of the way from the lower end."""
        low, high = self.ticks[0][0], self.ticks[-1][0]
        return round(100 * (value - low) / (high - low), 2)


def axis_around(values: Iterable[float | None], scale: Scale, *, of_changes: bool = False) -> Axis:
    """One that takes in zero and these values."""
    from matplotlib.ticker import MaxNLocator

    def name(tick: float) -> str:
        number = scale.number(tick, signed=of_changes).removesuffix(".0")
        return f"{number}%" if tick and not (scale.graded or of_changes) else number

    known = [0.0, *(value for value in values if value is not None)]
    low, high = (min(known), max(known)) if any(known) else (0, 1)
    ticks = MaxNLocator(4, steps=[1, 2, 2.5, 3, 5, 10]).tick_values(low, high)
    return Axis([(float(tick), name(float(tick))) for tick in ticks])
