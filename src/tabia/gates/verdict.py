"""What judging a gate gives. The fields of its row are keys of `report.json`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from tabia.files.eval_file import WATCHED
from tabia.measures.measure import Scale
from tabia.stats.correction import Standing
from tabia.stats.sums import Interval

Verdict = Literal["pass", "fail", "inconclusive", "broken"]

EXIT_CODES: Mapping[Verdict, int] = {"fail": 1, "broken": 4, "inconclusive": 3, "pass": 0}
"""In order of precedence."""


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(EXIT_CODES).index, default="pass")


@dataclass(frozen=True)
class GateRow:
    name: str
    model: str
    min: float | None
    max: float | None
    value: float | None
    interval: Interval | None
    verdict: Verdict
    reason: str
    blocking: bool = True
    """False for an inconclusive gate that has `on_inconclusive: warn`, or that is not `decided`."""
    decided: bool = True
    """False if its sampling stopped because another gate had failed."""
    brief: str = ""
    """The reason in a few words. For a broken gate, its cause."""
    hint: str = ""
    """The end of the reason: where a gate failed, or what would decide it."""
    baseline_model: str | None = None
    baseline: str | None = None
    arm: str = ""
    label: str | None = None
    tag: str | None = None
    measure: str = WATCHED
    each: bool = False
    """These seven are the gate's own keys."""
    positions: tuple[str, ...] = ()
    """Those that the reason names."""
    unusable_in: tuple[str, str] | None = None
    """The model and arm whose unusable replies broke it."""
    judge: Standing | None = None
    """For an `ask` measure: whether a person's checks have corrected the value."""
    scale: Scale = field(default=Scale(), repr=False)
    """Its measure's. It is left out of the JSON."""

    @property
    def standing(self) -> str:
        if not self.decided:
            return "NOT DECIDED"
        return f"{self.verdict.upper()}{'' if self.blocking else ' (warning only)'}"

    @property
    def is_change(self) -> bool:
        return self.baseline is not None or self.baseline_model is not None

    @property
    def blocks(self) -> bool:
        """Whether it stands in the way of a merge."""
        return self.blocking and self.verdict != "pass"


def in_order(gates: Iterable[GateRow]) -> list[GateRow]:
    """The worst first."""
    return sorted(gates, key=lambda gate: list(EXIT_CODES).index(gate.verdict))
