"""The search for the edits behind a change, on simulated models. `benchmarks/words.py` has the full figures."""

import runpy

import numpy as np
import pytest

from tabia.stats.bisection import find_causes
from tabia.stats.factorial import MixSums
from tabia.stats.sums import Sums

HUNKS = [frozenset([2 * n, 2 * n + 1]) for n in range(8)]


def steady(rate_of, asked=None):
    """A model without luck: each cell has exactly its rate."""

    def sample(stage, sizes, positions):
        if asked is not None:
            asked.append((stage, list(positions)))
        cells = {mix: np.array([[rate_of(mix, at) for at in positions]]) for mix in sizes}
        return MixSums([Sums(cells[mix] * n, np.full(cells[mix].shape, n)) for mix, n in sizes.items()])

    return sample


@pytest.mark.parametrize(
    ("rise", "causes"),
    [
        (lambda mix: 5 in mix, {(5,): 1}),
        (lambda mix: {0, 15} <= mix, {(0, 15): 1}),
        (lambda mix: {4, 5} <= mix, {(4, 5): 1}),
        (lambda mix: {1, 6, 12} <= mix, {(1, 6, 12): 1}),
        (lambda mix: 3 in mix or 9 in mix, {(3,): 1, (9,): 1}),
        (lambda mix: 0.7 * (3 in mix) + 0.3 * (9 in mix), {(3,): 0.7, (9,): 0.3}),
    ],
)
def test_the_guilty_edits_are_named_with_their_share(rise, causes):
    answer = find_causes(HUNKS, steady(lambda mix, _: 0.1 + 0.6 * rise(mix)), 10, [16])
    assert {tuple(sorted(cause.edits)): round(cause.share, 6) for cause in answer.causes} == causes
    assert answer.share == pytest.approx(1)


@pytest.mark.parametrize("rise", [lambda mix: len(mix) / 16, lambda mix: {0, 4, 8, 12} <= mix])
def test_a_change_that_takes_many_edits_is_called_thin(rise):
    answer = find_causes(HUNKS, steady(lambda mix, _: 0.1 + 0.6 * rise(mix)), 10, [16])
    assert (answer.outcome, answer.causes) == ("thin", ())


def test_a_fall_is_not_blamed_where_a_rise_is_sought():
    falls = steady(lambda mix, _: 0.7 - 0.6 * (5 in mix))
    assert [find_causes(HUNKS, falls, 10, [16], toward=side).outcome for side in (1, -1)] == ["none", "found"]


def test_the_search_samples_where_the_change_showed_and_confirms_everywhere():
    asked = []
    answer = find_causes(HUNKS, steady(lambda mix, at: 0.8 * (5 in mix and at >= 36), asked), 40, [16])
    assert {tuple(at) for stage, at in asked if stage == "search"} == {(36, 37, 38, 39)}
    assert answer.causes[0].effect.value == pytest.approx(0.08)


@pytest.mark.slow
def test_under_noise_it_names_the_guilty_hunk_and_no_innocent_one(root):
    figures = runpy.run_path(str(root / "benchmarks" / "words.py"))["figures"]
    assert figures("one hunk", 15)["exact"] >= 14 / 15
    assert figures("nothing", 40)["innocent"] == 0
