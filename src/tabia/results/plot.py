"""The one plot, of panels of estimates, and the same plots and tables for a paper."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from jinja2 import Environment, PackageLoader

from tabia.errors import TabiaError, suggest
from tabia.results.blocks import Block, Heading, Mark, Panel, Plot, Table
from tabia.results.palette import LIGHT, figure
from tabia.text import excerpt, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PANELS = 4


def draw(plot: Plot, path: Path) -> None:
    """Panels with the same rows stand side by side on one scale, and others below each other."""
    panels, note = plot.panels[:MOST_PANELS], plot.note
    if len(plot.panels) > MOST_PANELS:
        note += f"\nThe tables have {len(plot.panels) - MOST_PANELS} more than these {MOST_PANELS} panels."
    beside = len({tuple(mark.name for mark in panel.marks) for panel in panels}) == 1
    columns, stacked = (len(panels), panels[:1]) if beside else (1, panels)
    heights = [0.8 + _row_height(panel) * len(panel.marks) for panel in stacked]
    longest = max(len(line) for panel in panels for mark in panel.marks for line in _name(mark).split("\n"))
    with figure(
        path, 1 + 0.08 * longest + 4.2 * max(columns, 1.6), 1.1 + 0.15 * note.count("\n") + sum(heights)
    ) as canvas:
        grid = canvas.subplots(len(stacked), columns, sharey=beside, squeeze=False, height_ratios=heights)
        for axes, panel in zip(grid.flat, panels, strict=True):
            _frame(axes, panel, panels if beside else [panel])
            for y, mark in enumerate(panel.marks):
                _estimate(axes, y, mark, panel)
        for axes, panel in zip(grid[:, 0], stacked, strict=True):
            _names(axes, panel.marks)
        canvas.suptitle(excerpt(plot.title, 40 + 25 * columns), x=0.01, ha="left")
        canvas.supxlabel(note, x=0.01, ha="left", color=LIGHT.muted)


def _name(mark: Mark) -> str:
    return "\n".join(excerpt(line, 44) for line in mark.name.split("\n")) if mark.estimate else ""


def _row_height(panel: Panel) -> float:
    return 0.17 * (1 + max(mark.name.count("\n") + 1 + bool(mark.note) for mark in panel.marks))


def _frame(axes: "Axes", panel: Panel, alike: Sequence[Panel]) -> None:
    scale = panel.scale
    if scale.graded or panel.of_changes:
        low, high = _extent(alike)
        ticks = axes.xaxis.get_major_locator()
        ticks.set_params(nbins=5)  # type: ignore[call-arg]
        places = [tick for tick in ticks.tick_values(low, high) if low <= tick <= high]
        axes.set_xticks(
            places, [scale.number(tick, signed=panel.of_changes).removesuffix(".0") for tick in places]
        )
        axes.set_xlabel(excerpt(scale.unit, 30) if scale.graded else "points")
    else:
        low, high = 0, 1
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "25%", "50%", "75%", "100%"])
    axes.set_xlim(low - 0.03 * (high - low), high + 0.25 * (high - low))  # the last fifth holds the figures
    axes.set_ylim(len(panel.marks) - 0.4, -0.6)
    axes.set_title(excerpt(panel.title, 60))
    axes.grid(axis="x")
    if panel.line is not None:
        axes.axvline(panel.line, color=LIGHT.ink, linewidth=0.8, linestyle=":")


def _extent(panels: Sequence[Panel]) -> tuple[float, float]:
    """From 0, and wide enough for all that is drawn."""
    drawn = [0.0, *(panel.line or 0 for panel in panels)]
    for mark in (mark for panel in panels for mark in panel.marks):
        if found := mark.estimate:
            drawn += [found.value or 0, *(found.ci or ()), *(found.suite_ci or ()), *mark.dots]
    return min(drawn), max(drawn) if any(drawn) else 1


def _estimate(axes: "Axes", y: int, mark: Mark, panel: Panel) -> None:
    if (found := mark.estimate) is None:
        return
    scale, colour, right = panel.scale, mark.colour, axes.get_yaxis_transform()
    said = scale.number(found.value, signed=panel.of_changes)
    if not (scale.graded or panel.of_changes):
        said = scale.level(found.value)
    axes.text(0.98, y, said, transform=right, ha="right", va="center", in_layout=False)
    if mark.note:
        note = axes.text(0.98, y + 0.36, mark.note, transform=right, ha="right", va="center")
        note.set(color=LIGHT.bad, fontsize=8, in_layout=False)
    # Steps of the golden ratio spread equal values evenly, and the same way every time.
    spread = ((np.arange(len(mark.dots)) * 0.618034 + 0.25) % 1 - 0.5) * 0.66
    alpha = 0.45 if len(mark.dots) <= 100 else 0.15
    axes.plot(
        sorted(mark.dots), y + spread, "o", color=colour, markersize=3.6, alpha=alpha, markeredgewidth=0
    )
    for interval, width in (found.ci, 1.4), (found.suite_ci, 4.5):
        if interval:
            axes.plot(interval, (y, y), color=colour, linewidth=width, solid_capstyle="butt")
    if found.value is not None:
        face, edge = (colour, LIGHT.card) if mark.filled else (LIGHT.card, colour)
        axes.plot(found.value, y, "o", markersize=9, markerfacecolor=face, markeredgecolor=edge)


def _names(axes: "Axes", marks: Sequence[Mark]) -> None:
    rows = {y: _name(mark) for y, mark in enumerate(marks) if mark.estimate}
    axes.set_yticks(list(rows), list(rows.values()))
    ground = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
    for y, mark in enumerate(marks):
        if mark.estimate is None:
            heading = axes.text(0, y + 0.08, excerpt(mark.name, 100), transform=axes.get_yaxis_transform())
            heading.set(
                va="center", color=mark.colour, bbox=ground, weight="bold", fontsize=9.5, in_layout=False
            )
    axes.set_zorder(1)  # a long heading runs on over the next panel


FORMATS = ("svg", "pdf")
TABLES = "tables.tex"

_IN_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"−": "$-$", "–": "--", "→": r"$\rightarrow$", "×": r"$\times$"}
)


def figure_formats(given: str | Sequence[str]) -> list[str]:
    """From `svg,pdf`, or a list."""
    names = [name.strip().lower() for name in (given.split(",") if isinstance(given, str) else given)]
    for name in filter(None, names):
        if name not in FORMATS:
            raise TabiaError(f"--figures: there is no format {name!r}; {suggest(name, FORMATS)}")
    return [name for name in FORMATS if name in names]


def write_figures(blocks: Sequence[Block], folder: Path, formats: Sequence[str]) -> None:
    for plot, format in product((block for block in blocks if isinstance(block, Plot)), formats):
        draw(plot, (folder / plot.file).with_suffix(f".{format}"))
    if formats:
        (folder / TABLES).write_text(_to_latex(blocks), encoding="utf-8")


def _captioned(blocks: Sequence[Block]) -> Iterator[tuple[str, Table]]:
    caption = ""
    for block in blocks:
        if isinstance(block, Heading):
            caption = block.text
        elif isinstance(block, Table) and block.rows:
            yield caption, block


def _to_latex(blocks: Sequence[Block]) -> str:
    markup = Environment(loader=PackageLoader("tabia.results", "templates"), trim_blocks=True)
    markup.filters["text"] = lambda text: printable(" ".join(text.split())).translate(_IN_LATEX)
    return markup.get_template(TABLES).render(tables=_captioned(blocks))
