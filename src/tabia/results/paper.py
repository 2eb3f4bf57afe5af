"""A result's plots and tables in the forms that a paper takes: SVG, PDF and LaTeX."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from jinja2 import Environment, PackageLoader

from tabia.errors import TabiaError, suggest
from tabia.results.blocks import Block, Heading, Plot, Table
from tabia.results.plot import draw
from tabia.text import printable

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
