"""Programs that play chess: a UCI engine, which is also the solver, and simple bots."""

import random
import re
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import chess
from chess.engine import INFO_SCORE, Cp, EngineError, Limit, MateGiven, Score, SimpleEngine

from tabia.actions import Action
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.games.chess.board import board_of, moves
from tabia.games.protocol import Bot, move_action
from tabia.games.solution import Engine, Solution, Solve, losses_of
from tabia.text import excerpt

NODES = 10_000
"""For each option."""
CAP = 1000
"""In centipawns. A mate is worth this much, and nothing is worth more."""
THRESHOLD = 200


@contextmanager
def running(command: str) -> Iterator[SimpleEngine]:
    """On one thread, since more would make a search depend on their timing."""
    try:
        words = shlex.split(command)
        engine = SimpleEngine.popen_uci(words or [""])
    except (OSError, ValueError, EngineError) as error:
        fault = getattr(error, "strerror", None) or excerpt(str(error)) or "it does not answer"
        raise TabiaError(
            f"the engine {command!r} does not start ({fault}); name a UCI engine, such as /usr/games/stockfish"
        ) from None
    with closing(engine), _blaming(command):
        engine.configure({"Threads": 1} if "Threads" in engine.options else {})
        yield engine


@contextmanager
def _blaming(command: str) -> Iterator[None]:
    try:
        yield
    except EngineError as error:
        raise TabiaError(f"the engine {command!r} failed: {excerpt(str(error))}") from None


@contextmanager
def solving(engine: Engine) -> Iterator[Solve]:
    with running(engine.command) as process:
        yield _blaming(engine.command)(partial(_solve, process, engine.nodes or NODES))


def _solve(engine: SimpleEngine, nodes: int, state: Data, hidden: Data) -> Solution | None:
    board = board_of(state)
    scores = {san: _score(engine, board, move, nodes) for san, move in moves(board).items()}
    if not scores:
        return None
    capped = {san: max(-CAP, min(CAP, score.score(mate_score=100 * CAP))) for san, score in scores.items()}
    return Solution(
        solver=f"{engine.id.get('name', 'an engine')}, {nodes} nodes an option",
        estimate=True,
        threshold=THRESHOLD,
        best=max(scores, key=scores.__getitem__),
        losses=losses_of(capped, digits=0),
    )


def _score(engine: SimpleEngine, board: chess.Board, move: chess.Move, nodes: int) -> Score:
    """For the player who makes the move. Each search is a new `game`, so that none draws on an earlier one."""
    after = board.copy()
    after.push(move)
    if after.is_checkmate():
        return MateGiven
    if after.is_game_over() or after.is_fifty_moves():
        return Cp(0)
    with engine.analysis(after, Limit(nodes=nodes), game=object(), info=INFO_SCORE) as search:
        # A search that its limit cuts short may end on a mere bound.
        scores = [
            one["score"] for one in search if "score" in one and not one.keys() & {"lowerbound", "upperbound"}
        ]
    if not scores:
        raise EngineError(f"it gave no score for {after.fen()} in {nodes} nodes")
    return scores[-1].pov(board.turn)


def _engine_move(command: str, nodes: int, state: Data, rng: random.Random) -> Action:
    board = board_of(state)
    with running(command) as engine:
        move = engine.play(board, Limit(nodes=nodes)).move
        if not move:
            raise EngineError(f"it gave no move for {board.fen()}")
    return move_action(board.san(move))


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
    return move_action(rng.choice([san for san, gain in gains.items() if gain == most]))


def find_bot(name: str) -> Bot | None:
    """`greedy`, or `engine:NODES:COMMAND`."""
    if found := re.fullmatch(r"engine:([1-9][0-9]{0,8}):(.+)", name):
        return Bot(partial(_engine_move, found[2], int(found[1])), deterministic=True)
    return Bot(_greedy) if name == "greedy" else None
