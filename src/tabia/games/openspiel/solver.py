"""Each option's loss, from the best of OpenSpiel's algorithms that the position's size allows."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms.best_response import BestResponsePolicy
from open_spiel.python.algorithms.minimax import alpha_beta_search, expectiminimax

from tabia.data import Data, digest
from tabia.games.openspiel import mcts
from tabia.games.openspiel.rules import (
    Rules,
    State,
    has_chance,
    hides_information,
    is_zero_sum,
    moves,
    restore,
    stakes,
    view,
)
from tabia.games.solution import Solution, losses_of, tidy

MOST_SEARCHED = 100_000
MOST_MOVES = 40
"""A search that would visit more states, or look further ahead, is given up."""


class _TooLarge(Exception):
    pass


class _Counted:
    """A state whose copies are counted. OpenSpiel's searches copy one for each that they visit, and have no limit."""

    def __init__(self, state: State, allowance: Iterator[int]) -> None:
        self._state, self._allowance = state, allowance

    def clone(self) -> "_Counted":
        if next(self._allowance, None) is None:
            raise _TooLarge
        return _Counted(self._state.clone(), self._allowance)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._state, name)


def _too_deep(state: State) -> NoReturn:
    raise _TooLarge


def exact_values(state: State) -> dict[int, float] | None:
    """What each action is worth to the player to move, if both play best from then on. None if it is too large."""
    rules, player, allowance = state.get_game(), state.current_player(), iter(range(MOST_SEARCHED))

    def value(action: int) -> float:
        child = _Counted(state.child(action), allowance)
        if has_chance(rules):
            return float(expectiminimax(child, MOST_MOVES, _too_deep, player)[0])
        return float(alpha_beta_search(rules, child, _too_deep, MOST_MOVES, player)[0])

    try:
        return {action: value(action) for action in state.legal_actions()}
    except _TooLarge:
        return None


MOST_STATES = 50_000
MOST_ITERATIONS = 10_000
ITERATIONS_BETWEEN_CHECKS = 100
EXPLOITABILITY = 1e-5
"""CFR+ stops when its strategies can be beaten by no more than this share of the stakes."""
NOISE = 0.005
"""A bound on what that leaves between equally good options, as a share of the stakes. In Leduc it is 0.0032."""
LEAST_REACH = 0.01
"""If the opponent plays into an information state less often than this, nothing says what it holds there."""

Key = tuple[int, str]
"""An information state: the player, and OpenSpiel's text."""


def _key(state: State) -> Key:
    return state.current_player(), state.information_state_string()


class Equilibrium:
    def __init__(self, rules: Rules, strategies: object, chances: Mapping[Key, float], name: str) -> None:
        self.name, self._chances = name, chances
        played = policy.pyspiel_policy_to_python_policy(rules, strategies)
        self._replies = [BestResponsePolicy(rules, player, played) for player in (0, 1)]

    def values(self, state: State) -> dict[int, float] | None:
        """What each action is worth against the equilibrium, to a player who plays best from then on.

        It is the mean over every deal that the player cannot tell from this one, each weighted by how often chance
        and the opponent lead to it. None where the opponent does not go.
        """
        player, seen = key = _key(state)
        reply = self._replies[player]
        deals = reply.infosets[seen]
        reach = sum(weight for _, weight in deals)
        if reach < LEAST_REACH * self._chances[key]:
            return None
        return {
            action: sum(weight * reply.q_value(deal, action) for deal, weight in deals) / reach
            for action in state.legal_actions()
        }


def _chances(rules: Rules) -> dict[Key, float] | None:
    """How often chance allows each information state. None if the game is too large, or a player forgets."""
    chances: dict[Key, float] = defaultdict(float)
    came_by: dict[Key, object] = {}
    # Each entry: a state, its chance, and each player's last information state and action.
    waiting: list[tuple[State, float, dict[int, object]]] = [(rules.new_initial_state(), 1.0, {})]
    count = 1
    while waiting:
        state, chance, last = waiting.pop()
        if (count := count + len(state.legal_actions())) > MOST_STATES:
            return None
        if state.is_chance_node():
            waiting += [(state.child(one), chance * share, last) for one, share in state.chance_outcomes()]
        elif not state.is_terminal():
            player, _ = key = _key(state)
            way = last.get(player), state.legal_actions()
            if came_by.setdefault(key, way) != way:
                return None
            chances[key] += chance
            waiting += [
                (state.child(one), chance, last | {player: (key, one)}) for one in state.legal_actions()
            ]
    return chances


def find_equilibrium(rules: Rules) -> Equilibrium | None:
    """By CFR+. None if the game does not allow it, or it does not come near enough."""
    if not rules.get_type().provides_information_state_string or not (chances := _chances(rules)):
        return None
    solver = pyspiel.CFRPlusSolver(rules)
    for done in range(1, MOST_ITERATIONS + 1):
        solver.evaluate_and_update_policy()
        if done % ITERATIONS_BETWEEN_CHECKS == 0:
            strategies = solver.tabular_average_policy()
            if pyspiel.exploitability(rules, strategies) <= EXPLOITABILITY * stakes(rules):
                return Equilibrium(rules, strategies, chances, f"an equilibrium by CFR+, {done} iterations")
    return None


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
