"""Opening logs, plain or packed, so that whatever is wrong with one becomes an error that says where.

A small file may unpack to any size, so what is held of it at once is bounded.
"""

import csv
import gzip
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BytesIO
from itertools import chain, islice
from pathlib import Path
from shutil import copyfileobj
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from tabia.data import Invalid
from tabia.errors import TabiaError
from tabia.text import excerpt

# Inspect packs its archives with Zstandard.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

MAX_BYTES = 200_000_000
MAX_LINES = 1_000_000
"""A line that is held by itself takes far more memory than its bytes."""

_TOO_LARGE = f"unpacks to over the limit of {MAX_BYTES // 10**6} MB"
_UNPACK = "if the log is sound, unpack it and give that file"
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_STEP = 4096
"""zipfile unpacks all the bytes that it takes in, whatever size a member states. These give at most 135 MB."""


class Logged(BaseModel):
    """A part of another program's log. Keys that Tabia has no use for are ignored."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Exported(Logged):
    """The same, of a program that spells a key as `traceId` in one export and as `trace_id` in another."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


@contextmanager
def located(place: str, advice: str = "") -> Iterator[None]:
    """Turns a ValueError, pydantic's included, into a TabiaError: `place: what is wrong; advice`."""
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise TabiaError("; ".join(filter(None, [f"{place}: {fault_of(error)}", advice]))) from None


def fault_of(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the data is nested too deeply"
    return excerpt(Invalid.of(error).with_path if isinstance(error, ValidationError) else str(error), 400)


class LogText:
    """Streamed. A *record* is all that has been read since `release`, which its reader may still hold."""

    def __init__(self, path: Path, file: BufferedIOBase) -> None:
        self._path, self._file, self._packed = path, file, isinstance(file, gzip.GzipFile)
        self._number = 0
        self.release()

    def release(self) -> None:
        self._start, self._room = self._number + 1, MAX_BYTES

    def __iter__(self) -> "LogText":
        return self

    def __next__(self) -> tuple[int, str]:
        """A line with its number."""
        line = self._file.readline(self._room + 1 if self._packed else -1)
        if not line:
            raise StopIteration
        text = self._taken(line)
        self._number += 1
        if self._packed and self._number - self._start >= MAX_LINES:
            raise self._refusal(f"has over the limit of {MAX_LINES:,} lines")
        return self._number, text

    def rest(self) -> str:
        """All that is left, in one piece."""
        return self._taken(self._file.read(self._room + 1 if self._packed else -1))

    @property
    def place(self) -> str:
        """Of the next line."""
        return f"{self._path}:{self._number + 1}"

    def _taken(self, content: bytes) -> str:
        self._room -= len(content)
        if self._packed and self._room < 0:
            raise self._refusal(_TOO_LARGE)
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self._number + 1 + error.object.count(b"\n", 0, error.start)
            raise TabiaError(f"{self._path}:{line}: this is not UTF-8 text; save the log as UTF-8") from None

    def _refusal(self, fault: str) -> TabiaError:
        return TabiaError(f"{self._path}:{self._start}: the record that starts here {fault}; {_UNPACK}")


@contextmanager
def open_log(path: Path) -> Iterator[LogText]:
    """A name that ends in `.gz` means gzip."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            text = LogText(path, file)
            try:
                yield text
            except (EOFError, zlib.error, gzip.BadGzipFile):
                raise TabiaError(f"{text.place}: the gzip data is damaged or cut short") from None
    except OSError as error:
        raise TabiaError(f"{path}: cannot read it ({error.strerror})") from None


def is_archive(path: Path) -> bool:
    return zipfile.is_zipfile(path)


def members(path: Path, folder: str, suffix: str, advice: str) -> Iterator[tuple[str, bytes]]:
    """Those of a zip archive, by name. Of two with one name, the later. `advice` is for one that is too large."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = (name for name in archive.namelist() if name.startswith(folder) and name.endswith(suffix))
            wanted = [archive.getinfo(name) for name in dict.fromkeys(names)]
            for member in wanted:
                if member.file_size > MAX_BYTES:
                    raise TabiaError(f"{path}: {member.filename} {_TOO_LARGE}; {advice}")
                if member.compress_type not in _METHODS:
                    raise TabiaError(
                        f"{path}: {member.filename} is packed with neither deflate nor Zstandard"
                    )
            for member in wanted:
                with archive.open(member) as file, BytesIO() as content:
                    copyfileobj(file, content, _STEP)
                    yield member.filename, content.getvalue()
    except (zipfile.BadZipFile, zlib.error, ZstdError, EOFError, NotImplementedError):
        raise TabiaError(f"{path}: the archive is damaged or cut short") from None


# Python writes NaN and Infinity, which JSON and suites lack: the one becomes null, and the other text.
decode_json = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else name).decode


def parse_json(text: str, path: Path, line: int = 1, advice: str = "") -> Any:
    """The JSON value in `text`, which starts at that line of the file."""
    with located(f"{path}:{line}", advice):
        try:
            return decode_json(text.rstrip())
        except json.JSONDecodeError as error:
            if error.msg == "Extra data":
                advice = advice or "put each object on a line of its own, as `jq -c .` does"
            place = f"{path}:{line + error.lineno - 1}"
            fault = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
            raise TabiaError("; ".join(filter(None, [f"{place}: {fault}", advice]))) from None


def _filled(log: LogText) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, as a record of its own."""
    for number, line in log:
        if line.strip():
            yield number, line
            log.release()


def json_values(path: Path) -> Iterator[tuple[int, str, Any]]:
    """Those of JSON Lines, streamed, or of one array, or the one that is laid out over many lines.

    Each comes with its number, and its place for messages. An array's items are numbered as the lines of the same
    log would be, so that both give the same positions.
    """
    advice = "each line must hold one whole JSON object"
    with open_log(path) as log:
        lines = _filled(log)
        number, line = next(lines, (1, "[]"))
        try:
            first = decode_json(line)
        except (ValueError, RecursionError):
            first = parse_json(line + log.rest(), path, number)
        rest = ((at, f"{path}:{at}", parse_json(text, path, at, advice)) for at, text in lines)
        second = list(islice(rest, 1))
        if isinstance(first, list) and not second:
            yield from ((at, f"{path}: item {at}", value) for at, value in enumerate(first, 1))
        else:
            yield from chain([(number, f"{path}:{number}", first)], second, rest)


def json_document(path: Path) -> Any:
    """The one JSON value that a file holds."""
    with open_log(path) as log:
        return parse_json(log.rest(), path)


def csv_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The header and then the rows, streamed, each with the number of its last line."""
    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    with open_log(path) as log:
        lines = (line for _, line in log)
        first = next(lines, "")
        delimiter = max(",;\t", key=first.count)
        rows = csv.reader(chain([first], lines), delimiter=delimiter, strict=True, skipinitialspace=True)
        filled = (row for row in rows if any(map(str.strip, row)))
        try:
            header = next(filled, [])
            yield rows.line_num, header
            for row in filled:
                if len(row) != len(header):
                    fault = f"the row has {len(row)} columns, and the header {len(header)}"
                    raise TabiaError(f"{path}:{rows.line_num}: {fault}")
                yield rows.line_num, row
                log.release()
        except csv.Error as error:
            raise TabiaError(f"{path}:{rows.line_num}: not valid CSV ({error})") from None
