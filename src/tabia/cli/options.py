"""What several commands share: arguments and flags, the line of progress, and the need of the web extra."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tabia.errors import TabiaError
from tabia.text import printable

EngineCommand = Annotated[
    str | None,
    typer.Option("--engine", metavar="COMMAND", help="A UCI engine, which gives each chess move its loss."),
]
Nodes = Annotated[
    int | None,
    typer.Option("--nodes", metavar="N", help="How far the engine searches each move. Default: 10000."),
]
Port = Annotated[int, typer.Option("--port", min=0, max=65535, metavar="N", help="0 takes any free port.")]
EvalPath = Annotated[Path, typer.Argument(metavar="EVAL", help="An eval file.", show_default=False)]
Out = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", help="The report folder. Default: reports/<eval's stem>."),
]
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model", metavar="MODEL", help="One of the eval's models by name, or any route. May be repeated."
    ),
]
Samples = Annotated[int | None, typer.Option("--samples", metavar="N", help="Samples a cell.")]
Budget = Annotated[
    float | None,
    typer.Option("--budget", metavar="USD", help="The most that this invocation may spend."),
]
Ray = Annotated[
    str | None,
    typer.Option(
        "--ray", metavar="ADDRESS", help="Sample on this Ray cluster, or on a new one with 'local'."
    ),
]
Verbose = Annotated[
    bool, typer.Option("--verbose", help="Print everything, with the tables, in place of one screen.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Title = Annotated[
    str | None, typer.Option("--title", metavar="TEXT", help="Of the figure and tables of --figures.")
]
Figures = Annotated[
    str,
    typer.Option(
        "--figures",
        metavar="FORMATS",
        help="Also write a paper's figure as svg, pdf or svg,pdf, and its tables as LaTeX.",
        show_default=False,
    ),
]
Logs = Annotated[list[Path], typer.Argument(metavar="LOG...", help="Logs to read.", show_default=False)]
LogFormat = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help="decisions, calls (or openai), conversations, langfuse, langsmith, otel, inspect, tabia, kai, "
        "game-arena, mtga, pgn, puzzles, or a plug-in's. Default: worked out from each file.",
    ),
]
MessagesKey = Annotated[
    str | None,
    typer.Option(
        "--messages-key", metavar="KEY", help="Where each conversation has its list. Default: messages."
    ),
]
Tools = Annotated[
    Path | None, typer.Option("--tools", metavar="FILE", help="The tools on offer, where the log names none.")
]


@contextmanager
def spinner(first: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that says, on one line of standard error, how far the work is."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(first) as status:
        yield lambda line: status.update(Text(printable(line)))


@contextmanager
def needing_the_web_extra(command: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in ("starlette", "uvicorn"):
            raise
        raise TabiaError(f"tabia {command} needs the web extra; run pip install 'tabia[web]'") from None
