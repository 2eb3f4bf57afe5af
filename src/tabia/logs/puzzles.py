"""Lichess's puzzle table. A row's FEN is the position before the opponent's move, which is the first of its moves."""

from collections.abc import Iterator
from pathlib import Path

import chess

from tabia.errors import TabiaError
from tabia.games.chess.board import checked_board, moves, options, state_of
from tabia.games.protocol import move_action
from tabia.logs import Decision
from tabia.logs.files import csv_rows, located
from tabia.text import excerpt, listed

COLUMNS = ("PuzzleId", "FEN", "Moves")


def read(path: Path) -> Iterator[Decision]:
    """One decision a puzzle: the first move of its solution."""
    rows = csv_rows(path)
    line, names = next(rows)
    header = [name.strip().lower() for name in names or COLUMNS]
    if missing := [name for name in COLUMNS if name.lower() not in header]:
        raise TabiaError(
            f"{path}:{line}: the header lacks {listed(missing)}; give Lichess's puzzle table, with its header first"
        )
    for line, cells in rows:
        with located(f"{path}:{line}"):
            decision = _decision(dict(zip(header, map(str.strip, cells), strict=True)), path, line)
        yield decision


def _decision(row: dict[str, str], path: Path, line: int) -> Decision:
    board, given = checked_board(row["fen"]), row["moves"].split()
    if len(given) < 2:
        raise ValueError("Moves needs the opponent's move and then the solution")
    names = [_play(board, move) for move in given]
    mates = len(given) == 2 and board.is_checkmate()
    while len(board.move_stack) > 1:
        board.pop()
    # Lichess accepts any mate in one.
    right = [san for san in moves(board) if san.endswith("#")] if mates else [names[1]]
    hidden = {"best": names[1], "answer": [move_action(san) for san in right], "line": names[1:]}
    return Decision(
        source={"file": path.name, "line": line, "puzzle": row["puzzleid"]},
        game="chess",
        match=row["puzzleid"] or None,
        state=state_of(board),
        options=options(board),
        hidden=hidden | _rating(row.get("rating", "")),
        tags=tuple(row.get("themes", "").split()),
    )


def _play(board: chess.Board, uci: str) -> str:
    """Makes the move, and gives its SAN."""
    try:
        move = board.parse_uci(uci)
    except ValueError:
        move = chess.Move.null()
    if not move:
        raise ValueError(f"Moves: {excerpt(uci, 20)!r} is no legal move in UCI at {board.fen()}")
    return board.san_and_push(move)


def _rating(text: str) -> dict[str, int]:
    whole = text.removesuffix(".0")
    if text and not (whole.isascii() and whole.isdigit()):
        raise ValueError(f"Rating is a whole number, not {excerpt(text, 20)!r}")
    return {"rating": int(whole)} if text else {}
