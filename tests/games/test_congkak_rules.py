"""Each expected board was worked out by hand. Most use three houses a side, to be short."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabia.games import find_game
from tabia.games.congkak import CongkakTable
from tabia.games.congkak.rules import Rules, Sown, Step, moves, naive_store, sow

GAME = find_game("congkak")
KALAH = {"houses": 6, "seeds": 4, "relay": False, "ending": "sweep"}


def sown(board, house, **rules):
    return sow(board, house - 1, Rules(houses=len(board) // 2 - 1, **rules))


def table(board, mover=0, **rules):
    return CongkakTable(Rules(houses=len(board) // 2 - 1, **rules), board, mover)


def house(number):
    return {"type": "sow", "house": number}


def test_a_game_starts_with_seven_houses_of_seven_seeds_a_side_and_empty_stores():
    start = GAME.start(0, {})
    assert (start.seat, start.scores) == (0, (0, 0))
    assert start.state() == {
        "my_houses": [7] * 7,
        "my_store": 0,
        "opponent_houses": [7] * 7,
        "opponent_store": 0,
        "relay": True,
        "ending": "pass",
    }


def test_houses_seeds_relay_and_ending_are_options():
    state = GAME.start(0, KALAH).state()
    assert (state["opponent_houses"], state["relay"], state["ending"]) == ([4] * 6, False, "sweep")


def test_seeds_are_sown_one_a_house_through_the_store_and_onto_the_other_side():
    assert sown((0, 4, 1, 0, 2, 0, 5, 9), 2) == Sown((0, 0, 2, 1, 3, 1, 5, 9), False, 0, 0)


def test_sowing_skips_the_opponents_store():
    assert sown((1, 0, 5, 0, 0, 0, 0, 9), 3, relay=False) == Sown((2, 0, 0, 1, 1, 1, 1, 9), False, 0, 0)


def test_a_lap_sows_into_the_house_it_began_from():
    assert sown((0, 0, 8, 0, 0, 0, 0, 0), 3) == Sown((1, 1, 1, 2, 1, 1, 1, 0), True, 0, 0)


def test_a_last_seed_in_the_store_moves_again():
    assert sown((1, 2, 0, 5, 1, 1, 1, 0), 2) == Sown((1, 0, 1, 6, 1, 1, 1, 0), True, 0, 0)
    assert table((1, 2, 0, 5, 1, 1, 1, 0), mover=1).play(house(2)).seat == 1


def test_a_last_seed_on_ones_own_seeds_picks_them_up_and_sows_on():
    assert sown((1, 1, 0, 0, 1, 1, 1, 0), 1) == Sown((0, 0, 1, 1, 1, 1, 1, 0), True, 1, 0)


def test_a_last_seed_on_the_opponents_seeds_relays_too():
    assert sown((1, 0, 2, 0, 1, 0, 0, 0), 3) == Sown((1, 0, 0, 1, 0, 1, 1, 0), False, 1, 0)


def test_relays_follow_one_another_and_may_end_in_a_capture():
    # 3 -> store, their 1 (relay of 2) -> their 2, 3 (relay of 2) -> my 1, 2 (empty; their 2 holds 5).
    assert sown((0, 0, 2, 0, 1, 4, 1, 0), 3) == Sown((1, 0, 0, 7, 0, 0, 0, 0), True, 2, 6)


def test_without_the_relay_option_a_last_seed_on_other_seeds_ends_the_turn():
    assert sown((1, 1, 0, 0, 1, 1, 1, 0), 1, relay=False) == Sown((0, 2, 0, 0, 1, 1, 1, 0), False, 0, 0)


def test_a_last_seed_in_an_empty_house_of_ones_own_captures_it_and_the_seeds_opposite():
    assert sown((2, 0, 0, 3, 4, 5, 6, 0), 1) == Sown((0, 1, 0, 8, 0, 5, 6, 0), False, 0, 5)


def test_nothing_is_captured_when_the_house_opposite_is_empty():
    assert sown((2, 0, 0, 3, 0, 5, 6, 0), 1) == Sown((0, 1, 1, 3, 0, 5, 6, 0), False, 0, 0)


def test_there_is_no_capture_from_the_opponents_side():
    assert sown((4, 5, 3, 0, 1, 0, 1, 0), 3) == Sown((4, 5, 0, 1, 2, 1, 1, 0), False, 0, 0)


def test_the_turn_goes_to_the_other_player_who_sees_the_board_from_their_side():
    after = table((4, 5, 3, 0, 1, 0, 1, 7)).play(house(3))
    assert (after.seat, after.scores) == (1, (1, 7))
    assert (
        after.state().items() >= {"my_houses": [2, 1, 1], "my_store": 7, "opponent_houses": [4, 5, 0]}.items()
    )
    assert after.play(house(2)).seat == 0


def test_a_player_with_no_seeds_passes():
    assert table((1, 0, 0, 0, 0, 0, 0, 0)).play(house(1)).seat == 0


def test_a_player_who_has_earned_another_move_but_has_no_seeds_passes():
    assert table((0, 0, 1, 0, 1, 0, 0, 0)).play(house(3)).seat == 1


def test_the_game_ends_when_all_houses_are_empty():
    end = table((0, 0, 1, 4, 0, 0, 0, 3), mover=1).play(house(3))
    assert (end.seat, end.scores) == (None, (3, 5))


@pytest.mark.parametrize(
    ("board", "move", "after"),
    [
        ((0, 0, 1, 4, 2, 0, 3, 1), 3, Sown((0, 0, 0, 5, 0, 0, 0, 6), False, 0, 0)),
        ((1, 0, 3, 4, 0, 2, 0, 1), 1, Sown((0, 0, 0, 10, 0, 0, 0, 1), False, 0, 3)),
        ((1, 0, 1, 4, 2, 0, 0, 1), 3, Sown((1, 0, 0, 5, 2, 0, 0, 1), True, 0, 0)),
    ],
)
def test_with_the_sweep_ending_an_empty_side_gives_the_other_what_it_has_left(board, move, after):
    assert sown(board, move, ending="sweep") == after


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (house(2), "house 2 is empty"),
        (house(4), "there is no house 4: the houses are 1 to 3"),
        (house(0), "there is no house 0: the houses are 1 to 3"),
        (house(True), "there is no house true: the houses are 1 to 3"),
        (house("x" * 50), 'there is no house "xxxxxxxxxxxxxxxxxx…: the houses are 1 to 3'),
        ({"type": "sow"}, "the only action is to sow one house"),
        ({"type": "pass", "house": 1}, "the only action is to sow one house"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(action, reason):
    with pytest.raises(ValueError) as refusal:
        table((1, 0, 1, 0, 1, 1, 1, 0)).play(action)
    assert str(refusal.value) == reason


@pytest.mark.parametrize(("seeds", "gain"), [(1, 0), (2, 1), (8, 1), (9, 2)])
def test_the_naive_rule_counts_one_seed_for_each_time_the_hand_passes_the_store(seeds, gain):
    assert naive_store((5, seeds, 5, 10, 5, 5, 5, 0), 1) == 10 + gain


def test_the_steps_of_a_move_show_every_seed():
    steps = []
    sow((1, 0, 3, 4, 0, 2, 0, 1), 0, Rules(houses=3, ending="sweep"), steps)
    assert steps == [
        Step("lift", 0, 1, (0, 0, 3, 4, 0, 2, 0, 1)),
        Step("drop", 1, 0, (0, 1, 3, 4, 0, 2, 0, 1)),
        Step("capture", 1, 0, (0, 0, 3, 7, 0, 0, 0, 1)),
        Step("sweep", 3, 0, (0, 0, 0, 10, 0, 0, 0, 1)),
    ]
    sow((0, 0, 1, 4, 2, 0, 3, 1), 2, Rules(houses=3, ending="sweep"), steps)
    assert steps[-1] == Step("sweep", 7, 0, (0, 0, 0, 5, 0, 0, 0, 6))


@st.composite
def boards(draw):
    houses = draw(st.integers(1, 8))
    pits = draw(st.lists(st.integers(0, 30), min_size=2 * houses + 2, max_size=2 * houses + 2))
    chosen = draw(st.integers(0, houses - 1))
    pits[chosen] += 1
    ending = draw(st.sampled_from(["pass", "sweep"]))
    return tuple(pits), chosen, Rules(houses=houses, relay=draw(st.booleans()), ending=ending)


@given(boards())
def test_seeds_are_conserved_at_every_step(move):
    steps = []
    after = sow(*move, steps)
    assert {sum(step.board) + step.hand for step in steps} == {sum(move[0])}
    assert min(min(step.board) for step in steps) >= 0
    assert after == sow(*move)
    assert after.board == steps[-1].board


@given(boards())
def test_every_move_ends_because_each_lap_leaves_a_seed_in_the_store(move):
    board, _, rules = move
    steps = []
    stored = sow(*move, steps).board[rules.houses] - board[rules.houses]
    assert sum(step.kind == "drop" for step in steps) < (stored + 1) * (len(board) - 1)


@given(boards())
def test_the_naive_rule_is_right_whenever_there_is_no_relay_capture_or_sweep(move):
    board, chosen, rules = move
    after = sow(board, chosen, Rules(houses=rules.houses, relay=False))
    assert after.board[rules.houses] - after.captured == naive_store(board, chosen)


@given(st.randoms(use_true_random=True))
def test_every_game_ends_with_all_the_seeds_in_the_stores(rng):
    now = GAME.start(0, {})
    while now.seat is not None:
        now = now.play(house(rng.choice(moves(now.board)) + 1))
    assert sum(now.scores) == 98


def test_with_the_kalah_options_a_thousand_random_games_agree_with_openspiel_move_for_move():
    mancala = pytest.importorskip("pyspiel").load_game("mancala")
    rng = random.Random(0)
    results = set()
    for _ in range(1000):
        ours, theirs = GAME.start(0, KALAH), mancala.new_initial_state()
        while not theirs.is_terminal():
            # OpenSpiel numbers the pits in the order of sowing, from the second player's store.
            pits = [int(seeds) for seeds in theirs.observation_tensor(0)[:14]]
            first = 1 + 7 * theirs.current_player()
            assert ours.seat == theirs.current_player()
            assert list(ours.board) == pits[first:] + pits[:first]
            assert [first + one for one in moves(ours.board)] == theirs.legal_actions()
            pit = rng.choice(theirs.legal_actions())
            theirs.apply_action(pit)
            ours = ours.play(house(pit - first + 1))
        pits = theirs.observation_tensor(0)
        assert (ours.seat, ours.scores) == (None, (sum(pits[1:8]), pits[0] + sum(pits[8:14])))
        assert (ours.scores[0] > ours.scores[1]) - (ours.scores[0] < ours.scores[1]) == theirs.returns()[0]
        results.add(theirs.returns()[0])
    assert results == {-1, 0, 1}
