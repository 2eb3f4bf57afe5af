"""Each option's loss, from the best of OpenSpiel's algorithms that the position's size allows."""

import random

from tabia.data import Data, digest
from tabia.games.openspiel import mcts
from tabia.games.openspiel.equilibrium import NOISE, find_equilibrium
from tabia.games.openspiel.minimax import exact_values
from tabia.games.openspiel.rules import (
    Rules,
    State,
    hides_information,
    is_zero_sum,
    moves,
    restore,
    stakes,
    view,
)
from tabia.games.solution import Solution, losses_of, tidy

EXACT_THRESHOLD = 0.01
ESTIMATED_THRESHOLD = 0.25
"""A blunder loses more than this share of the stakes. An estimate must clear its own error."""


class Solver:
    def __init__(self, rules: Rules) -> None:
        """Raises ValueError if no algorithm fits the game."""
        if not is_zero_sum(rules):
            raise ValueError("it is not zero-sum, so a move has no one value")
        self._rules = rules
        self._equilibrium = find_equilibrium(rules) if hides_information(rules) else None
        if not (self._equilibrium or mcts.can_search(rules)):
            raise ValueError(f"CFR+ needs a small game with perfect recall, and {mcts.CANNOT_SEARCH}")

    def __call__(self, seen: Data, hidden: Data) -> Solution | None:
        state = restore(self._rules, hidden.get("history"))
        if view(state) != seen:
            raise ValueError("hidden.history does not lead to this state")
        if self._equilibrium:
            values = self._equilibrium.values(state)
            return self._solution(state, values, self._equilibrium.name, noise=NOISE) if values else None
        if not hides_information(self._rules) and (values := exact_values(state)):
            return self._solution(state, values, "exact search")
        # Seeded by what the player sees, so that twins get the same estimate.
        values = mcts.estimated_values(state, random.Random(digest(seen)))
        return self._solution(state, values, mcts.name(self._rules), estimate=True)

    def _solution(
        self, state: State, values: dict[int, float], solver: str, *, estimate: bool = False, noise: float = 0
    ) -> Solution:
        named = {name: values[action] for name, action in moves(state).items()}
        share = ESTIMATED_THRESHOLD if estimate else EXACT_THRESHOLD
        return Solution(
            solver=solver,
            estimate=estimate,
            threshold=tidy(share * stakes(self._rules), 6),
            best=max(named, key=named.__getitem__),
            losses=losses_of(named, digits=3, noise=noise * stakes(self._rules)),
        )
