"""Congkak, the Malay sowing game."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from tabia.actions import Action, Option, same
from tabia.data import Data
from tabia.games.congkak.rules import (
    Board,
    Rules,
    Step,
    action_of,
    board_of,
    canonical,
    checked,
    moves,
    naive_store,
    opening,
    sow,
    state_of,
    stores,
    turned,
)
from tabia.games.congkak.search import greedy_move, searched_move, winning_moves
from tabia.games.protocol import (
    SEATS,
    Bot,
    Drawing,
    Grade,
    Piece,
    PlayableGame,
    Prediction,
    Probe,
    Row,
    Table,
)
from tabia.text import counted, excerpt


def picture(
    board: Board,
    titles: tuple[str, str],
    caption: str,
    *,
    mover_on_top: bool = False,
    playable: Collection[int] = (),
    marked: int | None = None,
) -> Drawing:
    """`titles` name the bottom row, then the top. Seeds travel rightward below and leftward above."""
    half = len(board) // 2
    pieces = []
    for pit, seeds in enumerate(board):
        if pit % half == half - 1:
            pieces.append(Piece("store", seeds, "store", marked=pit == marked))
        else:
            action = action_of(pit) if pit in playable else None
            pieces.append(Piece("pit", seeds, str(pit % half + 1), marked=pit == marked, action=action))
    bottom, top = (pieces[half:], pieces[:half]) if mover_on_top else (pieces[:half], pieces[half:])
    return Drawing((Row(titles[1], tuple(reversed(top))), Row(titles[0], tuple(bottom))), caption)


def step_caption(step: Step) -> str:
    return {
        "lift": f"Picks up {counted(step.hand, 'seed')}",
        "drop": f"{counted(step.hand, 'seed')} in hand" if step.hand else "The last seed",
        "capture": "Captures the last seed and those opposite",
        "sweep": "One side is empty: the other keeps what is left",
    }[step.kind]


# Beyond these, an exact search is too slow to run whenever a suite is loaded.
MOST_SEEDS_IN_HOUSES = 16
MOST_HOUSES = 7


def tempting_move(board: Board) -> int:
    """The move that stores most if relays and captures are ignored; of several, the nearest to the store."""
    return max(reversed(moves(board)), key=lambda house: naive_store(board, house))


def thrown_win(state: Data) -> Grade:
    """In both labels some move wins and some does not. In a target the tempting move is one that does not."""
    board, rules = board_of(state)
    tempting = tempting_move(board)
    watch = (action_of(tempting),)
    if sum(board) - sum(stores(board)) > MOST_SEEDS_IN_HOUSES or rules.houses > MOST_HOUSES:
        return Grade(None, watch)
    winning = winning_moves(board, rules)
    if not winning or winning == moves(board):
        return Grade(None, watch)
    label = "control" if tempting in winning else "target"
    return Grade(label, watch, hidden={"answer": [action_of(house) for house in winning]})


HOW_TO_PLAY = """\
Pick a house of yours. Its seeds are sown one by one, anticlockwise, into every house and your own store.
If the last seed falls in your store, move again.
If it falls on other seeds, on either side, pick them all up and sow on.
If it falls in an empty house of yours, it captures any seeds opposite. In any empty house, your turn ends.
A player with no seeds passes. When all houses are empty, the fuller store wins."""


@dataclass(frozen=True)
class CongkakTable(Table):
    rules: Rules
    board: Board
    """As `mover` sees it."""
    mover: int = 0

    @property
    def seat(self) -> int | None:
        return self.mover if moves(self.board) else None

    @property
    def scores(self) -> tuple[int, int]:
        return stores(turned(self.board) if self.mover else self.board)

    def state(self) -> Data:
        return state_of(self.board, self.rules)

    def play(self, action: Action) -> "CongkakTable":
        sown = sow(self.board, self._house(action), self.rules)
        if sown.again:
            return CongkakTable(self.rules, sown.board, self.mover)
        return CongkakTable(self.rules, turned(sown.board), 1 - self.mover)

    def draw(self) -> Drawing:
        caption = "The game is over" if self.seat is None else f"{SEATS[self.mover]} to move"
        return picture(self.board, SEATS, caption, mover_on_top=self.mover == 1, playable=moves(self.board))

    def steps(self, action: Action) -> list[Drawing]:
        steps: list[Step] = []
        sow(self.board, self._house(action), self.rules, steps)
        return [
            picture(step.board, SEATS, step_caption(step), mover_on_top=self.mover == 1, marked=step.pit)
            for step in steps
        ]

    def _house(self, action: Action) -> int:
        if action.get("type") != "sow" or action.keys() != {"type", "house"}:
            raise ValueError("the only action is to sow one house")
        for house in range(self.rules.houses):
            if same(action, action_of(house)):
                if not self.board[house]:
                    raise ValueError(f"house {house + 1} is empty")
                return house
        named = excerpt(json.dumps(action["house"]), 20)
        raise ValueError(f"there is no house {named}: the houses are 1 to {self.rules.houses}")


class Congkak(PlayableGame):
    deterministic = True
    probes: ClassVar[Mapping[str, Probe]] = {"thrown-win": thrown_win}
    predictions = (Prediction("store", "store_after", "naive_store", slices=("relay_or_capture",)),)
    bot_names = ("random", "greedy", "search:4")
    how_to_play = HOW_TO_PLAY

    def canonical(self, state: Data) -> Data:
        return canonical(state)

    def options(self, state: Data) -> list[Option]:
        board, rules = board_of(state)
        return [
            Option(
                action=action_of(house), name=f"Sow house {house + 1}", facts=_outcome(board, house, rules)
            )
            for house in moves(board)
        ]

    def facts(self, state: Data) -> Data:
        return {"seeds_in_houses": sum(state["my_houses"]) + sum(state["opponent_houses"])}

    def draw(self, state: Data) -> Drawing:
        board, _ = board_of(state)
        return picture(board, ("Me", "Opponent"), "My move", playable=moves(board))

    def start(self, seed: int, rules: Data) -> CongkakTable:
        chosen = checked(Rules, rules)
        return CongkakTable(chosen, opening(chosen))

    def bot(self, name: str) -> Bot | None:
        if name == "greedy":
            return _bot(greedy_move)
        if depth := re.fullmatch(r"search:([1-9][0-9]?)", name):
            return _bot(partial(searched_move, depth=int(depth[1])))
        return super().bot(name)


def _outcome(board: Board, house: int, rules: Rules) -> Data:
    sown = sow(board, house, rules)
    return {
        "store_after": sown.board[rules.houses],
        "naive_store": naive_store(board, house),
        "relays": sown.relays,
        "captured": sown.captured,
        "relay_or_capture": bool(sown.relays or sown.captured),
        "moves_again": sown.again,
    }


def _bot(choose: Callable[[Board, Rules], int]) -> Bot:
    return Bot(lambda state, rng: action_of(choose(*board_of(state))), deterministic=True)
