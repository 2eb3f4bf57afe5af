"""What was played, graded by a probe: each player's errors out of its chances to make one."""

from collections import defaultdict

from tabia.actions import in_words, matches
from tabia.checks.audit.choices import bounded
from tabia.checks.audit.model import Count, Errors, LogCheck, PlayerErrors, Seen
from tabia.errors import TabiaError
from tabia.files.positions import TARGET, Position, PositionEntry, grade_of, resolve
from tabia.games.protocol import legal_action
from tabia.games.solution import Solution
from tabia.games.solving import BLUNDER, Solving, estimate_note, game_with_probe
from tabia.logs import Decision
from tabia.text import excerpt


class ErrorsCheck(LogCheck):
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
        player = bounded(excerpt(decision.player or "(unnamed)"), self._chances)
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
