"""A saved match as its page shows it. Every picture comes from replaying the moves through the rules."""

from dataclasses import dataclass, replace
from pathlib import Path

from tabia.actions import Action, same
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.games import Drawing, PlayableGame, Table
from tabia.logs.match_file import Exchange, Match, Turn, load_match
from tabia.logs.matches import Discrepancy, find_playable, replay
from tabia.results.page.chat import shown_chat, shown_request
from tabia.results.page.content import action_text, as_text, data_parts


@dataclass(frozen=True)
class Move:
    seat: int
    drawing: Drawing | None
    """Before the move, with the piece that it picks marked."""
    state: list[tuple[str, str]]
    """What the player saw, for a game that draws nothing."""
    scores: tuple[float, float]
    """Before the move."""
    name: str | None
    """None where the player made no move."""
    attempts: list[Data]
    predictions: list[Data]


@dataclass(frozen=True)
class Replay:
    moves: list[Move]
    """Those that hold."""
    last_drawing: Drawing | None
    last_scores: tuple[float, float]
    discrepancy: str | None


def replayed(match: Match) -> Replay:
    game = find_playable(match.game)
    moves, last, discrepancy = [], None, None
    try:
        for table, turn in replay(match):
            moves.append(_move(game, table, turn))
            last = table.play(turn.action) if turn.action else table
    except Discrepancy as error:
        discrepancy = str(error)
    return Replay(moves, last.draw() if last else None, last.scores if last else (0, 0), discrepancy)


def steps_of(match: Match, number: int) -> list[Drawing]:
    """The pictures of one move, numbered from 1. A match's would be many megabytes, so pages ask by move."""
    for count, (table, turn) in enumerate(replay(match), 1):
        if count == number:
            return table.steps(turn.action) if turn.action else []
    raise TabiaError(f"This match has no move {number}.")


def result_text(match: Match) -> str:
    result = match.result
    if result.ending == "abandoned":
        return f"Abandoned: {result.reason}" if result.reason else "Abandoned"
    if result.winner is None:
        return "A draw, {} to {}".format(*result.scores)
    winner, loser = result.winner, 1 - result.winner
    how = "by forfeit" if result.ending == "forfeit" else f"{result.scores[winner]} to {result.scores[loser]}"
    return f"{match.players[winner].name} won {how}"


def listing(file: Path) -> Data:
    """A match's row in a list, as its file tells it."""
    try:
        match = load_match(file)
    except TabiaError as error:
        return {"error": str(error).replace(str(file), file.name)}
    return {
        "game": match.game,
        "players": [player.name for player in match.players],
        "result": result_text(match),
        "moves": sum(turn.action is not None for turn in match.turns),
        "refusals": sum(attempt.refused for turn in match.turns for attempt in turn.attempts),
    }


def _move(game: PlayableGame, table: Table, turn: Turn) -> Move:
    option = next((o for o in game.options(table.state()) if same(o.action, turn.action)), None)
    foretold = turn.attempts[-1].predictions if turn.attempts else {}
    predictions = [
        {
            "field": kind.field,
            "predicted": as_text(foretold[kind.field]),
            "truth": as_text(option.facts[kind.truth]),
            "naive": as_text(option.facts[kind.naive]),
            "right": same(foretold[kind.field], option.facts[kind.truth]),
        }
        for kind in game.predictions
        if option and kind.field in foretold
    ]
    drawing = table.draw()
    return Move(
        seat=turn.seat,
        drawing=drawing and _marking(drawing, turn.action),
        state=[] if drawing else data_parts(turn.state),
        scores=table.scores,
        name=(option and option.name) or (turn.action and action_text(turn.action)) or None,
        attempts=[_attempt(attempt) for attempt in turn.attempts],
        predictions=predictions,
    )


def _marking(drawing: Drawing, action: Action | None) -> Drawing:
    rows = [
        replace(
            row,
            pieces=tuple(
                replace(p, marked=True) if action and same(p.action, action) else p for p in row.pieces
            ),
        )
        for row in drawing.rows
    ]
    return replace(drawing, rows=tuple(rows))


def _attempt(attempt: Exchange) -> Data:
    return {
        "outcome": attempt.outcome,
        "refused": attempt.refused,
        "reason": attempt.reason,
        "trace": attempt.trace,
        "prompt": shown_request(attempt.request),
        "reply": shown_chat([attempt.reply]) if attempt.reply else [],
    }
