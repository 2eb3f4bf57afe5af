"""The sentence that gives a verdict's reasons."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tabia.files.eval_file import MEAN, Gate
from tabia.gates.evidence import Evidence, Unusable
from tabia.gates.verdict import GateRow
from tabia.measures.measure import Scale
from tabia.measures.sample import NOT_ASKED
from tabia.measures.tally import Tally
from tabia.stats.bounds import FURTHEST, Claim, shortfall
from tabia.stats.correction import CAVEATS, Standing
from tabia.stats.intervals import mean
from tabia.stats.sums import Array, Interval, paired, position_means
from tabia.text import counted, listed, percent, points, quoted

MOST_NAMED = 3
MOST_LISTED = 10

_STANDS = {"pass": "within", "fail": "wholly outside", "inconclusive": "partly outside"}


@dataclass(frozen=True)
class Reason:
    text: str
    brief: str = ""
    """The same in a few words, if the text is long."""
    positions: Sequence[str] = ()
    """Those that the text names."""
    unusable_in: tuple[str, str] | None = None
    hint: str = ""
    """Where the gate failed, or what would decide it."""


def framed(evidence: Evidence, samples: int | None, reason: str) -> str:
    models = counted(len(evidence.tally.included), "model")
    whose = f"the mean of {models}" if evidence.model == MEAN else evidence.model
    size = f"{'up to ' if evidence.gate.each else ''}{counted(samples or 0, 'sample')}"
    return f"For {whose}, at {size} a cell, {reason}." if samples else f"For {whose}, {reason}."


def too_unusable(evidence: Evidence, unusable: Unusable) -> Reason:
    kinds = listed([f"{count:,} {kind}" for kind, count in unusable.kinds.items() if count])
    model, arm, samples = unusable.side.models[0], unusable.side.arm, counted(unusable.samples, "sample")
    weighed = "" if unusable.worth > unusable.samples - 1e-6 else " with equal weight for each position,"
    tally, outcomes = evidence.tally, list(unusable.kinds)
    why = commonest_fault(tally, tally.rows(unusable.side) & tally.table["outcome"].isin(outcomes).to_numpy())
    return Reason(
        f"{unusable.count:,} of the {samples} of {model} under {arm} are unusable ({kinds}), "
        f"which is {percent(unusable.share)}{weighed} where {percent(evidence.gate.max_unusable)} is allowed"
        f"{why and f'; {why}'}",
        f"{unusable.count:,} of {samples} under {arm} are unusable ({kinds})",
        unusable_in=(model, arm),
        hint=why,
    )


def commonest(errors: Iterable[str]) -> str:
    """Once a provider refuses, the rest are not asked, and they must not drown its words."""
    counts = Counter(filter(None, errors))
    return max(counts, key=lambda error: (error != f"[{NOT_ASKED}]", counts[error]), default="")


def commonest_fault(tally: Tally, among: Array) -> str:
    """`among` is a mask of samples. Nothing, if none of them says why it is not legal."""
    words, rows = tally.samples.words, np.flatnonzero(among).tolist()
    errors = [words(row)["error"] for row in rows]
    if not (error := commonest(errors)):
        return ""
    reply = words(rows[errors.index(error)])["text"]
    return f"the commonest reason is {quoted(error)}{reply and f', as in the reply {quoted(reply, 120)}'}"


def nothing_to_lose(evidence: Evidence) -> Reason:
    baseline, name = evidence.sides[-1], evidence.measure.name
    sums = evidence.tally.sums(baseline, name)
    level = (
        f"at most {percent(np.nanmax(position_means(sums)))}"
        if evidence.gate.each
        else percent(mean(sums).value)
    )
    lack = f"{name} is {level} under {baseline.arm}, which is too low to fall past {_bounds(evidence)}"
    return Reason(
        f"the gate cannot fail: {lack}; send the baseline as it was logged, with the same model and settings, "
        "or remove the gate",
        lack,
    )


def with_caveat(reason: Reason, judge: Standing) -> Reason:
    caveat = CAVEATS[judge]
    return replace(
        reason,
        text=f"{reason.text}; {caveat}",
        brief=f"{reason.brief or reason.text}; {caveat}",
        hint="; ".join(filter(None, [reason.hint, caveat])),
    )


def lacks_checks(evidence: Evidence, judged: Reason) -> Reason:
    """`judged` is what the judge's own answers would say."""
    name, judge = evidence.measure.name, evidence.measure.judge
    first = "" if judge and judge.table else f"add 'checked: {name}.csv' to the measure and "
    hint = f"{first}run tabia label EVAL --measure {name}, or give the gate 'trust_judge: true'"
    return Reason(
        f"by the judge's own answers {judged.text}, but they decide nothing; {hint}",
        f"it rests on what the judge says of {name}",
        judged.positions,
        hint=hint,
    )


def no_value(evidence: Evidence) -> Reason:
    why = "no position has a score on both sides" if evidence.gate.is_change else "no sample has a score"
    return Reason(
        f"{_subject(evidence)} has no value, since {why}; see that the measure applies to these positions",
        f"{why} for {evidence.measure.name}",
    )


def only_missing(evidence: Evidence) -> Reason:
    return Reason(
        f"{_subject(evidence)} would be within {_bounds(evidence)}, but there {_gaps(evidence, MOST_LISTED)}, and "
        "what is missing counts against a gate; see why in samples.csv",
        f"there {_gaps(evidence, MOST_NAMED)}",
        _with_gaps(evidence),
    )


def passed_even_so(evidence: Evidence, written: Claim, interval: Interval) -> Reason:
    found = f"{_subject(evidence)} {_figure(evidence, written, interval)}, within {_bounds(evidence)}"
    return Reason(
        f"{found}; that allows for the worst where there {_gaps(evidence, MOST_LISTED)}",
        _brief(evidence, written),
        _with_gaps(evidence),
    )


def judged(evidence: Evidence, claim: Claim, *, of_all_samples: bool = False) -> Reason:
    subject, stands = _subject(evidence), f"{_STANDS[claim.verdict]} {_bounds(evidence)}"
    brief = _brief(evidence, claim)
    if of_all_samples:
        best = "lowest" if claim.rule.least is None else "highest"
        subject += f", with the {best} score for each sample that its 'when' rules out,"
        brief += ", counting the samples that its 'when' rules out"
    if claim.interval is None:
        lack = "but one position gives no general interval"
        return Reason(
            f"{subject} is {_amount(evidence, claim.value)}, {lack}; add positions", f"{brief}, {lack}"
        )
    if evidence.untouched:
        same = "both sides have the same samples"
        return Reason(f"{subject} is exactly 0, since {same}, and so {stands}", same)
    columns: Sequence[int] = ()
    hint = ""
    if claim.rule.each and claim.verdict != "pass":
        columns = claim.positions_failing or claim.positions_not_passing
        found = f"{subject} is {stands} at {_at(evidence, claim, columns, MOST_LISTED)}"
        hint = f"at {_at(evidence, claim, columns, MOST_NAMED)}"
    else:
        found = f"{subject} {_figure(evidence, claim, claim.interval)}, {stands}"
    if claim.verdict == "inconclusive":
        hint = _remedy(evidence, claim)
        found += f"; {hint}"
    elif claim.verdict == "fail" and not claim.rule.each:
        columns, hint = _moved_most(evidence, claim)
        found += f"; {hint}"
    return Reason(found, brief, [evidence.positions[at] for at in columns[:MOST_LISTED]], hint=hint)


def allowed(gate: Gate | GateRow, scale: Scale) -> str:
    """`at most +15.0`, or `10.0% to 20.0%`."""
    least, most = (
        scale.number(b, signed=True) if gate.is_change else scale.level(b) for b in (gate.min, gate.max)
    )
    if gate.min is not None and gate.max is not None:
        return f"{least} to {most}"
    return f"at least {least}" if gate.max is None else f"at most {most}"


def _brief(evidence: Evidence, claim: Claim) -> str:
    """`the rate of fold on targets rose from 12.5% to 50.0% (allowed: at most +10.0 points)`."""
    gate, scale, limit = evidence.gate, evidence.measure.scale, allowed(evidence.gate, evidence.measure.scale)
    what = evidence.measure.subject
    if gate.label or gate.tag:
        what += f" on {_where(gate)}"
    if claim.baseline is None:
        found = f"{what} is {scale.level(claim.value)} under {gate.arm}"
    else:
        limit += f" {scale.unit if scale.graded else 'points'}".rstrip()
        before, after = (scale.level(mean(side).value) for side in paired(claim.baseline, claim.arm))
        moved = "went" if before == after else "rose" if (claim.value or 0) > 0 else "fell"
        found = f"{what} {moved} from {before} to {after}"
        if gate.each:
            found = f"{what} moved by {scale.change(claim.value)}"
    if claim.verdict == "inconclusive" and claim.interval:
        limit += f"; it may be {scale.span(claim.interval, signed=gate.is_change)}"
    return f"{found}{' at its worst position' if gate.each else ''} (allowed: {limit})"


def _where(gate: Gate) -> str:
    return f"{gate.label or 'all'} positions" + (f" tagged {gate.tag}" if gate.tag else "")


def _subject(evidence: Evidence) -> str:
    gate, what = evidence.gate, evidence.measure.subject
    where = _where(gate) + (", each by itself," if gate.each else "")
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
    gate = evidence.gate
    return f"the {'limit' if None in (gate.min, gate.max) else 'bounds'} of {allowed(gate, evidence.measure.scale)}"


def _gaps(evidence: Evidence, most: int) -> str:
    places = [
        f"of {side.models[0]} under {side.arm} at {listed(ids, most)}" for side, ids in evidence.missing
    ]
    return f"are {'unusable samples' if evidence.gate.each else 'no usable samples'} {'; '.join(places)}"


def _with_gaps(evidence: Evidence) -> list[str]:
    return list(dict.fromkeys(id for _, ids in evidence.missing for id in ids[:MOST_LISTED]))


def _at(evidence: Evidence, claim: Claim, columns: Sequence[int], most: int) -> str:
    """Those positions, each with its own figures."""
    sides = [claim.arm] if claim.baseline is None else paired(claim.baseline, claim.arm)
    means, level = [position_means(side) for side in sides], evidence.measure.scale.level
    figures = (" → ".join(level(side[at]) for side in means) for at in columns)
    return listed(
        [f"{evidence.positions[at]} ({said})" for at, said in zip(columns, figures, strict=True)], most
    )


def _moved_most(evidence: Evidence, claim: Claim) -> tuple[list[int], str]:
    """The positions that did most to fail it, and the words for them."""
    upward = claim.rule.most is not None and (claim.value or 0) > claim.rule.most
    if claim.baseline is None:
        means = position_means(claim.arm)
        order = sorted(np.flatnonzero(~np.isnan(means)).tolist(), key=lambda at: means[at], reverse=upward)
        named = _at(evidence, claim, order[:MOST_NAMED], MOST_NAMED)
        return order[:MOST_NAMED], f"it is {'highest' if upward else 'lowest'} at {named}"
    before, after = map(position_means, paired(claim.baseline, claim.arm))
    moved = after - before if upward else before - after
    order = sorted(np.flatnonzero(moved > 0).tolist(), key=lambda at: -moved[at])[:MOST_NAMED]
    if not order:
        return [], f"no position {'rose' if upward else 'fell'}"
    return order, f"{_at(evidence, claim, order, MOST_NAMED)} moved most"


def _remedy(evidence: Evidence, claim: Claim) -> str:
    if claim.judge == "corrected":
        return "more checked answers, or more samples, would narrow it"
    lacking = shortfall(claim, [evidence.tally.cell_sizes(side) for side in evidence.sides])
    ways = [
        lacking.samples and f"about {counted(lacking.samples, 'more sample')} a cell",
        lacking.positions and f"about {counted(lacking.positions, 'more position')}",
    ]
    if not any(ways):
        return f"it is so near the bound that {FURTHEST} times the samples or positions would not decide it"
    return f"{' or '.join(way for way in ways if way)} would decide it if these rates held"
