"""Opening logs, so that whatever is wrong with one becomes an error that says where."""

import csv
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from tabia.data import Data, Invalid
from tabia.errors import TabiaError
from tabia.logs.unpacking import LogText, open_log
from tabia.text import excerpt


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


# Python writes NaN and Infinity, which JSON and suites lack: the one becomes null, and the other text.
decode_json = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else name).decode


def parse_json(text: str, path: Path, line: int = 1, advice: str = "") -> Any:
    """The JSON value in `text`, which starts at that line of the file."""
    with located(f"{path}:{line}", advice):
        try:
            return decode_json(text.rstrip())
        except json.JSONDecodeError as error:
            place = f"{path}:{line + error.lineno - 1}"
            fault = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
            raise TabiaError("; ".join(filter(None, [f"{place}: {fault}", advice]))) from None


def _filled(log: LogText) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, as a record of its own."""
    for number, line in log:
        if line.strip():
            yield number, line
            log.release()


def json_records(path: Path, advice_for: Callable[[object], str]) -> Iterator[tuple[int, str, Data]]:
    """The objects of JSON Lines, streamed, or of one JSON array: each with its number, and its place for messages."""
    advice = "each line must hold one whole JSON object"
    with open_log(path) as log:
        for index, (number, line) in enumerate(_filled(log)):
            if index == 0 and line.lstrip().startswith("["):
                yield from _items(path, parse_json(line + log.rest(), path, number))
                return
            if line.strip() == "{" or line.lstrip().startswith("["):
                jq = "jq -c ." if line.strip() == "{" else "jq -c '.[]'"
                advice = advice_for(_whole(line + log.rest())) if number == 1 else "check --from"
                raise TabiaError(
                    f"{path}:{number}: this is not JSON Lines; {advice}, or convert it with `{jq}`"
                )
            value = parse_json(line, path, number, advice)
            if not isinstance(value, dict):
                raise TabiaError(f"{path}:{number}: this is not an object; {advice}")
            yield number, f"{path}:{number}", value


def _whole(text: str) -> Any:
    """The document, if it is one."""
    with suppress(ValueError, RecursionError):
        return decode_json(text)


def json_values(path: Path) -> Iterator[tuple[int, str, Any]]:
    """The same of any values, and also of one object that is laid out over many lines."""
    with open_log(path) as log:
        lines = _filled(log)
        number, line = next(lines, (1, "[]"))
        try:
            first = decode_json(line)
        except (ValueError, RecursionError):
            first = parse_json(line + log.rest(), path, number)
        rest = ((at, f"{path}:{at}", parse_json(text, path, at)) for at, text in lines)
        second = list(islice(rest, 1))
        if second:
            yield from chain([(number, f"{path}:{number}", first)], second, rest)
        elif isinstance(first, list):
            yield from ((at, f"{path}: item {at}", value) for at, value in enumerate(first, 1))
        else:
            yield number, f"{path}:{number}", first


def _items(path: Path, array: list[Any]) -> Iterator[tuple[int, str, Data]]:
    """Numbered as the lines of the same log would be, so that both give the same positions."""
    for number, value in enumerate(array, 1):
        if not isinstance(value, dict):
            raise TabiaError(f"{path}: item {number}: this is not an object; check --from")
        yield number, f"{path}: item {number}", value


def json_document(path: Path) -> Any:
    """The one JSON value that a file holds."""
    with open_log(path) as log:
        return parse_json(log.rest(), path)


def csv_rows(path: Path) -> Iterator[tuple[int, str, Data]]:
    """The rows under a header, streamed, each with the number of its last line and its place for messages."""
    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    with open_log(path) as log:
        rows = csv.DictReader((line for _, line in log), strict=True, skipinitialspace=True)
        try:
            for row in (row for row in rows if any(row.values())):
                place = f"{path}:{rows.line_num}"
                if None in row or None in row.values():
                    raise TabiaError(
                        f"{place}: this row has more or fewer cells than the header; they must be split by commas"
                    )
                yield rows.line_num, place, row
                log.release()
        except csv.Error as error:
            raise TabiaError(f"{path}:{rows.reader.line_num}: not valid CSV ({error})") from None
