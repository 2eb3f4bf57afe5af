import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabia.cli.extract import LogFormat, MessagesKey, Tools
from tabia.errors import TabiaError

if TYPE_CHECKING:
    from tabia.commands.init.from_logs import Study

POSITIONS = 40


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")] = Path(),
    more_logs: Annotated[
        list[Path] | None, typer.Argument(metavar="LOG...", help="More logs, after the first of --logs.")
    ] = None,
    logs: Annotated[
        list[Path] | None, typer.Option("--logs", metavar="LOG", help="Make a study of this agent's logs.")
    ] = None,
    log_format: LogFormat = "decisions",
    tools: Tools = None,
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="ROUTE", help="The model to test. Default: the logged one."),
    ] = None,
    positions: Annotated[
        int, typer.Option("--positions", min=1, metavar="N", help="How many decisions to freeze.")
    ] = POSITIONS,
    messages_key: MessagesKey = None,
) -> None:
    """Make a study of an agent's logs, or copy the shipped ones.

    No file is overwritten.
    """
    from tabia.results.blocks import Paragraph, print_blocks

    if logs:
        from tabia.commands.init.from_logs import study_from_logs

        study = study_from_logs(
            folder,
            [*logs, *(more_logs or [])],
            log_format,
            positions=positions,
            tools=tools,
            model=model,
            messages_key=messages_key,
        )
        lines = _of_study(study)
    elif more_logs or tools or model or messages_key or (log_format, positions) != ("decisions", POSITIONS):
        raise TabiaError("without --logs, init takes only a folder; try: tabia init DIR --logs LOG...")
    else:
        lines = _copy_studies(folder)
    print_blocks(map(Paragraph, lines))


def _copy_studies(folder: Path) -> Iterator[str]:
    from tabia.commands.init import copy_studies
    from tabia.text import counted

    written, kept = copy_studies(folder)
    yield f"Copied {counted(len(written), 'file')} into {folder.resolve()}."
    yield from (f"Kept your own {path}." for path in kept)
    yield f"Next: tabia run {folder / 'evals' / 'liars-dice.yaml'}"


def _of_study(study: "Study") -> Iterator[str]:
    from tabia.commands.init.sizing import SAMPLES
    from tabia.text import counted, dollars

    choice, cost = study.choice, study.first_run
    frozen = counted(len(choice.positions), "position")
    yield f"Read {counted(choice.decisions, 'decision')}, and wrote a study of {frozen} to {study.eval.parent}."
    if choice.left_out:
        yield f"Left out: {'; '.join(f'{count:,} {why}' for why, count in choice.left_out.items())}."
    yield from study.warnings
    first_run = f"The first run draws {counted(cost.samples, 'sample')} from {cost.model}"
    if cost.problem:
        yield f"{first_run}. Edit eval.yaml before it, and give it a budget_usd if the model is paid: {cost.problem}."
    elif study.budget_usd:
        yield f"{first_run}, for about {dollars(cost.expected_usd)}; its budget_usd is {study.budget_usd}."
    else:
        yield f"{first_run}, at no cost."
    yield f"Each later edit draws at least {len(choice.positions) * SAMPLES.min:,}, and more where a gate is in doubt."
    yield f"Next: tabia run {shlex.quote(str(study.eval))}"
    yield "Then edit system.md or tools.json, and run it again. It fails if the agent stops doing what it did."
    yield (
        "Agreeing with a log is not being right. So label targets (where an action is an error) and controls (where "
        "it is reasonable) in suite.yaml next, and gate those too."
    )
