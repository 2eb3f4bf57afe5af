"""What a plan holds. The fields are the keys of its JSON."""

from dataclasses import dataclass

from tabia.measures.measure import Scale
from tabia.results.result import Result
from tabia.sampling.cost import Forecast

Detectable = tuple[float | None, float | None]
"""The smallest fall and the smallest rise. None where even the largest possible one would be missed."""


@dataclass(frozen=True)
class Sensitivity:
    """The changes from `baseline` that would be detected with 80% power."""

    model: str
    baseline: str
    arm: str | None
    """None in an eval that compares nothing: any edit of the baseline."""
    label: str
    measure: str
    scale: Scale
    rate: float
    """For a graded measure its mean, which is in its own unit, as the changes are."""
    source: str
    """Where the rate and its variance come from."""
    suite: Detectable
    general: Detectable
    twice_the_positions: Detectable
    twice_the_samples: Detectable
    """These two are `general` for a larger eval."""


@dataclass(frozen=True)
class GateOutlook:
    """How a gate fares when an edit changes no rate but has its samples drawn afresh."""

    name: str
    model: str
    scale: Scale
    rate: float
    source: str
    unusable: float
    """The largest share of one model's replies in the ledger that count against `max_unusable`."""
    pass_chance: float
    samples_for_95: int | None
    """A fixed number of samples a cell at which it would pass 95% of the time."""
    positions_for_95: int | None
    """For a general gate, a number of positions like these at which it would."""


@dataclass(frozen=True, kw_only=True)
class Plan(Result):
    kind: str = "plan"
    ledger: str
    rounds: tuple[int, ...]
    baseline_samples: int | None
    """What a change gate's baseline gets at once."""
    budget_usd: float | None
    costs: tuple[Forecast, ...]
    """For each model: of the calls that a run is sure to make."""
    costs_at_most: tuple[Forecast, ...]
    """The same if no gate is decided before the last round."""
    sensitivity: tuple[Sensitivity, ...]
    gates: tuple[GateOutlook, ...]
