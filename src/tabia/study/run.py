"""Running an eval, and reporting on one from its ledger alone."""

from collections.abc import Sequence
from pathlib import Path

from tabia.checks.gates import refuse_unfailable
from tabia.checks.settings import notes
from tabia.errors import TabiaError
from tabia.explain.words.gates import explain_gates, how_to_explain
from tabia.files.alterations import alterations
from tabia.files.evals import Eval, as_eval, report_folder
from tabia.measures.judging import sample_and_judge
from tabia.results.folder import claim, withdraw_verdict
from tabia.results.paper import figure_formats
from tabia.results.report.rows import Report
from tabia.results.result import Provenance
from tabia.sampling.ledger import Ledger
from tabia.sampling.session import Session
from tabia.study.report import Context, write_report
from tabia.study.rounds import Rounds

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
    start_afresh(eval, out)
    eval = as_eval(eval)
    ledger = Ledger.of(eval, eval.ledger_path(out))
    session = Session.of(eval, ledger, ray=ray, progress=progress)
    return _report(eval, session, out, figure_formats(figures), explain=explain)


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
    start_afresh(eval, out)
    eval = as_eval(eval)
    path = eval.ledger_path(out)
    if not path.is_file() or not path.stat().st_size:  # a run that was refused leaves an empty one
        raise TabiaError(f"{path}: there is no ledger; run the eval first, or name its folder with --out")
    return _report(eval, Session.of(eval, Ledger.of(eval, path), offline=True), out, figure_formats(figures))


def _report(
    eval: Eval, session: Session, out: str | Path | None, figures: Sequence[str], *, explain: bool = False
) -> Report:
    rounds = Rounds(eval, session.ledger)
    folder = claim(eval.folder(out), KIND)
    with session:
        refuse_unfailable(eval)
        for wanted in rounds:
            sample_and_judge(session, eval, wanted)
        noted, vocabulary = notes(eval, rounds.tally), eval.vocabulary()
        # A search that the budget cuts short says so itself. The gates had all their samples.
        faults, had_all = session.faults, not session.out_of_budget
        if explain:
            explained = explain_gates(eval, rounds.gates, session, folder)
        else:
            explained = how_to_explain(eval, rounds.gates, out)
    context = Context(
        kind=KIND,
        title=eval.name,
        provenance=Provenance.of(eval),
        comparisons=[*eval.compare, *eval.gates],
        gates=explained.gates,
        headline=eval.headline,
        positions={position.id: position for position in eval.suite.positions},
        prompt=rounds.scorer.prompt,
        watch=eval.suite.watch,
        warnings=[*session.warnings(with_forecast=not had_all), *rounds.warnings, *noted],
        alterations=alterations(eval),
        vocabulary=vocabulary,
        summary_quotes=eval.summary_quotes,
        session=session,
        ranks=eval.ranks,
        figures=figures,
        faults=faults,
        causes=explained.causes,
        explanation=explained.blocks,
        files=explained.files,
    )
    return write_report(rounds.tally, context, folder)
