"""Running an eval, and reporting on one from its ledger alone."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tabia.errors import TabiaError
from tabia.explain.decisions import with_causes
from tabia.explain.words.telling import explain_gates, how_to_explain
from tabia.files.accepted import ACCEPTED, UNCOMPARED, fingerprint
from tabia.files.alterations import alterations
from tabia.files.arms import Arm
from tabia.files.evals import Eval, load_eval, report_folder
from tabia.gates.same import Sameness
from tabia.results.blocks import Line
from tabia.results.plot import figure_formats
from tabia.results.report.changed import acceptance, closing, grouped
from tabia.results.report.rows import Report
from tabia.results.result import Provenance
from tabia.results.writer import Draft, claim, withdraw_verdict, writing
from tabia.sampling.ledger import Ledger
from tabia.study.analyze import is_of_a_table, judge_table
from tabia.study.report import Context, build_report, draft_report
from tabia.study.study import Study

KIND = "run"
_PRIVATE = (
    "ledger.jsonl*",
    "history.jsonl",
    "report.*",
    "summary.md",
    "samples.csv",
    "junit.xml",
    "*.png",
    "arms/",
)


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
        explain: Go on to find the edits behind each changed decision and failed change gate. That changes no verdict.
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
    title: str | None = None,
    models: Sequence[str] | None = None,
    samples: int | None = None,
    budget: float | None = None,
) -> Draft[Report]:
    """The last three are as for `load_eval`."""
    start_afresh(eval, out)
    formats = figure_formats(figures, title)
    if is_of_a_table(eval):
        return judge_table(Path(str(eval)), out, formats, models or ())
    eval = eval if isinstance(eval, Eval) else load_eval(eval, models=models, samples=samples, budget=budget)
    path = eval.ledger_path(out)
    is_empty = not (path.is_file() and path.stat().st_size)  # as a run that was refused leaves it
    if offline and is_empty and not eval.only_decisions:
        raise TabiaError(f"{path}: there is no ledger; run the eval first, or name its folder with --out")
    study = Study(eval, Ledger.of(eval, path), ray=ray, progress=progress, offline=offline)
    folder = claim(eval.folder(out), KIND)
    if eval.accepted:
        _keep_out_of_git(folder)
    with study:
        beforehand, decided = study.check(), study.decide()
        # A search that the budget cuts short says so itself. The gates had all their samples.
        faults, had_all = study.session.faults, not study.session.out_of_budget
        explained = (
            explain_gates(study, decided.gates, folder)
            if explain
            else how_to_explain(eval, decided.gates, out)
        )
        sameness = [with_causes(study, one) if explain else one for one in decided.sameness]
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
        report = _with_decisions(report, eval, sameness, out)
    return draft_report(report, decided.tally, folder, study, explained.files, formats)


def _with_decisions(
    report: Report, eval: Eval, sameness: Sequence[Sameness], out: str | Path | None
) -> Report:
    if not sameness:
        return report
    changed = [row for one in sameness for row in one.changed]
    news = eval.accepted.news if eval.accepted else ""
    return replace(
        report,
        changed=tuple(changed),
        listing=[*(Line(line) for line in grouped(changed)), *acceptance(news)],
        accepted=acceptance(news),
        afterword=list(closing(eval, sameness, f" --out {shlex.quote(str(out))}" if out else "")),
        compared=compared(eval),
        uncompared=news.startswith(UNCOMPARED),
    )


def candidate_of(eval: Eval) -> Arm:
    """The arm that `tabia accept` would take."""
    names = {gate.arm for gate in eval.decision_gates if gate.baseline == ACCEPTED}
    if not eval.accepted or len(names) != 1:
        raise TabiaError(
            f"{eval.place_of()}: to accept an agent, an eval needs 'accepted: accepted/' and one gate such as "
            "{baseline: accepted, arm: agent, decisions: same}"
        )
    return eval.arm(names.pop())


def compared(eval: Eval) -> dict[str, str] | None:
    """None if there is nothing that could be accepted."""
    with suppress(TabiaError):
        arm = candidate_of(eval)
        return {
            ACCEPTED: eval.accepted.digest if eval.accepted else "",
            "candidate": fingerprint(arm, arm.spec(eval.models[0])),
        }
    return None


def _keep_out_of_git(folder: Path) -> None:
    """An agent's ledger and reports hold its customers' words."""
    with writing(folder):
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("\n".join([".gitignore", *_PRIVATE, ""]), encoding="utf-8")
