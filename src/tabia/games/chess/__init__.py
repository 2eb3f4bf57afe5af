"""Chess, on python-chess."""

import json
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property

import chess

from tabia.actions import Action, Option
from tabia.data import Data, Strict
from tabia.errors import suggest
from tabia.games.chess.board import board_of, checked_board, moves, options, side, state_of
from tabia.games.chess.engine import find_bot, solving
from tabia.games.protocol import Bot, Drawing, Piece, PlayableGame, Row, Table, move_in
from tabia.games.solution import Engine, Solve
from tabia.text import excerpt


class _State(Strict):
    fen: str


def picture(board: chess.Board, bottom: chess.Color, caption: str) -> Drawing:
    """The last move's squares are marked, if the board knows it."""
    moved = (board.peek().from_square, board.peek().to_square) if board.move_stack else ()
    from_a8 = [chess.square_mirror(square) for square in chess.SQUARES]
    squares = from_a8 if bottom == chess.WHITE else from_a8[::-1]
    pieces = [_square(board, square, square in moved) for square in squares]
    return Drawing(tuple(Row("", tuple(pieces[start : start + 8])) for start in range(0, 64, 8)), caption)


def _square(board: chess.Board, square: chess.Square, marked: bool) -> Piece:
    piece = board.piece_at(square)
    return Piece(
        "square",
        piece.unicode_symbol() if piece else None,
        label=chess.square_name(square),
        note=f"{chess.COLOR_NAMES[piece.color]} {chess.piece_name(piece.piece_type)}" if piece else "",
        marked=marked,
    )


def to_move(board: chess.Board) -> str:
    return f"{side(board.turn)} to move{', in check' if board.is_check() else ''}"


@dataclass(frozen=True)
class ChessTable(Table):
    board: chess.Board
    """With the moves so far, and never changed in place."""
    first: chess.Color
    """Seat 0's colour: whoever is to move at the start."""

    @cached_property
    def _outcome(self) -> chess.Outcome | None:
        """A draw that a player could claim in the position on the board is a draw."""
        if outcome := self.board.outcome():
            return outcome
        if self.board.is_fifty_moves():
            return chess.Outcome(chess.Termination.FIFTY_MOVES, None)
        if self.board.is_repetition(3):
            return chess.Outcome(chess.Termination.THREEFOLD_REPETITION, None)
        return None

    @property
    def seat(self) -> int | None:
        return None if self._outcome else int(self.board.turn != self.first)

    @property
    def scores(self) -> tuple[float, float]:
        if self._outcome is None:
            return 0, 0
        if self._outcome.winner is None:
            return 0.5, 0.5
        return (1, 0) if self._outcome.winner == self.first else (0, 1)

    def state(self) -> Data:
        return state_of(self.board)

    def play(self, action: Action) -> "ChessTable":
        given = move_in(action)
        if self._outcome:
            raise ValueError("the game is over")
        move = moves(self.board).get(given) if isinstance(given, str) else None
        if move is None:
            named = excerpt(json.dumps(given, ensure_ascii=False), 40)
            raise ValueError(f"{named} names no legal move of {side(self.board.turn)}")
        board = self.board.copy()
        board.push(move)
        return ChessTable(board, self.first)

    def draw(self) -> Drawing:
        ending = self._outcome and self._outcome.termination.name.replace("_", " ").capitalize()
        return picture(self.board, self.first, ending or to_move(self.board))


class Chess(PlayableGame):
    deterministic = True
    needs_engine = True
    bot_names = ("random", "greedy")

    def canonical(self, state: Data) -> Data:
        # Game Arena's replays call the FEN an observation.
        given = {"fen": state["observation"]} if state.keys() == {"observation"} else state
        return state_of(checked_board(_State.model_validate(given).fen))

    def options(self, state: Data) -> list[Option]:
        return options(board_of(state))

    def facts(self, state: Data) -> Data:
        board = board_of(state)
        return {"side": side(board.turn), "in_check": board.is_check(), "board": str(board)}

    def draw(self, state: Data) -> Drawing:
        board = board_of(state)
        return picture(board, board.turn, to_move(board))

    def start(self, seed: int, rules: Data) -> ChessTable:
        if unknown := sorted(rules.keys() - {"fen"}):
            raise ValueError(f"unknown rule {unknown[0]!r}; {suggest(unknown[0], ['fen'])}")
        board = checked_board(str(rules.get("fen", chess.STARTING_FEN)))
        table = ChessTable(board, board.turn)
        if table.seat is None:
            raise ValueError("the game is over in that position")
        return table

    def bot(self, name: str) -> Bot | None:
        return find_bot(name) or super().bot(name)

    def solver(self, engine: Engine | None) -> AbstractContextManager[Solve]:
        if engine is None:
            raise ValueError("it needs a UCI engine; name one, as in --engine /usr/games/stockfish")
        return solving(engine)
