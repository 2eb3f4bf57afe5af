"""A picture of a position as plain data. Pages draw it, so no game writes markup."""

from dataclasses import dataclass
from typing import Literal

from tabia.actions import Action

SEATS = ("First player", "Second player")
"""What a table's drawings call its seats. A replay puts the players' names in their place."""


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
