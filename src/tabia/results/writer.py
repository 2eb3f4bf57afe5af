"""The one writer: a report folder, and every result's JSON, Markdown, page, plots and terminal output."""

import json
import os
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

from tabia.data import Data
from tabia.errors import BrokenRun, TabiaError
from tabia.results.blocks import Paragraph, Plot, in_full, print_blocks, to_markdown
from tabia.results.order import SUMMARY, in_order, to_summary
from tabia.results.page import Pages
from tabia.results.plot import draw, write_figures
from tabia.results.result import Result
from tabia.results.terminal import print_in_terminal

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
        if kind := report.get("kind"):
            return str(kind)
        for key, kind in _TELLING_KEYS.items():
            if key in report:
                return kind
        return "analyze" if report["models"][0]["ledger_usd"] is None else "run"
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


R = TypeVar("R", bound=Result)

_PAGES = Pages("tabia.results")


@dataclass(frozen=True)
class Draft(Generic[R]):
    """A result that can be told already, while its files are still to be made."""

    result: R
    """With its folder."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Further texts, by name."""
    explorer: Callable[[], Data] | None = None
    """With it the page leads from each figure to its samples."""
    figures: Sequence[str] = ()
    """Formats to draw the plots in as well, for a paper."""

    def write(self) -> R:
        try:
            with drafting(self.result.folder or Path()) as draft:
                self._write_in(draft)
        except TabiaError as error:
            if self.result.calls:  # exit 2 promises that nothing was sent
                raise BrokenRun(f"{error}\nThe replies are kept in the ledger.") from error
            raise
        return self.result

    def _write_in(self, folder: Path) -> None:
        result, explorer = self.result, self.explorer() if self.explorer else {}
        blocks, made = list(in_full(result.blocks)), Paragraph(str(result.provenance), "quiet")
        markdown = [*in_order(result), *blocks, made]
        pictures: dict[str, str] = {}

        def picture(plot: Plot) -> str:
            if plot.file not in pictures:
                draw(plot, folder / plot.file)
                pictures[plot.file] = b64encode((folder / plot.file).read_bytes()).decode()
            return pictures[plot.file]

        if result.scored is not None:
            result.scored.write_csv(folder / "samples.csv")
        # The page comes first, so that the plots can reuse its memory.
        context = {"result": result, "blocks": blocks, "picture": picture, **explorer}
        with (folder / "report.html").open("w", encoding="utf-8", newline="\n") as page:
            page.writelines(_PAGES.render("report.html" if explorer else result.template, context))
        for plot in blocks:
            if isinstance(plot, Plot):
                picture(plot)
        write_figures(blocks, folder, self.figures)
        texts = {
            SUMMARY: to_summary(result),
            "report.md": to_markdown(result.heading, markdown),
            "report.json": _by_row(result.to_json()),
        }
        for name, text in {**self.files, **texts}.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")

    def tell_and_write(self, *, verbose: bool = False) -> R:
        """The verdict comes first, since the page and the plot take a while."""
        print_in_terminal(self.result, verbose=verbose)
        add_step_summary(self.write())
        return self.result


def write_result(result: R, folder: Path, *, files: Mapping[str, str] = {}) -> R:
    return Draft(replace(result, folder=folder), files).write()


def _by_row(found: Data) -> str:
    """JSON with a line for each row, which reads and diffs better than either extreme."""

    def written(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {json.dumps(row, allow_nan=False)}" for row in value) + "\n  ]"
        return json.dumps(value)

    keys = ",\n".join(f"  {json.dumps(key)}: {written(value)}" for key, value in found.items())
    return "{\n" + keys + "\n}\n"


def print_result(result: Result, *, verbose: bool = False) -> None:
    """A result that has been written: one screen of it or, with `verbose`, its tables too."""
    print_in_terminal(result, verbose=verbose)
    add_step_summary(result)


def print_without_report(result: Result, *, as_json: bool) -> None:
    """The result of a command that writes no folder, whose blocks say it all."""
    if as_json:
        print(json.dumps(result.to_json(), indent=2))
    else:
        print_blocks(result.blocks)


def add_step_summary(result: Result) -> None:
    """In GitHub Actions, puts the result on the job's page."""
    if name := os.environ.get("GITHUB_STEP_SUMMARY"):
        with writing(Path(name).parent), Path(name).open("a", encoding="utf-8") as file:
            file.write(to_summary(result) + "\n")
