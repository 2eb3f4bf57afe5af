"""A report from samples that were collected elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from tabia.checks.gates import out_of_bounds
from tabia.data import digest
from tabia.diagnostic import warnings
from tabia.errors import TabiaError, suggest
from tabia.files.documents import read_document
from tabia.files.eval_checks import check_bounds, check_measure, check_name, check_subject
from tabia.files.eval_file import MEAN, Comparison, Gate, Sides, TableEvalFile
from tabia.files.evals import report_folder
from tabia.files.positions import load_suite
from tabia.gates.decide import look_at
from tabia.gates.evidence import Evidence
from tabia.gates.verdict import GateRow
from tabia.measures.csv_rows import column_name
from tabia.measures.samples import SCALE
from tabia.measures.table import read_samples
from tabia.measures.tally import Side, Tally
from tabia.results.plot import figure_formats
from tabia.results.report.rows import Report
from tabia.results.result import Provenance
from tabia.results.writer import Draft, claim
from tabia.stats.bounds import look_level
from tabia.study.report import Context, build_report, draft_report
from tabia.study.rounds import baseline_of
from tabia.text import listed


def _comparison(given: str, arms: Sequence[str]) -> Comparison:
    # An arm's own name may hold a colon.
    splits = [(given[:at], given[at + 1 :]) for at, character in enumerate(given) if character == ":"]
    for baseline, arm in splits:
        if baseline in arms and arm in arms and baseline != arm:
            return Comparison(baseline=baseline, arm=arm)
    if unknown := [name for split in splits for name in split if name not in arms]:
        raise TabiaError(
            f"--compare {given}: the table has no arm {unknown[0]!r}; {suggest(unknown[0], arms)}"
        )
    raise TabiaError(f"--compare {given}: name two different arms, as BASELINE:ARM")


def analyze_table(
    table: str | Path,
    *,
    out: str | Path,
    watch: str | Sequence[str] = (),
    compare: str | Sequence[str] = (),
    headline: str | None = None,
    figures: str | Sequence[str] = (),
    title: str | None = None,
    models: str | Sequence[str] = (),
) -> Report:
    """Reports on samples that were collected elsewhere.

        analyze_table("samples.csv", watch="challenge", compare="v8:v9", out="reports/again")

    Args:
        table: A CSV file with a row for each sample.
        out: The report folder.
        watch: The types of action to watch. Default: the table's `watched` column.
        compare: Pairs of arms, each as `v8:v9`; or `all`, to rank the models.
        headline: The column that the findings and the plot show.
        figures: Formats for a paper's figure, such as `svg,pdf`. It comes with `tables.tex`.
        title: Of that figure and its tables.
        models: Report on these alone, in this order. Default: all.
    """
    return draft_analysis(Path(table), Path(out), watch, compare, headline, figures, title, models).write()


def draft_analysis(
    table: Path,
    out: Path,
    watch: str | Sequence[str],
    compare: str | Sequence[str],
    headline: str | None,
    figures: str | Sequence[str],
    title: str | None = None,
    models: str | Sequence[str] = (),
) -> Draft[Report]:
    _refuse_overwriting(table, out)
    kinds, asked, names = ([given] if isinstance(given, str) else given for given in (watch, compare, models))
    samples, doubts = read_samples(table, kinds, names)
    tally = Tally(samples)
    if headline is not None and (headline := column_name(headline)) not in tally.measures:
        raise TabiaError(
            f"--headline: the table has no measure {headline!r}; {suggest(headline, tally.measures)}"
        )
    comparisons = [_comparison(given, tally.arms) for given in asked if given != "all"]
    context = Context(
        kind="analyze",
        title=table.stem,
        provenance=Provenance.now(table.parent, digest(sorted(tally.label_of.items()))),
        comparisons=comparisons or _each_with_the_last(tally),
        headline=headline,
        watch=[{"type": kind} for kind in kinds],
        diagnostics=warnings("table", doubts),
        ranks="all" in asked,
    )
    return _drafted(tally, context, out, figure_formats(figures, title))


def _each_with_the_last(tally: Tally) -> list[Comparison]:
    return [Comparison(baseline=before, arm=after) for before, after in pairwise(tally.arms)]


def _refuse_overwriting(table: Path, out: Path) -> None:
    if (out / "samples.csv").resolve() == table.resolve():
        raise TabiaError(f"{table}: the report would overwrite this table; give another --out")


def _drafted(tally: Tally, context: Context, out: Path, formats: Sequence[str]) -> Draft[Report]:
    report = build_report(tally, context)
    if tally.included and not context.gates:
        # No gate needs the models whose calls failed, so they qualify this report and do not break it.
        told = [replace(one, code="left-out") if one.code == "broken" else one for one in report.diagnostics]
        report = replace(report, verdict="pass", faults=(), diagnostics=tuple(told))
    return draft_report(report, tally, claim(out, context.kind), figures=formats)


def is_of_a_table(eval: object) -> bool:
    return isinstance(eval, str | Path) and "samples_from" in read_document(Path(eval)).mapping()


def judge_table(
    path: Path, out: str | Path | None, formats: Sequence[str], models: Sequence[str] = ()
) -> Draft[Report]:
    """Of an eval with `samples_from`."""
    document, folder = read_document(path), report_folder(path.stem, out)
    file = document.model(TableEvalFile)
    table = path.parent / file.samples_from
    _refuse_overwriting(table, folder)
    positions = (
        load_suite([path.parent / name for name in file.positions]).positions if file.positions else ()
    )
    for name, measure in file.measures.items():
        with document.at("measures", name):
            check_measure(name, measure, positions)
            if measure.ask:
                raise ValueError("no judge is asked about a table's samples; put its answers in a column")
    samples, doubts = read_samples(table, file.watch, models or file.models, file.measures, positions)
    tally, stated = Tally(samples), file.compare if isinstance(file.compare, list) else []
    for number, comparison in enumerate(stated):
        with document.at("compare", number):
            _check_sides(comparison, tally)
    for number, gate in enumerate(file.gates):
        with document.at("gates", number):
            _check_gate(gate, tally)
    with document.at("headline"):
        check_name("measure", file.headline, tally.measures)
    context = Context(
        kind="run",
        title=path.stem,
        provenance=Provenance.now(path.parent, digest(sorted(tally.label_of.items()))),
        comparisons=[*(stated or _each_with_the_last(tally)), *file.gates],
        gates=[row for gate in file.gates for row in _decided(gate, tally)],
        headline=file.headline,
        watch=[{"type": kind} for kind in file.watch],
        diagnostics=warnings("table", doubts),
        ranks=file.compare == "all",
    )
    return _drafted(tally, context, folder, formats)


def _check_sides(sides: Sides, tally: Tally) -> None:
    for arm, model in (sides.arm, sides.model), (sides.baseline, sides.baseline_model):
        check_name("arm", arm, tally.arms)
        check_name("model", model, [*tally.models, MEAN])


def _check_gate(gate: Gate, tally: Tally) -> None:
    _check_sides(gate, tally)
    if gate.decisions:
        raise ValueError("a gate on decisions draws its own samples, so it cannot judge a table's")
    check_subject(gate, [(tally.label_of[id], tally.tags_of[id]) for id in tally.positions], tally.measures)
    scale = tally.measures[gate.measure].scale
    if scale.range is None:
        raise ValueError(f"a gate on {gate.measure} needs its range, in a column {gate.measure}{SCALE}")
    if problem := out_of_bounds(gate, scale.range):
        raise ValueError(f"this gate cannot fail: {problem}")
    check_bounds(gate, scale.range, graded=scale.graded)


def _decided(gate: Gate, tally: Tally) -> list[GateRow]:
    return [
        look_at(Evidence(gate, model, tally, look_level(1)), None, _gap(gate, model, tally)).row
        for model in ([gate.model] if gate.model else tally.models)
    ]


def _gap(gate: Gate, model: str, tally: Tally) -> str | None:
    """A side that lacks a position would else be judged without it."""
    for name, arm in (model, gate.arm), baseline_of(gate, model):
        side = Side(tuple(tally.models) if name == MEAN else (name,), arm, gate.label, gate.tag)
        for member, sizes in zip(side.models, tally.cell_sizes(side), strict=True):
            if lacking := [id for id, size in zip(tally.position_ids(side), sizes, strict=True) if not size]:
                return f"the table has no sample of {member} under {arm} at {listed(lacking, 3)}"
    return None
