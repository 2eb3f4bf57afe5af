"""Warnings that an eval's files give, whatever the samples say."""

from collections.abc import Iterator

from tabia.actions import matches
from tabia.files.evals import Eval
from tabia.text import counted, listed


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


def _unreachable(eval: Eval) -> Iterator[str]:
    """A watched action that cannot be taken gives a perfect rate."""
    watched = {
        position.id: {
            option.action["type"] for option in position.options if matches(option.action, position.watch)
        }
        for position in eval.suite.positions
        if position.watch and position.options
    }
    if never := [name for name, kinds in watched.items() if not kinds]:
        yield f"The watched action matches no option at {listed(never)}, so no legal reply counts as watched there."
    kinds = {kind for found in watched.values() for kind in found}
    kinds |= {
        p["type"]
        for at in eval.suite.positions
        if not at.options
        for p in at.watch
        if isinstance(p.get("type"), str)
    }
    for arm in eval.arms:
        reply = arm.file.reply
        if arm.file.contract and reply.mode in ("schema", "tool") and not arm.parser:
            for kind in sorted(kinds - {*arm.file.contract, (reply.no_call or {}).get("type")}):
                yield f"The contract of {arm.name} has no {kind!r}, so the watched action cannot be taken under it."


def _stopping(eval: Eval) -> Iterator[str]:
    if len(eval.rounds) > 1:
        yield (
            "Sampling stops when the gates are decided. Their intervals allow for that; those of the rates and "
            "changes do not, so quote these from a run with a fixed number of samples."
        )


def notes(eval: Eval) -> list[str]:
    return [*_twins(eval), *_selection(eval), *_unreachable(eval), *_stopping(eval)]
