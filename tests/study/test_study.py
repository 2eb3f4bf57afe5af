"""What every command gets from a study: each reply read once, lookups that do not wait, and checks before any call."""

import json
import threading

import pytest
from support.agents import agent_study, answer, entry
from support.provider import Provider
from support.studies import fill, folding, study, write

from tabia import load_eval, plan_eval, run_eval
from tabia.checks.lint import lint_eval
from tabia.replies import reading

pytestmark = pytest.mark.usefixtures("no_plot")

THINK, CANCEL = ("think", {"thought": "Hm."}), ("cancel", {"reservation_id": "R1"})
ARMS = {"a": {"lookups": {"fixed": {"think": "Go on."}}}}


def test_each_reply_is_read_once_in_a_run_with_lookups_and_rounds(tmp_path, monkeypatch):
    taken_apart, take_apart = [], reading.take_apart
    monkeypatch.setattr(reading, "take_apart", lambda reply: taken_apart.append(reply) or take_apart(reply))
    with Provider(lambda call: answer(CANCEL if "Go on." in call.prompt else THINK)) as provider:
        keys = {"samples": {"min": 2, "max": 16}, "gates": [{"arm": "a", "min": 0.99}]}
        report = run_eval(agent_study(tmp_path, ARMS, models=[provider.model()], **keys), out=tmp_path)
    assert len(taken_apart) == report.calls == 2 * 16


def test_a_sample_goes_on_from_its_lookup_while_another_still_waits_for_its_first_reply(tmp_path):
    went_on, waited = threading.Event(), []

    def script(call):
        if "Go on." in call.prompt:
            went_on.set()
        elif "slow" in call.prompt:
            waited.append(went_on.wait(10))
        return answer(CANCEL if "Go on." in call.prompt else THINK)

    with Provider(script) as provider:
        positions = [entry("quick"), entry("slow")]
        run_eval(agent_study(tmp_path, ARMS, positions, models=[provider.model()], samples=1), out=tmp_path)
    assert waited == [True]


def test_lint_plan_and_run_find_the_same_and_a_run_warns_before_its_first_call(tabia, tmp_path):
    with Provider(answer(CANCEL)) as provider:
        arms = {"a": {"renamed": {"cancl": "stop"}}, "b": {}}
        path = agent_study(tmp_path, arms, models=[provider.model()])
        found = [made(load_eval(path)).to_json() for made in (lint_eval, plan_eval)]
        result = tabia("run", path)
    found.append(json.loads((tmp_path / "reports/eval/report.json").read_text()))
    linted, planned, ran = (
        {(one["code"], one["place"]) for one in report["diagnostics"]} for report in found
    )
    assert ran >= linted == planned >= {("idle-setting", ""), ("no-controls", "positions")}
    assert 0 <= result.err.index("cancl") < result.err.index("Drawing")


def test_the_verdict_is_printed_before_the_plot_is_drawn(tabia, tmp_path, monkeypatch):
    def draw(plot, path):
        print("Drawing the plot")
        write(path, "")

    monkeypatch.setattr("tabia.results.writer.draw", draw)
    fill(study(tmp_path, gates=[{"arm": "b", "max": 0.5}]), folding(a=0, b=0))
    printed = tabia("report", "eval.yaml", "--out", "out").out
    assert printed.index("May be merged") < printed.index("Drawing the plot")
