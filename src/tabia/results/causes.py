"""Words that made a change, as `tabia ablate --words` and `tabia run --explain` report them."""

from dataclasses import dataclass

from tabia.gates.verdict import Verdict
from tabia.stats.intervals import Estimate


@dataclass(frozen=True, kw_only=True)
class Quoted:
    """Edits within one paragraph."""

    piece: str
    """Such as `system` or `contract.cancel.description`."""
    file: str | None
    line: int | None
    """Where it is in the changed arm's files. None where code writes the prompt."""
    removed: str
    added: str


@dataclass(frozen=True, kw_only=True)
class _Searched(Estimate):
    baseline: str
    arm: str
    model: str
    label: str | None
    measure: str
    gate: str | None
    undone: str | None
    """In the report folder: the changed arm with all the causes of this search undone."""
    undone_verdict: Verdict | None
    """What the gate says of that arm."""


@dataclass(frozen=True, kw_only=True)
class CauseRow(Quoted, _Searched):
    """One hunk. Hunks that make the change together each have a row, with the figures of them all."""

    cause: int
    """From 1 within a search. Hunks that make the change together have the same."""
    change: float | None
    """What putting these hunks into the baseline does, on samples that had no part in choosing them."""
    share: float | None
    """That as a share of the whole change."""


@dataclass(frozen=True, kw_only=True)
class SearchRow(_Searched):
    outcome: str
    """`found`, `thin`, `unconfirmed`, `chance`, `none`, or `stopped`."""
    change: float | None
    """The whole change."""
    share: float | None
    """That all its causes explain together."""
