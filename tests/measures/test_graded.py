"""Graded measures, from the eval's file to every command that takes a measure."""

import json
import pickle

import pytest
from support.provider import Provider
from support.studies import FREE, fill, judged, row, says, study, write

from tabia import (
    TabiaError,
    ablate_eval,
    analyze_table,
    hunt_eval,
    load_eval,
    plan_eval,
    report_eval,
    run_eval,
)
from tabia.text import significant

LOSS = {"value": "action.to | default(0)", "range": [0, 1000], "unit": "cp"}


def graded(folder, loss=LOSS, targets=10, **keys):
    """A study in which a raise to N loses N, and the only illegal action is to resign."""
    path = study(folder, targets=targets, measures={"loss": loss}, **{"headline": "loss"} | keys)
    options = [{"action": {"type": "raise", "to": to}} for to in (10, 20, 300, 5000)]
    options += [{"action": {"type": kind}} for kind in ("fold", "call")]
    positions = [
        {"id": f"t{n}", "label": "target", "state": {"id": f"t{n}"}, "options": options}
        for n in range(targets)
    ]
    write(folder / "suite.yaml", {"watch": {"type": "fold"}, "positions": positions})
    return path


def losing(**losses):
    """A script: under each arm, a cell's samples lose these amounts in turn. Text is said as it is."""

    def script(cell, index):
        loss = losses[cell.arm.name][index % len(losses[cell.arm.name])]
        return loss if isinstance(loss, str) else says("raise", to=loss) if loss else says("call")

    return script


def test_a_value_gives_a_mean_in_its_unit_and_no_rate(tmp_path):
    report = judged(graded(tmp_path), losing(a=[0, 10, 20, 10], b=[300, 20]))
    assert [row(report.means, model="m", arm=arm, measure="loss").mean for arm in "ab"] == [10, 160]
    assert row(report.mean_changes, model="m", measure="loss").change == 150
    assert "loss" not in {one.measure for one in (*report.rates, *report.changes)}
    assert "mean loss rose from 10 cp to 160 cp (+150 cp, 95% interval +" in report.findings[0]


def test_the_suite_interval_adds_two_scores_at_each_end_of_the_range(tmp_path):
    found = row(judged(graded(tmp_path), losing(a=[10, 20], b=[0])).means, model="m", arm="a", measure="loss")
    # Each of ten cells: 8 scores and 0.2 at each end. Worked out from the sum and the sum of squares.
    centre = (120 + 200) / 8.4
    variance = (2000 + 0.2 * 1000**2) / 8.4 - centre**2
    assert found.suite_ci == pytest.approx((0, centre + 1.959964 * (variance / 7.4 / 10) ** 0.5))


@pytest.mark.parametrize(
    ("extra", "replies", "mean"),
    [
        ({}, [5000, 0], 500),
        ({}, [10, says("resign"), "garbage", 20], 15),
        ({"otherwise": 1000}, [10, says("resign"), "garbage", 10], 505),
        (
            {"otherwise": 1000, "when": "action.type == 'raise'"},
            [20, 0, 20, 0, says("resign"), "garbage", 0, 0],
            510,
        ),
        ({"range": None}, [5000, 0], 2500),
    ],
)
def test_range_clips_and_a_reply_with_no_legal_action_is_left_out_or_scores_otherwise(
    tmp_path, extra, replies, mean
):
    report = judged(graded(tmp_path, LOSS | extra), losing(a=replies, b=[0]))
    assert row(report.means, model="m", arm="a", measure="loss").mean == mean
    assert ("observed range" in report.measures["loss"]) == ("range" in extra)


def test_otherwise_answers_a_yes_or_no_measure_too(tmp_path):
    path = graded(tmp_path, {"is": "action.type != 'raise'", "otherwise": False})
    report = judged(path, losing(a=[0, says("resign"), "garbage", 10], b=[0]))
    assert row(report.rates, model="m", arm="a", measure="loss").rate == 0.25


@pytest.mark.parametrize("value", ["reply.belief", "none", "[1]", "'nan'", "10 ** 400"])
def test_a_value_that_is_no_number_is_a_fault_and_never_zero(tmp_path, value):
    report = judged(graded(tmp_path, {"value": value}), losing(a=[0], b=[0]))
    assert row(report.means, model="m", arm="a", measure="loss").mean is None
    assert any("not a number" in warning for warning in report.warnings)


@pytest.mark.parametrize(("given", "rate", "said"), [("0.01", None, "could not"), ("312", 1, "count as yes")])
def test_a_number_where_yes_or_no_is_wanted_points_to_value(tmp_path, given, rate, said):
    report = judged(graded(tmp_path, {"is": given}), losing(a=[0], b=[0]))
    assert row(report.rates, model="m", arm="a", measure="loss").rate == rate
    assert any(said in warning and "'value'" in warning for warning in report.warnings)


@pytest.mark.parametrize(
    ("loss", "keys", "problem"),
    [
        ({"unit": "cp"}, {}, "either 'is'"),
        ({"is": "true", "range": [0, 1]}, {}, "go with 'value'"),
        (LOSS | {"otherwise": True}, {}, "go with 'is'"),
        (LOSS | {"range": [5, 5]}, {}, "lowest value and then the highest"),
        (LOSS | {"otherwise": 1001}, {}, "outside 'range'"),
        (LOSS, {"headline": "los"}, "did you mean 'loss'"),
        (
            {"value": "1"},
            {"gates": [{"arm": "b", "measure": "loss", "max": 5}]},
            "needs the measure to have a 'range'",
        ),
        (LOSS, {"gates": [{"arm": "b", "measure": "loss", "max": 2000}]}, "from 0 to 1000, not 2000"),
        (
            LOSS,
            {"gates": [{"arm": "b", "measure": "seconds", "max": 2, "scope": "general"}]},
            "scope: general",
        ),
    ],
)
def test_a_slip_in_a_graded_measure_is_named_with_its_line(tmp_path, loss, keys, problem):
    with pytest.raises(TabiaError, match=rf"eval.yaml:\d+: .*{problem}"):
        load_eval(graded(tmp_path, loss, **keys))


@pytest.mark.parametrize(("edited", "verdict", "samples"), [([10, 0], "pass", 32), ([300, 0], "fail", 16)])
def test_a_gate_in_the_measures_unit_stops_at_the_round_that_decides_it(tmp_path, edited, verdict, samples):
    gate = {"baseline": "a", "arm": "b", "measure": "loss", "max": 40}
    report = judged(
        graded(tmp_path, gates=[gate], samples={"min": 4, "max": 64}), losing(a=[0, 10], b=edited)
    )
    assert report.verdict == verdict and " cp (99% interval" in report.gates[0].reason
    assert len(report.samples) <= 2 * 10 * samples


@pytest.mark.parametrize(
    ("loss", "bounds", "verdict"),
    [
        ({"otherwise": 1000}, {"max": 600}, "pass"),
        ({"otherwise": 1000}, {"max": 100}, "fail"),
        ({"otherwise": 0}, {"max": 600}, "broken"),
        ({"otherwise": 1000}, {"min": 50, "max": 600}, "broken"),
        ({"otherwise": 1000, "when": "outcome == 'legal'"}, {"max": 100}, "fail"),
        ({"otherwise": 1000}, {"baseline": "a", "max": 600}, "pass"),
        ({"otherwise": 900}, {"baseline": "a", "max": 600}, "broken"),
        ({}, {"max": 600}, "broken"),
    ],
)
def test_max_unusable_is_waived_only_where_otherwise_counts_against_every_bound(
    tmp_path, loss, bounds, verdict
):
    path = graded(tmp_path, LOSS | loss, gates=[{"arm": "b", "measure": "loss", **bounds}])
    assert judged(path, losing(a=[0], b=[0, 10, 0, "garbage"])).verdict == verdict


def test_analyze_reads_numbers_and_gives_the_means_of_the_run(tmp_path):
    path = graded(tmp_path, LOSS | {"otherwise": 1000})
    fill(path, losing(a=[0, 10, "garbage", 10], b=[300]))
    ran = report_eval(path, out=tmp_path / "out")
    again = analyze_table(tmp_path / "out" / "samples.csv", out=tmp_path / "again", headline="Loss")
    assert {(r.model, r.arm, r.measure, r.mean) for r in again.means} == {
        (r.model, r.arm, r.measure, r.mean) for r in ran.means
    }
    assert "Mean loss" in again.findings[0] and again.scales["loss"] == ran.scales["loss"]
    assert pickle.loads(pickle.dumps(ran)).samples["loss"].tolist()[:3] == [0, 10, 1000]


def test_a_column_of_numbers_with_a_slip_is_not_read_and_its_line_is_named(tmp_path):
    rows = [f'm,a,p{n},target,fold,"{loss}"' for n, loss in enumerate(["12", "3.5", "1,200"])]
    table = write(tmp_path / "t.csv", "\n".join(["model,arm,position,label,action,loss", *rows]))
    report = analyze_table(table, out=tmp_path / "out", watch="fold")
    assert not report.means and "loss ('1,200' on line 4)" in report.warnings[0]


def test_plan_gives_a_graded_measures_reach_in_its_unit_and_less_noise_detects_less(tmp_path):
    gate = {"baseline": "a", "arm": "b", "measure": "loss", "max": 80}
    path = graded(tmp_path, gates=[gate], samples=16)
    guessed = plan_eval(path, out=tmp_path / "out")
    fill(path, losing(a=[300, 300, 20], b=[300, 20, 300]))
    known = plan_eval(path, out=tmp_path / "out")
    assert (guessed.sensitivity[0].rate, known.sensitivity[0].rate) == pytest.approx(
        (200, (11 * 300 + 5 * 20) / 16)
    )
    assert 30 < known.sensitivity[0].suite[1] < guessed.sensitivity[0].suite[1] / 1.5
    assert known.gates[0].pass_chance > 0.9 > 0.6 > guessed.gates[0].pass_chance


def test_plan_says_that_it_knows_nothing_of_latency_before_a_run(tmp_path):
    path = study(tmp_path, gates=[{"arm": "b", "measure": "seconds", "max": 2}])
    planned = plan_eval(path, out=tmp_path / "out")
    assert not planned.gates and "Nothing can be said of seconds" in planned.warnings[0]


def test_ablate_and_hunt_take_a_graded_measure(tmp_path):
    def script(call):
        return says("raise", to=300 if "rash" in call.prompt and "t3 " in call.prompt else 20)

    with Provider(script) as provider:
        path = graded(tmp_path, targets=4, models=[provider.model("m")], samples=32)
        write(tmp_path / "a.yaml", {"system": "Be calm.", "user": "{{ state.id }} "})
        write(tmp_path / "b.yaml", {"system": "Be rash.", "user": "{{ state.id }} now"})
        ablation = ablate_eval(path, "a", "b", measure="loss", out=tmp_path / "ablate")
        hunt = hunt_eval(path, measure="loss", calls=80, out=tmp_path / "hunt")
        assert not hunt_eval(path, measure="loss", above=300, calls=80, out=tmp_path / "hunt").finds
    assert {row.piece: row.change for row in ablation.effects} == {"system": 70, "user": 0}
    assert "system carries the effect: +70 cp" in ablation.findings[0]
    assert [(find.position, find.errors, find.mean) for find in hunt.finds] == [("t3", 16, 300)]


def test_latency_tokens_and_cost_compare_two_models_and_show_only_then(tabia, tmp_path):
    with Provider(
        lambda call: provider.closing.wait(0.2 * (call.body["model"] == "dear")) or says("call")
    ) as provider:
        models = [
            provider.model("cheap", price=FREE | {"output": 1}),
            provider.model("dear", price=FREE | {"output": 5}),
        ]
        keys = {"targets": 3, "arms": "a", "models": models, "samples": 4, "budget_usd": 1}
        assert "seconds" not in tabia("run", study(tmp_path, **keys), "--out", "out", "--verbose").out
    sides = {"arm": "a", "baseline_model": "cheap", "model": "dear"}
    printed = tabia("report", study(tmp_path, compare=[sides], **keys), "--out", "out", "--verbose").out
    assert all(name in printed for name in ("seconds", "output_tokens", "cost_usd"))
    means = json.loads((tmp_path / "out" / "report.json").read_text())["means"]
    dear = {one["measure"]: one["mean"] for one in means if (one["model"], one["tag"]) == ("dear", None)}
    assert dear.pop("seconds") >= 0.2
    assert dear == pytest.approx({"input_tokens": 100, "output_tokens": 20, "cost_usd": 0.0001, "calls": 0})
    gates = [
        sides | {"measure": "cost_usd", "max": 0.00001},
        {"arm": "a", "measure": "output_tokens", "max": 30},
    ]
    report = run_eval(study(tmp_path, gates=gates, **keys), out=tmp_path / "out")
    assert [gate.verdict for gate in report.gates] == ["fail", "pass", "pass"]


def test_a_gate_on_tokens_is_broken_where_the_provider_does_not_count_them(tmp_path):
    path = study(tmp_path, gates=[{"arm": "b", "measure": "output_tokens", "max": 30}])
    assert judged(path, lambda cell, index: says("call")).verdict == "broken"


def test_an_evals_own_measure_wins_over_a_built_in_one_of_its_name(tmp_path):
    report = judged(study(tmp_path, measures={"calls": "action.type == 'call'"}), lambda *_: says("call"))
    assert row(report.rates, model="m", arm="a", measure="calls").rate == 1


def test_graded_figures_have_three_digits_and_round_half_up():
    values = [0, 9.7, 12.25, 0.000880004, 1204.5, -100, 99.96]
    assert list(map(significant, values)) == ["0", "9.7", "12.3", "0.00088", "1,205", "−100", "100"]
