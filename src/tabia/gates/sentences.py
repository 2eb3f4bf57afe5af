"""The sentence that gives a verdict's reasons."""

from collections.abc import Sequence

import numpy as np

from tabia.files.eval_file import MEAN
from tabia.gates.evidence import Evidence, Unusable
from tabia.stats.bounds import FURTHEST, Claim, shortfall
from tabia.stats.sums import Interval, paired, position_means
from tabia.text import counted, listed, percent, points

MOST_NAMED = 3

_STANDS = {"pass": "within", "fail": "wholly outside", "inconclusive": "partly outside"}


def framed(evidence: Evidence, samples: int | None, reason: str) -> str:
    models = counted(len(evidence.tally.included), "model")
    whose = f"the mean of {models}" if evidence.model == MEAN else evidence.model
    size = f"{'up to ' if evidence.gate.each else ''}{counted(samples or 0, 'sample')}"
    return f"For {whose}, at {size} a cell, {reason}." if samples else f"For {whose}, {reason}."


def too_unusable(unusable: Unusable, allowed: float) -> str:
    kinds = listed([f"{count:,} {kind}" for kind, count in unusable.kinds.items() if count])
    return (
        f"{unusable.count:,} of the {counted(unusable.samples, 'sample')} of {unusable.side.models[0]} under "
        f"{unusable.side.arm} are unusable ({kinds}), which is {percent(unusable.share)} "
        f"where {percent(allowed)} is allowed"
    )


def no_value(evidence: Evidence) -> str:
    why = "no position has a score on both sides" if evidence.gate.is_change else "no sample has a score"
    return f"{_subject(evidence)} has no value, since {why}; see that the measure applies to these positions"


def only_missing(evidence: Evidence) -> str:
    return (
        f"{_subject(evidence)} would be within {_bounds(evidence)}, but there {_gaps(evidence)}, and what is missing "
        "counts against a gate; see why in samples.csv"
    )


def passed_even_so(evidence: Evidence, written: Claim, interval: Interval) -> str:
    found = f"{_subject(evidence)} {_figure(evidence, written, interval)}, within {_bounds(evidence)}"
    return f"{found}; that allows for the worst where there {_gaps(evidence)}"


def judged(evidence: Evidence, claim: Claim, *, of_all_samples: bool = False) -> str:
    subject, stands = _subject(evidence), f"{_STANDS[claim.verdict]} {_bounds(evidence)}"
    if of_all_samples:
        best = "lowest" if claim.rule.least is None else "highest"
        subject += f", with the {best} score for each sample that its 'when' rules out,"
    if claim.interval is None:
        amount = _amount(evidence, claim.value)
        return f"{subject} is {amount}, but one position gives no general interval; add positions"
    if evidence.untouched:
        return f"{subject} is exactly 0, since both sides have the same samples, and so {stands}"
    if claim.rule.each and claim.verdict != "pass":
        named = _at(evidence, claim, claim.positions_failing or claim.positions_not_passing, 10)
        found = f"{subject} is {stands} at {named}"
    else:
        found = f"{subject} {_figure(evidence, claim, claim.interval)}, {stands}"
    if claim.verdict == "inconclusive":
        return f"{found}; {_remedy(claim)}"
    return (
        f"{found}; {_moved_most(evidence, claim)}"
        if claim.verdict == "fail" and not claim.rule.each
        else found
    )


def _subject(evidence: Evidence) -> str:
    gate, what = evidence.gate, evidence.measure.subject
    where = f"{gate.label or 'all'} positions" + (f" tagged {gate.tag}" if gate.tag else "")
    where += ", each by itself," if gate.each else ""
    if not gate.is_change:
        return f"{what} on {where} under {gate.arm}"
    if gate.baseline_model is None:
        return f"the change in {what} on {where} from {gate.baseline} to {gate.arm}"
    before = f"{gate.baseline_model} under {gate.baseline or gate.arm}"
    return f"the change in {what} on {where} from {before} to {evidence.model} under {gate.arm}"


def _amount(evidence: Evidence, value: float | None) -> str:
    scale = evidence.measure.scale
    return scale.change(value) if evidence.gate.is_change else scale.level(value)


def _figure(evidence: Evidence, claim: Claim, interval: Interval) -> str:
    scale, level = evidence.measure.scale, points(claim.rule.level).removesuffix(".0")
    limits = scale.span(interval, signed=evidence.gate.is_change)
    if scale.range is None:
        limits += ", from the observed range"
    if claim.rule.general and claim.matches:
        limits += f", over {counted(claim.matches, 'match', 'matches')}"
    if claim.rule.each:
        return f"is {_amount(evidence, claim.value)} at worst ({level}% intervals from {limits})"
    return f"is {_amount(evidence, claim.value)} ({level}% interval {limits})"


def _bounds(evidence: Evidence) -> str:
    gate, scale = evidence.gate, evidence.measure.scale
    least, most = (
        scale.number(b, signed=True) if gate.is_change else scale.level(b) for b in (gate.min, gate.max)
    )
    if gate.min is not None and gate.max is not None:
        return f"the bounds of {least} to {most}"
    return f"the limit of at least {least}" if gate.max is None else f"the limit of at most {most}"


def _gaps(evidence: Evidence) -> str:
    places = [f"of {side.models[0]} under {side.arm} at {listed(ids, 10)}" for side, ids in evidence.missing]
    return f"are {'unusable samples' if evidence.gate.each else 'no usable samples'} {'; '.join(places)}"


def _at(evidence: Evidence, claim: Claim, columns: Sequence[int], most: int) -> str:
    """Those positions, each with its own figures."""
    sides = [claim.arm] if claim.baseline is None else paired(claim.baseline, claim.arm)
    means, level = [position_means(side) for side in sides], evidence.measure.scale.level
    figures = (" → ".join(level(side[at]) for side in means) for at in columns)
    return listed(
        [f"{evidence.positions[at]} ({said})" for at, said in zip(columns, figures, strict=True)], most
    )


def _moved_most(evidence: Evidence, claim: Claim) -> str:
    upward = claim.rule.most is not None and (claim.value or 0) > claim.rule.most
    if claim.baseline is None:
        means = position_means(claim.arm)
        order = sorted(np.flatnonzero(~np.isnan(means)).tolist(), key=lambda at: means[at], reverse=upward)
        return f"it is {'highest' if upward else 'lowest'} at {_at(evidence, claim, order[:MOST_NAMED], MOST_NAMED)}"
    before, after = map(position_means, paired(claim.baseline, claim.arm))
    moved = after - before if upward else before - after
    order = sorted(np.flatnonzero(moved > 0).tolist(), key=lambda at: -moved[at])
    if not order:
        return f"no position {'rose' if upward else 'fell'}"
    return f"{_at(evidence, claim, order[:MOST_NAMED], MOST_NAMED)} moved most"


def _remedy(claim: Claim) -> str:
    lacking = shortfall(claim)
    ways = [
        lacking.samples and f"about {counted(lacking.samples, 'more sample')} a cell",
        lacking.positions and f"about {counted(lacking.positions, 'more position')}",
    ]
    if not any(ways):
        return f"it is so near the bound that {FURTHEST} times the samples or positions would not decide it"
    return f"{' or '.join(way for way in ways if way)} would decide it if these rates held"
