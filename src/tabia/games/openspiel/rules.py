"""Loading one of OpenSpiel's games, and reading its states."""

import random
from collections import Counter
from typing import Any

import pyspiel

from tabia.data import Data
from tabia.errors import TabiaError, suggest
from tabia.text import counted, excerpt

Rules = Any
"""A `pyspiel.Game`."""
State = Any
"""A `pyspiel.State`: all of a match, secrets included. It changes in place."""

_TYPE = pyspiel.GameType


def load_rules(text: str) -> Rules:
    """From `NAME` or `NAME(PARAMETERS)`."""
    name, known = text.partition("(")[0], sorted(pyspiel.registered_names())
    if not name:
        raise TabiaError("say which of OpenSpiel's games, as in openspiel:kuhn_poker")
    if name not in known:
        raise TabiaError(f"OpenSpiel has no game {name!r}; {suggest(name, known)}")
    try:
        rules = pyspiel.load_game(text)
    except (RuntimeError, LookupError, ValueError) as error:
        raise TabiaError(
            f"openspiel:{text} does not load; see to its parameters ({excerpt(str(error), 400)})"
        ) from None
    if reason := _refusal(rules, text):
        raise TabiaError(f"openspiel:{text} cannot be played: {reason}")
    return rules


def _refusal(rules: Rules, text: str) -> str | None:
    kind = rules.get_type()
    if rules.num_players() != 2:
        can = "players" in kind.parameter_specification and kind.min_num_players <= 2 <= kind.max_num_players
        advice = f"; write openspiel:{kind.short_name}(players=2)" if can else ""
        players = counted(rules.num_players(), "player")
        return f"it has {players}, and a match has two, so it has no win rate here{advice}"
    if kind.dynamics != _TYPE.Dynamics.SEQUENTIAL:
        game = text if "(" in text else f"{text}()"
        return f"its players do not take turns; write openspiel:turn_based_simultaneous_game(game={game})"
    if kind.chance_mode == _TYPE.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own random numbers, so a match could not be played again from its seed"
    if not (kind.provides_observation_string or kind.provides_information_state_string):
        return "it has no text for what a player sees"
    return None


def hides_information(rules: Rules) -> bool:
    return bool(rules.get_type().information != _TYPE.Information.PERFECT_INFORMATION)


def has_chance(rules: Rules) -> bool:
    return bool(rules.get_type().chance_mode != _TYPE.ChanceMode.DETERMINISTIC)


def is_zero_sum(rules: Rules) -> bool:
    return bool(rules.get_type().utility == _TYPE.Utility.ZERO_SUM)


def is_cooperative(rules: Rules) -> bool:
    return bool(rules.get_type().utility == _TYPE.Utility.IDENTICAL)


def stakes(rules: Rules) -> float:
    """From the worst result to the best."""
    return float(rules.max_utility() - rules.min_utility())


def moves(state: State) -> dict[str, int]:
    """The legal actions by name. Those that OpenSpiel names alike are told apart by their numbers."""
    names = {action: state.action_to_string(action).strip() for action in state.legal_actions()}
    uses = Counter(names.values())
    return {
        name if name and uses[name] == 1 else f"{name}#{action}": action for action, name in names.items()
    }


def view(state: State) -> Data:
    """What the player to move may see. Where nothing is hidden, the information state is only the list of moves."""
    rules, player = state.get_game(), state.current_player()
    kind, seen = rules.get_type(), {"player": player}
    if kind.provides_observation_string:
        seen["observation"] = state.observation_string(player)
    if kind.provides_information_state_string and (hides_information(rules) or "observation" not in seen):
        seen["information_state"] = state.information_state_string(player)
    return seen | {"moves": list(moves(state))}


def after(state: State, action: int | None, rng: random.Random) -> State:
    """A new state: after the action, if there is one, and whatever chance does next."""
    state = state.clone() if action is None else state.child(action)
    while state.is_chance_node():
        outcomes, chances = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(rng.choices(outcomes, chances)[0])
    return state


def restore(rules: Rules, history: object) -> State:
    """The state after these actions, chance's included, in which a player must be to move."""
    if not isinstance(history, list):
        raise ValueError("hidden.history is missing: the list of OpenSpiel's actions that led here")
    state = rules.new_initial_state()
    for number, action in enumerate(history, 1):
        if not isinstance(action, int) or action not in state.legal_actions():
            raise ValueError(f"hidden.history: action {number}, {excerpt(repr(action), 20)}, is not legal")
        state.apply_action(action)
    if not state.is_player_node():
        raise ValueError("hidden.history ends where no player is to move")
    return state
