"""Writing a suite, or adding to one, without losing a byte that a person wrote."""

import hashlib
import json
import os
import re
import textwrap
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, count
from pathlib import Path
from typing import Any

import yaml

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.documents import MAX_BYTES, Document, dump_yaml, read_document, write_atomically
from tabia.files.positions import SYSTEM_ROLES, PositionEntry, PositionsFile, resolve
from tabia.files.yaml_text import Alias, Anchor

SHORTEST = 100
"""Characters. Anything shorter is quicker to read than to look up."""
_KEPT_IN_PLACE = ("recorded", "answer", "calls", "solution")
"""Of `hidden`: what a person grades by, and may edit for one position."""
_NAMES = {**dict.fromkeys(SYSTEM_ROLES, "system"), "tool": "result", "function": "result"}


def replaced(entry: Data, change: Callable[[str, Any], Any]) -> Data:
    """The entry with `change(name, value)` in place of each value that could be shared."""

    def message(given: Data) -> Data:
        name = _NAMES.get(given["role"])
        return given | {"content": change(name, given["content"])} if name and "content" in given else given

    def hidden(key: str, value: Any) -> Any:
        name = re.sub(r"\W", "_", key, flags=re.ASCII)[:40] or "hidden"
        return value if key in _KEPT_IN_PLACE else change(name, value)

    parts: dict[str, Callable[[Any], Any]] = {
        "messages": lambda messages: list(map(message, messages)),
        "hidden": lambda values: {key: hidden(key, value) for key, value in values.items()},
        "tools": lambda tools: change("tools", tools),
        "results": lambda results: [one | {"result": change("result", one["result"])} for one in results],
    }
    return {key: parts[key](value) if key in parts else value for key, value in entry.items()}


def _spelling(value: Any) -> tuple[bool, str]:
    """Equal for values that are written alike. The order of keys counts, as it does in a request."""
    return (True, value) if isinstance(value, str) else (False, json.dumps(value, ensure_ascii=False))


def shareable(entry: Data) -> list[tuple[bool, str]]:
    found: list[tuple[bool, str]] = []
    replaced(entry, lambda _, value: found.append(_spelling(value)))
    return [spelling for spelling in found if len(spelling[1]) >= SHORTEST]


def share(
    entries: list[Data], anchored: Data, others: Iterable[Data], taken: set[str]
) -> tuple[list[Data], Data]:
    """The entries with aliases, and the new values that those name.

    The suite already has the values that are `anchored`, the positions `others`, and the names that are `taken`.
    """
    names = {_spelling(value): name for name, value in anchored.items()}
    uses = Counter(spelling for entry in (*others, *entries) for spelling in set(shareable(entry)))
    added: Data = {}
    numbers: dict[str, count[int]] = {}

    def alias(kind: str, value: Any) -> Any:
        spelling = _spelling(value)
        if spelling not in names and uses[spelling] > 1:
            free = (kind if n == 1 else f"{kind}-{n}" for n in numbers.setdefault(kind, count(1)))
            names[spelling] = next(name for name in free if name not in taken)
            added[names[spelling]] = value
        return Alias(names[spelling]) if spelling in names else value

    aliased = [replaced(entry, alias) for entry in entries]
    first = {name: added[name] for name in added if name.partition("-")[0] in ("system", "tools")}
    return aliased, first | added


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
    fingerprints: set[str]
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


def json_size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace"))


def _check_size(entries: list[Data], before: Existing | None) -> None:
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
    aliased, shared = share(entries, {}, [], set())
    _check_size([*aliased, *({name: value} for name, value in shared.items())], None)
    body = _schema_line(path) + note + dump_yaml(head | {"positions": []}).removesuffix("positions: []\n")
    body += ("shared:\n" if shared else "") + _definitions(shared) + "positions:\n" + _items(aliased)
    body += (
        "\n# `tabia extract` reads these lines: to add no position twice, and to replace no edited file.\n"
    )
    body += _roll(entries)
    return body + _checksum(body.encode())


def _laid_out(data: Data, skip: int) -> str:
    """Without its first lines, so that it can stand among others at that depth."""
    text = dump_yaml(data).split("\n", skip)[skip]
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text


def _definitions(shared: Data) -> str:
    # The last key keeps the mapping from being written inside braces.
    anchors = {name: Anchor(name, value) for name, value in shared.items()}
    return _laid_out({"shared": anchors | {"end.": []}}, 1).removesuffix("  end.: []\n")


def _items(entries: list[Data]) -> str:
    """Laying out YAML is slow, and a message is in every later position of its conversation, so it is done once."""
    known: dict[str, str] = {}

    def item(key: str, value: Data) -> str:
        if (spelt := repr(value)) not in known:
            known[spelt] = _laid_out({"positions": [{key: [value]}]}, 2)
        return known[spelt]

    texts = []
    for entry in entries:
        lists = [key for key in ("messages", "results") if entry.get(key)]
        text = _laid_out({"positions": [entry | {key: [] for key in lists}]}, 1)
        for key in lists:
            items = "".join(item(key, value) for value in entry[key])
            text = text.replace(f"\n    {key}: []\n", f"\n    {key}:\n{items}", 1)
        texts.append(text)
    return "".join(texts)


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


def appended_text(before: Existing, entries: list[Data]) -> str:
    """Its text with the entries after the last position, in the style and indentation that it has."""
    newline = "\r\n" if "\r\n" in before.text else "\n"
    text = before.text if before.text.endswith("\n") else before.text + newline
    root: Any = yaml.compose(text, yaml.CSafeLoader)
    place = [key.value for key, _ in root.value].index("positions")
    key, positions = root.value[place]
    aliased, definitions = entries, ""
    if not positions.flow_style and (indent := _indent_of_shared(root, place)):
        aliased, definitions = _shared_with(before, entries, indent)
    _check_size([*aliased, {"shared": definitions}], before)
    if positions.flow_style:
        at = positions.value[-1].end_mark.index
        added = "".join(f",\n    {json.dumps(entry, ensure_ascii=False)}" for entry in entries)
    else:
        at = _start_of_footer(text[: positions.end_mark.index])
        first = text[: positions.value[0].start_mark.index]
        added = _indented(_items(aliased), re.findall(r"^( *)-(?:\s|$)", first, re.MULTILINE)[-1])
    rest = re.sub(f"^{_CHECKSUM}.*\n", "", text[at:], flags=re.MULTILINE)
    start = key.start_mark.index
    pieces = (definitions, added, _roll(entries))
    definitions, added, roll = (piece.replace("\n", newline) for piece in pieces)
    return text[:start] + definitions + text[start:at] + added + rest + roll


def _indented(text: str, indent: str) -> str:
    """With that in place of its own two spaces. Only a line feed ends a line, not a separator inside a text."""
    return re.sub(r"^  ", indent, text, flags=re.MULTILINE)


def _indent_of_shared(root: Any, place: int) -> str | None:
    """None unless shared values can be added just before the positions, which are the root's key at that place."""
    keys = [key.value for key, _ in root.value]
    if root.flow_style or root.start_mark.column:
        return None
    if "shared" not in keys:
        return "  "
    shared = root.value[keys.index("shared")][1]
    if keys.index("shared") != place - 1 or not isinstance(shared, yaml.MappingNode) or shared.flow_style:
        return None
    return " " * int(shared.value[0][0].start_mark.column)


def _shared_with(before: Existing, entries: list[Data], indent: str) -> tuple[list[Data], str]:
    """The entries with aliases, and the text that defines those which the suite lacks."""
    had = before.file.shared
    named = set(re.findall(r"^ +([\w-]+): &\1\s", before.text, re.MULTILINE))
    anchored = {name: value for name, value in had.items() if name in named}
    others = [entry.model_dump(exclude_defaults=True) for entry in before.file.positions]
    aliased, shared = share(entries, anchored, others, {*had, *re.findall(r"&([\w-]+)", before.text)})
    return aliased, ("shared:\n" if shared and not had else "") + _indented(_definitions(shared), indent)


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
    if before and _meaning(file, file.positions[:-added]) != _meaning(before.file, before.file.positions):
        raise TabiaError(f"{path}: cannot add to a list laid out like this; extract to another file")


def _meaning(file: PositionsFile, positions: list[PositionEntry]) -> PositionsFile:
    return file.model_copy(update={"positions": positions, "shared": {}})


def save(path: Path, text: str) -> None:
    write_atomically(path, text.encode(errors="replace"))
