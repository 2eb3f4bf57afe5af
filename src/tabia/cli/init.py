from pathlib import Path
from typing import Annotated

import typer


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put them.")] = Path(),
) -> None:
    """Copy the shipped studies into a folder. No file is overwritten."""
    from tabia.commands.init import copy_studies
    from tabia.results.blocks import Paragraph, print_blocks
    from tabia.text import counted

    written, kept = copy_studies(folder)
    lines = [
        f"Copied {counted(len(written), 'file')} into {folder.resolve()}.",
        *(f"Kept your own {path}." for path in kept),
        f"Next: tabia run {folder / 'evals' / 'liars-dice.yaml'}",
    ]
    print_blocks(map(Paragraph, lines))
