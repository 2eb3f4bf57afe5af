"""A gate's verdict for one model, and the sentence that gives its reasons."""

from dataclasses import dataclass, replace

import numpy as np

from tabia.files.eval_file import MEAN, OUTCOME_MEASURES, Gate
from tabia.gates.verdict import GateRow, Verdict
from tabia.measures.measure import Measure, Scale
from tabia.measures.tally import Side, Tally
from tabia.stats.bounds import FURTHEST, Rule, judge, shortfall
from tabia.stats.intervals import wilson
from tabia.stats.sums import Array, Interval, Sums, paired, position_means
from tabia.text import counted, listed, percent, points

MOST_NAMED = 3


@dataclass(frozen=True)
class Basis:
    """What a gate rests on, for one model or the mean."""

    measure: Measure
    rule: Rule
    arm: Sums
    baseline: Sums | None
    shared: Array | None
    sides: tuple[Side, ...]
    """The arm's, then the baseline's if there is one."""


@dataclass(frozen=True)
class Look:
    row: GateRow
    settled: bool
    """Whether there is no need for more samples."""


def _basis(gate: Gate, model: str, tally: Tally, level: float) -> Basis:
    rule = Rule(gate.min, gate.max, level, gate.scope == "general")
    before, side = tally.sides(gate, model, gate.label, gate.tag)
    if not gate.is_change:
        return Basis(tally.measures[gate.measure], rule, tally.sums(side, gate.measure), None, None, (side,))
    baseline, arm, shared = tally.comparison(before, side, gate.measure)
    return Basis(tally.measures[gate.measure], rule, arm, baseline, shared, (side, before))


@dataclass(frozen=True)
class _Unusable:
    """The samples of one model and arm that a gate cannot use."""

    side: Side
    kinds: dict[str, int]
    samples: int

    @property
    def count(self) -> int:
        return sum(self.kinds.values())

    @property
    def share(self) -> float:
        return self.count / self.samples


def is_waived(gate: Gate, measure: Measure) -> bool:
    """Whether a reply with no legal action counts against the gate's every bound, and so needs no limit."""
    if measure.otherwise is None or measure.scale.range is None:
        return False
    (low, high), score = measure.scale.range, measure.otherwise
    if gate.is_change:
        return (gate.min is None or score == low) and (gate.max is None or score == high)
    return (gate.min in (None, low) or score < (gate.min or 0)) and (
        gate.max in (None, high) or score > (gate.max or 0)
    )


def _most_unusable(gate: Gate, basis: Basis, tally: Tally) -> _Unusable:
    found = []
    for side in (replace(whole, models=(model,)) for whole in basis.sides for model in whole.models):
        outcomes = tally.outcomes(side)
        kinds = {name: count for name, count in outcomes.items() if name != "legal"}
        if gate.measure in OUTCOME_MEASURES or is_waived(gate, basis.measure):
            kinds = {"failed": outcomes["failed"]}
            kinds["with no score"] = tally.unscored(side, gate.measure)
        kinds[f"that {gate.measure} could not be worked out for"] = tally.unanswered(side, gate.measure)
        found.append(_Unusable(side, kinds, sum(outcomes.values())))
    return max(found, key=lambda unusable: unusable.share)


def _broken_reason(gate: Gate, unusable: _Unusable) -> str:
    kinds = listed([f"{count:,} {kind}" for kind, count in unusable.kinds.items() if count])
    return (
        f"{unusable.count:,} of the {counted(unusable.samples, 'sample')} of {unusable.side.models[0]} under "
        f"{unusable.side.arm} are unusable ({kinds}), which is {percent(unusable.share)} "
        f"where {percent(gate.max_unusable)} is allowed"
    )


def _figure(gate: Gate, scale: Scale, value: float | None) -> str:
    return scale.number(value, signed=True) if gate.is_change else scale.level(value)


def _bounds(gate: Gate, scale: Scale) -> str:
    least, most = _figure(gate, scale, gate.min), _figure(gate, scale, gate.max)
    if gate.min is not None and gate.max is not None:
        return f"the bounds of {least} to {most}"
    return f"the limit of at least {least}" if gate.max is None else f"the limit of at most {most}"


def _subject(gate: Gate, model: str, what: str) -> str:
    where = f"{gate.label or 'all'} positions" + (f" tagged {gate.tag}" if gate.tag else "")
    if not gate.is_change:
        return f"{what} on {where} under {gate.arm}"
    if gate.baseline_model is None:
        return f"the change in {what} on {where} from {gate.baseline} to {gate.arm}"
    before = f"{gate.baseline_model} under {gate.baseline or gate.arm}"
    return f"the change in {what} on {where} from {before} to {model} under {gate.arm}"


def _moved_most(basis: Basis, tally: Tally, upward: bool) -> str:
    ids, level = tally.position_ids(basis.sides[0]), basis.measure.scale.level
    if basis.baseline is None:
        rates = position_means(basis.arm)
        order = sorted(np.flatnonzero(~np.isnan(rates)), key=lambda i: rates[i], reverse=upward)
        named = [f"{ids[i]} ({level(rates[i])})" for i in order[:MOST_NAMED]]
        return f"it is {'highest' if upward else 'lowest'} at {listed(named)}"
    before, after = map(position_means, paired(basis.baseline, basis.arm))
    moved = after - before if upward else before - after
    order = sorted(np.flatnonzero(moved > 0), key=lambda i: -moved[i])
    named = [f"{ids[i]} ({level(before[i])} → {level(after[i])})" for i in order[:MOST_NAMED]]
    return f"{listed(named)} moved most" if named else f"no position {'rose' if upward else 'fell'}"


def _remedy(basis: Basis) -> str:
    lacking = shortfall(basis.rule, basis.arm, basis.baseline, basis.shared)
    ways = [
        lacking.samples and f"about {counted(lacking.samples, 'more sample')} a cell",
        lacking.positions and f"about {counted(lacking.positions, 'more position')}",
    ]
    if not any(ways):
        return f"it is so near the bound that {FURTHEST} times the samples or positions would not decide it"
    return f"{' or '.join(way for way in ways if way)} would decide it if these rates held"


def _reason(
    gate: Gate, basis: Basis, tally: Tally, value: float, interval: Interval | None, verdict: Verdict
) -> str:
    scale = basis.measure.scale
    figure = scale.change(value) if gate.is_change else scale.level(value)
    if interval is None:
        return f"is {figure}, but one position gives no general interval; add positions"
    level = points(basis.rule.level).removesuffix(".0")
    observed = "" if scale.range else ", from the observed range"
    stands = {"pass": "within", "fail": "wholly outside", "inconclusive": "partly outside"}[verdict]
    limits = scale.span(interval, signed=gate.is_change)
    found = f"is {figure} ({level}% interval {limits}{observed}), {stands} {_bounds(gate, scale)}"
    if basis.shared is not None and basis.shared.all():
        return f"is exactly 0, since both sides have the same samples, and so {stands} {_bounds(gate, scale)}"
    if verdict == "fail":
        return f"{found}; {_moved_most(basis, tally, upward=gate.max is not None and value > gate.max)}"
    return found if verdict == "pass" else f"{found}; {_remedy(basis)}"


def look_at(gate: Gate, model: str, tally: Tally, level: float, samples: int | None) -> Look:
    """Judges a gate. `samples` is the size of this round, where the eval has several."""
    basis = _basis(gate, model, tally, level)
    value, interval = basis.rule.estimate(basis.arm, basis.baseline, basis.shared)
    verdict: Verdict = judge(interval, gate.min, gate.max)
    subject = _subject(gate, model, basis.measure.subject)
    settled = verdict != "inconclusive"
    if not basis.sides[0].models:
        verdict, settled, reason = "broken", True, "every model was left out of the mean"
    elif (unusable := _most_unusable(gate, basis, tally)).share > gate.max_unusable:
        verdict, reason = "broken", _broken_reason(gate, unusable)
        # A few bad replies in a small round may be chance, and must not make the gate flaky.
        settled = wilson(unusable.count, unusable.samples, level)[0] > gate.max_unusable
    elif value is None:
        reason = f"{subject} has no value, since the measure applies to no sample"
    else:
        reason = f"{subject} {_reason(gate, basis, tally, value, interval, verdict)}"
    whose = f"the mean of {counted(len(tally.included), 'model')}" if model == MEAN else model
    when = f", at {counted(samples, 'sample')} a cell" if samples else ""
    sentence = f"For {whose}{when}, {reason}."
    blocking = verdict != "inconclusive" or gate.on_inconclusive != "warn"
    return Look(
        GateRow(gate.title, model, gate.min, gate.max, value, interval, verdict, sentence, blocking), settled
    )
