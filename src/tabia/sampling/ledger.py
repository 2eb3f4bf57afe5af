"""The append-only record of every call, and what it holds for each sample's key."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from io import FileIO
from pathlib import Path

from tabia.errors import BrokenRun, TabiaError
from tabia.models.protocol import ModelSpec, Reply
from tabia.sampling.attempt import FORMAT, Attempt
from tabia.spool import Spool
from tabia.text import counted, listed

_OPENING = b'{"format":'
_LINE_START = re.compile(rb'(?=\{"format":\d+,"id":")')


@dataclass(frozen=True, slots=True)
class Record:
    """A sample's reply, or why there is none. Cost and tokens are its share of its call's."""

    reply: Reply | None
    failure: str | None
    error: str
    time: datetime
    served_by: str | None
    cost_usd: float
    cost_is_bound: bool
    input_tokens: float | None
    output_tokens: float | None
    seconds: float | None


class Ledger:
    """Holds its keys in memory, and its replies in a spool. Reading takes no lock."""

    def __init__(self, path: Path, max_age: timedelta | None = None) -> None:
        self.path = Path(path)
        self._max_age = max_age
        self._opened = datetime.now(UTC)
        self._spool = Spool()
        self._replies: dict[str, int] = {}
        self._failures: dict[str, int] = {}
        self._too_old: set[str] = set()
        self._set_aside: set[str] = set()
        self._ids: set[str] = set()
        self._usd: dict[str, float] = defaultdict(float)
        self._damaged: set[int] = set()
        self._lines = self._offset = 0
        if self.path.exists() and not self.path.is_file():
            raise TabiaError(f"{self.path}: a ledger must be a plain file; name one, such as ledger.jsonl")
        self._read()

    def has_reply(self, key: str) -> bool:
        if key in self._too_old and key not in self._replies:
            self._set_aside.add(key)
        return key in self._replies

    def get(self, key: str) -> Record | None:
        """The earliest success, or else the latest failure."""
        place = self._replies[key] if self.has_reply(key) else self._failures.get(key)
        if place is None:
            return None
        time, reply, failure, error, *rest = self._spool.get(place)
        return Record(reply and Reply(*reply), failure, error, datetime.fromisoformat(time), *rest)

    def total_usd(self, model: ModelSpec | str) -> float:
        """What every run has spent on the model of this name."""
        return self._usd.get(model if isinstance(model, str) else model.name, 0.0)

    @property
    def warnings(self) -> list[str]:
        """Damaged lines, and those of the samples asked for so far that were too old."""
        warnings = []
        if self._damaged:
            first, *_ = numbers = sorted(self._damaged)
            which = "this line is" if len(numbers) == 1 else f"lines {listed(list(map(str, numbers)))} are"
            warnings.append(
                f"{self.path}:{first}: {which} torn or damaged, and left out; a run draws again what is missing"
            )
        if self._set_aside:
            warnings.append(
                f"{self.path}: set aside {counted(len(self._set_aside), 'sample')} older than max_age"
            )
        return warnings

    @contextmanager
    def appending(self) -> Iterator[Callable[[Attempt], None]]:
        """Lock the ledger against other runs, and give the function that adds an attempt to it."""
        from filelock import FileLock, Timeout

        with ExitStack() as stack:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{self.path.resolve()}.lock", blocking=False))
                file = stack.enter_context(FileIO(self.path, "a"))
                self._mend(file, self._read())
            except Timeout:
                raise TabiaError(
                    f"{self.path}: another run is writing to this ledger; wait for it, or use another --out"
                ) from None
            except OSError as error:
                raise TabiaError(f"{self.path}: cannot write the ledger: {error.strerror}") from None
            try:
                yield partial(self._append, file)
            finally:
                with suppress(OSError):
                    os.fsync(file.fileno())

    def _append(self, file: FileIO, attempt: Attempt) -> None:
        line = rest = attempt.line()
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except OSError as error:
            with suppress(OSError):
                file.truncate(os.fstat(file.fileno()).st_size - (len(line) - len(rest)))
            raise BrokenRun(
                f"{self.path}: cannot write the ledger: {error.strerror}; "
                "what it holds is safe, so make room and run again"
            ) from None
        self._lines += 1
        self._offset += len(line)
        self._take(attempt)

    def _mend(self, file: FileIO, tail: bytes) -> None:
        """Make the file end with a whole line. Only the stump of a line of ours is ever removed."""
        if _is_stump(tail):
            file.truncate(self._offset)
        elif tail:
            self._offset += len(tail) + file.write(b"\n")
            self._lines += 1

    def _read(self) -> bytes:
        """Read on from the end of the last whole line. Gives what follows the last line break."""
        tail = b""
        foreign = False
        try:
            with self.path.open("rb") as file:
                file.seek(self._offset)
                for line in file:
                    number = self._lines + 1
                    self._damaged.discard(number)  # last time, another run may have been halfway through it
                    if not self._take_line(line, number):
                        self._damaged.add(number)
                        foreign |= not _is_stump(line)
                    if line.endswith(b"\n"):
                        self._lines, self._offset = number, self._offset + len(line)
                    else:
                        tail = line
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            raise TabiaError(f"{self.path}: cannot read the ledger: {error.strerror}") from None
        if foreign and not self._ids:
            raise TabiaError(f"{self.path}: this is not a ledger, or not in UTF-8; name another file")
        return tail

    def _take_line(self, line: bytes, number: int) -> bool:
        """Whether all of the line could be read."""
        try:
            fields = json.loads(line)
            if (
                isinstance(fields, dict)
                and isinstance(version := fields.get("format"), int)
                and version > FORMAT
            ):
                raise TabiaError(
                    f"{self.path}:{number}: a newer Tabia wrote this line (format {version}); upgrade"
                )
            self._take(Attempt.model_validate(fields))
        except (ValueError, RecursionError):
            # `cat` glues a ledger's first line to the torn last line of the one before it.
            parts = [part for part in _LINE_START.split(line) if part.decode("utf-8-sig", "replace").strip()]
            return parts != [line] and all([self._take_line(part, number) for part in parts])  # noqa: C419
        return True

    def _take(self, attempt: Attempt) -> None:
        if attempt.id in self._ids:
            return
        self._ids.add(attempt.id)
        self._usd[attempt.name] += attempt.cost_usd
        if self._max_age is not None and self._opened - attempt.time > self._max_age:
            self._too_old.update(sample.key for sample in attempt.samples if not sample.failure)
            return
        answered = sum(sample.message is not None for sample in attempt.samples)
        about = _each_sample(attempt, answered or len(attempt.samples) or 1)
        for sample in attempt.samples:
            reply = None
            if sample.message is not None and not sample.failure:
                reply = sample.message, sample.finish_reason or "stop"
            places = self._replies if reply else self._failures
            if sample.key in places:
                known = datetime.fromisoformat(self._spool.get(places[sample.key])[0])
                if attempt.time >= known if reply else attempt.time <= known:
                    continue
            fields = attempt.time.isoformat(), reply, sample.failure, sample.error, *about
            places[sample.key] = self._spool.put(fields)


def _is_stump(line: bytes) -> bool:
    """Whether this is the start of one line of a ledger, and no more."""
    if not line or not _OPENING.startswith(line.rstrip()[: len(_OPENING)]) or _LINE_START.search(line, 1):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


def _each_sample(attempt: Attempt, samples: int) -> tuple[object, ...]:
    """The fields of a Record that follow its time."""
    tokens = (
        None if used is None else used / samples for used in (attempt.input_tokens, attempt.output_tokens)
    )
    cost = attempt.cost_usd / samples
    return attempt.served_by, cost, attempt.cost_is_bound, *tokens, attempt.seconds_each(samples)
