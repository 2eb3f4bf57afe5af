"""A gate must be able to fail. This finds those that cannot, before any call."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import inf

from tabia.actions import ANSWER
from tabia.checks.reach import ACCURACY, AS_RECORDED, CODES, Reach, patterns_of, reach
from tabia.diagnostic import Diagnostic, Severity
from tabia.files.arms import Arm
from tabia.files.eval_checks import possible_values
from tabia.files.eval_file import WATCHED, Gate, MeasureEntry
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.files.tool_changes import tool_changes
from tabia.stats.sums import YES_OR_NO, Interval
from tabia.text import excerpt, listed

CANNOT_FAIL = "cannot-fail"
DIFFERENT_LOOKUPS = "different-lookups"
"""The code by which an arm can waive it."""


def different_lookups(baseline: Arm, arm: Arm, positions: Sequence[Position]) -> str | None:
    """A lookup that ends the sample hides the error that would follow it. A decision that is answered is never seen."""
    if not (baseline.file.lookups or arm.file.lookups) or arm.waiver(DIFFERENT_LOOKUPS, ""):
        return None
    for position in positions:
        old, new = (one.contract_as_logged(position) for one in (baseline, arm))
        shared = [{"type": kind} for kind in old if kind in new]
        for one, other in (baseline, arm), (arm, baseline):
            if names := [call["type"] for call in shared if one.looks_up(call) and not other.looks_up(call)]:
                return (
                    f"a call of {listed(names)} is a lookup under {one.name} and a decision under {other.name}, so "
                    "they are not measured at the same point. Give both the same 'lookups'. If they differ on "
                    f"purpose, add 'waive: {{{DIFFERENT_LOOKUPS}: <the reason>}}' to {arm}"
                )
    return None


def lost_name(measure: MeasureEntry, baseline: Arm, arm: Arm, positions: Sequence[Position]) -> str | None:
    """A measure that asks for a tool or an argument by its name never finds it under another."""
    code = CODES[WATCHED]
    if not any(map(measure.reads, ("action", "actions", "lookups"))) or arm.waiver(code, ""):
        return None
    source = f"{measure.source} {measure.when or ''}"
    for change in tool_changes(baseline, arm, positions):
        named = all(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", source) for name in change.place)
        if change.kind == "removed" and named:
            return (
                f"its measure asks about {'.'.join(change.place)}, which {baseline.name} has and {arm.name} does not. "
                f"If it has a new name, give that in the arm's 'renamed'. If {arm.name} is without it on purpose, "
                f"add 'waive: {{{code}: <the reason>}}' to {arm}"
            )
    return None


def unable_to_fail(eval: Eval) -> Iterator[Diagnostic]:
    """The first reason of each such gate. An arm that runs code may be asked for its tools."""
    by_id = {position.id: position for position in eval.suite.positions}

    @cache
    def reach_of(arm: str, position: str, measure: str) -> Reach:
        return reach(eval.arm(arm), by_id[position], measure)

    for gate in eval.gates:
        positions = eval.positions_of(gate)
        severity: Severity = "error"
        if problem := out_of_bounds(gate, eval.range_of(gate.measure) or (0, inf)):
            # Both ends of the range, and leave not to be decided: no slip for a narrower bound writes all three.
            if None not in (gate.min, gate.max) and gate.on_inconclusive == "warn":
                severity = "warning"
        elif measure := _matcher_behind(gate, eval):
            arms = [eval.arm(name) for name in (gate.arm, gate.baseline or gate.arm)]
            graded = [position for position in positions if patterns_of(position, measure)]
            reaches = [[reach_of(arm.name, position.id, measure) for position in graded] for arm in arms]
            problem = _of_patterns(gate, measure, arms, graded, reaches)
        if problem := problem or _of_recorded(gate, eval) or _of_arms(gate, eval):
            yield _cannot_fail(eval, gate, problem, severity)


def blind_to_decisions(eval: Eval) -> Iterator[Diagnostic]:
    """The same for the gates on decisions, and their incidents."""
    for gate in eval.decision_gates:
        baseline, arm = eval.arm(gate.baseline or gate.arm), eval.arm(gate.arm)
        positions = eval.positions_of(gate)
        problems = [
            different_lookups(baseline, arm, positions),
            _passed_off(baseline, arm, positions),
            *(_unbreakable(arm, position) for position in eval.suite.positions),
        ]
        yield from (_cannot_fail(eval, gate, problem) for problem in problems if problem)


def _cannot_fail(eval: Eval, gate: Gate, problem: str, severity: Severity = "error") -> Diagnostic:
    message = f"the gate {gate.title!r} cannot fail: {problem}"
    return Diagnostic(CANNOT_FAIL, None, eval.place_of_gate(gate), message, severity)


def _unbreakable(arm: Arm, incident: Position) -> str | None:
    code, calls = CODES[WATCHED], tuple(one for one in incident.never if one.get("type") != ANSWER)
    if not calls or arm.waiver(code, incident.id):
        return None
    found = reach(arm, replace(incident, watch=calls), WATCHED)
    if not found.never or arm.looks_up(calls[0]):
        return None
    return (
        f"no reply under {arm.name} can break the rule of the incident {incident.id}: {found.why}. Give "
        f"any new name in 'renamed', or add 'waive: {{{code}: <the reason>}}' to {arm}"
    )


def _passed_off(baseline: Arm, arm: Arm, positions: Sequence[Position]) -> str | None:
    """A tool that the baseline has too is no new name for another, and one that did not change has no new spelling."""
    old = [rule for step in baseline.renaming.steps for rule in step]
    new = [rule for step in arm.renaming.steps for rule in step if rule not in old]
    if arm.file.translate not in (None, baseline.file.translate) and all(
        baseline.contract_for(position) == arm.contract_for(position) for position in positions
    ):
        return f"{arm} has a new 'translate', but the same tools as {baseline.name}"
    for position in positions if new else ():
        before, after = baseline.contract_for(position), arm.contract_for(position)
        for rule in (one for one in new if one.target in before.keys() & after.keys()):
            was = baseline.renaming.back.contract({rule.target: before[rule.target]})
            if before[rule.target] == after[rule.target] or was.keys().isdisjoint(
                arm.contract_as_logged(position)
            ):
                return f"{arm} maps {rule.source} to {rule.target} in 'renamed', but {baseline.name} has that very tool"
    return None


def _matcher_behind(gate: Gate, eval: Eval) -> str | None:
    """The built-in measure whose patterns the gate rests on: its own, or `watched` where its measure reads that."""
    if own := eval.measures.get(gate.measure):
        watches = any(position.watch for position in eval.positions_of(gate))
        return WATCHED if watches and own.reads(WATCHED) else None
    return gate.measure if gate.measure in CODES else None


def _of_recorded(gate: Gate, eval: Eval) -> str | None:
    """A log may well hold a few calls that fit no tool. If all are such, the baseline has no agreement to lose."""
    if gate.measure != AS_RECORDED or gate.measure in eval.measures or not gate.is_change:
        return None
    baseline = eval.arm(gate.baseline or gate.arm)
    reaches = [
        reach(baseline, position, AS_RECORDED) for position in eval.positions_of(gate) if position.recorded
    ]
    if reaches and gate.max is None and all(found.never for found in reaches):
        return (
            f"the logged replies do not fit {baseline.name} at any of its positions: {reaches[0].why}. "
            f"If a tool or an argument has a new name, give that in the 'renamed' of {baseline}"
        )
    return None


def _of_arms(gate: Gate, eval: Eval) -> str | None:
    own = eval.measures.get(gate.measure)
    if gate.baseline is None or not (own or gate.measure in (WATCHED, ACCURACY)):
        return None
    sides = eval.arm(gate.baseline), eval.arm(gate.arm), eval.positions_of(gate)
    return different_lookups(*sides) or _passed_off(*sides) or (lost_name(own, *sides) if own else None)


def out_of_bounds(gate: Gate, limits: Interval) -> str | None:
    """Of a measure with that range."""
    lowest, highest = possible_values(gate, limits)
    if (gate.min is not None and gate.min > lowest) or (gate.max is not None and gate.max < highest):
        return None
    advice = (
        "write 1% as 0.01, or remove the gate" if limits == YES_OR_NO else "narrow it, or remove the gate"
    )
    return f"none of its bounds can be crossed, since the value is always from {lowest:g} to {highest:g}; {advice}"


def _of_patterns(
    gate: Gate,
    measure: str,
    arms: Sequence[Arm],
    positions: Sequence[Position],
    reaches: Sequence[Sequence[Reach]],
) -> str | None:
    """`arms` are the gate's arm and its baseline, and `reaches` has a row for each."""
    (arm, baseline), code = arms, CODES[measure]
    what = "watched action" if measure == WATCHED else "answer"
    if not positions:
        return (
            f"none of its positions has {'a' if measure == WATCHED else 'an'} {what}; name another 'measure'"
        )
    if gate.measure == measure and gate.max is None and all(found.always for found in reaches[0]):
        return f"every option is the {what} at each of its positions"
    # An answer that is out of reach counts against a lower bound on the arm, and needs no refusal there.
    watches = measure == WATCHED
    arm_matters = watches or gate.max is not None
    baseline_matters = gate.is_change and (watches or gate.min is not None)
    lost: dict[Arm, list[tuple[Position, Reach]]] = {arm: [], baseline: []}
    for position, now, before in zip(positions, *reaches, strict=True):
        if not arm.waiver(code, position.id):
            # Both spellings of an action may be listed, so only fewer patterns than before show a loss.
            if arm_matters and (now.never or now.reachable < before.reachable):
                lost[arm].append((position, now))
            elif baseline_matters and before.never and not baseline.waiver(code, position.id):
                lost[baseline].append((position, before))
    for under, places in lost.items():
        if places:
            first = places[0][1]
            pattern = next(p for p, obstacle in zip(first.patterns, first.obstacles, strict=True) if obstacle)
            return (
                f"no reply under {under.name} can match the {what} {excerpt(json.dumps(pattern, ensure_ascii=False))} "
                f"at {listed([position.id for position, _ in places], 3)}: {first.why}. If a tool or an argument "
                f"has a new name, give that in the arm's 'renamed', as in {{old_tool: new_tool}}. If {arm.name} "
                f"is without it on purpose, add 'waive: {{{code}: <the reason>}}' to {arm}"
            )
    return None
