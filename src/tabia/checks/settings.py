"""Checks of an eval's settings: how its arms' tools differ, and what seems not to do its job."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tabia.actions import RESPOND, Action, call_arguments, without_nulls
from tabia.checks.reach import AS_RECORDED, reach
from tabia.diagnostic import Diagnostic, warning
from tabia.files.arms import Arm, restated
from tabia.files.documents import shown_path
from tabia.files.drafting import drafted
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.files.renaming import Renaming, key_of, place_of, places_in, places_of
from tabia.files.spelling import respelt
from tabia.files.tool_changes import ToolChange, tool_changes
from tabia.replies.legality import faults_of
from tabia.text import counted, listed, printable, quoted

_HEADINGS = {
    ("added", False): "Added",
    ("removed", False): "Removed",
    ("renamed", False): "Renamed",
    ("added", True): "Arguments added",
    ("removed", True): "Arguments removed",
    ("renamed", True): "Arguments renamed",
    ("changed", True): "Arguments changed",
    ("changed", False): "Changed",
    ("reworded", False): "Described otherwise",
    ("reworded", True): "Arguments described otherwise",
}
"""By the kind of change, and whether it is an argument's."""

_BECAUSE = {
    "enum": "no longer takes a logged value",
    "const": "no longer takes a logged value",
    "type": "has a narrower type",
}


def tools_sentence(baseline: Arm, arm: Arm, positions: Sequence[Position]) -> str | None:
    """None if their tools are the same."""

    def named(change: ToolChange) -> str:
        if change.kind == "renamed":
            return f"{'.'.join([*change.place[:-1], change.old])} → {change.new}"
        return ".".join(change.place)

    changes, parts = tool_changes(baseline, arm, positions), []
    for heading, words in _HEADINGS.items():
        if names := [named(one) for one in changes if (one.kind, bool(one.place[1:])) == heading]:
            parts.append(f"{words}: {listed(names, 8)}.")
    if drafted(baseline, arm, positions[0]):
        parts.append(f"{arm} seems to lack a 'renamed', which `tabia show --diff` drafts.")
    lead = f"The tools of {arm.name} differ from those of {baseline.name}."
    return printable(" ".join([lead, *parts])) if parts else None


def _compared_arms(eval: Eval) -> list[tuple[Arm, Arm]]:
    """Each baseline with its arm, once."""
    pairs = dict.fromkeys(
        (one.baseline, one.arm) for one in [*eval.compare, *eval.gates, *eval.decision_gates]
    )
    return [(eval.arm(baseline), eval.arm(arm)) for baseline, arm in pairs if baseline]


def tools_differ(eval: Eval) -> Iterator[Diagnostic]:
    for baseline, arm in _compared_arms(eval):
        if sentence := tools_sentence(baseline, arm, eval.suite.positions):
            yield warning("tools-differ", sentence, arm.name)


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
    """Logged calls that an arm's tools can no longer express. Those that the baseline could not are old news."""
    for baseline, arm in _compared_arms(eval):
        same_tools = baseline.reader == arm.reader and not arm.builder
        if same_tools or not (baseline.offers_tools and arm.offers_tools):
            continue
        where = defaultdict[str, dict[str, None]](dict)
        for position in (one for one in eval.suite.positions if one.options is None):
            for call in _logged_calls(position):
                found = list(_obstacles(arm, position, call))
                if found and not any(_obstacles(baseline, position, call)):
                    for why in found:
                        where[why][position.id] = None
        if where:
            reasons = [
                f"{why} ({counted(len(ids), 'position')}, such as {next(iter(ids))})"
                for why, ids in where.items()
            ]
            told = f"Under {arm.name}, some logged calls cannot be made: {listed(reasons, 8)}."
            yield warning("inexpressible", told, arm.name)


def tools_not_sent(eval: Eval) -> Iterator[Diagnostic]:
    arms = [
        arm.name for arm in eval.arms if not (arm.offers_tools or "mode" in arm.file.reply.model_fields_set)
    ]
    if arms and any(position.tools for position in eval.suite.positions):
        told = f"The positions' tools are not sent under {listed(arms)}; that takes 'reply: {{mode: tool}}'."
        yield warning("tools-not-sent", told)


def idle_settings(eval: Eval) -> Iterator[Diagnostic]:
    for arm in eval.arms:
        for told in _idle_settings(arm, eval.suite.positions):
            yield warning("idle-setting", told, arm.name)


def _idle_settings(arm: Arm, positions: Sequence[Position]) -> Iterator[str]:
    """An arm's own tools were checked with its file. Those of its builder or of the positions are known only now."""
    if not (arm.file.lookups or arm.file.renamed):
        return
    offered = {kind for position in positions for kind in arm.contract_for(position)}
    own = Renaming.of(arm.file.renamed)
    if idle := [key for key in arm.file.renamed if offered and own.place(place_of(key))[0] not in offered]:
        yield f"{arm}: 'renamed' has {listed(idle)}, but no position is offered such a tool; is it misspelt?"
    if lookups := arm.file.lookups:
        if idle := [name for name in lookups.names if name not in offered]:
            yield f"{arm}: 'lookups' has {listed(idle)}, but no position is offered such a tool; is it misspelt?"
        calls = [one.call for position in positions for one in position.results]
        if lookups.tools and not lookups.command and not any(map(arm.looks_up, calls)):
            yield f"No position has 'results' for the lookups of {arm.name}, so a sample that makes one is unreadable."


def idle_edits(eval: Eval) -> Iterator[Diagnostic]:
    for arm in eval.arms:
        for at, edit in enumerate(arm.file.edit):
            without, with_it = (restated(arm, edit=arm.file.edit[:end]) for end in (at, at + 1))
            if all(without.render(position) == with_it.render(position) for position in eval.suite.positions):
                told = f"edit: {quoted(edit.find, 60)} is in no message; copy the words from `tabia show`"
                yield Diagnostic("idle-edit", None, str(arm), told, "error")


def first_call_only(eval: Eval) -> Iterator[Diagnostic]:
    arms = [arm.name for arm in eval.arms if arm.file.reply.calls == "many"]
    names = [name for name, own in eval.measures.items() if own.reads("action") and not own.reads("actions")]
    if arms and names:
        yield warning(
            "first-call-only",
            f"Under {listed(arms)} a reply may make several calls, and {listed(names)} would miss all but the first, "
            "so it has no score there. Ask about 'actions', as in: actions | selectattr('type', 'eq', 'cancel') | list",
        )


def recorded_out_of_reach(eval: Eval) -> Iterator[Diagnostic]:
    if not eval.only_decisions and AS_RECORDED in eval.measure_names and AS_RECORDED not in eval.measures:
        for arm in eval.arms:
            lost = {
                p.id: found.why for p in eval.suite.positions if (found := reach(arm, p, AS_RECORDED)).never
            }
            if lost:
                yield warning(
                    "unmatched-recorded",
                    f"The logged reply does not fit {arm.name} at {listed(list(lost), 3)}, so agreeing with it is "
                    f"not to be expected there: {listed(list(dict.fromkeys(lost.values())), 3)}.",
                )


def lookups_are_counted(eval: Eval) -> Iterator[Diagnostic]:
    arms = [arm.name for arm in eval.arms if arm.file.lookups]
    if arms and any(model.probabilities for model in eval.models):
        told = f"An arm with lookups has no probabilities, so the samples under {listed(arms)} are counted."
        yield warning("counted-samples", told)


def stopping(eval: Eval) -> Iterator[Diagnostic]:
    if len(eval.rounds) > 1:
        yield warning(
            "stopping",
            "Sampling stops when the gates are decided. Their intervals allow for that; those of the rates and "
            "changes do not, so quote these from a run with a fixed number of samples.",
        )


def accepted_edited(eval: Eval) -> Iterator[Diagnostic]:
    if eval.accepted and eval.accepted.instead:
        told = f"{shown_path(eval.accepted.folder)} is not as `tabia accept` left it, so the baseline is that of "
        yield warning(
            "accepted-edited",
            f"{told}{eval.accepted.instead}. If the verdict is what you meant, accept again.",
        )
