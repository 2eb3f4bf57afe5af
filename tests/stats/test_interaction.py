"""Whether two models' changes differ."""

from statistics import NormalDist

import numpy as np
import pytest
from support.scores import counts, price_bonett

from tabia.stats.intervals import interaction

FIRST, SECOND = (counts([1, 2], 8), counts([6, 4], 8)), (counts([3, 3], 8), counts([2, 5], 8))
SIDES = [([1, 2], -1), ([6, 4], 1), ([3, 3], 1), ([2, 5], -1)]


def cells(sides):
    return [(x, 8, sign / 2) for xs, sign in sides for x in xs]


@pytest.mark.parametrize("level", [0.95, 0.8])
def test_it_is_one_change_less_the_other(level):
    found = interaction((*FIRST, None), (*SECOND, None), level)
    assert found.value == pytest.approx(7 / 16 - 1 / 16)
    assert found.suite_ci == price_bonett(cells(SIDES), NormalDist().inv_cdf((1 + level) / 2))


def test_a_model_whose_two_sides_share_their_samples_adds_no_noise():
    same = (counts([4, 4], 8), counts([4, 4], 8), np.ones((1, 2), bool))
    assert interaction((*FIRST, None), same).suite_ci == price_bonett(cells(SIDES[:2]))
    assert interaction(same, (*SECOND, None)).suite_ci == price_bonett(cells(SIDES[2:]))
