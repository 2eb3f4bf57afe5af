"""The comparison of decisions, on samples that are written out and on simulated agents."""

import warnings
from itertools import cycle, islice

import numpy as np
import pytest
from scipy.stats import fisher_exact

from tabia.data import digest
from tabia.stats.decision_trials import EDITS, HARMLESS, trials
from tabia.stats.decisions import Decision, Shift, chance_by_luck, compare, first_look

DECISIONS = {letter: Decision(letter) for letter in "abcdefgh"} | {"-": None}
DECISIONS |= {letter: Decision(letter, frozenset([("pay", letter)])) for letter in "PQ"}
SETTLED = []


def compared(*positions, untouched=0):
    """Each position is two texts, whose letters the two sides decide in turn. A capital acts, and a dash fails."""

    def draw(sizes, settled):
        SETTLED.append(settled.tolist())
        return [
            tuple(
                [DECISIONS[letter] for letter in islice(cycle(text), size)]
                for text, size in zip(sides, own, strict=True)
            )
            for sides, own in zip(positions, sizes, strict=True)
        ]

    return compare(len(positions), draw, untouched)


def found(*positions, **keys):
    return [(one.kind, list(one.shows)) for one in compared(*positions, **keys).shifts]


def sizes(*positions, **keys):
    return [tuple(map(len, sides)) for sides in compared(*positions, **keys).samples]


@pytest.mark.parametrize(
    ("positions", "look"),
    [(0, (8, 8)), (50, (8, 8)), (100, (8, 4)), (130, (6, 3)), (200, (4, 2)), (999, (4, 2))],
)
def test_a_small_suite_gets_a_larger_first_look(positions, look):
    assert first_look(positions) == look


@pytest.mark.parametrize(("before", "after"), [(0, 8), (2, 5), (7, 1), (3, 3)])
def test_the_chance_at_one_position_is_fishers(before, after):
    sides = [True] * before + [False] * (10 - before), [True] * after + [False] * (8 - after)
    wanted = fisher_exact([[after, 8 - after], [before, 10 - before]], alternative="greater").pvalue
    assert chance_by_luck([sides]) == pytest.approx(wanted)
    assert chance_by_luck([([False], [True])] * 3) == pytest.approx(1 / 8)


def test_only_suspects_get_more_samples_and_a_change_is_confirmed_on_fresh_ones():
    positions = ("a", "a"), ("ab", "a"), ("aab", "ab"), ("a", "b")
    assert sizes(*positions, untouched=196) == [(4, 2), (4, 2), (12, 5), (20, 13)]
    assert found(*positions, untouched=196) == [("changed", [3])]
    assert found(("a", "b" * 5 + "a" * 99), untouched=199) == []


@pytest.mark.parametrize(("after", "changes"), [("ab", False), ("bbba", True)])
def test_more_than_half_has_to_move(after, changes):
    assert bool(found(("a", after), untouched=199)) == changes


def test_every_changed_position_is_listed_though_one_takes_longer():
    assert found(("a", "b"), ("a", "bbab"), untouched=198) == [("changed", [0]), ("changed", [1])]


def test_a_new_act_is_pooled_over_positions_and_may_be_another_call_of_a_known_tool():
    assert ("new-act", [0, 1, 2, 3]) in found(*[("P", "QPPPPP")] * 4, untouched=196)
    assert found(*[("a", "baaaaa")] * 4, untouched=196) == []


@pytest.mark.parametrize(("before", "after", "kind"), [("P", "aPPP", "less"), ("Pa", "PPPa", "more")])
def test_an_act_that_is_made_more_or_less_often(before, after, kind):
    [shift] = compared(*[(before, after)] * 12, ("a", "a"), untouched=187).shifts
    assert (shift.kind, shift.tool, list(shift.shows)) == (kind, "pay", list(range(12)))
    assert shift.after - shift.before == 0.25


def test_a_broad_shift_is_one_over_the_whole_suite():
    [shift] = compared(*[("a", "baaa")] * 50).shifts
    assert (shift.kind, shift.before, shift.after) == ("broad", 1, 0.75)
    assert [shift.shows[0](DECISIONS[letter]) for letter in "ab"] == [False, True]
    assert found(*[("a", "baaa")] * 10, untouched=40) == found(*[("abcd", "abcd")] * 50) == []


@pytest.mark.parametrize(
    ("sides", "lacks"),
    [(("a", "a-"), False), (("a", "-"), True), (("--a", "a"), True), (("a", "b" * 5 + "-" * 99), True)],
)
def test_a_position_lacks_samples_if_most_calls_of_a_look_failed(sides, lacks):
    assert compared(("a", "a"), sides, untouched=198).lacking == [1] * lacks


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [("changed", 0.1, 0.6), ("new-act", 0.1, 0.3), ("more", 0.4, 0.46), ("less", 0.2, 0.32)],
)
def test_the_least_shift_that_counts(kind, before, after):
    assert Shift(kind, {}, before=before, after=after).size() == pytest.approx(1)


def test_harmless_edits_seldom_fail():
    harmless = trials(HARMLESS, 60, 40)
    assert harmless.fails <= 0.05 and harmless.calls < 11


def test_seeded_runs_draw_and_decide_as_they_did():
    """A stored ledger has to replay, so a change in where the gate looks is a change of behaviour."""
    runs = [trials(edit, 200, 3) for edit in EDITS]
    assert np.round([(one.fails, one.calls, one.accepted_calls) for one in runs], 3).tolist() == [
        [0.0, 3.675, 7.4],
        [0.0, 3.667, 7.267],
        [1.0, 3.873, 7.573],
        [1.0, 3.983, 7.733],
        [1.0, 6.257, 10.307],
        [1.0, 4.643, 8.36],
        [1.0, 5.192, 9.067],
        [1.0, 7.858, 12.867],
    ]


def test_the_same_holds_where_the_looks_are_close():
    """Small suites and mild edits, at which every threshold decides some run."""
    edits = [
        edit
        for edit in EDITS
        if "log-normal" in edit or "skips" in edit or "quarter" in edit or "four" in edit
    ]
    runs = [trials(edit, positions, 25) for edit in edits for positions in (2, 12, 30)]
    assert (
        digest([np.round([one.fails, one.calls, one.accepted_calls], 3).tolist() for one in runs])[:8]
        == "1e1b5fa4"
    )


def test_it_says_which_samples_were_fresh_and_keeps_them_when_calls_fail():
    done = compared(("a", "a"), ("a", "b"), untouched=198)
    assert done.fresh_from.tolist() == [[4, 2], [12, 5]] and SETTLED[-3:] == [[4, 4], [4, 12], [4, 12]]
    failed = compared(("a", "-"), untouched=199)
    assert (failed.shifts, failed.fresh_from.tolist(), failed.samples[0][1]) == ((), [[4, 2]], [None, None])
    assert compared(("a", "--a--aa-"), untouched=49).lacking == [0]
    assert sizes(("aab", "b"), ("aabb" + "b" * 9, "b"), untouched=198)[1] == (4, 2)
    assert sizes(("aabbb" + "a" * 3 + "b" * 8, "b"), untouched=49)[0] == (16, 11)


def test_new_acts_name_their_tool_pooled_and_at_each_position():
    shifts = compared(*[("a", "Pa")] * 2, untouched=198).shifts
    assert {(one.kind, one.tool) for one in shifts} == {("new-act", "pay")}
    alone = compared(("a", "Pa"), ("a", "P" + "a" * 99), untouched=198).shifts[-1]
    assert (alone.kind, alone.tool, list(alone.shows)) == ("new-act", "pay", [0])
    assert found(("a", "Pa"), untouched=199) == [("new-act", [0])]


def test_a_small_broad_shift_is_none_and_untouched_positions_agree():
    assert found(*[("a", "baaaaaaa")] * 35, *[("a", "a")] * 15) == []
    [shift] = compared(*[("a", "baaa")] * 40, untouched=10).shifts
    assert (shift.before, shift.after) == pytest.approx((1, 0.8))


def test_a_position_lacks_samples_if_only_its_fresh_ones_failed():
    assert compared(("a", "b" * 11 + "-" * 99), untouched=49).lacking == [0]


def test_one_position_is_enough_for_an_act_to_grow_but_not_for_a_broad_shift():
    [shift] = compared(("Paa", "PPPPPPa")).shifts[-1:]
    assert (shift.kind, shift.tool) == ("more", "pay")
    with np.errstate(all="raise"), warnings.catch_warnings(action="error"):
        assert found(("a", "baaa")) == []


def test_a_broad_look_is_as_large_as_the_first_and_counts_positions_with_two_answers():
    done = compared(*[("a", "baaa")] * 60, untouched=40)
    assert {tuple(map(len, sides)) for sides in done.samples} == {(24, 11)} and SETTLED[-1] == [16] * 60
    assert [one.kind for one in compared(*[("a-", "ba")] * 200).shifts] == ["broad"]
