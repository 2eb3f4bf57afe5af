from pathlib import Path
from typing import Annotated

import typer

from tabia.cli.options import Figures, Verbose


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
    figures: Figures = "",
    verbose: Verbose = False,
) -> None:
    """Write the report from samples collected elsewhere."""
    from tabia import analyze_table
    from tabia.results.writer import print_result

    folder = out or Path("reports", table.stem)
    print_result(
        analyze_table(
            table, out=folder, watch=watch or (), compare=compare or (), headline=headline, figures=figures
        ),
        verbose=verbose,
    )
