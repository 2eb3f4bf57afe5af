"""What an ablation reports. The fields are the keys of its `report.json`."""

from dataclasses import dataclass

from tabia.commands.inquiry import Inquiry
from tabia.results.causes import CauseRow, SearchRow
from tabia.results.report.rows import ChangeRow, MeanRow, ModelRow, RateRow
from tabia.stats.factorial import ContrastKind
from tabia.stats.intervals import Estimate


@dataclass(frozen=True)
class ArmRow:
    name: str
    pieces: tuple[str, ...]
    """Those that it takes from the changed arm."""
    file: str | None
    """In the report folder. None for the two ends, and for an arm with Python functions."""


@dataclass(frozen=True, kw_only=True)
class EffectRow(Estimate):
    model: str
    piece: str
    """For an interaction, the pieces joined by ` × `."""
    pieces: tuple[str, ...]
    kind: ContrastKind
    label: str
    change: float | None
    clear: bool
    """Whether `suite_ci` excludes 0."""
    general: bool
    """Whether `ci` does."""


@dataclass(frozen=True, kw_only=True)
class Ablation(Inquiry):
    kind: str = "ablate"
    baseline: str
    arm: str
    pieces: tuple[str, ...]
    level: float
    """Of the intervals of effects and interactions. The others are at 95%."""
    named: dict[str, list[str]]
    """By label: the pieces with a part in any clear effect or interaction, for the mean over models."""
    effects: tuple[EffectRow, ...] = ()
    interactions: tuple[EffectRow, ...] = ()
    changes: tuple[ChangeRow, ...] = ()
    """The whole change."""
    arms: tuple[ArmRow, ...]
    rates: tuple[RateRow, ...] = ()
    mean_changes: tuple[ChangeRow, ...] = ()
    means: tuple[MeanRow, ...] = ()
    """For a graded measure these two stand in place of `changes` and `rates`."""
    models: tuple[ModelRow, ...]
    causes: tuple[CauseRow, ...] = ()
    searches: tuple[SearchRow, ...] = ()
    """With `--words` these two stand in place of the effects, changes and rates."""

    @property
    def shown_models(self) -> list[str]:
        """The last is the one that the findings speak of: the mean, if there are several."""
        return list(dict.fromkeys(row.model for row in self.effects))
