"""Whether a reply's actions are the wanted ones: each of them once, in any order, and no other."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from tabia.actions import Action, has_values, same, without_nulls
from tabia.files.positions import Position

Wanted = TypeVar("Wanted")


def _pair_off(
    actions: Sequence[Action], wanted: Sequence[Wanted], fits: Callable[[Action, Wanted], bool]
) -> bool:
    if len(actions) != len(wanted):
        return False
    if len(actions) == 1:
        return fits(actions[0], wanted[0])
    from scipy.optimize import linear_sum_assignment

    # An action may fit several, so giving each the first that it fits could miss a pairing.
    table = [[fits(action, one) for one in wanted] for action in actions]
    return all(
        table[row][column] for row, column in zip(*linear_sum_assignment(table, maximize=True), strict=True)
    )


def _fits_call(value: object, pattern: object) -> bool:
    """As `has_values`, but a null stands for an argument that is left out."""
    if isinstance(value, dict) and isinstance(pattern, dict):
        return all(_fits_call(value.get(key), wanted) for key, wanted in pattern.items())
    return same(value, pattern)


def are_answers(actions: Sequence[Action], position: Position) -> bool:
    fits = has_values if "answer" in position.hidden else _fits_call
    return _pair_off(
        actions, position.answers or [], lambda action, ways: any(fits(action, way) for way in ways)
    )


def are_same(actions: Sequence[Action], recorded: Sequence[Action]) -> bool:
    return _pair_off(
        actions, recorded, lambda action, other: same(without_nulls(action), without_nulls(other))
    )


def are_same_types(actions: Sequence[Action], recorded: Sequence[Action]) -> bool:
    return _pair_off(actions, recorded, lambda action, other: action["type"] == other["type"])
