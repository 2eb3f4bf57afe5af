import json

import pytest
from support.provider import Provider
from support.studies import fill, folding, says, study

from tabia.study.plan import plan_eval

PAID = {"name": "m", "model": "openai/m", "price": {"input": 0, "output": 1000}}


def planned(path, **keys):
    return plan_eval(path, out=path.parent / "out", **keys)


def test_a_plan_counts_calls_and_cost_and_makes_no_call(tabia, tmp_path):
    with Provider() as provider:
        path = study(tmp_path, models=[provider.model("m") | {"price": PAID["price"]}], budget_usd=1)
        fill(path, lambda cell, index: says("call") if cell.arm.name == "a" else None)
        result = tabia("plan", path, "--out", "out")
    # 80 calls of at most 50 tokens, at $1 a thousand; half of that is expected.
    assert (result.code, provider.calls) == (0, [])
    assert ["m", "80", "80", "80", "$2.00", "$4.00"] in [line.split() for line in result.out.splitlines()]
    assert "The budget of $1.00 will probably run out." in result.out


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "refused without a budget"),
        (["--budget", 5], "but not the worst"),
        (["--budget", 8.5], "covers the worst"),
    ],
)
def test_a_plan_says_whether_the_budget_will_do(tabia, tmp_path, flags, said):
    assert said in tabia("plan", study(tmp_path, models=[PAID]), *flags).out
    assert not (tmp_path / "reports").exists()


def test_a_plan_in_rounds_gives_the_next_look_and_the_last(tmp_path):
    gate = {"arm": "b", "label": "target", "max": 0.15}
    path = study(tmp_path, controls=10, samples={"min": 4, "max": 16}, gates=[gate])
    plan = planned(path)
    assert (plan.costs[0].calls, plan.costs_at_most[0].calls) == (160, 160 + 10 * 12)
    fill(path, lambda cell, index: says("fold") if index < 4 else None)
    decided = planned(path)
    assert (decided.costs[0].calls, decided.costs_at_most[0].calls) == (0, 0)


def test_the_detectable_change_comes_from_the_ledgers_variance(tmp_path):
    path = study(tmp_path, samples=100)
    fill(path, folding(a=50, b=50))
    [even] = planned(path).sensitivity
    assert (even.rate, even.source) == (pytest.approx(0.5), "ledger, a")
    assert even.suite == pytest.approx((-0.0625, 0.0625), rel=0.02)  # 2.8 × √(2 × 0.25 / 1000)


def test_positions_buy_more_than_samples_where_the_change_differs_between_positions(tabia, tmp_path):
    path = study(tmp_path, samples=40)
    fill(path, folding(a=20, b=[8, 32] * 5))
    [row] = planned(path).sensitivity
    assert row.twice_the_positions[1] < 0.8 * row.general[1] < row.twice_the_samples[1]
    assert "More positions buy more" in tabia("plan", path, "--out", "out").out


def test_one_position_can_show_nothing_in_general(tabia, tmp_path):
    result = tabia("plan", study(tmp_path, targets=1, arms=["a"]))
    assert "a → an edit" in result.out
    assert "add positions, not samples" in result.out


def test_a_gate_on_a_change_passes_as_often_as_the_normal_curve_says(tmp_path):
    # The standard error is √(2 × 0.25 / 400) = 3.5 points, so the change must be within 10 − 6.9 of 0: 61%.
    path = study(tmp_path, samples=40, gates=[{"baseline": "a", "arm": "b", "min": -0.1, "max": 0.1}])
    fill(path, folding(a=20, b=0))
    [gate] = planned(path).gates
    assert gate.pass_chance == pytest.approx(0.61, abs=0.05)
    assert gate.samples_for_95 in (96, 128)  # 77 by the same curve


def test_an_edited_arm_is_taken_to_be_like_its_baseline(tmp_path):
    path = study(tmp_path, gates=[{"arm": "b", "max": 0.15}])
    fill(path, lambda cell, index: says("fold" if index < 4 else "call") if cell.arm.name == "a" else None)
    [gate] = planned(path).gates
    assert (gate.rate, gate.source, gate.pass_chance, gate.samples_for_95) == (0.5, "ledger, a", 0, None)


def test_a_gate_that_unusable_replies_would_break_is_not_promised_to_pass(tmp_path):
    path = study(tmp_path, samples=20, gates=[{"arm": "b", "max": 0.5}])
    fill(path, lambda cell, index: "Hm." if index < 4 else says("call"))
    [gate] = planned(path).gates
    assert (gate.unusable, gate.pass_chance) == pytest.approx((0.2, 0), abs=1e-6)


def test_without_samples_the_plan_says_what_it_assumes(tabia, tmp_path):
    path = study(tmp_path, models=["m", "n"], gates=[{"arm": "b", "max": 0.15, "model": "mean"}])
    plan = json.loads(tabia("plan", path, "--json").out)
    assert [(row["model"], row["source"]) for row in plan["sensitivity"]] == [
        (m, "assumed") for m in ("m", "n", "mean")
    ]
    assert plan["gates"][0]["rate"] == pytest.approx(0.05)
    assert "30.0% (assumed)" in tabia("plan", path, "--assume", 0.3).out
    refused = tabia("plan", path, "--assume", 15)
    assert (refused.code, refused.err) == (
        2,
        "--assume takes a fraction from 0 to 1, not 15; write 15% as 0.15\n",
    )
