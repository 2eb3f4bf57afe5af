"""What the search for causes asks for and concludes, step by step, on models without luck."""

from math import ceil

import numpy as np
import pytest
from support.scores import Z, counts

from tabia.stats.bisection import NOTHING, _fits, _focus, _judge, _Search, find_causes
from tabia.stats.factorial import MixSums
from tabia.stats.intervals import Estimate, change, mean

A, B, C, D = (frozenset([edit]) for edit in range(4))


class Model:
    """`rate(stage, mix)` is the same at every position."""

    def __init__(self, rate):
        self.rate, self.asked = rate, []

    def __call__(self, stage, sizes, positions):
        self.asked.append((stage, dict(sizes)))
        return MixSums([counts([self.rate(stage, mix) * n] * len(positions), n) for mix, n in sizes.items()])

    def sizes(self, wanted):
        return [max(sizes.values()) for stage, sizes in self.asked if stage == wanted]


def adding(*rises, base=0.1):
    return Model(lambda stage, mix: base + sum(rise for edit, rise in enumerate(rises) if edit in mix))


def test_the_survey_grows_until_a_change_shows_at_the_level_of_its_looks_and_questions():
    # At 16 samples a cell this change is 2.6 standard errors: enough for 3 looks (2.39), and not for 12 (2.87).
    for questions, sizes in (1, [4, 16]), (4, [4, 16, 64]):
        model = adding(0.145, base=0.4)
        find_causes([A], model, 10, [4, 16, 64], questions=questions)
        assert model.sizes("survey") == sizes


def test_without_a_change_the_surveys_estimate_is_given_and_nothing_more_is_asked():
    model = adding(0.01)
    found = find_causes([A], model, 10, [4, 8])
    assert (found.outcome, found.whole.value, len(model.asked)) == ("none", pytest.approx(0.01), 2)


@pytest.mark.parametrize(
    ("fresh", "outcome"),
    [({"search": 0, "confirm": 0}, "chance"), ({"search": 0}, "unconfirmed"), ({"confirm": -0.3}, "chance")],
)
def test_a_change_that_fresh_samples_do_not_repeat_has_no_cause(fresh, outcome):
    model = Model(lambda stage, mix: 0.4 + fresh.get(stage, 0.3) * (0 in mix))
    found = find_causes([A, B], model, 10, [16])
    assert (found.outcome, found.whole.value) == (outcome, pytest.approx(fresh.get("confirm", 0.3)))


@pytest.mark.parametrize(
    ("rises", "causes"),
    [((0.7, 0.1), [A]), ((0.2, 0.6), [B, A]), ((0.2, 0.2, 0.2, 0.2), None), ((-0.2, -0.6), [B, A])],
)
def test_what_is_left_is_searched_while_it_is_a_fifth_of_the_change(rises, causes):
    found = find_causes([A, B, C, D], adding(*rises, base=0.1 if rises[0] > 0 else 0.9), 10, [256])
    assert [cause.edits for cause in found.causes] == (causes or [])


def test_at_most_three_causes_are_named():
    found = find_causes([A, B, C, D], Model(lambda stage, mix: 0.1 + 0.7 * bool(mix)), 10, [16])
    assert [cause.edits for cause in found.causes] == [A, B, C]


@pytest.mark.parametrize(("rise", "samples"), [(0.16, 16), (0.3, 16), (0.6, 16), (0.5, 64), (0.8, 1)])
def test_confirmation_takes_the_samples_that_put_the_effect_four_to_eight_errors_out(rise, samples):
    model = adding(rise)
    low, high = change(*model("", {NOTHING: samples, A: samples}, range(20)).sums).suite_ci
    errors = rise / ((high - low) / 2 / Z)
    find_causes([A], model, 20, [samples])
    expected = ceil(samples * (np.clip(errors, 4, 8) / errors) ** 2)
    assert set(model.sizes("confirm")) == {expected}


def test_it_takes_at_least_two_a_cell_and_at_most_four_times_the_surveys():
    sure, faint = adding(1, base=0), adding(0.14, 0.03, base=0.4)
    find_causes([A], sure, 400, [8])
    find_causes([A, B], faint, 10, [8])
    assert (set(sure.sizes("confirm")), set(faint.sizes("confirm"))) == ({2}, {32})


def test_it_is_sized_for_the_smaller_cause():
    sizes = []
    for rises in (0.6, 0.2), (0.8,):
        find_causes([A, B][: len(rises)], model := adding(*rises), 10, [64])
        sizes.append(model.sizes("confirm")[0])
    assert sizes[0] > 8 * sizes[1]


def effect(value, error=0.01):
    return Estimate(value, None, (value - error, value + error))


@pytest.mark.parametrize(
    ("effects", "thin", "outcome", "share"),
    [
        ({A: effect(0.1), B: effect(0.3), A | B: effect(0.45)}, False, "found", 0.9),
        ({A: effect(0.09), B: effect(0.3, 0.4)}, False, "thin", None),
        ({A: effect(-0.3), B: effect(0.3, 0.4)}, False, "unconfirmed", None),
        ({A: effect(-0.3), B: effect(0.3, 0.4)}, True, "thin", None),
    ],
)
def test_a_cause_has_to_show_on_fresh_samples_and_explain_a_fifth(effects, thin, outcome, share):
    found = _judge([A, B], (effects | {A | B | C: effect(0.5)}).get, A | B | C, 1, thin)
    assert (found.outcome, found.share, found.whole) == (outcome, share, effect(0.5))


@pytest.mark.parametrize(
    ("gains", "focus"),
    [
        ([0, 2, -9, 1], [1, 3]),
        ([1, 1, 1, 1, 1, 20], [0, 1, 2, 5]),
        ([1] + [3] * 6 + [-9], [1, 2, 3, 4, 5, 6]),
        ([1] * 40, list(range(16))),
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_the_search_goes_to_the_4_to_16_positions_that_hold_most_of_the_change(gains, focus, sign):
    ends = MixSums([counts([50] * len(gains), 100), counts(50 + sign * np.array(gains), 100)])
    assert _focus(ends, sign).tolist() == focus


def test_a_position_without_scores_is_not_searched():
    assert _focus(MixSums([counts([0, 0], [0, 8]), counts([8, 8], 8)]), 1).tolist() == [1]


def search(model, positions=4):
    return _Search(lambda sizes, focus: model("search", sizes, focus), np.arange(positions), 1)


@pytest.mark.parametrize(("rise", "sizes"), [(0.9, [6]), (0.3, [6, 11]), (0, [6, 11, 22, 43, 86])])
def test_a_retest_doubles_its_samples_until_the_change_shows(rise, sizes):
    model = adding(rise)
    assert (search(model, 3)._matters(A, B), model.sizes("search")) == (bool(rise), sizes)
    assert list(model.asked[0][1]) == [B, A | B]


def test_samples_that_were_drawn_are_all_used_again():
    finder = search(model := adding(0, 0.9))
    finder._matters(A, NOTHING)
    finder._matters(B, NOTHING)
    assert model.asked[-1][1] == {NOTHING: 64, B: 4}


@pytest.mark.parametrize(
    ("rises", "account", "looks"), [((0.9, 0), 0, 1), ((0, 0.4), 1, 2), ((0.2, 0.2), 2, 5)]
)
def test_halves_are_sampled_until_one_account_is_far_likelier(rises, account, looks):
    model = adding(*rises, base=0.05)
    assert (search(model)._best_account(NOTHING, A, B), len(model.asked)) == (account, looks)


@pytest.mark.parametrize(
    ("rises", "share"), [((0.3, 0.1), 0.75), ((0, 0.4), 0.2), ((0.4, -0.2), 1), ((0, 0), 1)]
)
def test_a_rough_share_is_kept_from_a_fifth_to_the_whole(rises, share):
    assert search(adding(*rises)).share(A, A | B) == pytest.approx(share)


def test_a_hunk_that_fails_its_retest_is_dropped_and_one_of_many_sentences_is_kept_whole():
    many = frozenset(range(10, 14))
    assert search(Model(lambda stage, mix: 0.1 + 0.8 * (many <= mix))).suspect([A, many]) == many
    finder = search(adding(0.8))
    finder._fewest = lambda given, parts, room: list(parts)
    assert finder.suspect([A, B]) == A


def test_an_accounts_fit_is_the_chi_squared_of_its_two_groups():
    mixes = [counts([x, x], n) for x, n in ((4, 20), (30, 40), (5, 20), (14, 20))]
    noise = np.mean([(np.ptp(mean(mix).suite_ci) / 2 / Z) ** 2 * mix.n.sum() for mix in mixes])

    def fit(*changed):
        (x1, n1), (x0, n0) = (
            np.sum(
                [(mix.total.sum(), mix.n.sum()) for at, mix in enumerate(mixes) if (at in changed) == side],
                axis=0,
            )
            for side in (True, False)
        )
        return max(x1 / n1 - x0 / n0, 0) ** 2 / (noise * (1 / n1 + 1 / n0))

    assert _fits(MixSums(mixes), 1) == pytest.approx([fit(1, 3), fit(2, 3), fit(3)])
    assert _fits(MixSums(mixes), -1)[0] == 0


def test_a_mix_without_scores_has_no_say_and_a_cell_that_one_lacks_leaves_them_all():
    def fits(*mixes):
        return _fits(MixSums([counts(x, n) for x, n in mixes]), 1).tolist()

    low, high, none = ([2], 20), ([18], 20), ([0], 0)
    first, second, both = fits(low, high, low, none)
    assert first > 12 and second == both == 0
    assert fits(none, none, none, none) == [0, 0, 0]
    assert fits(
        ([2, 9], [20, 9]), ([18, 0], [20, 0]), ([2, 1], [20, 1]), ([18, 0], [20, 9])
    ) == pytest.approx(fits(low, high, low, high))


def test_what_is_left_is_surveyed_with_the_evals_own_samples():
    find_causes([A, B], model := adding(0.6), 10, [16])
    assert [list(sizes) for stage, sizes in model.asked if stage == "survey"] == [
        [NOTHING, A | B],
        [NOTHING, B],
    ]


def test_a_retest_allows_for_its_five_looks():
    # With 258 samples a mix this is 2.3 standard errors: enough for one look, and not for five (2.58).
    assert not search(adding(0.1, base=0.45), 3)._matters(A, NOTHING)


def test_a_pair_is_found_inside_one_half_and_earlier_samples_are_kept_for_other_mixes():
    finder = search(model := Model(lambda stage, mix: 0.1 + 0.8 * (mix >= A | B)))
    assert finder.suspect([A, B, C, D]) == A | B
    finder._matters(C, NOTHING)
    finder._matters(A | B, NOTHING)
    finder._matters(C, NOTHING)
    assert model.asked[-5][1][C] == 64


def test_cells_of_one_sample_have_their_say():
    low, high = counts([0] * 16, 1), counts([1] * 16, 1)
    assert _fits(MixSums([low, high, low, high]), 1)[0] > 12
