"""Reading and writing a ledger's lines, which `cat`, crashes and other programs may have glued, torn or replaced."""

import json
import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from itertools import chain
from pathlib import Path

from tabia.errors import BrokenRun, TabiaError
from tabia.sampling.attempt import FORMAT, Attempt, parts_in
from tabia.spool import Spool

_OPENING = b'{"format":'
_LINE_START = re.compile(rb'(?=\{"format":\d+,"id":")')


def read_attempts(path: Path, damaged: list[int]) -> Iterator[Attempt]:
    """Every call that can be read. The numbers of lines that cannot, in whole or in part, go into `damaged`."""
    found = foreign = False
    try:
        with path.open("rb", buffering=1 << 20) as file:
            for number, line in enumerate(file, 1):
                read = _attempts_in(line, path, number)
                attempts = [attempt for attempt in read if attempt is not None]
                if len(attempts) < len(read):
                    damaged.append(number)
                    foreign |= not is_stump(line)
                found |= bool(attempts)
                yield from attempts
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise TabiaError(f"{path}: cannot read the ledger: {error.strerror}") from None
    if foreign and not found:
        raise TabiaError(f"{path}: this is not a ledger, or not in UTF-8; name another file")


def _attempts_in(line: bytes, path: Path, number: int) -> list[Attempt | None]:
    """None stands for a stretch that cannot be read."""
    try:
        fields = json.loads(line)
        if isinstance(fields, dict) and isinstance(version := fields.get("format"), int) and version > FORMAT:
            raise TabiaError(f"{path}:{number}: a newer Tabia wrote this line (format {version}); upgrade")
        return [Attempt.model_validate(fields)]
    except (ValueError, RecursionError):
        # `cat` glues a ledger's first line to the torn last line of the one before it.
        pieces = [piece for piece in _LINE_START.split(line) if piece.decode("utf-8-sig", "replace").strip()]
        if pieces == [line]:
            return [None]
        return [attempt for piece in pieces for attempt in _attempts_in(piece, path, number)]


def is_stump(line: bytes) -> bool:
    """Whether this is the start of one line of a ledger, and no more."""
    if not line or not _OPENING.startswith(line.rstrip()[: len(_OPENING)]) or _LINE_START.search(line, 1):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


_MARK_BYTES = 64
"""Of a line's start, which has its id."""


class LedgerWriter:
    """For the holder of the ledger's lock."""

    def __init__(self, path: Path) -> None:
        self._path, self._file = path, FileIO(path, "a+")
        self._parts: set[str] | None = None
        # A file that is overwritten in place takes its lines with it, so this run's are kept aside too.
        self._spool = Spool()
        self._written: list[int] = []
        self._mark = 0, b""
        """Where the last line that was written starts, and how."""
        self.restored = 0
        """Lines that were written again, because the file had lost them."""

    def mend(self) -> None:
        """Make the file end with a whole line. Only the stump of a line of ours is ever removed."""
        if self._ends_midline():
            [tail] = deque(_lines(self._file), maxlen=1)
            if is_stump(tail):
                self._file.truncate(self._size() - len(tail))
            else:
                self._file.write(b"\n")

    def append(self, attempt: Attempt) -> None:
        try:
            if not self._is_intact():
                self._restore()
            if self._parts is None:
                self._parts = {name for line in _lines(self._file) for name in parts_in(line)}
            line = attempt.line(self._parts)
            self._write(line)
        except OSError as error:
            self._parts = None
            raise self._cannot_write(error) from None
        self._written.append(self._spool.put(line))

    def finish(self) -> None:
        """Checks every line, since one may have been lost where `append` does not look."""
        if self._written:
            try:
                self._restore()
            except OSError as error:
                raise self._cannot_write(error) from None

    def close(self) -> None:
        with self._file, suppress(OSError):
            os.fsync(self._file.fileno())

    def _is_intact(self) -> bool:
        place, mark = self._mark
        self._file.seek(place)
        return self._file.read(len(mark)) == mark and self._is_at_path()

    def _is_at_path(self) -> bool:
        try:
            return os.path.samestat(self._path.stat(), os.fstat(self._file.fileno()))
        except FileNotFoundError:
            return False

    def _restore(self) -> None:
        """Go on in the file that is at the path now, and add what it lacks of the old file and of this run."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        moved = not self._is_at_path()
        old, self._file = self._file, FileIO(self._path, "a+")
        self._parts, self._mark = None, (0, b"")
        with old:
            held = {hash(line.strip()) for line in _lines(self._file)}
            if self._ends_midline():
                self._file.write(b"\n")
            for line in chain(_lines(old) if moved else (), map(self._spool.get, self._written)):
                if line.strip() and hash(line.strip()) not in held:
                    held.add(hash(line.strip()))
                    self._write(line.rstrip() + b"\n")
                    self.restored += 1

    def _write(self, line: bytes) -> None:
        rest = line
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError:
            with suppress(OSError):
                self._file.truncate(self._size() - (len(line) - len(rest)))
            raise
        self._mark = self._file.tell() - len(line), line[:_MARK_BYTES]

    def _size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def _ends_midline(self) -> bool:
        self._file.seek(max(self._size() - 1, 0))
        return self._file.read(1) not in (b"", b"\n")

    def _cannot_write(self, error: OSError) -> BrokenRun:
        return BrokenRun(
            f"{self._path}: cannot write the ledger: {error.strerror}; "
            "what it holds is safe, so make room and run again"
        )


def _lines(file: FileIO) -> Iterator[bytes]:
    with open(file.fileno(), "rb", closefd=False) as buffered:
        buffered.seek(0)
        yield from buffered
