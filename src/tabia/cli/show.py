from typing import Annotated

import typer

from tabia.cli.options import EvalPath


def show(
    path: EvalPath,
    arm: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this arm. May be repeated.")
    ] = None,
    position: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this position. May be repeated.")
    ] = None,
    diff: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="BASELINE ARM", help="Print only what differs between two arms."),
    ] = None,
) -> None:
    """Print the exact prompts."""
    from tabia import load_eval
    from tabia.commands.show import choose_positions, diff_lines, prompt_lines
    from tabia.text import printable

    eval = load_eval(path)
    positions = choose_positions(eval, position or ())
    if diff:
        lines = diff_lines(eval.arm(diff[0]), eval.arm(diff[1]), positions)
    else:
        lines = prompt_lines(list(map(eval.arm, arm)) if arm else eval.arms, positions)
    for line in lines:
        colour = {"+": "green", "-": "red", "@": "cyan"}.get(line[:1]) if diff else None
        typer.secho(printable(line), fg=colour, bold=line.startswith("=== "))
