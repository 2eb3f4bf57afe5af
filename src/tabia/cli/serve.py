from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tabia.errors import TabiaError


def serve(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where the reports and matches are.")
    ] = Path(),
    host: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="Any other lets the network read your prompts.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8377,
) -> None:
    """Browse reports, replay matches, play the bot."""
    with needing_the_web_extra("serve"):
        from tabia.web.server import serve_folder

    serve_folder(folder, host, port)


@contextmanager
def needing_the_web_extra(command: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in ("starlette", "uvicorn"):
            raise
        raise TabiaError(f"tabia {command} needs the web extra; run pip install 'tabia[web]'") from None
