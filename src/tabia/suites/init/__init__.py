"""The studies that come with Tabia."""

import os
from collections.abc import Iterator
from pathlib import Path

from tabia.errors import TabiaError, suggest
from tabia.files.arms import load_arm
from tabia.files.documents import Document, read_document
from tabia.files.eval_file import EvalFile

FOLDERS = (
    "positions",
    "arms",
    "evals",
    "schemas",
    "examples/refund-agent",
    "examples/refund-policy",
    "examples/help-desk",
)
_POLICY = "examples/refund-policy/policy.yaml"


def _home() -> Path:
    """Inside the package when it came from a wheel; else the top of the checkout."""
    package = Path(__file__).resolve().parents[2]
    return package / "shipped" if (package / "shipped").is_dir() else package.parent.parent


def _evals() -> dict[str, Path]:
    files = [*_home().glob("evals/*.yaml"), _home() / _POLICY]
    return {file.stem if file.parent.name == "evals" else file.parent.name: file for file in sorted(files)}


def eval_of(study: str) -> Path:
    """From the top of the copy."""
    if study not in _evals():
        raise TabiaError(f"--study: there is no study {study!r}; {suggest(study, _evals())}")
    return _evals()[study].relative_to(_home())


def _files_of(study: str) -> Iterator[Path]:
    """Its eval, and all that this reads."""
    path = _home() / eval_of(study)
    if path.parent.name != "evals":
        yield from path.parent.rglob("*")
        return
    file, read = read_document(path).model(EvalFile), [path]

    def noting(source: Path) -> Document:
        read.append(source)
        return read_document(source)

    for entry in file.arms:
        load_arm(path.parent / entry.file, read=noting)
    read += [path.parent / name for name in file.positions]
    yield from (Path(os.path.normpath(one)) for one in read)


def copy_studies(folder: Path, study: str | None = None) -> tuple[list[Path], list[Path]]:
    """The files written, and those left as they were because the user has changed them."""
    written, kept = [], []
    files = _files_of(study) if study else (file for name in FOLDERS for file in (_home() / name).rglob("*"))
    for source in sorted({file for file in files if file.is_file() and file.suffix != ".pyc"}):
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
