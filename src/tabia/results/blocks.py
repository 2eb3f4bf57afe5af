"""What a result shows: paragraphs, lists, tables and plots. None of their text is markup."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import rich.box
import rich.table
from jinja2 import Environment, PackageLoader, select_autoescape
from rich.console import Console
from rich.text import Text

from tabia.measures.measure import Scale
from tabia.results.palette import LIGHT
from tabia.stats.intervals import Estimate
from tabia.text import printable

INTERVALS = ("95% interval", "for these positions")
"""The headings of `ci` and `suite_ci`."""

Tone = Literal["plain", "strong", "quiet", "good", "bad", "unsure"]

_STYLES = {"plain": "", "strong": "bold", "quiet": "dim", "good": "green", "bad": "red", "unsure": "yellow"}
_BARS_IN_ASCII = str.maketrans("·░│━●", ".#|=o")
_MARKUP = re.compile(
    r"[\\`*\[\]<>|~&$#!@]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)](?= )|:(?=//)|(?<=www)\."
)
_IN_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"−": "$-$", "–": "--", "→": r"$\rightarrow$", "×": r"$\times$"}
)


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Line:
    """Text whose spaces are kept. Lines that follow each other form one listing."""

    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str | Paragraph]

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [Paragraph(item) if isinstance(item, str) else item for item in self.items]


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int = 1
    """How many columns, from the left, hold words. The rest hold figures and are set to the right."""


@dataclass(frozen=True)
class Diff:
    """Words that an edit took out, and those that it put in."""

    place: str
    """Such as `policy.md:12`."""
    removed: str
    added: str

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Each with its sign, `-` or `+`."""
        sides = ("-", self.removed), ("+", self.added)
        return [(sign, printable(line)) for sign, text in sides for line in text.splitlines()]


@dataclass(frozen=True)
class Mark:
    """A row of a plot. One without an estimate is a heading."""

    name: str
    estimate: Estimate | None = None
    colour: str = LIGHT.ink
    filled: bool = True
    dots: Sequence[float] = ()
    """Values to draw small, such as each position's."""
    note: str = ""


@dataclass(frozen=True)
class Panel:
    title: str
    marks: Sequence[Mark]
    scale: Scale = field(default_factory=Scale)
    of_changes: bool = False
    line: float | None = None
    """A value to draw a line at."""
    exact: bool = False
    """Whether its findings are about exactly these positions. Where one interval is shown, it is then that one."""


@dataclass(frozen=True)
class Plot:
    """Saved as `file`, and drawn in characters in the terminal if it is the first."""

    file: str
    title: str
    note: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Detail:
    """Blocks for the files alone."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Folded:
    """Blocks that open on a click. For Markdown alone."""

    title: str
    blocks: Sequence["Block"]


Block = Heading | Paragraph | Line | Bullets | Table | Diff | Plot | Detail | Folded


def by_model(headers: Sequence[str], rows: Sequence[Sequence[str]], names: int, *, alone: bool) -> Table:
    """Each row starts with its model. One that is `alone` needs no column."""
    if alone:
        return Table(headers, [row[1:] for row in rows], names)
    return Table(["model", *headers], rows, names + 1)


def section(title: str, items: Sequence[str | Paragraph]) -> list[Block]:
    return [Heading(title), Bullets(items)] if items else []


def in_brief(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not isinstance(block, Plot | Detail)]


def in_full(blocks: Iterable[Block]) -> list[Block]:
    return [one for block in blocks for one in (block.blocks if isinstance(block, Detail) else [block])]


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", printable(" ".join(text.split())))


def _in_latex(text: str) -> str:
    return printable(" ".join(text.split())).translate(_IN_LATEX)


TEMPLATES = Environment(
    loader=PackageLoader("tabia.results", "templates"),
    autoescape=select_autoescape(["xml"]),
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    finalize=lambda value: printable(str(value)),
)
"""Of Markdown, JUnit and LaTeX."""
TEMPLATES.filters.update(text=_escaped, latex=_in_latex)


def to_markdown(title: str, blocks: Iterable[Block], *, level: int = 1) -> str:
    """`level` is that of the title's heading."""
    return TEMPLATES.get_template("blocks.md").render(title=title, blocks=blocks, level=level)


def terminal() -> Console:
    console = Console(highlight=False)
    if not sys.stdout.isatty():  # a log or a pipe has no width to wrap to
        console.width = max(console.width, 10_000)
    return console


def print_blocks(blocks: Iterable[Block], console: Console | None = None) -> None:
    console = console or terminal()

    def text(words: str, tone: Tone = "plain") -> Text:
        if console.options.ascii_only:
            words = words.translate(_BARS_IN_ASCII)
        # A line break in a name must not start what looks like a line of ours.
        return Text(printable(words.replace("\n", " ")), _STYLES[tone])

    for block in blocks:
        if isinstance(block, Heading):
            console.print(Text("\n"), text(block.text, "strong"), sep="")
        elif isinstance(block, Paragraph):
            console.print(text(block.text, block.tone))
        elif isinstance(block, Line):
            console.print(text(block.text))
        elif isinstance(block, Bullets):
            for item in block.paragraphs:
                lines = text(item.text, item.tone).wrap(console, console.width - 2)
                console.print(Text("- ") + Text("\n  ").join(lines), soft_wrap=True)
        elif isinstance(block, Diff):
            console.print(text(block.place, "quiet"))
            for sign, line in block.lines:
                console.print(text(f"  {sign} {line}", "bad" if sign == "-" else "good"))
        elif isinstance(block, Table) and block.rows:
            table = rich.table.Table(
                box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
            )
            for index, header in enumerate(block.headers):
                table.add_column(
                    text(header), justify="left" if index < block.names else "right", overflow="fold"
                )
            for row in block.rows:
                table.add_row(*map(text, row))
            console.print(table)
