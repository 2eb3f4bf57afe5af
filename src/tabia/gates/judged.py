"""What a gate on an `ask` measure says of its judge."""

from dataclasses import replace

from tabia.gates.evidence import Evidence
from tabia.gates.sentences import Reason
from tabia.stats.correction import CAVEATS, Standing


def standing(evidence: Evidence) -> Standing | None:
    """It is corrected only if every claim that the gate may rest on is."""
    if evidence.measure.judge is None:
        return None
    found = {claim.judge for claim in (evidence.claim(), *evidence.claims(at_worst=True))}
    return "corrected" if found == {"corrected"} else "unchecked"


def with_caveat(reason: Reason, judge: Standing) -> Reason:
    caveat = CAVEATS[judge]
    return replace(
        reason,
        text=f"{reason.text}; {caveat}",
        brief=f"{reason.brief or reason.text}; {caveat}",
        hint="; ".join(filter(None, [reason.hint, caveat])),
    )


def lacks_checks(evidence: Evidence, passing: Reason) -> Reason:
    """For a gate that only the judge's word would pass, though its measure has checks of other samples."""
    name, judge = evidence.measure.name, evidence.measure.judge
    lack = f"{judge and judge.table} has no usable answers for some of what it rests on"
    hint = f"give them with tabia label EVAL --measure {name}"
    return Reason(f"by the judge's own answers {passing.text}, but {lack}; {hint}", lack, hint=hint)
