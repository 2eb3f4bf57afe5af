"""Tool definitions as providers and servers spell them, in the one form that Tabia sends: OpenAI's for chat."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic.alias_generators import to_camel

from tabia.data import Data

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")
_OTHER_KEYS = (
    *("type", "function", "name", "description", "strict", "cache_control", "defer_loading"),
    *("title", "annotations", "icons", "_meta", "execution", "outputSchema", "output_schema"),
    *("behavior", "response", "responseJsonSchema", "response_json_schema"),
)
"""Keys that are known to hold no parameters."""
_GEMINI_LISTS = ("functionDeclarations", "function_declarations")
_GEMINI_COUNTS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")
"""Gemini writes these as text."""


def openai_tools(definitions: Any, *, checked: bool = True) -> list[Data]:
    """From OpenAI's (chat or Responses), Anthropic's, Gemini's, Bedrock's or MCP's: a list, or an object that has one.

    Raises ValueError for what is no such list and, if `checked`, for a tool whose parameters might be lost.
    """
    functions: dict[str, Data] = {}
    for number, (tool, from_gemini) in enumerate(_each_tool(definitions), 1):
        found = tool.get("function", tool) if isinstance(tool, dict) else None
        if not isinstance(found, dict) or not isinstance(found.get("name"), str):
            raise ValueError(
                f"tool {number} has no 'name'; only functions can be sent, no provider's own tools"
            )
        if found["name"] in functions:
            raise ValueError(f"two tools are called {found['name']!r}")
        parameters = _parameters(found, from_gemini)
        if checked and not parameters:
            _check_has_no_parameters(tool, found)
        rest = {"description": found.get("description"), "parameters": parameters}
        # To leave `strict` out is not to say false: OpenAI's Responses API then makes the tool strict.
        strict = {"strict": found["strict"]} if found.get("strict") is not None else {}
        functions[found["name"]] = (
            {"name": found["name"]} | {key: value for key, value in rest.items() if value} | strict
        )
    return [{"type": "function", "function": function} for function in functions.values()]


def _each_tool(definitions: Any) -> Iterator[tuple[Any, bool]]:
    """Each as it is written, and whether it is one of Gemini's function declarations."""
    if isinstance(definitions, dict) and "jsonrpc" in definitions:  # an MCP server's whole answer
        definitions = definitions.get("result")
    if isinstance(definitions, dict):
        definitions = [definitions] if _declarations(definitions) else definitions.get("tools")
    if not isinstance(definitions, list) or not definitions:
        raise ValueError("expected a list of tool definitions")
    for tool in definitions:
        if declarations := _declarations(tool):
            if others := [
                key for key, value in tool.items() if value is not None and key not in _GEMINI_LISTS
            ]:
                raise ValueError(f"{others[0]!r} is a provider's own tool; only functions can be sent")
            yield from ((declaration, True) for declaration in declarations)
        elif isinstance(tool, dict) and tool.keys() & {"toolSpec", "cachePoint"}:  # Bedrock's
            yield from [(tool["toolSpec"], False)] if "toolSpec" in tool else []
        else:
            yield tool, False


def _declarations(tool: object) -> list[Any]:
    found = next(filter(None, map(tool.get, _GEMINI_LISTS)), None) if isinstance(tool, dict) else None
    return found if isinstance(found, list) else []


def _parameters(definition: Data, from_gemini: bool) -> Any:
    key = next(filter(definition.get, _SCHEMA_KEYS), "")
    schema = definition.get(key)
    if not isinstance(schema, dict):
        return schema
    if key == "parameters" and (from_gemini or schema.get("type") == "OBJECT"):
        return json_schema_of(schema)
    return (
        schema["json"] if schema.keys() == {"json"} else schema
    )  # Bedrock has MCP's key, but wraps the schema


def json_schema_of(gemini: Any) -> Any:
    """Gemini's `parameters` are a part of OpenAPI, whose keys its Python library spells as `any_of`."""
    if not isinstance(gemini, dict):
        return gemini
    schema = {
        to_camel(key) if "_" in key else key: value for key, value in gemini.items() if value is not None
    }
    schema.pop("propertyOrdering", None)
    nullable = schema.pop("nullable", False)
    for key in schema.keys() & {"properties", "defs"}:
        if isinstance(schema[key], dict):
            schema[key] = {name: json_schema_of(inner) for name, inner in schema[key].items()}
    for key in schema.keys() & {"items", "additionalProperties"}:
        schema[key] = json_schema_of(schema[key])
    for key in schema.keys() & _GEMINI_COUNTS:
        schema[key] = int(schema[key]) if str(schema[key]).isdecimal() else schema[key]
    if "defs" in schema:
        schema["$defs"] = schema.pop("defs")
    if "ref" in schema:
        schema["$ref"] = str(schema.pop("ref")).replace("#/defs/", "#/$defs/")
    if isinstance(schema.get("anyOf"), list):
        schema["anyOf"] = [*map(json_schema_of, schema["anyOf"]), *([{"type": "null"}] if nullable else [])]
    if isinstance(schema.get("type"), str):
        kind = schema["type"].lower()
        schema["type"] = [kind, "null"] if nullable and kind != "null" else kind
        if isinstance(schema.get("enum"), list):
            # The choices of a number are written as text too.
            numeric = kind in ("integer", "number")
            schema["enum"] = [
                json.loads(one) if numeric and isinstance(one, str) else one for one in schema["enum"]
            ]
            schema["enum"] += [None] if nullable else []
    return schema


def _check_has_no_parameters(tool: Data, found: Data) -> None:
    bare = f"tool {found['name']!r} would be sent with no parameters"
    if tool.get("type") not in (None, "function", "custom"):
        raise ValueError(f"{bare}: its type {tool['type']!r} is a provider's own; define it as a function")
    for key, value in [*tool.items(), *found.items()]:
        if value and key not in _OTHER_KEYS and not (key in _SCHEMA_KEYS and key in found):
            raise ValueError(
                f"{bare}: its key {key!r} is not understood; "
                "put its JSON Schema under 'parameters', beside 'name', or remove that key"
            )
