"""Plain JSON data, its canonical form, and how it is checked against a model."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from tabia.errors import suggest
from tabia.text import excerpt

Data = dict[str, Any]

_WANTED = {
    "model_type": "should be a mapping",
    "dict_type": "should be a mapping",
    "tuple_type": "should be a list",
}


class Strict(BaseModel):
    """Refuses unknown keys. A number where text is wanted (`id: 17`) becomes that text."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _name_the_nearest_key(cls, given: Any) -> Any:
        if isinstance(given, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in given:
                if key not in known:
                    context = {"key": str(key), "hint": suggest(str(key), known)}
                    raise PydanticCustomError("unknown_key", "unknown key '{key}'; {hint}", context)
        return given


@dataclass(frozen=True)
class Invalid:
    """The first thing that is wrong with a checked value, in the user's terms."""

    place: tuple[str | int, ...]
    about: tuple[str | int, ...]
    """The place of what `problem` speaks of. For a key that is missing or unknown, that of its mapping."""
    problem: str
    names_key: bool = False

    @classmethod
    def of(cls, error: ValidationError) -> "Invalid":
        first = error.errors()[0]
        kind, place = first["type"], first["loc"]
        if kind == "unknown_key":
            return cls((*place, first["ctx"]["key"]), place, first["msg"], names_key=True)
        if kind == "missing":
            return cls(place, place[:-1], f"missing key {_last_key(place)!r}", names_key=True)
        if kind == "value_error":
            return cls(place, place, str(first["ctx"]["error"]))
        if kind == "too_short":
            return cls(place, place, "is empty; it needs at least one entry")
        given = "nothing" if first["input"] is None else excerpt(repr(first["input"]), 60)
        return cls(place, place, f"{_WANTED.get(kind, first['msg'].removeprefix('Input '))}, but is {given}")

    def __str__(self) -> str:
        """With the nearest key, for where a line number or the like says the rest."""
        key = None if self.names_key else _last_key(self.place)
        return f"{key}: {self.problem}" if key else self.problem

    @property
    def with_path(self) -> str:
        """`choices[0].message: should be a mapping, but is 5`."""
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.about).lstrip(
            "."
        )
        return f"{excerpt(path)}: {self.problem}" if path else self.problem


def _last_key(place: tuple[str | int, ...]) -> str | None:
    return next((step for step in reversed(place) if isinstance(step, str)), None)


canonical_json = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(value: object) -> str:
    return hashlib.sha256(canonical_json(value).encode()).hexdigest()


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """With every text changed, at any depth, keys included."""
    if isinstance(value, dict):
        return {map_texts(key, change): map_texts(inner, change) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [map_texts(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
