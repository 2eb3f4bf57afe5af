"""A saved match as its page shows it. Every picture comes from replaying the moves through the rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tabia.actions import Action, same
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.games import PlayableGame, Table
from tabia.games.protocol import SEATS, Drawing, Piece, Row
from tabia.logs.match_file import REFUSALS, Exchange, Match, Turn, load_match
from tabia.logs.matches import Discrepancy, find_playable, replay
from tabia.results.page.chat import action_text, as_text, data_parts, shown_chat, shown_request

_SEAT = re.compile("|".join(SEATS))


@dataclass(frozen=True)
class Ending:
    drawing: Drawing | None
    standings: Sequence[float | str]
    """By seat: its score or, where the scores did not decide the match, a word."""
    result: str | None
    """None where the match does not hold."""
    reason: str | None = None
    attempts: Sequence[Data] = ()
    """Those of a last turn in which no move was made."""


def names_of(match: Match) -> tuple[str, str]:
    """By seat, told apart where a player meets itself."""
    first, second = (player.name for player in match.players)
    return (first, second) if first != second else (f"{first} (first)", f"{second} (second)")


def replayed(match: Match) -> Data:
    """The moves that hold, the ending, and what does not hold."""
    game, names = find_playable(match.game), names_of(match)
    moves, last, discrepancy = [], None, None
    try:
        for table, turn in replay(match):
            last = table
            if turn.action:
                moves.append(_move(game, table, turn, turn.action, names))
                last = table.play(turn.action)
    except Discrepancy as error:
        discrepancy = str(error)
    drawing = _named(last.draw(), names) if last else None
    if discrepancy:
        ending = Ending(drawing, last.scores if last else (0, 0), None)
    elif match.result.ending != "finished":
        ending = _cut_short(match, drawing)
    else:
        # After a deciding reveal the table may hold a fresh deal, which nobody played.
        deciding = moves[-1]["outcome"] if moves else None
        ending = Ending(deciding or drawing, match.result.scores, result_text(match))
    return {"moves": moves, "ending": ending, "discrepancy": discrepancy}


def _cut_short(match: Match, drawing: Drawing | None) -> Ending:
    """A forfeit, or a match that was abandoned."""
    result, unplayed = match.result, [turn for turn in match.turns[-1:] if not turn.action]
    attempts = [_attempt(attempt) for turn in unplayed for attempt in turn.attempts]
    drawing = drawing and replace(drawing, caption="The table when the match stopped")
    if result.winner is None:
        return Ending(drawing, result.scores, "Abandoned", result.reason, attempts)
    reason = f"{names_of(match)[1 - result.winner]} had {REFUSALS} replies refused in one turn."
    standings = ["won" if seat == result.winner else "forfeited" for seat in (0, 1)]
    return Ending(drawing, standings, result_text(match), reason, attempts)


def steps_of(match: Match, number: int) -> list[Drawing | None]:
    """The pictures of one move, numbered from 1. A match's would be many megabytes, so pages ask by move."""
    for count, (table, turn) in enumerate(replay(match), 1):
        if count == number:
            return [_named(step, names_of(match)) for step in table.steps(turn.action)] if turn.action else []
    raise TabiaError(f"This match has no move {number}.")


def result_text(match: Match) -> str:
    result = match.result
    if result.ending == "abandoned":
        return f"Abandoned: {result.reason}" if result.reason else "Abandoned"
    if result.winner is None:
        return "A draw, {} to {}".format(*result.scores)
    winner, loser = result.winner, 1 - result.winner
    how = "by forfeit" if result.ending == "forfeit" else f"{result.scores[winner]} to {result.scores[loser]}"
    return f"{names_of(match)[winner]} won {how}"


def listing(file: Path) -> Data:
    """A match's row in a list, as its file tells it."""
    try:
        match = load_match(file)
    except TabiaError as error:
        return {"error": str(error).replace(str(file), file.name)}
    return {
        "players": [player.name for player in match.players],
        "result": result_text(match),
        "moves": sum(turn.action is not None for turn in match.turns),
        "refusals": sum(attempt.refused for turn in match.turns for attempt in turn.attempts),
    }


def _move(game: PlayableGame, table: Table, turn: Turn, action: Action, names: Sequence[str]) -> Data:
    option = next((o for o in game.options(table.state()) if same(o.action, action)), None)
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
    drawing, steps = table.draw(), table.steps(action)
    return {
        "seat": turn.seat,
        "drawing": _named(drawing, names, action),  # before the move, as are the state and the scores
        "state": [] if drawing else data_parts(turn.state),
        "scores": table.scores,
        "name": (option and option.name) or action_text(action),
        "attempts": [_attempt(attempt) for attempt in turn.attempts],
        "predictions": predictions,
        # What the move revealed, such as the dice at a challenge.
        "outcome": _named(steps[0], names) if len(steps) == 1 else None,
    }


def _named(drawing: Drawing | None, names: Sequence[str], picked: Action | None = None) -> Drawing | None:
    """With the players' names in place of their seats', and the piece that stands for `picked` marked."""
    if drawing is None:
        return None

    def named(text: str) -> str:
        return _SEAT.sub(lambda found: names[SEATS.index(found[0])], text)

    def piece(one: Piece) -> Piece:
        return replace(
            one, label=named(one.label), marked=one.marked or bool(picked and same(one.action, picked))
        )

    rows = (Row(named(row.title), tuple(map(piece, row.pieces))) for row in drawing.rows)
    return Drawing(tuple(rows), named(drawing.caption))


def _attempt(attempt: Exchange) -> Data:
    return {
        "outcome": attempt.outcome,
        "refused": attempt.refused,
        "reason": attempt.reason,
        "trace": attempt.trace,
        "prompt": shown_request(attempt.request),
        "reply": shown_chat([attempt.reply]) if attempt.reply else [],
    }
