import numpy as np
import pytest
from support.scores import counts

from tabia.stats.bounds import Claim, Rule, shortfall
from tabia.stats.power import detectable, gate_runs


def test_a_general_change_can_be_shown_from_three_positions_on():
    found = [detectable(np.full((1, n), 0.1), 10**6, 1, general=True, noise=0) for n in (2, 3)]
    assert found[0] is None and found[1] is not None


def test_a_simulated_run_is_of_yes_and_no_unless_told_otherwise():
    asked = Rule(None, 0.5), [8], np.full((1, 10), 0.4), None, 50
    assert list(gate_runs(*asked)) == list(gate_runs(*asked, noise=1)) != list(gate_runs(*asked, noise=0.5))


@pytest.mark.parametrize("more", [1, 3])
def test_a_shortfall_of_a_few_samples_is_not_taken_for_a_doubling(more):
    never = np.zeros((1, 10))
    high = Claim(Rule(None, 0), counts(never, 8 + more)).interval[1]
    assert shortfall(Claim(Rule(None, high + 1e-9), counts(never, 8))).samples == more
