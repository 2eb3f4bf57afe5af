"""From samples to what a paper says: findings for each model, its tables and its figure."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from support.studies import judged, says, study

from tabia import TabiaError, analyze_table, audit_logs, extract_positions
from tabia.files.eval_file import Comparison
from tabia.files.positions import load_suite
from tabia.measures.table import read_samples
from tabia.measures.tally import Tally
from tabia.results.report.findings import changes_found, findings
from tabia.stats.intervals import direction, interaction
from tabia.stats.sums import Sums


def table(tmp_path, folds, labels=("target",), more=()):
    """`folds` has, for each model, how many of 8 samples fold at each of 12 positions under the arms a and b."""
    rows = [
        f"{model},{arm},{label}{n},{label},{'fold' if index < count + n % 2 else 'call'},"
        for model, counts in folds.items()
        for arm, count in zip("ab", counts, strict=True)
        for label in labels
        for n in range(12)
        for index in range(8)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["model,arm,position,label,action,error", *rows, *more]))
    return tmp_path / "t.csv"


def analysed(tmp_path, path, **options):
    return analyze_table(path, out=tmp_path / "out", watch="fold", **options)


def test_models_that_move_opposite_ways_each_get_a_finding_that_their_mean_hides(tmp_path):
    mean, *each, between = analysed(
        tmp_path, table(tmp_path, {"m": (6, 2), "n": (2, 6), "o": (3, 3)})
    ).findings
    assert "no difference shown" in mean
    assert [re.match(r"For (\w):.* (rose|fell) from (\S+) to (\S+)", one).groups() for one in each] == [
        ("m", "fell", "81.3%", "31.3%"),
        ("n", "rose", "31.3%", "81.3%"),
    ]
    assert "differs between models: " in between and "m's less n's is −100.0 points" in between


def test_models_that_move_alike_from_different_levels_are_not_said_to_differ(tmp_path):
    found = analysed(tmp_path, table(tmp_path, {"m": (7, 4), "n": (3, 0)})).findings
    assert "not shown to differ" in found[-1] and "is 0.0 points" in found[-1]


def test_equal_changes_are_told_apart_in_no_more_than_one_study_of_twenty():
    rng, n, wrong = np.random.default_rng(0), np.full((1, 10), 8), 0
    for _ in range(1000):
        rates = rng.beta(1, 2, (2, 1, 10)) / 2 + 0.3
        first, second = (
            (Sums(rng.binomial(n, own), n), Sums(rng.binomial(n, own - 0.2), n), None) for own in rates
        )
        wrong += direction(interaction(first, second).ci) != 0
    assert wrong <= 50


def test_samples_that_one_model_shares_between_arms_add_no_doubt():
    n = np.full((1, 6), 8)
    same, after = Sums(np.full((1, 6), 4), n), Sums(np.array([[0, 1, 2, 0, 1, 2]]), n)
    shared, drawn = (interaction((same, after, None), (same, same, one)) for one in (n > 0, None))
    assert shared.value == drawn.value == pytest.approx(-3 / 8)
    assert np.ptp(shared.suite_ci) < np.ptp(drawn.suite_ci)


def test_no_change_is_particular_to_targets_whose_controls_lack_their_action(tmp_path):
    path = table(
        tmp_path, {"m": (7, 0)}, more=[f"m,{arm},c{n},control,call," for arm in "ab" for n in range(12)]
    )
    tally = Tally(read_samples(path, ["fold"])[0])
    changes = changes_found(tally, [Comparison(baseline="a", arm="b")], "watched")
    said = [" ".join(findings(tally, changes, tally.measures["watched"], alike)) for alike in (True, False)]
    assert ["particular to the targets" in one for one in said] == [True, False]


LOSS = {"value": "40 if action.type == 'fold' else 0", "range": [0, 2000], "unit": "cp"}


def graded_run(tmp_path):
    def script(cell, index):
        return says("fold" if cell.arm.name == "b" and cell.position.label == "target" else "call")

    return judged(study(tmp_path, controls=10, measures={"loss": LOSS}, headline="loss"), script)


def test_a_runs_own_samples_give_its_figures_for_a_graded_measure(tmp_path):
    run = graded_run(tmp_path)
    run.scored.write_csv(tmp_path / "samples.csv")
    again = analyze_table(tmp_path / "samples.csv", out=tmp_path / "again", headline="loss")
    assert (again.scales["loss"].range, again.scales["loss"].unit) == ((0, 2000), "cp")
    assert again.findings == run.findings and "no difference shown" in run.findings[0]
    figures = [[row for row in one.mean_changes if row.measure == "loss"] for one in (run, again)]
    assert figures[0] == figures[1] != []


def test_a_loss_that_no_control_allows_is_not_called_particular_to_the_targets(tmp_path):
    rows = [
        f"m,{arm},{label}{n},{label},go,{9 if (arm, label) == ('b', 'target') else 0.5}"
        for arm in "ab"
        for label in ("target", "control")
        for n in range(30)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["model,arm,position,label,action,loss", *rows]))
    found = analyze_table(tmp_path / "t.csv", out=tmp_path / "out").findings
    assert "rose" in found[0] and not any("That change" in one for one in found)


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["1,wide", "2,wide"], r":2: loss_scale is 'wide'"),
        (["1,5 to 0", "2,5 to 0"], r":2: loss_scale is '5 to 0'"),
        (["1,0 to 5", "2,0 to 9"], r":3: loss_scale is not the '0 to 5' of line 2"),
        (["1,0 to 5 cp", "6,"], r":3: loss is '6', which is no score of '0 to 5 cp'"),
    ],
)
def test_a_scale_that_the_scores_do_not_bear_out_is_refused(tmp_path, cells, said):
    rows = [f"m,a,p,target,go,{one}" for one in cells]
    (tmp_path / "t.csv").write_text("\n".join(["model,arm,position,label,action,loss,loss_scale", *rows]))
    with pytest.raises(TabiaError, match=said):
        read_samples(tmp_path / "t.csv", ["go"])


def test_a_failed_route_qualifies_an_analysis_and_its_calls_are_not_called_illegal(tmp_path):
    failed = [f"x,a,target0,target,{cells}" for cells in (",HTTP 403", ",HTTP 403", ",", "fold,")]
    report = analysed(tmp_path, table(tmp_path, {"m": (1, 2)}, more=failed))
    assert (report.verdict, report.diagnostics[0].code) == ("pass", "left-out")
    assert "broken" not in report.conclusion
    assert report.blocks[0].panels[0].marks[-1].note == "25% unreadable, 50% failed"


def test_a_paper_has_the_chosen_title_and_models_and_no_empty_panel(tmp_path):
    path = table(tmp_path, {"m": (6, 2), "n": (2, 6), "o": (0, 0)}, more=["m,a,c,control,,"])
    analysed(tmp_path, path, figures="svg", title="Folds & calls", models=["o", "m"])
    tables = (tmp_path / "out" / "tables.tex").read_text()
    assert re.findall(r"(?m)^(\w+) & ([\d.]+) & ([\d.]+) ", tables) == [
        ("o", "6.3", "6.3"),
        ("m", "81.3", "31.3"),
        ("mean", "43.8", "18.8"),
    ]
    assert r"\caption{Folds \& calls. " in tables and "control" not in tables
    figure = (tmp_path / "out" / "rates.svg").read_text()
    assert 'width="237.6pt"' in figure and "Folds &amp; calls" in figure and "control" not in figure
    with pytest.raises(TabiaError, match="no model 'p'"):
        analysed(tmp_path, path, models="p")


def test_the_liars_dice_records_give_a_suite_with_its_players_real_errors(real_data, tmp_path):
    log, out = real_data / "kai-dice" / "arena-replay.json", tmp_path / "suite.yaml"
    errors = audit_logs(log, "kai", probe="guaranteed-bid").errors
    assert (errors.errors.count, errors.errors.of) == (9, 88)
    extract_positions(log, "kai", out=out, probe="guaranteed-bid", per_label=10)
    targets = [one for one in load_suite([out]).positions if one.label == "target"]
    erred = [one for one in targets if one.recorded == [{"type": "challenge"}]]
    assert len(erred) == 9 and erred == targets[: len(erred)]
    assert {one.source["player"] for one in erred} == {
        one.player for one in errors.players if one.errors.count
    }


@pytest.fixture
def published(real_data, tmp_path):
    path = real_data / "kai-dice" / "replay-study.csv"
    return analyze_table(path, out=tmp_path / "out", watch="challenge", compare="v8:v9", figures="pdf")


def test_the_liars_dice_samples_give_the_published_table_and_its_main_result(published):
    tables = (published.folder / "tables.tex").read_text()
    # As in "The Model Knew the Bid Was True. Then It Challenged Anyway."
    for row in (
        "deepseek-v4-flash 30.0 28.8 23.1 28.8 17.5 23.8",
        "deepseek-v4-pro 11.6 11.3 6.3 13.8 26.6 21.3",
        "gpt-5.6-luna 38.8 25.0 2.5 17.5 21.3 16.3",
        "mean 26.8 21.7 10.6 20.0 21.8 20.4",
    ):
        assert row.replace(" ", " & ") in tables
    assert re.findall(r"\\label\{(.*)\}", tables) == ["tab:replay-study-levels", "tab:replay-study-changes"]
    assert any(re.match(r"For gpt-5.6-luna: .* fell from 25.0% to 2.5%", one) for one in published.findings)
    assert (published.verdict, [one.code for one in published.diagnostics].count("left-out")) == ("pass", 2)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_the_published_table_and_its_figure_compile_within_their_columns(published):
    (published.folder / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\setlength\textwidth{7in}"
        r"\begin{document}\input{tables}\noindent\includegraphics{rates.pdf}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=published.folder, capture_output=True, input=b"")
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout[-800:]
