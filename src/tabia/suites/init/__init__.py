"""The studies that come with Tabia."""

from pathlib import Path

from tabia.errors import TabiaError

FOLDERS = ("positions", "arms", "evals", "schemas", "examples/refund-agent", "examples/refund-policy")


def _home() -> Path:
    """Inside the package when it came from a wheel; else the top of the checkout."""
    package = Path(__file__).parents[2]
    return package / "shipped" if (package / "shipped").is_dir() else package.parent.parent


def copy_studies(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files written, and those left as they were because the user has changed them."""
    written, kept = [], []
    files = (file for name in FOLDERS for file in (_home() / name).rglob("*"))
    for source in sorted(file for file in files if file.is_file() and file.suffix != ".pyc"):
        copy = folder / source.relative_to(_home())
        try:
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(source.read_bytes())
                written.append(copy)
            elif copy.read_bytes() != source.read_bytes():
                kept.append(copy)
        except OSError as error:
            raise TabiaError(f"{error.filename}: {error.strerror}") from None
    return written, kept
