"""The colours of every plot and page."""

from dataclasses import dataclass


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
