"""A plan's simulated runs are judged as real ones are."""

from collections import Counter

import numpy as np
import pytest
from support.scores import counts, graded

from tabia.stats.bounds import Claim, Rule
from tabia.stats.power import (
    GateSetting,
    SimulatedRun,
    detectable,
    gate_runs,
    likely_noise,
    pass_chance,
    positions_to_pass,
)

ARM = np.array([[1.0, 0, 0, 0, 1, 0], [1, 1, 0, 0, 0, 0]])
BASELINE = np.array([[0.0, 0, 0, 0, 1, 0], [1, 0, 0, 0, 0, 0]])
MATCHES = np.array([0, 0, 1, 1, 2, 2])


def verdicts(rule, real, **keys):
    """Of the real claim and the simulated run, for bounds just inside and outside each end of the real interval."""
    for bound in np.add.outer(real(Rule(None, 0, **rule)).interval, [-1e-6, 1e-6]).flat:
        for bounds in Rule(None, bound, **rule), Rule(bound, None, **rule):
            [run] = gate_runs(bounds, runs=1, **keys)
            yield run.verdict, real(bounds).verdict


@pytest.mark.parametrize("rule", [{"level": 0.9}, {"general": True}, {"each": True}])
@pytest.mark.parametrize("baseline", [None, BASELINE])
@pytest.mark.parametrize(("samples", "ahead"), [(1, 0), (1, 6), (8, 0)])
def test_without_luck_a_simulated_run_has_the_real_verdict_at_every_edge(rule, baseline, samples, ahead):
    def real(rule):
        before = (
            None
            if baseline is None
            else counts(baseline * max(samples, ahead), max(samples, ahead), matches=MATCHES)
        )
        return Claim(rule, counts(ARM * samples, samples, matches=MATCHES), before)

    keys = {
        "rounds": [samples],
        "arm": ARM,
        "baseline": baseline,
        "matches": MATCHES,
        "baseline_samples": ahead,
    }
    simulated, expected = zip(*verdicts(rule, real, **keys), strict=True)
    assert simulated == expected and len(set(expected)) > 1


@pytest.mark.parametrize("rule", [{}, {"general": True}, {"each": True}])
def test_so_it_has_for_graded_scores_without_noise(rule):
    def real(rule):
        return Claim(rule, graded([[0.25] * 8, [0.5] * 8], (0, 1)), graded([[0.5] * 8, [0.125] * 8], (0, 1)))

    keys = {"rounds": [8], "arm": np.array([[0.25, 0.5]]), "baseline": np.array([[0.5, 0.125]]), "noise": 0}
    simulated, expected = zip(*verdicts(rule, real, **keys), strict=True)
    assert simulated == expected


@pytest.mark.parametrize(("positions", "verdict"), [(1, "fail"), (40, "inconclusive")])
def test_failing_at_one_of_many_positions_takes_more(positions, verdict):
    arm = (np.arange(positions) == 0)[None] * 1.0
    assert Claim(Rule(None, 0.5, each=True), counts(arm * 8, 8)).verdict == verdict
    assert list(gate_runs(Rule(None, 0.5, each=True), [8], arm, None, 1)) == [SimulatedRun(verdict, 8)]


def test_a_position_that_has_passed_gets_no_more_samples_and_one_that_fails_ends_the_run():
    # At 60% against a bound of 50%, about 2% of first looks pass. A later look would take that back.
    runs = Counter(gate_runs(Rule(None, 0.5, 0.5, each=True), [16, 512], np.array([[0.6, 0.45]]), None, 300))
    assert runs[SimulatedRun("pass", 512)] > 0 and runs[SimulatedRun("fail", 16)] > 0
    assert runs.total() == 300


def test_runs_are_made_in_batches_that_fit_in_memory(monkeypatch):
    rule, never = Rule(None, 0.5), np.zeros((1, 10))
    for cells in 5, 20:
        monkeypatch.setattr("tabia.stats.power._CELLS_AT_ONCE", cells)
        assert list(gate_runs(rule, [8], never, None, 5)) == [SimulatedRun("pass", 8)] * 5


def test_noise_is_the_variance_of_scores_as_a_share_of_that_of_yes_and_no():
    rates = np.array([[0.5, 0.5, 0.5]])
    assert likely_noise(graded([[0.25, 0.75], [0.25, 0.75] * 2, []], (0, 1)), rates) == pytest.approx(0.25)
    assert likely_noise(graded([[0.5], [0, 1], []], (0, 1)), rates) == pytest.approx(0.5)
    assert likely_noise(counts([1, 1, 1], 2), rates) == 1
    assert likely_noise(graded([[0.5]], (0, 1)), np.array([[0.1]])) == 0


def test_a_quarter_of_the_noise_halves_the_margin():
    # A standard error of 0.5 × √(0.25 / 4000) = 0.4 points, and a bound 1.96 + 1 of those away.
    even = np.full((1, 10), 0.5)
    assert pass_chance(GateSetting(None, 0.5117, noise=0.25), even, [400]) == pytest.approx(0.84, abs=0.04)


@pytest.mark.parametrize("general", [False, True])
def test_and_the_detectable_change(general):
    # (1.96 + 0.84) × 0.5 × √(0.5 / 40,000). The t interval of a general change adds a little.
    found = detectable(np.full((1, 40), 0.5), 1000, 1, general=general, noise=0.25)
    assert found == pytest.approx(0.00495, rel=0.15 if general else 0.03)


def test_matches_that_change_alike_make_a_general_change_harder_to_show():
    rates, uneven = np.full((1, 40), 0.3), np.repeat([[0.1, -0.1] * 2], 10, axis=1)
    apart, together = (
        detectable(rates, 400, 1, general=True, uneven=uneven, matches=matches)
        for matches in (None, np.arange(40) // 10)
    )
    assert together > 3 * apart


def test_a_plan_holds_a_gate_to_its_own_kind_and_to_the_level_of_its_looks():
    flips = np.array([[1.0] + [0] * 9])
    assert [
        pass_chance(GateSetting(None, 0.5, each=each), flips, [32], runs=2) for each in (False, True)
    ] == [1, 0]
    never = np.zeros((1, 10))
    assert [
        pass_chance(GateSetting(None, 0.06), never, rounds, runs=2) for rounds in ([8], [1, 2, 4, 8])
    ] == [1, 0]


def test_a_baseline_that_is_ahead_has_its_own_chance_of_breaking_the_gate():
    # One of the arm's 20 samples may be unusable, and two of the baseline's 40.
    unbroken = (0.9**20 + 20 * 0.1 * 0.9**19) * (0.9**40 + 40 * 0.1 * 0.9**39 + 780 * 0.01 * 0.9**38)
    gate = GateSetting(-1, 1, on_a_change=True, unusable=(0.1,), baseline_samples=4)
    assert pass_chance(gate, np.full((1, 10), 0.5), [2], runs=1) == pytest.approx(unbroken)


@pytest.mark.parametrize(
    ("matches", "most", "positions"), [(None, 0.1, 40), (np.arange(10) // 5, 0.3, 60), (None, 0.01, None)]
)
def test_a_general_gate_needs_as_many_clean_matches_as_clopper_and_pearson_say(
    monkeypatch, matches, most, positions
):
    # With no error in n the upper limit is 1 − 0.025^(1/n): under 10% from 36, and under 30% from 11.
    monkeypatch.setattr("tabia.stats.power._GENERAL_RUNS", 1)
    assert (
        positions_to_pass(GateSetting(None, most, general=True, matches=matches), np.zeros((1, 10)), [4])
        == positions
    )


def test_a_baseline_that_is_ahead_helps_by_the_share_of_it_that_the_measure_applies_to():
    never = np.zeros((1, 10))
    end = Claim(Rule(None, 0), counts(never, 2), counts(never, 8)).interval[1]
    gates = [
        GateSetting(None, end + by, on_a_change=True, applies=0.5, baseline_samples=16)
        for by in (1e-9, -1e-9)
    ]
    assert [pass_chance(gate, never, [4], runs=1) for gate in gates] == [1, 0]


def test_one_runs_failure_is_not_anothers():
    runs = Counter(run.verdict for run in gate_runs(Rule(None, 0.3), [8], np.full((1, 5), 0.45), None, 100))
    assert runs["fail"] > 10 and runs["inconclusive"] > 10


def test_a_general_change_counts_the_spread_of_the_change_alone():
    # With no noise, the spread s of 4 changes needs (3.18 + 0.84) × s / 2, and scaling toward 1 shrinks it.
    rates = np.array([[0.1, 0.1, 0.1, 0.1]])
    found = detectable(rates, 10**6, 1, general=True, uneven=np.array([[0.05, -0.05] * 2]), noise=0)
    assert found == pytest.approx(4.024 * np.std([0.05, -0.05] * 2, ddof=1) / 2 * (1 - found / 0.9), rel=0.01)
    spread = np.array([[0.1, 0.3] * 20])
    assert detectable(spread, 10**6, 1, general=True, noise=0) < 0.001
