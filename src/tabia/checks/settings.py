"""Checks of an eval's settings: how its arms' tools differ, and what seems not to do its job."""

from collections.abc import Iterator, Sequence

from tabia.checks.reach import AS_RECORDED, reach
from tabia.diagnostic import Diagnostic, warning
from tabia.files.arms import Arm, restated
from tabia.files.documents import shown_path
from tabia.files.drafting import drafted
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.files.renaming import Renaming, place_of
from tabia.files.tool_changes import ToolChange, tool_changes
from tabia.text import listed, printable, quoted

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

    changes, parts = tool_changes(baseline, arm, positions), []
    for heading, words in _HEADINGS.items():
        if names := [named(one) for one in changes if (one.kind, bool(one.place[1:])) == heading]:
            parts.append(f"{words}: {listed(names, 8)}.")
    if drafted(baseline, arm, positions[0]):
        parts.append(f"{arm} seems to lack a 'renamed', which `tabia show --diff` drafts.")
    return (
        printable(" ".join([f"The tools of {arm.name} differ from those of {baseline.name}.", *parts]))
        if parts
        else None
    )


def tools_differ(eval: Eval) -> Iterator[Diagnostic]:
    pairs = dict.fromkeys(
        (sides.baseline, sides.arm) for sides in [*eval.compare, *eval.gates, *eval.decision_gates]
    )
    for baseline, arm in pairs:
        if baseline and (sentence := tools_sentence(eval.arm(baseline), eval.arm(arm), eval.suite.positions)):
            yield warning("tools-differ", sentence, arm)


def tools_not_sent(eval: Eval) -> Iterator[Diagnostic]:
    arms = [
        arm.name for arm in eval.arms if not (arm.offers_tools or "mode" in arm.file.reply.model_fields_set)
    ]
    if arms and any(position.tools for position in eval.suite.positions):
        told = f"The positions' tools are not sent under {listed(arms)}; that takes 'reply: {{mode: tool}}'."
        yield warning("tools-not-sent", told)


def idle_settings(eval: Eval) -> Iterator[Diagnostic]:
    for arm in eval.arms:
        yield from (
            warning("idle-setting", told, arm.name) for told in _idle_settings(arm, eval.suite.positions)
        )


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
