from collections import Counter

import numpy as np
import pytest
from scipy.stats import binom

from tabia.stats.search import FIRST_GUESS, RATES, HuntSearch, Pick, Threshold, _descending


def run(erred, positions, budget, threshold=None, most=None):
    search, made = HuntSearch(positions, threshold or Threshold(), most), []
    while calls := search.next_calls(budget - len(made)):
        made += calls
        for call in calls:
            search.record(call, erred(call))
    return search, made


@pytest.mark.parametrize("budget", [0, 1, 16, 17, 18, 40, 333])
@pytest.mark.parametrize("every", [1, 7, 1000])
def test_a_search_keeps_to_its_budget_and_repeats_no_call(budget, every):
    _, made = run(lambda call: call.position % every == 0, 50, budget)
    assert len(set(made)) == len(made) <= budget


def test_the_smallest_useful_budget_screens_once_and_confirms():
    search, made = run(lambda call: True, 50, 17)
    assert ([call.stage for call in made], search.finds) == (["screen"] + ["confirm"] * 16, [0])


def test_positions_that_always_err_are_found_with_few_screening_calls():
    search, made = run(lambda call: call.position in (3, 77), 100, 400)
    assert sorted(search.finds) == [3, 77]
    assert [call.index for call in made if (call.stage, call.position) == ("confirm", 3)] == list(range(16))
    assert search.calls["screen"][3] <= 8
    assert search.calls["screen"].min() >= 2


@pytest.mark.parametrize(("errors", "finds"), [(4, []), (5, [2])])
def test_only_fresh_samples_confirm_a_find(errors, finds):
    search, _ = run(lambda c: c.position == 2 and (c.stage == "screen" or c.index < errors), 10, 100)
    assert (search.candidates, search.finds) == ([2], finds)


def test_a_model_that_errs_everywhere_spends_half_the_budget_on_ranking():
    search, made = run(lambda call: True, 200, 640)
    assert Counter(call.stage for call in made) == {"screen": 320, "confirm": 320}
    assert len(search.finds) == 20


def test_a_limit_on_finds_keeps_the_worst_positions():
    search, _ = run(lambda call: call.position in (11, 19) or call.index % 2 == 0, 20, 300, most=2)
    assert sorted(search.finds) == [11, 19]


def test_a_small_pool_leaves_a_large_budget_unspent():
    search, made = run(lambda call: False, 3, 10_000, Threshold(errors=2, samples=4))
    assert (len(made), search.candidates) == (12, [])


def test_a_budget_whose_half_confirms_one_position_confirms_one():
    assert len(run(lambda call: True, 50, 63)[0].finds) == 1


def test_a_position_that_never_erred_is_no_candidate_however_low_the_bar():
    search, made = run(lambda call: False, 500, 30, Threshold(errors=1, samples=16))
    assert (search.candidates, len(made)) == ([], 30 - 16)


def test_screening_holds_back_the_calls_to_confirm_one_late_discovery():
    assert len(run(lambda call: False, 500, 100)[1]) == 100 - 16


def test_with_no_call_left_nothing_is_confirmed():
    search = HuntSearch(1, Threshold(errors=0, samples=1))
    search.record(Pick("screen", 0, 0), True)
    assert search.next_calls(0) == []


def test_beliefs_are_those_of_ten_steps_of_em_on_the_sampled_positions():
    seen = [(0, 0), (1, 1), (0, 1), (3, 4), (0, 9), (1000, 2000)]
    search, prior = HuntSearch(len(seen), Threshold()), FIRST_GUESS
    search.errors["screen"][:], search.calls["screen"][:] = zip(*seen, strict=True)

    def posterior(errors, calls):
        weights = prior * binom.pmf(errors, calls, RATES)
        return weights / weights.sum()

    for _ in range(10):
        prior = (sum(posterior(*one) for one in seen[1:]) + 20 * FIRST_GUESS) / (5 + 20)
    assert search._belief() == pytest.approx(
        np.array([posterior(*one) for one in seen]), rel=1e-10, abs=1e-14
    )


def test_values_that_differ_only_in_their_last_digits_keep_their_order():
    values = np.array([0.1, 0.2 + 1e-10, 0.1 + 2e-10, 0.2] * 100)
    assert _descending(values).tolist() == [*range(1, 400, 2), *range(0, 400, 2)]


def test_screening_goes_in_batches_of_a_fiftieth_of_the_budget():
    assert len(HuntSearch(500, Threshold()).next_calls(2000)) == 40
