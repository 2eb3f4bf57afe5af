import numpy as np
import pytest
from support.scores import counts, graded

from tabia.stats.bounds import (
    Claim,
    Rule,
    Shortfall,
    _first,
    look_level,
    rounds,
    settled_means,
    shortfall,
    with_more_samples,
)
from tabia.stats.intervals import change

pytestmark = pytest.mark.filterwarnings("error")


def test_rounds_double_and_end_at_the_most():
    assert rounds(4, 64) == (4, 8, 16, 32, 64)
    assert rounds(3, 13) == (3, 6, 12, 13)
    assert rounds(8, 8) == (8,)


def test_looks_share_the_five_percent():
    assert (look_level(1), look_level(5)) == (0.95, 0.99)


@pytest.mark.parametrize(
    ("interval", "least", "most", "verdict"),
    [
        ((0.1, 0.2), 0.1, 0.2, "pass"),
        ((0, 0), 0, 0, "pass"),
        ((-1, 0.2), None, 0.2, "pass"),
        ((0.1, 2), 0.1, None, "pass"),
        ((0.2, 0.3), None, 0.2, "inconclusive"),
        ((0.0, 0.1), 0.1, None, "inconclusive"),
        ((-0.1, 0.1), None, 0, "inconclusive"),
        ((-0.3, 0.3), -0.2, 0.2, "inconclusive"),
        ((0.21, 0.3), 0.1, 0.2, "fail"),
        ((0.0, 0.09), 0.1, 0.2, "fail"),
    ],
)
def test_only_a_whole_interval_decides(interval, least, most, verdict):
    rule = Rule(least, most)
    assert (rule.passes(*interval), rule.fails(*interval)) == (verdict == "pass", verdict == "fail")


def test_a_rule_judges_the_interval_of_its_scope_and_level():
    uneven = counts([0] * 9 + [80], 100)
    assert Claim(Rule(None, 0.1), uneven).verdict == "pass"
    assert Claim(Rule(None, 0.1, general=True), uneven).verdict == "inconclusive"
    assert Claim(Rule(None, 0.1, level=0.999999), uneven).verdict == "inconclusive"
    assert Claim(Rule(None, 0.1), counts([0], 0)).verdict == "inconclusive"


def test_a_rule_on_a_change_takes_the_baseline_from_the_arm():
    low, high = counts([1, 2], 40), counts([30, 35], 40)
    assert [Claim(Rule(None, 0), *sides).verdict for sides in [(low, high), (high, low)]] == ["pass", "fail"]
    assert Claim(Rule(None, -0.65, level=0.5), low, high).verdict == "pass"
    assert (Claim(Rule(0, 0), low, low, low.n > 0).verdict, Claim(Rule(0, 0), low, low).verdict) == (
        "pass",
        "inconclusive",
    )


def test_the_shortfall_agrees_with_the_textbook_sample_size():
    # To tell 40% from 45% takes 1.96² × 0.24 / 0.05² = 369 samples: 37 a cell, or 37 positions at 10.
    needed = shortfall(Claim(Rule(None, 0.45), counts([4] * 10, 10)))
    assert 27 <= needed.samples <= 34
    assert needed.positions == 40  # in whole copies of the suite


def test_the_shortfall_of_a_change_leaves_out_cells_that_cancel_or_drop_out():
    # Half the cells differ: the standard error is √(5 × 2 × 0.25 / n) / 10, under 0.05 / 1.96 from n = 39.
    arm, baseline = counts([5] * 10 + [99], [10] * 10 + [99]), counts([5] * 10 + [0], [10] * 10 + [0])
    shared = np.array([[True] * 5 + [False] * 6])
    needed = shortfall(Claim(Rule(-0.05, 0.05), arm, baseline, shared))
    assert 29 <= needed.samples <= 34
    assert needed.positions == 40


def test_a_gate_that_is_nearly_decided_lacks_the_least_there_is():
    assert shortfall(Claim(Rule(None, 0.5), counts([4] * 10, 10))) == Shortfall(1, 10)


def test_nothing_decides_a_rate_that_sits_on_its_bound():
    assert shortfall(Claim(Rule(None, 0.25), counts([2] * 10, 8))) == Shortfall(None, None)
    assert shortfall(Claim(Rule(None, 0.25), counts([0] * 10, 0))) == Shortfall(None, None)


def test_only_positions_decide_a_general_gate_on_uneven_positions():
    needed = shortfall(Claim(Rule(None, 0.2, general=True), counts([0] * 9 + [8], 8)))
    assert needed.samples is None
    assert 40 <= needed.positions <= 90


def test_single_samples_are_not_taken_for_certain_rates():
    # To tell 10% from 13% takes 1.96² × 0.09 / 0.03² = 385 samples, or more for the adjustment.
    assert 3 <= shortfall(Claim(Rule(None, 0.13), counts([1] * 10 + [0] * 90, 1))).samples <= 6


def test_settled_means_keep_the_mean_and_lose_the_sampling_variance():
    # Observed variance 0.18, of which 0.2 × 0.8 / 9 is noise.
    gap = np.sqrt((0.18 - 0.16 / 9) / 2)
    settled = settled_means(counts([[2, 8, 0], [1, 0, 1], [3, 0, 0]], [[10, 10, 0], [1, 1, 1], [4, 0, 0]]))
    assert settled == pytest.approx(np.array([[0.5 - gap, 0.5 + gap, 0], [2 / 3] * 3, [0.75, 0, 0]]))
    assert settled_means(counts([4, 5], 10)) == pytest.approx(np.array([[0.45, 0.45]]))
    assert settled_means(counts([1, 2], 2), removed=0) == pytest.approx(np.array([[0.5, 1]]))


def test_two_samples_already_tell_of_a_cells_noise():
    # Observed variance 0.25, of which the one split cell makes 0.25 / 5 noise.
    gap = 0.5 * np.sqrt(0.8)
    assert settled_means(counts([0, 1, 2, 0, 2], 2))[0] == pytest.approx(
        0.5 + gap * np.array([-1, 0, 1, -1, 1])
    )


def test_twice_the_samples_keep_half_of_the_noise():
    gap = np.sqrt((0.18 - 0.16 / 9 / 2) / 2)
    grown = with_more_samples(counts([2, 8], 10), 2)
    assert (grown.total[0], grown.n.tolist()) == (pytest.approx([10 - 20 * gap, 10 + 20 * gap]), [[20, 20]])


def test_a_change_is_estimated_at_the_rules_level():
    low, high = counts([1, 2], 40), counts([30, 35], 40)
    claim = Claim(Rule(None, 0, level=0.5), high, low)
    assert (claim.value, claim.interval) == (
        pytest.approx(0.775),
        change(low, high, level=0.5).suite_ci,
    )


def test_sizes_are_tried_in_steps_of_a_tenth_up_to_the_limit_itself():
    assert [_first(lambda size: size > 200, 200, limit) for limit in (219, 220)] == [None, 220]


def test_a_rule_on_each_position_is_corrected_for_their_number_only_to_fail():
    assert Rule(None, 0, each=True).level_to_fail(5) == pytest.approx(0.99)
    assert Rule(None, 0).level_to_fail(5) == 0.95
    claim = Claim(Rule(0.1, 0.5, each=True), counts([0, 10, 23, 32, 0], [0, 32, 32, 32, 64]))
    assert (claim.value, claim.positions_failing, claim.positions_not_passing) == (1, [3, 4], [2, 3, 4])


def test_a_gate_on_each_position_lacks_samples_and_never_positions():
    # To tell 40% from 50% takes 1.96² × 0.24 / 0.1² = 92 samples.
    needed = shortfall(Claim(Rule(None, 0.5, each=True), counts([8, 8], 20)))
    assert 72 <= needed.samples <= 92 and needed.positions is None


def test_where_few_samples_have_a_score_it_lacks_as_many_times_more():
    claim = Claim(Rule(None, 0.45), counts([4] * 10, 10))
    assert shortfall(claim, [np.full((1, 10), 40)]).samples == pytest.approx(
        4 * shortfall(claim).samples, rel=0.12
    )


def test_shared_cells_that_are_ahead_do_not_count_as_the_arms_size():
    def lacking(shared_size):
        n = [shared_size] + [10] * 9
        sums = counts([size // 2 for size in n], n)
        return shortfall(Claim(Rule(None, 0.1), sums, sums, np.arange(10)[None] == 0))

    assert lacking(1000) == lacking(10) != Shortfall(None, None)


def test_positions_are_counted_once_however_many_models_have_them():
    assert shortfall(Claim(Rule(None, 0.5), counts([[2] * 10, [2] * 10], 5))) == Shortfall(1, 10)


def test_graded_means_settle_by_their_own_noise():
    # Means of 20 and 60 have a variance of 800, of which 100 is noise.
    gap = 20 * np.sqrt(700 / 800)
    assert settled_means(graded([[10, 30], [50, 70]], (0, 100)))[0] == pytest.approx([40 - gap, 40 + gap])
