"""What a game tells Tabia. Each game is a folder here, or a package with a `tabia.games` entry point."""

from contextlib import suppress
from functools import cache
from typing import cast

from tabia.actions import Option
from tabia.errors import TabiaError, suggest
from tabia.games.protocol import Bot, Drawing, Game, Grade, Piece, PlayableGame, Prediction, Probe, Row, Table
from tabia.games.solution import Solution
from tabia.plugins import MissingExtra, load_plugin, plugin_names

__all__ = [
    "Bot",
    "Drawing",
    "Game",
    "Grade",
    "Option",
    "Piece",
    "PlayableGame",
    "Prediction",
    "Probe",
    "Row",
    "Solution",
    "Table",
]

GAMES = "tabia.games"
FAMILIES = "tabia.game_families"
"""Each makes a game of the text after its colon: `FAMILY:NAME`."""


@cache
def find_game(name: str) -> Game:
    games, families = plugin_names(GAMES), plugin_names(FAMILIES)
    family, _, member = name.partition(":")
    if name in games:
        return cast(Game, load_plugin(GAMES, name, "game")())
    if family in families:
        return cast(Game, load_plugin(FAMILIES, family, "game")(member))
    known = [*games, *(f"{one}:{member or 'NAME'}" for one in families)]
    raise TabiaError(f"unknown game {name!r}; {suggest(name, known)}")


def is_game(name: str) -> bool:
    """Whether an entry point answers to the name. `find_game` may still refuse it, with its own reason."""
    return name in plugin_names(GAMES) or name.partition(":")[0] in plugin_names(FAMILIES)


def game_names() -> list[str]:
    """The games whose libraries are installed. Those of a family are not listed."""
    names = []
    for name in plugin_names(GAMES):
        with suppress(MissingExtra):
            find_game(name)
            names.append(name)
    return names
