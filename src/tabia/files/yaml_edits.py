"""Changing one item of a list in a YAML file, and leaving every other byte as it is."""

import json
import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Self

import yaml

from tabia.data import Data
from tabia.files.yaml_text import ParseError, parse_yaml

_DASH = re.compile(r"^ *-(?=\s)", re.MULTILINE)
_WORD = re.compile(r"(?!(true|false|null|yes|no|on|off)$)[a-z_][\w-]*", re.ASCII | re.IGNORECASE)
"""Text that needs no quotes, for any reader of YAML."""
_UNWRITTEN = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
"""JSON may hold these as they are, and YAML may not."""


@dataclass(frozen=True)
class _Splice:
    start: int
    end: int
    text: str = ""


@dataclass(slots=True)
class _Node:
    """Where a value is written. A block ends with its last value, and not with the comments after that."""

    start: int
    end: int
    opened_by: yaml.Event
    children: list["_Node"] = field(default_factory=list)
    """A mapping's keys and values alternate."""

    @property
    def in_brackets(self) -> bool:
        return bool(getattr(self.opened_by, "flow_style", False))

    @property
    def word(self) -> str | None:
        return getattr(self.opened_by, "value", None)

    @property
    def pairs(self) -> list[tuple["_Node", "_Node"]]:
        return list(zip(self.children[::2], self.children[1::2], strict=True))


def edited(text: str, old: Any, new: Any) -> str:
    """`text`, which holds `old`, as it should be to hold `new`.

    A value with an anchor also changes wherever it is referred to, so read the result back before trusting it.
    """
    pieces, read = [], 0
    for edit in sorted(_Editor(text).change(old, new), key=lambda edit: (edit.start, edit.end)):
        pieces += [text[read : edit.start], edit.text]
        read = edit.end
    return "".join([*pieces, text[read:]])


def item_spans(text: str, key: str) -> list[tuple[int, int]]:
    """The whole lines of each item of the list under that key. Nothing if it is in brackets, or has an anchor."""
    return _Editor(text).item_spans(key)


def _has_anchor(node: _Node) -> bool:
    own = not isinstance(node.opened_by, yaml.AliasEvent) and getattr(node.opened_by, "anchor", None)
    return bool(own) or any(map(_has_anchor, node.children))


def _root(text: str) -> _Node:
    open = [_Node(0, 0, yaml.Event())]
    for event in yaml.parse(text, yaml.CSafeLoader):
        start, end = (mark.index if mark else 0 for mark in (event.start_mark, event.end_mark))
        if isinstance(event, yaml.NodeEvent):
            open[-1].children.append(node := _Node(start, end, event))
            if isinstance(event, yaml.CollectionStartEvent):
                open.append(node)
        elif isinstance(event, yaml.CollectionEndEvent):
            node = open.pop()
            node.end = end if node.in_brackets else node.children[-1].end
    return open[0].children[0]


class _Editor:
    def __init__(self, text: str) -> None:
        self._text, self._root = text, _root(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._is_json = self._root.in_brackets and text[self._root.children[0].start] == '"'

    def change(self, old: Any, new: Any) -> list[_Splice]:
        return [] if old == new else self._inside(self._root, old, new) or self._replace(self._root, new)

    def item_spans(self, key: str) -> list[tuple[int, int]]:
        node = next((value for name, value in self._root.pairs if name.word == key), None)
        if node is None or node.in_brackets or _has_anchor(node):
            return []
        return [self._item_span(node, at) for at in range(len(node.children))]

    def _item_span(self, node: _Node, at: int) -> tuple[int, int]:
        return self._dash(node, at).start(), self._line_end(node.children[at].end)

    def _inside(self, node: _Node, old: Any, new: Any) -> list[_Splice]:
        """Nothing if the value has to be written anew."""
        if new and isinstance(new, dict) and isinstance(node.opened_by, yaml.MappingStartEvent):
            return self._in_mapping(node, old, new)
        if new and isinstance(new, list) and isinstance(node.opened_by, yaml.SequenceStartEvent):
            return self._in_list(node, old, new)
        return []

    def _in_list(self, node: _Node, old: list[Any], new: list[Any]) -> list[_Splice]:
        if len(old) == len(new):
            changed = (each for each in zip(node.children, old, new, strict=True) if each[1] != each[2])
            return [
                edit
                for item, was, now in changed
                for edit in self._inside(item, was, now) or self._replace(item, now)
            ]
        if self._text[node.start] == "-" and not self._starts_line(node):  # as in `- - a`
            return []
        if new[:-1] == old and old:
            dash = "" if node.in_brackets else self._dash(node, len(old) - 1)[0] + " "
            return [self._add(node, node.children[-1], dash + self._written(new[-1]))]
        gone: list[int] = []
        for at, was in enumerate(old):
            if at - len(gone) == len(new) or new[at - len(gone)] != was:
                gone.append(at)
        if len(old) - len(gone) != len(new):
            return []
        if node.in_brackets:
            return self._cuts([(item, item) for item in node.children], gone)
        return [_Splice(*self._item_span(node, at)) for at in gone]

    def _in_mapping(self, node: _Node, old: dict[str, Any], new: dict[str, Any]) -> list[_Splice]:
        pairs = node.pairs
        names = [key.word for key, _ in pairs]
        if not pairs:
            return []
        if gone := [name for name in old if name not in new]:
            if (
                gone[0] not in names
                or len(pairs) == 1
                or new != {name: old[name] for name in old if name != gone[0]}
            ):
                return []
            return [self._remove_pair(node, pairs, names.index(gone[0]))]
        edits, last = [], pairs[-1][1]
        indent = "" if node.in_brackets else " " * (pairs[0][0].start - self._line_start(pairs[0][0].start))
        for name, value in new.items():
            changed = name not in old or old[name] != value
            if name in names:
                key, last = pairs[names.index(name)]
                if changed:
                    edits += self._inside(last, old[name], value) or self._replace_value(key, last, value)
            elif changed:  # it is new, or came by `<<`. It goes after the key that it follows in `new`
                edits.append(self._add(node, last, f"{indent}{self._written(name)}: {self._written(value)}"))
        return edits

    def _replace(self, node: _Node, new: Any) -> list[_Splice]:
        # A text under `|` ends with its line break.
        end = node.start + len(self._text[node.start : node.end].rstrip())
        return [_Splice(node.start, end, self._written(new))]

    def _replace_value(self, key: _Node, value: _Node, new: Any) -> list[_Splice]:
        colon = self._text.index(":", key.end) + 1
        if value.start == value.end:
            return [_Splice(colon, colon, f" {self._written(new)}")]
        if value.in_brackets or "\n" not in self._text[colon : value.start] or not value.children:
            return self._replace(value, new)
        lines = _Splice(self._line_start(value.start), self._line_end(value.end))
        return [_Splice(colon, colon, f" {self._written(new)}"), lines]

    def _add(self, node: _Node, after: _Node, entry: str) -> _Splice:
        if node.in_brackets:
            return _Splice(after.end, after.end, f", {entry}")
        at = self._line_end(after.end)
        return _Splice(at, at, entry + self._newline if self._text[at - 1] == "\n" else self._newline + entry)

    def _remove_pair(self, node: _Node, pairs: list[tuple[_Node, _Node]], at: int) -> _Splice:
        key, value = pairs[at]
        if node.in_brackets or not self._starts_line(key):
            return self._cuts(pairs, [at])[0]
        return _Splice(self._line_start(key.start), self._line_end(value.end))

    def _cuts(self, entries: list[tuple[_Node, _Node]], gone: list[int]) -> list[_Splice]:
        """Takes out these entries, each given by its first and last nodes, with a comma for each. Some must stay."""
        last_kept = max(set(range(len(entries))) - set(gone))
        return [
            _Splice(entries[at][0].start, entries[at + 1][0].start)
            if at < last_kept
            else _Splice(entries[at - 1][1].end, entries[at][1].end)
            for at in gone
        ]

    def _dash(self, node: _Node, at: int) -> re.Match[str]:
        since = node.children[at - 1].end if at else self._line_start(node.start)
        *_, dash = _DASH.finditer(self._text, since, node.children[at].start)
        return dash

    def _starts_line(self, node: _Node) -> bool:
        return not self._text[self._line_start(node.start) : node.start].strip()

    def _line_start(self, at: int) -> int:
        return self._text.rfind("\n", 0, at) + 1

    def _line_end(self, at: int) -> int:
        """Just past the break of the line that has the character before `at`."""
        return self._text.find("\n", at - 1) + 1 or len(self._text)

    def _written(self, value: Any) -> str:
        """On one line."""
        if isinstance(value, dict):
            pairs = (f"{self._written(key)}: {self._written(inner)}" for key, inner in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, list):
            return f"[{', '.join(map(self._written, value))}]"
        if isinstance(value, str) and not self._is_json and _WORD.fullmatch(value):
            return value
        return _UNWRITTEN.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


@dataclass(frozen=True)
class ListFile:
    data: Data
    key: str
    """Of the list."""
    pieces: tuple[str, ...]
    """What is before the first item, then each item and what follows it. One piece if it cannot be cut."""

    @classmethod
    def of(cls, text: str, data: Data, key: str) -> Self:
        cuts = [0, *(at for span in item_spans(text, key) for at in span), len(text)]
        return cls(data, key, tuple(text[start:end] for start, end in pairwise(cuts)))

    @property
    def items(self) -> list[Data]:
        return list(self.data[self.key])

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def with_item(self, at: int, item: Data | None) -> Self | None:
        """With that one changed or, by None, removed. Gives None if its text would then read as anything else."""
        items, pieces, own = self.items, list(self.pieces), 2 * at + 1
        items[at : at + 1] = [] if item is None else [item]
        data = self.data | {self.key: items}
        if len(pieces) == 1:
            pieces = [edited(self.text, self.data, data)]
            return replace(self, data=data, pieces=tuple(pieces)) if _read(pieces) == data else None
        if item is None:
            pieces[own - 1 : own + 2] = [pieces[own - 1] + pieces[own + 1]]
        else:
            pieces[own] = edited(pieces[own], [self.items[at]], [item])
        # With its neighbours, since a text under `|` may take in the comment that now follows it.
        first = max(at - 1, 0)
        near = _read([pieces[0], *pieces[2 * first + 1 : own + 2]])
        same = near.get(self.key) == items[first : at + 1]
        return replace(self, data=data, pieces=tuple(pieces)) if same else None


def _read(pieces: list[str]) -> Data:
    try:
        return dict(parse_yaml("".join(pieces).encode()))
    except ParseError:
        return {}
