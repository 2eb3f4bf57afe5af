"""Running a game's solver over many positions."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from tabia.data import Data, digest
from tabia.errors import TabiaError
from tabia.games import find_game, game_names
from tabia.games.solution import SOLUTION, Engine, Solution
from tabia.text import counted, excerpt, listed

REMEMBERED = 10_000
"""The solutions of this many states are kept for their twins."""

AddSolution = Callable[[Data, Data], Data]
"""From a position's `state` and `hidden` to its `hidden` with the solution, if there is one."""


def named_engine(command: str | None, nodes: int | None) -> Engine | None:
    """From the flags `--engine` and `--nodes`."""
    if nodes is not None and (command is None or nodes < 1):
        raise TabiaError("--nodes is how far --engine searches each option; give both, and at least 1")
    return None if command is None else Engine(command, nodes)


def game_with_engine() -> str:
    """The game of a log that names none, if the user names an engine."""
    names = [name for name in game_names() if find_game(name).needs_engine]
    if len(names) != 1:
        fault = (
            f"it may be for {listed(names)}"
            if names
            else "no game takes one; see that its extra is installed"
        )
        raise TabiaError(f"--engine: the log does not name its game, and {fault}")
    return names[0]


@contextmanager
def solving(game: str, engine: Engine | None) -> Iterator[AddSolution]:
    try:
        solver = find_game(game).solver(engine)
    except ValueError as error:
        raise TabiaError(f"{game} cannot give its options a loss: {error}") from None
    known: dict[str, Solution | None] = {}

    def add_solution(state: Data, hidden: Data) -> Data:
        key = digest(state)
        solution = known[key] if key in known else solve(state, hidden)
        if len(known) < REMEMBERED:
            known[key] = solution
        return hidden | {SOLUTION: solution.model_dump()} if solution else hidden

    with solver as solve:
        yield add_solution


def estimate_note(solutions: Iterable[Solution | None]) -> str | None:
    """For a suite and its reports, from each position's solution. None if no loss is an estimate."""
    solvers = [solution.solver for solution in solutions if solution and solution.estimate]
    if not solvers:
        return None
    return (
        f"The losses of {counted(len(solvers), 'position')} are estimates, by "
        f"{listed([f'“{excerpt(name, 80)}”' for name in dict.fromkeys(solvers)])}. No interval allows for their error."
    )
