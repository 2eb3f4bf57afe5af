"""Exact values where nothing is hidden and the rest of the game is short."""

from collections.abc import Iterator
from typing import Any, NoReturn

from open_spiel.python.algorithms.minimax import alpha_beta_search, expectiminimax

from tabia.games.openspiel.rules import State, has_chance

MOST_STATES = 100_000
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
    rules, player, allowance = state.get_game(), state.current_player(), iter(range(MOST_STATES))

    def value(action: int) -> float:
        child = _Counted(state.child(action), allowance)
        if has_chance(rules):
            return float(expectiminimax(child, MOST_MOVES, _too_deep, player)[0])
        return float(alpha_beta_search(rules, child, _too_deep, MOST_MOVES, player)[0])

    try:
        return {action: value(action) for action in state.legal_actions()}
    except _TooLarge:
        return None
