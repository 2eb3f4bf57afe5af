"""Between python-chess's boards and moves, and states and actions."""

import chess

from tabia.actions import Option
from tabia.data import Data
from tabia.games.protocol import move_action
from tabia.text import excerpt, listed


def checked_board(fen: str) -> chess.Board:
    try:
        board = chess.Board(fen)
    except ValueError as error:
        raise ValueError(f"not a FEN: {excerpt(str(error))}") from None
    if len(fen.split()) < 4:
        raise ValueError(f"the FEN {excerpt(fen)!r} must say who is to move, who may castle, and en passant")
    if faults := [str(flag.name).lower().replace("_", " ") for flag in board.status()]:
        raise ValueError(f"the FEN {excerpt(fen)!r} is no position of standard chess: {listed(faults)}")
    return board


def state_of(board: chess.Board) -> Data:
    return {"fen": board.fen()}


def board_of(state: Data) -> chess.Board:
    return chess.Board(state["fen"])


def moves(board: chess.Board) -> dict[str, chess.Move]:
    """By SAN. In the order of their squares, which does not depend on the library or hint at a capture."""
    return {board.san(move): move for move in sorted(board.legal_moves, key=chess.Move.uci)}


def _aliases(san: str, move: chess.Move) -> list[str]:
    """A sign of check or mate never tells two moves apart, so a wrong or missing one names the same move."""
    bare = san.rstrip("+#")
    spellings = [
        stem + sign for stem in dict.fromkeys([bare, bare.replace("O", "0")]) for sign in ("", "+", "#")
    ]
    return [name for name in (*spellings, move.uci()) if name != san]


def options(board: chess.Board) -> list[Option]:
    return [
        Option(action=move_action(san), name=san, aliases=_aliases(san, move), facts={"uci": move.uci()})
        for san, move in moves(board).items()
    ]


def side(color: chess.Color) -> str:
    return chess.COLOR_NAMES[color].capitalize()
