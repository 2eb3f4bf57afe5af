"""Monte Carlo tree search, as a bot and as an estimate. Where cards are hidden it searches deals of its own."""

import random
from statistics import fmean
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms.ismcts import ISMCTSBot
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

from tabia.games.openspiel.rules import Rules, State, after, has_chance, hides_information, stakes

SIMULATIONS = 1000
"""For each option of an estimate."""
OUTCOMES = 10
"""Where chance may follow an option, its simulations are shared among so many draws."""
MEMORY_MB = 1000

CANNOT_SEARCH = (
    "OpenSpiel cannot deal its hidden parts afresh, so MCTS would play on what a player may not see"
)


def can_search(rules: Rules) -> bool:
    if not hides_information(rules):
        return True
    first = after(rules.new_initial_state(), None, random.Random(0))
    # OpenSpiel has no flag for this: a game that lacks the method raises.
    try:
        first.resample_from_infostate(first.current_player(), pyspiel.UniformProbabilitySampler(0, 0, 1))
    except pyspiel.SpielError:
        return False
    return True


def name(rules: Rules) -> str:
    return (
        f"{'information-set ' if hides_information(rules) else ''}MCTS, {SIMULATIONS} simulations an option"
    )


def best_action(state: State, simulations: int, rng: random.Random) -> int:
    if len(state.legal_actions()) == 1:
        return int(state.legal_actions()[0])
    if not hides_information(state.get_game()):
        return int(_search(state, simulations, rng).best_child().action)
    tried = _search_deals(state, simulations, rng)
    return max(tried, key=lambda action: (tried[action].visits, tried[action].value()))


def estimated_values(state: State, rng: random.Random) -> dict[int, float]:
    """What each action is worth to the player to move."""
    rules, actions = state.get_game(), state.legal_actions()
    if len(actions) == 1:
        return {actions[0]: 0}
    if hides_information(rules):
        tried = _search_deals(state, SIMULATIONS * len(actions), rng)
        return {action: float(tried[action].value()) for action in actions}
    # A search of its own for each: a single one would spend next to nothing on the bad ones.
    draws, player = OUTCOMES if has_chance(rules) else 1, state.current_player()
    seeds = [rng.getrandbits(31) for _ in range(draws)]
    return {
        action: fmean(
            _value(state, action, player, SIMULATIONS // draws, random.Random(one)) for one in seeds
        )
        for action in actions
    }


def _value(state: State, action: int, player: int, simulations: int, rng: random.Random) -> float:
    state = after(state, action, rng)
    if state.is_terminal():
        return float(state.player_return(player))
    reply = _search(state, simulations, rng).best_child()
    if reply.outcome:
        return float(reply.outcome[player])
    mean = float(reply.total_reward / reply.explore_count)
    return mean if reply.player == player else -mean


def _search(state: State, simulations: int, rng: random.Random) -> Any:
    """The root of the tree."""
    rules = state.get_game()
    rollouts = pyspiel.RandomRolloutEvaluator(1, rng.getrandbits(31))
    bot = pyspiel.MCTSBot(
        rules, rollouts, stakes(rules), simulations, MEMORY_MB, True, rng.getrandbits(31), False
    )
    return bot.mcts_search(state)


def _search_deals(state: State, simulations: int, rng: random.Random) -> dict[int, Any]:
    """The visits and returns of each action that was tried."""
    rules, numbers = state.get_game(), np.random.RandomState(rng.getrandbits(31))
    bot = ISMCTSBot(
        rules,
        RandomRolloutEvaluator(1, numbers),
        stakes(rules),
        simulations,
        random_state=numbers,
        use_observation_string=not rules.get_type().provides_information_state_string,
        allow_inconsistent_action_sets=True,
    )
    sampler = pyspiel.UniformProbabilitySampler(rng.getrandbits(31), 0, 1)
    bot.set_resampler(lambda real, player: real.resample_from_infostate(player, sampler))
    bot.run_search(state)
    return dict(bot.lookup_node(state).child_info)
