"""Which fields of `state` reach an arm's prompt, found by changing each and rendering again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from tabia.checks.audit.information import words
from tabia.data import Data, canonical_json
from tabia.errors import TabiaError
from tabia.files.arms import Arm
from tabia.files.positions import Position
from tabia.games import find_game
from tabia.models.protocol import Request

Visibility = Literal["shown", "partly", "facts", "options", "hidden", "unknown"]
Steps = tuple[str | int, ...]
T = TypeVar("T")

MOST_SPOTS = 50
"""A field is changed in at most so many spots, spread over the suite."""
_MOST_DERIVED = 15  # spots a field; a game's facts may take a search
_MOST_CRASHES = 3  # a field; each one costs a command a restart, or its whole timeout


@dataclass(frozen=True)
class Spot:
    """One value in one position's state."""

    position: Position
    steps: Steps
    value: Any


@dataclass(frozen=True)
class Field:
    name: str
    """Such as `state.creatures[].power`: the items of a list are one field."""
    spots: tuple[Spot, ...]
    values: tuple[Any, ...]
    """A few that it has somewhere, which code that checks its input is likely to accept."""

    def changes(self, spot: Spot) -> Iterator[Data]:
        """The spot's state with other values there."""
        tried = {canonical_json(spot.value)}
        for value in (*self.values, *_unlike(spot.value)):
            if (text := canonical_json(value)) not in tried:
                tried.add(text)
                yield _with(spot.position.state, spot.steps, value)


@dataclass(frozen=True)
class FieldReach:
    arm: str
    field: str
    reach: Visibility
    changed: int = 0
    """The spots in which another value gave another prompt, with options and facts left as they were."""
    tried: int = 0


def fields_of(positions: Sequence[Position]) -> list[Field]:
    spots = [Spot(p, steps, value) for p in positions if p.state for steps, value in _leaves(p.state, ())]
    containers = {_shape(spot.steps[:length]) for spot in spots for length in range(len(spot.steps))}
    by_name: dict[str, list[Spot]] = {}
    for spot in spots:
        shape = _shape(spot.steps)
        found = by_name.setdefault(re.sub(r"(\[\])+$", "", shape), [])
        # An empty list stands for its items only if no position has any.
        if shape not in containers or spot.value not in (None, [], {}):
            found.append(spot)
    return [
        Field(
            name, _spread(found, MOST_SPOTS), _spread([*{repr(s.value): s.value for s in found}.values()], 3)
        )
        for name, found in by_name.items()
        if found
    ]


def _shape(steps: Steps) -> str:
    return "state" + "".join(f".{step}" if isinstance(step, str) else "[]" for step in steps)


def _spread(items: Sequence[T], most: int) -> tuple[T, ...]:
    count = min(len(items), most)
    return tuple(items[index * len(items) // count] for index in range(count))


def _leaves(value: Any, steps: Steps) -> Iterator[tuple[Steps, Any]]:
    if value and isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, (*steps, step))
    else:
        yield steps, value


def _with(tree: Any, steps: Steps, value: Any) -> Any:
    if not steps:
        return value
    copy = tree.copy()
    copy[steps[0]] = _with(tree[steps[0]], steps[1:], value)
    return copy


def _unlike(value: Any) -> list[Any]:
    """Near values and far ones, since a prompt may round a number, compare it, or cut a text short."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value + 1, value - 1, 0, abs(value) * 10 + 1000]
    if isinstance(value, str):
        return [f"x{value}x", ""]
    if isinstance(value, list):
        return [["x"], [1]]
    return [{"x": 1}] if isinstance(value, dict) else ["x", 1]


def reach_of(arm: Arm, field: Field) -> FieldReach:
    """The arm must not shuffle: its order of options depends on the whole state."""
    changed = tried = crashes = 0
    for spot in field.spots:
        before, verdicts = arm.render(spot.position), set()
        for state in field.changes(spot):
            verdict = differs(arm, before, replace(spot.position, state=state))
            # A template fails only on what it reads. A command may check fields that it never prints.
            verdicts.add(True if verdict is None and not arm.builder else verdict)
            crashes += verdict is None and arm.builder is not None
            if True in verdicts or crashes == _MOST_CRASHES:
                break
        changed += True in verdicts
        tried += verdicts != {None}
        if crashes == _MOST_CRASHES:
            break
    reach: Visibility
    if changed:
        reach = "shown" if changed == tried else "partly"
    else:
        reach = _derived_reach(arm, field) if tried else "unknown"
    if reach == "hidden" and all(spot.position.messages for spot in field.spots):
        reach = _logged_reach(arm, field)
    return FieldReach(arm.name, field.name, reach, changed, tried)


def _logged_reach(arm: Arm, field: Field) -> Visibility:
    """A logged prompt stays as it is whatever the state, so it is searched for the field's values."""
    spelt = [" ".join(words(str(spot.value))) for spot in field.spots]
    prompts = (" ".join(words(arm.render(spot.position).text)) for spot in field.spots)
    if all(value and f" {value} " in f" {prompt} " for value, prompt in zip(spelt, prompts, strict=True)):
        # A word or a number may be there by chance.
        return "shown" if all(" " in value for value in spelt) else "unknown"
    # A game's state is in Tabia's form, and the harness that wrote the prompt had its own.
    return "unknown" if all(spot.position.game for spot in field.spots) else "hidden"


def differs(arm: Arm, before: Request, changed: Position) -> bool | None:
    """Whether the arm sends another request for the changed position; None if it cannot render that."""
    try:
        return arm.render(changed) != before
    except TabiaError:
        return None


def _derived_reach(arm: Arm, field: Field) -> Visibility:
    """Whether the prompt changes once the game has worked out options and facts for the changed state."""
    for spot in _spread(field.spots, _MOST_DERIVED):
        position = spot.position
        if position.game is None or position.state is None:
            continue
        game = find_game(position.game)
        before, facts = arm.render(position), game.facts(position.state)
        for changed in field.changes(spot):
            try:
                state = game.canonical(changed)
            except ValueError:
                continue
            # Only those that moved, or the position's own facts would be overwritten.
            moved = {key: value for key, value in game.facts(state).items() if value != facts.get(key)}
            if moved and differs(arm, before, replace(position, facts=position.facts | moved)):
                return "facts"
            options = tuple(game.options(state))
            if options != position.options and differs(arm, before, replace(position, options=options)):
                return "options"
    return "hidden"
