"""The folder that is served: which of its files may be seen, and what reports and matches it holds."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tabia.errors import TabiaError
from tabia.results.writer import kind_in

REPORT_FILES = {
    "report.html": "text/html",
    "report.md": "text/plain",
    "report.json": "application/json",
    "summary.md": "text/plain",
    "ranking.png": "image/png",
    "rates.png": "image/png",
    "results.png": "image/png",
    "effects.png": "image/png",
    "finds.png": "image/png",
    "samples.csv": "text/csv",
    "junit.xml": "text/plain",
}
"""With their media types. No other file is ever sent as it is, so neither is a ledger, a key or an eval."""

_HEAD_BYTES = 4096


class NotServed(TabiaError):
    def __init__(self, path: str) -> None:
        super().__init__(f"There is no report or match at {path!r} in this folder.")


@dataclass(frozen=True)
class Entry:
    """A folder that holds a report, matches, or both."""

    path: str
    """From the served folder, which is itself `.`."""
    files: list[str]
    """Those of REPORT_FILES that it has."""
    kind: str | None
    verdict: str | None
    """Only where the report has gates or is broken."""
    sentences: list[str]
    """The reason for its verdict, then its first finding or else its title."""
    matches: int
    modified: float


class Folder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise TabiaError(f"{path}: no such folder; give the one that holds your reports or matches")
        self.root = path.resolve()

    def report_file(self, path: str) -> Path:
        found = self._inside(path)
        if not _is_report_file(found):
            raise NotServed(path)
        return found

    def match_file(self, path: str) -> Path:
        found = self._inside(path)
        if not _is_match(found):
            raise NotServed(path)
        return found

    def matches_in(self, path: str) -> list[Path]:
        """Those directly in one folder, by name."""
        folder = self._inside(path)
        matches = [file for file in self._visible(sorted(folder.glob("*.json"))) if _is_match(file)]
        if not matches:
            raise NotServed(path)
        return matches

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def entries(self) -> list[Entry]:
        """The newest first."""
        entries = []
        for parent, folders, names in os.walk(self.root):
            is_venv = "pyvenv.cfg" in names
            folders[:] = [] if is_venv else [f for f in folders if f[0] != "." and f != "node_modules"]
            likely = (name for name in names if name in REPORT_FILES or name.endswith(".json"))
            files = self._visible(Path(parent, name) for name in likely)
            reports = [file for file in files if _is_report_file(file)]
            matches = [file for file in files if _is_match(file)]
            if not any(file.stem == "report" for file in reports):
                reports = []
            if reports or matches:
                entries.append(self._entry(Path(parent), reports, matches))
        return sorted(entries, key=lambda entry: -entry.modified)

    def _entry(self, folder: Path, reports: list[Path], matches: list[Path]) -> Entry:
        summary = folder / "report.json"
        kind = kind_in(folder) if summary in reports else None
        verdict, sentences = _outcome(summary) if summary in reports else (None, [])
        files = [name for name in REPORT_FILES if folder / name in reports]
        modified = max(file.stat().st_mtime for file in [*reports, *matches])
        return Entry(self.name_of(folder), files, kind, verdict, sentences, len(matches), modified)

    def _inside(self, path: str) -> Path:
        """Where a path leads once links are followed, if that is in this folder and not hidden."""
        found = self._resolved(self.root / path)
        if found is None:
            raise NotServed(path)
        return found

    def _visible(self, files: Iterable[Path]) -> list[Path]:
        """A link is listed only as the file it leads to."""
        return [file for file in files if self._resolved(file) == file]

    def _resolved(self, path: Path) -> Path | None:
        try:
            found = path.resolve(strict=True)
            parts = found.relative_to(self.root).parts
        except (OSError, ValueError, RuntimeError):  # missing; outside, or holding a NUL; a loop of links
            return None
        return None if any(part.startswith(".") for part in parts) else found


def _is_report_file(file: Path) -> bool:
    return file.name in REPORT_FILES and file.is_file() and os.access(file, os.R_OK)


def _is_match(file: Path) -> bool:
    """By its first lines, so that listing a folder never parses somebody's gigabyte of JSON."""
    if (
        file.suffix != ".json"
        or file.name in REPORT_FILES
        or not (file.is_file() and os.access(file, os.R_OK))
    ):
        return False
    with file.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    return all(key in head for key in (b'"format"', b'"game"', b'"players"', b'"result"'))


def _outcome(file: Path) -> tuple[str | None, list[str]]:
    """A half-written file says nothing."""
    try:
        report = json.loads(file.read_text(encoding="utf-8-sig"))
        finding = str((report.get("findings") or [report["title"]])[0])
        if not report.get("gates") and report.get("verdict") != "broken":
            return None, [finding]
        return str(report["verdict"]), [str(said) for said in (report.get("conclusion"), finding) if said]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None, []
