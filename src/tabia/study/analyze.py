"""A report from samples that were collected elsewhere."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from tabia.actions import arguments_of
from tabia.data import digest
from tabia.diagnostic import warning
from tabia.errors import TabiaError, guess, suggest
from tabia.files.eval_file import (
    BUILT_IN_MEASURES,
    MEAN,
    OUTCOME_MEASURES,
    USAGE_MEASURES,
    WATCHED,
    Comparison,
)
from tabia.measures.csv_rows import TableRow, column_name, read_rows
from tabia.measures.measure import NO_ANSWER, NOT_APPLICABLE, Measure, Scale, Score, built_in, watched_measure
from tabia.measures.samples import COLUMNS, MATCH, OUTCOMES, SCALE, Samples, pack
from tabia.measures.tally import Tally
from tabia.results.plot import figure_formats
from tabia.results.report.rows import Report
from tabia.results.result import Provenance
from tabia.results.writer import Draft, claim
from tabia.spool import Spool
from tabia.study.report import Context, build_report, draft_report
from tabia.text import counted, excerpt, listed

REQUIRED = ("model", "arm", "position", "label", "action")

_NUMBER = re.compile(r"[-+]?([0-9]{1,30}\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,2})?")
_BOOLEANS = dict.fromkeys(["true", "yes", "1", "1.0"], True) | dict.fromkeys(
    ["false", "no", "0", "0.0"], False
)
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
    if name + SCALE in rows[0].cells:
        return Measure(name, f"The table's column {name}.", _scale(path, name, rows, given))
    odd = [row for row in given if row.cells[name].lower() not in _BOOLEANS]
    words = [row for row in given if not _NUMBER.fullmatch(row.cells[name].lower())]
    if not words and name in USAGE_MEASURES:
        return built_in(name)
    if not odd:
        known = name in BUILT_IN_MEASURES and name not in USAGE_MEASURES
        return built_in(name) if known else Measure(name, f"The table's column {name}.")
    if not words and name != WATCHED:
        return Measure(name, f"The table's column {name}.", Scale(graded=True, range=None))
    first = next((row for row in words if row.cells[name].lower() not in _BOOLEANS), odd[0])
    if 10 * len(odd) <= len(given):
        raise TabiaError(
            f"{path}:{first.line}: {name} is {first.cells[name]!r}; write true, false or nothing"
        )
    return f"{name} ({excerpt(first.cells[name], 30)!r} on line {first.line})"


def _score(measure: Measure, cells: dict[str, str], clean: dict[str, str], watched: set[str]) -> Score:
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
        return NOT_APPLICABLE
    return Score(float(text) if measure.scale.graded else _BOOLEANS[text])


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


def _watch_warnings(path: Path, watch: Sequence[str], actions: set[str]) -> Iterator[str]:
    for kind in watch:
        if kind.lower() not in actions:
            if hint := guess(kind.lower(), sorted(actions)):
                raise TabiaError(f"{path}: no sample has the action {kind!r}; {hint}")
            yield f"No sample has the action {kind!r}; the table has {listed(sorted(actions))}."


def read_samples(path: Path, watch: Sequence[str], models: Sequence[str] = ()) -> tuple[Samples, list[str]]:
    """The samples, and warnings about them. Without `watch` it needs a column that holds a measure.

    With `models`, the rows of other models are passed over.
    """
    rows = read_rows(path, REQUIRED)
    if not rows:
        raise TabiaError(f"{path}: there is no sample below the header")
    known = list(dict.fromkeys(row.cells["model"] for row in rows))
    if unknown := [name for name in models if name not in known]:
        raise TabiaError(f"{path}: the table has no model {unknown[0]!r}; {suggest(unknown[0], known)}")
    if models:
        rows = [row for model in dict.fromkeys(models) for row in rows if row.cells["model"] == model]
    unread = {"", *COLUMNS, MATCH, *(name + SCALE for name in rows[0].cells if name not in COLUMNS)}
    columns = [_measure(path, name, rows) for name in rows[0].cells if name not in unread]
    given = {found.name: found for found in columns if isinstance(found, Measure)}
    warnings = []
    if not watch and WATCHED not in given:
        if all(measure.routine for measure in given.values()):
            raise TabiaError(f"{path}: there is no 'watched' column; name the watched action with --watch")
        warnings.append(
            "There is no 'watched' column and no --watch, so only the other columns are measured."
        )
    measures = {WATCHED: built_in(WATCHED)} | given | {name: built_in(name) for name in OUTCOME_MEASURES}
    if watch:
        measures[WATCHED] = watched_measure([[{"type": kind} for kind in watch]])
    watched, actions, indices = {kind.lower() for kind in watch}, set(), Counter[object]()
    spool, samples, overruled = Spool(), [], 0
    for row, clean in zip(rows, _cleaned(path, rows), strict=True):
        if clean["action"] and clean["outcome"] not in ("legal", "illegal"):
            overruled, clean["action"] = overruled + 1, ""
        cell = clean["model"], clean["arm"], clean["position"]
        scores = [_score(measure, row.cells, clean, watched) for measure in measures.values()]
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
    return Samples(samples, measures, spool), warnings


def _comparison(given: str, arms: Sequence[str]) -> Comparison:
    # An arm's own name may hold a colon.
    splits = [(given[:at], given[at + 1 :]) for at, character in enumerate(given) if character == ":"]
    for baseline, arm in splits:
        if baseline in arms and arm in arms and baseline != arm:
            return Comparison(baseline=baseline, arm=arm)
    if unknown := [name for split in splits for name in split if name not in arms]:
        raise TabiaError(
            f"--compare {given}: the table has no arm {unknown[0]!r}; {suggest(unknown[0], arms)}"
        )
    raise TabiaError(f"--compare {given}: name two different arms, as BASELINE:ARM")


def analyze_table(
    table: str | Path,
    *,
    out: str | Path,
    watch: str | Sequence[str] = (),
    compare: str | Sequence[str] = (),
    headline: str | None = None,
    figures: str | Sequence[str] = (),
    title: str | None = None,
    models: str | Sequence[str] = (),
) -> Report:
    """Reports on samples that were collected elsewhere.

        analyze_table("samples.csv", watch="challenge", compare="v8:v9", out="reports/again")

    Args:
        table: A CSV file with a row for each sample.
        out: The report folder.
        watch: The types of action to watch. Default: the table's `watched` column.
        compare: Pairs of arms, each as `v8:v9`; or `all`, to rank the models.
        headline: The column that the findings and the plot show.
        figures: Formats for a paper's figure, such as `svg,pdf`. It comes with `tables.tex`.
        title: Of that figure and its tables.
        models: Report on these alone, in this order. Default: all.
    """
    return draft_analysis(Path(table), Path(out), watch, compare, headline, figures, title, models).write()


def draft_analysis(
    table: Path,
    out: Path,
    watch: str | Sequence[str],
    compare: str | Sequence[str],
    headline: str | None,
    figures: str | Sequence[str],
    title: str | None = None,
    models: str | Sequence[str] = (),
) -> Draft[Report]:
    if (out / "samples.csv").resolve() == table.resolve():
        raise TabiaError(f"{table}: the report would overwrite this table; give another --out")
    kinds = [watch] if isinstance(watch, str) else watch
    samples, doubts = read_samples(table, kinds, [models] if isinstance(models, str) else models)
    tally = Tally(samples)
    if headline is not None and (headline := column_name(headline)) not in tally.measures:
        raise TabiaError(
            f"--headline: the table has no measure {headline!r}; {suggest(headline, tally.measures)}"
        )
    asked = [compare] if isinstance(compare, str) else compare
    comparisons = [_comparison(given, tally.arms) for given in asked if given != "all"]
    comparisons = comparisons or [
        Comparison(baseline=before, arm=after) for before, after in pairwise(tally.arms)
    ]
    context = Context(
        kind="analyze",
        title=table.stem,
        provenance=Provenance.now(table.parent, digest(sorted(tally.label_of.items()))),
        comparisons=comparisons,
        headline=headline,
        watch=[{"type": kind} for kind in kinds],
        diagnostics=[warning("table", doubt) for doubt in doubts],
        ranks="all" in asked,
    )
    formats, report = figure_formats(figures, title), build_report(tally, context)
    if tally.included:
        # No gate needs the models whose calls failed, so they qualify this report and do not break it.
        told = [replace(one, code="left-out") if one.code == "broken" else one for one in report.diagnostics]
        report = replace(report, verdict="pass", faults=(), diagnostics=tuple(told))
    return draft_report(report, tally, claim(out, context.kind), figures=formats)
