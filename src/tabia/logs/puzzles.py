"""Lichess's puzzle table. A row's FEN is the position before the opponent's move, which is the first of its moves."""

import csv
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import chess

from tabia.errors import TabiaError
from tabia.games.chess.board import checked_board, moves, options, state_of
from tabia.games.protocol import move_action
from tabia.logs import Decision
from tabia.logs.files import located
from tabia.logs.unpacking import LogText, open_log
from tabia.text import excerpt, listed

COLUMNS = ("PuzzleId", "FEN", "Moves")


def read(path: Path) -> Iterator[Decision]:
    """One decision a puzzle: the first move of its solution."""
    with open_log(path) as log:
        yield from _decisions(log, path)


def _decisions(log: LogText, path: Path) -> Iterator[Decision]:
    lines = (line for _, line in log)
    first = next(lines, "")
    rows = csv.reader(chain([first], lines), delimiter=max(",;\t", key=first.count))
    try:
        filled = (cells for row in rows if any(cells := [cell.strip() for cell in row]))
        header = [name.lower() for name in next(filled, COLUMNS)]
        if missing := [name for name in COLUMNS if name.lower() not in header]:
            raise TabiaError(
                f"{path}:{rows.line_num}: the header lacks {listed(missing)}; "
                "give Lichess's puzzle table, with its header first"
            )
        for cells in filled:
            with located(f"{path}:{rows.line_num}"):
                if len(cells) != len(header):
                    raise ValueError(f"the row has {len(cells)} columns, and the header {len(header)}")
                decision = _decision(dict(zip(header, cells, strict=True)), path, rows.line_num)
            yield decision
            log.release()
    except csv.Error as error:
        raise TabiaError(f"{path}:{rows.line_num}: not valid CSV ({error})") from None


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
