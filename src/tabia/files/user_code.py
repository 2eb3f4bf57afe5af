"""The user's own code in an arm: a program that speaks JSON Lines, or a Python function."""

import json
import queue
import shlex
import subprocess
import threading
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, Protocol

from tabia.data import Data, digest
from tabia.errors import TabiaError
from tabia.files.arm_file import ArmFile, CommandSpec
from tabia.text import excerpt

_LONGEST_LINE = 20_000_000

UserFunction = Callable[[Data], Any]


class UserCodeError(TabiaError):
    """The user's code failed. This is never the model's behaviour."""


class UserCode(Protocol):
    def __call__(self, question: Data) -> Any: ...

    def error(self, problem: str) -> UserCodeError: ...

    def close(self) -> None: ...


class Function:
    def __init__(self, title: str, function: UserFunction) -> None:
        self._title, self._function = title, function

    def __call__(self, question: Data) -> Any:
        try:
            # Through JSON both ways, so that it sees what a command would and can change nothing of ours.
            return json.loads(json.dumps(self._function(json.loads(json.dumps(question)))))
        except Exception as error:
            raise self.error(f"raised {error!r}") from error

    def error(self, problem: str) -> UserCodeError:
        return UserCodeError(f"{self._title} function {problem}")

    def close(self) -> None:
        pass


def _pump(stream: IO[bytes], take: Callable[[bytes], None]) -> threading.Thread:
    """Hands over each line of the stream, and then an empty one."""

    def work() -> None:
        with stream:
            while line := stream.readline(_LONGEST_LINE):
                take(line)
        take(b"")

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class _Process:
    def __init__(self, command: list[str], cwd: str | None) -> None:
        pipe = subprocess.PIPE
        self.popen = subprocess.Popen(command, cwd=cwd, stdin=pipe, stdout=pipe, stderr=pipe)
        assert self.popen.stdin and self.popen.stdout and self.popen.stderr
        self.stdin = self.popen.stdin
        self.lines: queue.Queue[bytes] = queue.Queue(maxsize=8)
        self.errors: deque[bytes] = deque(maxlen=30)
        _pump(self.popen.stdout, self.lines.put)
        self.error_pump = _pump(self.popen.stderr, self.errors.append)
        weakref.finalize(self, self.popen.kill)

    def send(self, line: bytes) -> None:
        def write() -> None:
            with suppress(OSError, ValueError):  # a dead process shows where its answer is awaited
                self.stdin.write(line)
                self.stdin.flush()

        # In a thread, or a program that never reads would block us beyond the timeout.
        threading.Thread(target=write, daemon=True).start()

    def stop(self) -> str:
        """Ends it, and returns the last of its standard error."""
        self.popen.kill()
        self.popen.wait()
        self.error_pump.join(1)
        return b"".join(list(self.errors)).decode(errors="replace").rstrip()[-4000:]


class Command:
    """Started at the first question, and kept until it is closed."""

    def __init__(self, title: str, command: list[str], cwd: str | None, timeout: float) -> None:
        self._title = f"{title} command `{shlex.join(command)}`"
        self._command, self._cwd, self._timeout = command, cwd, timeout
        self._process: _Process | None = None

    def start(self) -> _Process:
        try:
            self._process = self._process or _Process(self._command, self._cwd)
        except OSError as error:
            raise self.error(f"cannot start: {error.strerror}: {error.filename}") from None
        return self._process

    def __call__(self, question: Data) -> Any:
        process = self.start()
        if not process.lines.empty():
            raise self._unasked(process, process.lines.get())
        process.send(json.dumps(question).encode() + b"\n")
        try:
            line = process.lines.get(timeout=self._timeout)
        except queue.Empty:
            raise self.error(
                f"gave no answer in {self._timeout:g} s; does it flush after each line?"
            ) from None
        if not line:
            raise self._unasked(process, line)
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            printed = excerpt(line.decode(errors="replace"))
            raise self.error(
                f"printed {printed!r}, not a line of JSON; print logs to standard error"
            ) from None

    def _unasked(self, process: _Process, line: bytes) -> UserCodeError:
        if line:
            printed = excerpt(line.decode(errors="replace"))
            return self.error(f"printed more lines than it was asked for, such as {printed!r}")
        with suppress(subprocess.TimeoutExpired):
            process.popen.wait(1)
        return self.error(
            f"exited with status {process.popen.returncode}; it must answer each line that it reads"
        )

    def error(self, problem: str) -> UserCodeError:
        process, self._process = self._process, None
        errors = process.stop() if process else ""
        return UserCodeError(
            f"{self._title} {problem}" + (f"\nIts standard error:\n{errors}" if errors else "")
        )

    def close(self) -> None:
        """Fails if a line is left over, since answers may then have gone to the wrong questions."""
        if process := self._process:
            with suppress(OSError):
                process.stdin.close()
            with suppress(queue.Empty):
                if line := process.lines.get(timeout=1):
                    raise self._unasked(process, line)
            process.stop()
            self._process = None


class ArmCode:
    """All of one arm's. A function stands in place of the command for its job."""

    def __init__(
        self, arm: str, file: ArmFile, render: UserFunction | None, reply: UserFunction | None
    ) -> None:
        def code(job: str, spec: CommandSpec | None, function: UserFunction | None = None) -> UserCode | None:
            if function:
                return Function(f"{arm}: the {job}", function)
            if spec and spec.command:
                return Command(f"{arm}: the {job}", spec.command, spec.cwd, spec.timeout)
            return None

        self.builder = code("render", file.render, render)
        self.parser = code("reply", file.reply, reply)
        self.lookups = code("lookups", file.lookups)
        self.translator = code("translate", file.translate)
        self._answers: dict[str, Any] = {}

    def asked(self, code: UserCode, question: Data) -> Any:
        """It is asked once, whatever it would say next."""
        if (key := digest(question)) not in self._answers:
            self._answers[key] = code(question)
        return self._answers[key]

    def start(self) -> None:
        """Starts the commands that get replies, so that a missing one is found before a reply is paid for."""
        for code in (self.parser, self.lookups, self.translator):
            if isinstance(code, Command):
                code.start()

    def close(self) -> None:
        self._answers.clear()
        for code in filter(None, [self.builder, self.parser, self.lookups, self.translator]):
            code.close()
