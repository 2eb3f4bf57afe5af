"""The command line: thin shells over the Python API. Commands import what they need when they run."""

import gc
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from tabia.cli import arena, checks, explain, study, suites
from tabia.cli.streams import GuardedStream
from tabia.errors import BrokenRun, TabiaError
from tabia.text import printable

INTERRUPTED = 130
_WRITE_FILES = (
    "record",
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


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, commands in _JOBS.items():
            with formatter.section(job):
                names = [command.__name__ for command in commands]
                formatter.write_dl(
                    [(f"{name:8}", self.commands[name].get_short_help_str(90)) for name in names]
                )


app = typer.Typer(
    cls=_ByJob,
    help="Test what language models do in frozen game and agent positions.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_JOBS = {
    "Gate an agent": (suites.record, suites.init, study.run, study.accept, suites.add),
    "Understand a result": (
        study.show,
        study.plan,
        study.report,
        explain.cover,
        explain.ablate,
        study.analyze,
    ),
    "Build a suite": (suites.extract, suites.label, explain.hunt),
    "Check a study or a log": (checks.lint, checks.audit),
    "Play whole matches": (arena.play, arena.verify, arena.serve),
}
for commands in _JOBS.values():
    for command in commands:
        # What follows the name of a recorded program is that program's.
        app.command(context_settings={"allow_interspersed_args": command is not suites.record})(command)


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
    if code == INTERRUPTED and sys.argv[1:2] != ["record"]:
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
