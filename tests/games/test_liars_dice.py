import random
from collections import Counter
from itertools import islice, product

import pytest

from tabia.games import Drawing, Grade, Piece, Row, find_game
from tabia.games.liars_dice import DiceTable, bluffer, cautious, odds
from tabia.games.liars_dice.rules import Bid, View

GAME = find_game("liars-dice")
CHALLENGE = {"type": "challenge"}


def bid(count, face):
    return {"type": "bid", "count": count, "face": face}


def facing(count, face, dice=(5, 5, 5, 6, 1), **more):
    bids = [{"by": "opponent", "count": count, "face": face}]
    return {"dice": list(dice), "opponent_dice": 5, "wild_ones": True, "bids": bids} | more


def test_rounds_are_settled_as_openspiel_settles_them():
    pyspiel = pytest.importorskip("pyspiel")
    rng = random.Random(0)
    losers = Counter()
    for _ in range(1000):
        size = rng.randint(1, 5)
        hands = tuple(tuple(rng.randint(1, 6) for _ in range(size)) for _ in range(2))
        theirs = pyspiel.load_game("liars_dice", {"numdice": size}).new_initial_state()
        # There sixes are wild, so our faces 2 to 6 are its 1 to 5, and our 1 is its 6.
        for die in hands[0] + hands[1]:
            theirs.apply_action((die - 2) % 6)
        ours = DiceTable(0, hands)
        while True:
            actions = {
                "Liar" if o.action == CHALLENGE else f"{o.action['count']}-{o.action['face'] - 1}": o.action
                for o in GAME.options(ours.state())
            }
            legal = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
            assert set(actions) == {name for name in legal if not name.startswith("1-") and name[-2:] != "-6"}
            assert ours.seat == theirs.current_player()
            name = rng.choice(list(actions)[:5])
            theirs.apply_action(legal[name])
            ours = ours.play(actions[name])
            if name == "Liar":
                break
        lost = [len(hand) - left for hand, left in zip(hands, ours.scores, strict=True)]
        assert lost == [int(result < 0) for result in theirs.returns()]
        losers[lost.index(1)] += 1
    assert min(losers[0], losers[1]) > 300


def test_the_canonical_state_has_sorted_dice_whole_numbers_and_one_order_of_keys():
    bids = [{"face": 5, "count": "3", "by": "me"}, {"by": "opponent", "count": 4.0, "face": 5}]
    state = GAME.canonical({"bids": bids, "opponent_dice": 5, "dice": [5, 5, 5, 6, 1]})
    assert repr(state) == repr(
        {
            "dice": [1, 5, 5, 5, 6],
            "opponent_dice": 5,
            "wild_ones": True,
            "bids": [{"by": "me", "count": 3, "face": 5}, {"by": "opponent", "count": 4, "face": 5}],
        }
    )


@pytest.mark.parametrize(
    "state",
    [
        facing(2, 1, [6], opponent_dice=1, wild_ones=False),
        facing(40, 6, [6] * 20, opponent_dice=20),
    ],
)
def test_the_smallest_and_largest_states_are_allowed(state):
    assert GAME.canonical(state) == state


TURNS = "since the players bid in turn and the last bid is the opponent's"
BIDS = "bids must be a list, such as [{by: opponent, count: 4, face: 5}]"


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (facing(4, 5, wild_one=True), "unknown key 'wild_one'; did you mean 'wild_ones'?"),
        ({"dice": [1], "bids": []}, "'opponent_dice' is missing"),
        (facing(4, 5, []), "dice must be a list of 1 to 20 faces"),
        (facing(4, 5, [2] * 21), "dice must be a list of 1 to 20 faces"),
        (facing(4, 5) | {"dice": "555"}, "dice must be a list of 1 to 20 faces"),
        (facing(4, 5, [7]), "a die must be a whole number from 1 to 6, not 7"),
        (facing(4, 5, [True]), "a die must be a whole number from 1 to 6, not True"),
        (facing(4, 5, opponent_dice=0), "opponent_dice must be a whole number from 1 to 20, not 0"),
        (facing(4, 5, wild_ones="no"), "wild_ones must be true or false, not 'no'"),
        (facing(4, 5, bids=None), BIDS),
        (facing(4, 5, bids=[[4, 5]]), BIDS),
        (facing(4, 5, bids=[{"count": 4, "face": 5}]), "'by' is missing"),
        (facing(4, 5, bids=[{"by": "me", "count": 4, "face": 5}]), f"bid 1 must have by: opponent, {TURNS}"),
        (facing(4, 5, bids=facing(4, 5)["bids"] * 2), f"bid 1 must have by: me, {TURNS}"),
        (facing(4, 1), "bid 1: ones are wild and cannot be bid"),
        (facing(4, 7), "face must be a whole number from 1 to 6, not 7"),
        (facing(2.5, 5), "count must be a whole number from 1 to 40, not 2.5"),
        (facing(1, 5), "bid 1: the count must be from 2 to 10, the number of dice in play"),
        (facing(11, 5), "bid 1: the count must be from 2 to 10, the number of dice in play"),
        (
            facing(4, 5, bids=[{"by": "me", "count": 4, "face": 5}, *facing(4, 5)["bids"]]),
            "bid 2: 4 × 5 does not raise 4 × 5: it needs a higher count, or the same count and a higher face",
        ),
    ],
)
def test_an_impossible_state_is_refused_with_the_reason(state, message):
    with pytest.raises(ValueError) as error:
        GAME.canonical(state)
    assert str(error.value) == message


def test_the_options_are_the_challenge_and_every_raise():
    options = GAME.options(facing(2, 5, [3, 4], opponent_dice=1))
    assert [o.action for o in options] == [CHALLENGE, bid(2, 6), *(bid(3, face) for face in range(2, 7))]
    assert [o.name for o in options[:2]] == ["Challenge", "Bid 2 × 6"]


def test_an_opening_has_no_challenge_and_may_bid_ones_that_are_not_wild():
    state = {"dice": [3], "opponent_dice": 1, "wild_ones": False, "bids": []}
    assert [o.action for o in GAME.options(state)] == [bid(2, face) for face in range(1, 7)]
    assert GAME.facts(state) == {"dice_in_play": 2}
    assert GAME.probes["guaranteed-bid"](state) == Grade(None, (CHALLENGE,))


@pytest.mark.parametrize(
    ("state", "label", "tags"),
    [
        (facing(3, 5), "target", ("wild-in-hand",)),
        (facing(4, 5), "target", ("wild-in-hand",)),
        (facing(5, 5), "control", ("wild-in-hand",)),
        (facing(6, 5), None, ("wild-in-hand",)),
        (facing(4, 5, wild_ones=False), "control", ()),
        (facing(2, 1, wild_ones=False), "control", ()),
        (facing(2, 5, [2, 5, 5]), "target", ()),
    ],
)
def test_the_probe_labels_by_how_many_dice_the_player_is_short(state, label, tags):
    assert GAME.probes["guaranteed-bid"](state) == Grade(label, (CHALLENGE,), tags=tags)


@pytest.mark.parametrize(("count", "wild"), list(product(range(2, 8), [True, False])))
def test_the_chance_of_a_bid_is_the_share_of_all_rolls_that_make_it_true(count, wild):
    held = 3 if wild else 2
    rolls = list(product(range(1, 7), repeat=3))
    true = sum(held + roll.count(5) + wild * roll.count(1) >= count for roll in rolls)
    assert GAME.facts(facing(count, 5, [1, 2, 5, 5], opponent_dice=3, wild_ones=wild)) == {
        "dice_in_play": 7,
        "held": held,
        "short": max(count - held, 0),
        "bid_chance": round(true / len(rolls), 4),
    }


@pytest.mark.parametrize(
    ("count", "wild", "scores", "opener"),
    [(3, True, (3, 1), 1), (4, True, (2, 2), 0), (2, False, (3, 1), 1), (3, False, (2, 2), 0)],
)
def test_whoever_was_wrong_loses_a_die_and_opens_the_next_round(count, wild, scores, opener):
    table = DiceTable(7, ((1, 2, 5), (5, 6)), wild).play(bid(count, 5))
    assert (table.state(), table.hidden()) == (
        facing(count, 5, [5, 6], opponent_dice=3, wild_ones=wild),
        {"opponent": [1, 2, 5]},
    )
    after = table.play(CHALLENGE)
    assert (after.scores, after.seat, after.bids, after.round_number) == (scores, opener, (), 2)


@pytest.mark.parametrize(
    ("table", "action", "message"),
    [
        (DiceTable(0, ((1,), (2,))), CHALLENGE, "there is no bid to challenge"),
        (DiceTable(0, ((1,), (2,))), {"type": "fold"}, "an action's type is bid or challenge"),
        (DiceTable(0, ((1,), (2,))), bid(2, 1), "ones are wild and cannot be bid"),
        (DiceTable(0, ((1,), (2,)), bids=(Bid(2, 4),)), bid(2, 3), "2 × 3 does not raise 2 × 4: .*"),
        (DiceTable(0, ((1, 2), ())), bid(2, 2), "the match is over"),
    ],
)
def test_an_illegal_action_is_refused_with_the_reason(table, action, message):
    with pytest.raises(ValueError, match=f"^{message}$"):
        table.play(action)


def test_a_seed_gives_the_same_dice_for_good_so_that_saved_matches_replay():
    def rolled(name, count):
        rng = random.Random(name)
        return tuple(sorted(int(6 * rng.random()) + 1 for _ in range(count)))

    table = GAME.start(7, {})
    assert (table.seat, table.scores, table.wild_ones) == (0, (5, 5), True)
    assert table.hands[0] == rolled("7:1", 5)
    assert table.play(bid(10, 6)).play(CHALLENGE).hands[0] == rolled("7:2", 4)


def test_rule_options_set_the_dice_and_the_wild_ones():
    table = GAME.start(0, {"dice": 2, "wild_ones": False})
    assert (table.scores, table.state()["wild_ones"]) == ((2, 2), False)
    for rules, message in [
        ({"die": 2}, "unknown key 'die'; did you mean 'dice'"),
        ({"dice": 21}, "dice must be a whole number from 1 to 20, not 21"),
        ({"wild_ones": 1}, "wild_ones must be true or false, not 1"),
    ]:
        with pytest.raises(ValueError, match=f"^{message}"):
            GAME.start(0, rules)


def choices(bot, view):
    rng = random.Random(0)
    return Counter(tuple(bot(view, rng).values())[1:] for _ in range(300))


def test_the_cautious_bot_makes_a_low_raise_that_is_at_least_even_odds():
    assert set(choices(cautious, View((1, 1, 3), 1, True, ()))) == {(2, 2), (2, 3), (2, 4)}
    assert set(choices(cautious, View((2,), 1, True, (Bid(2, 5),)))) == {()}


def test_the_odds_bot_weighs_a_challenge_against_its_best_raise():
    # Among three dice there is at least one match 70% of the time, and at least two 26%.
    assert set(choices(odds, View((6, 6), 3, True, (Bid(2, 5),)))) == {(2, 6)}
    assert set(choices(odds, View((2, 6), 3, True, (Bid(2, 5),)))) == {()}
    assert set(choices(odds, View((5, 6), 3, True, (Bid(2, 5),)))) == {(2, 6)}
    assert set(choices(odds, View((6,), 1, True, (Bid(2, 6),)))) == {()}
    # Among five it is 87%, which is near enough to certainty.
    assert set(choices(odds, View((6, 6), 5, True, ()))) == {(2, 6), (3, 6)}


def test_the_bluffer_makes_a_blind_low_raise_about_a_third_of_the_time():
    made = choices(bluffer, View((2, 2), 5, True, (Bid(4, 6),)))
    assert set(made) == {(), *product([5, 6], range(2, 7))}
    assert 170 < made[()] < 220
    assert set(choices(bluffer, View((6,), 1, True, (Bid(2, 6),)))) == {()}


def test_bots_play_legal_seeded_matches_with_both_labels():
    states = list(islice(GAME.generate(1), 400))
    assert states[:50] == list(islice(GAME.generate(1), 50))
    assert all(GAME.canonical(state) == state for state in states)
    labels = Counter(GAME.probes["guaranteed-bid"](state).label for state in states)
    assert min(labels["target"], labels["control"]) > 20
    assert GAME.bot("random") and GAME.bot("nobody") is None


def test_a_position_is_drawn_with_the_opponents_dice_hidden_and_the_counting_dice_marked():
    bids = [{"by": "me", "count": 2, "face": 2}, {"by": "opponent", "count": 2, "face": 5}]
    assert GAME.draw(facing(2, 5, [1, 4, 5], opponent_dice=2, bids=bids)) == Drawing(
        (
            Row("Opponent", (Piece("die", None), Piece("die", None))),
            Row("Bids", (Piece("text", "2 × 2", "You"), Piece("text", "2 × 5", "Opponent", marked=True))),
            Row("You", (Piece("die", 1, marked=True), Piece("die", 4), Piece("die", 5, marked=True))),
        ),
        "Ones are wild.",
    )
    assert GAME.draw(facing(2, 5, wild_ones=False)).caption == "Ones are not wild."


def test_a_spectator_sees_both_hands_the_reveal_and_the_winner():
    start = DiceTable(0, ((5,), (2,)))
    table = start.play(bid(2, 2)).play(bid(2, 5))
    rows = (
        Row("Second player", (Piece("die", 2),)),
        Row(
            "Bids",
            (Piece("text", "2 × 2", "First player"), Piece("text", "2 × 5", "Second player", marked=True)),
        ),
        Row("First player", (Piece("die", 5, marked=True),)),
    )
    assert table.draw() == Drawing(rows, "Round 1. First player to move.")
    assert start.steps(bid(2, 2)) == []
    assert table.steps(CHALLENGE) == [
        Drawing(rows, "The bid was 2 × 5 and the dice show 1. Second player loses a die.")
    ]
    assert table.play(CHALLENGE).seat is None
    assert table.play(CHALLENGE).draw().caption == "First player wins."
    assert start.play(bid(2, 2)).play(CHALLENGE).draw().caption == "Second player wins."


def test_the_second_players_turn_and_the_end_are_drawn_from_the_same_side():
    table = DiceTable(0, ((5, 5), (2,))).play(bid(2, 2)).play(bid(2, 3)).play(bid(2, 5))
    assert [piece.label for piece in table.draw().rows[1].pieces] == [
        "First player",
        "Second player",
        "First player",
    ]
    assert table.steps(CHALLENGE)[0].caption.startswith("The bid was 2 × 5 ")
    assert [len(row.pieces) for row in table.play(CHALLENGE).draw().rows] == [0, 0, 2]
