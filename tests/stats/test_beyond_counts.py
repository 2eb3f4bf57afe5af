"""Intervals for graded scores, for exact chances, and for positions that share a match."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from support.scores import counts, graded, price_bonett, with_ends_added

from tabia.stats.bounds import Claim, Rule
from tabia.stats.gaffke import by_match, gaffke
from tabia.stats.intervals import change, combine, contrast, direction, mean, position_intervals, specificity

RANGE = (10, 110)
BEFORE, AFTER = [[30, 50, 40, 45] * 5, [70, 90, 60] * 5], [[60, 50, 80] * 5, [75, 95] * 5]


def test_graded_scores_gain_pseudo_observations_at_the_ends_of_their_range():
    before, after = graded(BEFORE, RANGE), graded(AFTER, RANGE)
    assert mean(before, 0.9).suite_ci == pytest.approx(
        with_ends_added([(c, 0.5) for c in BEFORE], RANGE, stats.norm.isf(0.05))
    )
    assert mean(before, 0.9).ci == pytest.approx(gaffke(before.means[0], RANGE, 0.9))
    cells = [(cell, weight) for side, weight in ((BEFORE, -0.5), (AFTER, 0.5)) for cell in side]
    assert change(before, after).suite_ci == pytest.approx(with_ends_added(cells, RANGE))
    assert change(graded(BEFORE, (10, 90)), graded(AFTER, (50, 110))) == change(before, after)


def test_a_graded_change_stops_at_the_width_of_the_range():
    low, high = graded([[10]] * 2, RANGE), graded([[110]] * 2, RANGE)
    assert (change(low, high).suite_ci[1], change(high, low).suite_ci[0]) == (100, -100)
    assert (mean(low).suite_ci[0], mean(high).suite_ci[1]) == RANGE


@pytest.mark.parametrize("unit", [1e-15, 1e9])
def test_what_counts_as_rounding_goes_with_the_size_of_the_scores(unit):
    def sums(*means):
        return graded([[one * unit] * 8 for one in means], (0, unit))

    assert change(sums(0.1, 0.2, 0.7), sums(0.3, 0.4, 0.3)).value == 0
    for after in (0.2, 0.5, 0.9, 0.1), (0.2, 0.5, 0.1 + 0.2, 0.1):
        plain = change(
            *(graded([[one] * 8 for one in side], (0, 1)) for side in ((0.1, 0.1, 0.3, 0.1), after))
        )
        found = change(sums(0.1, 0.1, 0.3, 0.1), sums(*after))
        assert np.divide([found.value, *found.ci], unit) == pytest.approx([plain.value, *plain.ci])


def test_only_a_whole_interval_has_a_direction():
    intervals = [(0.1, 0.2), (-0.2, -0.1), (0, 0.2), (-0.2, 0), None]
    assert list(map(direction, intervals)) == [1, -1, 0, 0, 0]


def exactly(means, left_out, limits=(0, 1)):
    cells = [[one] * 2 for one in means]
    return graded(cells, limits, exact=np.ones((1, len(means)), bool), left_out=2 * np.array([left_out]))


def test_exact_cells_have_no_luck_in_them_but_only_what_was_left_out():
    before, after = exactly([30, 50], [0.01, 0.03], RANGE), exactly([50, 60], [0, 0.02], RANGE)
    assert mean(before).suite_ci == pytest.approx((38, 42))
    assert mean(before).ci == pytest.approx(
        np.add(gaffke(np.array([30, 50]), RANGE, 0.95), (-2, 2)).clip(*RANGE)
    )
    assert change(before, after).suite_ci == pytest.approx((12, 18))
    assert np.array(position_intervals(combine([(1, before)]), 0.95)) == pytest.approx(
        np.array([[29, 47], [31, 53]])
    )


def test_what_was_left_out_widens_the_general_intervals_on_both_sides():
    means = np.array([0.3, 0.5, 0.4, 0.6] * 5)
    sure, unsure = exactly(means, [1e-15] * 20), exactly(means, [0.01] * 20)
    other = exactly(means + [0.1, 0, 0.2, -0.1] * 5, [0] * 20)
    assert mean(unsure).ci == pytest.approx(np.add(mean(sure).ci, (-0.01, 0.01)))
    assert change(unsure, other).ci == pytest.approx(np.add(change(sure, other).ci, (-0.01, 0.01)))


def test_an_exact_cell_beside_a_counted_one_only_shifts_its_interval():
    sums = counts(
        [[4.0, 9.0], [8.0, 8.0]],
        20,
        exact=np.array([[True, False], [True, True]]),
        left_out=np.array([[2, 0], [0, 0]]),
    )
    low, high = price_bonett([(9, 20, 0.25)]).expected
    assert mean(sums).suite_ci == pytest.approx((low + 0.25 - 0.025, high + 0.25 + 0.025))


def test_each_position_has_the_interval_that_it_would_have_alone():
    lows, highs = position_intervals(combine([(1, counts([0, 9, 20], 20))]), 0.9)
    assert list(zip(lows, highs, strict=True)) == [
        pytest.approx(mean(counts([x], 20), 0.9).suite_ci) for x in (0, 9, 20)
    ]


def test_a_contrast_is_at_the_level_asked_for():
    a, b = counts([2, 5, 9], 20), counts([9, 7, 19], 20)
    assert contrast([(-1, a), (1, b)], level=0.8) == change(a, b, level=0.8) != change(a, b)


MATCHES = np.repeat([7, 3, 5], 4)
ALIKE = np.repeat([10, 50, 80], 4) + [0, 1, 2, 3] * 3


def test_positions_of_one_match_count_as_one_for_a_rate():
    matches = np.array([7] * 7 + [3] * 3 + [5] * 2)
    found = mean(counts([*ALIKE, 0], [100] * 12 + [0], matches=np.append(matches, 9)), 0.9)
    means = np.array([ALIKE[matches == one].mean() / 100 for one in (7, 3, 5)])
    assert (found.matches, found.ci) == (3, pytest.approx(by_match(means, np.array([7, 3, 2]), (0, 1), 0.9)))


def test_and_for_a_change():
    before, after = counts([40] * 12, 100, matches=MATCHES), counts(ALIKE // 4 + 40, 100, matches=MATCHES)
    found, by_matches = change(before, after, level=0.9), (ALIKE // 4).reshape(3, 4).mean(axis=1) / 100
    assert (found.matches, found.ci) == (
        3,
        pytest.approx(stats.ttest_1samp(by_matches, 0).confidence_interval(0.9)),
    )
    flat = counts([40] * 12, 100, matches=MATCHES)
    both = specificity((before, after, None), (flat, flat, None), level=0.9)
    assert (both.matches, both.ci) == (None, pytest.approx(found.ci))


@pytest.mark.parametrize(("matches", "count"), [(np.zeros(12, int), 1), (np.arange(12), 12)])
def test_one_match_for_all_or_one_for_each_changes_nothing(matches, count):
    plain = counts([40] * 12, 100), counts(ALIKE, 100)
    named = [replace(side, matches=matches) for side in plain]
    assert mean(named[1]) == replace(mean(plain[1]), matches=count)
    assert change(*named) == replace(change(*plain), matches=count)


def test_two_matches_are_enough_to_count():
    assert mean(counts(ALIKE, 100, matches=np.repeat([0, 1], 6))).ci[1] > mean(counts(ALIKE, 100)).ci[1]


def test_a_change_at_few_positions_is_at_the_level_asked_for_and_sums_its_parts():
    none, one = counts([0] * 10, 50), counts([25] + [0] * 9, 50)
    alone = gaffke(one.means[0], (-1, 1), 0.8)
    assert change(none, one, level=0.8).ci == pytest.approx(alone)
    both = specificity((none, one, None), (none, none, None), level=0.8)
    assert both.ci == pytest.approx(np.add(alone, gaffke(np.zeros(10), (-1, 1), 0.8)))


def test_a_general_gate_takes_a_change_for_none_only_if_the_samples_are_the_same():
    low, high, rule = exactly([0.1] * 4, [0] * 4), exactly([0.9] * 4, [0] * 4), Rule(None, 0, general=True)
    assert Claim(rule, high, low).interval == pytest.approx(gaffke(np.full(4, 0.8), (-1, 1), 0.95))
    assert Claim(rule, low, low, low.n > 0).interval == (0, 0)
