from typing import Annotated

import typer

from tabia.cli.options import Budget, EvalPath, Json, Models, Out, Samples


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
    """Print the calls, the cost, and what effect this eval can detect. Makes no call."""
    from tabia import load_eval, plan_eval
    from tabia.results.writer import print_without_report

    planned = plan_eval(load_eval(path, models=model, samples=samples, budget=budget), out=out, assume=assume)
    print_without_report(planned, as_json=as_json)
