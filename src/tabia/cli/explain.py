"""The commands that search."""

import re
from pathlib import Path
from typing import Annotated

import typer

import tabia
from tabia.cli.options import Budget, EngineCommand, EvalPath, Models, Nodes, Ray, Samples, Verbose
from tabia.errors import TabiaError


def ablate(
    path: EvalPath,
    baseline: Annotated[str, typer.Option(metavar="ARM", help="The arm before the change.")],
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
    from tabia.explain.ablate import design_blocks
    from tabia.results.blocks import print_blocks
    from tabia.results.writer import print_result

    eval = tabia.load_eval(path, models=model, samples=samples, budget=budget)
    groups = [[key.strip() for key in group.split(",")] for group in together or ()]
    if plan:
        print_blocks(
            design_blocks(eval, baseline, arm, measure=measure, together=groups, words=words, out=out)
        )
        return
    found = tabia.ablate_eval(
        eval, baseline, arm, measure=measure, together=groups, words=words, out=out, ray=ray, progress=True
    )
    print_result(found, verbose=verbose)
    raise typer.Exit(found.exit_code)


def cover(
    path: EvalPath,
    arm: Annotated[
        str | None, typer.Option("--arm", metavar="ARM", help="Whose prompt. Default: the eval's last arm.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The report folder. Default: reports/<eval's stem>/cover."),
    ] = None,
    model: Models = None,
    budget: Budget = None,
    ray: Ray = None,
) -> None:
    """Find which rules of the prompt no position tests."""
    from tabia.results.writer import print_result

    eval = tabia.load_eval(path, models=model, budget=budget)
    print_result(tabia.cover_eval(eval, arm=arm, out=out, ray=ray, progress=True), verbose=True)


def hunt(
    path: EvalPath,
    arm: Annotated[
        str | None,
        typer.Option("--arm", metavar="ARM", help="The arm to hunt under. Default: the eval's last."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="One of the eval's models by name, or any route."),
    ] = None,
    pool: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Positions to hunt in, in place of the eval's. May be repeated."),
    ] = None,
    generate: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Hunt in N targets that the game's bots play into.")
    ] = None,
    probe: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Labels generated positions. Default: that of the eval's."),
    ] = None,
    engine: EngineCommand = None,
    nodes: Nodes = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="For generating, and for the order of the pool.")
    ] = 0,
    calls: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The most samples. Default: what the budget buys; if free, 5 a target or 500."
        ),
    ] = None,
    budget: Budget = None,
    finds: Annotated[
        int | None, typer.Option(metavar="N", help="Confirm only the N worst positions.")
    ] = None,
    confirm: Annotated[
        str, typer.Option(metavar="X/N", help="A find errs in at least X of N fresh samples.")
    ] = "5/16",
    measure: Annotated[
        str, typer.Option(metavar="NAME", help="The measure that marks an error.")
    ] = "watched",
    above: Annotated[
        float | None,
        typer.Option(
            metavar="SCORE", help="A graded score above this is an error. Default: a tenth of its range."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The report folder. Default: reports/<eval's stem>/hunt."),
    ] = None,
    ray: Ray = None,
    verbose: Verbose = False,
) -> None:
    """Find positions where a model errs. Writes them as a suite with controls."""
    from tabia.results.writer import print_result

    threshold = re.fullmatch(r"\s*([0-9]{1,4})\s*/\s*([0-9]{1,4})\s*", confirm)
    if not threshold:
        raise TabiaError(f"--confirm takes errors and samples, as in 5/16, not {confirm!r}")
    eval = tabia.load_eval(path, models=[model] if model else None, budget=budget)
    found = tabia.hunt_eval(
        eval,
        arm=arm,
        pool=pool or (),
        generate=generate,
        probe=probe,
        engine=engine,
        nodes=nodes,
        seed=seed,
        calls=calls,
        finds=finds,
        confirm=(int(threshold[1]), int(threshold[2])),
        measure=measure,
        above=above,
        out=out,
        ray=ray,
        progress=True,
    )
    print_result(found, verbose=verbose)
    raise typer.Exit(found.exit_code)
