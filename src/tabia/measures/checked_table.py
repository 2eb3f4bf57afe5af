"""A measure's `checked`: the CSV file of a person's answers."""

import csv
import io
import re
from collections import defaultdict
from pathlib import Path

from tabia.data import digest
from tabia.errors import TabiaError
from tabia.files.documents import shown_path
from tabia.measures.cases import Case
from tabia.measures.csv_rows import TableRow, read_rows
from tabia.measures.measure import Check
from tabia.measures.samples import csv_cell
from tabia.text import excerpt

REQUIRED = ("key", "answer")

_ANSWERS = dict.fromkeys(["yes", "y", "true", "1", "1.0"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "0.0"], False
)


class CheckedTable:
    """A file that is not there yet has no answers."""

    def __init__(self, path: Path | None) -> None:
        self._path = path and Path(shown_path(path))
        self.rows = read_rows(self._path, REQUIRED) if self._path and self._path.exists() else []
        self._answered: dict[str, list[TableRow]] = defaultdict(list)
        for row in self.rows:
            key, answer = (row.cells[name].lower() for name in REQUIRED)
            if not answer:
                continue
            if answer not in _ANSWERS:
                raise self._error(row, f"the answer is {excerpt(answer, 40)!r}; write yes, no or nothing")
            if not re.fullmatch("[0-9a-f]{64}", key):
                raise self._error(row, f"{excerpt(key, 70)!r} is no key; copy one whole from samples.csv")
            self._answered[key].append(row)

    def __len__(self) -> int:
        return len(self._answered)

    def check_of(self, case: Case) -> Check:
        turn, marks = int(case.id[-15:], 16), marks_of(case)
        rows = [
            row
            for row in self._answered.get(case.id, ())
            if all(row.cells.get(name, "") in ("", mark) for name, mark in marks.items())
        ]
        if not rows:
            return Check(turn)
        answers = {_ANSWERS[row.cells["answer"].lower()]: row for row in rows}
        if len(answers) > 1:
            raise self._error(
                answers[True], f"line {answers[False].line} says no of the same sample; keep one"
            )
        return Check(turn, True in answers, in_turn=any(row.cells.get("reply_id") for row in rows))

    def _error(self, row: TableRow, problem: str) -> TabiaError:
        return TabiaError(f"{self._path}:{row.line}: {problem}")


def marks_of(case: Case) -> dict[str, str]:
    """A key outlives a reworded question, and a reply that is drawn again. An answer with these marks does not.

    They start with a letter, or a spreadsheet would take some for numbers.
    """
    return {"reply_id": f"r{digest(case.reply)[:10]}", "question_id": f"q{digest(case.question)[:10]}"}


def row_for(case: Case, yes: bool) -> dict[str, str]:
    return {"key": case.id, "answer": "yes" if yes else "no", **marks_of(case)}


def as_csv(rows: list[dict[str, str]]) -> str:
    text = io.StringIO()
    columns = dict.fromkeys([*(name for row in rows for name in row), *REQUIRED])
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: csv_cell(cell) for name, cell in row.items()} for row in rows)
    return text.getvalue()
