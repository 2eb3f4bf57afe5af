import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support.scores import counts, price_bonett

from tabia.stats.intervals import Estimate, change, contrast, mean, specificity, wilson
from tabia.stats.sums import Sums
from tabia.text import points, span


@pytest.fixture(scope="module")
def study(real_data):
    table = pd.read_csv(real_data / "kai-dice" / "replay-study.csv")
    table = table.assign(x=table.action == "challenge", n=table.action.notna())

    def cells(models, arm, label):
        rows = table[table.model.isin(models) & (table.arm == arm) & (table.label == label)]
        sums = rows.groupby(["model", "position"])[["x", "n"]].sum()
        return Sums(sums.x.unstack().to_numpy(), sums.n.unstack().to_numpy())

    return cells


def test_the_published_study_gives_the_worked_values(study):
    luna, three = ["gpt-5.6-luna"], ["deepseek-v4-flash", "deepseek-v4-pro", "gpt-5.6-luna"]
    found = [
        mean(study(luna, "v8", "target")),
        mean(study(luna, "v9", "target")),
        mean(study(three, "v9", "target")),
        change(study(three, "v8", "target"), study(three, "v9", "target")),
        change(study(three, "v8", "control"), study(three, "v9", "control")),
    ]
    assert [end for one in found[:3] for end in one.ci] == pytest.approx(
        [0.113, 0.506, 0.003, 0.327, 0.047, 0.386], abs=0.003
    )
    assert [(points(one.value), span(one.suite_ci)) for one in found[:3]] == [
        ("25.0", "16.2 to 34.9"),
        ("2.5", "0.0 to 9.4"),
        ("10.6", "7.1 to 14.8"),
    ]
    assert [(points(one.value), span(one.ci), span(one.suite_ci)) for one in found[3:]] == [
        ("−11.0", "−19.4 to −2.7", "−16.8 to −5.2"),
        ("−1.4", "−7.6 to 4.8", "−7.2 to 4.5"),
    ]


def test_a_rate_weighs_positions_equally_whatever_their_samples():
    found = mean(counts([10, 3, 0], [40, 4, 0]))
    assert (found.value, found.positions) == (0.5, 2)
    assert found.suite_ci == price_bonett([(10, 40, 0.5), (3, 4, 0.5)])


def test_a_cell_weighs_more_where_the_other_model_dropped_out():
    found = mean(counts([[8, 4, 0], [16, 0, 0]], [[20, 20, 0], [20, 0, 0]]))
    assert (found.value, found.positions) == (pytest.approx((0.6 + 0.2) / 2), 2)
    assert found.suite_ci == price_bonett([(8, 20, 0.25), (16, 20, 0.25), (4, 20, 0.5)])


def test_nothing_is_estimated_from_no_samples():
    empty, some = counts([0, 0], 0), counts([1, 2], 8)
    assert mean(empty) == Estimate()
    assert change(counts([1, 0], [8, 0]), counts([0, 1], [0, 8])) == Estimate()
    assert specificity((some, some, None), (some, empty, None)) == Estimate()
    assert specificity((empty, some, None), (some, some, None)) == Estimate()


def test_one_position_says_nothing_of_others():
    one, other, two = counts([5], 20), counts([10], 20), counts([5, 9], 20)
    assert mean(one) == Estimate(0.25, None, price_bonett([(5, 20, 1)]), 1)
    assert change(one, other) == Estimate(0.25, None, price_bonett([(5, 20, -1), (10, 20, 1)]), 1)
    assert specificity((one, other, None), (two, two, None)).ci is None


def test_each_error_raises_the_general_upper_limit_of_a_rate():
    limits = [mean(counts([1] * errors + [0] * (30 - errors), 8)).ci[1] for errors in range(4)]
    assert limits == sorted(set(limits))
    assert limits == pytest.approx([0.118, 0.122, 0.127, 0.129], abs=0.005)


def test_a_change_at_fewer_than_three_positions_allows_for_those_that_were_not_seen():
    none = counts([0] * 30, 8)
    unseen = 1 - 0.025 ** (1 / 30)  # Clopper and Pearson's share of positions that might differ wholly
    assert change(none, none).ci == pytest.approx((-unseen, unseen), abs=0.002)
    assert change(none, counts([1, 1] + [0] * 28, 8)).ci[1] > unseen
    assert change(none, counts([1, 1, 1] + [0] * 27, 8)).ci[1] < 0.04
    assert change(none, none, none.n > 0).ci == (0, 0)


def test_single_samples_of_equal_weight_are_pooled():
    assert mean(counts([1] * 30 + [0] * 70, 1)).suite_ci == price_bonett([(30, 100, 1)])
    mixed = mean(counts([1, 0, 1, 1, 20], [1, 1, 1, 2, 40]))
    assert mixed.suite_ci == price_bonett([(2, 3, 0.6), (1, 2, 0.2), (20, 40, 0.2)])
    moved = change(counts([1] * 30 + [0] * 70, 1), counts([1] * 10 + [0] * 90, 1))
    assert moved.suite_ci == price_bonett([(30, 100, -1), (10, 100, 1)])


def test_the_general_interval_of_a_change_is_the_paired_t_interval():
    before, after = np.array([10, 30, 50, 70, 20]), np.array([40, 20, 90, 60, 25])
    found = change(counts(before, 100), counts(after, 100), level=0.99)
    assert found.ci == pytest.approx(stats.ttest_rel(after / 100, before / 100).confidence_interval(0.99))
    cells = [(x, 100, -0.2) for x in before] + [(x, 100, 0.2) for x in after]
    assert found.suite_ci == price_bonett(cells, z=stats.norm.isf(0.005))


def test_positions_that_all_agree_do_not_make_a_change_certain():
    found = change(counts([4] * 4, 8), counts([2] * 4, 8))
    assert found.ci == found.suite_ci == price_bonett([(4, 8, -0.25), (2, 8, 0.25)] * 4)


def test_a_cell_that_drops_out_leaves_both_sides_of_a_change():
    assert change(counts([8, 1, 2, 0], [8, 8, 8, 0]), counts([0, 3, 5, 8], [0, 8, 8, 8])) == change(
        counts([1, 2], 8), counts([3, 5], 8)
    )


def test_shared_cells_cancel_but_still_count_as_positions():
    found = change(counts([4, 2], 8), counts([4, 6], 8), np.array([[True, False]]))
    assert (found.value, found.positions) == (0.25, 2)
    assert found.suite_ci == price_bonett([(2, 8, -0.5), (6, 8, 0.5)])


def test_a_change_in_which_all_cells_cancel_is_exactly_zero():
    same = counts([[1, 2, 3], [7, 0, 5]], 7)
    assert change(same, same, same.n > 0) == Estimate(0, (0, 0), (0, 0), 3)


def test_differences_that_balance_are_exactly_zero():
    assert change(counts([1, 2, 7], 10), counts([3, 4, 3], 10)).value == 0


def test_arms_with_the_same_samples_are_one_cell_of_a_contrast():
    a, b, c = counts([2], 20), counts([9], 20), counts([15], 20)
    found = contrast([(-0.5, a), (0.5, b), (-0.5, a), (0.5, c)], np.array([0, 1, 0, 3]).reshape(4, 1, 1))
    assert found.suite_ci == price_bonett([(2, 20, -1), (9, 20, 0.5), (15, 20, 0.5)])


def test_specificity_is_welchs_interval_on_the_two_sets_of_differences():
    t0, t1, c0, c1 = map(np.array, ([50, 70, 90, 40], [10, 60, 20, 45], [20, 30, 40], [25, 10, 60]))
    found = specificity(*[(counts(a, 100), counts(b, 100), None) for a, b in ((t0, t1), (c0, c1))], level=0.9)
    welch = stats.ttest_ind((t1 - t0) / 100, (c1 - c0) / 100, equal_var=False)
    assert (found.value, found.positions) == (pytest.approx(-0.2875 - 0.05 / 3), 7)
    assert found.ci == pytest.approx(welch.confidence_interval(0.9))
    cells = [(x, 100, w) for xs, w in ((t0, -1 / 4), (t1, 1 / 4), (c0, 1 / 3), (c1, -1 / 3)) for x in xs]
    assert found.suite_ci == price_bonett(cells, z=stats.norm.isf(0.05))


def test_shared_cells_cancel_in_specificity():
    same = counts([1, 5], 8)
    assert specificity((same, same, same.n > 0), (same, same, same.n > 0)) == Estimate(0, (0, 0), (0, 0), 4)


def test_limits_stop_at_what_is_possible():
    none, every = counts([0, 0], 2), counts([2, 2], 2)
    assert (mean(none).suite_ci[0], mean(every).suite_ci[1]) == (0, 1)
    assert (change(every, none).suite_ci[0], change(none, every).suite_ci[1]) == (-1, 1)
    assert change(counts([0, 2, 0], 2), counts([2, 0, 2], 2)).ci == (-1, 1)
    assert specificity((every, none, None), (none, every, None)).ci[0] == -2
    assert specificity((none, every, None), (every, none, None)).ci[1] == 2


@pytest.mark.parametrize(("x", "n"), [(0, 10), (1, 10), (7, 20), (10, 10), (1, 1)])
def test_wilsons_interval_agrees_with_scipy(x, n):
    assert wilson(x, n) == pytest.approx(stats.binomtest(x, n).proportion_ci(method="wilson"))
    assert wilson(x, n, 0.8) == pytest.approx(stats.binomtest(x, n).proportion_ci(0.8, method="wilson"))


def test_wilsons_interval_reaches_exactly_to_none_and_to_all():
    assert {(wilson(0, n)[0], wilson(n, n)[1]) for n in range(1, 100)} == {(0, 1)}


def test_no_trials_rule_nothing_out():
    assert wilson(0, 0) == (0, 1)


cell = st.integers(0, 9).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
tables = st.lists(cell, min_size=12, max_size=12).map(lambda cells: Sums(*np.array(cells).T.reshape(2, 3, 4)))


@given(tables, tables)
def test_intervals_hold_their_estimate_and_turn_round_with_the_comparison(a, b):
    for found in mean(a), change(a, b):
        for low, high in filter(None, [found.ci, found.suite_ci]):
            assert low <= found.value <= high
    if (forward := change(a, b)).positions:
        assert change(b, a).suite_ci == pytest.approx((-forward.suite_ci[1], -forward.suite_ci[0]))
