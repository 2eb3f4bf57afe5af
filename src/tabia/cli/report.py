import typer

from tabia.cli.options import Budget, EvalPath, Figures, Models, Out, Ray, Samples, Verbose


def report(
    path: EvalPath,
    out: Out = None,
    model: Models = None,
    samples: Samples = None,
    budget: Budget = None,
    ray: Ray = None,
    figures: Figures = "",
    verbose: Verbose = False,
) -> None:
    """Write the report and judge the gates from the ledger alone.

    It makes no call, and takes the flags of `run` so that either can stand in a script.
    """
    from tabia import load_eval, report_eval
    from tabia.commands.run import start_afresh
    from tabia.results.writer import print_result

    start_afresh(path, out)
    eval = load_eval(path, models=model, samples=samples, budget=budget)
    result = report_eval(eval, out=out, figures=figures)
    print_result(result, verbose=verbose)
    raise typer.Exit(result.exit_code)
