"""The flags that name a game's engine."""

from typing import Annotated

import typer

EngineCommand = Annotated[
    str | None,
    typer.Option("--engine", metavar="COMMAND", help="A UCI engine, which gives each chess move its loss."),
]
Nodes = Annotated[
    int | None,
    typer.Option("--nodes", metavar="N", help="How far the engine searches each move. Default: 10000."),
]
