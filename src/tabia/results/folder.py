"""A report folder, which holds the report of one kind of command."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tabia.errors import TabiaError

_VERDICTS = ("junit.xml", "summary.md", "report.html", "report.md", "report.json")
_TELLING_KEYS = {"effects": "ablate", "finds": "hunt", "matches": "play"}


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Makes the folder, and explains whatever cannot be written there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise TabiaError(f"{error.filename or folder}: cannot write the report: {error.strerror}") from None


def kind_in(folder: Path) -> str | None:
    """The kind of the report that is there. Those of release 1.0 do not say it, but their keys do."""
    try:
        report = json.loads((folder / "report.json").read_bytes())
        told = report.get("kind") or next(
            (kind for key, kind in _TELLING_KEYS.items() if key in report), None
        )
        return str(told or ("analyze" if report["models"][0]["ledger_usd"] is None else "run"))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _place(folder: Path, kind: str) -> Path:
    while kind_in(folder) not in (None, kind):
        folder /= kind
    return folder


def claim(folder: Path, kind: str) -> Path:
    """Where a report of this kind goes: there or, if another kind is there, in a folder of its own inside.

    It is made now, so that one that cannot be made is found before anything is paid for.
    """
    with writing(folder := _place(folder, kind)):
        return folder


def withdraw_verdict(folder: Path, kind: str) -> None:
    """Removes the files that give an earlier verdict, lest it be taken for that of a run which never reaches one."""
    if kind_in(folder := _place(folder, kind)) == kind or _has_summary(folder):
        with writing(folder):
            for name in _VERDICTS:
                (folder / name).unlink(missing_ok=True)


def _has_summary(folder: Path) -> bool:
    """Tells Tabia's files from the user's own, where `report.json` is torn or gone."""
    try:
        return (folder / "summary.md").read_bytes().startswith(b"### Tabia")
    except OSError:
        return False


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """Gives a place to write a report in. Its files reach the folder only once all of them are whole."""
    with writing(folder), TemporaryDirectory(dir=folder, prefix=".draft-") as name:
        draft = Path(name)
        try:
            yield draft
        except OSError as error:
            raise OSError(error.errno, error.strerror) from None  # without the draft's name
        files = [file.relative_to(draft) for file in draft.rglob("*") if file.is_file()]
        try:
            for file in files:
                (folder / file).parent.mkdir(exist_ok=True)
                (draft / file).replace(folder / file)
        except OSError as error:
            for verdict in _VERDICTS:
                with suppress(OSError):
                    (folder / verdict).unlink()
            raise OSError(error.errno, error.strerror, error.filename2 or error.filename) from None
