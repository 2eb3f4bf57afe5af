"""The values of an equilibrium, for small zero-sum games of hidden information."""

from collections import defaultdict
from collections.abc import Mapping

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms.best_response import BestResponsePolicy

from tabia.games.openspiel.rules import Rules, State, stakes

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
