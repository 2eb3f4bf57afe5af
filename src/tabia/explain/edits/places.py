"""Where the words of an edit stand: in an arm's files, or in the source of the program that it runs."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from tabia.errors import TabiaError
from tabia.explain.edits.splice import Edit
from tabia.files.arm_file import CommandSpec, read_arm_file
from tabia.files.arms import Arm
from tabia.files.documents import Document, read_document
from tabia.files.templates import text_of

MOST_FILES, LARGEST_FILE = 2000, 500_000
FEWEST_WORDS = 4
"""Of a sentence that is not found whole, as where a template fills in a value."""

_SOURCE = re.compile(
    r".*\.(py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|md|txt|j2|jinja2?|prompt|ya?ml|toml|json)"
)
_NOT_SOURCE = re.compile(
    r"\..*|node_modules|site-packages|venv|__pycache__|accepted|reports|dist|build|tests?"
)
_STRUCTURE = {"function", "parameters", "properties", "items", "description", "order"}


def _files_under(folder: str) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _NOT_SOURCE.fullmatch(name))
        yield from (Path(parent, name) for name in sorted(names) if _SOURCE.fullmatch(name))


def _pattern(words: Sequence[str]) -> re.Pattern[str]:
    """However a file breaks, quotes or escapes them."""
    spaced = r"(?:\\[nrt]|[fr](?=['\"])|\W){1,60}?".join(map(re.escape, words))
    return re.compile(rf"(?:(?<!\w)|(?<=\\[nrt])){spaced}(?!\w)")


class Sources:
    def __init__(self, arm: Arm) -> None:
        self._arm = arm

    @cached_property
    def _texts(self) -> list[tuple[str, str]]:
        documents: list[Document] = []
        if source := self._arm.source:

            def noting(path: Path) -> Document:
                documents.append(source[1](path))
                return documents[-1]

            read_arm_file(source[0], noting, self._arm.file.renamed_before)
        for spec in (one for _, one in self._arm.file if isinstance(one, CommandSpec) and one.cwd):
            for path in islice(_files_under(spec.cwd or ""), MOST_FILES):
                with suppress(OSError, TabiaError):
                    documents += [read_document(path)] if path.stat().st_size <= LARGEST_FILE else []
        texts = []
        for document in documents:
            with suppress(TabiaError):
                texts.append((document.name, text_of(document)))
        return texts

    def place_of(self, edit: Edit) -> tuple[str, int] | tuple[None, None]:
        """In a tool, it is looked for after the names that lead to it."""
        names = [str(step) for step in edit.path[1:] if step not in _STRUCTURE and isinstance(step, str)]
        words = re.findall(r"\w+", edit.near or "")
        parts = [words[at : at + FEWEST_WORDS] for at in range(len(words) - FEWEST_WORDS + 1)]
        for wanted in [words, *parts] if words else [[]]:
            for file, text in self._texts:
                if at := _find(text, names, wanted):
                    return file, text.count("\n", 0, at.start()) + 1
        return None, None


def _find(text: str, names: Sequence[str], words: Sequence[str]) -> re.Match[str] | None:
    """Words that no names lead to may also be a part of a longer sentence, so the line with least else is taken."""

    def rest_of_line(found: re.Match[str]) -> int:
        return len(text[: found.start()].rpartition("\n")[2] + text[found.end() :].partition("\n")[0])

    if not names:
        return min(_pattern(words).finditer(text), key=rest_of_line, default=None) if words else None
    found = None
    for one in filter(None, [*([name] for name in names), words]):
        if not (found := _pattern(one).search(text, found.start() if found else 0)):
            break
    return found
