"""The command line: thin shells over the Python API. Commands import what they need when they run."""

import gc
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from typing import Annotated

import typer

from tabia.cli import arena, checks, explain, study, suites
from tabia.cli.streams import GuardedStream
from tabia.errors import BrokenRun, TabiaError
from tabia.text import printable

INTERRUPTED = 130
_WRITE_FILES = (
    "init",
    "run",
    "accept",
    "add",
    "report",
    "analyze",
    "extract",
    "play",
    "ablate",
    "cover",
    "hunt",
)
"""Commands whose work is not lost if what they print is."""

app = typer.Typer(
    help="Test what language models do in frozen game and agent positions.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    *(
        suites.init,
        study.run,
        study.accept,
        suites.add,
        explain.cover,
        study.report,
        study.analyze,
        study.show,
        study.plan,
        suites.extract,
        suites.label,
    ),
    *(checks.lint, checks.audit, arena.play, arena.verify, explain.ablate, explain.hunt, arena.serve),
):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"tabia {version('tabia')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def _invoke() -> tuple[int, str]:
    """The exit code, and what to say on standard error."""
    try:
        code = app(prog_name="tabia", standalone_mode=False) or 0
    except TabiaError as error:
        return error.exit_code, str(error)
    except typer.TyperException as error:
        return TabiaError.exit_code, error.format_message()
    except Exception:
        # Python would exit with 1, which says that a gate failed.
        return BrokenRun.exit_code, f"{traceback.format_exc()}This is a fault in Tabia; please report it."
    if code == INTERRUPTED:
        return code, "Interrupted. Nothing finished is lost; run it again to go on."
    return code, ""


def main() -> None:
    gc.set_threshold(50_000)  # a report makes millions of small objects, and hardly a cycle
    out, errors = GuardedStream(sys.stdout), GuardedStream(sys.stderr)
    with redirect_stdout(out), redirect_stderr(errors):
        code, message = _invoke()
    out.flush()
    if message:
        print(printable(message), file=errors)
    # A reader that has closed the pipe, such as `head`, has all that it wants.
    if out.failure and not isinstance(out.failure, BrokenPipeError):
        print(f"cannot write to standard output: {out.failure.strerror}", file=errors)
        if not any(name in _WRITE_FILES for name in sys.argv[1:2]):
            code = code or TabiaError.exit_code
    errors.flush()
    sys.exit(code)
