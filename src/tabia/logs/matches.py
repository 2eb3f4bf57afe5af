"""Saved matches, replayed through their game's rules: to check them, and to read their decisions."""

import json
from collections.abc import Iterator
from pathlib import Path

from tabia.data import canonical_json
from tabia.errors import TabiaError
from tabia.games import PlayableGame, Table, find_game
from tabia.logs import Decision
from tabia.logs.match_file import (
    REFUSALS,
    Exchange,
    Match,
    MatchResult,
    Turn,
    first_attempt,
    load_match,
    match_files,
)
from tabia.models.protocol import Reply
from tabia.replies.message import take_apart
from tabia.text import counted, excerpt


class Discrepancy(TabiaError):
    """A saved match that the rules do not bear out. The message names the first place."""

    exit_code = 1


def find_playable(name: str) -> PlayableGame:
    game = find_game(name)
    if not isinstance(game, PlayableGame):
        raise TabiaError(f"the game {name!r} has frozen positions only, and no rules for whole matches")
    return game


def result_of(table: Table, last: Turn | None, reason: str | None = None) -> MatchResult:
    """The result of a match that stopped at this table, after this turn."""
    first, second = scores = table.scores
    if table.seat is None:
        winner = None if first == second else int(second > first)
        return MatchResult.model_validate({"ending": "finished", "winner": winner, "scores": scores})
    if last and sum(attempt.refused for attempt in last.attempts) == REFUSALS:
        forfeit = {"ending": "forfeit", "winner": 1 - last.seat, "scores": scores, "reason": reason}
        return MatchResult.model_validate(forfeit)
    return MatchResult(ending="abandoned", scores=scores, reason=reason)


def replay(match: Match) -> Iterator[tuple[Table, Turn]]:
    """Each turn with the table before it. Raises Discrepancy on reaching a turn that does not hold."""
    game = find_playable(match.game)
    try:
        table = game.start(match.seed, match.rules)
    except ValueError as error:
        raise Discrepancy(f"the rules do not hold: {error}") from None
    for number, turn in enumerate(match.turns, 1):
        try:
            if number == 1 and not _stands_at(table, turn):
                raise ValueError("the match does not start from the recorded position")
            _check_replies(turn, by_model=match.players[turn.seat].model is not None)
            after = _play(table, turn, match.turns[number] if number < len(match.turns) else None)
        except ValueError as error:
            raise Discrepancy(f"move {number} does not hold: {error}") from None
        yield table, turn
        table = after
    result = result_of(table, match.turns[-1] if match.turns else None, match.result.reason)
    if _told(result) != _told(match.result):
        raise Discrepancy(
            f"the result does not hold: after {counted(len(match.turns), 'turn')} it is {_told(result)},"
            f" but the file says {_told(match.result)}"
        )


def _stands_at(table: Table, turn: Turn) -> bool:
    return table.seat == turn.seat and canonical_json(table.state()) == canonical_json(turn.state)


def _play(table: Table, turn: Turn, following: Turn | None) -> Table:
    if turn.action is None and following:
        raise ValueError("no move is recorded, yet the match goes on")
    after = table if turn.action is None else table.play(turn.action)
    move = excerpt(json.dumps(turn.action))
    if after.scores != turn.scores:
        raise ValueError(
            f"{move} gives scores of {list(after.scores)}, but the file says {list(turn.scores)}"
        )
    if following and after.seat is None:
        raise ValueError(f"{move} ends the match, yet the file goes on")
    if following and not _stands_at(after, following):
        raise ValueError(f"{move} does not lead to the position recorded for the next move")
    return after


def _check_replies(turn: Turn, *, by_model: bool) -> None:
    if not by_model:
        if turn.attempts or turn.action is None:
            raise ValueError("a bot's turn has a move and no replies")
        return
    if not 1 <= len(turn.attempts) <= REFUSALS:
        raise ValueError(f"a model's turn has 1 to {REFUSALS} replies, not {len(turn.attempts)}")
    *earlier, last = turn.attempts
    if not all(attempt.refused for attempt in earlier):
        raise ValueError("the model was asked again after a reply that was not refused")
    if turn.action != (last.action if last.outcome == "legal" else None):
        raise ValueError("the move is not the one that the model's accepted reply names")


def _told(result: MatchResult) -> str:
    winner = "no winner" if result.winner is None else f"won by seat {result.winner}"
    return f"{result.ending}, {winner}, at {list(result.scores)}"


def read(path: Path) -> Iterator[Decision]:
    """One decision a turn, from a saved match or a folder of them."""
    for file in match_files(path):
        match = load_match(file)
        try:
            for number, (table, turn) in enumerate(replay(match), 1):
                if not (turn.attempts and all(attempt.reply is None for attempt in turn.attempts)):
                    yield _decision(file, match, number, table)
        except TabiaError as error:
            raise TabiaError(f"{file}: {error}") from None


def _decision(file: Path, match: Match, number: int, table: Table) -> Decision:
    """The prompt is the turn's first, without the referee's answers; the reply is its last."""
    game, turn = find_playable(match.game), match.turns[number - 1]
    answered = [attempt for attempt in turn.attempts if attempt.reply is not None]
    request = answered[0].request if answered else {}
    costs = [attempt.cost_usd for attempt in answered if attempt.cost_usd is not None]
    player, hidden = match.players[turn.seat].name, table.hidden()
    if answered:
        first = answered[0]
        hidden = hidden | first_attempt(
            player, refused=first.refused, reply=_words(first), action=first.action
        )
    return Decision(
        source={"file": file.name, "match": match.id, "turn": number},
        game=match.game,
        match=match.id,
        time=answered[0].time if answered else None,
        player=player,
        bot=match.players[turn.seat].model is None,
        state=turn.state,
        messages=request.get("messages"),
        tools=request.get("tools"),
        options=game.options(turn.state),
        reply=_words(answered[-1]) if answered else None,
        action=answered[-1].action if answered else turn.action,
        executed=turn.action or {},
        attempts=len(answered) or 1,
        cost_usd=sum(costs) if costs else None,
        facts=game.facts(turn.state),
        hidden=hidden,
    )


def _words(attempt: Exchange) -> str:
    return take_apart(Reply(attempt.reply or {})).text
