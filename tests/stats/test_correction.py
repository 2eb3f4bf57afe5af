"""A judge's rate, corrected by a person's checks. benchmarks/judge.py simulates more, and at full size."""

import runpy

import numpy as np
import pytest

from tabia.stats.intervals import change, mean
from tabia.stats.sums import Checks, Sums, paired


def judged(yes, n, checked, false_yes, false_no):
    yes, n, *counts = (
        np.atleast_2d(cells) for cells in np.broadcast_arrays(yes, n, checked, false_yes, false_no)
    )
    return Sums(yes, n, checks=Checks(n, *counts))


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
@pytest.mark.thorough
def test_simulated_intervals_cover_and_a_good_judge_narrows_them(root, name):
    benchmark, rng = runpy.run_path(root / "benchmarks" / "judge.py"), np.random.default_rng(1)
    [setting] = [one for one in benchmark["SETTINGS"] if one.name == name]
    found = np.mean([benchmark["one_run"](setting, rng) for _ in range(100)], axis=0)
    assert (found[:, :2] >= 0.935).all()
    assert name != "right 95%" or (found[:, 2:4] < found[:, 4:]).all()
