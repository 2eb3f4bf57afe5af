"""A table of samples that were collected elsewhere, read and scored."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tabia.actions import arguments_of
from tabia.data import Data
from tabia.errors import TabiaError, guess, suggest
from tabia.files.eval_file import (
    BUILT_IN_MEASURES,
    MEAN,
    OUTCOME_MEASURES,
    USAGE_MEASURES,
    WATCHED,
    MeasureEntry,
)
from tabia.files.positions import Position
from tabia.measures.csv_rows import TRUTHS, TableRow, read_rows
from tabia.measures.measure import (
    NO_ANSWER,
    NOT_APPLICABLE,
    Measure,
    Scale,
    Score,
    built_in,
    own_measure,
    watched_measure,
)
from tabia.measures.sample import names_in, names_of
from tabia.measures.samples import COLUMNS, MATCH, OUTCOMES, SCALE, Samples, pack
from tabia.measures.scoring import Computed
from tabia.replies.reading import Reading
from tabia.spool import Spool
from tabia.text import counted, excerpt, listed

REQUIRED = ("model", "arm", "position", "label", "action")

_NUMBER = re.compile(r"[-+]?([0-9]{1,30}\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,2})?")
_SCALE = re.compile(rf"(?:any|(?P<low>{_NUMBER.pattern}) to (?P<high>{_NUMBER.pattern}))(?: (?P<unit>.+))?")
_NO_VALUE = ("", "nan", "n/a", "#n/a", "null", "<na>")


def _scale(path: Path, name: str, rows: Sequence[TableRow], given: Sequence[TableRow]) -> Scale:
    """From the column that states it. `given` are the rows that have a score."""
    column = name + SCALE
    first = next((row for row in rows if row.cells[column]), rows[0])
    found = _SCALE.fullmatch(text := first.cells[column])
    if not found or (found["low"] and float(found["low"]) >= float(found["high"])):
        raise TabiaError(
            f"{path}:{first.line}: {column} is {excerpt(text, 40)!r}; write it as in '0 to 2000 cp'"
        )
    if other := next((row for row in rows if row.cells[column] not in (text, "")), None):
        raise TabiaError(f"{path}:{other.line}: {column} is not the {text!r} of line {first.line}; give one")
    low, high = float(found["low"] or "-inf"), float(found["high"] or "inf")
    for row in given:
        if not (_NUMBER.fullmatch(score := row.cells[name].lower()) and low <= float(score) <= high):
            raise TabiaError(
                f"{path}:{row.line}: {name} is {excerpt(score, 30)!r}, which is no score of {text!r}"
            )
    return Scale(True, (low, high) if found["low"] else None, found["unit"] or "")


def _measure(path: Path, name: str, rows: Sequence[TableRow]) -> Measure | str:
    """What a column that Tabia does not know is read as, or why it is not read."""
    given = [row for row in rows if row.cells[name].lower() not in _NO_VALUE]
    # An empty cell does what a measure's `when` does.
    column = Measure(name, f"The table's column {name}.", conditional=True)
    if name + SCALE in rows[0].cells:
        return replace(column, scale=_scale(path, name, rows, given))
    odd = [row for row in given if row.cells[name].lower() not in TRUTHS]
    words = [row for row in given if not _NUMBER.fullmatch(row.cells[name].lower())]
    if not words and name in USAGE_MEASURES:
        return built_in(name)
    if not odd:
        known = name in BUILT_IN_MEASURES and name not in USAGE_MEASURES
        return built_in(name) if known else column
    if not words and name != WATCHED:
        return replace(column, scale=Scale(graded=True, range=None))
    first = next((row for row in words if row.cells[name].lower() not in TRUTHS), odd[0])
    if 10 * len(odd) <= len(given):
        raise TabiaError(
            f"{path}:{first.line}: {name} is {first.cells[name]!r}; write true, false or nothing"
        )
    return f"{name} ({excerpt(first.cells[name], 30)!r} on line {first.line})"


def _applying(rows: Sequence[TableRow]) -> set[tuple[str, str]]:
    """Each of Tabia's measures that apply to a whole position or not at all, with each position that has a score."""
    return {
        (name, row.cells["position"])
        for name in (WATCHED, "accuracy")
        for row in rows
        if row.cells.get(name, "").lower() not in _NO_VALUE
    }


def _score(
    measure: Measure,
    cells: dict[str, str],
    clean: dict[str, str],
    watched: set[str],
    applying: set[tuple[str, str]],
) -> Score:
    outcome, text = clean["outcome"], cells.get(measure.name, "").lower()
    if outcome == "failed":
        return NO_ANSWER
    if measure.name in OUTCOME_MEASURES:
        return Score(outcome == measure.name)
    named = outcome in ("legal", "illegal")
    if measure.name == WATCHED and watched:
        return Score(clean["action"].lower() in watched) if named else NO_ANSWER
    # Other tools write "no" for a reply without an action. Tabia's own rows, which have a key, do only if told to.
    if not (named or measure.scale.graded or clean["key"]):
        return NO_ANSWER
    if text in _NO_VALUE:
        is_missing = outcome != "legal" or (measure.name, cells["position"]) in applying
        return NO_ANSWER if is_missing else NOT_APPLICABLE
    return Score(float(text) if measure.scale.graded else TRUTHS[text])


def _clean(cells: dict[str, str]) -> dict[str, str]:
    """The row with its label, action and outcome as Tabia writes them."""
    for name in REQUIRED[:4]:
        if not cells[name]:
            raise ValueError(f"{name} is empty")
    if cells["model"] == MEAN:
        raise ValueError(f"{MEAN!r} stands for the mean over models; give this model another name")
    row = {name: cells.get(name, "") for name in COLUMNS} | {"label": cells["label"].lower()}
    if not cells.get("outcome"):
        row |= {name: "" for name in ("action", "error") if row[name].lower() in _NO_VALUE}
    if row["action"].startswith("{") and not row["arguments"]:
        action = json.loads(row["action"])
        row |= {
            "action": str(action.get("type", row["action"])),
            "arguments": json.dumps(arguments_of(action)),
        }
    outcome = row["outcome"].lower() or (
        "failed" if row["error"] else "legal" if row["action"] else "unreadable"
    )
    if outcome not in OUTCOMES:
        raise ValueError(f"unknown outcome {row['outcome']!r}; {suggest(outcome, OUTCOMES)}")
    if outcome in ("legal", "illegal") and not row["action"] and not cells.get(WATCHED):
        raise ValueError(f"the outcome is {outcome} but the action is empty")
    return row | {"outcome": outcome, "tags": " ".join(sorted(row["tags"].split()))}


def _likeness(column: str, name: str) -> str:
    """Equal for names that a reader would take for one. In a position's id, such as a FEN, case tells."""
    plain = unicodedata.normalize("NFKC", name).removesuffix(".")
    return plain if column == "position" else plain.lower()


def _cleaned(path: Path, rows: Sequence[TableRow]) -> Iterator[dict[str, str]]:
    firsts: dict[object, tuple[int, object]] = {}
    for row in rows:
        try:
            clean = _clean(row.cells)
            for what in ("label", "tags"):
                line, value = firsts.setdefault((what, clean["position"]), (row.line, clean[what]))
                if value != clean[what]:
                    raise ValueError(
                        f"position {clean['position']!r} has the {what} {clean[what]!r}, but {value!r} on line {line}"
                    )
            for what in ("model", "arm", "position", "action"):
                spelt = clean[what].lower() if what == "action" else clean[what]
                line, value = firsts.setdefault((what, _likeness(what, spelt)), (row.line, spelt))
                if value != spelt:
                    raise ValueError(
                        f"the {what} {spelt!a} is spelt {value!a} on line {line}; spell it one way"
                    )
            sample = clean["model"], clean["arm"], clean["position"], clean["key"]
            if clean["key"] and (line := firsts.setdefault(sample, (row.line, None))[0]) != row.line:
                raise ValueError(f"this sample has the key of the one on line {line}; keep one")
        except (ValueError, RecursionError) as error:
            raise TabiaError(f"{path}:{row.line}: {error}") from None
        yield clean


class _Row(NamedTuple):
    reading: Reading
    names_beforehand: Data
    names: Data

    @classmethod
    def of(
        cls, place: str, row: dict[str, str], positions: Mapping[str, Position], watched: float | None
    ) -> "_Row":
        if positions and row["position"] not in positions:
            raise TabiaError(f"{place}: the eval's 'positions' have none called {row['position']!r}")
        try:
            action = (
                {**json.loads(row["arguments"] or "{}"), "type": row["action"]} if row["action"] else None
            )
        except (ValueError, TypeError):
            raise TabiaError(f"{place}: the arguments are not a JSON object") from None
        outcome: Any = row["outcome"]
        reading = Reading(
            outcome, row["text"], "", action=action, trace=row["trace"], actions=(action,) if action else ()
        )
        about = names_of(positions[row["position"]]) if positions else {"id": row["position"]}
        about |= {"label": row["label"], "tags": row["tags"].split()}
        return cls(
            reading, about, about | names_in(reading) | {WATCHED: None if watched is None else bool(watched)}
        )


def _watch_warnings(path: Path, watch: Sequence[str], actions: set[str]) -> Iterator[str]:
    for kind in watch:
        if kind.lower() not in actions:
            if hint := guess(kind.lower(), sorted(actions)):
                raise TabiaError(f"{path}: no sample has the action {kind!r}; {hint}")
            yield f"No sample has the action {kind!r}; the table has {listed(sorted(actions))}."


def read_samples(
    path: Path,
    watch: Sequence[str],
    models: Sequence[str] = (),
    own: Mapping[str, MeasureEntry] = {},
    positions: Sequence[Position] = (),
) -> tuple[Samples, list[str]]:
    """The samples, and warnings about them. Without `watch` it needs a column that holds a measure.

    With `models`, the rows of other models are passed over. The `own` measures may ask about the `positions`.
    """
    rows = read_rows(path, REQUIRED)
    if not rows:
        raise TabiaError(f"{path}: there is no sample below the header")
    known = list(dict.fromkeys(row.cells["model"] for row in rows))
    if unknown := [name for name in models if name not in known]:
        raise TabiaError(f"{path}: the table has no model {unknown[0]!r}; {suggest(unknown[0], known)}")
    if models:
        rows = [row for model in dict.fromkeys(models) for row in rows if row.cells["model"] == model]
    unread = {"", *own, *COLUMNS, MATCH, *(name + SCALE for name in rows[0].cells if name not in COLUMNS)}
    columns = [_measure(path, name, rows) for name in rows[0].cells if name not in unread]
    given = {found.name: found for found in columns if isinstance(found, Measure)}
    warnings = []
    if not (watch or own) and WATCHED not in given:
        if all(measure.routine for measure in given.values()):
            raise TabiaError(f"{path}: there is no 'watched' column; name the watched action with --watch")
        warnings.append(
            "There is no 'watched' column and no --watch, so only the other columns are measured."
        )
    measures = {WATCHED: built_in(WATCHED)} | given | {name: built_in(name) for name in OUTCOME_MEASURES}
    if watch:
        measures[WATCHED] = watched_measure([[{"type": kind} for kind in watch]])
    watched, actions, indices = {kind.lower() for kind in watch}, set(), Counter[object]()
    by_id, scorings = {one.id: one for one in positions}, list(map(Computed, own.values()))
    spool, samples, overruled = Spool(), [], 0
    applying = _applying(rows)
    for row, clean in zip(rows, _cleaned(path, rows), strict=True):
        if clean["action"] and clean["outcome"] not in ("legal", "illegal"):
            overruled, clean["action"] = overruled + 1, ""
        cell = clean["model"], clean["arm"], clean["position"]
        scores = [_score(measure, row.cells, clean, watched, applying) for measure in measures.values()]
        if scorings:
            seen = _Row.of(f"{path}:{row.line}", clean, by_id, scores[0].value)
            scores += [scoring(seen) for scoring in scorings]
        samples.append(
            pack({**clean, "sample": indices[cell], MATCH: row.cells.get(MATCH, "")}, scores, spool)
        )
        indices[cell] += 1
        actions.add(clean["action"].lower())
    warnings += _watch_warnings(path, watch, actions - {""})
    if ignored := [found for found in columns if isinstance(found, str)]:
        warnings.append(
            f"Columns that hold neither yes and no nor numbers such as 1234.5 are not read: {listed(ignored, 12)}."
        )
    if overruled:
        warnings.append(
            f"The action is not counted in {counted(overruled, 'row')} whose error or outcome rules one out."
        )
    measures |= {name: own_measure(name, entry) for name, entry in own.items()}
    return Samples(samples, measures, spool), warnings
