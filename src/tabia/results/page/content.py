"""States and actions as the printable text that pages show."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

from tabia.actions import Action
from tabia.data import Data
from tabia.text import printable

Sections = list[tuple[str, str]]
"""Headings, each with its text."""


def plain(value: Any, text: Callable[[str], str] = printable) -> Any:
    """Dataclasses and containers as JSON data in which every string has been made fit by `text`."""
    if isinstance(value, str):
        return text(value)
    if isinstance(value, list | tuple):
        return [plain(item, text) for item in value]
    if isinstance(value, dict):
        return {plain(key, text): plain(item, text) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name), text) for field in fields(value)}
    return value


def as_text(value: object, indent: int | None = None) -> str:
    """Text as it is, and anything else as JSON. A browser would round large numbers and reorder keys."""
    if isinstance(value, str):
        return printable(value)
    return printable(json.dumps(value, ensure_ascii=False, indent=indent, default=str))


def data_parts(data: Data | None) -> Sections:
    return [(as_text(key), as_text(value)) for key, value in (data or {}).items()]


def action_text(action: Action) -> str:
    """`bid count=3 face=5`, or `move e4` where an argument is named as the type is."""
    kind = as_text(action.get("type", ""))
    arguments = (
        text if key == kind else f"{key}={text}" for key, text in data_parts(action) if key != "type"
    )
    return " ".join([kind, *arguments]).strip()
