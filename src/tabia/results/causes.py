"""Words that made a change, as `tabia ablate --words` and `tabia run --explain` report them."""

from dataclasses import dataclass

from tabia.stats.intervals import Estimate


@dataclass(frozen=True, kw_only=True)
class CauseRow(Estimate):
    """One hunk. Hunks that make the change together each have a row, with the figures of them all."""

    piece: str
    """Such as `system` or `contract.cancel.description`."""
    file: str | None
    line: int | None
    """Where it is in the changed arm's files. None where code writes the prompt."""
    removed: str
    added: str
    model: str
    label: str | None
    measure: str
    gate: str | None
    change: float | None
    """What putting these hunks into the baseline does, on samples that had no part in choosing them."""
    share: float | None
    """That as a share of the whole change."""
