import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabia.cli.engine import EngineCommand, Nodes

if TYPE_CHECKING:
    from tabia.commands.extract import Extraction

Logs = Annotated[list[Path], typer.Argument(metavar="LOG...", help="Logs to read.", show_default=False)]
LogFormat = Annotated[
    str,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help="decisions, calls (or openai), conversations, langfuse, otel, inspect, tabia, kai, game-arena, "
        "mtga, pgn, puzzles, or a plug-in's.",
    ),
]
MessagesKey = Annotated[
    str | None,
    typer.Option(
        "--messages-key", metavar="KEY", help="Where each conversation has its list. Default: messages."
    ),
]
Tools = Annotated[
    Path | None, typer.Option("--tools", metavar="FILE", help="The tools on offer, where the log names none.")
]


def extract(
    logs: Logs,
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The suite to write.")],
    log_format: LogFormat = "decisions",
    probe: Annotated[
        str | None, typer.Option("--probe", metavar="NAME", help="Label by a game's probe, or by `blunder`.")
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
    labeller: Annotated[
        str | None,
        typer.Option(
            "--labeller", metavar="COMMAND", help="Reads a decision a line, and prints its label and watch."
        ),
    ] = None,
    tools: Tools = None,
    messages_key: MessagesKey = None,
    engine: EngineCommand = None,
    nodes: Nodes = None,
) -> None:
    """Make a suite of positions from logs.

    With no flag that labels, a decision has its line's own label, or is `unlabelled` for you to grade.
    """
    from rich.console import Console
    from rich.text import Text

    from tabia import extract_positions
    from tabia.text import printable

    with Console(stderr=True).status("Reading") as status:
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
            tools=tools,
            labeller=labeller,
            messages_key=messages_key,
            engine=engine,
            nodes=nodes,
            progress=(lambda line: status.update(Text(printable(line))))
            if engine or probe or labeller
            else None,
        )
    two_labels = bool(probe or target or control or (engine and not labeller))
    print(printable(_summary(result, out, append, two_labels)))
    for warning in result.warnings:
        print(printable(warning), file=sys.stderr)


def _summary(result: "Extraction", out: Path, append: bool, two_labels: bool) -> str:
    from tabia.text import counted, listed

    def by_label(counts: dict[str, int]) -> str:
        nouns = {"target": "target", "control": "control"}
        return listed([counted(n, nouns.get(label, f"{label} position")) for label, n in counts.items()])

    left_out = {
        "with no state or messages in the log": result.empty,
        "neither a target nor a control" if two_labels else "that the labeller passed over": result.unmatched,
        "twin of another" if result.twins == 1 else "twins of others": result.twins,
        "both a target and a control" if two_labels else "graded in two ways": result.conflicts,
        "extracted before": result.known,
    }
    lines = [f"Read {counted(result.decisions, 'decision')} and found {by_label(result.found)}."]
    if any(left_out.values()):
        lines.append(f"Left out: {'; '.join(f'{n:,} {why}' for why, n in left_out.items() if n)}.")
    lines.append(f"{'Added' if append else 'Wrote'} {by_label(result.written)} to {out}.")
    if result.tools:
        lines.append(f"The logged tools are in {result.tools}; name that file in an arm's `tools:`.")
    return "\n".join(lines)
