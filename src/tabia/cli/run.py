from typing import Annotated

import typer

from tabia.cli.options import Budget, EvalPath, Figures, Models, Out, Ray, Samples, Verbose


def run(
    path: EvalPath,
    out: Out = None,
    model: Models = None,
    samples: Samples = None,
    budget: Budget = None,
    ray: Ray = None,
    figures: Figures = "",
    verbose: Verbose = False,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Find the words behind each failed change gate, within the budget."),
    ] = False,
) -> None:
    """Sample what the ledger lacks, report, and judge the gates."""
    from tabia import load_eval, run_eval
    from tabia.commands.run import start_afresh
    from tabia.results.writer import print_result

    start_afresh(path, out)
    eval = load_eval(path, models=model, samples=samples, budget=budget)
    report = run_eval(eval, out=out, ray=ray, progress=True, figures=figures, explain=explain)
    print_result(report, verbose=verbose)
    raise typer.Exit(report.exit_code)
