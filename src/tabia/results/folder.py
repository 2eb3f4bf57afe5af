"""A report folder, which holds the report of one kind of command."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tabia.errors import TabiaError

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
    if kind_in(folder := _place(folder, kind)) == kind:
        with writing(folder):
            for name in ("junit.xml", "summary.md", "report.html", "report.md", "report.json"):
                (folder / name).unlink(missing_ok=True)
