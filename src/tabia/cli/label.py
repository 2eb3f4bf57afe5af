import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabia.cli.serve import needing_the_web_extra
from tabia.errors import TabiaError
from tabia.text import printable

if TYPE_CHECKING:
    from tabia.web.label.app import Task


def label(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A suite or, with --measure, an eval.")],
    measure: Annotated[
        str | None,
        typer.Option("--measure", metavar="NAME", help="Answer this measure's question, to check its judge."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="With --measure: the folder that the run wrote."),
    ] = None,
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Label positions, or check a judge, in the browser."""
    with needing_the_web_extra("label"):
        from tabia.web.label.app import serve_task

    def announce(url: str) -> None:
        print(printable(f"Writing to {task.title} from {url} (Ctrl-C stops it)"), flush=True)
        if browser and sys.stdout.isatty():
            typer.launch(url)

    task = _task(file, measure, out)
    serve_task(task, port, announce)
    print(printable(task.summary))


def _task(file: Path, measure: str | None, out: Path | None) -> "Task":
    from tabia.files.documents import read_document

    document = read_document(file)
    if "arms" not in document.mapping():
        if measure or out:
            raise TabiaError(f"{document.name}: --measure and --out are for an eval, and this has no 'arms'")
        from tabia.web.label.suite import SuiteTask

        return SuiteTask(file)
    if not measure:
        raise TabiaError(
            f"{document.name}: this is an eval; give --measure NAME to check a judge, or name a suite to label it"
        )
    from tabia.commands.checking import Checking
    from tabia.files.evals import load_eval
    from tabia.web.label.samples import SamplesTask

    return SamplesTask(Checking(load_eval(file), measure, out))
