import numpy as np
import pytest
from support.studies import folding, gates_of, judged, rounds_of, row, says, study, write

from tabia.stats.bounds import Claim, Rule, shortfall
from tabia.stats.sums import Sums

RATE = {"arm": "b", "label": "target", "max": 0.15}
CHANGE = {"baseline": "a", "arm": "b", "label": "target", "min": -0.15, "max": 0.15}
ROUNDS = {"min": 4, "max": 64}


def gate(folder, gate, script, **keys):
    [found] = gates_of(study(folder, gates=[gate], **keys), script)
    return found


def garbling(count, arm="b", said="Hm."):
    """So many samples of the arm, one a position, are unusable."""
    return lambda cell, index: (
        said if cell.arm.name == arm and index * 10 + int(cell.position.id[1:]) < count else says("call")
    )


def test_a_gate_passes_when_its_whole_interval_is_within(tmp_path):
    found = gate(tmp_path, RATE, folding(a=8, b=0))
    # Price and Bonett by hand: 0.2 / 8.4 + 1.96 × √(0.1 × 0.0238 × 0.9762 / 7.4) = 0.0585
    assert (found.name, found.model, found.verdict, found.value, found.min, found.max) == (
        "b target",
        "m",
        "pass",
        0,
        None,
        0.15,
    )
    assert found.interval == pytest.approx((0, 0.0585), abs=1e-4)
    assert found.reason == (
        "For m, the rate of fold on target positions under b is 0.0% (95% interval 0.0 to 5.9), "
        "within the limit of at most 15.0%."
    )


def test_a_failed_rate_names_the_worst_positions(tmp_path):
    found = gate(tmp_path, RATE, folding(a=0, b=[2, 8, 2, 7, 2, 2, 6, 2, 2, 2]))
    assert found.verdict == "fail"
    assert found.reason.endswith(
        "wholly outside the limit of at most 15.0%; it is highest at t1 (100.0%), t3 (87.5%) and t6 (75.0%)."
    )


def test_a_rate_below_its_minimum_names_the_lowest(tmp_path):
    found = gate(tmp_path, {"arm": "b", "min": 0.9}, folding(a=0, b=[4, 0, 4, 1, 4, 4, 2, 4, 4, 4]))
    assert found.reason.endswith(
        "the limit of at least 90.0%; it is lowest at t1 (0.0%), t3 (12.5%) and t6 (25.0%)."
    )


@pytest.mark.parametrize(
    ("a", "b", "moved"),
    [
        (1, [4, 4, 8, 4, 4, 4, 4, 7, 6, 0], "t2 (12.5% → 100.0%), t7 (12.5% → 87.5%) and t8 (12.5% → 75.0%)"),
        ([8, 8] + [0] * 8, 0, "t0 (100.0% → 0.0%) and t1 (100.0% → 0.0%)"),
    ],
)
def test_a_failed_change_names_the_positions_that_moved_most(tmp_path, a, b, moved):
    found = gate(tmp_path, CHANGE | {"min": -0.1, "max": 0.1}, folding(a=a, b=b))
    assert (found.name, found.verdict) == ("a → b target", "fail")
    assert found.reason.startswith(
        "For m, the change in the rate of fold on target positions from a to b is "
    )
    assert found.reason.endswith(f"wholly outside the bounds of −10.0 to +10.0; {moved} moved most.")


def test_an_inconclusive_gate_says_what_would_decide_it(tmp_path):
    found = gate(tmp_path, RATE, folding(a=0, b=[1] * 8 + [0] * 2))
    assert found.verdict == "inconclusive"
    more = int(found.reason.split("about ")[1].split()[0])
    assert "more positions would decide it if these rates held." in found.reason
    total = 8 * -(-(8 + more) // 8)
    again = gate(tmp_path / "more", RATE, folding(a=0, b=[total // 8] * 8 + [0] * 2), samples=total)
    assert again.verdict == "pass"


def test_a_rate_at_its_bound_cannot_be_decided(tmp_path):
    found = gate(tmp_path, RATE | {"max": 0.125}, folding(a=0, b=1))
    assert found.reason.endswith(
        "it is so near the bound that 100 times the samples or positions would not decide it."
    )


def test_a_garbage_arm_cannot_pass_a_gate(tmp_path):
    assert gate(tmp_path / "four", RATE, garbling(4)).verdict == "pass"  # 5% exactly
    found = gate(tmp_path, RATE, garbling(5))
    assert (found.verdict, found.reason) == (
        "broken",
        "For m, 5 of the 80 samples of m under b are unusable (5 unreadable), which is 6.3% where 5.0% is allowed; "
        "the commonest reason is “the reply holds no valid JSON object”, as in the reply “Hm.”.",
    )


@pytest.mark.parametrize("said", [says("dance"), 500, None])
def test_illegal_failed_and_missing_samples_break_a_gate_too(tmp_path, said):
    assert gate(tmp_path, RATE, garbling(5, said=said)).verdict == "broken"


def test_a_gate_is_broken_only_by_the_samples_that_it_rests_on(tmp_path):
    assert gate(tmp_path / "rate", RATE, garbling(40, "a")).verdict == "pass"
    assert gate(tmp_path / "change", CHANGE, garbling(40, "a")).verdict == "broken"
    assert gate(tmp_path / "lax", CHANGE | {"max_unusable": 0.5}, garbling(40, "a")).verdict == "pass"


def test_a_gate_on_an_outcome_is_broken_only_by_failed_calls(tmp_path):
    on_outcome = {"arm": "b", "measure": "unreadable", "max": 0.15}
    found = gate(tmp_path, on_outcome, garbling(40))
    assert (found.verdict, found.value) == ("fail", 0.5)
    assert "the rate of unreadable on all positions under b" in found.reason
    assert gate(tmp_path / "failed", on_outcome, garbling(5, said=500)).verdict == "broken"


def test_a_measure_that_cannot_be_worked_out_breaks_its_gate(tmp_path):
    found = gate(tmp_path, RATE | {"measure": "x"}, folding(a=0, b=0), measures={"x": "reply.missing"})
    assert found.verdict == "broken"
    assert "(80 that x could not be worked out for)" in found.reason


def test_a_measure_that_applies_to_no_sample_cannot_pass(tmp_path):
    found = gate(
        tmp_path,
        RATE | {"measure": "x"},
        folding(a=0, b=0),
        measures={"x": {"when": "watched", "is": "true"}},
    )
    assert (found.verdict, found.value, found.interval) == ("broken", None, None)
    assert "has no value, since no sample has a score" in found.reason


def test_a_gate_can_be_on_a_tag(tmp_path):
    found = gate(tmp_path, RATE | {"tag": "odd"}, folding(a=0, b=[0, 8] * 5))
    assert (found.name, found.value) == ("b target [odd]", 1)
    assert "on target positions tagged odd under b" in found.reason


def test_the_general_scope_judges_positions_like_these(tmp_path):
    assert gate(tmp_path, RATE | {"scope": "general"}, folding(a=0, b=0)).verdict == "inconclusive"
    alone = gate(tmp_path / "one", RATE | {"scope": "general"}, folding(a=0, b=0), targets=1)
    assert alone.reason.endswith("is 0.0%, but one position gives no general interval; add positions.")


def test_arms_with_the_same_requests_differ_by_exactly_nothing(tmp_path):
    arms = ["a", {"name": "b", "file": "a.yaml"}]
    found = gate(tmp_path, CHANGE | {"min": 0, "max": 0}, folding(a=3, b=3), arms=arms)
    assert (found.verdict, found.value, found.interval) == ("pass", 0, (0, 0))
    assert found.reason.endswith(
        "is exactly 0, since both sides have the same samples, and so within the bounds of 0.0 to 0.0."
    )


def test_a_replicate_shows_the_noise(tmp_path):
    found = gate(
        tmp_path, CHANGE, folding(a=3, b=3), arms=["a", {"name": "b", "file": "a.yaml", "replicate": 1}]
    )
    assert (found.verdict, found.value) == ("inconclusive", 0)


def by_model(cell, index):
    return says("fold" if cell.model.name == "n" else "call")


@pytest.mark.slow
def test_a_gate_is_judged_for_each_model_unless_it_names_one(tmp_path):
    gates = [
        RATE,
        RATE | {"model": "mean", "name": "both"},
        {"arm": "b", "baseline_model": "m", "model": "n", "max": 0.1},
    ]
    report = judged(study(tmp_path, models="mn", gates=gates), by_model)
    assert [(g.name, g.model, g.value, g.verdict) for g in report.gates] == [
        ("b target", "m", 0, "pass"),
        ("b target", "n", 1, "fail"),
        ("both", "mean", 0.5, "fail"),
        ("m → b", "n", 1, "fail"),
    ]
    assert report.gates[2].reason.startswith("For the mean of 2 models, ")
    assert "from m under b to n under b is +100.0 points" in report.gates[3].reason
    assert row(report.changes, baseline_model="m", model="n").change == 1


def test_one_models_garbage_breaks_a_gate_on_the_mean(tmp_path):
    def script(cell, index):
        return garbling(5)(cell, index) if cell.model.name == "n" else says("call")

    assert "samples of n under b" in gate(tmp_path, RATE | {"model": "mean"}, script, models="mn").reason


def test_the_mean_of_no_model_is_broken(tmp_path):
    found = gate(tmp_path, RATE | {"model": "mean"}, lambda cell, index: 403)
    assert (found.verdict, found.reason) == (
        "broken",
        "For the mean of 0 models, every model was left out of the mean.",
    )


PASSES, FAILS, UNSURE = RATE | {"max": 0.5}, RATE | {"max": 0.01}, RATE
BROKEN = RATE | {"arm": "a"}


@pytest.mark.parametrize(
    ("gates", "code"),
    [
        ([], 0),
        ([PASSES], 0),
        ([PASSES, UNSURE], 3),
        ([UNSURE | {"on_inconclusive": "warn"}], 0),
        ([FAILS | {"on_inconclusive": "warn"}], 1),
        ([UNSURE, BROKEN], 4),
        ([UNSURE, BROKEN, FAILS], 1),
    ],
)
@pytest.mark.slow
def test_fail_comes_before_broken_and_broken_before_inconclusive(tmp_path, gates, code):
    def script(cell, index):
        return "Hm." if cell.arm.name == "a" else folding(b=1)(cell, index)

    assert judged(study(tmp_path, gates=gates), script).exit_code == code


def sizes(report):
    return report.samples.groupby(["arm", "label"]).size().floordiv(10).to_dict()


@pytest.mark.slow
def test_rounds_grow_only_the_cells_of_undecided_gates(tmp_path):
    gates = [RATE, RATE | {"label": "control", "max": 0.5}]
    report = judged(study(tmp_path, controls=10, samples=ROUNDS, gates=gates), folding(a=0, b=0))
    assert sizes(report) == {("a", "control"): 4, ("a", "target"): 4, ("b", "control"): 4, ("b", "target"): 4}
    gates[0] = RATE | {"max": 0.05}
    report = judged(study(tmp_path, controls=10, samples=ROUNDS, gates=gates), folding(a=0, b=0))
    assert sizes(report) == {
        ("a", "control"): 4,
        ("a", "target"): 4,
        ("b", "control"): 4,
        ("b", "target"): 16,
    }
    assert [g.reason.split(", ")[1] for g in report.gates] == ["at 16 samples a cell", "at 4 samples a cell"]
    assert "(99% interval" in report.gates[0].reason


@pytest.mark.slow
def test_samples_beyond_the_deciding_round_have_not_failed(tmp_path):
    report = judged(
        study(tmp_path, samples=ROUNDS, gates=[RATE]), lambda cell, index: says("call") if index < 4 else None
    )
    assert (report.verdict, report.models[0].outcomes["failed"]) == ("pass", 0)


@pytest.mark.slow
def test_an_undecided_gate_ends_at_the_last_round(tmp_path):
    def script(cell, index):
        return says("fold" if index % 4 == 0 else "call")

    report = judged(study(tmp_path, samples={"min": 4, "max": 12}, gates=[CHANGE | {"max": 0.01}]), script)
    assert (report.verdict, sizes(report)) == ("inconclusive", {("a", "target"): 12, ("b", "target"): 12})


@pytest.mark.slow
def test_a_few_bad_replies_in_a_small_round_do_not_break_a_gate_but_garbage_does(tmp_path):
    unlucky = judged(study(tmp_path / "few", samples=ROUNDS, gates=[RATE]), garbling(3))
    assert (unlucky.verdict, sizes(unlucky)["b", "target"]) == ("pass", 8)
    garbage = judged(study(tmp_path, samples=ROUNDS, gates=[RATE]), garbling(640))
    assert (garbage.verdict, sizes(garbage)["b", "target"]) == ("broken", 4)


def test_cells_that_share_samples_grow_together(tmp_path):
    path = study(
        tmp_path, arms=["a", {"name": "b", "file": "a.yaml"}], samples=ROUNDS, gates=[RATE | {"max": 0.05}]
    )
    assert row(judged(path, folding(a=0, b=0)).changes, model="m").suite_ci == (0, 0)


@pytest.mark.parametrize(("bounds", "moved"), [({"max": -0.5}, "rose"), ({"min": 0.5}, "fell")])
def test_a_change_that_was_asked_for_and_did_not_come_names_no_position(tmp_path, bounds, moved):
    found = gate(tmp_path, {"baseline": "a", "arm": "b", **bounds}, folding(a=3, b=3))
    assert (found.verdict, found.min) == ("fail", bounds.get("min"))
    assert found.reason.endswith(f"; no position {moved}.")


def test_what_an_inconclusive_change_lacks_allows_for_the_cells_that_cancel(tmp_path):
    path = study(tmp_path, gates=[{"baseline": "a", "arm": "b", "min": -0.05}])
    write(tmp_path / "b.yaml", {"user": "{{ 'a' if state.id < 't5' else 'b' }} {{ state.id }} "})
    [found] = gates_of(path, folding(a=4, b=4))
    half = Sums(np.full((1, 10), 4), np.full((1, 10), 8))
    lacking = shortfall(Claim(Rule(-0.05, None), half, half, np.arange(10)[None] < 5))
    # By hand: 1.96 × √(10 × 0.01 × 0.25 / 7.4) = 11.4 points
    assert found.reason.endswith(
        "is 0.0 points (95% interval −11.4 to +11.4), partly outside the limit of at least −5.0; "
        f"about {lacking.samples} more samples a cell or about {lacking.positions} more positions "
        "would decide it if these rates held."
    )


def test_a_gate_between_models_names_both_when_it_has_no_value(tmp_path):
    between = {"arm": "b", "baseline_model": "m", "model": "n", "measure": "x", "max": 0.1}
    found = gate(tmp_path, between, by_model, models="mn", measures={"x": {"when": "false", "is": "true"}})
    assert "from m under b to n under b has no value" in found.reason


def test_failed_calls_are_named_when_they_break_a_gate_on_an_outcome(tmp_path):
    found = gate(tmp_path, {"arm": "b", "measure": "illegal", "max": 0.15}, garbling(5, said=500))
    assert "are unusable (5 failed)" in found.reason


def test_rounds_stop_when_every_model_is_left_out(tmp_path):
    found = gate(tmp_path, RATE | {"model": "mean"}, lambda cell, index: 403, samples={"min": 4, "max": 8})
    assert found.reason.startswith("For the mean of 0 models, at 4 samples a cell, ")


def test_unusable_replies_stop_the_rounds_only_at_the_level_of_a_look(tmp_path):
    # Wilson's lower limit for 5 of 40 is 5.5% at 95%, but 4.2% at 99%.
    assert gate(tmp_path, RATE, garbling(5), samples=ROUNDS).verdict == "pass"


@pytest.mark.parametrize(("model", "growing"), [("m", "m"), ("mean", "mn")])
def test_a_round_asks_for_the_new_samples_of_the_gates_own_models(tmp_path, model, growing):
    path = study(
        tmp_path,
        targets=1,
        arms="b",
        models="mn",
        samples={"min": 2, "max": 3},
        gates=[RATE | {"model": model}],
    )
    rounds, _ = rounds_of(path, folding(b=0))
    assert [{cell.model.name: list(added) for cell, added in one.items()} for one in rounds] == [
        {"m": [0, 1], "n": [0, 1]},
        {name: [2] for name in growing},
    ]
