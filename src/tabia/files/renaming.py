"""An arm's `renamed`: from the positions' names for tools and their arguments to the arm's, and back."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tabia.actions import Action, call_action, call_arguments
from tabia.data import Data
from tabia.errors import suggest
from tabia.files.contract import Contract

Place = tuple[str, ...]
"""A tool's name, then maybe an argument's, then those of the fields inside that. A list adds no step."""

_BRANCHES = ("anyOf", "oneOf", "allOf")


def place_of(key: str) -> Place:
    return tuple(step.replace("\\.", ".") for step in re.split(r"(?<!\\)\.", key))


def key_of(place: Place) -> str:
    return ".".join(step.replace(".", "\\.") for step in place)


def schemas_in(contract: Contract) -> Iterator[tuple[Place, Data]]:
    """Each action's schema, and that of each argument which it lists."""

    def inside(schema: Any, place: Place) -> Iterator[tuple[Place, Data]]:
        if isinstance(schema, dict):
            for name, inner in schema.get("properties", {}).items():
                yield (*place, name), inner if isinstance(inner, dict) else {}
                yield from inside(inner, (*place, name))
            for inner in [schema.get("items"), *(one for key in _BRANCHES for one in schema.get(key, []))]:
                yield from inside(inner, place)

    for kind, term in contract.items():
        yield (kind,), term.parameters or {"type": "object"}
        yield from inside(term.parameters, (kind,))


def places_in(contract: Contract) -> list[Place]:
    return [place for place, _ in schemas_in(contract)]


def _places_of(value: Any, place: Place) -> Iterator[Place]:
    yield place
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _places_of(inner, (*place, key))
    elif isinstance(value, list):
        for inner in value:
            yield from _places_of(inner, place)


def places_of(action: Action) -> Iterator[Place]:
    return _places_of(call_arguments(action), (action["type"],))


@dataclass(frozen=True)
class Renaming:
    """All names change at once, so two may swap. What it does not name stays as it is."""

    names: Mapping[Place, str]

    @classmethod
    def of(cls, renamed: Mapping[str, str]) -> "Renaming":
        """Raises ValueError unless it is one-to-one."""
        renaming, seen = cls({place_of(key): name for key, name in renamed.items()}), dict[Place, Place]()
        for place, name in renaming.names.items():
            if not all([*place, name]):
                raise ValueError(f"{key_of(place)!r}: write 'tool: new_name' or 'tool.argument: new_name'")
            if (other := seen.setdefault(renaming.place(place), place)) != place:
                raise ValueError(f"{key_of(other)!r} and {key_of(place)!r} are both renamed {name!r}")
        return renaming

    @cached_property
    def back(self) -> "Renaming":
        return Renaming({self.place(place): place[-1] for place in self.names})

    def __bool__(self) -> bool:
        return bool(self.names)

    def is_new_spelling(self, contract: Contract) -> bool:
        places = set(places_in(contract))
        return sum(place in places for place in self.back.names) > sum(
            place in places for place in self.names
        )

    def name(self, *place: str) -> str:
        return self.names.get(place, place[-1])

    def place(self, place: Place) -> Place:
        return tuple(self.name(*place[: depth + 1]) for depth in range(len(place)))

    def clash(self, places: Iterable[Place]) -> Place | None:
        """The first that keeps a name which another is given, so that the two could not be told apart."""
        clashing = (one for one in places if one not in self.names and self.place(one) in self.back.names)
        return next(clashing, None) if self.names else None

    def refuse_clash(self, places: Iterable[Place]) -> None:
        """Of what a position has."""
        if found := self.clash(places):
            other = self.back.place(self.place(found))
            raise ValueError(
                f"renamed: {key_of(other)!r} becomes {found[-1]!r}, which the position already has; "
                f"spell all positions alike, or rename {key_of(found)!r} too"
            )

    def check(self, contract: Contract) -> None:
        """Raises ValueError unless an arm's own contract has each new name, and no old one."""
        places = places_in(contract)
        for old in self.names:
            new = self.place(old)
            for depth, name in enumerate(new):
                known = [place[-1] for place in places if place[:-1] == new[:depth]]
                if name not in known and known:
                    lacks = f"{key_of(new[:depth])} has no argument" if depth else "this arm has no tool"
                    dot = "; a dot in a tool's own name is written \\." if new[1:] and not depth else ""
                    raise ValueError(f"{key_of(old)}: {lacks} {name!r}; {suggest(name, known)}{dot}")
        if kept := self.back.clash(places):
            old = self.back.place(kept)
            raise ValueError(
                f"this arm still has {key_of(kept)!r}, which is the positions' name for its "
                f"{key_of(self.place(old))!r}; if it is another thing now, give it a name for the positions, "
                f"as in '{key_of(old)}_new: {kept[-1]}'"
            )

    def _value(self, value: Any, place: Place) -> Any:
        if isinstance(value, dict):
            return {self.name(*place, key): self._value(inner, (*place, key)) for key, inner in value.items()}
        return [self._value(inner, place) for inner in value] if isinstance(value, list) else value

    def action(self, action: Action) -> Action:
        kind = action["type"]
        if not any(place[0] == kind for place in self.names):
            return action
        return call_action(self.name(kind), self._value(call_arguments(action), (kind,)))

    def _schema(self, schema: Any, place: Place) -> Any:
        if isinstance(schema, list):
            return [self._schema(inner, place) for inner in schema]
        if not isinstance(schema, dict):
            return schema
        renamed = schema | {
            key: self._schema(schema[key], place) for key in schema.keys() & {"items", *_BRANCHES}
        }
        if "properties" in schema:
            renamed["properties"] = {
                self.name(*place, key): self._schema(inner, (*place, key))
                for key, inner in schema["properties"].items()
            }
        if "required" in schema:
            renamed["required"] = [self.name(*place, key) for key in schema["required"]]
        return renamed

    def contract(self, contract: Contract) -> Contract:
        if not self.names:
            return contract
        return {
            self.name(kind): term.model_copy(update={"parameters": self._schema(term.parameters, (kind,))})
            for kind, term in contract.items()
        }

    def messages(self, messages: list[Data]) -> list[Data]:
        """A conversation with its calls, and the `name` of their results, renamed. Words are left as they are."""
        return list(map(self._message, messages)) if self.names else messages

    def _message(self, message: Data) -> Data:
        renamed = dict(message)
        if message["role"] in ("tool", "function") and isinstance(message.get("name"), str):
            renamed["name"] = self.name(message["name"])
        if "function_call" in message:
            renamed["function_call"] = self._function(message["function_call"])
        if isinstance(message.get("tool_calls"), list):
            renamed["tool_calls"] = [
                call | {"function": self._function(call["function"])}
                if isinstance(call, dict) and "function" in call
                else call
                for call in message["tool_calls"]
            ]
        return renamed

    def _function(self, function: Any) -> Any:
        if not isinstance(function, dict) or not isinstance(function.get("name"), str):
            return function
        name, written = function["name"], function.get("arguments")
        arguments = written
        with suppress(TypeError, ValueError):  # a logged model's broken JSON is sent on as it was
            arguments = json.loads(written)  # type: ignore[arg-type]
        self.refuse_clash(_places_of(arguments, (name,)))
        if (renamed := self._value(arguments, (name,))) == arguments:
            return function | {"name": self.name(name)}
        if isinstance(written, str):
            spacing = (", ", ": ") if '": ' in written else (",", ":")
            renamed = json.dumps(renamed, ensure_ascii=False, separators=spacing)
        return function | {"name": self.name(name), "arguments": renamed}
