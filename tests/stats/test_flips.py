"""The searches for the edits that flip a decision, on scripted decisions."""

from itertools import cycle, islice

import pytest

from tabia.stats.flips import Flip, depends_on, side_by_side

AT = 7
SURE = Flip(AT, bool, 0, 1)


def searched(search, script):
    """Its result, and each ask as its mix, its samples and whether they are fresh. `script(ask)` repeats."""
    asked = []

    def draw(asks):
        assert {ask.position for ask in asks} == {AT}
        asked.extend((sorted(ask.mix), ask.samples, ask.fresh) for ask in asks)
        assert len(asked) < 500
        return [list(islice(cycle(script(ask)), ask.samples)) for ask in asks]

    [found] = side_by_side([search], draw)
    return found, asked


def needing(*ways):
    """It flips where the mix has all the edits of one of these ways."""
    return lambda ask: [any(set(way) <= ask.mix for way in ways)]


def test_searches_share_their_draws_and_keep_their_order():
    rounds = []

    def draw(asks):
        rounds.append([ask.position for ask in asks])
        return [[ask.position == 0] * ask.samples for ask in asks]

    searches = [Flip(0, bool, 0.2, 0.8).happens(frozenset()), Flip(1, bool, 0, 1).happens(frozenset())]
    assert (side_by_side(searches, draw), rounds) == ([True, False], [[0, 1], [0]])


@pytest.mark.parametrize(
    ("shares", "decisions", "fresh", "happens", "counts"),
    [
        ((0, 1), [True], False, True, [2]),
        ((0, 1), [False], False, False, [2]),
        ((0, 1), [True], True, True, [4]),
        ((0.2, 0.8), [True], False, True, [2, 4]),
        ((0.2, 0.8), [True], True, True, [4, 8]),
        ((0, 0.5), [True], False, True, [2]),
        ((0, 0.5), [False], False, False, [2, 4, 8]),
        ((0.5, 1), [True], False, True, [2, 4, 8]),
        ((0, 1), [True, False], False, False, [2, 4, 8, 16, 32]),
        ((0, 1), [], False, False, [2, 4, 8, 16, 32]),
    ],
)
def test_it_samples_until_one_account_is_far_likelier(shares, decisions, fresh, happens, counts):
    search = Flip(AT, bool, *shares).happens(frozenset([3]), fresh=fresh)
    assert searched(search, lambda ask: decisions) == (happens, [([3], count, fresh) for count in counts])


def test_a_few_edits_are_each_tried_alone_and_the_one_is_confirmed():
    found, asked = searched(SURE.cause(range(4)), needing([2]))
    assert (found, asked) == ({2}, [([0], 2, False), ([1], 2, False), ([2], 2, False), ([2], 4, True)])


def test_many_edits_are_halved():
    found, asked = searched(SURE.fewest(range(9)), needing([5]))
    assert (found, [mix for mix, *_ in asked]) == ({5}, [[0, 1, 2, 3], [4, 5, 6, 7, 8], [4, 5], [4], [5]])


@pytest.mark.parametrize("edits", [(0, 7), (1, 2), (0, 1, 7), (0, 6, 7), (5, 6, 7), (0, 3, 4)])
def test_up_to_three_edits_that_act_together_are_found(edits):
    assert searched(SURE.cause(range(8)), needing(edits))[0] == set(edits)


@pytest.mark.parametrize("edits", [(0, 1, 6, 7), (0, 1, 2, 7), (0, 5, 6, 7), (0, 1, 2, 3)])
def test_four_are_no_few(edits):
    assert searched(SURE.cause(range(8)), needing(edits))[0] == set()


def test_an_edit_that_fresh_samples_do_not_need_is_dropped():
    def script(ask):
        return needing([3] if ask.fresh else [0, 3])(ask)

    assert searched(SURE.cause(range(4)), script)[0] == {3}


def test_a_cause_has_to_hold_on_fresh_samples_unless_it_is_all_the_edits():
    assert searched(SURE.cause(range(4)), lambda ask: [not ask.fresh])[0] == set()
    assert searched(SURE.cause([5]), needing()) == ({5}, [])


def deleting(*ways):
    return lambda ask: ["new" if needing(*ways)(ask)[0] else "old"]


def test_a_rule_is_suspected_on_a_few_samples_and_confirmed_on_fresh_ones():
    found, asked = searched(depends_on(AT, 1), deleting([0]))
    looks = [([], 6, False), ([0], 2, False), ([0], 4, False), ([], 12, False), ([0], 6, False)]
    assert (found, asked) == ([{0}], [*looks, ([], 6, True), ([0], 6, True)])


@pytest.mark.parametrize(
    ("rules", "groups"),
    [(1, []), (2, [[0], [1]]), (8, [[n] for n in range(8)]), (9, [[0, 2, 4, 6, 8], [1, 3, 5, 7]])],
)
def test_where_nothing_responds_all_rules_are_deleted_and_then_each_group(rules, groups):
    found, asked = searched(depends_on(AT, rules), deleting())
    assert (found, [mix for mix, *_ in asked if mix]) == ([], [list(range(rules)), *groups])


@pytest.mark.parametrize("ways", [[{3}], [{2}, {9}], [{1, 10}], [{4}, {6, 7}]])
def test_each_rule_that_matters_is_found_and_so_are_two_that_say_the_same(ways):
    assert searched(depends_on(AT, 12), deleting(*ways))[0] == ways


def test_an_exception_is_found_though_deleting_every_rule_changes_nothing():
    def script(ask):
        return ["rule" if 0 not in ask.mix and 1 in ask.mix else "usual"]

    assert searched(depends_on(AT, 2), script)[0] == [{1}]


@pytest.mark.parametrize(
    ("usual", "without", "asks", "found"),
    [
        ("a", "ab", 3, []),  # two of four are too few
        ("aaaabb", "b", 2, []),  # it was not rare
        ("aaaaab", "b", 9, [{0}]),
        ("a", "abbbbb", 9, [{0}]),
        ("a", "abbbaa", 5, []),  # only half of the decisions moved
        ("a", "bc", 7, [{0}]),
    ],
)
def test_most_of_the_decisions_have_to_move_to_ones_that_were_rare(usual, without, asks, found):
    result, asked = searched(depends_on(AT, 1), lambda ask: without if ask.mix else usual)
    assert (result, len(asked)) == (found, asks)


@pytest.mark.parametrize(
    ("before", "after", "counts", "found"),
    [
        ("a", "a", [6], []),
        ("a", "", [6], []),
        ("", "b", [6], []),
        ("a", "baaaaa", [6], []),
        ("b", "b", [6], []),
        ("a", "baa", [6, 10, 16], []),
        ("a", "ba", [6, 10, 16], [{0}]),
    ],
)
def test_fresh_samples_confirm_by_fishers_test_and_give_up_on_a_small_change(before, after, counts, found):
    def script(ask):
        return (after if ask.mix else before) if ask.fresh else "b" if ask.mix else "a"

    result, asked = searched(depends_on(AT, 1), script)
    assert (result, [count for mix, count, fresh in asked if mix and fresh]) == (found, counts)
