"""A board as the plain data of positions and actions. Houses count from 1, in the order of sowing."""

from typing import Annotated, Literal, TypeVar

from pydantic import Field, ValidationError

from tabia.actions import Action
from tabia.data import Data, Invalid, Strict
from tabia.games.congkak.rules import Board, Rules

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
