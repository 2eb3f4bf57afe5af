"""What deciding a gate gives, and the one sentence that says whether a change may be merged."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tabia.actions import Action
from tabia.files.eval_file import WATCHED
from tabia.measures.measure import Scale
from tabia.stats.correction import Standing
from tabia.stats.sums import Interval
from tabia.text import counted, listed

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
    kind: Literal["bounds", "decisions", "incident"] = "bounds"
    scale: Scale = field(default=Scale(), repr=False)
    """Its measure's. It is left out of the JSON, as are the next two."""
    samples: int | None = field(default=None, repr=False, compare=False)
    """So many a cell decided it, where there are several rounds."""
    calls: Sequence[Action] = field(default=(), repr=False, compare=False)
    """For an incident, those of a sample in which it happened again."""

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


MOST_REASONS = 2

_STANDS = {
    "fail": ("fails", "fail"),
    "broken": ("is broken", "are broken"),
    "inconclusive": ("is inconclusive", "are inconclusive"),
}


def conclusion(gates: Sequence[GateRow], faults: Sequence[str]) -> str:
    """`faults` are sentences about what broke the run, whatever its gates say."""
    blocking = [gate for gate in in_order(gates) if gate.blocks]
    broken = f"the run is broken, because {_some([_as_clause(fault) for fault in faults])}" if faults else ""
    if not gates:
        return f"T{broken[1:]}." if faults else ""
    if all(gate.kind != "bounds" for gate in blocking or gates) and not (faults and not blocking):
        # Such a gate's own words say it all.
        told = blocking or [gate for gate in gates if gate.kind == "decisions"]
        return f"{'Do not merge' if blocking else 'May be merged'}: {_reasons(told, gates)}."
    if not blocking and not faults:
        unchecked = list(dict.fromkeys(gate.measure for gate in gates if gate.judge == "unchecked"))
        caveat = f", though the judge of {listed(unchecked)} is unchecked" if unchecked else ""
        return f"May be merged: {_passing(gates)}{caveat}."
    stopped = f"{_standing(blocking, len(gates))}, because {_reasons(blocking, gates)}" if blocking else ""
    # A run that broke off may be why its gates are undecided, but a gate that failed stays failed.
    clauses = [stopped, broken] if blocking and blocking[0].verdict == "fail" else [broken, stopped]
    return f"Do not merge: {'; '.join(filter(None, clauses))}."


def _as_clause(sentence: str) -> str:
    return re.sub("^The ", "the ", sentence.removesuffix("."))


def _some(reasons: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(reasons))
    told = distinct[:MOST_REASONS]
    if more := len(distinct) - len(told):
        told.append(f"for {counted(more, 'more reason')}")
    return ", and ".join(told)


def _passing(gates: Sequence[GateRow]) -> str:
    warning = sum(not gate.blocking for gate in gates)
    if not warning:
        return "the gate passes" if len(gates) == 1 else f"all {len(gates):,} gates pass"
    only = "is inconclusive and only warns" if warning == 1 else "are inconclusive and only warn"
    return f"no gate blocks, but {warning:,} of {counted(len(gates), 'gate')} {only}"


def _standing(blocking: Sequence[GateRow], total: int) -> str:
    """`2 of 9 gates fail and 1 is broken`."""
    said: list[str] = []
    for verdict, (one, several) in _STANDS.items():
        if count := sum(gate.verdict == verdict for gate in blocking):
            which = f"{count:,}" if said else "the gate" if total == 1 else f"{count:,} of {total:,} gates"
            said.append(f"{which} {one if count == 1 else several}")
    return listed(said)


def _reasons(blocking: Sequence[GateRow], gates: Sequence[GateRow]) -> str:
    # The first of each verdict goes before the second of any, so that "broken" never stands without a cause.
    firsts = {gate.verdict: gate for gate in reversed(blocking)}
    ordered = sorted(blocking, key=lambda gate: gate is not firsts[gate.verdict])
    several = len({gate.model for gate in gates}) > 1
    return _some([f"for {gate.model} {gate.brief}" if several else gate.brief for gate in ordered])
