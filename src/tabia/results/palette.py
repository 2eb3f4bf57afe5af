"""The colours of every plot and page, and the canvas that every plot is drawn on."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Theme:
    paper: str
    """The background."""
    card: str
    ink: str
    muted: str
    """Text that matters less."""
    rule: str
    """Borders and grid lines."""
    accent: str
    good: str
    bad: str
    unsure: str
    series: tuple[str, ...]
    """For arms and players, in order: Okabe and Ito's hues, which the colour-blind can tell apart."""

    def colour(self, index: int) -> str:
        return self.series[index % len(self.series)]


LIGHT = Theme(
    paper="#f7f6f2",
    card="#ffffff",
    ink="#1d2229",
    muted="#5c6570",
    rule="#e2e0d9",
    accent="#00639c",
    good="#00705a",
    bad="#b04400",
    unsure="#7d5c00",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b6b6b"),
)
DARK = Theme(
    paper="#14171b",
    card="#1c2026",
    ink="#e9e7e2",
    muted="#9da6b1",
    rule="#313740",
    accent="#6cbdf0",
    good="#4fd0a8",
    bad="#ff9a5c",
    unsure="#e8c455",
    series=("#3f9fdc", "#e69f00", "#1fb88b", "#db8cb8", "#9bd4f5", "#f07a28", "#a8a8a8"),
)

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
def figure(path: Path, width: float, height: float, style: Mapping[Any, Any] = {}) -> Iterator["Figure"]:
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
