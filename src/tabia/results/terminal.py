"""A result in the terminal: one screen of it, with its intervals drawn in characters, or its tables too."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from rich.cells import cell_len, set_cell_size
from rich.console import Console

from tabia.gates.sentences import allowed
from tabia.gates.verdict import GateRow
from tabia.results.blocks import (
    Block,
    Heading,
    Mark,
    Panel,
    Paragraph,
    Plot,
    Tone,
    in_brief,
    print_blocks,
    terminal,
)
from tabia.results.order import TONES, Item, Part, fit, in_order, opening, parts, passing
from tabia.results.result import Result
from tabia.stats.intervals import Estimate
from tabia.stats.sums import YES_OR_NO, Interval
from tabia.text import counted, dollars, excerpt, listed

WIDTH = 21
WIDEST_NAME = 32
MOST_ROWS = 4
"""So many rows of a plot are shown together or not at all."""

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
    if gate.verdict == "broken" or gate.interval is None:
        brief = "; ".join(filter(None, [gate.brief, gate.unusable_in and gate.hint]))
        return [Paragraph(f"{name}: {brief if gate.kind == 'bounds' else gate.reason}", TONES[gate.verdict])]
    scale, signed = gate.scale, gate.is_change
    low, high = _around([gate.min, gate.max, *gate.interval])
    axis = low - (high - low) / 10, high + (high - low) / 10
    band = axis[0] if gate.min is None else gate.min, axis[1] if gate.max is None else gate.max
    if gate.verdict != "pass" and band[0] <= gate.interval[0] and gate.interval[1] <= band[1]:
        # Something other than this interval stopped it, and the bar would be taken for a pass.
        return [Paragraph(f"{name}: {gate.reason}", TONES[gate.verdict])]
    value = scale.change(gate.value) if signed else scale.level(gate.value)
    figures = f"{value}{' at worst' if gate.each else ''} ({scale.span(gate.interval, signed=signed)})"
    drawn = bar(gate.value, gate.interval, axis, band=band)
    return [
        Paragraph(f"{name}: {gate.hint}" if gate.hint else name, TONES[gate.verdict]),
        Paragraph(f"  {drawn} {figures}; {BAND} {allowed(gate, scale)}"),
    ]


def plot_as_bars(plot: Plot) -> Iterator[Item]:
    panels = [_first_group(panel) for panel in plot.panels]
    names = [name for one in panels for name in (one.title, *(f"  {mark.name}" for mark in one.marks))]
    width = min(max(map(cell_len, names), default=0), WIDEST_NAME)
    top: list[Block] = [Heading(plot.title)]
    for panel in panels:
        axis = _axis(panel)
        top += _lines(excerpt(panel.title), width, _header(panel, axis), "quiet")
        rows = [_lines(f"  {excerpt(mark.name)}", width, _row(panel, mark, axis)) for mark in panel.marks]
        for start in range(0, len(rows), MOST_ROWS):
            yield [*top, *(line for row in rows[start : start + MOST_ROWS] for line in row)]
            top = []


def _first_group(panel: Panel) -> Panel:
    """Where rows stand under headings, those under the first, such as the mean of the models. If each has one, all."""
    if not panel.marks or panel.marks[0].estimate:
        return panel
    headings, rows = panel.marks[::2], panel.marks[1::2]
    if len(headings) == len(rows) > 1 and _estimates(panel) == [row.estimate for row in rows]:
        return replace(
            panel, marks=[replace(row, name=top.name) for top, row in zip(headings, rows, strict=True)]
        )
    heading, *rest = panel.marks
    marks = list(takewhile(lambda mark: mark.estimate, rest))
    title = panel.title if len(marks) == len(rest) else f"{panel.title} · {heading.name}"
    return replace(panel, title=title, marks=marks)


def _lines(name: str, width: int, rest: str, tone: Tone = "plain") -> list[Block]:
    """A name that is too long has a line to itself, as names that are cut may read the same."""
    if cell_len(name) > width:
        return [Paragraph(name, tone), *_lines("", width, rest, tone)]
    return [Paragraph(f"{set_cell_size(name, width)} {rest}".rstrip(), tone)]


def _estimates(panel: Panel) -> list[Estimate]:
    return [mark.estimate for mark in panel.marks if mark.estimate]


def _interval(panel: Panel, found: Estimate) -> Interval | None:
    """The one that findings quote."""
    return found.suite_ci if panel.exact else found.ci or found.suite_ci


def _number(panel: Panel, value: float | None) -> str:
    return panel.scale.number(value, signed=True) if panel.of_changes else panel.scale.level(value)


def _widest_number(panel: Panel) -> int:
    return max((len(_number(panel, found.value)) for found in _estimates(panel)), default=0)


def _axis(panel: Panel) -> Interval:
    if not panel.of_changes and not panel.scale.graded:
        return YES_OR_NO
    # A very wide interval far down, which may not be shown, must not squeeze the first rows.
    ends = [end for found in _estimates(panel)[:MOST_ROWS] for end in _interval(panel, found) or ()]
    return _around([*ends, *(found.value for found in _estimates(panel)), panel.line])


def _header(panel: Panel, axis: Interval) -> str:
    low, high = (_number(panel, end).replace(".0%", "%") for end in axis)
    shown = [found for found in _estimates(panel) if _interval(panel, found)]
    general = not panel.exact and all(found.ci for found in shown)
    holds = "95% interval" if general else "95%, these positions"
    return f"{low} {high.rjust(WIDTH - len(low) - 1)} {' ' * _widest_number(panel)}  {holds if shown else ''}"


def _row(panel: Panel, mark: Mark, axis: Interval) -> str:
    found = mark.estimate or Estimate(None)
    interval, number = _interval(panel, found), _number(panel, found.value).rjust(_widest_number(panel))
    span = panel.scale.span(interval, signed=panel.of_changes) if interval else ""
    return f"{bar(found.value, interval, axis, line=panel.line)} {number}  {span}  {mark.note}"


LEAST_LINES = 24
"""A pane that is smaller scrolls."""


def _where(result: Result) -> Paragraph:
    samples = "Done, " if result.scored is None else f"{counted(len(result.scored), 'sample')}, "
    calls = counted(result.calls, "model call") if result.calls else "no model call"
    cost = f" for {dollars(result.spent_usd)}" if result.spent_usd else ""
    if result.saved_usd > 0:
        cost += f", with {dollars(result.saved_usd)} saved by prompt caches"
    return Paragraph(f"{samples}{calls} made now{cost}. Report: {result.page}")


def _height(console: Console, blocks: Sequence[Block]) -> int:
    with console.capture() as captured:
        print_blocks(blocks, console)
    return captured.get().count("\n")


def _closing(result: Result, missed: list[str]) -> list[Block]:
    more = f"--verbose adds {listed([*missed, 'the tables'])}."
    return [Paragraph(""), Paragraph(more, "unsure" if missed else "quiet"), _where(result)]


def one_screen(result: Result, console: Console) -> list[Block]:
    gate_item = partial(gate_with_bar, with_model=len({gate.model for gate in result.judged}) > 1)
    plot = next((block for block in result.blocks if isinstance(block, Plot)), None)
    wanted = [
        *parts(result, gate_item),
        Part("", list(plot_as_bars(plot)) if plot else [in_brief(result.blocks)], share=1),
        Part("What changed instead", [item[:1] for item in result.instead]),
        passing(result, gate_item),
    ]
    first, size = opening(result) or [Paragraph(result.heading, "strong")], partial(_height, console)
    # The closing is at its longest when all is left out. One line is kept for the shell's prompt.
    room = max(console.height, LEAST_LINES) - 1 - size([*first, *_closing(result, fit(wanted, 0, size)[1])])
    kept, missed = fit(wanted, room, size)
    return [*first, *(block for part in kept for block in part.blocks), *_closing(result, missed)]


def print_in_terminal(result: Result, *, verbose: bool) -> None:
    console = terminal()
    if verbose:
        blocks = [Heading(result.heading), *in_order(result), *in_brief(result.blocks), Paragraph("")]
        print_blocks([*blocks, *opening(result), _where(result)], console)
    else:
        print_blocks(one_screen(result, console), console)
