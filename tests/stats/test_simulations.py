"""Short runs of the benchmarks, held to the same targets."""

import runpy

import pytest

from tabia.stats.bounds import rounds

pytestmark = pytest.mark.slow


@pytest.fixture
def benchmark(root):
    return lambda name: runpy.run_path(str(root / "benchmarks" / f"{name}.py"))


def test_the_suite_intervals_cover_the_truth_in_every_population(benchmark):
    intervals = benchmark("intervals")
    for population in intervals["POPULATIONS"]:
        held = intervals["coverage"](population, 800)
        assert min(held["rate `ci`"], held["rate `suite_ci`"], held["change `suite_ci`"]) >= 0.935, population
        assert held["change `ci`"] >= 0.9, population
    for population in intervals["GRADED"]:
        assert min(intervals["graded_coverage"](population, 300).values()) >= 0.935, population
    assert intervals["match_coverage"]("matches at 25%, ρ 0.05", 200)["rate `ci`"] >= 0.935


def test_general_gates_and_gates_on_each_position_are_seldom_wrong(benchmark):
    gates = benchmark("strict_gates")
    for case in gates["ON_THE_BOUND"].values():
        assert gates["general_passes"](case, (30, [1, 200]), 200) <= 0.035
    for arm, baseline, kind in gates["EACH"].values():
        failed = gates["each_verdicts"](arm, baseline, 400)["fail"] / 400
        assert failed >= 0.95 if kind == "caught" else failed <= 0.035
    assert gates["helped_by_an_error"](300) == 0


def test_a_clear_gate_stops_early_and_one_at_its_bound_is_seldom_wrong(benchmark):
    gates = benchmark("gates")
    for case, verdict in zip(gates["CLEAR"].values(), ("pass", "fail"), strict=True):
        shares = gates["shares"](case, rounds(4, 64), 300)
        assert shares["calls"] <= 0.15
        assert shares[verdict] >= 0.99
    for case in gates["AT_THE_BOUND"].values():
        shares = gates["shares"](case, rounds(4, 64), 1000)
        assert max(shares["pass"], shares["fail"]) <= 0.035


@pytest.mark.parametrize(("causes", "least"), [([1], 0.9), ([0, 2], 0.9), ([], 0.93)])
def test_ablation_names_exactly_the_pieces_that_matter(benchmark, causes, least):
    assert benchmark("ablate")["named_exactly"](causes, 200) >= least


def test_a_hunt_finds_most_bad_positions_and_reports_their_rates_fairly(benchmark):
    hunt = benchmark("hunt")
    found, bias = hunt["averages"]((500, 25, 0.6, 0.05, 2500), 30)
    assert found["bad"] >= 22
    assert found["others"] <= 0.1
    assert found["calls"] <= 2500
    assert abs(bias["fresh"]) < 0.015 < bias["screening"]
