"""Where an edit is in the changed arm's files."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from tabia.explain.words.splice import Edit
from tabia.files.arm_file import Reader
from tabia.files.arms import Arm
from tabia.files.documents import Document
from tabia.files.renaming import Renaming
from tabia.files.templates import text_of

_Keys = tuple[str | int, ...]


def place_of(edit: Edit, arm: Arm) -> tuple[str, int] | tuple[None, None]:
    """The file that has the most of the edit's path and, of several, the one that overrides the others."""
    if arm.source is None:
        return None, None
    (path, read), keys = arm.source, _in_its_names(edit.path, arm.renaming)
    _, document, node = max(_candidates(path, read, keys), key=lambda found: found[0])
    if node is None:
        return document.name, _line_of_word(text_of(document), edit.word or 0)
    first = node.start_mark.line + 1
    if not isinstance(node, yaml.ScalarNode) or edit.word is None:
        return document.name, first
    lines = text_of(document).split("\n")[first - 1 : node.end_mark.line + bool(node.end_mark.column)]
    if node.style in ("|", ">"):
        return document.name, first + _line_of_word("\n".join(lines[1:]), edit.word)
    lines[0] = lines[0][node.start_mark.column :]
    return document.name, first - 1 + _line_of_word("\n".join(lines), edit.word)


def _in_its_names(path: _Keys, renaming: Renaming) -> _Keys:
    if path[0] != "contract" or not path[1:]:
        return path
    keys, place = list[str | int](["contract"]), list[str]()
    for before, key in pairwise(path):
        if before in ("contract", "properties"):
            place.append(str(key))
            key = renaming.name(*place)
        keys.append(key)
    return tuple(keys)


def _candidates(path: Path, read: Reader, keys: _Keys) -> Iterator[tuple[int, Document, yaml.Node | None]]:
    """For the arm's file and those that it builds on: how many of the keys it has, and where they lead.

    A file of plain text has no node.
    """
    document = read(path)
    own = document.mapping()
    depth, node = _descend(document.root(), keys)
    if depth == len(keys) and keys[0] in ("system", "user", "parts") and isinstance(node, yaml.MappingNode):
        if named := _child(node, "file"):
            yield depth, read(path.parent / named.value), None
        node = _child(node, "text") or node
    yield depth, document, node
    if keys[0] == "contract" and own.get("tools"):
        tools = read(path.parent / own["tools"])
        yield _in_tools(tools, keys)
    elif own.get("extends"):
        yield from _candidates((path.parent / own["extends"]).resolve(), read, keys)


def _in_tools(tools: Document, keys: _Keys) -> tuple[int, Document, yaml.Node]:
    """Each provider nests a tool, and names its schema, in its own way."""
    root = tools.root()
    for tool in _mappings(root):
        if (name := _child(tool, "name")) and (name.value,) == keys[1:2]:
            if keys[2:3] != ("parameters",):
                depth, node = _descend(tool, keys[2:])
                return 2 + depth, tools, node
            schemas = (one for one in _mappings(tool) if _child(one, "properties"))
            depth, node = _descend(next(schemas, tool), keys[3:])
            return 3 + depth, tools, node
    return 1, tools, root


def _mappings(node: yaml.Node) -> Iterator[yaml.Node]:
    """The outermost first."""
    queue = [node]
    for one in queue:
        if isinstance(one, yaml.MappingNode):
            yield one
            queue += [value for _, value in one.value]
        elif isinstance(one, yaml.SequenceNode):
            queue += one.value


def _child(node: yaml.Node, key: str | int) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return next((item for at, item in enumerate(node.value) if at == key), None)
    if isinstance(node, yaml.MappingNode):
        return next((value for name, value in node.value if name.value == key), None)
    return None


def _descend(node: yaml.Node, keys: _Keys) -> tuple[int, yaml.Node]:
    for depth, key in enumerate(keys):
        if (child := _child(node, key)) is None:
            return depth, node
        node = child
    return len(keys), node


def _line_of_word(text: str, word: int) -> int:
    """From 1. Counting words finds a place however YAML folds or indents the text."""
    starts = [found.start() for found in re.finditer(r"\S+", text)] or [0]
    return text.count("\n", 0, starts[min(word, len(starts) - 1)]) + 1
