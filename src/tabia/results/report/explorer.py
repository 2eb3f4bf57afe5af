"""What a report's page needs to lead from each figure to the replies behind it. The figures are worked out and
printed here, so that its scripts only place them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from tabia.data import Data
from tabia.files.eval_file import MEAN
from tabia.files.positions import Position
from tabia.gates.sentences import allowed
from tabia.gates.verdict import GateRow
from tabia.measures.measure import Scale
from tabia.measures.samples import OUTCOMES
from tabia.measures.tally import Side, Tally
from tabia.models.protocol import Request
from tabia.results.history import Point
from tabia.results.page.chat import shown_chat
from tabia.results.report.explorer_samples import page_samples, shown_reply
from tabia.results.report.figures import names_of, title_of
from tabia.results.report.rows import ChangeRow, LevelRow, MovedRow, Report, SwapRow
from tabia.results.result import plain
from tabia.stats.sums import Array, Sums, paired, position_means
from tabia.text import percent, printable

LEAST_REACH = 0.1
"""An axis of changes in rates goes at least this far each way, so that a small change looks small."""


@dataclass(frozen=True)
class Axis:
    """The scale along which the page draws figures."""

    ticks: list[tuple[float, str]]
    """Round values, each with its name. The first and the last are the ends."""

    def place(self, value: float) -> float:
        """In percent of the way from the lower end."""
        low, high = self.ticks[0][0], self.ticks[-1][0]
        return round(100 * (value - low) / (high - low), 2)


def _axis_around(values: Iterable[float | None], scale: Scale, *, of_changes: bool = False) -> Axis:
    """One that takes in zero and these values."""
    from matplotlib.ticker import MaxNLocator

    def name(tick: float) -> str:
        number = scale.number(tick, signed=of_changes).removesuffix(".0")
        return f"{number}%" if tick and not (scale.graded or of_changes) else number

    known = [0.0, *(value for value in values if value is not None)]
    low, high = (min(known), max(known)) if any(known) else (0, 1)
    ticks = MaxNLocator(4, steps=[1, 2, 2.5, 3, 5, 10]).tick_values(low, high)
    return Axis([(float(tick), name(float(tick))) for tick in ticks])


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


def grid_columns(report: Report, tally: Tally) -> Iterator[Column]:
    def sums(model: str, arm: str, measure: str) -> Sums:
        return tally.sums(Side(tally.members(model), arm), measure)

    for model, (measure, scale) in product(report.models_in_order, report.scales.items()):
        for arm in tally.arms:
            own = sums(model, arm, measure)
            names = model, measure, f"rate:{arm}"
            yield _column(names, position_means(own), scale.level, _notes(own, scale))
        pairs = {title_of(row): row for row in report.differences if row.model == model}
        for title, row in pairs.items():
            sides = paired(sums(row.baseline_model, row.baseline, measure), sums(model, row.arm, measure))
            before, after = map(position_means, sides)
            names, signed = (model, measure, f"change:{title}"), partial(scale.number, signed=True)
            yield _column(names, after - before, signed, [""] * len(after))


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


def _charts(rows: Sequence[LevelRow | ChangeRow], report: Report, columns: Sequence[Column]) -> list[Data]:
    """One for each measure and tag."""
    charts, models = defaultdict(list), report.shown_models
    for row in rows:
        if row.model in models:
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
        return _axis_around(drawn if scale.graded else [-reach, reach], scale, of_changes=True)
    own = (one for one in columns if one.measure == rows[0].measure and one.key.startswith("rate:"))
    dots = [figure[0] for one in own for figure in (*one.figures[:1], *one.figures[-1:])]
    return _axis_around([*drawn, *dots] if scale.graded else [1], scale)


def _estimate(row: LevelRow | ChangeRow, scale: Scale) -> Data:
    signed = isinstance(row, ChangeRow)
    said = {"value": scale.number(row.value, signed=True) if signed else scale.level(row.value)}
    for name, ends in ("ci", row.ci), ("suite_ci", row.suite_ci):
        said[name] = scale.span(ends, signed=signed) if ends else "no interval"
    shown = {key: getattr(row, key) for key in ("model", "arm", "label", "value", "judge", "ci", "suite_ci")}
    if isinstance(row, ChangeRow):
        return shown | {"said": said, "title": title_of(row)}
    return shown | {"said": said, "positions": row.positions, "outcomes": _outcomes(row.outcomes)}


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
        about = {"model": row.model, "title": title_of(row), "label": row.label, "swaps": [], "moved": []}
        one = found.setdefault((row.model, title_of(row), row.label), about)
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


Keys = dict[str, str]
"""Of an address in the page. `address.js` says what each means."""

_COUNT = re.compile(
    rf"\d[\d,.]* (?:(?P<outcome>{'|'.join(OUTCOMES)})|that .+? could not be worked out for)(?=[,) ])"
)
_TOTAL = re.compile(r"\d[\d,.]* of the [\d,.]+ samples?")


@dataclass(frozen=True)
class ShownGate:
    row: GateRow
    leads_to: Keys
    reason: list[tuple[str, Keys | None]]
    """In pieces, of which some are links."""
    grid: Data
    """What the grid shows when the gate is picked."""
    allowed: str
    axis: Axis
    history: Sequence[Point]
    history_axis: Axis

    def figure(self, value: float | None) -> str:
        if self.row.is_change and value is not None:
            return self.row.scale.change(value)
        return self.row.scale.level(value)


def shown_gates(report: Report) -> list[ShownGate]:
    """The worst first, and those that block before those that do not."""
    histories = dict(zip(map(id, report.gates), report.history, strict=False))
    ordered = [*report.blocking_gates, *report.other_gates]
    return [_shown(gate, place, report, histories.get(id(gate), ())) for place, gate in enumerate(ordered)]


def _shown(gate: GateRow, place: int, report: Report, history: Sequence[Point]) -> ShownGate:
    scale, model = gate.scale, gate.model
    if model == MEAN and MEAN not in report.shown_models:
        model = report.models_in_order[0]
    columns = [(model, f"rate:{gate.arm}")]
    if gate.is_change:
        names = names_of(gate, model)
        columns = [
            (names.baseline_model, f"rate:{names.baseline}"),
            *columns,
            (model, f"change:{names.title}"),
        ]
    grid = {"measure": gate.measure, "only": model, "tag": gate.tag or ""}
    # A broken gate's grid starts with the positions that it names, which may have no figure to sort by.
    sort = "" if gate.verdict == "broken" else f"{'-' if _worse_is_higher(gate) else ''}{columns[-1][1]}"
    to_grid = grid | {"gate": str(place), "sort": sort, "at": "positions"}
    unusable = list(_unusable_links(gate))
    links = unusable or list(_position_links(gate, model))
    about = {key: getattr(gate, key) for key in ("name", "verdict", "brief", "label", "positions")}
    return ShownGate(
        row=gate,
        leads_to=unusable[0][1] if unusable else to_grid,
        reason=list(_pieces(gate.reason, links)),
        grid=grid | about | {"columns": columns, "arm": gate.arm, "too_low": not _worse_is_higher(gate)},
        allowed=allowed(gate, scale),
        axis=_gate_axis([gate], scale, gate.is_change),
        history=history,
        history_axis=_gate_axis(history, scale, gate.is_change),
    )


def _worse_is_higher(gate: GateRow) -> bool:
    if gate.min is None or gate.max is None:
        return gate.min is None
    return (gate.value or 0) >= (gate.min + gate.max) / 2


def _gate_axis(points: Sequence[GateRow | Point], scale: Scale, of_changes: bool) -> Axis:
    drawn = (end for one in points for end in (one.min, one.max, one.value, *(one.interval or ())))
    return _axis_around(drawn, scale, of_changes=of_changes)


def _unusable_links(gate: GateRow) -> Iterator[tuple[tuple[int, int], Keys]]:
    """All of its unusable replies, and then each count of one kind."""
    if not gate.unusable_in or not (total := _TOTAL.search(gate.reason)):
        return
    model, arm = gate.unusable_in
    side = {
        "view": "replies",
        "model": model,
        "arm": arm,
        "label": gate.label or "",
        "tagged": gate.tag or "",
        "by": gate.measure,
    }
    counts = list(_COUNT.finditer(gate.reason, total.end()))
    kinds = [count["outcome"] or "unscored" for count in counts]
    yield total.span(), side | {"outcome": ",".join(kinds)}
    for count, kind in zip(counts, kinds, strict=True):
        yield count.span(), side | {"outcome": kind}


def _position_links(gate: GateRow, model: str) -> Iterator[tuple[tuple[int, int], Keys]]:
    """Only where a name stands in a list, so that a position called `1` or `target` is not found elsewhere."""
    for position in gate.positions:
        listed = re.finditer(
            rf"(?:\bat|\band|[,;]) ({re.escape(position)})(?= \(| and |[,;] |\.$)", gate.reason
        )
        for found in listed:
            yield found.span(1), {"position": position, "model": model, "arm": gate.arm, "by": gate.measure}


def _pieces(text: str, links: Sequence[tuple[tuple[int, int], Keys]]) -> Iterator[tuple[str, Keys | None]]:
    done = 0
    for (start, end), keys in sorted(links, key=lambda link: link[0]):
        if start >= done:
            yield from ((text[done:start], None), (text[start:end], keys))
            done = end
    yield text[done:], None


def explorer(
    report: Report, tally: Tally, positions: Mapping[str, Position], prompt: Callable[[str], Request] | None
) -> Data:
    columns, gates = list(grid_columns(report, tally)), shown_gates(report)
    figures = {
        "models": report.models_in_order,
        "included": tally.included,
        "labels": tally.labels,
        "outcomes": OUTCOMES,
        "from_table": not positions,
        "judged": [name for name, measure in tally.measures.items() if measure.judge],
        "weighed": list(tally.table["model"].iloc[list(tally.samples.weighed)].unique()),
        "headline": report.headline,
        "measures": [(name, words, report.scales[name]) for name, words in report.measures.items()],
        "gates": [gate.grid for gate in gates],
        "instead": instead(report, tally, positions),
        "levels": _charts(report.levels, report, columns),
        "changes": _charts(report.differences, report, columns),
    }
    return {
        "arms": tally.arms,
        "samples": page_samples(report, tally, positions, prompt),
        "outcomes": OUTCOMES,
        "drawn": Counter(map(tuple, tally.table[["model", "arm", "outcome"]].to_numpy())),
        "gates": gates,
        "figures": plain(figures) | {"columns": [vars(column) for column in columns]},
    }
