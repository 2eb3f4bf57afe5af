"""The JSON Schemas in a request."""

from collections.abc import Iterator
from dataclasses import dataclass

from tabia.data import Data

_BY_NAME = ("properties", "$defs", "definitions")
_VALUES = ("enum", "const", "default", "examples")


@dataclass(frozen=True)
class SentSchema:
    owner: str
    """What a message calls it."""
    root: object
    strict: bool


def functions(body: Data) -> list[Data]:
    found = (tool.get("function") for tool in body.get("tools") or [])
    return [function for function in found if isinstance(function, dict)]


def schemas(body: Data) -> Iterator[SentSchema]:
    for function in functions(body):
        yield SentSchema(
            f"tool {function.get('name')!r}", function.get("parameters"), bool(function.get("strict"))
        )
    form = body.get("response_format")
    if isinstance(form, dict) and isinstance(forced := form.get("json_schema"), dict):
        yield SentSchema("the reply's schema", forced.get("schema"), bool(forced.get("strict")))


def nodes(value: object, field: str = "") -> Iterator[tuple[str, Data]]:
    """Each schema within a value, with the name of the field that it describes.

    A field that is called `enum` or `minimum` is never taken for that keyword.
    """
    if isinstance(value, list | tuple):
        for item in value:
            yield from nodes(item, field)
    elif isinstance(value, dict):
        yield field, value
        for key, inner in value.items():
            if key in _BY_NAME and isinstance(inner, dict):
                for name, schema in inner.items():
                    yield from nodes(schema, name)
            elif key not in _VALUES:
                yield from nodes(inner, field)
