"""The samples that every report is made from, and `samples.csv`."""

import csv
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import isnan, nan
from pathlib import Path
from struct import Struct
from sys import intern
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tabia.measures.measure import Check, Measure, Scale, Score, Weighed
from tabia.spool import Spool
from tabia.stats.sums import Array
from tabia.text import excerpt, printable

COLUMNS = (
    "model",
    "arm",
    "position",
    "label",
    "tags",  # separated by spaces
    "sample",  # its index within the cell
    "outcome",
    "action",  # the action's type
    "arguments",  # the rest of the action, as JSON
    "error",  # why it failed, or why it is not legal
    "trace",
    "text",  # the reply as it came
    "prompt",  # an id: samples with the same one were sent the same request
    "key",  # in the ledger
    "served_by",
    "time",  # ISO 8601, UTC
)
"""All but `sample` hold text, which is empty where there is nothing to say."""

MATCH = "source_match"
"""The column after the measures: the match that the position comes from."""

REASON = "_reason"
"""After that, an `ask` measure has a column with this added to its name."""

EXPECTED = "_expected"
"""With `probabilities`, a measure's name and this head one more column: its score by the chances."""

SCALE = "_scale"
"""Last, a graded measure's name and this head a column that is the same in every row: `0 to 2000 cp`, or `any cp`."""

OUTCOMES = ("legal", "illegal", "unreadable", "truncated", "failed")

FORMULA = re.compile(r"'*\s*[=+\-@]")
"""A spreadsheet runs a cell that starts so, unless an apostrophe comes first."""

_SPOOLED = ("action", "arguments", "error", "trace", "text", "key", "exchange", "reasons", "chances")
"""`exchange` is for the page alone: a reply's tool calls and lookups, as a JSON list of messages.
`reasons` are the judges', as a JSON object by measure.
`chances` is a JSON list of pairs: an action and its chance. A bare type may stand for any action of that type, and `{}`
stands for a reply that names none."""
_HELD = tuple(column for column in (*COLUMNS, MATCH) if column not in _SPOOLED)


class Packed(NamedTuple):
    """What stays in memory of one sample. There may be millions, so it is packed."""

    held: tuple[Any, ...]
    numbers: bytes
    """As `_layout` says."""
    notes: tuple[str, ...]
    checks: tuple[Check | None, ...]
    weighed: Weighed | None


@cache
def _layout(measures: int) -> tuple[Struct, np.dtype[Any]]:
    """`identity` is equal for samples with the same key, and `place` is where the spool has their words."""
    fields = [("identity", "i8"), ("place", "i8"), ("usd", "f8"), ("values", "f8", (measures,))]
    return Struct(f"=qqd{measures}d{measures}B"), np.dtype([*fields, ("gaps", "u1", (measures,))])


def pack(
    row: Mapping[str, Any], scores: Sequence[Score], spool: Spool, weighed: Weighed | None = None
) -> Packed:
    """`row` has any of the columns, and maybe its `usd` and a `reader` that sets it apart."""
    place = spool.put([row.get(column, "") for column in _SPOOLED])
    held = [row.get(column, "") for column in _HELD]
    values, gaps, notes, _, checks, judged_usd = zip(*scores, strict=True)
    identity, usd = hash((row.get("key") or place, row.get("reader"))), row.get("usd", 0) + sum(judged_usd)
    return Packed(
        tuple([intern(value) if type(value) is str else value for value in held]),
        _layout(len(scores))[0].pack(identity, place, usd, *[nan if v is None else v for v in values], *gaps),
        tuple(map(intern, notes)) if any(notes) else (),
        checks if any(checks) else (),
        weighed,
    )


class Samples:
    """A row a sample. Their words stay in a spool until they are asked for."""

    def __init__(self, rows: Sequence[Packed], measures: Mapping[str, Measure], spool: Spool) -> None:
        self.measures = measures
        # Python's own strings hold a lone surrogate, which Arrow's cannot.
        self.table = pd.DataFrame([row.held for row in rows], columns=_HELD, dtype=object)
        """The short columns."""
        self.served_by: Array = self.table["served_by"].to_numpy()
        numbers = np.frombuffer(b"".join(row.numbers for row in rows), _layout(len(measures))[1])
        self.identities: Array = numbers["identity"].copy()
        self.usd: Array = numbers["usd"]
        """What each one's calls cost, its judges' included."""
        self.values: dict[str, Array] = dict(zip(measures, numbers["values"].T, strict=True))
        """By measure: each drawn reply's score, or NaN."""
        self.gaps: dict[str, Array] = dict(zip(measures, numbers["gaps"].T, strict=True))
        self.notes = {
            name: {
                index: row.notes[column] for index, row in enumerate(rows) if row.notes and row.notes[column]
            }
            for column, name in enumerate(measures)
        }
        """By measure and row."""
        self.checks = {
            name: {index: one for index, row in enumerate(rows) if row.checks and (one := row.checks[column])}
            for column, (name, measure) in enumerate(measures.items())
            if measure.judge
        }
        """By `ask` measure, for each row that its judge answered for."""
        self.weighed = {index: row.weighed for index, row in enumerate(rows) if row.weighed}
        """By row, for a model with `probabilities`."""
        decided = {name for one in self.weighed.values() for name in one.scores}
        self._expected = {name: f"{name}{EXPECTED}" for name in measures if name in decided}
        self._scales = {
            name + SCALE: _scale_cell(measure.scale)
            for name, measure in measures.items()
            if measure.scale.graded and not measure.routine and name + SCALE not in measures
        }
        self.columns = [
            *COLUMNS,
            *measures,
            MATCH,
            *(name + REASON for name in self.checks),
            *self._expected.values(),
            *self._scales,
        ]
        self._spool, self._places = spool, numbers["place"]

    def __len__(self) -> int:
        return len(self.table)

    def words(self, row: int) -> dict[str, str]:
        """The columns that `table` lacks."""
        return dict(zip(_SPOOLED, self._spool.get(int(self._places[row])), strict=True))

    def rows(self) -> Iterator[list[Any]]:
        """Every column, then each measure: True or False, a number, or None."""
        kinds = [float if measure.scale.graded else bool for measure in self.measures.values()]
        scores = map(np.ndarray.tolist, np.column_stack(list(self.values.values())))
        for index, (held, values) in enumerate(
            zip(self.table.itertuples(index=False, name=None), scores, strict=True)
        ):
            row = dict(zip(_HELD, held, strict=True)) | self.words(index)
            answers = (
                None if isnan(value) else kind(value) for kind, value in zip(kinds, values, strict=True)
            )
            given = json.loads(row["reasons"]) if row["reasons"] else {}
            reasons = (given.get(name, "") for name in self.checks)
            yield [
                *(row[column] for column in COLUMNS),
                *answers,
                row[MATCH],
                *reasons,
                *self._expected_of(index),
                *self._scales.values(),
            ]

    def _expected_of(self, row: int) -> list[float | None]:
        scores = self.weighed[row].scores if row in self.weighed else {}
        return [round(scores[name].value, 6) if name in scores else None for name in self._expected]

    def frame(self) -> pd.DataFrame:
        kinds = {name: "Float64" if one.scale.graded else "boolean" for name, one in self.measures.items()}
        table = pd.DataFrame(list(self.rows()), columns=self.columns, dtype=object)
        return table.astype({"sample": "int64", **kinds, **dict.fromkeys(self._expected.values(), "Float64")})

    def write_csv(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(self.columns)
            writer.writerows(list(map(csv_cell, row)) for row in self.rows())


def _scale_cell(scale: Scale) -> str:
    limits = " to ".join(str(limit).removesuffix(".0") for limit in scale.range or ()) or "any"
    return f"{limits} {scale.unit}".strip()


def csv_cell(value: object) -> str:
    if isinstance(value, str):
        return f"'{printable(value)}" if FORMULA.match(value) else printable(value)
    return "" if value is None else str(value).lower()


def failure_kind(error: str) -> str:
    """What failed samples are counted under: the word in brackets that Tabia puts first, else an HTTP status."""
    found = re.match(r"\[([^\]]{1,40})\]", error) or re.search(r"(?<![\w.])([45]\d\d)\b(?!\.\d| ?m?s)", error)
    return found[1] if found else excerpt(error, 40) or "unknown"
