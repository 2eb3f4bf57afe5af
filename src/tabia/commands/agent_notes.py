"""Warnings about tools and conversations: how arms' tools differ, and settings that seem not to do their job."""

from collections.abc import Iterator, Sequence

from tabia.files.arms import Arm
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.files.renaming import key_of
from tabia.files.tool_changes import ToolChange, tool_changes
from tabia.gates.reach import AS_RECORDED, reach
from tabia.text import listed, printable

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


def tools_sentence(baseline: Arm, arm: Arm, positions: Sequence[Position]) -> str | None:
    """None if their tools are the same."""

    def named(change: ToolChange) -> str:
        if change.kind == "renamed":
            return f"{'.'.join([*change.place[:-1], change.old])} → {change.new}"
        return ".".join(change.place)

    found, parts = tool_changes(baseline, arm, positions), []
    for heading, words in _HEADINGS.items():
        if names := [named(one) for one in found.changes if (one.kind, bool(one.place[1:])) == heading]:
            parts.append(f"{words}: {listed(names, 8)}.")
    if found.missing:
        entries = ", ".join(f"{old}: {new}" for old, new in found.missing.items())
        parts.append(f"If only the names are new, add 'renamed: {{{entries}}}' to {arm}.")
    return (
        printable(" ".join([f"The tools of {arm.name} differ from those of {baseline.name}.", *parts]))
        if parts
        else None
    )


def _tools_differ(eval: Eval) -> Iterator[str]:
    pairs = dict.fromkeys((sides.baseline, sides.arm) for sides in [*eval.compare, *eval.gates])
    for baseline, arm in pairs:
        if baseline and (sentence := tools_sentence(eval.arm(baseline), eval.arm(arm), eval.suite.positions)):
            yield sentence


def _tools_not_sent(eval: Eval) -> Iterator[str]:
    arms = [
        arm.name for arm in eval.arms if not (arm.offers_tools or "mode" in arm.file.reply.model_fields_set)
    ]
    if arms and any(position.tools for position in eval.suite.positions):
        yield f"The positions' tools are not sent under {listed(arms)}; that takes 'reply: {{mode: tool}}'."


def _idle_settings(arm: Arm, positions: Sequence[Position]) -> Iterator[str]:
    """An arm's own tools were checked with its file. Those of its builder or of the positions are known only now."""
    if not (arm.file.lookups or arm.file.renamed):
        return
    offered = {kind for position in positions for kind in arm.contract_for(position)}
    if idle := [
        key_of(old) for old in arm.renaming.names if offered and arm.renaming.name(old[0]) not in offered
    ]:
        yield f"{arm}: 'renamed' has {listed(idle)}, but no position is offered such a tool; is it misspelt?"
    if lookups := arm.file.lookups:
        if idle := [name for name in lookups.names if name not in offered]:
            yield f"{arm}: 'lookups' has {listed(idle)}, but no position is offered such a tool; is it misspelt?"
        calls = [one.call for position in positions for one in position.results]
        if lookups.tools and not lookups.command and not any(map(arm.looks_up, calls)):
            yield f"No position has 'results' for the lookups of {arm.name}, so a sample that makes one is unreadable."


def _first_call_only(eval: Eval) -> Iterator[str]:
    arms = [arm.name for arm in eval.arms if arm.file.reply.calls == "many"]
    names = [name for name, own in eval.measures.items() if own.reads("action") and not own.reads("actions")]
    if arms and names:
        yield (
            f"Under {listed(arms)} a reply may make several calls, and {listed(names)} would miss all but the first, "
            "so it has no score there. Ask about 'actions', as in: actions | selectattr('type', 'eq', 'cancel') | list"
        )


def _recorded_out_of_reach(eval: Eval) -> Iterator[str]:
    if AS_RECORDED in eval.measure_names and AS_RECORDED not in eval.measures:
        for arm in eval.arms:
            lost = {
                p.id: found.why for p in eval.suite.positions if (found := reach(arm, p, AS_RECORDED)).never
            }
            if lost:
                yield (
                    f"The logged reply does not fit {arm.name} at {listed(list(lost), 3)}, so agreeing with it is "
                    f"not to be expected there: {listed(list(dict.fromkeys(lost.values())), 3)}."
                )


def agent_notes(eval: Eval) -> list[str]:
    """Call it while the arms' commands run."""
    return [
        *_tools_differ(eval),
        *_tools_not_sent(eval),
        *(note for arm in eval.arms for note in _idle_settings(arm, eval.suite.positions)),
        *_first_call_only(eval),
        *_recorded_out_of_reach(eval),
    ]
