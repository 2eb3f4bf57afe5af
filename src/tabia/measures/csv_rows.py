"""The rows of a CSV file, as people and spreadsheets save it."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tabia.errors import TabiaError
from tabia.measures.samples import FORMULA
from tabia.text import counted, listed

TRUTHS = dict.fromkeys(["true", "yes", "1", "1.0"], True)
TRUTHS |= dict.fromkeys(["false", "no", "0", "0.0"], False)


@dataclass(frozen=True)
class TableRow:
    line: int
    cells: dict[str, str]


def composed(text: str) -> str:
    """An accent may be typed as a character of its own, and the text is still the same."""
    return unicodedata.normalize("NFC", text)


def column_name(heading: str) -> str:
    return "_".join(composed(heading).lower().split())


def _names(cells: Sequence[str]) -> list[str]:
    return list(map(column_name, cells))


def _header(
    path: Path, lines: Iterator[tuple[int, str]], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """Its line, its delimiter and its names. A title or a blank row may stand above it."""
    nearest: list[str] = []
    for number, line in islice(lines, 20):
        for delimiter in ",;\t|":
            names = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
            if set(required) <= set(names):
                if twice := [name for name, count in Counter(names).items() if name and count > 1]:
                    raise TabiaError(f"{path}:{number}: two columns are called {twice[0]!r}")
                return number, delimiter, names
            nearest = max(nearest, names, key=lambda found: len(set(found) & set(required)))
    missing = listed([repr(name) for name in required if name not in nearest])
    found = f"; it has {listed(nearest, 12)}" if nearest else ""
    raise TabiaError(f"{path}: the header lacks {missing}{found}")


def read_rows(path: Path, required: Sequence[str]) -> list[TableRow]:
    """`required` are the columns that it must have."""
    try:
        return list(_rows(path, required))
    except OSError as error:
        raise TabiaError(f"{path}: {error.strerror}") from None
    except (UnicodeError, csv.Error) as error:
        raise TabiaError(f"{path}: not CSV in UTF-8 ({error}); save it as that") from None


def _rows(path: Path, required: Sequence[str]) -> Iterator[TableRow]:
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8-sig", newline="") as file:
        above, delimiter, names = _header(path, enumerate(file, 1), required)
        reader, line = csv.reader(file, delimiter=delimiter, skipinitialspace=True), above + 1
        for cells in reader:
            values = [composed(cell).strip() for cell in cells]
            if any(values) and _names(values[: len(required)]) != names[: len(required)]:
                if any(values[len(names) :]) or set(required) - set(names[: len(values)]):
                    problem = f"{counted(len(values), 'cell')} where the header has {len(names)}"
                    raise TabiaError(f"{path}:{line}: {problem}; put text that holds {delimiter!r} in quotes")
                plain = (
                    value[1:] if value[:1] == "'" and FORMULA.match(value) else value for value in values
                )
                row = TableRow(line, dict.fromkeys(names, "") | dict(zip(names, plain, strict=False)))
                _check_not_swallowing(path, row, delimiter, names, required)
                yield row
            line = above + reader.line_num + 1


def _check_not_swallowing(
    path: Path, row: TableRow, delimiter: str, names: Sequence[str], required: Sequence[str]
) -> None:
    """A quote that is never closed takes the rows after it into its cell."""
    for text in row.cells.values():
        for inner in text.splitlines()[1:]:
            cells = dict(zip(names, (cell.strip() for cell in inner.split(delimiter)), strict=False))
            if cells.get(required[0]) == row.cells[required[0]] and set(required) <= cells.keys():
                raise TabiaError(f"{path}:{row.line}: a quote opened here runs over the next rows; close it")
