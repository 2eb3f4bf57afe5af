"""`samples: {baseline: N}`: a change gate's baseline gets its samples at once, and every later edit reuses them."""

import numpy as np
import pytest
from support.studies import fill, folding, rounds_of, says, study, write

from tabia import TabiaError, load_eval, plan_eval
from tabia.stats.bounds import Claim, Rule, shortfall
from tabia.stats.power import GateSetting, gate_runs, pass_chance
from tabia.stats.sums import Sums

CHANGE = {"baseline": "a", "arm": "b", "label": "target", "max": 0.15}
SAMPLES = {"min": 2, "max": 16, "baseline": 16}


def asked(path, script):
    """For each round, the samples that it adds to the first target and control of each model and arm."""
    rounds, gates = rounds_of(path, script)
    added = [
        {
            f"{cell.model.name} {cell.arm.name} {cell.position.id}": (indices.start, indices.stop)
            for cell, indices in wanted.items()
            if indices and cell.position.id in ("t0", "c0")
        }
        for wanted in rounds
    ]
    return added, gates


def test_only_the_baseline_under_a_gate_gets_its_samples_at_once_and_only_the_arm_grows(tmp_path):
    path = study(tmp_path, controls=1, gates=[CHANGE], samples=SAMPLES)
    added, [gate] = asked(path, folding(a=0, b=0))
    first = {"m a t0": (0, 16), "m b t0": (0, 2), "m a c0": (0, 2), "m b c0": (0, 2)}
    assert (added, gate.verdict) == ([first, {"m b t0": (2, 4)}], "pass")


def test_a_baseline_grows_with_the_arm_once_that_has_caught_up(tmp_path):
    path = study(tmp_path, gates=[CHANGE | {"max": 0}], samples=SAMPLES | {"baseline": 6})
    added, _ = asked(path, folding(a=0, b=0))
    assert [round.get("m a t0") for round in added] == [(0, 6), None, (6, 8), (8, 16)]


def test_a_baseline_model_gets_them_and_the_new_model_does_not(tmp_path):
    swap = {"arm": "a", "baseline_model": "old", "model": "new", "label": "target", "max": 0.5}
    path = study(tmp_path, arms=("a",), models=("old", "new"), gates=[swap], samples=SAMPLES)
    assert asked(path, folding(a=0))[0] == [{"old a t0": (0, 16), "new a t0": (0, 2)}]


def test_an_untouched_arm_shares_all_of_them_and_its_change_is_exactly_nothing(tmp_path):
    path = study(tmp_path, arms=("a", {"name": "b", "file": "a.yaml"}), gates=[CHANGE], samples=SAMPLES)
    added, [gate] = asked(path, folding(a=5, b=5))
    assert added == [{"m a t0": (0, 16), "m b t0": (0, 16)}]
    assert (gate.verdict, gate.interval) == ("pass", (0, 0))


def test_a_large_clean_baseline_does_not_hide_an_arm_that_is_worse_or_unusable(tmp_path):
    path = study(tmp_path / "worse", gates=[CHANGE], samples=SAMPLES)
    assert asked(path, folding(a=0, b=16))[1][0].verdict == "fail"
    path = study(tmp_path / "mute", gates=[CHANGE], samples=SAMPLES)
    garbled = asked(path, lambda cell, index: "Hm." if cell.arm.name == "b" and index % 2 else says("call"))
    assert garbled[1][0].verdict == "broken"


@pytest.mark.slow
def test_a_plan_counts_the_baseline_once_and_then_only_the_edit(tmp_path):
    path = study(tmp_path, gates=[CHANGE], samples=SAMPLES)

    def to_draw():
        plan = plan_eval(path, out=tmp_path / "out")
        return plan.costs[0].samples, plan.costs_at_most[0].samples

    assert to_draw() == (10 * (16 + 2), 10 * (16 + 16))
    fill(path, folding(a=0, b=0))
    write(tmp_path / "b.yaml", {"user": "edited {{ state.id }}"})
    assert to_draw() == (10 * 2, 10 * 16)


def test_a_planned_gate_is_helped_by_its_baseline():
    # The change's standard error is √(0.25/400 + 0.25/400) = 0.035, or with this baseline √(0.25/400) = 0.025.
    # A bound of 1.96 + 1 of those is kept 84% of the time.
    even = np.full((1, 10), 0.5)
    gate = GateSetting(None, 0.074, on_a_change=True, baseline_samples=100_000)
    assert pass_chance(gate, even, [40]) == pytest.approx(0.84, abs=0.04)


@pytest.mark.parametrize(("bound", "verdict"), [(0.11, "pass"), (0.09, "inconclusive")])
def test_a_simulated_look_pools_the_arm_of_one_sample_as_a_real_one_does(bound, verdict):
    never, rule = np.zeros((1, 10)), Rule(None, bound)
    real = Claim(rule, Sums(never, np.full((1, 10), 1)), Sums(never, np.full((1, 10), 64)))
    [simulated] = gate_runs(rule, [1], never, never, 1, baseline_samples=64)
    assert (simulated.verdict, real.verdict) == (verdict, verdict)


def test_the_samples_that_a_gate_lacks_are_the_arms_while_the_baseline_is_ahead():
    def even(samples):
        return Sums(np.full((1, 10), samples / 2), np.full((1, 10), samples))

    # 1.96 × √(0.25/10n + 0.25/10,000) ≤ 0.1 from n = 10 on, and a little later with the pseudo-observations.
    assert 6 <= shortfall(Claim(Rule(None, 0.1), even(4), even(1000))).samples <= 8


def test_the_flag_gives_every_cell_the_same_number(tmp_path):
    assert load_eval(study(tmp_path, gates=[CHANGE], samples=SAMPLES), samples=3).baseline_samples == 0


def test_a_baseline_alone_leaves_the_arm_at_the_default(tmp_path):
    eval = load_eval(study(tmp_path, gates=[CHANGE], samples={"baseline": 64}))
    assert (eval.rounds, eval.baseline_samples) == ((8,), 64)


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        (
            {"gates": [{"arm": "a", "max": 0.1}], "samples": SAMPLES},
            r"eval.yaml:\d+.*no gate has a 'baseline'",
        ),
        ({"gates": [CHANGE], "samples": SAMPLES | {"baseline": 1}}, "'baseline' is below 'min', which is 2"),
        ({"gates": [CHANGE], "samples": SAMPLES | {"baseline": 10**6}}, "over the limit of 5 million"),
    ],
)
def test_a_baseline_that_cannot_be_meant_is_refused(tmp_path, keys, error):
    with pytest.raises(TabiaError, match=error):
        load_eval(study(tmp_path, **keys))
