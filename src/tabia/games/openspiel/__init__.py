"""OpenSpiel's two-player, turn-based games, as `openspiel:NAME(PARAMETERS)`."""

import json
import random
import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, Self

from pydantic import Field, model_validator

from tabia.actions import Action, Option, same
from tabia.data import Data, Strict
from tabia.errors import TabiaError
from tabia.games.openspiel import mcts
from tabia.games.openspiel.rules import (
    State,
    after,
    has_chance,
    is_cooperative,
    load_rules,
    moves,
    restore,
    view,
)
from tabia.games.openspiel.solver import Solver
from tabia.games.protocol import (
    SEATS,
    Bot,
    Drawing,
    Piece,
    PlayableGame,
    Row,
    Table,
    move_action,
    move_in,
    move_options,
)
from tabia.games.solution import Engine, Solve, tidy
from tabia.text import excerpt

SIMULATIONS = 100
"""Of the bot `mcts`."""


class _View(Strict):
    """OpenSpiel cannot work out the legal moves from what a player sees, so the state lists them."""

    player: Literal[0, 1]
    observation: str | None = None
    information_state: str | None = None
    moves: list[str] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.observation is None and self.information_state is None:
            raise ValueError("it needs an 'observation' or an 'information_state'")
        if len(set(self.moves)) < len(self.moves):
            raise ValueError("'moves' names a move twice")
        return self


def _diagram(title: str, text: str) -> Row:
    return Row(title, (Piece("diagram", text.strip("\n")),))


@dataclass(frozen=True)
class OpenSpielTable(Table):
    now: State
    """Never changed in place, and never a chance node."""
    seed: int

    @property
    def seat(self) -> int | None:
        return None if self.now.is_terminal() else int(self.now.current_player())

    @property
    def scores(self) -> tuple[float, float]:
        first, second = self.now.returns()
        return tidy(first, 6), tidy(second, 6)

    def state(self) -> Data:
        return view(self.now)

    def hidden(self) -> Data:
        return {"history": self.now.history()}

    def play(self, action: Action) -> "OpenSpielTable":
        given = move_in(action)
        for name, number in moves(self.now).items():
            if same(given, name):
                rng = random.Random(f"chance {self.seed} {len(self.now.history())}")
                return OpenSpielTable(after(self.now, number, rng), self.seed)
        raise ValueError(f"{excerpt(json.dumps(given, ensure_ascii=False), 60)} is not a legal move")

    def draw(self) -> Drawing:
        caption = "The game is over" if self.seat is None else f"{SEATS[self.seat]} to move"
        return Drawing((_diagram("", str(self.now)),), caption)


class OpenSpiel(PlayableGame):
    def __init__(self, name: str) -> None:
        self._name, self._rules = name, load_rules(name)
        self.cooperative = is_cooperative(self._rules)

    @property
    def deterministic(self) -> bool:  # type: ignore[override]
        return not has_chance(self._rules)

    @cached_property
    def bot_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("random", "mcts") if mcts.can_search(self._rules) else ("random",)

    def canonical(self, state: Data) -> Data:
        return _View.model_validate(state).model_dump(exclude_none=True)

    def options(self, state: Data) -> list[Option]:
        return move_options(state["moves"])

    def draw(self, state: Data) -> Drawing:
        shown = [key for key in ("observation", "information_state") if key in state]
        rows = tuple(_diagram(key.replace("_", " "), state[key]) for key in shown)
        return Drawing(rows, f"Player {state['player']} to move")

    def start(self, seed: int, rules: Data) -> OpenSpielTable:
        if rules:
            example = f"openspiel:{self._name.partition('(')[0]}({next(iter(rules))}=...)"
            raise ValueError(f"OpenSpiel's parameters are part of the game's name, as in {example}")
        first = after(self._rules.new_initial_state(), None, random.Random(f"chance {seed}"))
        return OpenSpielTable(first, seed)

    def bot(self, name: str) -> Bot | None:
        if not (found := re.fullmatch(r"mcts(?::([2-9]|[1-9][0-9]{1,6}))?", name)):
            return super().bot(name)
        if "mcts" not in self.bot_names:
            raise TabiaError(f"--player: openspiel:{self._name} has no bot {name!r}: {mcts.CANNOT_SEARCH}")
        return Bot(partial(self._searched_move, int(found[1] or SIMULATIONS)), reads_hidden=True)

    def _searched_move(self, simulations: int, known: Data, rng: random.Random) -> Action:
        state = restore(self._rules, known["history"])
        chosen = mcts.best_action(state, simulations, rng)
        return move_action(next(name for name, number in moves(state).items() if number == chosen))

    def restore(self, hidden: Data) -> Data:
        return view(restore(self._rules, hidden.get("history")))

    def solver(self, engine: Engine | None) -> AbstractContextManager[Solve]:
        if engine:
            raise ValueError("OpenSpiel's own algorithms solve it, so leave out --engine")
        return nullcontext(self._solver)

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._rules)
