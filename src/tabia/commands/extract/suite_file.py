"""Writing a suite, or adding to one, without losing a byte that a person wrote."""

import hashlib
import json
import os
import re
import shutil
import textwrap
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

import yaml

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.documents import MAX_BYTES, Document, dump_yaml, read_document
from tabia.files.positions import PositionsFile, resolve

FINGERPRINT = 12
"""Hex digits of a position's identity by which `--append` knows it again, however it has been edited."""

TOO_LARGE = "the suite would be over the limit of 50 MB; take fewer with --per-label N"

_SAMPLED = 8
_EXTRACTED = "# extracted: "
_CHECKSUM = "# checksum: "


@dataclass(frozen=True)
class Existing:
    """A suite that is to be added to."""

    text: str
    file: PositionsFile
    fingerprints: set[str] = field(default_factory=set)
    """Of every position that it has or once had."""


def read_existing(path: Path) -> Existing:
    document = read_document(path)
    file = document.model(PositionsFile)
    with document.at():
        text = document.content.decode("utf-8-sig")
    known = {word for line in re.findall(f"{_EXTRACTED}(.*)", text) for word in line.split()}
    for index, entry in enumerate(file.positions):
        with document.at("positions", index):
            known |= {resolve(entry, file.game).identity[:FINGERPRINT], str(entry.source.get("fingerprint"))}
    return Existing(text, file, known)


def is_untouched(path: Path) -> bool:
    """Whether nothing is lost by replacing this file: it is missing, empty, or just as `extract` wrote it."""
    if not path.exists():
        return True
    content = read_document(path).content
    body = content.rpartition(_CHECKSUM.encode())[0]
    return not content or content == body + _checksum(body).encode()


def _checksum(body: bytes) -> str:
    return f"{_CHECKSUM}{hashlib.sha256(body).hexdigest()[:FINGERPRINT]}\n"


def json_size(entry: Data) -> int:
    return len(json.dumps(entry, ensure_ascii=False).encode(errors="replace"))


def check_size(entries: list[Data], before: Existing | None) -> None:
    """Writing YAML is slow, so the size of a large suite is judged from a few entries."""
    room = MAX_BYTES - (len(before.text.encode()) if before else 0)
    ends = list(accumulate(map(json_size, entries)))
    total = ends[-1]
    if total < room / 10:
        return
    # Evenly through the bytes, so that the large entries count for as much as they weigh.
    picks = Counter(bisect(ends, total * (step + 0.5) / _SAMPLED) for step in range(_SAMPLED))
    growth = (
        times * len(dump_yaml({"positions": [entries[at]]}).encode()) / json_size(entries[at])
        for at, times in picks.items()
    )
    if total * sum(growth) / _SAMPLED > room:
        raise ValueError(TOO_LARGE)


def new_text(path: Path, head: Data, entries: list[Data], note: str = "") -> str:
    body = _schema_line(path) + note + dump_yaml(head | {"positions": entries})
    body += (
        "\n# `tabia extract` reads these lines: to add no position twice, and to replace no edited file.\n"
    )
    body += _roll(entries)
    return body + _checksum(body.encode())


def _schema_line(path: Path) -> str:
    """Points editors at the schema, where a folder above has the one that `tabia init` copies."""
    folder = path.resolve().parent
    for schema in (above / "schemas" / "positions.json" for above in (folder, *folder.parents)):
        if schema.is_file():
            return f"# yaml-language-server: $schema={Path(os.path.relpath(schema, folder)).as_posix()}\n"
    return ""


def _roll(entries: list[Data]) -> str:
    """Outlives the positions, so that one that a person deleted does not come back."""
    fingerprints = " ".join(entry["source"]["fingerprint"] for entry in entries)
    return "".join(f"{_EXTRACTED}{line}\n" for line in textwrap.wrap(fingerprints, 96))


def appended_text(text: str, entries: list[Data]) -> str:
    """The text with the entries after its last position, in the style and indentation that it has."""
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text if text.endswith("\n") else text + newline
    root: Any = yaml.compose(text, yaml.CSafeLoader)
    positions = next(value for key, value in root.value if key.value == "positions")
    if positions.flow_style:
        at = positions.value[-1].end_mark.index
        added = "".join(f",\n    {json.dumps(entry, ensure_ascii=False)}" for entry in entries)
    else:
        at = _start_of_footer(text[: positions.end_mark.index])
        first = text[: positions.value[0].start_mark.index]
        indent = re.findall(r"^( *)-(?:\s|$)", first, re.MULTILINE)[-1]
        # Only a line feed ends a line here: textwrap would also break at separators inside a text.
        added = re.sub(r"^(?=.)", indent, dump_yaml(entries).removesuffix("...\n"), flags=re.MULTILINE)
    rest = re.sub(f"^{_CHECKSUM}.*\n", "", text[at:], flags=re.MULTILINE)
    return text[:at] + added.replace("\n", newline) + rest + _roll(entries).replace("\n", newline)


def _start_of_footer(text: str) -> int:
    """Where the unindented comments at the end of `text` start, with one blank line before them."""
    lines = text.split("\n")[:-1]
    end = len(lines)
    while lines[end - 1].startswith("#"):
        end -= 1
    if end < len(lines) and not lines[end - 1].strip():
        end -= 1
    return sum(len(line) + 1 for line in lines[:end])


def check(path: Path, text: str, before: Existing | None, added: int) -> None:
    """Refuses a text that would not load, or in which what was there before reads differently."""
    content = text.encode(errors="replace")
    if len(content) > MAX_BYTES:
        raise TabiaError(f"{path}: not written: {TOO_LARGE}")
    try:
        file = Document(path.name, content).model(PositionsFile)
    except TabiaError as error:
        raise TabiaError(f"{path}: not written, since it would not load ({error})") from None
    if before and file.model_copy(update={"positions": file.positions[:-added]}) != before.file:
        raise TabiaError(f"{path}: cannot add to a list laid out like this; extract to another file")


def save(path: Path, text: str) -> None:
    """All or nothing."""
    real = path.resolve()
    draft = real.with_name(f".{real.name}.{os.getpid()}")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode(errors="replace"))
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TabiaError(f"{path}: cannot write it ({error.strerror})") from None
