"""The figures of a report's page, worked out and printed here so that its scripts only place them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from tabia.data import Data
from tabia.files.positions import Position
from tabia.measures.measure import Scale
from tabia.measures.tally import Side, Tally
from tabia.results.page.axis import Axis, axis_around
from tabia.results.page.chat import shown_chat
from tabia.results.page.content import plain
from tabia.results.report.explorer_samples import shown_reply
from tabia.results.report.rows import ChangeRow, Compared, LevelRow, MovedRow, Report, SwapRow
from tabia.stats.sums import Array, Sums, paired, position_means
from tabia.text import percent, printable

LEAST_REACH = 0.1
"""An axis of changes in rates goes at least this far each way, so that a small change looks small."""


@dataclass(frozen=True)
class Column:
    """Of the grid: one arm's figure at each position, or one comparison's."""

    model: str
    measure: str
    key: str
    """What an address sorts by: `rate:` and the arm, or `change:` and the comparison."""
    figures: list[tuple[float, str, str]]
    """The distinct ones from the lowest, each with its text and a note on its samples."""
    at: list[int]
    """For each position, which of them it has, or -1."""


def pair_title(baseline_model: str, baseline: str, model: str, arm: str) -> str:
    return f"{baseline} → {arm}" if baseline_model == model else f"{baseline_model} {baseline} → {arm}"


def _title(row: ChangeRow | Compared) -> str:
    return pair_title(row.baseline_model, row.baseline, row.model, row.arm)


def grid_columns(report: Report, tally: Tally) -> Iterator[Column]:
    def sums(model: str, arm: str, measure: str) -> Sums:
        return tally.sums(Side(tally.members(model), arm), measure)

    for model, (measure, scale) in product(report.models_in_order, report.scales.items()):
        for arm in tally.arms:
            own = sums(model, arm, measure)
            yield _column(
                (model, measure, f"rate:{arm}"), position_means(own), scale.level, _notes(own, scale)
            )
        pairs = {_title(row): row for row in report.differences if row.model == model}
        for title, row in pairs.items():
            sides = paired(sums(row.baseline_model, row.baseline, measure), sums(model, row.arm, measure))
            before, after = map(position_means, sides)
            yield _column(
                (model, measure, f"change:{title}"), after - before, _signed(scale), [""] * len(after)
            )


def _signed(scale: Scale) -> Callable[[float], str]:
    return lambda value: scale.number(value, signed=True)


def _notes(sums: Sums, scale: Scale) -> list[str]:
    """What each position's figure is made of. A mean of models has no one count."""
    if len(sums.n) != 1:
        return [""] * sums.n.shape[1]
    notes = []
    for at, (total, n) in enumerate(zip(sums.total[0].tolist(), sums.n[0].tolist(), strict=True)):
        if sums.exact is not None and sums.exact[0, at]:
            notes.append("exact")
        elif scale.graded or (sums.left_out is not None and sums.left_out[0, at]):
            notes.append(f"of {n:.0f}")  # its scores are not a count
        else:
            notes.append(f"{total:.0f}/{n:.0f}")
    return notes


def _column(
    names: tuple[str, str, str], values: Array, text: Callable[[float], str], notes: Sequence[str]
) -> Column:
    known = np.flatnonzero(~np.isnan(values))
    texts = {value: printable(text(value)) for value in np.unique(values[known]).tolist()}
    figures: list[tuple[float, str, str]] = []
    numbers: dict[tuple[str, str], int] = {}
    at, listed = [-1] * len(values), values.tolist()
    for position in sorted(known.tolist(), key=listed.__getitem__):
        said = texts[listed[position]], notes[position]
        if said not in numbers:
            numbers[said] = len(figures)
            figures.append((float(f"{listed[position]:.4g}"), *said))
        at[position] = numbers[said]
    model, measure, key = plain(names)
    return Column(model, measure, key, figures, at)


def estimates(report: Report, columns: Sequence[Column]) -> dict[str, list[Data]]:
    """The levels and the changes, each in a chart for each measure and tag."""
    models = report.models_in_order
    return {
        "levels": _charts([row for row in report.levels if row.model in models], report, columns),
        "changes": _charts([row for row in report.differences if row.model in models], report, columns),
    }


def _charts(rows: Sequence[LevelRow | ChangeRow], report: Report, columns: Sequence[Column]) -> list[Data]:
    charts = defaultdict(list)
    for row in rows:
        charts[row.measure, row.tag].append(row)
    return [
        {
            "measure": measure,
            "tag": tag or "",
            "axis": _axis(own, report.scales[measure], columns),
            "rows": [_estimate(row, report.scales[measure]) for row in own],
        }
        for (measure, tag), own in charts.items()
    ]


def _axis(rows: Sequence[LevelRow | ChangeRow], scale: Scale, columns: Sequence[Column]) -> Axis:
    drawn = [end for row in rows for end in (row.value or 0, *(row.ci or ()), *(row.suite_ci or ()))]
    if isinstance(rows[0], ChangeRow):
        reach = max(LEAST_REACH, *map(abs, drawn))
        return axis_around(drawn if scale.graded else [-reach, reach], scale, of_changes=True)
    own = (one for one in columns if one.measure == rows[0].measure and one.key.startswith("rate:"))
    dots = [figure[0] for one in own for figure in (*one.figures[:1], *one.figures[-1:])]
    return axis_around([*drawn, *dots] if scale.graded else [1], scale)


def _estimate(row: LevelRow | ChangeRow, scale: Scale) -> Data:
    signed = isinstance(row, ChangeRow)
    intervals = {"ci": row.ci, "suite_ci": row.suite_ci}
    said = {
        name: scale.span(ends, signed=signed) if ends else "no interval" for name, ends in intervals.items()
    }
    shown = {
        "model": row.model,
        "arm": row.arm,
        "label": row.label,
        "value": row.value,
        "judge": row.judge,
        **intervals,
    }
    if isinstance(row, ChangeRow):
        return shown | {"title": _title(row), "said": said | {"value": scale.number(row.value, signed=True)}}
    said["value"] = scale.level(row.value)
    return shown | {"positions": row.positions, "outcomes": _outcomes(row.outcomes), "said": said}


def _outcomes(counts: Mapping[str, float]) -> list[tuple[str, str]]:
    """Each kind that there is, with how many. Chances are not whole replies, so they are given as shares."""
    total, whole = sum(counts.values()), all(float(count).is_integer() for count in counts.values())
    return [
        (name, f"{count:,.0f} {name}" if whole else f"{percent(count / total)} {name}")
        for name, count in counts.items()
        if count
    ]


def instead(report: Report, tally: Tally, positions: Mapping[str, Position]) -> list[Data]:
    """For each finding, in their order: the actions given up for others, and the positions that moved most."""
    found: dict[tuple[str, str, str], Data] = {}
    rows: list[MovedRow | SwapRow] = [*report.moved, *report.swaps]
    for row in rows:
        about = {"model": row.model, "title": _title(row), "label": row.label, "swaps": [], "moved": []}
        one = found.setdefault((row.model, _title(row), row.label), about)
        if isinstance(row, SwapRow):
            one["swaps"].append((row.given_up, row.taken, row.share, percent(row.share)))
        else:
            one["moved"].append(_moved(row, report, tally, positions.get(row.position)))
    return list(found.values())


def _moved(row: MovedRow, report: Report, tally: Tally, position: Position | None) -> Data:
    sides = (row.baseline, row.baseline_reply, row.before), (row.arm, row.reply, row.after)
    return {
        "position": row.position,
        "last_turn": shown_chat(position.messages[-1:] if position and position.messages else []),
        "sides": [
            {
                "model": reply.model,
                "arm": arm,
                "level": report.scales[report.headline].level(level),
                "outcome": reply.outcome,
                "reply": shown_reply(tally.samples, reply.row),
            }
            for arm, reply, level in sides
        ],
    }
