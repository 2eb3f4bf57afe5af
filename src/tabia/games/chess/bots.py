"""Chess players that are programs."""

import random
import re

import chess

from tabia.actions import Action
from tabia.data import Data
from tabia.games.chess.board import action_of, board_of, moves
from tabia.games.chess.engine import engine_move
from tabia.games.protocol import Bot

PAWNS = {
    None: 0,
    chess.PAWN: 1,
    chess.KNIGHT: 3,
    chess.BISHOP: 3,
    chess.ROOK: 5,
    chess.QUEEN: 9,
    chess.KING: 0,
}
"""What a piece is worth."""


def _gain(board: chess.Board, move: chess.Move) -> tuple[bool, int]:
    """Whether it mates, and the material that it wins if a piece that can be taken back is."""
    after = board.copy()
    after.push(move)
    won = PAWNS[chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square)]
    exposed = after.is_attacked_by(after.turn, move.to_square)
    lost = PAWNS[after.piece_type_at(move.to_square)] if exposed else 0
    return after.is_checkmate(), won + PAWNS[move.promotion] - lost


def _greedy(state: Data, rng: random.Random) -> Action:
    board = board_of(state)
    gains = {san: _gain(board, move) for san, move in moves(board).items()}
    most = max(gains.values())
    return action_of(rng.choice([san for san, gain in gains.items() if gain == most]))


def find_bot(name: str) -> Bot | None:
    """`greedy`, or `engine:NODES:COMMAND`."""
    if found := re.fullmatch(r"engine:([1-9][0-9]{0,8}):(.+)", name):
        nodes, command = int(found[1]), found[2]

        def choose(state: Data, rng: random.Random) -> Action:
            board = board_of(state)
            return action_of(board.san(engine_move(command, nodes, board)))

        return Bot(choose, deterministic=True)
    return Bot(_greedy) if name == "greedy" else None
