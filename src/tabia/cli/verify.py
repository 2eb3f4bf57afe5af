from pathlib import Path
from typing import Annotated

import typer


def verify(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Saved matches, or folders of them.", show_default=False),
    ],
) -> None:
    """Replay saved matches through the rules. Names the first move that does not hold."""
    from tabia.commands.verify import verify_matches
    from tabia.text import counted, printable

    checks = verify_matches(paths)
    faulty = [check for check in checks if check.fault]
    for check in faulty:
        print(printable(f"{check.file}: {check.fault}"))
    held = [check for check in checks if not check.fault]
    moves = counted(sum(check.moves for check in held), "move")
    print(f"{len(held):,} of {counted(len(checks), 'match', 'matches')} verified ({moves}).")
    raise typer.Exit(1 if faulty else 0)
