"""The rules of Congkak, and its board as the plain data of positions, in which houses count from 1."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, TypeVar

from pydantic import Field, ValidationError

from tabia.actions import Action
from tabia.data import Data, Invalid, Strict

Board = tuple[int, ...]


class Rules(Strict):
    houses: int = Field(default=7, ge=1, le=20, strict=True)
    """On each side."""
    seeds: int = Field(default=7, ge=1, le=20, strict=True)
    """In each house at the start."""
    relay: bool = Field(default=True, strict=True)
    """Whether a last seed that falls on other seeds picks them all up and sows on."""
    ending: Literal["pass", "sweep"] = "pass"
    """When one side is empty: its player passes, or the other takes what is left and the game ends."""


class Sown(NamedTuple):
    board: Board
    """Still as the mover sees it."""
    again: bool
    """Whether the mover is to move again, because of the store or because the opponent must pass."""
    relays: int
    captured: int


@dataclass(frozen=True)
class Step:
    """One thing that the mover's hand did."""

    kind: Literal["lift", "drop", "capture", "sweep"]
    pit: int
    hand: int
    board: Board


def opening(rules: Rules) -> Board:
    return (*[rules.seeds] * rules.houses, 0) * 2


def turned(board: Board) -> Board:
    """The board as the other player sees it."""
    half = len(board) // 2
    return board[half:] + board[:half]


def moves(board: Board) -> list[int]:
    """The mover's houses that hold seeds, from 0. A game is over when the player to move has none."""
    return [house for house in range(len(board) // 2 - 1) if board[house]]


def stores(board: Board) -> tuple[int, int]:
    return board[len(board) // 2 - 1], board[-1]


def sow(board: Board, house: int, rules: Rules, steps: list[Step] | None = None) -> Sown:
    """Play one of `moves(board)`, noting each step if given a list.

    A relay cannot cycle: the hand only goes forward, and every lap leaves a seed in the store for good.
    """
    pits = list(board)
    store = rules.houses
    ring = len(pits) - 1  # the opponent's store comes last, and is left out
    at, relays = house, 0
    while True:
        hand, pits[at] = pits[at], 0
        if steps is not None:
            steps.append(Step("lift", at, hand, tuple(pits)))
        for left in reversed(range(hand)):
            at = (at + 1) % ring
            pits[at] += 1
            if steps is not None:
                steps.append(Step("drop", at, left, tuple(pits)))
        if at == store or pits[at] == 1 or not rules.relay:
            break
        relays += 1

    captured = 0
    opposite = 2 * store - at
    if at < store and pits[at] == 1 and pits[opposite]:
        captured = 1 + pits[opposite]
        pits[store] += captured
        pits[at] = pits[opposite] = 0
        if steps is not None:
            steps.append(Step("capture", at, 0, tuple(pits)))

    mine, theirs = sum(pits[:store]), sum(pits[store + 1 : ring])
    if rules.ending == "sweep" and bool(mine) != bool(theirs):
        pits = [*[0] * store, pits[store] + mine, *[0] * store, pits[ring] + theirs]
        if steps is not None:
            steps.append(Step("sweep", store if mine else ring, 0, tuple(pits)))
        return Sown(tuple(pits), False, relays, captured)
    return Sown(tuple(pits), mine > 0 and (at == store or theirs == 0), relays, captured)


def naive_store(board: Board, house: int) -> int:
    """The store after a move by the one-line rule, which ignores relays and captures."""
    store = len(board) // 2 - 1
    return board[store] + (house + board[house] + store + 1) // (2 * store + 1)


Seeds = Annotated[int, Field(ge=0, le=1000, strict=True)]
Model = TypeVar("Model", bound=Strict)


class State(Strict):
    my_houses: list[Seeds] = Field(min_length=1, max_length=20)
    my_store: Seeds
    opponent_houses: list[Seeds]
    opponent_store: Seeds
    relay: bool = Field(default=True, strict=True)
    ending: Literal["pass", "sweep"] = "pass"


def checked(model: type[Model], data: Data) -> Model:
    """Raises ValueError with one line about the first fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise ValueError(Invalid.of(error)) from None


def canonical(data: Data) -> Data:
    state = checked(State, data)
    if len(state.my_houses) != len(state.opponent_houses):
        raise ValueError("both sides must have the same number of houses")
    if not any(state.my_houses):
        raise ValueError("my_houses are all empty, so there is no move to make")
    if state.ending == "sweep" and not any(state.opponent_houses):
        raise ValueError("opponent_houses are all empty, so with the sweep ending the game is over")
    return state.model_dump()


def state_of(board: Board, rules: Rules) -> Data:
    return {
        "my_houses": list(board[: rules.houses]),
        "my_store": board[rules.houses],
        "opponent_houses": list(board[rules.houses + 1 : -1]),
        "opponent_store": board[-1],
        "relay": rules.relay,
        "ending": rules.ending,
    }


def board_of(state: Data) -> tuple[Board, Rules]:
    board = (*state["my_houses"], state["my_store"], *state["opponent_houses"], state["opponent_store"])
    return board, Rules(houses=len(state["my_houses"]), relay=state["relay"], ending=state["ending"])


def action_of(house: int) -> Action:
    return {"type": "sow", "house": house + 1}
