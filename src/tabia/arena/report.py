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
        counts = {
            "moves": True,
            "missing": said is None,
            "right": same(said, truth),
            "naive_right": same(facts[prediction.naive], truth),
        }
        for part in (None, *(name for name in prediction.slices if facts[name])):
            yield from ((prediction.field, part, name) for name, holds in counts.items() if holds)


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


def _player_row(entrant: Entrant, matches: Sequence[Summary], deterministic: bool) -> PlayerRow:
    sides = [match.sides[entrant.name] for match in matches]
    games = [
        (m.result, side) for m, side in zip(matches, sides, strict=True) if m.result.ending != "abandoned"
    ]
    won = [side for result, side in games if result.winner == side.seat]
    lost = [result for result, side in games if result.winner == 1 - side.seat]
    margins = tuple(r.scores[s.seat] - r.scores[1 - s.seat] for r, s in games if r.ending == "finished")
    return PlayerRow(
        name=entrant.name,
        bot=entrant.bot,
        model=entrant.model,
        arm=entrant.arm,
        wins=len(won),
        draws=len(games) - len(won) - len(lost),
        losses=len(lost),
        forfeits=sum(result.ending == "forfeit" for result in lost),
        win_rate=_share(len(won), len(games)),
        ci=wilson(len(won), len(games)) if games and not deterministic else None,
        games_first=sum(side.seat == 0 for _, side in games),
        wins_first=sum(side.seat == 0 for side in won),
        margin=fmean(margins) if margins else None,
        margins=margins,
        moves=sum(side.moves for side in sides),
        replies=sum(side.replies for side in sides),
        refused=sum(side.refusals.total() for side in sides),
        cost_usd=sum(side.cost_usd for side in sides),
        cost_per_game=_share(sum(side.cost_usd for _, side in games), len(games)),
    )


def _refusal_rows(name: str, matches: Sequence[Summary]) -> Iterator[RefusalRow]:
    refusals = sum((match.sides[name].refusals for match in matches), Counter[tuple[str, str]]())
    return (RefusalRow(name, *why, count) for why, count in refusals.most_common())


def _prediction_rows(game: str, name: str, matches: Sequence[Summary]) -> Iterator[PredictionRow]:
    guesses = sum((match.sides[name].guesses for match in matches), Counter[Guess]())
    for prediction in find_playable(game).predictions:
        if not any(prediction.field in match.sides[name].predicts for match in matches):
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


def _match_row(match: Summary) -> MatchRow:
    names, result = tuple(match.sides), match.result
    winner = None if result.winner is None else names[result.winner]
    moves = sum(side.moves for side in match.sides.values())
    return MatchRow(match.id, names, result.ending, winner, result.scores, moves, result.reason)


def _warnings(series: Series, matches: Sequence[Summary], asked: int, session: Session) -> Iterator[str]:
    if series.deterministic:
        fewer = f", not {asked:,} in all" if asked > len(matches) else ""
        yield f"Nothing is left to chance, so each seating is played once{fewer}, and there is no interval."
    reasons = Counter(match.result.reason for match in matches if match.result.ending == "abandoned")
    for reason, count in reasons.most_common():
        yield f"{counted(count, 'match', 'matches')} abandoned and not counted: {reason}"
    if 0 < reasons.total() < len(matches):
        yield "Long matches are the likeliest to be cut off, so those that are counted may not be typical."
    if reasons:
        yield "Run the same command again to go on with the abandoned matches."
    # A forecast of what finishing would cost would know only each match's next move.
    yield from session.warnings(with_forecast=False)


def build_report(series: Series, matches: Sequence[Summary], asked: int, session: Session) -> Play:
    names = [player.name for player in series.players]
    reasons = Counter(match.result.reason for match in matches if match.result.ending == "abandoned")
    abandoned = reasons.total()
    faults = session.faults + [
        f"{counted(count, 'match was', 'matches were')} abandoned ({reason})."
        for reason, count in reasons.most_common()
    ]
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
        diagnostics=warnings("play", _warnings(series, matches, asked, session)),
        players=tuple(_player_row(one.entrant, matches, series.deterministic) for one in series.players),
        refusals=tuple(row for name in names for row in _refusal_rows(name, matches)),
        predictions=tuple(row for name in names for row in _prediction_rows(series.game, name, matches)),
        matches=tuple(map(_match_row, matches)),
    )
