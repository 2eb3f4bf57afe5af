import numpy as np
import pytest
from support.scores import counts, graded

from tabia.stats.bounds import Claim, Rule, shortfall
from tabia.stats.power import detectable, gate_runs


def test_a_general_change_can_be_shown_from_three_positions_on():
    found = [detectable(np.full((1, n), 0.1), 10**6, 1, general=True, noise=0) for n in (2, 3)]
    assert found[0] is None and found[1] is not None


def test_a_simulated_general_gate_knows_how_little_graded_scores_vary():
    rates = np.array([[0.45, 0.5, 0.55] * 20])
    high = Claim(Rule(None, 0, general=True), graded([[rate] * 2 for rate in rates[0]], (0, 1))).interval[1]
    runs = [
        gate_runs(Rule(None, high + by, general=True), [2], rates, None, 1, noise=0) for by in (1e-6, -1e-6)
    ]
    assert [next(run).verdict for run in runs] == ["pass", "inconclusive"]


def test_a_simulated_run_is_of_yes_and_no_unless_told_otherwise():
    asked = Rule(None, 0.5), [8], np.full((1, 10), 0.4), None, 50
    assert list(gate_runs(*asked)) == list(gate_runs(*asked, noise=1)) != list(gate_runs(*asked, noise=0.5))


@pytest.mark.parametrize("more", [1, 3])
def test_a_shortfall_of_a_few_samples_is_not_taken_for_a_doubling(more):
    never = np.zeros((1, 10))
    high = Claim(Rule(None, 0), counts(never, 8 + more)).interval[1]
    assert shortfall(Claim(Rule(None, high + 1e-9), counts(never, 8))).samples == more
