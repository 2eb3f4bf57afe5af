"""How each player did: its errors by a probe, out of its chances to make one, and its refused first replies."""

from collections import defaultdict
from collections.abc import Iterator

from tabia.actions import in_words, matches
from tabia.checks.audit.model import (
    MOST_ROWS,
    Count,
    Example,
    LogCheck,
    Rate,
    Seen,
    bounded,
    quotes,
    rate_table,
)
from tabia.data import Strict
from tabia.errors import TabiaError
from tabia.files.positions import TARGET, Position, PositionEntry, grade_of, resolve
from tabia.games.protocol import legal_action
from tabia.games.solution import Solution
from tabia.games.solving import BLUNDER, Solving, estimate_note, game_with_probe
from tabia.logs import Decision
from tabia.logs.match_file import FIRST_ATTEMPT
from tabia.results.blocks import Block, Paragraph


class PlayerErrors(Strict):
    player: str
    errors: Rate
    """Of its *chances*: the targets at which it made a legal move."""
    examples: tuple[Example, ...]


class Errors(Strict):
    probe: str
    errors: Rate
    """Of all players together."""
    players: tuple[PlayerErrors, ...]
    """Those that had a chance."""
    ungraded: int
    """Decisions with no state, or no legal action."""
    estimates: str | None
    """A caution, if the losses are estimates."""


class ErrorsCheck(LogCheck[Errors]):
    title = "Errors out of chances"
    needs = "a legal `action` in a `state` that the probe calls a target"

    def __init__(self, probe: str | None, solving: Solving) -> None:
        self._probe, self._solving = probe or BLUNDER, solving
        self._game = game_with_probe(self._probe)
        if self._game and solving.engine:
            raise TabiaError(f"--engine is for the probe {BLUNDER}, and not for {probe}")
        self._all_chances, self._all_errors, self._ungraded = Count(), Count(), 0
        self._chances: dict[str, Count] = defaultdict(Count)
        self._errors: dict[str, Count] = defaultdict(Count)
        self._estimates: list[Solution] = []

    def _position(self, decision: Decision) -> Position:
        game, state, hidden = decision.game or self._game, decision.state or {}, decision.hidden
        if not game:
            game, state = self._solving.game_and_state(state, hidden, decision.options)
        entry = PositionEntry(id="logged", label="logged", state=state)
        position = resolve(entry, game)
        if self._game:
            return position
        solved = self._solving.with_solution(game, position.state or {}, hidden)
        return resolve(entry.model_copy(update={"hidden": solved}), game)

    def add(self, seen: Seen) -> None:
        decision = seen.decision
        position = self._position(decision) if decision.state is not None and decision.action else None
        if not (position and (action := legal_action(decision.action, position.options))):
            self._ungraded += 1
            return
        grade, solution = grade_of(position, self._probe), position.solution
        if grade.label != TARGET:
            return
        if solution and solution.estimate:
            self._estimates.append(solution.model_copy(update={"losses": {}}))
        player = bounded(seen.player, self._chances)
        for count in (self._all_chances, self._chances[player]):
            count.add(seen)
        if matches(action, grade.watch):
            for count in (self._all_errors, self._errors[player]):
                count.add(seen)
            option = next(one for one in position.options or () if one.action == action)
            loss = f", which loses {solution.loss(option):g}; {solution.best} is best" if solution else ""
            self._errors[player].quote(seen, f"{player} played {option.name or in_words(action)}{loss}")

    def result(self) -> Errors | None:
        if not self._all_chances.total:
            return None
        players = (
            PlayerErrors(
                player=player,
                errors=self._errors[player].out_of(chances),
                examples=tuple(self._errors[player].examples),
            )
            for player, chances in sorted(self._chances.items())
        )
        return Errors(
            probe=self._probe,
            errors=self._all_errors.out_of(self._all_chances),
            players=tuple(players),
            ungraded=self._ungraded,
            estimates=estimate_note(self._estimates),
        )

    def blocks(self, found: Errors) -> Iterator[Block]:
        rows = [(one.player, one.errors) for one in found.players]
        if len(rows) > 1:
            rows.append(("all players", found.errors))
        yield from rate_table(["player"], rows, most=len(rows))
        ungraded = f" Decisions with no state or no legal move: {found.ungraded:,}." if found.ungraded else ""
        yield Paragraph(f"A chance is a legal move in a target of {found.probe}.{ungraded}")
        if found.estimates:
            yield Paragraph(found.estimates, "unsure")
        yield quotes(example for one in found.players[:MOST_ROWS] for example in one.examples)


class FirstAttempts(Strict):
    player: str
    refused: Rate
    """Of the turns in which the player replied."""
    examples: tuple[Example, ...]


class FirstAttemptsCheck(LogCheck[tuple[FirstAttempts, ...]]):
    title = "First replies refused"
    needs = "a log that keeps each turn's replies together"

    def __init__(self) -> None:
        self._made: dict[str, Count] = defaultdict(Count)
        self._refused: dict[str, Count] = defaultdict(Count)

    def add(self, seen: Seen) -> None:
        first = seen.decision.hidden.get(FIRST_ATTEMPT)
        if not (isinstance(first, dict) and isinstance(first.get("refused"), bool)):
            return
        player = bounded(seen.player, self._made)
        self._made[player].add(seen)
        if first["refused"]:
            self._refused[player].add(seen)
            self._refused[player].quote(seen, str(first.get("reply", ""))[-200:])

    def result(self) -> tuple[FirstAttempts, ...]:
        return tuple(
            FirstAttempts(
                player=player,
                refused=self._refused[player].out_of(made),
                examples=tuple(self._refused[player].examples),
            )
            for player, made in sorted(self._made.items())
        )

    def blocks(self, found: tuple[FirstAttempts, ...]) -> Iterator[Block]:
        yield from rate_table(["player"], [(one.player, one.refused) for one in found])
        yield quotes(example for one in found[:MOST_ROWS] for example in one.examples)
