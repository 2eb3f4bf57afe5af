"""A result in the terminal: one screen of it or, if asked, its tables too."""

from collections.abc import Sequence
from functools import partial

from rich.console import Console

from tabia.results.bars import gate_with_bar, plot_as_bars
from tabia.results.blocks import Block, Heading, Paragraph, Plot, in_brief, print_blocks, terminal
from tabia.results.order import Part, fit, in_order, opening, parts, passing
from tabia.results.result import Result
from tabia.text import counted, dollars, listed

LEAST_LINES = 24
"""A pane that is smaller scrolls."""


def _where(result: Result) -> Paragraph:
    samples = "Done, " if result.scored is None else f"{counted(len(result.scored), 'sample')}, "
    calls = counted(result.calls, "model call") if result.calls else "no model call"
    cost = f" for {dollars(result.spent_usd)}" if result.spent_usd else ""
    if result.saved_usd > 0:
        cost += f", with {dollars(result.saved_usd)} saved by prompt caches"
    return Paragraph(f"{samples}{calls} made now{cost}. Report: {result.page}")


def _lines(console: Console, blocks: Sequence[Block]) -> int:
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
    first, size = opening(result) or [Paragraph(result.title, "strong")], partial(_lines, console)
    # The closing is at its longest when all is left out. One line is kept for the shell's prompt.
    room = max(console.height, LEAST_LINES) - 1 - size([*first, *_closing(result, fit(wanted, 0, size)[1])])
    kept, missed = fit(wanted, room, size)
    return [*first, *(block for part in kept for block in part.blocks), *_closing(result, missed)]


def print_in_terminal(result: Result, *, verbose: bool) -> None:
    console = terminal()
    if verbose:
        blocks = [Heading(result.title), *in_order(result), *in_brief(result.blocks), Paragraph("")]
        print_blocks([*blocks, *opening(result), _where(result)], console)
    else:
        print_blocks(one_screen(result, console), console)
