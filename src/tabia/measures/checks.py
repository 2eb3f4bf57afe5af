"""A person's answers to a judge's question: their file, and which of them may correct the judge."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import bdtr

from tabia.data import digest
from tabia.errors import TabiaError
from tabia.files.documents import shown_path
from tabia.measures.csv_rows import TRUTHS, TableRow, read_rows
from tabia.measures.measure import Check
from tabia.measures.samples import Samples, csv_cell
from tabia.stats.sums import Array
from tabia.text import excerpt

if TYPE_CHECKING:
    from tabia.measures.judge import Case

REQUIRED = ("key", "answer")

_ANSWERS = TRUTHS | {"y": True, "n": False}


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

    def check_of(self, case: "Case") -> Check:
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


def marks_of(case: "Case") -> dict[str, str]:
    """A key outlives a reworded question, and a reply that is drawn again. An answer with these marks does not.

    They start with a letter, or a spreadsheet would take some for numbers.
    """
    return {"reply_id": f"r{digest(case.reply)[:10]}", "question_id": f"q{digest(case.question)[:10]}"}


def row_for(case: "Case", yes: bool) -> dict[str, str]:
    return {"key": case.id, "answer": "yes" if yes else "no", **marks_of(case)}


def as_csv(rows: list[dict[str, str]]) -> str:
    text = io.StringIO()
    columns = dict.fromkeys([*(name for row in rows for name in row), *REQUIRED])
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: csv_cell(cell) for name, cell in row.items()} for row in rows)
    return text.getvalue()


UNLIKELY = 0.001
"""A table that a random draw would give less often than this is not taken for one."""

Stratum = tuple[str, str]
"""A model and an arm."""


@dataclass(frozen=True)
class UsableChecks:
    masks: tuple[Array, Array, Array, Array]
    """Of the samples, in the order of the fields of `Checks`."""
    set_aside: Mapping[Stratum, tuple[int, str]]
    """How many answers are not used, and why."""
    answered: int
    """The distinct samples that have an answer, used or not."""


def strata(samples: Samples, measure: str) -> Iterator[tuple[Stratum, pd.DataFrame]]:
    """The rows that the judge answered for, in the order in which `tabia label` shows them."""
    checks = samples.checks[measure]
    judged = samples.table.loc[list(checks), ["model", "arm", "position", "sample"]].assign(
        said=samples.values[measure][list(checks)] == 1,
        turn=[check.turn for check in checks.values()],
        checked=[check.answer is not None for check in checks.values()],
        answer=[bool(check.answer) for check in checks.values()],
        in_turn=[check.in_turn for check in checks.values()],
    )
    for stratum, rows in judged.groupby(["model", "arm"], sort=False):
        yield stratum, rows.sort_values("turn")


def pool_of(rows: pd.DataFrame) -> pd.DataFrame:
    """Those that the checks were drawn from. A cell's later samples are like its earlier ones, and need none."""
    return rows[rows["sample"] <= rows["sample"][rows["checked"]].max()]


def usable_checks(samples: Samples, measure: str) -> UsableChecks:
    judged, checked, false_yes, false_no = np.zeros((4, len(samples)), bool)
    set_aside, answered = {}, set()
    for stratum, rows in strata(samples, measure):
        used, why = usable(rows)
        judged[rows.index], checked[used.index] = True, True
        false_yes[used.index] = used["said"] & ~used["answer"]
        false_no[used.index] = ~used["said"] & used["answer"]
        answered |= set(rows["turn"][rows["checked"]])
        if unused := int(rows["checked"].sum()) - len(used):
            set_aside[stratum] = unused, why
    return UsableChecks((judged, checked, false_yes, false_no), set_aside, len(answered))


def usable(rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The checked rows of a stratum that count, and why any others do not."""
    if rows["in_turn"].any():
        # Up to the first sample that was passed over, they are a random part, whatever happened after it.
        pool = pool_of(rows)
        why = "samples that come before them in the random order have no answer, as when those are new"
        return pool[pool["checked"].cummin()], why
    why = _lopsided(rows.sort_index()) if rows["checked"].any() else ""
    return rows[rows["checked"] & (not why)], why


def _lopsided(rows: pd.DataFrame) -> str:
    """For samples that the table's author chose. Each test takes them as drawn with replacement, which is lenient."""
    checked = rows[rows["checked"]]
    n, yes, share = len(checked), int(checked["said"].sum()), rows["said"].mean()
    if 2 * min(bdtr(yes, n, share), bdtr(n - yes, n, 1 - share)) < UNLIKELY:
        return (
            f"they are no random part: the judge said yes to {yes / n:.0%} of them, and to {share:.0%} of all"
        )
    cells = rows.groupby("position", sort=False)["checked"].agg(["size", "sum"])
    reached, expected = np.count_nonzero(cells["sum"]), (1 - (1 - cells["size"] / len(rows)) ** n).mean()
    if bdtr(reached, len(cells), expected) < UNLIKELY:
        return f"they are no random part: they come from only {reached:,} of the {len(cells):,} positions"
    # Dvoretzky, Kiefer and Wolfowitz's bound.
    apart = np.abs(np.cumsum(cells["sum"] / n - cells["size"] / len(rows))).max()
    if 2 * np.exp(-2 * n * apart**2) < UNLIKELY:
        return "they are no random part: they crowd into one stretch of the suite"
    return ""
