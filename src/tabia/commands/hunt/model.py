"""What a hunt reports. The fields are the keys of its `report.json`."""

from dataclasses import dataclass

from tabia.commands.inquiry import Inquiry
from tabia.stats.intervals import Estimate
from tabia.stats.search import Threshold
from tabia.stats.sums import Interval


@dataclass(frozen=True, kw_only=True)
class Candidate(Estimate):
    """A position that screening sent to confirmation. Its `ci` is Wilson's, on the rate of errors there."""

    position: str
    confirmed: bool
    errors: int
    samples: int
    """The fresh samples that the measure applies to."""
    rate: float | None
    mean: float | None
    """Of a graded measure, on the fresh samples."""
    screening_errors: int
    screening_samples: int
    """These chose the position, so they overstate its rate."""
    control: str | None


@dataclass(frozen=True, kw_only=True)
class Hunt(Inquiry):
    kind: str = "hunt"
    model: str
    arm: str
    standard: Threshold
    above: float | None
    """With a graded measure, an error is a score above this."""
    pool: int
    screened: int
    """The pool's positions that were sampled at all."""
    screening_samples: int
    fresh_samples: int
    rate: float | None
    suite_ci: Interval | None
    """Of all candidates on their fresh samples, which chose nothing."""
    finds: tuple[Candidate, ...]
    unconfirmed: tuple[Candidate, ...]
    suite: str | None
    """The file of finds and controls."""
