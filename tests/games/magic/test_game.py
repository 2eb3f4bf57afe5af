import re
from itertools import islice

import pytest
from support.magic import state

from tabia.games import Piece, find_game

MAGIC = find_game("magic")
OX = {"id": 1, "name": "Ox", "power": 2, "toughness": 4}
ELK = {"id": 2, "name": "Elk", "power": 3, "toughness": 2}
BOARD = {"life": 5, "creatures": [OX], "opponent_creatures": [ELK], "attackers": [2]}


def test_the_canonical_form_fills_in_defaults():
    plain = {"keywords": [], "damage": 0, "tapped": False}
    assert MAGIC.canonical(BOARD) == {
        "life": 5,
        "opponent_life": 20,
        "creatures": [OX | plain],
        "opponent_creatures": [ELK | plain],
        "attackers": [2],
        "planeswalker_attackers": [],
        "forbidden_blocks": [],
        "mana": 0,
        "stack": [],
    }


def test_twins_share_one_form_whatever_their_order():
    forbidden = [{"blocker": 101, "attacker": 202}, {"blocker": 102, "attacker": 201}]
    one = state(["1/1 flying, reach", "2/2"], ["3/3", "4/4"], forbidden_blocks=forbidden)
    other = {key: value[::-1] if isinstance(value, list) else value for key, value in one.items()}
    other["creatures"] = [c | {"keywords": c["keywords"][::-1] * 2} for c in other["creatures"]]
    assert MAGIC.canonical(other) == one
    assert (one["attackers"], one["forbidden_blocks"]) == ([201, 202], forbidden)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"attackers": []}, "nothing attacks; list ids of opponent_creatures under attackers"),
        ({"attackers": [1]}, "attacker 1 is not among opponent_creatures"),
        ({"planeswalker_attackers": [2]}, "creature 2 cannot attack both the player and a planeswalker"),
        ({"creatures": [OX | {"id": 2}]}, "two creatures have the id 2; give each its own"),
        ({"creatures": [OX | {"damage": 4}]}, "creature 1 has lethal damage, so it cannot be on the board"),
        ({"creatures": [OX | {"keywords": ["flyng"]}]}, "'flying'"),
        ({"creatures": [OX | {"toughness": 0}]}, "greater than or equal to 1"),
        ({"creatures": [OX | {"power": 10_000}]}, "less than or equal to 9999"),
        ({"creatures": [OX | {"id": id} for id in range(10, 261)]}, "at most 250"),
        ({"life": 0}, "greater than or equal to 1"),
        (
            {"forbidden_blocks": [{"blocker": 1, "attacker": 7}]},
            "forbidden_blocks has 1 blocking 7, which is not one of creatures blocking an attacker",
        ),
        ({"forbidden_blocks": [{"blocker": 7, "attacker": 2}]}, "forbidden_blocks has 7 blocking 2"),
    ],
)
def test_an_impossible_board_is_refused(change, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        MAGIC.canonical(BOARD | change)


def test_options_are_named_and_carry_their_arithmetic():
    # Leads of −18 + 2 × (6 − 5) and −15 + 2 × 6 give 0.5 + 0.49 × tanh(lead / 40).
    assert [option.model_dump(exclude_defaults=True) for option in MAGIC.options(MAGIC.canonical(BOARD))] == [
        {
            "action": {"type": "no_block"},
            "name": "Do not block",
            "facts": {
                "damage": 3,
                "life_after": 2,
                "survives": True,
                "kills": [],
                "loses": [],
                "win_probability": 0.31,
            },
        },
        {
            "action": {"type": "block", "blocks": [{"blocker": 1, "attacker": 2}]},
            "name": "Block Elk with Ox",
            "facts": {
                "damage": 0,
                "life_after": 5,
                "survives": True,
                "kills": ["Elk"],
                "loses": [],
                "win_probability": 0.46,
            },
        },
    ]


def test_death_has_no_chance_of_winning_and_a_chump_block_costs_its_creature():
    dead, chump = (
        option.facts for option in MAGIC.options(state(["-1/1"], ["5/5"], life=5, opponent_life=5))
    )
    assert (dead["survives"], dead["win_probability"]) == (False, 0.0)
    assert (chump["loses"], chump["win_probability"]) == (["C101"], 0.27)


def test_creatures_of_one_name_are_told_apart():
    herd = BOARD | {
        "creatures": [OX, OX | {"id": 3}],
        "opponent_creatures": [ELK, ELK | {"id": 4, "name": "Yak"}],
    }
    names = [option.name for option in MAGIC.options(MAGIC.canonical(herd | {"attackers": [2, 4]}))]
    assert len(set(names)) == 9
    assert {"Block Elk with Ox #1 and Ox #3", "Block Elk with Ox #3; Block Yak with Ox #1"} < set(names)


def test_facts_say_what_the_attack_does_unblocked():
    assert MAGIC.facts(state([], ["3/3"], life=4)) == {
        "unblocked_damage": 3,
        "lethal": False,
        "shortlist": False,
    }
    crowd = state(["1/1"] * 9, ["3/3"], life=3)
    assert MAGIC.facts(crowd) == {"unblocked_damage": 3, "lethal": True, "shortlist": True}


def test_the_drawing_marks_attackers_and_spells_out_each_card():
    theirs = ["3/3 flying, tapped", "1/1", "2/2"]
    fields = {"attackers": [201], "planeswalker_attackers": [203], "mana": 2, "life": 7}
    drawing = MAGIC.draw(state(["1/4, 1 damage"], theirs, stack=["Bolt"], **fields))
    assert {row.title: row.pieces for row in drawing.rows} == {
        "Opponent, 20 life": (
            Piece("card", "3/3", "C201", "flying, attacking, tapped", marked=True),
            Piece("card", "1/1", "C202"),
            Piece("card", "2/2", "C203", "attacking a planeswalker", marked=True),
        ),
        "You, 7 life, 2 mana": (Piece("card", "1/4", "C101", "1 damage"),),
        "Stack": (Piece("text", "Bolt"),),
    }
    assert drawing.caption == "Unblocked, the attack deals 3 damage."
    assert len(MAGIC.draw(MAGIC.canonical(BOARD)).rows) == 2


def test_simulated_combats_are_seeded_canonical_and_offer_a_choice():
    states = list(islice(MAGIC.generate(7), 150))
    assert states[:20] == list(islice(MAGIC.generate(7), 20)) != list(islice(MAGIC.generate(8), 20))
    assert all(MAGIC.canonical(each) == each and len(MAGIC.options(each)) > 1 for each in states)
    assert {MAGIC.probes["needed-block"](each).label for each in states} == {"target", "control", None}
    for each in states:
        for c in each["opponent_creatures"]:
            assert c["tapped"] == (c["id"] in each["attackers"] and "vigilance" not in c["keywords"])
