"""Reading a ledger's lines, which `cat` and crashes may have glued or torn."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from tabia.errors import TabiaError
from tabia.sampling.attempt import FORMAT, Attempt

_OPENING = b'{"format":'
_LINE_START = re.compile(rb'(?=\{"format":\d+,"id":")')


def read_attempts(path: Path, damaged: list[int]) -> Iterator[Attempt]:
    """Every call that can be read. The numbers of lines that cannot, in whole or in part, go into `damaged`."""
    found = foreign = False
    try:
        with path.open("rb") as file:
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
