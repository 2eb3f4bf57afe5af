"""A gate's verdict for one model. It passes only on what it saw: whatever is missing counts against it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from tabia.files.eval_checks import possible_values
from tabia.files.eval_file import RECORDED_MEASURES
from tabia.gates import sentences
from tabia.gates.evidence import Evidence
from tabia.gates.sentences import Reason
from tabia.gates.verdict import GateRow, Verdict
from tabia.stats.bounds import Claim
from tabia.stats.correction import Standing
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
    blocks_anyway: bool = False
    """Whether it blocks a merge even under `on_inconclusive: warn`."""


def look_at(evidence: Evidence, samples: int | None, fault: str | None = None) -> Look:
    """`samples` is the size of this round, where there are several. `fault` is what breaks the gate beforehand."""
    gate, written = evidence.gate, evidence.claim()
    if fault:
        ruling = _Ruling("broken", Reason(fault))
    else:
        ruling = _unusable(evidence, written) or _on_scores(evidence, written)
    if ruling.verdict in ("pass", "inconclusive"):
        ruling = _if_unable_to_fail(evidence, ruling)
    if judge := _standing_of_judge(evidence):
        ruling = _on_a_judges_word(evidence, ruling) if judge == "unchecked" else ruling
        ruling = replace(ruling, reason=sentences.with_caveat(ruling.reason, judge))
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
        blocking=ruling.verdict != "inconclusive" or gate.on_inconclusive != "warn" or ruling.blocks_anyway,
        brief=ruling.reason.brief or ruling.reason.text,
        hint=ruling.reason.hint,
        samples=samples,
        scale=evidence.measure.scale,
        positions=tuple(ruling.reason.positions),
        unusable_in=ruling.reason.unusable_in,
        **gate.model_dump(include={"baseline_model", "baseline", "arm", "label", "tag", "measure", "each"}),
    )
    return Look(row, ruling.undecided)


def cut_short(look: Look) -> GateRow:
    """For a gate that would have sampled on, had another not failed."""
    if not look.undecided or look.row.verdict in ("pass", "fail"):
        return look.row
    why = "sampling stopped when another gate failed"
    return replace(
        look.row,
        verdict="inconclusive",
        blocking=False,
        decided=False,
        reason=f"Not decided, since {why}. {look.row.reason}",
        brief=why,
        hint=why,
    )


def _if_unable_to_fail(evidence: Evidence, ruling: _Ruling) -> _Ruling:
    """A baseline near the end of the range leaves no room to cross a bound.

    For most measures no arm could then be worse by that much. But one that disagrees with a log can still do anything.
    """
    if evidence.measure.name not in RECORDED_MEASURES or evidence.measure.illegal_scores is None:
        return ruling
    worst = evidence.against_the_lowest()
    if worst is None or worst.value is None or not worst.rule.passes(worst.value, worst.value):
        return ruling
    return _Ruling("broken", sentences.nothing_to_lose(evidence), _undecided(evidence, [worst]))


def _standing_of_judge(evidence: Evidence) -> Standing | None:
    """It is corrected only if every claim that the gate may rest on is."""
    if evidence.measure.judge is None:
        return None
    found = {claim.judge for claim in (evidence.claim(), *evidence.claims(at_worst=True))}
    return "corrected" if found == {"corrected"} else "unchecked"


def _on_a_judges_word(evidence: Evidence, ruling: _Ruling) -> _Ruling:
    """Where checks are to come it samples to the last round, since the corrected gate will need those samples."""
    if evidence.untouched or ruling.verdict == "broken":
        return ruling
    judge = evidence.measure.judge
    undecided = evidence.positions if judge and judge.table else ruling.undecided
    if evidence.gate.trust_judge:
        return replace(ruling, undecided=undecided)
    reason = sentences.lacks_checks(evidence, ruling.reason)
    return _Ruling("inconclusive", reason, undecided, ruling.interval, blocks_anyway=ruling.verdict == "fail")


def _unusable(evidence: Evidence, written: Claim) -> _Ruling | None:
    if not evidence.sides[0].models:
        return _Ruling("broken", Reason("every model was left out of the mean"))
    unusable, allowed = evidence.most_unusable(), evidence.gate.max_unusable
    if unusable.share <= allowed:
        return None
    # A few bad replies in a small round may be chance, and must not make the gate flaky.
    certain = wilson(unusable.share * unusable.worth, unusable.worth, written.rule.level)[0] > allowed
    return _Ruling(
        "broken", sentences.too_unusable(evidence, unusable), () if certain else evidence.positions
    )


def _on_scores(evidence: Evidence, written: Claim) -> _Ruling:
    seen, worst = [written], list(evidence.claims(at_worst=True))
    # A change in a measure with `when` must not shrink to the positions at which both sides have a score.
    if evidence.gate.is_change and evidence.measure.conditional:
        seen += evidence.claims(at_worst=False, of_all_samples=True)
        worst += evidence.claims(at_worst=True, of_all_samples=True)
    missing = list(evidence.missing)
    if not missing:
        worst = seen
    elif evidence.gate.each and evidence.gate.is_change:
        worst += seen  # the baseline's unusable replies, given the worst score, could hide a fall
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
    judged = [*evidence.claims(at_worst=True), *(claim for claim in worst if claim is written)]
    ends = [end for claim in judged for end in claim.interval or ()]
    # The end that no bound is held against stays where the scores put it, so that the interval holds the value.
    low, high = written.interval or possible_values(evidence.gate, written.arm.range)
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
