"""A `.json` file as Tabia reads it: by JSON's own rules, with no repeated key, and bounded in depth."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import yaml

from tabia.files.yaml_text import MAX_DEPTH, SURROGATE, TOO_DEEP, ParseError

_TOKEN = re.compile(r'(?P<value>"(?:[^"\\]++|\\.)*+"|[^\s"\[\]{},:]++|[\[\]{}])(?P<key>\s*+:)?')


def parse_json(content: bytes) -> Any:
    try:
        text = _decoded(content)
        data = json.loads(text, parse_int=_integer)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ParseError(line, f"{error.reason}; save the file as UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise ParseError(error.lineno, f"not valid JSON: {_fault(error)}") from None
    except RecursionError:
        raise ParseError(1, TOO_DEEP) from None
    _check(text)
    return data


def _fault(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 20].partition("\n")[0].rstrip()
    if found.startswith(("]", "}")) and error.doc[: error.pos].rstrip().endswith(","):
        return f"remove the comma before the {found[0]!r} at column {error.colno}"
    there = f"which has {found!r}" if found else "where the text ends"
    return f"{error.msg.removesuffix(' at')} at column {error.colno}, {there}"


def _decoded(content: bytes) -> str:
    return content.decode(json.detect_encoding(content))


def _integer(digits: str) -> int | None:
    """`_check` refuses one that is too large, and says where it is."""
    return int(digits) if math.isfinite(float(digits)) else None


def _tokens(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The brackets, keys and single values of valid JSON, each with its line."""
    line, seen = 1, 0
    for token in _TOKEN.finditer(text):
        line, seen = line + text.count("\n", seen, token.start()), token.start()
        yield line, token


def _check(text: str) -> None:
    """For what `json` lets through, although it cannot be sent to a model or says two things at once."""
    open_keys: list[dict[str, int]] = []
    for line, token in _tokens(text):
        written = token["value"]
        if written in ("[", "{"):
            open_keys.append({})
            if len(open_keys) > MAX_DEPTH:
                raise ParseError(line, TOO_DEEP)
        elif written in ("]", "}"):
            open_keys.pop()
        elif written.startswith('"'):
            string = json.loads(written)
            if half := SURROGATE.search(string):
                raise ParseError(line, f"{half[0]!a} is half of a character; remove it, or complete it")
            if token["key"]:
                if (first := open_keys[-1].get(string)) is not None:
                    raise ParseError(line, f"repeated key {string!r}; it is also on line {first}")
                open_keys[-1][string] = line
        elif written not in ("true", "false", "null") and not math.isfinite(float(written)):
            raise ParseError(line, f"{written:.20} is not a finite number; write one, or leave it out")


def compose_json(content: bytes) -> yaml.Node:
    """The nodes that YAML would have, which say where each part stands. `content` has passed `parse_json`."""
    text = _decoded(content)
    open_nodes: list[yaml.Node] = [yaml.SequenceNode("", [])]
    column_zero = at_line = 0
    for line, token in _tokens(text):
        if line != at_line:
            column_zero, at_line = text.rfind("\n", 0, token.start()) + 1, line
        start, end = (yaml.Mark("", at, line - 1, at - column_zero, None, 0) for at in token.span("value"))
        written = token["value"]
        if written in ("[", "{"):
            open_nodes.append((yaml.SequenceNode if written == "[" else yaml.MappingNode)("", [], start))
        elif written in ("]", "}"):
            node = open_nodes.pop()
            if written == "}":
                node.value = list(zip(node.value[::2], node.value[1::2], strict=True))
            open_nodes[-1].value.append(node)
        else:
            value = json.loads(written) if written.startswith('"') else written
            open_nodes[-1].value.append(yaml.ScalarNode("", value, start, end))
    root: yaml.Node = open_nodes[0].value[0]
    return root
