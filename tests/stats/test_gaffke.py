import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta

from tabia.stats.gaffke import by_match, gaffke


@pytest.mark.parametrize("size", [2, 10, 30, 5000])
@pytest.mark.parametrize("level", [0.95, 0.99])
def test_for_zeros_and_ones_it_is_clopper_pearson_and_never_narrower(size, level):
    for hits in {0, 1, size // 2, size}:
        low, high = gaffke(np.arange(size) < hits, (0, 1), level)
        exact_low = beta.ppf((1 - level) / 2, hits, size - hits + 1) if hits else 0
        exact_high = beta.ppf((1 + level) / 2, hits + 1, size - hits) if hits < size else 1
        assert -1e-9 <= exact_low - low <= 0.003 and -1e-9 <= high - exact_high <= 0.003


def test_its_limits_are_the_quantiles_of_dirichlet_weighted_means():
    rng = np.random.default_rng(0)
    values = 100 + 900 * rng.beta(0.2, 2, 20)
    weights = rng.dirichlet(np.ones(21), 400_000)
    drawn = (
        np.quantile(weights @ np.append(values, 100), 0.025),
        np.quantile(weights @ np.append(values, 1000), 0.975),
    )
    assert gaffke(values, (100, 1000), 0.95) == pytest.approx(drawn, abs=1.5)


@given(st.lists(st.integers(0, 64), min_size=2, max_size=40), st.data())
def test_a_higher_value_never_lowers_a_limit(counts, data):
    values = np.array(counts) / 64
    raised = values.copy()
    raised[data.draw(st.integers(0, len(values) - 1))] += 1 / 512
    before, after = gaffke(values, (0, 1), 0.95), gaffke(np.minimum(raised, 1), (0, 1), 0.95)
    assert after[0] >= before[0] - 1e-9 and after[1] >= before[1] - 1e-9


def test_equal_matches_count_as_one_value_each_and_unequal_ones_as_fewer():
    means = np.array([0.1, 0.3, 0.2, 0.2])
    equal = by_match(means, np.full(4, 50), (0, 1), 0.95)
    assert equal == pytest.approx(gaffke(means, (0, 1), 0.95))
    assert by_match(means, np.array([5, 5, 5, 185]), (0, 1), 0.95)[1] > equal[1]
