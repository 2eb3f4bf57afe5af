"""OpenSpiel's solvers against answers that are worked out another way.

python benchmarks/solvers.py
"""

import sys
import time
from collections import defaultdict
from functools import cache

import numpy as np
import pyspiel
from scipy import sparse
from scipy.optimize import linprog

from tabia.games import find_game
from tabia.games.openspiel.rules import moves, view

POKER = {"kuhn_poker": -1 / 18, "leduc_poker": -0.0856, "leduc_poker(suit_isomorphism=true)": -0.0856}
"""With their published values."""
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def solutions(name):
    """By what the player sees: one state, and its solution."""
    found, waiting = {}, [pyspiel.load_game(name).new_initial_state()]
    with find_game(f"openspiel:{name}").solver(None) as solve:
        while waiting:
            state = waiting.pop()
            if state.is_player_node() and (key := str(view(state))) not in found:
                found[key] = state, solve(view(state), {"history": state.history()})
            waiting += [state.child(action) for action in state.legal_actions()]
    return list(found.values())


@cache
def negamax(cells, mover):
    """What each empty cell is worth to the player to move."""
    values, other = [], "o" if mover == "x" else "x"
    for at in (at for at, cell in enumerate(cells) if cell == "."):
        after = cells[:at] + mover + cells[at + 1 :]
        won = any(all(after[cell] == mover for cell in line) for line in LINES)
        values.append(1 if won else -max(negamax(after, other), default=0))
    return values


def tic_tac_toe():
    solved, agree = solutions("tic_tac_toe"), 0
    for state, solution in solved:
        values = negamax(str(state).replace("\n", ""), "xo"[state.current_player()])
        agree += list(solution.losses.values()) == [max(values) - value for value in values]
    print(f"tic_tac_toe: the losses are a plain negamax's in {agree:,} of {len(solved):,} positions")
    return agree == len(solved) == 4520


def sequence_form(name):
    """Each player's sequences by (information state, action), their constraints, and the first player's payoffs."""
    sequences, rows, payoffs = ({None: 0}, {None: 0}), ({}, {}), defaultdict(float)

    def walk(state, chance, last):
        if state.is_terminal():
            payoffs[last] += chance * state.player_return(0)
        elif state.is_chance_node():
            for outcome, share in state.chance_outcomes():
                walk(state.child(outcome), chance * share, last)
        else:
            player, seen = state.current_player(), state.information_state_string()
            own = sequences[player]
            numbers = [own.setdefault((seen, action), len(own)) for action in state.legal_actions()]
            rows[player][seen] = {last[player]: -1} | dict.fromkeys(numbers, 1)
            for action, number in zip(state.legal_actions(), numbers, strict=True):
                walk(state.child(action), chance, (last[0], number) if player else (number, last[1]))

    def matrix(entries):
        return sparse.csr_array((list(entries.values()), tuple(zip(*entries, strict=True))), dtype=float)

    walk(pyspiel.load_game(name).new_initial_state(), 1, (0, 0))
    constraints = [
        matrix({(at, to): sign for at, row in enumerate([{0: 1}, *own.values()]) for to, sign in row.items()})
        for own in rows
    ]
    return sequences, constraints, matrix(payoffs)


def most_played(own, theirs, payoffs, marked):
    """By linear programming: the game's value, and the most weight that any optimal strategy puts on `marked`."""
    plans, bounds = own.shape[1], theirs.shape[0]
    guarantee = np.eye(1, plans + bounds, plans)[0]
    program = {
        "A_eq": sparse.hstack([own, sparse.csr_array((own.shape[0], bounds))]),
        "b_eq": np.eye(1, own.shape[0])[0],
        "bounds": [(0, None)] * plans + [(None, None)] * bounds,
    }
    replies, zeros = sparse.hstack([-payoffs.T, theirs.T]), np.zeros(theirs.shape[1])
    value = -linprog(-guarantee, A_ub=replies, b_ub=zeros, **program).fun
    weights = np.isin(np.arange(plans + bounds), marked).astype(float)
    optimal = {"A_ub": sparse.vstack([replies, -guarantee[None]]), "b_ub": [*zeros, 1e-10 - value]}
    return value, -linprog(-weights, **optimal, **program).fun


def poker(name, known_value):
    start = time.process_time()
    solved = solutions(name)
    seconds = time.process_time() - start
    sequences, constraints, payoffs = sequence_form(name)
    losing = ([], [])
    for state, solution in solved:
        player, seen = state.current_player(), state.information_state_string()
        for move, action in moves(state).items() if solution else ():
            if solution.losses[move] > 0:
                losing[player].append(sequences[player][seen, action])
    value, first = most_played(*constraints, payoffs, losing[0])
    _, second = most_played(*constraints[::-1], -payoffs.T, losing[1])
    graded = [solution for _, solution in solved if solution]
    print(
        f"{name}: worth {value:.5f}; {len(graded)} of {len(solved)} information states graded in {seconds:.0f} s; "
        f"{sum(map(len, losing))} options have a loss, of at most {max(max(s.losses.values()) for s in graded)}, "
        f"and no equilibrium gives them more weight in all than {first + second:.0e}"
    )
    return abs(value - known_value) < 1e-4 and first + second < 1e-3


if __name__ == "__main__":
    sys.exit(not all([tic_tac_toe(), *(poker(name, value) for name, value in POKER.items())]))
