"""Standard output and error, made so that nothing printed can change a command's exit code or command a CI runner."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from tabia.text import inert


class GuardedStream(io.TextIOBase):
    """After a write fails, the rest is dropped."""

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
