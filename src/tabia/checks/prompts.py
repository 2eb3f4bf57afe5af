"""Faults that show in what arms send."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from tabia.actions import Option, matches
from tabia.checks.fields import MOST_SPOTS, FieldReach, differs
from tabia.checks.reach import CODES, reach
from tabia.diagnostic import Diagnostic, warning
from tabia.errors import TabiaError
from tabia.files.arms import Arm
from tabia.files.eval_file import WATCHED
from tabia.files.evals import Eval
from tabia.files.positions import CONTROL, TARGET, Position
from tabia.games.solution import LOSS
from tabia.text import excerpt, listed

_UNSEEN = {
    "hidden": "is not in the prompt",
    "options": "is not printed; it only shapes the options",
    "facts": "is not printed; it only shapes the facts",
}
_WHOLE_NUMBER = re.compile(r"(?<!\w)(?<![0-9][.,])[0-9]{1,9}(?!\w|[.,][0-9])")
_MARK = 735_190_000  # added to a number, so that it can be found again in the prompt
_ORDERS_COMPARED = 8


def hidden_fields(reaches: Sequence[FieldReach]) -> Iterator[Diagnostic]:
    for each in reaches:
        if each.reach in _UNSEEN:
            yield Diagnostic("hidden-field", each.arm, each.field, _UNSEEN[each.reach])


def same_prompts(eval: Eval) -> Iterator[Diagnostic]:
    """Under an arm that shuffles, each sample has an order of its own; lint tries that arm unshuffled."""
    for arm in eval.arms:
        if arm.file.shuffle is False:
            yield from alike_prompts(arm, eval.suite.positions)


def alike_prompts(arm: Arm, positions: Sequence[Position]) -> Iterator[Diagnostic]:
    controls = {arm.render(p).identity: p.id for p in reversed(positions) if p.label == CONTROL}
    for target in positions if controls else ():
        if target.label == TARGET and (control := controls.get(arm.render(target).identity)):
            message = f"this target and the control {control!r} get the same prompt"
            yield Diagnostic("same-prompt", arm.name, target.id, message)


def same_requests(eval: Eval) -> Iterator[Diagnostic]:
    for first, second in combinations(eval.arms, 2):
        shuffled = first.file.shuffle is not False or second.file.shuffle is not False
        if (
            first.file.replicate == second.file.replicate
            and not first.model
            and all(
                first.render(position, index).identity == second.render(position, index).identity
                for index in range(_ORDERS_COMPARED if shuffled else 1)
                for position in eval.suite.positions
            )
        ):
            message = f"{first.name} and {second.name} send the same requests, and so share their samples"
            yield Diagnostic("same-requests", second.name, first.name, message, other_arm=first.name)


def unstable_prompt(arm: Arm, positions: Sequence[Position]) -> Diagnostic | None:
    """Starts the arm's own code afresh, and asks it again."""
    before = [(position, arm.render(position)) for position in positions[:MOST_SPOTS]]
    arm.close()
    for position, request in before:
        if arm.render(position) != request:
            message = "rendering it twice gave two prompts, so no field can be traced and no sample reused"
            return Diagnostic("unstable-prompt", arm.name, position.id, message)
    return None


def unprinted_names(arm: Arm, positions: Sequence[Position]) -> Iterator[Diagnostic]:
    """In the other modes the reply spells out the action, which then speaks for itself."""

    def renamed(position: Position) -> Position:
        options = (
            option.model_copy(update={"name": f"x{option.name}x"}) for option in position.options or ()
        )
        return replace(position, options=tuple(options))

    named = [p for p in positions if any(option.name for option in p.options or ())][:MOST_SPOTS]
    if (
        arm.file.reply.mode == "number"
        and named
        and all(differs(arm, arm.render(p), renamed(p)) is False for p in named)
    ):
        message = "the model picks an option by number, and is never told the options' names"
        yield Diagnostic("unnamed-option", arm.name, "options[].name", message)


def number_collisions(arm: Arm, positions: Sequence[Position], shuffled: bool) -> Iterator[Diagnostic]:
    if arm.file.reply.mode != "number":
        return
    for position in positions:
        if collision := _collision(arm, position, shuffled):
            option, number = collision
            about = excerpt(option.name or str(option.action), 60)
            message = f"the text of the option {about!r} has a {number}, which also numbers another option"
            yield Diagnostic("number-collision", arm.name, position.id, message)


def _collision(arm: Arm, position: Position, shuffled: bool) -> tuple[Option, int] | None:
    """Marks each number that could be taken for another option's, and looks for the marks in the prompt."""
    numbered = dict(enumerate(position.options or (), arm.file.reply.number_from))
    suspects: list[tuple[Option, int]] = []

    def marked(value: Any, own: int) -> Any:
        if isinstance(value, dict):
            return {key: marked(inner, own) for key, inner in value.items()}
        if isinstance(value, list):
            return [marked(inner, own) for inner in value]
        if isinstance(value, str):
            return _WHOLE_NUMBER.sub(lambda found: str(marked(int(found[0]), own)), value)
        if type(value) is int and abs(value) in numbered and (shuffled or abs(value) != own):
            suspects.append((numbered[own], abs(value)))
            return _MARK + len(suspects) - 1
        return value

    options = tuple(Option(**marked(option.model_dump(), own)) for own, option in numbered.items())
    if not suspects or len(options) == 1:
        return None
    try:
        text = arm.render(replace(position, options=options)).text
    except TabiaError:
        return suspects[0]  # it reads these numbers, and most likely to print them
    return next((suspect for index, suspect in enumerate(suspects) if str(_MARK + index) in text), None)


def out_of_reach(eval: Eval) -> Iterator[Diagnostic]:
    """A watched action that cannot be taken gives a perfect rate, and an answer that cannot be given the worst.

    A watch that matches no option is a fault of the position, and is found with those.
    """
    for position, (measure, code) in product(eval.suite.positions, CODES.items()):
        reaches = {
            arm.name: reach(arm, position, measure) for arm in eval.arms if measure not in eval.measures
        }
        # Each arm's own spelling may be listed, so only a pattern that none can match is likely a slip.
        by_none = any(map(all, zip(*(found.obstacles for found in reaches.values()), strict=True)))
        offered = measure != WATCHED or position.options is None
        for arm, found in reaches.items():
            if found.never and (
                offered or any(matches(o.action, found.patterns) for o in position.options or ())
            ):
                what = "watched action" if measure == WATCHED else "answer"
                yield Diagnostic(
                    code, arm, position.id, f"no reply can match the {what}: {found.why}", "warning"
                )
            elif position.options is None and found.reachable < len(found.patterns) and measure == WATCHED:
                message = f"no reply can match one of the watched actions: {found.why}"
                yield Diagnostic(code, arm, position.id, message, "warning" if by_none else "note")


def printed_losses(eval: Eval) -> Iterator[Diagnostic]:
    solved = [position for position in eval.suite.positions if position.solution][:20]
    if arms := [arm.name for arm in eval.arms if any(_prints_loss(arm, one) for one in solved)]:
        told = f"The prompt of {listed(arms)} depends on the options' loss, so it may give the answer away."
        yield warning("printed-loss", told)


def _prints_loss(arm: Arm, position: Position) -> bool:
    options = position.options or ()
    turned = (one.model_copy(update={"facts": one.facts | {LOSS: -1 - one.facts[LOSS]}}) for one in options)
    return differs(arm, arm.render(position), replace(position, options=tuple(turned))) is not False
