"""Warnings that an eval's files give, beside those that the samples alone show."""

import json
from collections.abc import Iterator
from dataclasses import replace

from tabia.commands.agent_notes import agent_notes
from tabia.commands.chance_notes import chance_notes
from tabia.commands.lint.fields import differs
from tabia.files.arms import Arm
from tabia.files.eval_file import WATCHED
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.games.solution import LOSS
from tabia.games.solving import estimate_note
from tabia.gates.can_fail import unfailable
from tabia.gates.reach import CODES, reach
from tabia.measures.tally import Side, Tally
from tabia.text import counted, listed, quoted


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
