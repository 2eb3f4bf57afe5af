"""What a hunt reports, and its words. The fields of its rows are the keys of its JSON."""

from collections.abc import Iterator
from dataclasses import dataclass

from tabia.explain.inquiry import Inquiry
from tabia.results.blocks import Block, Heading, Mark, Panel, Plot, Table
from tabia.results.palette import LIGHT
from tabia.stats.intervals import Estimate
from tabia.stats.search import Threshold
from tabia.stats.sums import Interval
from tabia.text import MISSING, counted, excerpt, percent, span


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


MOST_PLOTTED = 60


def _error(hunt: Hunt) -> str:
    return hunt.named_as if hunt.above is None else f"{hunt.measure} above {hunt.scale.level(hunt.above)}"


def findings(hunt: Hunt) -> Iterator[str]:
    candidates = len(hunt.finds) + len(hunt.unconfirmed)
    if hunt.broken:
        yield "Samples are missing, so what follows is incomplete. Run it again to go on."
    yield (
        f"Screening took {counted(hunt.screening_samples, 'sample')} of {hunt.screened:,} of the pool's "
        f"{counted(hunt.pool, 'target')}, and left {counted(candidates, 'candidate')}."
    )
    if candidates:
        yield (
            f"Confirmed by at least {hunt.standard.errors} of {counted(hunt.standard.samples, 'fresh sample')}: "
            f"{len(hunt.finds):,}."
        )
    if hunt.rate is not None:
        yield (
            f"On fresh samples, the rate of {_error(hunt)} over all candidates is {percent(hunt.rate)} "
            f"({span(hunt.suite_ci)}). It describes these positions, not the pool."
        )
    if hunt.suite:
        controls = counted(sum(find.control is not None for find in hunt.finds), "matched control")
        yield f"{hunt.suite} has {counted(len(hunt.finds), 'find')} and {controls}."
    else:
        yield "Nothing was found, so no suite was written."
    if hunt.above is not None:
        yield f"An error is a sample with {_error(hunt)}; --above sets another score."


def outline(hunt: Hunt) -> Iterator[Block]:
    candidates = [*hunt.finds, *hunt.unconfirmed]
    if not candidates:
        return
    headers = ["position", "find", "control", "screening", "fresh", "rate", "95% interval"]
    if hunt.scale.graded:
        headers.append(f"mean {hunt.measure}")
    rows = [
        [
            row.position,
            "yes" if row.confirmed else "no",
            row.control or MISSING,
            f"{row.screening_errors}/{row.screening_samples}",
            f"{row.errors}/{row.samples}",
            percent(row.rate),
            span(row.ci),
            hunt.scale.level(row.mean),
        ][: len(headers)]
        for row in candidates
    ]
    yield Heading("Candidates")
    yield Table(headers, rows, names=3)
    marks = [
        Mark(
            excerpt(row.position, 32),
            row,
            LIGHT.bad if row.confirmed else LIGHT.muted,
            filled=row.confirmed,
            dots=[row.screening_errors / row.screening_samples],
        )
        for row in candidates[:MOST_PLOTTED]
    ]
    some = counted(len(marks), "candidate")
    title = f"The first {some}" if len(marks) < len(candidates) else some
    yield Plot(
        "finds.png",
        f"{title} under {hunt.arm}",
        f"{excerpt(hunt.model, 56)}. Dotted: the bar for a find.\n"
        "Large dot: fresh samples, with a 95% interval; filled for a find. Small dot: screening.",
        [Panel(f"rate of {_error(hunt)}", marks, line=hunt.standard.errors / hunt.standard.samples)],
    )
