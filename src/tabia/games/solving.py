"""Running a game's solver over many positions, and the probe `blunder`, which grades them by its answers."""

import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from tabia.actions import Option
from tabia.data import Data, digest
from tabia.errors import TabiaError, suggest
from tabia.games import Grade, find_game, game_names, is_game
from tabia.games.solution import SOLUTION, Engine, Solution, Solve
from tabia.text import counted, excerpt, listed

BLUNDER = "blunder"

REMEMBERED = 10_000
"""The solutions of this many states are kept for their twins."""

RULES = "rules"
"""In `hidden`, from a log whose states are in another harness's form: the game that can restore them."""

ESTIMATES = (
    "# Where a position's `hidden.solution` says `estimate: true`, its losses and its label are estimates.\n"
)
"""At the head of a suite."""


def named_engine(command: str | None, nodes: int | None) -> Engine | None:
    """From the flags `--engine` and `--nodes`."""
    if nodes is not None and (command is None or nodes < 1):
        raise TabiaError("--nodes is how far --engine searches each option; give both, and at least 1")
    return None if command is None else Engine(command, nodes)


@dataclass(frozen=True)
class Blunder:
    """For any game with a solver: does the player take an option that loses too much?"""

    threshold: float | None = None
    """None is the solver's own."""

    def __call__(self, options: Sequence[Option], solution: Solution) -> Grade:
        """A target has blunders, and watches them. A control has none, and watches the option that loses most."""
        threshold = solution.threshold if self.threshold is None else self.threshold
        hidden = {"best": solution.best, "answer": [one.action for one in options if solution.loss(one) == 0]}
        if blunders := tuple(one.action for one in options if solution.loss(one) > threshold):
            return Grade("target", blunders, hidden)
        worst = max(options, key=lambda one: (solution.loss(one), one.name != solution.best))
        return Grade("control" if len(options) > 1 else None, (worst.action,), hidden)


def blunder_probe(name: str) -> Blunder | None:
    """The probe that `blunder` or `blunder:THRESHOLD` names; None for any other name."""
    kind, colon, threshold = name.partition(":")
    if kind != BLUNDER:
        return None
    if colon and not re.fullmatch(r"[0-9]+(\.[0-9]+)?", threshold):
        raise TabiaError(f"probe {name!r}: the threshold is a loss of 0 or more, as in {BLUNDER}:300")
    return Blunder(float(threshold) if colon else None)


def game_with_probe(probe: str) -> str | None:
    """None for a solver's probe, which is any game's."""
    owners = {name: game for game in game_names() for name in find_game(game).probes}
    if probe not in owners and not blunder_probe(probe):
        raise TabiaError(f"unknown probe {probe!r}; {suggest(probe, [*owners, BLUNDER])}")
    return owners.get(probe)


class Solving:
    """Starts a game's solver when it is first needed, and keeps it until `close`."""

    def __init__(self, engine: Engine | None) -> None:
        self.engine = engine
        self._running = ExitStack()
        self._solvers: dict[str, Solve] = {}
        self._known: dict[str, Solution | None] = {}

    def close(self) -> None:
        self._running.close()

    def game_and_state(self, state: Data, hidden: Data, options: Sequence[Option] | None) -> tuple[str, Data]:
        """For a logged decision that names no game. Raises ValueError if none can be told."""
        if self.engine is None and isinstance(name := hidden.get(RULES), str) and is_game(name):
            game = find_game(name)
            state = game.restore(hidden)
            if options and {one.name for one in options} != {one.name for one in game.options(state)}:
                raise ValueError(f"its legal moves are not those of {name} after the logged moves")
            return name, state
        names = [name for name in game_names() if find_game(name).needs_engine]
        if self.engine is None or len(names) != 1:
            advice = f"for {listed(names)}, give --engine" if names else "chess needs Tabia's extra 'chess'"
            raise ValueError(f"a solver needs to know the game, and the log has no `game`; {advice}")
        return names[0], state

    def with_solution(self, game: str, state: Data, hidden: Data) -> Data:
        """A position's `hidden` with its solution, if it has one."""
        key = digest([game, state])
        solution = self._known[key] if key in self._known else self._solver(game)(state, hidden)
        if len(self._known) < REMEMBERED:
            self._known[key] = solution
        return hidden | {SOLUTION: solution.model_dump()} if solution else hidden

    def _solver(self, game: str) -> Solve:
        if game not in self._solvers:
            try:
                self._solvers[game] = self._running.enter_context(find_game(game).solver(self.engine))
            except ValueError as error:
                raise TabiaError(f"{game} cannot give its options a loss: {error}") from None
        return self._solvers[game]


def estimate_note(solutions: Iterable[Solution | None]) -> str | None:
    """For a suite and its reports, from each position's solution. None if no loss is an estimate."""
    solvers = [solution.solver for solution in solutions if solution and solution.estimate]
    if not solvers:
        return None
    return (
        f"The losses of {counted(len(solvers), 'position')} are estimates, by "
        f"{listed([f'‘{excerpt(name, 80)}’' for name in dict.fromkeys(solvers)])}. No interval allows for their error."
    )
