"""The commands that find faults with no call."""

from typing import Annotated

import typer

import tabia
from tabia.cli.options import EngineCommand, EvalPath, Json, LogFormat, Logs, Nodes


def lint(eval_path: EvalPath, as_json: Json = False) -> None:
    """Find faults in an eval's prompts, with no model call.

    It runs the arms' commands, such as `capture`. Exits 1 if there is a finding that no arm waives.
    """
    from tabia.checks.lint import lint_eval
    from tabia.results.writer import print_without_report

    result = lint_eval(tabia.load_eval(eval_path))
    print_without_report(result, as_json=as_json)
    raise typer.Exit(result.exit_code)


def audit(
    logs: Logs,
    log_format: LogFormat = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only this player's decisions.")] = None,
    figures: Annotated[
        str | None, typer.Option(metavar="REGEX", help="What a figure is. Default: 3/3, +1/+1 or $12.50.")
    ] = None,
    probe: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Count each player's errors by a probe, or by `blunder`."),
    ] = None,
    engine: EngineCommand = None,
    nodes: Nodes = None,
    as_json: Json = False,
) -> None:
    """Find a harness's faults in its logged decisions."""
    from tabia.results.writer import print_without_report

    found = tabia.audit_logs(
        logs, log_format, player=player, figures=figures, probe=probe, engine=engine, nodes=nodes
    )
    print_without_report(found, as_json=as_json)
