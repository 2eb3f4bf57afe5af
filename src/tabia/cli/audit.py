from typing import Annotated

import typer

from tabia.cli.extract import LogFormat, Logs
from tabia.cli.options import Json


def audit(
    logs: Logs,
    log_format: LogFormat = "decisions",
    player: Annotated[
        str | None, typer.Option("--player", metavar="NAME", help="Only this player's decisions.")
    ] = None,
    figures: Annotated[
        str | None,
        typer.Option("--figures", metavar="REGEX", help="What a figure is. Default: 3/3, +1/+1 or $12.50."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find a harness's faults in its logged decisions."""
    from tabia import audit_logs
    from tabia.results.writer import print_without_report

    print_without_report(audit_logs(logs, log_format, player=player, figures=figures), as_json=as_json)
