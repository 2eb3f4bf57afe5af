"""Findings say no more than the samples show."""

from dataclasses import replace

import pytest
from support.studies import folding, judged, row, says, study, write

from tabia import analyze_table, load_eval, report_eval
from tabia.measures.tally import Tally
from tabia.stats.intervals import holm
from tabia.study.report import dated

TWO, FOUR = ["v8:v9"], ["v8:v9", "v7:v8"]


def test_holms_rule_steps_down():
    def holding(*p_values):
        return holm(len(p_values), lambda index, level: p_values[index] < 1 - level, 0.95)

    assert holding(0.04, 0.016, 0.024) == {0, 1, 2}
    assert holding(0.04, 0.016, 0.026) == {1}
    assert holding(0.017, 0.02, 0.03) == set()


@pytest.mark.parametrize(("compare", "doubted"), [(TWO, False), (FOUR, True)])
def test_the_published_change_holds_as_one_of_two_findings_and_not_of_four(
    real_data, tmp_path, compare, doubted
):
    report = analyze_table(
        real_data / "kai-dice" / "replay-study.csv", out=tmp_path, watch="challenge", compare=compare
    )
    assert "fell from 21.7% to 10.6% (−11.0 points, 95% interval −19.4 to −2.7)" in report.findings[0]
    assert ("may be chance" in report.findings[0]) == doubted


def test_a_rate_that_falls_because_moves_became_illegal_says_so_in_the_finding_and_the_plot(tmp_path):
    def script(cell, index):
        return says("resign" if cell.arm.name == "b" and index % 2 else "fold" if index < 8 else "call")

    report = judged(study(tmp_path, samples=32), script)
    plot = report.blocks[0]
    assert "fell from 25.0% to 12.5%" in report.findings[0]
    assert all("illegal replies rose from 0.0% to 50.0%" in text for text in (report.findings[0], plot.note))
    assert [mark.note for mark in plot.panels[0].marks] == ["", "", "50% illegal"]


def in_matches(folder, matches):
    path = study(folder, targets=12)
    suite = load_eval(path).suite
    positions = [
        {"id": p.id, "label": p.label, "state": p.state, "source": {"match": f"m{n % matches}"}}
        for n, p in enumerate(suite.positions)
    ]
    write(folder / "suite.yaml", {"watch": {"type": "fold"}, "positions": positions})
    return path


def test_positions_of_few_matches_widen_ci_alone_and_the_report_says_how_many(tmp_path):
    script = folding(a=[1, 2, 3] * 4, b=[2, 5, 4] * 4)
    apart, three, one = (judged(in_matches(tmp_path / str(n), n), script) for n in (12, 3, 1))
    for rows, wanted in (lambda r: r.rates, {"arm": "a"}), (lambda r: r.changes, {}):
        own, few, single = (row(rows(report), model="m", **wanted) for report in (apart, three, one))
        assert few.ci[0] < own.ci[0] and own.ci[1] < few.ci[1] and single.ci == own.ci
        assert (few.suite_ci, few.matches) == (own.suite_ci, 3)
    assert "on 12 targets from 3 matches" in three.findings[0]
    assert any("come from one match" in warning for warning in one.warnings)


def test_analyze_knows_the_matches_from_samples_csv(tmp_path):
    path = in_matches(tmp_path, 3)
    judged(path, folding(a=2, b=3))
    ran = report_eval(path, out=tmp_path / "out")
    assert analyze_table(tmp_path / "out" / "samples.csv", out=tmp_path / "again").changes == ran.changes


@pytest.mark.parametrize(("samples", "said"), [(3, False), (4, True)])
def test_three_samples_do_not_flip_a_position(tmp_path, samples, said):
    report = judged(study(tmp_path, targets=2, samples=samples), folding(a=0, b=[samples, 0]))
    assert ("Flipped" in report.findings[0]) == said


def test_a_gate_that_failed_before_the_sampling_ended_says_which_samples_it_rests_on(tmp_path):
    report = judged(study(tmp_path, gates=[{"arm": "b", "max": 0.1}]), folding(a=0, b=8))
    tally = Tally(report.scored)
    [gate] = report.gates
    early, late = (dated(replace(gate, samples=samples), tally) for samples in (4, 8))
    assert early.brief.endswith("in the first 4 samples a cell") and "later samples" in early.reason
    assert late == gate


def test_a_model_that_is_left_out_is_quoted(tmp_path):
    path = study(tmp_path, models=("m", "n"))
    report = judged(path, lambda cell, index: 400 if cell.model.name == "n" else says("call"))
    assert "the commonest reason is “[400]" in report.conclusion
