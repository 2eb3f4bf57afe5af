"""Whatever is done to sums gives the sums of the scores that it stands for."""

from dataclasses import astuple, replace

import numpy as np
import pytest
from support.scores import counts, graded

from tabia.stats.intervals import holm
from tabia.stats.sums import Checks, corrected_alike, more_matches, paired, position_means

CELLS, RANGE = [[12, 15, 30], [20]], (10, 30)
SUMS = graded(CELLS, RANGE)


def same(found, expected):
    np.testing.assert_equal(
        *(
            [np.round(one * 1.0, 9) if isinstance(one, np.ndarray) else one for one in astuple(sums)]
            for sums in (found, expected)
        )
    )


def test_scores_are_repeated_added_and_rescaled():
    same(SUMS.times(2), graded([cell * 2 for cell in CELLS], RANGE))
    same(SUMS.plus(np.array([[0, 2]]), 30), graded([CELLS[0], [20, 30, 30]], RANGE))
    same(SUMS.as_shares((5, 55)), graded([[0.14, 0.2, 0.5], [0.3]], (0, 1)))
    same(counts([1, 2], 4).plus(np.array([[1, 0]]), 1).as_shares((0, 1)), counts([2, 2], [5, 4]))


def test_a_mask_drops_what_was_left_out_and_judged_with_the_scores():
    full = np.array([[3, 3]])
    masked = counts([1, 2], 4, left_out=full, checks=Checks(full, full, full, full)).times(np.array([[0, 2]]))
    assert (masked.left_out.tolist(), masked.checks.judged.tolist()) == ([[0, 6]], [[0, 6]])


def test_other_means_keep_the_number_of_scores_and_their_slack():
    moved = SUMS.with_means(np.array([[18, 25]]))
    assert (moved.means.tolist(), moved.n.tolist()) == ([[18, 25]], [[3, 1]])
    assert moved.slack == pytest.approx(SUMS.slack)
    assert SUMS.variances[0] == pytest.approx([np.var(cell) for cell in CELLS])


def test_more_positions_come_from_more_matches_and_have_no_checks():
    extra = {"exact": np.array([[True, False]]), "left_out": np.array([[0.5, 0]])}
    sums = replace(SUMS, matches=np.array([0, 2]), checks=Checks(*[SUMS.n] * 4), **extra)
    twice = {name: np.hstack([cells, cells]) for name, cells in extra.items()}
    same(sums.repeated(2), graded(CELLS * 2, RANGE, matches=np.array([0, 2, 3, 5]), **twice))
    assert more_matches(np.array([4, 4]), 2) is more_matches(None, 2) is None


def test_a_positions_mean_is_over_the_models_that_have_a_score_there():
    sums = counts([[1, 1, 0], [3, 0, 0]], [[1, 4, 0], [4, 0, 0]])
    np.testing.assert_equal(position_means(sums), [0.875, 0.25, np.nan])


def test_pairing_drops_a_cell_from_both_sides():
    before, after = paired(counts([1, 0, 1], [1, 0, 2]), counts([0, 1, 0], [1, 2, 0]))
    assert (before.n.tolist(), after.n.tolist(), before.total.tolist()) == (
        [[1, 0, 0]],
        [[1, 0, 0]],
        [[1, 0, 0]],
    )


@pytest.mark.parametrize(
    ("judged", "checked", "kept"),
    [
        ([[4, 4], [4, 4]], [[1, 0], [0, 1]], True),
        ([[4, 4], [0, 0]], [[1, 0], [0, 0]], True),
        ([[4, 4], [4, 4]], [[1, 1], [0, 0]], False),
        ([[4, 4], [4, 0]], [[1, 1], [0, 1]], False),
    ],
)
def test_checks_count_only_if_every_judged_model_on_every_side_has_one(judged, checked, kept):
    def side(judged, checked):
        return counts(judged, 4, checks=Checks(np.array(judged), *[np.array(checked)] * 3))

    for one in corrected_alike([side([[4, 4], [4, 4]], [[1, 1], [1, 1]]), side(judged, checked)]):
        assert one.checks.checked.any() == kept and one.checks.judged.any()
        assert one.checks.false_no.shape == (2, 2)


@pytest.mark.parametrize(
    ("chances", "holding"),
    [([0.04, 0.016, 0.024], {0, 1, 2}), ([0.04, 0.016, 0.026], {1}), ([0.018] * 3, set()), ([], set())],
)
def test_holms_rule_divides_the_five_percent_among_the_findings_that_are_left(chances, holding):
    assert holm(len(chances), lambda index, level: chances[index] < 1 - level, 0.95) == holding
