"""Running an eval, and reporting on one from its ledger alone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tabia.errors import TabiaError
from tabia.explain.words.telling import explain_gates, how_to_explain
from tabia.files.alterations import alterations
from tabia.files.evals import Eval, as_eval, report_folder
from tabia.results.plot import figure_formats
from tabia.results.report.rows import Report
from tabia.results.result import Provenance
from tabia.results.writer import Draft, claim, withdraw_verdict
from tabia.sampling.ledger import Ledger
from tabia.study.report import Context, build_report, draft_report
from tabia.study.study import Study

KIND = "run"


def start_afresh(eval: Eval | str | Path, out: str | Path | None = None) -> None:
    """Withdraws the last run's verdict. It needs no more of the eval than its name, so it can come before any error."""
    name = eval.name if isinstance(eval, Eval) else Path(eval).stem
    withdraw_verdict(report_folder(name, out), KIND)


def run_eval(
    eval: Eval | str | Path,
    *,
    out: str | Path | None = None,
    ray: str | None = None,
    progress: bool = False,
    figures: str | Sequence[str] = (),
    explain: bool = False,
) -> Report:
    """Samples what the ledger lacks, judges the gates and writes the report folder.

        assert run_eval("evals/liars-dice-gate.yaml").verdict == "pass"

    Args:
        eval: An `Eval`, or its file.
        out: The report folder. Default: `reports/<the eval's stem>`.
        ray: A Ray cluster to sample on, or `local`.
        progress: Whether to show it on standard error.
        figures: Formats for a paper's plots, such as `svg,pdf`. They come with `tables.tex`.
        explain: Go on to find the words behind each failed change gate. That changes no verdict.
    """
    return judge_eval(eval, out, figures, ray=ray, progress=progress, explain=explain).write()


def report_eval(
    eval: Eval | str | Path, *, out: str | Path | None = None, figures: str | Sequence[str] = ()
) -> Report:
    """Does what `run_eval` does from the ledger alone. A sample that it lacks has failed.

        report_eval("evals/liars-dice.yaml").findings

    Args:
        eval: An `Eval`, or its file.
        out: The report folder. Default: `reports/<the eval's stem>`.
        figures: Formats for a paper's plots, such as `svg,pdf`. They come with `tables.tex`.
    """
    return judge_eval(eval, out, figures, offline=True).write()


def judge_eval(
    eval: Eval | str | Path,
    out: str | Path | None,
    figures: str | Sequence[str],
    *,
    ray: str | None = None,
    progress: bool = False,
    explain: bool = False,
    offline: bool = False,
) -> Draft[Report]:
    start_afresh(eval, out)
    eval, formats = as_eval(eval), figure_formats(figures)
    path = eval.ledger_path(out)
    if offline and not (path.is_file() and path.stat().st_size):  # a run that was refused leaves an empty one
        raise TabiaError(f"{path}: there is no ledger; run the eval first, or name its folder with --out")
    study = Study(eval, Ledger.of(eval, path), ray=ray, progress=progress, offline=offline)
    folder = claim(eval.folder(out), KIND)
    with study:
        beforehand, decided = study.check(), study.decide()
        # A search that the budget cuts short says so itself. The gates had all their samples.
        faults, had_all = study.session.faults, not study.session.out_of_budget
        explained = (
            explain_gates(study, decided.gates, folder)
            if explain
            else how_to_explain(eval, decided.gates, out)
        )
        context = Context(
            kind=KIND,
            title=eval.name,
            provenance=Provenance.of(eval),
            comparisons=[*eval.compare, *eval.gates],
            gates=explained.gates,
            headline=eval.headline,
            watch=eval.suite.watch,
            ranks=eval.ranks,
            diagnostics=[*study.warnings(with_forecast=not had_all), *decided.diagnostics, *beforehand],
            faults=faults,
            study=study,
        )
        report = replace(
            build_report(decided.tally, context),
            causes=tuple(explained.causes),
            explanation=explained.blocks,
            test_changes=alterations(eval),
            summary_quotes=eval.summary_quotes,
        )
    return draft_report(report, decided.tally, folder, study, explained.files, formats)
