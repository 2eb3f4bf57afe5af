"""What a report needs of one match. A long series keeps these in memory, and not its prompts."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tabia.actions import same
from tabia.games import PlayableGame
from tabia.logs.match_file import Match, MatchResult, Turn
from tabia.logs.matches import find_playable


@dataclass(frozen=True)
class Guess:
    """One prediction about one move that was played."""

    field: str
    slices: tuple[str, ...]
    """Those that the move falls in."""
    given: bool
    right: bool
    naive_right: bool


@dataclass(frozen=True)
class PlayerSummary:
    seat: int
    moves: int
    replies: int
    refusals: Counter[tuple[str, str]]
    """By outcome and reason, with `N` for each number so that like reasons count together."""
    guesses: Counter[Guess]
    predicts: frozenset[str]
    """The fields that it was asked for or gave."""
    cost_usd: float


@dataclass(frozen=True)
class Summary:
    id: str
    result: MatchResult
    sides: dict[str, PlayerSummary]
    """By name, in the order of the seats."""


def _guesses(game: PlayableGame, turn: Turn) -> Iterator[Guess]:
    facts = next(option.facts for option in game.options(turn.state) if same(option.action, turn.action))
    for prediction in game.predictions:
        said, truth = turn.attempts[-1].predictions.get(prediction.field), facts[prediction.truth]
        yield Guess(
            field=prediction.field,
            slices=tuple(name for name in prediction.slices if facts[name]),
            given=said is not None,
            right=same(said, truth),
            naive_right=same(facts[prediction.naive], truth),
        )


def _side(match: Match, seat: int) -> PlayerSummary:
    game = find_playable(match.game)
    turns = [turn for turn in match.turns if turn.seat == seat]
    moves = [turn for turn in turns if turn.action is not None]
    replies = [attempt for turn in turns for attempt in turn.attempts if attempt.outcome != "failed"]
    return PlayerSummary(
        seat=seat,
        moves=len(moves),
        replies=len(replies),
        refusals=Counter(
            (reply.outcome, re.sub(r"\d+", "N", reply.reason or "")) for reply in replies if reply.refused
        ),
        guesses=Counter(guess for turn in moves if turn.attempts for guess in _guesses(game, turn)),
        predicts=frozenset(field for reply in replies for field in reply.predictions),
        cost_usd=sum(reply.cost_usd or 0 for reply in replies),
    )


def summarise(match: Match) -> Summary:
    sides = {player.name: _side(match, seat) for seat, player in enumerate(match.players)}
    return Summary(match.id, match.result, sides)
