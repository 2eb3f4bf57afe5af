"""A judge's rate, corrected by a person's checks. benchmarks/judge.py simulates more, and at full size."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from support.scores import counts, price_bonett, with_ends_added

from tabia.stats.gaffke import gaffke
from tabia.stats.intervals import change, combine, mean, specificity
from tabia.stats.sums import Checks, Sums, paired


def judged(yes, n, checked, false_yes, false_no):
    yes, n, *checks = (
        np.atleast_2d(cells) for cells in np.broadcast_arrays(yes, n, checked, false_yes, false_no)
    )
    return Sums(yes, n, checks=Checks(n, *checks))


def test_with_every_sample_checked_the_estimate_is_the_persons_own():
    found, own = (
        mean(judged([6, 8, 1], 8, 8, [4, 3, 0], [0, 0, 2])),
        mean(Sums(np.array([[2, 5, 3]]), np.full((1, 3), 8))),
    )
    assert (found.value, found.ci, found.suite_ci) == (own.value, own.ci, own.suite_ci)


def test_each_model_is_corrected_by_its_own_checks():
    # The first model's 50% is wrong in 2 of 4 checks, and the second's in none of 40.
    found = mean(judged([[50], [50]], 100, [[4], [40]], [[2], [0]], 0))
    assert found.value == pytest.approx((0 + 0.5) / 2)


def test_scores_that_the_judge_did_not_give_are_not_corrected():
    assert mean(judged(50, 50, 10, 5, 0).plus(np.array([[50]]), 1)).value == pytest.approx(0.75)


def test_a_correction_that_overshoots_stays_a_rate_with_room_above():
    found = mean(judged([5, 5], 100, 10, 3, 0))
    assert found.value == found.suite_ci[0] == 0
    assert found.suite_ci[1] > 0.1


def test_a_corrected_side_is_never_set_against_an_unchecked_one():
    before, after = judged([50, 50], 100, 20, 10, 0), judged([50, 50], 100, 0, 0, 0)
    assert (change(before, after).value, change(before, after).judge) == (0, "unchecked")
    assert [mean(side).value for side in paired(before, after)] == [0.5, 0.5]


@pytest.mark.parametrize("name", ["wrong yes to 30% and 10% of all samples", "right 95%"])
@pytest.mark.slow
def test_simulated_intervals_cover_and_a_good_judge_narrows_them(root, name):
    benchmark, rng = runpy.run_path(root / "benchmarks" / "judge.py"), np.random.default_rng(1)
    [setting] = [one for one in benchmark["SETTINGS"] if one.name == name]
    found = np.mean([benchmark["one_run"](setting, rng) for _ in range(100)], axis=0)
    assert (found[:, :2] >= 0.935).all()
    assert name != "right 95%" or (found[:, 2:4] < found[:, 4:]).all()


def test_the_margins_of_the_samples_and_of_the_checks_add_as_squares():
    # 40 of 200 are checked: 6 false yes and 2 false no. The errors found are in the cells, and the rest is inferred.
    found = mean(judged([60, 50], 100, 20, [4, 2], [0, 2]), 0.9)
    z, errors = stats.norm.isf(0.05), [-1] * 6 + [1] * 2 + [0] * 32
    assert (found.value, found.judge) == (pytest.approx(0.55 - 0.1), "corrected")
    samples = np.subtract(price_bonett([(56, 100, 0.5), (50, 100, 0.5)], z).expected, 0.53)
    weight = np.sqrt(1 - 0.2**2)
    checks = np.subtract(with_ends_added([(errors, weight)], (-1, 1), z), weight * -0.1)
    assert found.suite_ci == pytest.approx(0.45 + np.hypot(samples, checks) * [-1, 1])


def test_an_error_stands_for_the_unchecked_samples_of_the_position_where_it_was_found():
    # A fifth is checked, so each error counts five times. The first position's value may so leave the range.
    sums = judged([10, 50, 80], 100, 20, [4, 0, 0], [0, 0, 1])
    values = np.array([0.1 - 0.2, 0.5, 0.8 + 0.05])
    assert combine([(1, sums)]).by_position == pytest.approx(values)
    assert mean(sums).ci == pytest.approx(np.clip(gaffke(values, (-0.1, 1), 0.95), 0, 1))


def test_a_general_interval_allows_for_errors_that_no_check_has_met():
    checked = np.arange(200) < 3
    found = mean(judged([2] * 200, 4, checked, 0, 0), 0.9)
    assert found.ci == found.suite_ci and found.ci[1] - found.ci[0] > 0.5


def test_checks_of_unequal_weight_are_worth_fewer():
    # A check weighs 1/10 in the first cell and 1/40 in the second: (0.5 + 0.125)² / (0.05 + 0.003125) = 7.35 of 10.
    [[_], [n], _, _] = combine([(1, judged([5, 20], [10, 40], 5, 0, 0))]).correction.strata
    assert n == pytest.approx(0.625**2 / 0.053125)


def test_a_change_corrects_each_side_and_leaves_out_cells_that_are_dropped_or_shared():
    before, after = (
        judged([50, 50, 30], 100, 20, [10, 0, 9], 0),
        judged([50, 50, 0], [100, 100, 0], 20, 0, [4, 0, 0]),
    )
    found = change(before, after)
    assert (found.value, found.judge) == (pytest.approx(0.6 - 0.25), "corrected")
    assert change(before, after, np.array([[False, True, False]])).value == pytest.approx((0.7 - 0) / 2)
    assert change(before, before, np.ones((1, 3), bool)).suite_ci == (0, 0)


def test_a_model_without_any_check_leaves_the_mean_unchecked_unless_it_has_no_score():
    assert mean(judged([[50], [50]], 100, [[4], [0]], [[2], [0]], 0)) == replace(
        mean(Sums(np.array([[50], [50]]), np.full((2, 1), 100))), judge="unchecked"
    )
    assert mean(judged([[50], [0]], [[100], [0]], [[4], [0]], [[1], [0]], 0)).value == pytest.approx(0.25)


def test_a_difference_is_corrected_only_if_all_of_it_is():
    checked, unchecked, plain = judged([5, 5], 10, 2, 0, 0), judged([5, 5], 10, 0, 0, 0), counts([5, 5], 10)
    standings = [
        specificity((checked, checked, None), (other, other, None)).judge
        for other in (checked, unchecked, plain)
    ]
    assert (standings, mean(plain).judge) == (["corrected", "unchecked", "corrected"], None)


def test_each_side_of_a_change_is_a_stratum_with_its_own_share_errors_and_weight():
    before, after = judged([50, 50], 100, 30, [6, 0], 0), judged([20, 20], 40, 20, 0, [2, 6])
    strata = combine([(-1, before), (1, after)]).correction.strata
    # Errors, checks, agreeing checks, and the side's sign times √(1 − share²).
    np.testing.assert_allclose(strata.T, [[-6, 60, 54, -np.sqrt(0.91)], [8, 40, 32, np.sqrt(0.75)]])


def test_a_single_sample_is_corrected_too_and_a_dropped_cells_checks_are_not_used():
    assert mean(judged([1, 1, 0, 0], 1, [1, 0, 1, 0], [1, 0, 0, 0], 0)).value == pytest.approx(0.5 - 0.5)
    assert mean(judged([1, 1, 1, 1], 1, [1, 0, 1, 0], [1, 0, 0, 0], 0)).value == pytest.approx(1 - 0.5)
    dropped = judged([5, 5], 10, [0, 4], [0, 4], 0).times(np.array([[True, False]]))
    assert (mean(dropped).value, mean(dropped).judge) == (0.5, "unchecked")
