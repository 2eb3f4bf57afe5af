"""The command line: thin shells over the Python API. Commands import what they need when they run."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Annotated, Any, TextIO

import typer
from typer.core import TyperGroup

from tabia.cli import arena, checks, explain, study, suites
from tabia.errors import BrokenRun, TabiaError
from tabia.text import inert, printable

INTERRUPTED = 130
_MUST_BE_HEARD = ("show", "plan", "lint", "audit", "verify", "serve", "label", "--help", "--version")
"""Their work is lost if what they print is. The other commands write files."""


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


class GuardedStream(io.TextIOBase):
    """Nothing printed can change an exit code or command a CI runner. After a write fails, the rest is dropped."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()  # Python has None for a stream that the shell closed
        self.failure: OSError | None = None
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self._stream.encoding

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()

    def write(self, text: str) -> int:
        with self._guarded():
            self._stream.write(inert(text))
        return len(text)

    def flush(self) -> None:
        with self._guarded():
            self._stream.flush()

    def close(self) -> None:
        """The stream is only borrowed."""

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = error
            # Python flushes the stream once more as it exits, and would exit with 120 if that failed.
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self.fileno())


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
        if any(name in _MUST_BE_HEARD for name in sys.argv[1:2]):
            code = code or TabiaError.exit_code
    errors.flush()
    sys.exit(code)
