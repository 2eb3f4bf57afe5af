"""How one tool's calls and schema become another's. Each such rule can be read backwards."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tabia.actions import NUMERAL, has_values, same
from tabia.data import Data

Path = tuple[str, ...]
"""An argument's name, then those of the fields inside it. A list adds no step."""

BRANCHES = ("anyOf", "oneOf", "allOf")


@dataclass(frozen=True)
class Rule:
    source: str
    target: str
    when: Data = field(default_factory=dict)
    """The arguments that a call must have for this rule to hold. It takes them away."""
    adds: Data = field(default_factory=dict)
    moves: Mapping[Path, Path] = field(default_factory=dict)
    values: Mapping[Path, Sequence[tuple[Any, Any]]] = field(default_factory=dict)

    @cached_property
    def back(self) -> "Rule":
        moves = {new: old for old, new in self.moves.items()}
        values = {self.path(at): [(new, old) for old, new in pairs] for at, pairs in self.values.items()}
        return Rule(self.target, self.source, self.adds, self.when, moves, values)

    def holds_for(self, tool: str, arguments: Data) -> bool:
        return tool == self.source and has_values(arguments, self.when)

    def path(self, old: Path) -> Path:
        return self.moves.get(old) or ((*self.path(old[:-1]), old[-1]) if old else ())

    def _is_opened(self, at: Path) -> bool:
        """Whether a field moves out of it. Such a mapping is left out once it is empty."""
        new = self.path(at)
        return any(old[: len(at)] == at and to[: len(new)] != new for old, to in self.moves.items())

    def arguments(self, given: Data) -> Data:
        rest = {key: one for key, one in given.items() if key not in self.when}
        return {**self.adds, **self._value(rest, ())}

    def _value(self, value: Any, at: Path) -> Any:
        if isinstance(value, list):
            return [self._value(inner, at) for inner in value]
        if not isinstance(value, dict):
            return next((new for old, new in self.values.get(at, ()) if same(old, value)), value)
        moved: Data = {}
        for old, inner in self._fields(value, at):
            moved = _joined(moved, nested(self.path(old)[len(self.path(at)) :], self._value(inner, old)))
        return moved

    def _fields(self, value: Data, at: Path) -> Iterator[tuple[Path, Any]]:
        for key, inner in value.items():
            if isinstance(inner, dict | None) and self._is_opened((*at, key)):
                yield from self._fields(inner or {}, (*at, key))
            else:
                yield (*at, key), inner

    def schema(self, given: Data) -> Data | None:
        """None if no call that it allows meets `when`."""
        properties = given.get("properties", {})
        if not all(_allows(properties.get(key), value) for key, value in self.when.items()):
            return None
        rest = given
        if self.when:
            rest = given | {
                "properties": {key: one for key, one in properties.items() if key not in self.when}
            }
        moved: Data = self._schema(rest, ())
        if not self.adds:
            return moved
        fixed = {key: constant(value) for key, value in self.adds.items()}
        return {**_joined({"type": "object", "properties": fixed, "required": list(fixed)}, moved)}

    def _schema(self, schema: Any, at: Path) -> Any:
        if isinstance(schema, list):
            return [self._schema(inner, at) for inner in schema]
        if not isinstance(schema, dict):
            return schema
        moved = schema | {key: self._schema(schema[key], at) for key in schema.keys() & {"items", *BRANCHES}}
        moved |= {key: self._value(schema[key], at) for key in schema.keys() & {"enum", "const", "default"}}
        if at in self.values and "enum" in moved:
            moved["type"] = constant(moved["enum"][0])["type"]
        if "properties" not in schema:
            return moved
        inside: Data = {"properties": {}}
        for old, inner, needed in self._properties(schema, at):
            inner = self._schema(inner, old)
            for key in reversed(self.path(old)[len(self.path(at)) :]):
                inner = {"type": "object", "properties": {key: inner}} | (
                    {"required": [key]} if needed else {}
                )
            inside = _joined(inside, inner)
        order = [self.path((*at, key))[-1] for key in schema.get("required", [])]
        required = sorted(inside.get("required", []), key=lambda key: [*order, key].index(key))
        return (
            moved
            | {"properties": inside["properties"]}
            | ({"required": required} if order or required else {})
        )

    def _properties(self, schema: Data, at: Path) -> Iterator[tuple[Path, Any, bool]]:
        for key, inner in schema["properties"].items():
            required = key in schema.get("required", ())
            if self._is_opened((*at, key)) and "properties" in inner:
                yield from ((*one[:2], required and one[2]) for one in self._properties(inner, (*at, key)))
            else:
                yield (*at, key), inner, required


def constant(value: object) -> Data:
    """A one-value enum, since some providers do not read `const`."""
    names = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
    return {"type": names.get(type(value), "null"), "enum": [value]}


def _allows(schema: Any, value: object) -> bool:
    return isinstance(schema, dict) and any(same(value, one) for one in schema.get("enum", [value]))


def nested(path: Path, value: Any) -> Any:
    return {path[0]: nested(path[1:], value)} if path else value


def _joined(first: Any, second: Any) -> Any:
    if isinstance(first, dict) and isinstance(second, dict):
        return first | {key: _joined(first.get(key), inner) for key, inner in second.items()}
    if isinstance(first, list) and isinstance(second, list):
        return [*first, *(one for one in second if one not in first)]
    return second


def either(first: Data, second: Data) -> Data:
    """The schema of a tool that takes the place of two."""
    joined: Data = _joined(first, second)
    if "properties" not in joined:
        return joined
    one, other = first.get("properties", {}), second.get("properties", {})
    shared = {
        key: either(one[key], other[key]) for key in one.keys() & other.keys() if isinstance(one[key], dict)
    }
    required = [key for key in first.get("required", []) if key in second.get("required", [])]
    return joined | {"properties": joined["properties"] | shared, "required": required}


def _kind(schema: Any) -> str | None:
    """`number` or `string`, if it takes only that one of the two."""
    options = [schema, *(one for key in BRANCHES for one in schema.get(key, []))]
    types = str([one.get("type") for one in options if isinstance(one, dict)])
    is_number = "'number'" in types or "'integer'" in types
    return None if is_number == ("'string'" in types) else "number" if is_number else "string"


def converted(value: Any, was: Any, asked: Any) -> Any:
    """With a number as its text, or the other way, wherever the schema that it had and the one that asks differ so."""
    if not (isinstance(was, dict) and isinstance(asked, dict)):
        return value
    if isinstance(value, dict):
        sides = was.get("properties", {}), asked.get("properties", {})
        return {key: converted(one, *(side.get(key) for side in sides)) for key, one in value.items()}
    if isinstance(value, list):
        return [converted(one, was.get("items"), asked.get("items")) for one in value]
    kinds = _kind(was), _kind(asked)
    if kinds == ("number", "string") and type(value) in (int, float) and NUMERAL.fullmatch(str(value)):
        return str(value).removesuffix(".0")
    if kinds == ("string", "number") and isinstance(value, str) and NUMERAL.fullmatch(value[:40]):
        number = float(value) if "." in value else int(value[:40])
        return number if same(value, number) else value
    return value
