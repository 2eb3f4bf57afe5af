"""The report of a series of matches. The fields here are the keys of its `report.json`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from tabia.actions import same
from tabia.arena.series import Series
from tabia.data import Data
from tabia.diagnostic import warnings
from tabia.games import PlayableGame
from tabia.logs.match_file import Entrant, Match, MatchResult, Scores, Turn
from tabia.logs.matches import find_playable
from tabia.results.result import Provenance, Result
from tabia.sampling.session import Session
from tabia.stats.intervals import wilson
from tabia.text import counted

Guess = tuple[str, str | None, str]
"""What is counted of predictions: the reply's field, a slice or None for all moves, and a count of `PredictionRow`."""
_COUNTS = ("moves", "missing", "right", "naive_right")


@dataclass(frozen=True)
class MatchRow:
    id: str
    players: tuple[str, ...]
    """By seat, as `scores` is."""
    ending: str
    winner: str | None
    scores: Scores
    moves: int
    reason: str | None


@dataclass(frozen=True)
class Side:
    """One player's part in one match."""

    seat: int
    result: MatchResult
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
    """What the report needs of a match, whose prompts and replies are too large to keep."""

    row: MatchRow
    sides: dict[str, Side]
    """By the player's name."""


def _guesses(game: PlayableGame, turn: Turn) -> Iterator[Guess]:
    facts = next(option.facts for option in game.options(turn.state) if same(option.action, turn.action))
    for prediction in game.predictions:
        said, truth = turn.attempts[-1].predictions.get(prediction.field), facts[prediction.truth]
        counts = {
            "moves": True,
            "missing": said is None,
            "right": same(said, truth),
            "naive_right": same(facts[prediction.naive], truth),
        }
        for part in (None, *(name for name in prediction.slices if facts[name])):
            yield from ((prediction.field, part, name) for name, holds in counts.items() if holds)


def _side(match: Match, seat: int) -> Side:
    game = find_playable(match.game)
    turns = [turn for turn in match.turns if turn.seat == seat]
    moves = [turn for turn in turns if turn.action is not None]
    replies = [attempt for turn in turns for attempt in turn.attempts if attempt.outcome != "failed"]
    return Side(
        seat=seat,
        result=match.result,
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
    names, result = tuple(sides), match.result
    winner = None if result.winner is None else names[result.winner]
    moves = sum(side.moves for side in sides.values())
    return Summary(
        MatchRow(match.id, names, result.ending, winner, result.scores, moves, result.reason), sides
    )


@dataclass(frozen=True)
class PlayerRow:
    name: str
    bot: str | None
    model: str | None
    arm: str | None
    wins: int
    draws: int
    losses: int
    """Forfeits included."""
    forfeits: int
    win_rate: float | None
    ci: tuple[float, float] | None
    """Wilson's, at 95%. None where nothing is left to chance."""
    games_first: int
    wins_first: int
    """Of the games in which it had seat 0."""
    margin: float | None
    """The mean of `margins`."""
    margins: tuple[int | float, ...]
    """Its score less its opponent's, in each game that was played to the end."""
    moves: int
    replies: int
    refused: int
    cost_usd: float
    """Of all its replies, abandoned matches included."""
    cost_per_game: float | None
    """Abandoned matches left out."""


@dataclass(frozen=True)
class RefusalRow:
    player: str
    outcome: str
    reason: str
    count: int


@dataclass(frozen=True)
class PredictionRow:
    player: str
    field: str
    slice: str | None
    """None for all moves."""
    moves: int
    missing: int
    """Moves with no prediction, which count as wrong."""
    right: int
    accuracy: float | None
    naive_right: int
    naive_accuracy: float | None


@dataclass(frozen=True, kw_only=True)
class Play(Result):
    kind: str = "play"
    game: str
    rules: Data
    seed: int
    games: int
    """Matches that were finished or forfeited."""
    abandoned: int
    calls: int = field()
    spent_usd: float
    """By this invocation, as `calls` is."""
    players: tuple[PlayerRow, ...]
    refusals: tuple[RefusalRow, ...]
    predictions: tuple[PredictionRow, ...]
    matches: tuple[MatchRow, ...]


def _share(part: float, whole: int) -> float | None:
    return part / whole if whole else None


def _player_row(entrant: Entrant, sides: Sequence[Side], deterministic: bool) -> PlayerRow:
    games = [side for side in sides if side.result.ending != "abandoned"]
    won = [side for side in games if side.result.winner == side.seat]
    lost = [side for side in games if side.result.winner == 1 - side.seat]
    finished = [side for side in games if side.result.ending == "finished"]
    margins = tuple(side.result.scores[side.seat] - side.result.scores[1 - side.seat] for side in finished)
    return PlayerRow(
        name=entrant.name,
        bot=entrant.bot,
        model=entrant.model,
        arm=entrant.arm,
        wins=len(won),
        draws=len(games) - len(won) - len(lost),
        losses=len(lost),
        forfeits=sum(side.result.ending == "forfeit" for side in lost),
        win_rate=_share(len(won), len(games)),
        ci=wilson(len(won), len(games)) if games and not deterministic else None,
        games_first=sum(side.seat == 0 for side in games),
        wins_first=sum(side.seat == 0 for side in won),
        margin=fmean(margins) if margins else None,
        margins=margins,
        moves=sum(side.moves for side in sides),
        replies=sum(side.replies for side in sides),
        refused=sum(side.refusals.total() for side in sides),
        cost_usd=sum(side.cost_usd for side in sides),
        cost_per_game=_share(sum(side.cost_usd for side in games), len(games)),
    )


def _refusal_rows(name: str, sides: Sequence[Side]) -> Iterator[RefusalRow]:
    refusals = sum((side.refusals for side in sides), Counter[tuple[str, str]]())
    return (RefusalRow(name, *why, count) for why, count in refusals.most_common())


def _prediction_rows(game: str, name: str, sides: Sequence[Side]) -> Iterator[PredictionRow]:
    guesses = sum((side.guesses for side in sides), Counter[Guess]())
    for prediction in find_playable(game).predictions:
        if not any(prediction.field in side.predicts for side in sides):
            continue
        for part in (None, *prediction.slices):
            counts = {count: guesses[prediction.field, part, count] for count in _COUNTS}
            yield PredictionRow(
                player=name,
                field=prediction.field,
                slice=part,
                accuracy=_share(counts["right"], counts["moves"]),
                naive_accuracy=_share(counts["naive_right"], counts["moves"]),
                **counts,
            )


def _warnings(series: Series, played: int, asked: int, reasons: Counter[str | None]) -> Iterator[str]:
    """`reasons` counts the abandoned matches."""
    if series.deterministic:
        fewer = f", not {asked:,} in all" if asked > played else ""
        yield f"Nothing is left to chance, so each seating is played once{fewer}, and there is no interval."
    for reason, count in reasons.most_common():
        yield f"{counted(count, 'match', 'matches')} abandoned and not counted: {reason}"
    if 0 < reasons.total() < played:
        yield "Long matches are the likeliest to be cut off, so those that are counted may not be typical."
    if reasons:
        yield "Run the same command again to go on with the abandoned matches."


def build_report(series: Series, matches: Sequence[Summary], asked: int, session: Session) -> Play:
    names = [player.name for player in series.players]
    sides = {name: [match.sides[name] for match in matches] for name in names}
    reasons = Counter(match.row.reason for match in matches if match.row.ending == "abandoned")
    abandoned = reasons.total()
    faults = session.faults + [
        f"{counted(count, 'match was', 'matches were')} abandoned ({reason})."
        for reason, count in reasons.most_common()
    ]
    # A forecast of what finishing would cost would know only each match's next move.
    told = [*_warnings(series, len(matches), asked, reasons), *session.warnings(with_forecast=False)]
    return Play(
        title=f"{series.game}: {' against '.join(names)}",
        verdict="broken" if faults else "pass",
        faults=tuple(faults),
        provenance=Provenance.now(),
        game=series.game,
        rules=series.rules,
        seed=series.seed,
        games=len(matches) - abandoned,
        abandoned=abandoned,
        calls=session.calls,
        spent_usd=session.total_usd,
        diagnostics=warnings("play", told),
        players=tuple(
            _player_row(one.entrant, sides[one.name], series.deterministic) for one in series.players
        ),
        refusals=tuple(row for name in names for row in _refusal_rows(name, sides[name])),
        predictions=tuple(row for name in names for row in _prediction_rows(series.game, name, sides[name])),
        matches=tuple(match.row for match in matches),
    )
