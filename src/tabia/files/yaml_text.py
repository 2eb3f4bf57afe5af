"""YAML as Tabia reads and writes it: JSON's values only, no repeated key, and bounded in size."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml

MAX_DEPTH = 100
MAX_VALUES = 10_000_000

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_SLIPS = {
    "\t": "indent with spaces, not tabs",
    "\xa0": "replace the no-break space here or on the line before with a plain one",
    "```": "remove the Markdown fence",
}
_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,99})")
_FLOAT = re.compile(r"-?((0|[1-9][0-9]{0,99})(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
SURROGATE = re.compile("[\ud800-\udfff]")
_MERGE = "<<"
_ALIAS = "!alias"
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH}"


class ParseError(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def _plain_value(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text) and math.isfinite(float(text)):
        return float(text)
    return text


@dataclass
class _Node:
    """A value, with its size and depth as they would be with every alias written out."""

    value: Any
    anchor: str | None = None
    size: int = 1
    depth: int = 0
    key: str | None = None
    """In a mapping that is being read: the key that awaits its value."""
    lines: dict[str, int] = field(default_factory=dict)

    @property
    def wants_key(self) -> bool:
        return isinstance(self.value, dict) and self.key is None

    def add(self, child: "_Node") -> None:
        self.size += child.size
        self.depth = max(self.depth, child.depth + 1)
        if self.size > MAX_VALUES:
            raise ValueError("its aliases expand to over the limit of 10 million values")
        if isinstance(self.value, list):
            self.value.append(child.value)
        elif self.key == _MERGE:
            for merged in child.value if isinstance(child.value, list) else [child.value]:
                if not isinstance(merged, dict):
                    raise ValueError("'<<' merges mappings only")
                self.value |= {key: value for key, value in merged.items() if key not in self.value}
        else:
            self.value[self.key] = child.value
        self.key = None


class _Builder:
    """Builds from the parser's events, so that a limit is met before the work that it bounds."""

    def __init__(self) -> None:
        self.documents = _Node([])
        self.open = [self.documents]
        self.anchors: dict[str, _Node] = {}

    def take(self, event: yaml.Event, line: int) -> None:
        parent = self.open[-1]
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise ValueError("YAML tags are not read; put text that starts with '!' in quotes")
        if isinstance(event, yaml.DocumentStartEvent) and self.documents.value:
            raise ValueError("a second document starts here; a file holds one")
        if isinstance(event, yaml.CollectionEndEvent):
            self.finish(self.open.pop())
        elif isinstance(event, yaml.NodeEvent) and parent.wants_key:
            if not isinstance(event, yaml.ScalarEvent):
                raise ValueError("a key must be text; put a template that starts with '{{' in quotes")
            if event.value in parent.lines:
                raise ValueError(
                    f"repeated key {event.value!r}; it is also on line {parent.lines[event.value]}"
                )
            parent.key, parent.lines[event.value] = event.value, line
        elif isinstance(event, yaml.CollectionStartEvent):
            self.open.append(_Node({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor))
            self.check_depth(0)
        elif isinstance(event, yaml.ScalarEvent):
            plain = not event.style and event.tag is None
            if plain and event.value in ("True", "TRUE", "False", "FALSE"):
                # As text, `False` would be true in every template that tests it.
                raise ValueError(
                    f"write {event.value} as {event.value.lower()}, or put it in quotes if it is text"
                )
            self.finish(_Node(_plain_value(event.value) if plain else event.value, event.anchor))
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ValueError(
                    f"*{event.anchor} names no finished anchor; put text that starts with '*' in quotes"
                )
            self.check_depth(self.anchors[event.anchor].depth)
            parent.add(self.anchors[event.anchor])

    def finish(self, node: _Node) -> None:
        if node.anchor:
            self.anchors[node.anchor] = node
        self.open[-1].add(node)

    def check_depth(self, below: int) -> None:
        if len(self.open) - 1 + below > MAX_DEPTH:
            raise ValueError(TOO_DEEP)


def parse_yaml(content: bytes) -> Any:
    builder, line = _Builder(), 1
    try:
        for event in yaml.parse(content, yaml.CSafeLoader):
            line = event.start_mark.line + 1 if event.start_mark else line
            builder.take(event, line)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else line
        if error.problem == "exceeded maximum nesting depth":  # libyaml reads ahead, and met its own limit
            raise ParseError(line, TOO_DEEP) from None
        begun = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        near = b"".join(content.splitlines()[max(line - 2, 0) : line])
        hint = "".join(f"; {advice}" for slip, advice in _SLIPS.items() if slip.encode() in near)
        raise ParseError(line, f"not valid YAML: {error.problem}{begun}{hint}") from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise ParseError(line, f"{error.reason}; save the file as UTF-8 text") from None
    except ValueError as error:
        raise ParseError(line, str(error)) from None
    return next(iter(builder.documents.value), None)


def compose_yaml(content: bytes) -> yaml.Node | None:
    """Its nodes, which say where each part stands. `content` has passed `parse_yaml`."""
    node: yaml.Node | None = yaml.compose(content, yaml.CSafeLoader)
    return node


def line_of(node: yaml.Node | None, place: Sequence[str | int]) -> int:
    """The line of the deepest part of `place` that the file with this root has."""
    line = node.start_mark.line if node else 0
    for step in place:
        if isinstance(node, yaml.MappingNode):
            found = [(key, value) for key, value in node.value if key.value == step]
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            found = [(item, item) for item in node.value[step : step + 1]]
        else:
            found = []
        if not found:
            break
        line, node = found[0][0].start_mark.line, found[0][1]
    return int(line) + 1


@dataclass(frozen=True)
class Anchor:
    """To be written as `&name value`."""

    name: str
    value: Any


@dataclass(frozen=True)
class Alias:
    """To be written as `*name`."""

    name: str


class _Dumper(yaml.SafeDumper):
    def represent_anchor(self, data: Anchor) -> yaml.Node:
        node = self.represent_data(data.value)
        vars(node)["anchor"] = data.name
        return node

    def represent_alias(self, data: Alias) -> yaml.Node:
        return yaml.ScalarNode(_ALIAS, data.name)

    def serialize_node(self, node: yaml.Node, parent: Any, index: Any) -> None:
        if node.tag == _ALIAS:
            self.emit(yaml.AliasEvent(node.value))
        else:
            self.anchors[node] = vars(node).get("anchor")
            super().serialize_node(node, parent, index)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        text = SURROGATE.sub("\ufffd", data)  # YAML cannot hold one
        quoted = not isinstance(_plain_value(text), str) or re.search("[\x85\u2028\u2029]", text)
        style = '"' if quoted else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> yaml.MappingNode:
        node = super().represent_mapping(tag, mapping, flow_style)
        # A long text reads better on a line of its own than inside braces.
        if any(isinstance(value, str) and len(value) > 60 for value in mapping.values()):
            node.flow_style = False
        return node


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(Anchor, _Dumper.represent_anchor)
_Dumper.add_representer(Alias, _Dumper.represent_alias)


def dump_yaml(data: object) -> str:
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110
    )
