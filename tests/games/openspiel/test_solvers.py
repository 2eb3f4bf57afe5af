from functools import cache

import pyspiel
import pytest

from tabia.errors import TabiaError
from tabia.games import find_game, openspiel
from tabia.games.openspiel.rules import restore, view
from tabia.games.solution import Engine
from tabia.games.solving import blunder_probe

JACK, QUEEN, KING = range(3)
PASS, BET = range(2)


def solved(name, history):
    with find_game(f"openspiel:{name}").solver(None) as solve:
        return solve(view(restore(pyspiel.load_game(name), history)), {"history": history})


def graded(name, history, probe="blunder"):
    options = find_game(f"openspiel:{name}").options(view(restore(pyspiel.load_game(name), history)))
    return blunder_probe(probe)(options, solved(name, history))


def test_kuhn_poker_is_worth_minus_one_eighteenth():
    rules = pyspiel.load_game("kuhn_poker")
    equilibrium = openspiel.solver.find_equilibrium(rules)
    best = [max(equilibrium.values(restore(rules, [card, (card + 1) % 3])).values()) for card in range(3)]
    assert sum(best) / 3 == pytest.approx(-1 / 18, abs=1e-4)


@pytest.mark.parametrize("opponent", [0, 1])
def test_folding_a_king_to_a_bet_loses_3_and_calling_with_a_jack_1(opponent):
    for history in ([opponent, KING, BET], [KING, opponent, PASS, BET]):
        assert solved("kuhn_poker", history).losses == {"Pass": 3, "Bet": 0}
    for history in ([opponent + 1, JACK, BET], [JACK, opponent + 1, PASS, BET]):
        assert solved("kuhn_poker", history).losses == {"Pass": 0, "Bet": 1}


@pytest.mark.parametrize(
    "history",
    [
        [JACK, KING],  # a bluff
        [KING, JACK],  # a slow play
        [KING, JACK, PASS],  # the second player's bluff
        [JACK, QUEEN, BET],  # calling would win this deal
        [KING, QUEEN, BET],  # and lose this one
        [QUEEN, KING, PASS, BET],
    ],
)
def test_a_choice_that_kuhns_equilibria_mix_is_no_error_whatever_the_deal(history):
    solution = solved("kuhn_poker", history)
    assert (solution.losses, solution.estimate) == ({"Pass": 0, "Bet": 0}, False)
    assert graded("kuhn_poker", history, "blunder:0").label == "control"


def test_opening_with_a_queen_loses_a_sixth():
    # A jack folds and a king calls: (1 - 2) / 2, against -1/3 for checking.
    assert solved("kuhn_poker", [QUEEN, JACK]).losses == {"Pass": 0, "Bet": 0.167}


STAY_OR_GO = """EFG 2 R "" { "A" "B" }
c "" 1 "" { "high" 1/2 "low" 1/2 } 0
p "" 1 1 "high" { "stay" "go" } 0
t "" 1 "" { 2, -2 }
p "" 2 1 "went" { "high" "low" } 0
t "" 2 "" { -1, 1 }
t "" 3 "" { 0, 0 }
p "" 1 2 "low" { "stay" "go" } 0
t "" 1 "" { 2, -2 }
p "" 2 1 "went" { "high" "low" } 0
t "" 3 "" { 0, 0 }
t "" 2 "" { -1, 1 }
"""


def test_where_the_equilibrium_opponent_never_goes_there_is_no_loss(tmp_path, monkeypatch):
    # A always does better to stay, so if it goes, nothing tells B which card to guess.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stay.efg").write_text(STAY_OR_GO)
    name = "efg_game(filename=stay.efg)"
    state = pyspiel.load_game(name).new_initial_state()
    state.apply_action(state.string_to_action("high"))
    assert solved(name, state.history()).losses == {"stay": 0, "go": 2.5}
    assert solved(name, [*state.history(), state.string_to_action("go")]) is None


@cache
def tic_tac_toe():
    """One table for each position in which someone is to move."""
    game, found = find_game("openspiel:tic_tac_toe"), {}
    waiting = [game.start(0, {})]
    while waiting:
        table = waiting.pop()
        if table.seat is not None and found.setdefault(str(table.state()), table) is table:
            waiting += [table.play(option.action) for option in game.options(table.state())]
    return list(found.values())


@cache
def worth(cells, mover):
    """Negamax on the rules alone: 1, 0 or -1 for the player to move."""
    lines = [
        cells[0:3],
        cells[3:6],
        cells[6:9],
        cells[0::3],
        cells[1::3],
        cells[2::3],
        cells[0::4],
        cells[2:7:2],
    ]
    if "xxx" in lines or "ooo" in lines:
        return -1
    return max(move_values(cells, mover), default=0)


def move_values(cells, mover):
    other = "o" if mover == "x" else "x"
    return [-worth(cells[:at] + mover + cells[at + 1 :], other) for at in range(9) if cells[at] == "."]


def test_tic_tac_toe_is_a_draw_with_4520_positions_in_which_someone_is_to_move():
    assert len(tic_tac_toe()) == 4520
    values = openspiel.solver.exact_values(pyspiel.load_game("tic_tac_toe").new_initial_state())
    assert values == dict.fromkeys(range(9), 0)


def test_tic_tac_toes_losses_are_those_of_a_plain_negamax():
    for table in tic_tac_toe()[1::10]:
        values = move_values(table.state()["observation"].replace("\n", ""), "xo"[table.seat])
        solution = solved("tic_tac_toe", table.hidden()["history"])
        assert list(solution.losses.values()) == [max(values) - value for value in values]
        assert not solution.estimate


def test_a_short_game_of_chance_is_solved_exactly():
    # Rolling and then stopping wins, unless the die shows 1. Otherwise the game runs out as a draw.
    solution = solved("pig(winscore=2,horizon=2)", [])
    assert (solution.losses, solution.estimate) == ({"roll": 0, "stop": round(5 / 6, 3)}, False)


def test_a_large_game_is_estimated_and_says_so():
    # x has three in the first column, and o must block it.
    solution = solved("connect_four", [0, 3, 0, 3, 0])
    assert (solution.estimate, solution.best) == (True, "o0")
    assert solution == solved("connect_four", [0, 3, 0, 3, 0])
    assert len(graded("connect_four", [0, 3, 0, 3, 0]).watch) == 6


def test_an_estimate_under_hidden_cards_is_the_same_for_every_deal(monkeypatch):
    monkeypatch.setattr(openspiel.mcts, "SIMULATIONS", 30)
    one, other = (solved("universal_poker", [3, card]) for card in (0, 23))
    assert one == other and one.estimate and max(one.losses.values()) > 0


def test_a_target_watches_its_blunders_and_a_control_the_option_that_loses_most():
    target = graded("kuhn_poker", [JACK, KING, BET])
    fold, call = ({"type": "move", "move": name} for name in ("Pass", "Bet"))
    assert (target.label, target.watch, target.hidden["answer"]) == ("target", (fold,), [call])
    control = graded("kuhn_poker", [JACK, KING, BET], "blunder:3")
    assert (control.label, control.watch) == ("control", (fold,))
    assert graded("tic_tac_toe", [0, 1, 2, 4, 3, 5, 7, 6]).label is None


def test_losses_of_another_position_are_refused():
    options = find_game("openspiel:tic_tac_toe").options(tic_tac_toe()[0].state())
    with pytest.raises(ValueError, match="another position"):
        solved("tic_tac_toe", [0, 1, 2, 4]).with_losses(options)


@pytest.mark.parametrize("probe", ["blunder:", "blunder:-1", "blunder:nan", "blunder:3cp"])
def test_a_threshold_is_a_plain_number(probe):
    with pytest.raises(TabiaError, match="as in blunder:300"):
        blunder_probe(probe)


@pytest.mark.parametrize(
    ("name", "engine", "said"),
    [
        ("tiny_hanabi", None, "not zero-sum"),
        ("liars_dice_ir(dice_sides=4)", None, "perfect recall"),
        ("nim", Engine("stockfish"), "leave out --engine"),
    ],
)
def test_a_game_that_no_algorithm_fits_says_why(name, engine, said):
    with pytest.raises(ValueError, match=said):
        find_game(f"openspiel:{name}").solver(engine)


@pytest.mark.parametrize(
    ("hidden", "said"),
    [
        ({}, "is missing"),
        ({"history": [0, 0]}, "action 2, 0, is not legal"),
        ({"history": [4]}, "does not lead"),
    ],
)
def test_a_history_that_is_not_the_states_is_refused(hidden, said):
    game = find_game("openspiel:tic_tac_toe")
    with game.solver(None) as solve, pytest.raises(ValueError, match=said):
        solve(game.start(0, {}).state(), hidden)
