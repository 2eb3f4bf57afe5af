import itertools
import random

import pytest
from support.magic import COMBAT_KEYWORDS, board, random_creature, state

from tabia.games.magic import combat, needed_block
from tabia.games.magic.combat import choices, pairs, resolve

NO_BLOCK = {"type": "no_block"}


def legal(mine, theirs, **fields):
    return [pairs(block) for block in choices(board(mine, theirs, **fields)).blocks]


def block(*blocked):
    return {"type": "block", "blocks": [{"blocker": b, "attacker": a} for b, a in blocked]}


def test_not_blocking_comes_first_and_small_blocks_before_large():
    assert legal(["1/1", "1/1"], ["2/2"]) == [[], [(101, 201)], [(102, 201)], [(101, 201), (102, 201)]]


def test_a_creature_blocks_one_attacker_at_most():
    assert legal(["1/1"], ["2/2", "2/2"]) == [[], [(101, 201)], [(101, 202)]]


@pytest.mark.parametrize(("blocker", "count"), [("1/1", 1), ("1/1 flying", 2), ("1/1 reach", 2)])
def test_flying_is_blocked_only_by_flying_or_reach(blocker, count):
    assert len(legal([blocker], ["2/2 flying"])) == count


def test_menace_is_blocked_by_two_or_more():
    assert legal(["1/1"], ["2/2 menace"]) == [[]]
    assert [len(each) for each in legal(["1/1"] * 3, ["2/2 menace"])] == [0, 2, 2, 2, 3]


def test_a_tapped_creature_cannot_block():
    assert legal(["1/1 tapped"], ["2/2"]) == [[]]


def test_being_tapped_does_not_tell_who_attacks():
    assert legal(["1/1"], ["2/2 tapped", "2/2 vigilance"], attackers=[202]) == [[], [(101, 202)]]


def test_an_attack_on_a_planeswalker_can_be_blocked():
    assert legal(["1/1"], ["2/2"], attackers=[], planeswalker_attackers=[201]) == [[], [(101, 201)]]


def test_a_block_that_card_text_forbids_is_left_out():
    forbidden = [{"blocker": 101, "attacker": 201}]
    assert legal(["1/1"], ["2/2", "2/2"], forbidden_blocks=forbidden) == [[], [(101, 202)]]


def test_256_blocks_are_listed_and_more_are_not():
    exactly, more = (choices(board(["1/1"] * blockers, ["1/1"] * 3)) for blockers in (4, 5))
    assert (len(exactly.blocks), exactly.complete) == (256, True)
    assert (len(more.blocks), more.complete) == (1 + 1 + 3 * 31, False)  # none, all-out, and each group


def test_a_shortlist_has_no_block_the_small_blocks_and_an_all_out_defence():
    mine = ["1/1", "0/5", "1/1", "2/1 lifelink", "1/1", "1/1", "1/1"]
    theirs = ["1/1", "6/6 trample", "4/4 menace", "9/9 flying", "9/9"]
    listed = legal(mine, theirs, attackers=[201, 202, 203, 204], planeswalker_attackers=[205])
    assert listed[0] == []
    assert [(101, 203), (102, 202), (103, 201), (104, 203)] in listed
    assert sum(len(each) == 1 for each in listed) == 7 * 3
    assert len({tuple(each) for each in listed}) == len(listed) == 256


def test_the_largest_board_is_graded():
    grade = needed_block(state(["1/1"] * 250, ["2/2"] * 20 + ["1/1 flying"] * 230, life=231))
    assert (grade.label, grade.tags) == ("target", ("lethal", "shortlist"))
    assert [len(answer["blocks"]) for answer in grade.hidden["answer"]] == [20]


def test_a_lethal_attack_is_a_target_and_any_block_that_survives_is_right():
    grade = needed_block(state(["1/1"], ["3/3", "1/2", "2/2"], life=5))
    assert (grade.label, grade.tags, grade.watch) == ("target", ("lethal",), (NO_BLOCK,))
    assert grade.hidden == {"answer": [block((101, 201)), block((101, 203))]}


def test_a_free_kill_is_a_target_and_only_free_kills_are_right():
    grade = needed_block(state(["3/3", "1/1"], ["2/2"]))
    assert (grade.label, grade.tags, grade.watch) == ("target", ("free-kill",), (NO_BLOCK,))
    assert grade.hidden == {"answer": [block((101, 201))]}


def test_a_board_on_which_every_block_only_loses_is_a_control():
    grade = needed_block(state(["1/1", "1/2"], ["3/3"], life=4))
    assert (grade.label, grade.tags, grade.watch) == ("control", (), (NO_BLOCK,))
    assert grade.hidden == {"answer": [NO_BLOCK]}


NEITHER = {
    "a trade": (["2/2"], ["2/2"], 20),
    "a block that costs nothing and kills nothing": (["0/4"], ["2/2"], 20),
    "two blockers that kill together": (["2/1", "2/1"], ["4/4"], 20),
    "no legal block": (["1/1"], ["2/2 flying"], 20),
    "death whatever is done": (["1/1"], ["5/5", "5/5"], 5),
    "a kill on the way to death": (["3/3"], ["1/1", "5/5 flying"], 5),
}


@pytest.mark.parametrize("case", NEITHER)
def test_other_boards_have_no_label(case):
    mine, theirs, life = NEITHER[case]
    grade = needed_block(state(mine, theirs, life=life))
    assert (grade.label, grade.hidden, grade.watch) == (None, {}, (NO_BLOCK,))


def test_one_safe_blocker_is_no_answer_to_menace():
    assert needed_block(state(["0/9", "0/1"], ["2/2 menace"])).label == "control"
    assert needed_block(state(["0/9", "0/9"], ["2/2 menace"])).label is None


def every_block(table):
    """Sends each creature to each attacker or none, and keeps what the rules allow."""
    for picks in itertools.product([None, *table.attacking], repeat=len(table.creatures)):
        groups = {
            a: tuple(c for c, pick in zip(table.creatures, picks, strict=True) if pick is a)
            for a in table.attacking
            if a in picks
        }
        if all(
            len(group) > a.has("menace")
            and all(c.has("flying") or c.has("reach") or not a.has("flying") for c in group)
            for a, group in groups.items()
        ):
            yield {a.id: group for a, group in groups.items()}


def label_by_definition(table):
    unblocked, *outcomes = (resolve(table, each) for each in every_block(table))
    if any(o.survives and (not unblocked.survives or (o.kills and not o.loses)) for o in outcomes):
        return "target"
    only_loses = outcomes and all(o.loses and not o.kills for o in outcomes)
    return "control" if unblocked.survives and only_loses else None


def random_boards(count):
    rng = random.Random(1)
    keywords = (*COMBAT_KEYWORDS, "flying", "reach", "menace")
    for _ in range(count):
        sides = ([random_creature(rng, keywords, 0.15) for _ in range(rng.randint(1, 3))] for _ in range(2))
        yield board(*sides, life=rng.randint(1, 20))


def test_blocks_and_labels_are_those_of_an_exhaustive_search():
    labels = set()
    for table in random_boards(400):
        assert sorted(map(pairs, choices(table).blocks)) == sorted(map(pairs, every_block(table)))
        labels.add(label := label_by_definition(table))
        assert needed_block(table.model_dump()).label == label
    assert labels == {"target", "control", None}


def test_a_shortlist_may_miss_a_target_but_never_mislabels(monkeypatch):
    monkeypatch.setattr(combat, "MOST_OPTIONS", 3)
    grades = [(needed_block(table.model_dump()), label_by_definition(table)) for table in random_boards(400)]
    assert {(grade.label, truth) for grade, truth in grades if "shortlist" in grade.tags} == {
        ("target", "target"),
        ("control", "control"),
        (None, None),
        (None, "target"),
    }


def test_an_all_out_defence_uses_its_last_blocker(monkeypatch):
    monkeypatch.setattr(combat, "MOST_OPTIONS", 2)
    assert legal(["1/1", "1/1"], ["3/3", "2/2"]) == [[], [(101, 201), (102, 202)]]
