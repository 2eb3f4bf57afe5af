import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from support.studies import fill, says, study

from tabia import TabiaError, analyze_table, load_eval, report_eval
from tabia.measures.table import read_samples
from tabia.measures.tally import Tally
from tabia.results.report.ranking import rankings

MODELS = ("poor", "good", "twin")


def playing(folds):
    """Each model folds in so many of a cell's eight samples, and in one more at every other position."""
    return lambda cell, index: says(
        "fold" if index < folds[cell.model.name] + int(cell.position.id[1:]) % 2 else "call"
    )


def ranked(folder, script, **keys):
    path = study(folder, arms=("a",), models=MODELS, targets=30, compare="all", **keys)
    fill(path, script)
    return report_eval(path, out=folder / "out")


def test_models_are_ranked_and_those_that_cannot_be_told_apart_are_named(tmp_path):
    report = ranked(tmp_path, playing({"poor": 6, "good": 1, "twin": 1}), controls=4)
    assert [(r.model, r.label, r.rank, r.rank_range, r.tied_with) for r in report.ranking] == [
        ("good", "target", 1, (1, 2), ("twin",)),
        ("twin", "target", 1, (1, 2), ("good",)),
        ("poor", "target", 3, (3, 3), ()),
    ]
    assert report.findings[0].endswith("poor (81.3%). These cannot be told apart: good from twin.")
    plain = next(c for c in report.changes if (c.baseline_model, c.model, c.tag) == ("poor", "good", None))
    corrected = next(pair for pair in report.pairs if (pair.baseline_model, pair.model) == ("good", "poor"))
    assert corrected.change == -plain.change == 5 / 8 and corrected.ci[0] < -plain.ci[1]
    assert len(json.loads((tmp_path / "out" / "report.json").read_text())["pairs"]) == 3
    assert "cannot be told from" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("extra", "first"),
    [
        ({}, "poor"),
        ({"better": "higher"}, "good"),
        ({"otherwise": False}, "good"),
        ({"otherwise": True}, "poor"),
    ],
)
def test_a_measure_says_which_way_is_better(tmp_path, extra, first):
    measures = {"held": {"is": "action.type == 'call'", **extra}}
    report = ranked(tmp_path, playing({"poor": 6, "good": 0, "twin": 1}), measures=measures, headline="held")
    assert report.ranking[0].model == first


def test_a_model_does_not_gain_a_place_by_garbage_at_the_hard_positions(tmp_path):
    def script(cell, index):
        hard = int(cell.position.id[1:]) < 15
        if cell.model.name == "poor":
            return "Hm." if hard else says("fold" if index < 2 else "call")
        return says("fold" if hard else "call")

    report = ranked(tmp_path, script)
    assert [(row.model, row.positions) for row in report.ranking][-1] == ("poor", 15)


def test_equal_models_are_seldom_told_apart_however_many_there_are(tmp_path):
    rng, wrong, table = random.Random(0), 0, tmp_path / "t.csv"
    for _ in range(60):
        rates = [rng.betavariate(1, 2) for _ in range(12)]
        rows = [
            f"m{model},a,p{position},target,{'fold' if rng.random() < rate else 'call'}"
            for model in range(6)
            for position, rate in enumerate(rates)
            for _ in range(4)
        ]
        table.write_text("\n".join(["model,arm,position,label,action", *rows]))
        tally = Tally(read_samples(table, ["fold"])[0])
        [found] = rankings(tally, tally.measures["watched"])
        wrong += any(len(row.tied_with) < 5 for row in found.rows)
    assert wrong <= 3


def test_one_model_gets_a_warning_and_no_ranking(tmp_path):
    path = study(tmp_path, compare="all")
    fill(path, lambda cell, index: says("call"))
    report = report_eval(path, out=tmp_path / "out")
    assert report.changes and not report.ranking and any("no ranking" in one for one in report.warnings)


@pytest.mark.parametrize(
    ("compare", "said"), [("every", "compare: should be"), ([{"arm": "a"}], "needs a 'baseline'")]
)
def test_a_bad_compare_is_placed(tmp_path, compare, said):
    with pytest.raises(TabiaError, match=rf"eval.yaml:\d+: .*{said}"):
        load_eval(study(tmp_path, compare=compare))


@pytest.fixture
def paper(tmp_path):
    names = ["50%_a&b", r"\input{x}$#~^", "[1]<é>"]
    rows = [f"{name},a,p{n},target,{'fold' if n % 3 else 'call'}" for name in names for n in range(6)]
    (tmp_path / "t.csv").write_text("\n".join(["model,arm,position,label,action", *rows]), encoding="utf-8")
    analyze_table(tmp_path / "t.csv", out=tmp_path / "out", watch="fold", compare="all", figures="SVG, pdf")
    return tmp_path / "out"


def test_figures_are_vector_files_and_go_with_the_report_that_they_show(paper):
    assert (paper / "ranking.pdf").read_bytes().startswith(b"%PDF") and b"<svg" in (
        paper / "rates.svg"
    ).read_bytes()
    tables = (paper / "tables.tex").read_text(encoding="utf-8")
    assert r"50\%\_a\&b & " in tables and r"\input" not in tables and "& 66.7" in tables
    analyze_table(paper.parent / "t.csv", out=paper, watch="fold")
    assert not [
        path for path in paper.iterdir() if path.suffix in (".svg", ".pdf", ".tex") or "ranking" in path.name
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_the_tables_compile(paper):
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{tables}\end{document}"
    (paper / "paper.tex").write_text(start)
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=paper, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-800:]


def test_an_unknown_format_is_refused_before_any_call(tabia, tmp_path):
    result = tabia("run", study(tmp_path), "--figures", "eps")
    assert result.code == 2 and "no format 'eps'" in result.err and not list(Path().rglob("ledger.jsonl"))
