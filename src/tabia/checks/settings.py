"""Warnings that an eval's files give, beside those that the samples alone show."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from tabia.checks.fields import differs
from tabia.checks.gates import unfailable
from tabia.checks.reach import AS_RECORDED, CODES, reach
from tabia.files.arms import Arm
from tabia.files.eval_file import OUTCOME_MEASURES, USAGE_MEASURES, WATCHED
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.files.renaming import key_of
from tabia.files.tool_changes import ToolChange, tool_changes
from tabia.games.solution import LOSS
from tabia.games.solving import estimate_note
from tabia.measures.measure import Gap
from tabia.measures.tally import Side, Tally
from tabia.models.probabilities import MOST_LEFT_OUT
from tabia.sampling.probabilities import reads_words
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


def chance_notes(eval: Eval, tally: Tally | None) -> Iterator[str]:
    models = [model.name for model in eval.models if model.probabilities]
    if models and (arms := [arm.name for arm in eval.arms if arm.file.lookups]):
        yield f"An arm with lookups has no probabilities, so the samples under {listed(arms)} are counted."
    if tally is None:
        return
    main = dict.fromkeys([eval.headline or WATCHED, *(gate.measure for gate in eval.gates)])
    names = [
        name
        for name in main
        if not (
            reads_words(eval.measures[name])
            if name in eval.measures
            else name in (*USAGE_MEASURES, *OUTCOME_MEASURES)
        )
    ]
    arms = [arm.name for arm in eval.arms if not arm.file.lookups and arm.name in tally.arms]
    for model, name in product(models, names):
        scored = tally.samples.gaps[name] == Gap.NONE
        scored[[row for row, one in tally.samples.weighed.items() if name in one.scores]] = False
        left = {arm: np.count_nonzero(scored & tally.rows(Side((model,), arm))) for arm in arms}
        if total := sum(left.values()):
            yield (
                f"The chances do not decide {name} for {counted(int(total), 'sample')} of {model} under "
                f"{listed([arm for arm in arms if left[arm]])}, so the drawn replies are counted there. Over "
                f"{MOST_LEFT_OUT:.0%} lay in free text, or in arguments that no measure read when they were drawn."
            )


def _twins(eval: Eval) -> Iterator[str]:
    if twins := eval.suite.twins:
        pairs = listed([f"{twin} = {kept}" for twin, kept in twins])
        yield f"Twins count once, which leaves out {counted(len(twins), 'position')}: {pairs}."


def _selection(eval: Eval) -> Iterator[str]:
    for chosen in dict.fromkeys(eval.suite.selected_against):
        if chosen.arm in [arm.name for arm in eval.arms]:
            yield (
                f"These positions were selected against {chosen.model} under {chosen.arm}, for its errors there. "
                f"Its rates are higher than on positions in general, and any comparison is tilted against {chosen.arm}."
            )


def _out_of_reach(eval: Eval, tally: Tally | None) -> Iterator[str]:
    """A watched action that cannot be taken gives a perfect rate, and an answer that cannot be given the worst."""
    for measure in (name for name in CODES if name not in eval.measures):
        what = "watched action" if measure == WATCHED else "answer"
        places: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        ever: dict[str, bool] = {}
        for arm in eval.arms:
            reaches = {position.id: reach(arm, position, measure) for position in eval.suite.positions}
            by_reason: dict[str, list[str]] = {}
            for name, found in reaches.items():
                if found.never:
                    by_reason.setdefault(found.why, []).append(name)
                for pattern, obstacle in zip(found.patterns, found.obstacles, strict=True):
                    spelt = json.dumps(pattern, ensure_ascii=False)
                    ever[spelt] = ever.get(spelt, False) or found.never or not obstacle
            for why, names in by_reason.items():
                places.setdefault((why, tuple(names)), []).append(arm.name)
            unknown = any(found.patterns and not found.known for found in reaches.values())
            if tally and unknown and not tally.sums(Side(tuple(tally.models), arm.name), measure).total.any():
                yield (
                    f"No reply under {arm.name} matched the {what}, and Tabia cannot tell whether any could. "
                    "See that it is spelt as the arm's actions are."
                )
        for (why, ids), arms in places.items():
            yield f"No legal reply under {listed(arms)} can match the {what} at {listed(list(ids))}: {why}."
        for spelt in (spelt for spelt, reached in ever.items() if not reached):
            yield f"No legal reply under any arm can match the {what} {quoted(spelt)}; is it misspelt?"


def _losses(eval: Eval) -> Iterator[str]:
    solved = [position for position in eval.suite.positions if position.solution]
    if note := estimate_note(position.solution for position in solved):
        yield note
    if arms := [arm.name for arm in eval.arms if any(_prints_loss(arm, one) for one in solved[:20])]:
        yield f"The prompt of {listed(arms)} depends on the options' loss, so it may give the answer away."


def _prints_loss(arm: Arm, position: Position) -> bool:
    options = position.options or ()
    turned = (one.model_copy(update={"facts": one.facts | {LOSS: -1 - one.facts[LOSS]}}) for one in options)
    return differs(arm, arm.render(position), replace(position, options=tuple(turned))) is not False


def _stopping(eval: Eval) -> Iterator[str]:
    if len(eval.rounds) > 1:
        yield (
            "Sampling stops when the gates are decided. Their intervals allow for that; those of the rates and "
            "changes do not, so quote these from a run with a fixed number of samples."
        )


def notes(eval: Eval, tally: Tally | None = None) -> list[str]:
    """Call it while the arms' commands run."""
    reported = (f"{found}." for found in unfailable(eval) if not found.stops)
    return [
        *reported,
        *_twins(eval),
        *_selection(eval),
        *_out_of_reach(eval, tally),
        *agent_notes(eval),
        *chance_notes(eval, tally),
        *_losses(eval),
        *_stopping(eval),
    ]
