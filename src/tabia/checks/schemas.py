"""Which logged calls an arm's tools can no longer express. Finding that takes no sample."""

from collections import defaultdict
from collections.abc import Iterator

from tabia.actions import RESPOND, Action, call_arguments, without_nulls
from tabia.diagnostic import Diagnostic, warning
from tabia.files.arms import Arm
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.files.renaming import key_of, places_in, places_of
from tabia.files.spelling import respelt
from tabia.replies.legality import faults_of
from tabia.text import counted, listed

_BECAUSE = {
    "enum": "no longer takes a logged value",
    "const": "no longer takes a logged value",
    "type": "has a narrower type",
}


def _logged_calls(position: Position) -> list[Action]:
    calls = [call for call in position.recorded if call != RESPOND]

    def noted(call: Action) -> Action:
        calls.append(call)
        return call

    respelt(position.messages or [], noted)
    return list(map(without_nulls, calls))


def _obstacles(arm: Arm, position: Position, call: Action) -> Iterator[str]:
    """A required argument that the call lacks is none: the model can give it."""
    try:
        written = arm.spelling(position).to(call)
    except ValueError:  # rendering says so
        return
    tool, contract = written["type"], arm.contract_for(position)
    if tool not in contract:
        yield f"there is no tool {tool}"
        return
    known = set(places_in({tool: contract[tool]}))
    listing = {place[:-1] for place in known}
    for place in places_of(written):
        if place not in known and (place[:-1] in listing or not place[2:]):
            yield f"there is no argument {key_of(place)}"
    for fault in faults_of(call_arguments(written), contract[tool].parameters or {}):
        if fault.validator not in ("required", "additionalProperties"):
            key = key_of((tool, *(step for step in fault.absolute_path if isinstance(step, str))))
            yield f"{key} {_BECAUSE.get(fault.validator, f'has a tighter {fault.validator}')}"


def inexpressible(eval: Eval) -> Iterator[Diagnostic]:
    """Those that the baseline could not express either are old news."""
    pairs = dict.fromkeys(
        (one.baseline, one.arm) for one in [*eval.compare, *eval.gates, *eval.decision_gates]
    )
    for baseline, arm in ((eval.arm(old), eval.arm(new)) for old, new in pairs if old):
        if (baseline.reader == arm.reader and not arm.builder) or not (
            baseline.offers_tools and arm.offers_tools
        ):
            continue
        where = defaultdict[str, dict[str, None]](dict)
        for position in (one for one in eval.suite.positions if one.options is None):
            for call in _logged_calls(position):
                if (found := list(_obstacles(arm, position, call))) and not any(
                    _obstacles(baseline, position, call)
                ):
                    for why in found:
                        where[why][position.id] = None
        if where:
            reasons = [
                f"{why} ({counted(len(ids), 'position')}, such as {next(iter(ids))})"
                for why, ids in where.items()
            ]
            yield warning(
                "inexpressible",
                f"Under {arm.name}, some logged calls cannot be made: {listed(reasons, 8)}.",
                arm.name,
            )
