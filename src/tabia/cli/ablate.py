from pathlib import Path
from typing import Annotated

import typer

from tabia.cli.options import Budget, EvalPath, Models, Ray, Samples, Verbose


def ablate(
    path: EvalPath,
    baseline: Annotated[str, typer.Option("--baseline", metavar="ARM", help="The arm before the change.")],
    arm: Annotated[str, typer.Option("--arm", metavar="ARM", help="The arm after it.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The report folder. Default: reports/<eval's stem>/ablate."),
    ] = None,
    words: Annotated[
        bool, typer.Option("--words", help="Search the sentences in which the arms differ, by halves.")
    ] = False,
    measure: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The measure to explain. Default: watched or, with --words, the gate's."
        ),
    ] = None,
    together: Annotated[
        list[str] | None,
        typer.Option(metavar="PIECE,PIECE", help="Pieces that count as one. May be repeated."),
    ] = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Print the pieces and the cost, and make no call.")
    ] = False,
    model: Models = None,
    samples: Samples = None,
    budget: Budget = None,
    ray: Ray = None,
    verbose: Verbose = False,
) -> None:
    """Find which piece of a change between two arms did it."""
    from tabia.commands.ablate import ablate_eval, design_blocks
    from tabia.files.evals import load_eval
    from tabia.results.blocks import print_blocks
    from tabia.results.writer import print_result

    eval = load_eval(path, models=model, samples=samples, budget=budget)
    groups = [[key.strip() for key in group.split(",")] for group in together or ()]
    if plan:
        print_blocks(
            design_blocks(eval, baseline, arm, measure=measure, together=groups, words=words, out=out)
        )
        return
    found = ablate_eval(
        eval, baseline, arm, measure=measure, together=groups, words=words, out=out, ray=ray, progress=True
    )
    print_result(found, verbose=verbose)
    raise typer.Exit(found.exit_code)
