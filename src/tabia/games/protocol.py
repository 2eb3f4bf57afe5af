"""The classes that a game fills in. A `state` is what one player may see, as plain data."""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from tabia.actions import Action, Option, matches
from tabia.data import Data
from tabia.games.solution import Engine, Solve

SEATS = ("First player", "Second player")
"""What a table's drawings call its seats. A replay puts the players' names in their place."""


def move_action(name: str) -> Action:
    """For a game whose every move has a name, such as `e4`."""
    return {"type": "move", "move": name}


def move_options(names: Sequence[str]) -> list[Option]:
    """Where every name is the mover's mark and a number, as in `x3`, a reply may give the number alone."""
    marked = len({name[:1] for name in names}) == 1 and all(
        re.fullmatch(r"[xo][0-9]+", name) for name in names
    )
    return [
        Option(action=move_action(name), name=name, aliases=[name[1:]] if marked else []) for name in names
    ]


def legal_action(logged: Action | None, options: Sequence[Option] | None) -> Action | None:
    """A logged action as the rules spell it. None if it is none of the options."""
    named = (one for one in options or () if logged and matches(logged, [one.action, *one.aliased_actions]))
    return next((one.action for one in named), None)


def move_in(action: Action) -> object:
    """What such an action gives as its move's name."""
    if action.get("type") != "move" or action.keys() != {"type", "move"}:
        raise ValueError("the only action is to name one move")
    return action["move"]


@dataclass(frozen=True)
class Piece:
    kind: Literal["die", "pit", "store", "card", "text", "square", "diagram"]
    value: int | str | None
    """A die's face (None: hidden), the seeds in a pit or store, a card's stat line, the character that stands on
    a square (None: it is empty), or the text. A diagram is text that keeps its lines and columns."""
    label: str = ""
    note: str = ""
    marked: bool = False
    action: Action | None = None
    """The action that picking this piece stands for, where it is a legal one."""


@dataclass(frozen=True)
class Row:
    title: str
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class Drawing:
    rows: tuple[Row, ...]
    """From top to bottom."""
    caption: str = ""


@dataclass(frozen=True)
class Grade:
    """What a probe says of one state."""

    label: str | None
    """`target`, `control`, or None where the state is neither."""
    watch: tuple[Action, ...]
    hidden: Data = field(default_factory=dict)
    """The answers, for measures."""
    tags: tuple[str, ...] = ()


Probe = Callable[[Data], Grade]


@dataclass(frozen=True)
class Prediction:
    """Something that a model can foretell of its own move. All but `field` are keys of an option's facts."""

    field: str
    """Of the reply."""
    truth: str
    naive: str
    """What a simple rule foretells: the score to beat."""
    slices: tuple[str, ...] = ()
    """Facts that mark moves to be scored apart as well."""


@dataclass(frozen=True)
class Bot:
    choose: Callable[[Data, random.Random], Action]
    deterministic: bool = False
    reads_hidden: bool = False
    """Whether `choose` is given the table's `hidden()` too, to restore the game. It must not play on secrets."""

    def move(self, table: "Table", rng: random.Random) -> Action:
        return self.choose(table.state() | table.hidden() if self.reads_hidden else table.state(), rng)


class Game(ABC):
    """Enough of a game's rules for frozen positions."""

    probes: ClassVar[Mapping[str, Probe]] = {}
    needs_engine: ClassVar[bool] = False
    """Whether its solver is a program that the user names."""

    @abstractmethod
    def canonical(self, state: Data) -> Data:
        """The state in the one form that its twins share. Raises ValueError for an impossible one.

        Every other method is given states in this form.
        """

    @abstractmethod
    def options(self, state: Data) -> list[Option]:
        """Every legal action."""

    def facts(self, state: Data) -> Data:
        """Derived hints, shown only by an arm that prints them."""
        return {}

    def draw(self, state: Data) -> Drawing | None:
        return None

    def generate(self, seed: int) -> Iterator[Data]:
        """States that come up in seeded play, without end; none if the game cannot make any."""
        return iter(())

    def solver(self, engine: Engine | None) -> AbstractContextManager[Solve]:
        """What gives each option its loss, while the block lasts. Raises ValueError, saying why, if nothing can."""
        raise ValueError("it has no solver")

    def restore(self, hidden: Data) -> Data:
        """The state of a decision from another harness's log, of which only the moves so far are taken over."""
        raise ValueError("the game cannot restore a state from the moves so far")


class Table(ABC):
    """A match at one moment, hidden parts included. It never changes: `play` returns the next one."""

    @property
    @abstractmethod
    def seat(self) -> int | None:
        """Who is to move, 0 or 1; None when the match is over."""

    @property
    @abstractmethod
    def scores(self) -> tuple[float, float]:
        """By seat. When the match is over the higher score wins, and equal scores are a draw."""

    @abstractmethod
    def state(self) -> Data:
        """What the player to move may see, in canonical form."""

    @abstractmethod
    def play(self, action: Action) -> "Table":
        """The table after a legal action. Raises ValueError, with the reason, for any other."""

    def hidden(self) -> Data:
        """What the player to move may not see, and what a solver needs to restore the game."""
        return {}

    def draw(self) -> Drawing | None:
        """The table as a spectator sees it, with seat 0 at the bottom."""
        return None

    def steps(self, action: Action) -> list[Drawing]:
        """The pictures between this table and the next, for an animation."""
        return []


class PlayableGame(Game):
    """A two-player game with full rules, which the arena can play and re-check."""

    deterministic: ClassVar[bool] = False
    """True if the seed changes nothing about a match."""
    bot_names: ClassVar[tuple[str, ...]] = ("random",)
    """For messages and help. `generate` lets these play each other."""
    predictions: ClassVar[tuple[Prediction, ...]] = ()
    how_to_play: ClassVar[str] = ""
    """The default rules for a person, a line a rule."""
    cooperative: bool = False
    """True if both players always have the same score, so that no match has a winner."""

    @abstractmethod
    def start(self, seed: int, rules: Data) -> Table:
        """A new match. `rules` holds rule options; raises ValueError for an unknown or bad one."""

    def bot(self, name: str) -> Bot | None:
        """The bot of that name, such as `search:4`, or None. Every game has `random`."""
        if name == "random":
            return Bot(lambda state, rng: rng.choice(self.options(state)).action)
        return None

    def generate(self, seed: int) -> Iterator[Data]:
        return (table.state() for table in self.generate_tables(seed))

    def generate_tables(self, seed: int) -> Iterator[Table]:
        """The table before each move of seeded matches between its bots, without end."""
        rng = random.Random(seed)
        bots = [bot for name in self.bot_names if (bot := self.bot(name))]
        while True:
            table = self.start(rng.getrandbits(32), {})
            seats = rng.choices(bots, k=2)
            while table.seat is not None:
                yield table
                table = table.play(seats[table.seat].move(table, rng))
