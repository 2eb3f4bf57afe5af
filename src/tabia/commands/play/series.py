"""A match that is yet to be played. Everything about it follows from the series and its number."""

from dataclasses import dataclass
from functools import cached_property

from tabia.commands.play.players import Player
from tabia.data import Data, digest
from tabia.games import Table
from tabia.logs.match_file import Entrant
from tabia.logs.matches import find_playable


@dataclass(frozen=True)
class Series:
    game: str
    rules: Data
    seed: int
    players: tuple[Player, Player]

    @property
    def deterministic(self) -> bool:
        """Whether every match with the same seating is the same match."""
        return find_playable(self.game).deterministic and all(one.deterministic for one in self.players)


@dataclass(frozen=True)
class Pairing:
    series: Series
    number: int
    """From 1. The first player has seat 0 in the odd ones."""

    @property
    def seed(self) -> int:
        return int(digest([self.series.seed, self.number])[:12], 16)

    @property
    def players(self) -> tuple[Player, Player]:
        """By seat."""
        first, second = self.series.players
        return (first, second) if self.number % 2 else (second, first)

    @property
    def entrants(self) -> tuple[Entrant, Entrant]:
        return self.players[0].entrant, self.players[1].entrant

    @cached_property
    def identity(self) -> str:
        """Names are no part of it."""
        seated = [entrant.bot or entrant.identity for entrant in self.entrants]
        return digest([self.series.game, self.series.rules, self.seed, seated])

    @property
    def id(self) -> str:
        return f"{self.number:04}-{self.identity[:8]}"

    def start(self) -> Table:
        return find_playable(self.series.game).start(self.seed, self.series.rules)
