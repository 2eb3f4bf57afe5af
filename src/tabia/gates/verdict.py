"""What judging a gate gives. The fields of its row are keys of `report.json`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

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
    """False for an inconclusive gate with `on_inconclusive: warn`."""
