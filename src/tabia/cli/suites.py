"""The commands that make positions."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import tabia
from tabia.cli.options import (
    EngineCommand,
    EvalPath,
    LogFormat,
    Logs,
    MessagesKey,
    Nodes,
    Port,
    Tools,
    needing_the_web_extra,
    spinner,
)
from tabia.errors import TabiaError
from tabia.text import counted, listed, printable

if TYPE_CHECKING:
    from tabia.suites.extract import Extraction
    from tabia.web.label.app import Task

POSITIONS, ADDED = 200, 50

Where = Annotated[
    str | None, typer.Option("--where", metavar="EXPR", help="Take only the decisions for which this holds.")
]
AgentChoice = Annotated[
    str | None,
    typer.Option(
        "--agent", metavar="WHICH", help="One of several agents: its number, a tool, or words of its prompt."
    ),
]
Scrub = Annotated[
    str | None,
    typer.Option("--scrub", metavar="COMMAND", help="Replaces further personal data, by your own rules."),
]
NoScrub = Annotated[bool, typer.Option("--no-scrub", help="Keep personal data and secrets as they are.")]


def _scrubbing(command: str | None, off: bool) -> bool | str:
    if command and off:
        raise TabiaError("give either --scrub or --no-scrub")
    return command or not off


def record(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="What runs your agent.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The log to append to.")],
    upstream: Annotated[
        str | None, typer.Option(metavar="URL", help="Send the calls here. Default: to their providers.")
    ] = None,
) -> None:
    """Run a command, and log the model calls that it makes.

    Its exit code is the command's.
    """
    from tabia.own_code.record import record

    done = record(command, out, upstream)
    told = f"Recorded {counted(done.calls, 'call')} in {out}"
    told += f", of which {done.failed:,} failed." if done.failed else "."
    if done.fault:
        told += f" Others could not be written ({done.fault})."
    elif not done.calls:
        told += " The SDK must take its address from OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL."
    print(printable(told), file=sys.stderr)
    raise typer.Exit(done.exit_code or (TabiaError.exit_code if done.fault else 0))


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")] = Path(),
    more_logs: Annotated[
        list[Path] | None, typer.Argument(metavar="LOG...", help="More logs, after the first of --logs.")
    ] = None,
    logs: Annotated[
        list[Path] | None, typer.Option(metavar="LOG", help="Make a study of this agent's logs.")
    ] = None,
    log_format: LogFormat = None,
    command: Annotated[
        str | None,
        typer.Option(
            "--command",
            metavar="COMMAND",
            help="Test the request that this makes, and not a copy of the log's.",
        ),
    ] = None,
    tools: Tools = None,
    model: Annotated[
        str | None, typer.Option(metavar="ROUTE", help="The model to test. Default: the logged one.")
    ] = None,
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="The server that has that model.")
    ] = None,
    positions: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many decisions to freeze.")
    ] = POSITIONS,
    messages_key: MessagesKey = None,
    where: Where = None,
    agent: AgentChoice = None,
    scrub: Scrub = None,
    no_scrub: NoScrub = False,
    study: Annotated[
        str | None, typer.Option(metavar="NAME", help="Copy only this shipped study, such as liars-dice.")
    ] = None,
) -> None:
    """Make a study of an agent's logs, or copy the shipped ones.

    No file is overwritten.
    """
    from tabia.results.blocks import Paragraph, print_blocks

    of_logs = more_logs, log_format, tools, model, api_base, messages_key, where, agent, scrub, no_scrub
    if logs and not study:
        from tabia.suites.init.from_logs import Source, study_from_logs

        logs = [*logs, *(more_logs or [])]
        source = Source(logs, log_format, tools, messages_key, where, agent, _scrubbing(scrub, no_scrub))
        lines = study_from_logs(
            folder, source, positions=positions, model=model, api_base=api_base, command=command
        )
        lines.append(
            f"Next: commit it, edit the agent, and run: tabia run {shlex.quote(str(folder / 'eval.yaml'))}"
        )
    elif logs or any(of_logs) or command or positions != POSITIONS:
        raise TabiaError(
            "give either --logs, or only a folder and maybe --study; try: tabia init DIR --logs LOG..."
        )
    else:
        lines = list(_copy_studies(folder, study))
    print_blocks(map(Paragraph, lines))


def add(
    path: EvalPath,
    logs: Logs,
    never: Annotated[
        list[str] | None,
        typer.Option(
            "--never",
            metavar="PATTERN",
            help="Add an incident at which this must not be done: a type or JSON.",
        ),
    ] = None,
    must: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Add an incident at which this has to be done."),
    ] = None,
    positions: Annotated[int, typer.Option(min=1, metavar="N", help="The most to add.")] = ADDED,
    log_format: LogFormat = None,
    tools: Tools = None,
    messages_key: MessagesKey = None,
    where: Where = None,
    agent: AgentChoice = None,
    scrub: Scrub = None,
    no_scrub: NoScrub = False,
) -> None:
    """Add positions or an incident to an agent's study."""
    from tabia.results.blocks import Paragraph, print_blocks
    from tabia.suites.add import add_to_study
    from tabia.suites.init.from_logs import Source

    source = Source(logs, log_format, tools, messages_key, where, agent, _scrubbing(scrub, no_scrub))
    lines = add_to_study(path, source, positions=positions, never=never or (), must=must or ())
    print_blocks(map(Paragraph, lines))


def _copy_studies(folder: Path, study: str | None) -> Iterator[str]:
    from tabia.suites.init import copy_studies, eval_of

    written, kept = copy_studies(folder, study)
    yield f"Copied {counted(len(written), 'file')} into {folder.resolve()}."
    yield from (f"Kept your own {path}." for path in kept)
    yield f"Next: tabia run {folder / eval_of(study or 'liars-dice')}"


def extract(
    logs: Logs,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The suite to write.")],
    log_format: LogFormat = None,
    probe: Annotated[
        str | None, typer.Option(metavar="NAME", help="Label by a game's probe, or by `blunder`.")
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="EXPR", help="True where the watched action is an error.")
    ] = None,
    control: Annotated[str | None, typer.Option(metavar="EXPR", help="True where it is reasonable.")] = None,
    watch: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE", help="The watched action: a type or JSON. May be repeated."),
    ] = None,
    per_label: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Take a varied N of each label. Default: all.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed takes another N.")] = 0,
    no_messages: Annotated[
        bool,
        typer.Option("--no-messages", help="Leave out the logged prompt, for arms that write their own."),
    ] = False,
    keep_messages: Annotated[
        bool, typer.Option("--keep-messages", help="Keep the logged prompt even with --probe.")
    ] = False,
    append: Annotated[bool, typer.Option("--append", help="Add to the suite, and keep its edits.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the suite even if it was edited.")] = False,
    labeller: Annotated[
        str | None,
        typer.Option(metavar="COMMAND", help="Reads a decision a line, and prints its label and watch."),
    ] = None,
    tools: Tools = None,
    messages_key: MessagesKey = None,
    engine: EngineCommand = None,
    nodes: Nodes = None,
    where: Where = None,
    scrub: Scrub = None,
    no_scrub: NoScrub = False,
) -> None:
    """Make a suite of positions from logs.

    With no flag that labels, a decision has its line's own label, or is `unlabelled` for you to grade.
    """
    with spinner("Reading") as say:
        result = tabia.extract_positions(
            logs,
            log_format,
            out=out,
            probe=probe,
            target=target,
            control=control,
            watch=watch or (),
            per_label=per_label,
            seed=seed,
            messages=False if no_messages else keep_messages or None,
            append=append,
            force=force,
            tools=tools,
            labeller=labeller,
            messages_key=messages_key,
            engine=engine,
            nodes=nodes,
            where=where,
            scrub=_scrubbing(scrub, no_scrub),
            progress=say if engine or probe or labeller else None,
        )
    two_labels = bool(probe or target or control or (engine and not labeller))
    print(printable(_summary(result, out, append, two_labels)))
    for warning in result.warnings:
        print(printable(warning), file=sys.stderr)


def _summary(result: "Extraction", out: Path, append: bool, two_labels: bool) -> str:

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


def label(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A suite or, with --measure, an eval.")],
    measure: Annotated[
        str | None, typer.Option(metavar="NAME", help="Answer this measure's question, to check its judge.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With --measure: the folder that the run wrote.")
    ] = None,
    port: Port = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Label positions, or check a judge, in the browser."""
    with needing_the_web_extra("label"):
        from tabia.web.label.app import serve_task

    def announce(url: str) -> None:
        print(printable(f"Writing to {task.title} from {url} (Ctrl-C stops it)"), flush=True)
        if browser and sys.stdout.isatty():
            typer.launch(url)

    task = _task(file, measure, out)
    serve_task(task, port, announce)
    print(printable(task.summary))


def _task(file: Path, measure: str | None, out: Path | None) -> "Task":
    from tabia.files.documents import read_document

    document = read_document(file)
    if "arms" not in document.mapping():
        if measure or out:
            raise TabiaError(f"{document.name}: --measure and --out are for an eval, and this has no 'arms'")
        from tabia.web.label.suite import SuiteTask

        return SuiteTask(file)
    if not measure:
        raise TabiaError(
            f"{document.name}: this is an eval; give --measure NAME to check a judge, or name a suite to label it"
        )
    from tabia.suites.checking import Checking
    from tabia.web.label.samples import SamplesTask

    return SamplesTask(Checking(tabia.load_eval(file), measure, out))
