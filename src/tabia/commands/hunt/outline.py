"""A hunt in words, a table and a plot."""

from collections.abc import Iterator

from tabia.commands.hunt.model import Hunt
from tabia.results.blocks import Block, Heading, Mark, Panel, Plot, Table
from tabia.results.palette import LIGHT
from tabia.text import MISSING, counted, excerpt, percent, span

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
