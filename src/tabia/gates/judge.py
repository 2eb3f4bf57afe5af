"""A gate's verdict for one model. It passes only on what it saw: whatever is missing counts against it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from tabia.gates import judged, sentences
from tabia.gates.evidence import Evidence
from tabia.gates.sentences import Reason
from tabia.gates.verdict import GateRow, Verdict
from tabia.stats.bounds import Claim
from tabia.stats.intervals import wilson
from tabia.stats.sums import Interval


@dataclass(frozen=True)
class Look:
    row: GateRow
    undecided: Collection[str]
    """The positions at which more samples might change the verdict."""


@dataclass(frozen=True)
class _Ruling:
    verdict: Verdict
    reason: Reason
    undecided: Collection[str] = ()
    interval: Interval | None = None
    """The one that was judged, if not that of the scores as they are."""


def look_at(evidence: Evidence, samples: int | None, fault: str | None = None) -> Look:
    """`samples` is the size of this round, where there are several. `fault` is what breaks the gate beforehand."""
    gate, written = evidence.gate, evidence.claim()
    ruling = (
        _Ruling("broken", Reason(fault))
        if fault
        else _unusable(evidence, written) or _on_scores(evidence, written)
    )
    if judge := judged.standing(evidence):
        ruling = _awaiting_checks(evidence, ruling) if judge == "unchecked" else ruling
        ruling = replace(ruling, reason=judged.with_caveat(ruling.reason, judge))
    row = GateRow(
        judge=judge,
        name=gate.title,
        model=evidence.model,
        min=gate.min,
        max=gate.max,
        value=written.value,
        interval=ruling.interval or written.interval,
        verdict=ruling.verdict,
        reason=sentences.framed(evidence, samples, ruling.reason.text),
        blocking=ruling.verdict != "inconclusive" or gate.on_inconclusive != "warn",
        brief=ruling.reason.brief or ruling.reason.text,
        hint=ruling.reason.hint,
        scale=evidence.measure.scale,
        positions=tuple(ruling.reason.positions),
        unusable_in=ruling.reason.unusable_in,
        **gate.model_dump(include={"baseline_model", "baseline", "arm", "label", "tag", "measure", "each"}),
    )
    return Look(row, ruling.undecided)


def _awaiting_checks(evidence: Evidence, ruling: _Ruling) -> _Ruling:
    """Where checks are to come it samples to the last round, since the corrected gate will need those samples.

    Once there are any, the judge's word passes nothing. Else a new prompt, which has none, could talk its way through.
    """
    judge = evidence.measure.judge
    if not (judge and judge.table) or evidence.untouched or ruling.verdict == "broken":
        return ruling
    if judge.answers and ruling.verdict == "pass":
        return _Ruling("inconclusive", judged.lacks_checks(evidence, ruling.reason), evidence.positions)
    return replace(ruling, undecided=evidence.positions)


def _unusable(evidence: Evidence, written: Claim) -> _Ruling | None:
    if not evidence.sides[0].models:
        return _Ruling("broken", Reason("every model was left out of the mean"))
    unusable, allowed = evidence.most_unusable(), evidence.gate.max_unusable
    if unusable.share <= allowed:
        return None
    # A few bad replies in a small round may be chance, and must not make the gate flaky.
    certain = wilson(unusable.count, unusable.samples, written.rule.level)[0] > allowed
    return _Ruling("broken", sentences.too_unusable(unusable, allowed), () if certain else evidence.positions)


def _on_scores(evidence: Evidence, written: Claim) -> _Ruling:
    # A change in a measure with `when` must not shrink to the positions at which both sides have a score.
    views = (False, True) if evidence.gate.is_change and evidence.measure.conditional else (False,)
    seen = [written, *(evidence.claims(at_worst=False, of_all_samples=True) if views[-1] else ())]
    missing = list(evidence.missing)
    worst = (
        [c for view in views for c in evidence.claims(at_worst=True, of_all_samples=view)]
        if missing
        else seen
    )
    undecided = _undecided(evidence, worst)

    if failed := [claim for claim in seen if claim.verdict == "fail"]:
        return _Ruling("fail", sentences.judged(evidence, failed[0], of_all_samples=failed[0] is not written))
    if written.value is None:
        return _Ruling("broken", sentences.no_value(evidence), evidence.positions)
    # Without a stated range there is no worst value.
    if not undecided and not (missing and evidence.measure.scale.range is None):
        return _passed(evidence, written, worst if missing else ())
    if unsure := [claim for claim in seen if claim.verdict == "inconclusive"]:
        reason = sentences.judged(evidence, unsure[0], of_all_samples=unsure[0] is not written)
        return _Ruling("inconclusive", reason, undecided or evidence.positions)
    return _Ruling("broken", sentences.only_missing(evidence), undecided or evidence.positions)


def _passed(evidence: Evidence, written: Claim, worst: Sequence[Claim]) -> _Ruling:
    if not evidence.untouched and not evidence.tally.names_an_action(evidence.sides[0]):
        return _Ruling(
            "broken", Reason(f"no reply under {evidence.gate.arm} names an action"), evidence.positions
        )
    if not worst:
        return _Ruling("pass", sentences.judged(evidence, written))
    ends = [end for claim in evidence.claims(at_worst=True) for end in claim.interval or ()]
    # The end that no bound is held against stays where the scores put it, so that the interval holds the value.
    low, high = written.interval or ends[:2]
    interval = (
        low if evidence.gate.min is None else min(ends),
        high if evidence.gate.max is None else max(ends),
    )
    return _Ruling("pass", sentences.passed_even_so(evidence, written, interval), interval=interval)


def _undecided(evidence: Evidence, claims: Sequence[Claim]) -> list[str]:
    """The positions that keep any of these claims from passing."""
    unsure = [claim for claim in claims if claim.verdict != "pass"]
    if unsure and not evidence.gate.each:
        return evidence.positions
    columns = {at for claim in unsure for at in claim.positions_not_passing}
    return [evidence.positions[at] for at in sorted(columns)]
