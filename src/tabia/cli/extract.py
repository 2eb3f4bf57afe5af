import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tabia.commands.extract import Extraction

Logs = Annotated[list[Path], typer.Argument(metavar="LOG...", help="Logs to read.", show_default=False)]
LogFormat = Annotated[
    str,
    typer.Option(
        "--from", metavar="FORMAT", help="decisions, openai, tabia, kai, game-arena, mtga, or a plug-in's."
    ),
]


def extract(
    logs: Logs,
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The suite to write.")],
    log_format: LogFormat = "decisions",
    probe: Annotated[
        str | None, typer.Option("--probe", metavar="NAME", help="Label by a game's probe.")
    ] = None,
    target: Annotated[
        str | None,
        typer.Option("--target", metavar="EXPR", help="True where the watched action is an error."),
    ] = None,
    control: Annotated[
        str | None, typer.Option("--control", metavar="EXPR", help="True where it is reasonable.")
    ] = None,
    watch: Annotated[
        list[str] | None,
        typer.Option("--watch", metavar="TYPE", help="The watched action: a type or JSON. May be repeated."),
    ] = None,
    per_label: Annotated[
        int | None,
        typer.Option("--per-label", min=1, metavar="N", help="Take a varied N of each label. Default: all."),
    ] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="Another seed takes another N.")] = 0,
    no_messages: Annotated[
        bool,
        typer.Option("--no-messages", help="Leave out the logged prompt, for arms that write their own."),
    ] = False,
    append: Annotated[bool, typer.Option("--append", help="Add to the suite, and keep its edits.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the suite even if it was edited.")] = False,
) -> None:
    """Make a suite of positions from logs.

    With neither --probe nor --target and --control, every decision is written as `unlabelled`, for you to grade.
    """
    from tabia import extract_positions
    from tabia.text import printable

    result = extract_positions(
        logs,
        log_format,
        out=out,
        probe=probe,
        target=target,
        control=control,
        watch=watch or (),
        per_label=per_label,
        seed=seed,
        messages=not no_messages,
        append=append,
        force=force,
    )
    print(printable(_summary(result, out, append)))
    for warning in result.warnings:
        print(printable(warning), file=sys.stderr)


def _summary(result: "Extraction", out: Path, append: bool) -> str:
    from tabia.text import counted, listed

    def by_label(counts: dict[str, int]) -> str:
        nouns = {"unlabelled": "unlabelled position"}
        return listed([counted(count, nouns.get(label, label)) for label, count in counts.items()])

    left_out = {
        "with no state or messages in the log": result.empty,
        "neither a target nor a control": result.unmatched,
        "twin of another" if result.twins == 1 else "twins of others": result.twins,
        "both a target and a control": result.conflicts,
        "extracted before": result.known,
    }
    lines = [f"Read {counted(result.decisions, 'decision')} and found {by_label(result.found)}."]
    if any(left_out.values()):
        lines.append(f"Left out: {'; '.join(f'{n:,} {why}' for why, n in left_out.items() if n)}.")
    lines.append(f"{'Added' if append else 'Wrote'} {by_label(result.written)} to {out}.")
    if result.tools:
        lines.append(f"The logged tools are in {result.tools}; name that file in an arm's `tools:`.")
    return "\n".join(lines)
