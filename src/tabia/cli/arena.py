"""The commands for whole matches."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer

import tabia
from tabia.cli.options import Budget, Port, Verbose, needing_the_web_extra, spinner
from tabia.text import counted, printable


def _settings(flag: str, pairs: list[str] | None) -> dict[str, Any]:
    """`KEY=VALUE` pairs. A value is JSON, or else text."""
    settings = {}
    for pair in pairs or ():
        key, equals, value = map(str.strip, pair.partition("="))
        if not (key and equals):
            raise typer.BadParameter(f"write {pair!r} as KEY=VALUE", param_hint=flag)
        try:
            settings[key] = json.loads(value, parse_constant=str)
        except ValueError:
            settings[key] = value
    return settings


def play(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME",
            help="A game with full rules, such as chess or openspiel:NAME.",
            show_default=False,
        ),
    ],
    players: Annotated[
        list[str],
        typer.Option(
            "--player",
            metavar="PLAYER",
            help="A bot such as search:4, MODEL@ARM.yaml, or a player file. Give two.",
        ),
    ],
    games: Annotated[int, typer.Option(min=1, metavar="N", help="Matches to play.")] = 20,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder. Default: reports/<game>-matches.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the game's chance and the bots'.")] = 0,
    rule: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="A rule option. May be repeated.")
    ] = None,
    sampling: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="A setting for the models. May be repeated.")
    ] = None,
    budget: Budget = None,
    concurrency: Annotated[int, typer.Option(min=1, metavar="N", help="Matches at once.")] = 16,
    verbose: Verbose = False,
) -> None:
    """Play and record whole matches. A stopped run goes on."""
    from tabia.results.writer import print_result

    folder = out or Path("reports", re.sub(r"[^\w.-]+", "-", game).rstrip("-") + "-matches")
    with spinner("Starting") as say:
        report = tabia.play_matches(
            game,
            players,
            out=folder,
            games=games,
            seed=seed,
            rules=_settings("--rule", rule),
            sampling=_settings("--sampling", sampling),
            budget=budget,
            concurrency=concurrency,
            progress=say,
        )
    print_result(report, verbose=verbose)
    raise typer.Exit(report.exit_code)


def verify(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Saved matches, or folders of them.", show_default=False),
    ],
) -> None:
    """Replay saved matches through the rules. Names the first move that does not hold."""
    checks = tabia.verify_matches(paths)
    faulty = [check for check in checks if check.fault]
    for check in faulty:
        print(printable(f"{check.file}: {check.fault}"))
    held = [check for check in checks if not check.fault]
    moves = counted(sum(check.moves for check in held), "move")
    print(f"{len(held):,} of {counted(len(checks), 'match', 'matches')} verified ({moves}).")
    raise typer.Exit(1 if faulty else 0)


def serve(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where the reports and matches are.")
    ] = Path(),
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any other lets the network read your prompts.")
    ] = "127.0.0.1",
    port: Port = 8377,
) -> None:
    """Browse reports, replay matches, play the bot."""
    with needing_the_web_extra("serve"):
        from tabia.web.app import serve_folder

    serve_folder(folder, host, port)
