from collections import Counter

import numpy as np
import pytest

from tabia.stats.factorial import MixSums, corrected_level, difference, effects, mixes, named, terms
from tabia.stats.intervals import change
from tabia.stats.sums import Sums

N = np.full((1, 4), 1000)


def exact(pieces, rate):
    return MixSums([Sums(N * rate(mix), N) for mix in mixes(pieces)])


def values(found):
    return {
        (one.term.kind, *one.term.pieces): round(one.estimate.value, 9) for one in found if one.estimate.value
    }


def test_every_combination_is_sampled_up_to_four_pieces():
    assert mixes(2) == [set(), {0}, {1}, {0, 1}]
    assert len(set(mixes(4))) == 16
    assert [len(mix) for mix in mixes(5)] == [0] + [1] * 5 + [4] * 5 + [5]


def test_pieces_that_add_up_have_no_interaction():
    found = effects(3, {"target": exact(3, lambda mix: 0.5 - 0.3 * (0 in mix) + 0.1 * (2 in mix))})
    assert values(found) == {("effect", 0): -0.3, ("effect", 2): 0.1}


def test_pieces_that_work_only_together_share_the_effect_and_interact():
    found = effects(
        3, {"target": exact(3, lambda mix: 0.1 if mix >= {0, 2} else 0.4), "control": exact(3, lambda _: 0.2)}
    )
    assert values(found) == {("effect", 0): -0.15, ("effect", 2): -0.15, ("interaction", 0, 2): -0.3}
    assert (named(found, "target"), named(found, "control")) == ([0, 2], [])


def test_with_many_pieces_each_is_added_first_and_last():
    found = effects(5, {"target": exact(5, lambda mix: 0.5 + 0.1 * (4 in mix) - 0.3 * (mix >= {0, 1}))})
    assert values(found) == {
        **{(kind, piece): -0.3 for kind in ("added last", "with the rest") for piece in (0, 1)},
        **{("effect", piece): -0.15 for piece in (0, 1)},
        **{(kind, 4): 0.1 for kind in ("effect", "added alone", "added last")},
    }
    assert named(found, "target") == [0, 1, 4]


def test_intervals_are_corrected_for_every_term_of_every_label():
    assert corrected_level(3, 2) == pytest.approx(1 - 0.05 / 14)
    assert corrected_level(5, 1) == pytest.approx(1 - 0.05 / 20)
    one = exact(1, lambda mix: 0.3 if mix else 0.5)
    assert effects(1, {"a": one, "b": one})[0].estimate == change(*one.sums, level=0.975)


def test_a_piece_that_changes_no_request_has_exactly_no_effect_and_doubles_no_samples():
    before, after = Sums(np.array([[1, 5, 3, 2]]), N // 100), Sums(np.array([[6, 9, 4, 8]]), N // 100)
    origins = np.broadcast_to(np.array([7, 9, 7, 9]).reshape(4, 1, 1), (4, 1, 4))
    real, idle, both = effects(2, {"target": MixSums([before, after, before, after], origins)})
    assert real.estimate.suite_ci == pytest.approx(change(before, after, level=1 - 0.05 / 3).suite_ci)
    assert (idle.estimate.ci, both.estimate.ci, idle.clear, idle.general) == ((0, 0), (0, 0), False, False)


def test_an_effect_on_one_position_is_clear_but_not_general():
    (found,) = effects(1, {"target": MixSums([Sums(N * 0, N), Sums(np.array([[900, 0, 0, 0]]), N)])})
    assert (found.clear, found.general) == (True, False)
    (even,) = effects(1, {"target": exact(1, lambda mix: 0.3 if mix else 0.5)})
    (empty,) = effects(1, {"target": MixSums([Sums(N * 0, N * 0)] * 2)})
    assert (even.general, empty.clear, empty.general) == (True, False, False)


def test_four_pieces_still_have_every_interaction():
    assert Counter(term.kind for term in terms(4)) == {"effect": 4, "interaction": 6 + 4 + 1}


def test_two_mixes_with_the_same_samples_do_not_differ():
    same = Sums(np.array([[1, 5, 3, 2]]), N // 100)
    evidence = MixSums([same] * 3, np.broadcast_to(np.array([7, 9, 7]).reshape(3, 1, 1), (3, 1, 4)))
    assert (difference(evidence, 0, 2).suite_ci, difference(evidence, 0, 1)) == ((0, 0), change(same, same))
