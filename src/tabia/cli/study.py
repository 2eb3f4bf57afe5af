"""The commands that run a study, or say what it holds."""

from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

import tabia
from tabia.cli.options import Budget, EvalPath, Figures, Json, Models, Out, Ray, Samples, Title, Verbose
from tabia.text import printable


def run(
    context: typer.Context,
    path: EvalPath,
    out: Out = None,
    model: Models = None,
    samples: Samples = None,
    budget: Budget = None,
    ray: Ray = None,
    figures: Figures = "",
    title: Title = None,
    verbose: Verbose = False,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Find the words behind each failed change gate, within the budget."),
    ] = False,
) -> None:
    """Sample what the ledger lacks, report, and judge the gates."""
    from tabia.study.run import judge_eval

    draft = judge_eval(
        path,
        out,
        figures,
        models=model,
        samples=samples,
        budget=budget,
        ray=ray,
        progress=context.info_name == "run",
        offline=context.info_name == "report",
        explain=explain,
        title=title,
    )
    raise typer.Exit(draft.tell_and_write(verbose=verbose).exit_code)


@wraps(run, assigned=())  # which gives it the same flags
def report(**flags: Any) -> None:
    """Write the report and judge the gates from the ledger alone.

    It makes no call, and takes the flags of `run` so that either can stand in a script. It ignores --ray and --explain.
    """
    flags.update(ray=None, explain=False)
    run(**flags)


def accept(
    path: EvalPath,
    out: Out = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The report.json of a run elsewhere, as in CI.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Accept it without a comparison.")] = False,
) -> None:
    """Make the candidate the accepted agent. Makes no call."""
    done = tabia.accept_eval(path, out=out, report=report, force=force)
    lines = [done.changes.rstrip(), f"Commit {done.folder} with your change."]
    if done.in_part:
        lines.append(f"Its other edits are not accepted yet; run: tabia run {path}")
    lines += [f"It still fails: {reason}." for reason in done.still_failing]
    print(printable("\n".join(lines)))


def analyze(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE.csv", help="Columns: model, arm, position, label, action.")
    ],
    watch: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TYPE", help="The watched action. May be repeated. Default: the 'watched' column."
        ),
    ] = None,
    compare: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BASELINE:ARM",
            help="May be repeated. Default: each arm against the one before it. 'all' also ranks the models.",
        ),
    ] = None,
    headline: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="What the findings and the plot show. Default: watched."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The report folder. Default: reports/<table's stem>.")
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this model. May be repeated.")
    ] = None,
    figures: Figures = "",
    title: Title = None,
    verbose: Verbose = False,
) -> None:
    """Write the report from samples collected elsewhere."""
    from tabia.study.analyze import draft_analysis

    folder = out or Path("reports", table.stem)
    draft_analysis(
        table, folder, watch or (), compare or (), headline, figures, title, model or ()
    ).tell_and_write(verbose=verbose)


def show(
    path: EvalPath,
    arm: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this arm. May be repeated.")
    ] = None,
    position: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this position. May be repeated.")
    ] = None,
    diff: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="BASELINE ARM", help="Print only what differs between two arms."),
    ] = None,
) -> None:
    """Print the exact prompts.

    It runs the arms' commands, such as `capture`.
    """
    from tabia.study.show import choose_positions, diff_lines, prompt_lines

    eval = tabia.load_eval(path)
    positions = choose_positions(eval, position or ())
    if diff:
        lines = diff_lines(eval.arm(diff[0]), eval.arm(diff[1]), positions)
    else:
        lines = prompt_lines(list(map(eval.arm, arm)) if arm else eval.arms, positions)
    for line in lines:
        colour = {"+": "green", "-": "red", "@": "cyan"}.get(line[:1]) if diff else None
        typer.secho(printable(line), fg=colour, bold=line.startswith("=== "))


def plan(
    path: EvalPath,
    out: Out = None,
    model: Models = None,
    samples: Samples = None,
    budget: Budget = None,
    assume: Annotated[
        float | None,
        typer.Option(
            metavar="RATE", help="The rate, or share of a range, to suppose where the ledger has no samples."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Print the calls, the cost, and what effect this eval can detect. Makes no call.

    It runs the arms' commands, such as `capture`.
    """
    from tabia.results.writer import print_without_report

    planned = tabia.plan_eval(
        tabia.load_eval(path, models=model, samples=samples, budget=budget), out=out, assume=assume
    )
    print_without_report(planned, as_json=as_json)
