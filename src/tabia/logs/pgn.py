"""Chess games in PGN. Comments and variations are passed over."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TextIO, cast

import chess
import chess.pgn

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.games.chess.board import checked_board, options, side, state_of
from tabia.games.protocol import move_action
from tabia.logs import Decision
from tabia.logs.files import LogText, located, open_log
from tabia.text import excerpt

_TAGS = re.compile(r"(?:\s*(?:\[.*\]|[%;].*)[ \t\r]*(?:\n|\Z))*")
_COMMENT = re.compile(r"\{[^}]*\}|;.*|^%.*|\be\.p\.", re.MULTILINE)
_RESULTS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")
_WORD = re.compile(
    r"""(?: [NBRQK]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[NBRQnbrq])? | O-O(?:-O)? | 0-0(?:-0)? | Z0 )?  # a move
        [-+\#=/!?±∓⩲⩱∞]* (?:\$[0-9]+)*                                                              # its marks
        | [0-9]+""",
    re.VERBOSE,
)


class _Lines:
    """A log as python-chess reads a file. It keeps the lines that it hands out."""

    def __init__(self, log: LogText) -> None:
        self._lines = log
        self.taken: list[tuple[int, str]] = []

    def readline(self) -> str:
        number, line = next(self._lines, (0, ""))
        self.taken.append((number, line))
        return line


class _MainLine(chess.pgn.GameBuilder[chess.pgn.Game]):
    def begin_variation(self) -> chess.pgn.SkipType:  # type: ignore[override]
        return chess.pgn.SKIP

    def end_variation(self) -> None:
        pass

    def handle_error(self, error: Exception) -> None:
        self.game.errors.append(error)


def read(path: Path) -> Iterator[Decision]:
    """One decision for each move that was played. Those that are not of standard chess have no state."""
    with open_log(path) as log:
        for number in count(1):
            log.release()
            lines = _Lines(log)
            game = chess.pgn.read_game(cast(TextIO, lines), Visitor=_MainLine)
            if game is None:
                return
            if not _variant(game.headers):
                _check_words(path, lines.taken)
            first = next(at for at, line in lines.taken if line.strip())
            with located(f"{path}:{first}: game {number}"):
                decisions = list(_decisions(game, path, number))
            yield from decisions


def _check_words(path: Path, lines: list[tuple[int, str]]) -> None:
    """python-chess passes over whatever it does not know, and so would read the knight's `Sf3` as a pawn's `f3`."""

    def blanked(found: re.Match[str]) -> str:
        return " " + "\n" * found[0].count("\n")

    text = "".join(line for _, line in lines)
    moves = _COMMENT.sub(blanked, _TAGS.sub(blanked, text, count=1))
    words = [
        (number, word)
        for number, line in enumerate(moves.split("\n"), lines[0][0])
        for word in re.findall(r"[^\s().…]+", line)
    ]
    for index, (number, word) in enumerate(words):
        if word.startswith("[") or (index and words[index - 1][1] in _RESULTS):
            fault = "is out of place; put each tag on a line of its own, and an empty line between games"
        elif word.startswith("{"):
            fault = "opens a comment that is never closed"
        elif not (word in _RESULTS or _WORD.fullmatch(word)):
            fault = "is no move in SAN, whose pieces are K, Q, R, B and N; check that this is PGN"
        elif index == 0 and word.isdecimal() and word != "1" and "[FEN" not in text:
            fault = "is not the first move's number; an empty line ends a game, so leave none inside one"
        else:
            continue
        raise TabiaError(f"{path}:{number}: {excerpt(word, 40)!r} {fault}")
    if moves.count("(") != moves.count(")"):
        raise TabiaError(
            f"{path}:{words[0][0] if words else lines[0][0]}: a variation's brackets do not match"
        )


def _variant(tags: chess.pgn.Headers) -> str | None:
    """None for standard chess."""
    with suppress(ValueError):  # a variant that python-chess does not know either
        if not tags.is_chess960() and tags.variant() is chess.Board:
            return None
    return excerpt(tags["Variant"], 40)


def _decisions(game: chess.pgn.Game, path: Path, number: int) -> Iterator[Decision]:
    def source(turn: int) -> Data:
        return {"file": path.name, "match": str(number), "turn": turn}

    def left_out(first: int, why: str) -> Iterator[Decision]:
        for turn in range(first, max(len(played), first) + 1):
            yield Decision(source=source(turn), game="chess", match=str(number), left_out=why)

    tags, played = game.headers, list(game.mainline_moves())
    if variant := _variant(tags):
        yield from left_out(1, f"in a game of {variant}")
        return
    board = checked_board(tags.get("FEN", chess.STARTING_FEN))
    for turn, move in enumerate(played, 1):
        if not move:
            yield from left_out(turn, "at or after a null move")
            return
        player = tags.get(side(board.turn), "?")
        yield Decision(
            source=source(turn),
            game="chess",
            match=str(number),
            player=None if player == "?" else player,
            state=state_of(board),
            options=options(board),
            action=move_action(board.san(move)),
            hidden={"result": tags["Result"]} if tags.get("Result", "*") != "*" else {},
        )
        board.push(move)
    if game.errors:
        raise ValueError(f"move {board.fullmove_number} of {side(board.turn)}: {game.errors[0]}")
