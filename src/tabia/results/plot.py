"""The one plot, of panels of estimates, and a study's figure and tables for a paper."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product, zip_longest
from math import ceil
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, Any

import numpy as np

from tabia.errors import TabiaError, suggest
from tabia.results.blocks import TEMPLATES, Block, Mark, Panel, Plot
from tabia.results.palette import LIGHT
from tabia.stats.intervals import Estimate
from tabia.text import counted, excerpt, listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_PANELS = 4

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # an arm may be called `$5 or $10`
    "font.size": 10,
    "text.color": LIGHT.ink,
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "figure.labelsize": 8.5,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.12,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": LIGHT.muted,
    "axes.axisbelow": True,
    **{f"axes.spines.{side}": False for side in ("top", "right", "bottom", "left")},
    "grid.color": LIGHT.rule,
    "xtick.color": LIGHT.muted,
    "ytick.color": LIGHT.ink,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
}
# matplotlib's own font has no Chinese, Japanese or Korean. These come with Linux, macOS and Windows.
_WIDER_FONTS = ("Noto Sans CJK JP", "Hiragino Sans GB", "Arial Unicode MS", "Microsoft YaHei")
_DPI = 140
_LONGEST_SIDE_PIXELS = 8000


@contextmanager
def _canvas(path: Path, width: float, height: float, style: Mapping[Any, Any] = {}) -> Iterator["Figure"]:
    """A figure of that size in inches, saved when the block ends. Pass names through `text.excerpt`."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.font_manager import fontManager

    installed = set(fontManager.get_font_names())
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({**_STYLE, **style})
        matplotlib.rcParams["font.family"] = ["DejaVu Sans", *(f for f in _WIDER_FONTS if f in installed)]
        canvas = Figure(figsize=(width, height), layout="constrained")
        yield canvas
        canvas.savefig(path, dpi=min(_DPI, _LONGEST_SIDE_PIXELS / max(width, height)))


def draw(plot: Plot, path: Path) -> None:
    """Panels with the same rows stand side by side on one scale, and others below each other."""
    panels, note = plot.panels[:MOST_PANELS], plot.note
    if len(plot.panels) > MOST_PANELS:
        note += f"\nThe tables have {len(plot.panels) - MOST_PANELS} more than these {MOST_PANELS} panels."
    beside = len({tuple(mark.name for mark in panel.marks) for panel in panels}) == 1
    columns, stacked = (len(panels), panels[:1]) if beside else (1, panels)
    heights = [0.8 + _row_height(panel) * len(panel.marks) for panel in stacked]
    longest = max(len(line) for panel in panels for mark in panel.marks for line in _name(mark).split("\n"))
    width = 1 + 0.08 * longest + 4.2 * max(columns, 1.6)
    height = 1.1 + 0.15 * note.count("\n") + sum(heights)
    with _canvas(path, width, height) as canvas:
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


COLUMN_INCHES = 3.3
"""The width of one column in a paper of two."""
MOST_IN_A_COLUMN = 4
"""A table with more columns spans the page."""
_MARKERS = "osD^vPX"
_SMALL = {
    "font.size": 7,
    "figure.titlesize": 8,
    "axes.titlesize": 7,
    "figure.constrained_layout.h_pad": 0.03,
    "figure.constrained_layout.w_pad": 0.04,
}


@dataclass(frozen=True, kw_only=True)
class LabelPanel(Panel):
    """A study's headline measure on the positions of one label, with the estimates that a paper gives of it."""

    study: str
    subject: str
    label: str
    positions: int
    levels: Mapping[tuple[str, str], Estimate]
    """By model and arm. The mean comes last."""
    changes: Mapping[tuple[str, str], Estimate]
    """By comparison and model."""
    left_out: Sequence[str]

    @property
    def capitalised(self) -> str:
        return self.subject[0].upper() + self.subject[1:]


class Formats(list[str]):
    """Those to draw a paper's figure in."""

    title: str | None = None


def figure_formats(given: str | Sequence[str], title: str | None = None) -> Formats:
    """From `svg,pdf`, or a list."""
    names = [name.strip().lower() for name in (given.split(",") if isinstance(given, str) else given)]
    for name in filter(None, names):
        if name not in FORMATS:
            raise TabiaError(f"--figures: there is no format {name!r}; {suggest(name, FORMATS)}")
    formats = Formats(name for name in FORMATS if name in names)
    if title and not formats:
        raise TabiaError("--title names a paper's figure and tables; give --figures too")
    formats.title = title
    return formats


def write_figures(blocks: Sequence[Block], folder: Path, formats: Sequence[str]) -> None:
    for plot in (block for block in blocks if formats and isinstance(block, Plot)):
        paths = [(folder / plot.file).with_suffix(f".{format}") for format in formats]
        panels = [panel for panel in plot.panels if isinstance(panel, LabelPanel)]
        if not panels:
            for path in paths:
                draw(plot, path)
        elif panels[0].levels:
            title = formats.title if isinstance(formats, Formats) else None
            for path in paths:
                _draw_in_a_column(panels, title or panels[0].capitalised, path)
            (folder / TABLES).write_text(_to_latex(panels, title), encoding="utf-8")


def _models_and_arms(panel: LabelPanel) -> tuple[list[str], list[str]]:
    models, arms = (list(dict.fromkeys(names)) for names in zip(*panel.levels, strict=True))
    return models, arms


def _draw_in_a_column(panels: Sequence[LabelPanel], title: str, path: Path) -> None:
    """A row for each model, and two labels to a line. Arms differ in shape too, for print without colour."""
    (models, arms), scale = _models_and_arms(panels[0]), panels[0].scale
    columns, heading = min(len(panels), 2), wrap(excerpt(title, 160), 48)
    lines, legend = ceil(len(panels) / columns), ceil(len(arms) / 3)
    row_height = max(0.1 * len(arms) + 0.07, 0.25)
    height = 0.15 * (1 + len(heading) + legend) + lines * (0.5 + len(models) * row_height)
    with _canvas(path, COLUMN_INCHES, height, _SMALL) as canvas:
        grid = canvas.subplots(lines, columns, sharex=True, sharey=True, squeeze=False)
        for axes, panel in zip_longest(grid.flat, panels):
            if panel is None:
                axes.remove()
                continue
            for (row, model), (place, arm) in product(enumerate(models), enumerate(arms)):
                y = row + 0.75 * ((place + 0.5) / len(arms) - 0.5)
                _small_estimate(axes, y, panel.levels[model, arm], place, 1 if scale.graded else 100)
            for row in range(1, len(models)):
                axes.axhline(row - 0.5, color=LIGHT.rule, linewidth=0.6)
            axes.set_title(f"{excerpt(panel.label, 14)} ({panel.positions:,})")
            axes.set_xlabel(excerpt(scale.unit, 20) if scale.graded else "%")
            axes.locator_params(axis="x", nbins=4)
            axes.grid(axis="x", linewidth=0.4)
        names = ["\n".join(wrap(excerpt(model, 40), 20)) for model in models]
        grid[0, 0].set(yticks=range(len(models)), yticklabels=names, ylim=(len(models) - 0.5, -0.5))
        keys = [grid[0, 0].plot([], [], **_point(place))[0] for place in range(len(arms))]
        canvas.legend(keys, [excerpt(arm, 16) for arm in arms], loc="outside lower center", ncols=3)
        canvas.suptitle("\n".join(heading), x=0.01, ha="left")


def _point(place: int) -> dict[str, Any]:
    marker = _MARKERS[place % len(_MARKERS)]
    return {"marker": marker, "markersize": 3.4, "linestyle": "", "color": LIGHT.colour(place)}


def _small_estimate(axes: "Axes", y: float, found: Estimate, place: int, times: int) -> None:
    for interval, width in (found.ci, 0.6), (found.suite_ci, 1.6):
        if interval:
            ends = np.multiply(interval, times)
            axes.plot(ends, (y, y), color=LIGHT.colour(place), linewidth=width, solid_capstyle="butt")
    if found.value is not None:
        axes.plot(found.value * times, y, **_point(place))


def _to_latex(panels: Sequence[LabelPanel], title: str | None) -> str:
    first, scale = panels[0], panels[0].scale
    models, arms = _models_and_arms(first)
    of_levels, of_changes = ", in percent", ", in points"
    if scale.graded:
        of_levels = of_changes = f", in {scale.unit}" if scale.unit else ""
    notes = {found.caveat for panel in panels for found in panel.levels.values()} - {""}
    about = "".join(f" Note: {note}." for note in sorted(notes))
    if first.left_out:
        about += f" Left out for failed calls: {listed(list(first.left_out), 12)}."
    sizes = listed([counted(panel.positions, f"{panel.label} position") for panel in panels], 12)

    def change(found: Estimate | None) -> str:
        value = scale.number(found.value if found else None, signed=True)
        return f"{value} ({scale.span(found.ci, signed=True)})" if found and found.ci else value

    levels = [
        [model, *(scale.number(panel.levels[model, arm].value) for panel in panels for arm in arms)]
        for model in models
    ]
    compared = list(dict.fromkeys(key for panel in panels for key in panel.changes))
    changes: dict[str, list[list[str]]] = {name: [] for name, _ in compared}
    for name, model in sorted(compared, key=lambda key: models.index(key[1])):
        changes[name].append([model, *(change(panel.changes.get((name, model))) for panel in panels)])
    lead = f"{title.rstrip('. ')}. " if title else ""
    return TEMPLATES.get_template(TABLES).render(
        key=re.sub(r"[^a-z0-9]+", "-", first.study.lower()).strip("-") or "study",
        labels=[panel.label for panel in panels],
        arms=arms,
        levels=levels,
        levels_caption=f"{lead}{first.capitalised}{of_levels}, on {sizes}.{about}",
        changes=changes,
        changes_caption=f"{lead}Changes in {first.subject}{of_changes}, with 95% intervals for positions like these, "
        f"not corrected for their number.{about}",
        most=MOST_IN_A_COLUMN,
    )
