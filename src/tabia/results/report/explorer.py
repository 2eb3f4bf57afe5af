"""What a report's page needs to lead from each figure to the replies behind it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tabia.data import Data
from tabia.files.eval_file import MEAN
from tabia.files.positions import Position
from tabia.gates.sentences import allowed
from tabia.gates.verdict import GateRow
from tabia.measures.measure import Scale
from tabia.measures.samples import OUTCOMES
from tabia.measures.tally import Tally
from tabia.models.protocol import Request
from tabia.results.history import Point
from tabia.results.page.axis import Axis, axis_around
from tabia.results.page.content import plain
from tabia.results.report.explorer_figures import estimates, grid_columns, instead, pair_title
from tabia.results.report.explorer_samples import page_samples
from tabia.results.report.rows import Report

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
        return (
            self.row.scale.change(value)
            if self.row.is_change and value is not None
            else self.row.scale.level(value)
        )


def shown_gates(report: Report) -> list[ShownGate]:
    """The worst first, and those that block before those that do not."""
    numbers = {id(gate): number for number, gate in enumerate(report.gates)}
    ordered = [*report.blocking_gates, *report.other_gates]
    return [
        _shown(gate, place, report, report.history[numbers[id(gate)]] if report.history else ())
        for place, gate in enumerate(ordered)
    ]


def _shown(gate: GateRow, place: int, report: Report, history: Sequence[Point]) -> ShownGate:
    scale, model = gate.scale, gate.model
    if model == MEAN and MEAN not in report.shown_models:
        model = report.models_in_order[0]
    columns = [(model, f"rate:{gate.arm}")]
    if gate.is_change:
        baseline = gate.baseline_model or model, gate.baseline or gate.arm
        change = model, f"change:{pair_title(*baseline, model, gate.arm)}"
        columns = [(baseline[0], f"rate:{baseline[1]}"), *columns, change]
    grid = {"measure": gate.measure, "only": model, "tag": gate.tag or ""}
    # A broken gate's grid starts with the positions that it names, which may have no figure to sort by.
    sort = "" if gate.verdict == "broken" else f"{'-' if _worse_is_higher(gate) else ''}{columns[-1][1]}"
    unusable = list(_unusable_links(gate))
    links = unusable or list(_position_links(gate, model))
    about = {key: getattr(gate, key) for key in ("name", "verdict", "brief", "label", "positions")}
    return ShownGate(
        row=gate,
        leads_to=unusable[0][1]
        if unusable
        else {**grid, "gate": str(place), "sort": sort, "at": "positions"},
        reason=list(_pieces(gate.reason, links)),
        grid=grid | about | {"columns": columns},
        allowed=allowed(gate, scale),
        axis=_axis([gate], scale, gate.is_change),
        history=history,
        history_axis=_axis(history, scale, gate.is_change),
    )


def _worse_is_higher(gate: GateRow) -> bool:
    if gate.min is None or gate.max is None:
        return gate.min is None
    return (gate.value or 0) >= (gate.min + gate.max) / 2


def _axis(points: Sequence[GateRow | Point], scale: Scale, of_changes: bool) -> Axis:
    drawn = (end for one in points for end in (one.min, one.max, one.value, *(one.interval or ())))
    return axis_around(drawn, scale, of_changes=of_changes)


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
    }
    side["by"] = gate.measure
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
        **estimates(report, columns),
    }
    return {
        "arms": tally.arms,
        "samples": page_samples(report, tally, positions, prompt),
        "outcomes": OUTCOMES,
        "drawn": Counter(map(tuple, tally.table[["model", "arm", "outcome"]].to_numpy())),
        "gates": gates,
        "figures": plain(figures) | {"columns": [vars(column) for column in columns]},
    }
