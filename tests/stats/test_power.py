import numpy as np
import pytest

from tabia.stats.bounds import Rule
from tabia.stats.intervals import change
from tabia.stats.power import (
    GateSetting,
    SimulatedRun,
    detectable,
    gate_runs,
    likely_rates,
    pass_chance,
    samples_to_pass,
    supposed_rates,
    uneven_change,
    with_mean,
)
from tabia.stats.sums import Sums

pytestmark = pytest.mark.filterwarnings("error")


def test_the_detectable_change_agrees_with_the_textbook_for_two_proportions():
    # (1.96 + 0.84) × √((0.25 + 0.246) / 1000)
    even = np.full((1, 10), 0.5)
    assert detectable(even, 100, 1, general=False) == pytest.approx(0.0625, rel=0.02)
    assert detectable(even, 100, -1, general=False) == pytest.approx(-0.0625, rel=0.02)


@pytest.mark.parametrize(("mean", "samples", "direction"), [(0.3, 8, -1), (0.05, 8, 1), (0.2, 1, 1)])
@pytest.mark.parametrize("general", [False, True])
@pytest.mark.slow
def test_the_detectable_change_is_detected_four_times_in_five(mean, samples, direction, general):
    rates, rng, n = supposed_rates(mean, 30), np.random.default_rng(1), np.full((1, 30), samples)
    moved = with_mean(rates, mean + detectable(rates, samples, direction, general=general))
    detected = []
    for _ in range(600):
        drawn = rng.integers(30, size=30) if general else np.arange(30)
        found = change(*(Sums(rng.binomial(n, side[:, drawn]), n) for side in (rates, moved)))
        low, high = found.ci if general else found.suite_ci
        detected.append(low > 0 if direction > 0 else high < 0)
    assert 0.74 <= np.mean(detected) <= 0.86


def test_a_rare_error_leaves_no_room_for_a_detectable_fall():
    assert detectable(supposed_rates(0.02, 10), 8, -1, general=False) is None
    assert detectable(supposed_rates(0.5, 1), 800, 1, general=True) is None
    assert detectable(np.full((1, 3), 0.5), 800, 1, general=True) is not None


def test_a_change_that_differs_between_positions_is_harder_to_show_in_general():
    rates, uneven = np.full((1, 20), 0.5), np.array([[0.3, -0.3] * 10])
    assert detectable(rates, 100, 1, general=True, uneven=uneven) > 2 * detectable(
        rates, 100, 1, general=True
    )


def test_supposed_rates_have_the_mean_and_correlation_asked_for():
    rates = supposed_rates(0.3, 500)
    assert rates.mean() == pytest.approx(0.3)
    assert rates.var() == pytest.approx(0.2 * 0.3 * 0.7, rel=0.01)
    assert (supposed_rates(0, 2).tolist(), supposed_rates(1, 2).tolist()) == ([[0, 0]], [[1, 1]])


def test_rates_are_moved_in_proportion():
    rates = np.array([0.0, 0.4, 0.8])
    assert with_mean(rates, 0.2) == pytest.approx([0, 0.2, 0.4])
    assert with_mean(rates, 0.7) == pytest.approx([0.5, 0.7, 0.9])
    assert with_mean(np.ones(2), 1).tolist() == [1, 1]


def test_likely_rates_fill_gaps_and_are_never_certain():
    seen = Sums(np.array([[2, 2, 0], [0, 0, 0], [3, 3, 3]]), np.array([[8, 8, 0], [3, 3, 3], [3, 3, 3]]))
    assert likely_rates(seen) == pytest.approx(np.array([[0.25] * 3, [0.05] * 3, [0.95] * 3]))


def test_only_the_spread_beyond_noise_counts_as_an_uneven_change():
    n = np.array([[10, 10, 1]] * 2)
    before, after = Sums(np.array([[5, 5, 0], [5, 5, 0]]), n), Sums(np.array([[2, 10, 1], [4, 6, 1]]), n)
    gap = np.sqrt((0.32 - (0.25 + 0.08) / 9) / 2)
    assert uneven_change(before, after) == pytest.approx(np.array([[-gap, gap, 0], [0, 0, 0]]))


def test_a_simulated_gate_stops_at_the_first_look_that_decides_it():
    never, always = np.zeros((1, 10)), np.ones((1, 10))
    assert list(gate_runs(Rule(None, 0.08), (2, 8, 32), never, None, 2)) == [SimulatedRun("pass", 8)] * 2
    assert list(gate_runs(Rule(0.92, None), (2, 8, 32), always, None, 1)) == [SimulatedRun("pass", 8)]
    assert list(gate_runs(Rule(None, 0), (2, 8), always, never, 1)) == [SimulatedRun("fail", 2)]
    assert list(gate_runs(Rule(None, 0), (2, 8), never, None, 1)) == [SimulatedRun("inconclusive", 8)]


def test_a_gate_passes_as_often_as_the_normal_curve_says():
    # A standard error of 2.5 points, and a bound 1.96 + 1 of those away: Φ(1) = 84%.
    even = np.full((1, 10), 0.5)
    assert pass_chance(GateSetting(None, 0.574), even, [40]) == pytest.approx(0.84, abs=0.04)
    assert pass_chance(GateSetting(0.426, None, applies=0.5), even, [80]) == pytest.approx(0.84, abs=0.04)
    moved = GateSetting(None, 0.074, on_a_change=True)
    assert pass_chance(moved, even, [80]) == pytest.approx(0.84, abs=0.04)


def test_a_general_gate_does_not_pass_on_uneven_positions():
    uneven = np.array([[0.0] * 9 + [1.0]])
    assert pass_chance(GateSetting(None, 0.2), uneven, [40], runs=5) == 1
    assert pass_chance(GateSetting(None, 0.2, general=True), uneven, [40], runs=5) == 0


def test_unusable_replies_on_either_side_lower_the_chance_of_passing():
    # One of 20 samples may be unusable.
    unbroken, rates = 0.9**20 + 20 * 0.1 * 0.9**19, np.full((1, 10), 0.5)
    assert pass_chance(GateSetting(0, 1, unusable=(0.1,)), rates, [1, 2], runs=3) == pytest.approx(unbroken)
    both = GateSetting(-1, 1, on_a_change=True, unusable=(0.1, 0.1))
    assert pass_chance(both, rates, [2], runs=3) == pytest.approx(unbroken**4)


def test_the_samples_to_pass_are_the_first_size_that_is_enough():
    # With no error in 10 × 4 the interval ends near 12%, and in 10 × 8 near 6%.
    never = np.zeros((1, 10))
    assert (
        samples_to_pass(GateSetting(None, 0.08), never),
        samples_to_pass(GateSetting(None, 0), never),
    ) == (8, None)


def test_a_chance_of_exactly_95_percent_is_enough(monkeypatch):
    monkeypatch.setattr("tabia.stats.power.pass_chance", lambda *_: 0.95)
    assert samples_to_pass(GateSetting(None, 0), np.zeros((1, 10))) == 1


def test_a_measure_that_seldom_applies_is_taken_to_have_one_sample_a_cell():
    # With no error in 10 × 1 the interval ends above 30%, and in 10 × 2 below 25%.
    gate, never = GateSetting(None, 0.27, applies=0.01), np.zeros((1, 10))
    assert [pass_chance(gate, never, [size], runs=1) for size in (8, 200)] == [0, 1]


def test_a_plan_says_the_same_every_time():
    rates = supposed_rates(0.3, 10)
    assert len({detectable(rates, 8, 1, general=True) for _ in range(2)}) == 1
    first, second = (list(gate_runs(Rule(None, 0.4), (4, 8, 16), rates, None, 50)) for _ in range(2))
    assert first == second


def test_a_fall_from_nearly_always_is_as_hard_to_show_as_a_rise_from_nearly_never():
    rare = np.full((1, 5), 0.125)
    rise = detectable(rare, 4, 1, general=False)
    assert detectable(1 - rare, 4, -1, general=False) == pytest.approx(-rise, abs=0.02)


def test_an_uneven_change_takes_a_rate_no_further_than_never_or_always():
    def reach(*uneven):
        return detectable(np.array([[0.25, 0.75] * 20]), 100, 1, general=True, uneven=np.array([uneven * 20]))

    assert reach(-0.9, 0) == reach(-0.25, 0) < reach(0.75, -0.75) == reach(0.9, -0.9)


def test_likely_rates_keep_the_spread_that_is_not_noise():
    # Observed variance 1/3. The single sample may be all noise, which is a third of that.
    seen = Sums(np.array([[0, 10, 1]]), np.array([[10, 10, 1]]))
    assert likely_rates(seen)[0] == pytest.approx(2 / 3 + (np.array([0, 1, 1]) - 2 / 3) * np.sqrt(2 / 3))


def test_an_uneven_change_needs_two_cells_of_two_samples():
    n = np.array([[2, 2], [2, 1]])
    before, after = Sums(np.array([[2, 0], [2, 0]]), n), Sums(np.array([[0, 1], [0, 1]]), n)
    gap = np.sqrt((1.125 - 0.25 / 2) / 2)
    assert uneven_change(before, after) == pytest.approx(np.array([[-gap, gap], [0, 0]]))
