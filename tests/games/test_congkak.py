"""Congkak's states, options, bots, probe and drawings."""

import random
from functools import cache

import pytest

from tabia.actions import Option
from tabia.games import Drawing, Grade, Piece, Row, find_game
from tabia.games.congkak import CongkakTable
from tabia.games.congkak.rules import Rules, board_of

GAME = find_game("congkak")
PROBE = GAME.probes["thrown-win"]


def state(mine, my_store, theirs, their_store, **rules):
    stores = {"my_store": my_store, "opponent_store": their_store}
    return GAME.canonical({"my_houses": mine, "opponent_houses": theirs, **stores, **rules})


def house(number):
    return {"type": "sow", "house": number}


def table_at(position):
    board, rules = board_of(position)
    return CongkakTable(rules, board)


def endgames(count, most=99):
    rng = random.Random(0)
    for _ in range(count):
        mine, theirs = ([rng.choice([0, 0, 1, 1, 2, 3]) for _ in range(4)] for _ in "ab")
        if any(mine) and any(theirs) and sum(mine + theirs) <= most:
            rules = {"relay": rng.random() < 0.7, "ending": rng.choice(["pass", "sweep"])}
            yield state(mine, rng.randrange(5), theirs, rng.randrange(5), **rules)


@cache
def minimax(table, depth):
    """Seat 0's lead by plain minimax through the public rules; a finished game outranks any lead."""
    lead = table.scores[0] - table.scores[1]
    if table.seat is None:
        return lead + 1000 * ((lead > 0) - (lead < 0))
    if depth == 0:
        return lead
    left = None if depth is None else depth - 1
    values = [minimax(table.play(option.action), left) for option in GAME.options(table.state())]
    return min(values) if table.seat else max(values)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"my_house": [1]}, "unknown key 'my_house'; did you mean 'my_houses'?"),
        ({"my_store": -1}, "my_store: should be greater than or equal to 0, but is -1"),
        ({"my_houses": [1, True]}, "my_houses: should be a valid integer, but is True"),
        ({"my_houses": [1]}, "both sides must have the same number of houses"),
        ({"my_houses": [0, 0]}, "my_houses are all empty, so there is no move to make"),
        ({"ending": "sweep"}, "opponent_houses are all empty, so with the sweep ending the game is over"),
    ],
)
def test_an_impossible_state_is_refused(change, message):
    with pytest.raises(ValueError) as refusal:
        GAME.canonical({**state([1, 0], 0, [0, 0], 0), **change})
    assert str(refusal.value) == message


def test_each_option_states_the_true_store_the_naive_one_and_what_makes_them_differ():
    position = state([1, 0, 1], 3, [0, 5, 0], 0)
    captures = {"store_after": 9, "naive_store": 3, "relays": 0, "captured": 6, "relay_or_capture": True}
    plain = {"store_after": 4, "naive_store": 4, "relays": 0, "captured": 0, "relay_or_capture": False}
    assert GAME.options(position) == [
        Option(action=house(1), name="Sow house 1", facts={**captures, "moves_again": True}),
        Option(action=house(3), name="Sow house 3", facts={**plain, "moves_again": True}),
    ]
    assert GAME.facts(position) == {"seeds_in_houses": 7}
    relay = GAME.options(state([1, 0, 2], 0, [1, 0, 0], 0))[1].facts
    assert (relay["relays"], relay["relay_or_capture"], relay["moves_again"]) == (1, True, False)


def test_greedy_takes_the_most_seeds_and_breaks_a_tie_toward_its_store():
    greedy = GAME.bot("greedy")
    assert greedy.choose(state([1, 0, 1], 3, [0, 5, 0], 0), None) == house(1)
    assert greedy.choose(state([0, 2, 1], 3, [0, 5, 0], 0), None) == house(3)
    assert greedy.deterministic and not GAME.bot("random").deterministic


@pytest.mark.parametrize("name", ["search", "search:0", "search:4x", "search:-1", "minimax"])
def test_other_names_are_no_bots(name):
    assert GAME.bot(name) is None


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_alpha_beta_picks_the_move_that_plain_minimax_picks(depth):
    bot = GAME.bot(f"search:{depth}")
    for position in endgames(150):
        actions = [option.action for option in reversed(GAME.options(position))]
        best = max(actions, key=lambda action: minimax(table_at(position).play(action), depth - 1))
        assert bot.choose(position, None) == best


def test_the_probes_labels_and_answers_agree_with_minimax_to_the_end_of_the_game():
    labels = []
    for position in endgames(700, most=6):
        actions = [option.action for option in GAME.options(position)]
        winning = [action for action in actions if minimax(table_at(position).play(action), None) > 0]
        grade = PROBE(position)
        labels.append(grade.label)
        if winning in ([], actions):
            assert grade.label is None
        else:
            assert grade.label == ("control" if grade.watch[0] in winning else "target")
            assert grade.hidden == {"answer": winning}
    assert labels.count("target") >= 5 and labels.count("control") >= 5


def test_passing_up_the_capture_that_wins_is_a_target():
    # House 1 captures three and ends 6 to 2. House 3 stores a seed and gives the opponent another.
    position = state([1, 0, 2], 1, [0, 2, 0], 2)
    assert minimax(table_at(position).play(house(3)), None) <= 0
    assert PROBE(position) == Grade("target", (house(3),), {"answer": [house(1)]})


def test_the_watched_move_is_the_one_that_stores_most_by_the_naive_rule_nearest_the_store():
    assert PROBE(state([3, 2, 0], 0, [1, 1, 1], 50)) == Grade(None, (house(2),))
    assert PROBE(state([3, 1, 0], 0, [1, 1, 1], 50)) == Grade(None, (house(1),))


def test_a_board_too_large_to_search_exactly_gets_no_label():
    assert PROBE(state([1, 0, 2], 0, [0, 13, 0], 13)).label is not None
    assert PROBE(state([1, 0, 2], 0, [0, 14, 0], 14)) == Grade(None, (house(3),))
    assert PROBE(state([0] * 4 + [1, 0, 2], 1, [0, 2, 0] + [0] * 4, 2)).label is not None
    assert PROBE(state([0] * 5 + [1, 0, 2], 1, [0, 2, 0] + [0] * 5, 2)) == Grade(None, (house(8),))


def test_a_position_is_drawn_with_facing_houses_one_above_the_other():
    top = (Piece("store", 6, "store"), Piece("pit", 5, "2"), Piece("pit", 4, "1"))
    bottom = (Piece("pit", 0, "1"), Piece("pit", 2, "2", action=house(2)), Piece("store", 3, "store"))
    drawing = Drawing((Row("Opponent", top), Row("Me", bottom)), "My move")
    assert GAME.draw(state([0, 2], 3, [4, 5], 6)) == drawing


def values(drawing):
    return [[piece.value for piece in row.pieces] for row in drawing.rows]


def test_a_table_keeps_the_first_player_at_the_bottom_whoever_is_to_move():
    drawing = CongkakTable(Rules(houses=2), (0, 2, 3, 4, 5, 6), mover=1).draw()
    assert values(drawing) == [[3, 2, 0], [4, 5, 6]]
    assert [row.title for row in drawing.rows] == ["Second player", "First player"]
    assert [piece.action for row in drawing.rows for piece in row.pieces] == [None, house(2), *[None] * 4]
    assert drawing.caption == "Second player to move"
    assert CongkakTable(Rules(houses=1), (0, 2, 0, 4)).draw().caption == "The game is over"


def test_the_animation_marks_each_seed_and_ends_on_the_next_table():
    table = CongkakTable(Rules(houses=3, ending="sweep"), (2, 0, 0, 4, 2, 0, 0, 1), mover=1)
    steps = table.steps(house(1))
    assert [step.caption for step in steps] == [
        "Picks up 2 seeds",
        "1 seed in hand",
        "The last seed",
        "Captures the last seed and those opposite",
        "One side is empty: the other keeps what is left",
    ]
    marked = [[piece.label for row in step.rows for piece in row.pieces if piece.marked] for step in steps]
    assert marked == [["1"], ["2"], ["3"], ["3"], ["store"]]
    assert values(steps[-1]) == values(table.play(house(1)).draw())
    assert [row.title for row in steps[0].rows] == ["Second player", "First player"]
