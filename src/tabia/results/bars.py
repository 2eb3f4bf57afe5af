"""Intervals drawn in characters: a gate against what it allows, and the rows of a plot."""

from collections.abc import Iterator, Sequence
from itertools import chain

from rich.cells import cell_len, set_cell_size

from tabia.gates.sentences import allowed
from tabia.gates.verdict import GateRow
from tabia.results.blocks import Block, Heading, Mark, Panel, Paragraph, Plot, Tone
from tabia.results.order import TONES, Item
from tabia.stats.sums import Interval
from tabia.text import excerpt

WIDTH = 21
WIDEST_NAME = 32
MOST_ROWS = 4
"""Rows of a plot under one heading are shown together, up to so many."""

TRACK, BAND, LINE, SPAN, DOT = "·", "░", "│", "━", "●"


def bar(
    value: float | None,
    interval: Interval | None,
    axis: Interval,
    *,
    band: Interval | None = None,
    line: float | None = None,
) -> str:
    """`░░░░░░░··━━━●━━·`: the band that is allowed, and the value in its interval."""
    cells = [TRACK] * WIDTH
    for glyph, ends in ((BAND, band), (SPAN, interval), (LINE, (line, line)), (DOT, (value, value))):
        if ends and ends[0] is not None and ends[1] is not None:
            first, last = _cell(ends[0], axis), _cell(ends[1], axis)
            cells[first : last + 1] = glyph * (last + 1 - first)
    return "".join(cells)


def _cell(value: float, axis: Interval) -> int:
    return round((WIDTH - 1) * min(max((value - axis[0]) / ((axis[1] - axis[0]) or 1), 0), 1))


def _around(values: Sequence[float | None]) -> Interval:
    known = [value for value in values if value is not None]
    return min([0, *known]), max([0, *known])


def gate_with_bar(gate: GateRow, *, with_model: bool) -> Item:
    whose = f" [{gate.model}]" if with_model else ""
    name = f"{gate.standing} {gate.name}{whose}"
    if gate.verdict == "broken" or gate.interval is None:  # a bar could be taken for a pass
        return [Paragraph(f"{name}: {gate.brief}", TONES[gate.verdict])]
    scale, signed = gate.scale, gate.is_change
    low, high = _around([gate.min, gate.max, *gate.interval])
    axis = low - (high - low) / 10, high + (high - low) / 10
    band = axis[0] if gate.min is None else gate.min, axis[1] if gate.max is None else gate.max
    value = scale.change(gate.value) if signed else scale.level(gate.value)
    figures = f"{value}{' at worst' if gate.each else ''} ({scale.span(gate.interval, signed=signed)})"
    drawn = bar(gate.value, gate.interval, axis, band=band)
    return [
        Paragraph(f"{name}: {gate.hint}" if gate.hint else name, TONES[gate.verdict]),
        Paragraph(f"  {drawn} {figures}; {BAND} {allowed(gate, scale)}"),
    ]


def plot_as_bars(plot: Plot) -> Iterator[Item]:
    names = [
        name
        for panel in plot.panels
        for name in (panel.title, *(f"  {m.name}" for m in panel.marks if m.estimate))
    ]
    width = min(max(map(cell_len, names), default=0), WIDEST_NAME)
    title: list[Block] = [Heading(plot.title)]
    for item in chain.from_iterable(_panel(panel, width) for panel in plot.panels):
        yield [*title, *item]
        title = []


def _row(name: str, width: int, rest: str) -> str:
    """A name that is too long has a line to itself, as names that are cut may read the same."""
    if cell_len(name) > width:
        return f"{name}\n{' ' * width} {rest}"
    return f"{set_cell_size(name, width)} {rest}"


def _panel(panel: Panel, width: int) -> Iterator[Item]:
    scale, signed = panel.scale, panel.of_changes

    def interval_of(mark: Mark) -> Interval | None:
        found = mark.estimate
        return found and (found.suite_ci if panel.exact else found.ci or found.suite_ci)

    def number(value: float | None) -> str:
        return scale.number(value, signed=True) if signed else scale.level(value)

    def lines(name: str, rest: str, tone: Tone = "plain") -> list[Block]:
        return [Paragraph(line.rstrip(), tone) for line in _row(name, width, rest).split("\n")]

    values = [mark.estimate.value for mark in panel.marks if mark.estimate]
    ends = [end for mark in panel.marks for end in interval_of(mark) or ()]
    axis = _around([*values, *ends, panel.line]) if signed or scale.graded else (0, 1)
    low, high = (number(end).replace(".0%", "%") for end in axis)
    wide = max(map(len, map(number, values)), default=0)
    general = not panel.exact and all(
        mark.estimate.ci for mark in panel.marks if mark.estimate and interval_of(mark)
    )
    holds = "" if not ends else "95% interval" if general else "95%, these positions"
    item = lines(excerpt(panel.title), f"{low} {high:>{WIDTH - len(low) - 1}} {'':{wide}}  {holds}", "quiet")
    headed, rows = sum(mark.estimate is None for mark in panel.marks) > 1, 0
    for mark in panel.marks:
        if rows == MOST_ROWS or (rows and mark.estimate is None):
            yield item
            item, rows = [], 0
        if mark.estimate is not None:
            value, interval = mark.estimate.value, interval_of(mark)
            span = scale.span(interval, signed=signed) if interval else ""
            drawn = bar(value, interval, axis, line=panel.line)
            item += lines(f"  {excerpt(mark.name)}", f"{drawn} {number(value):>{wide}}  {span}  {mark.note}")
            rows += 1
        elif headed:
            item.append(Paragraph(f" {mark.name}", "quiet"))
    yield item
