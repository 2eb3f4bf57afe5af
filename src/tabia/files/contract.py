"""An arm's contract: how each action type is put to the model, and the schemas and tools built from it."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from tabia.actions import Action, arguments_of
from tabia.data import Data, Strict

_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")
_OTHER_TOOL_KEYS = (
    *("type", "function", "name", "description", "strict", "cache_control", "defer_loading"),
    *("title", "annotations", "icons", "_meta", "execution", "outputSchema", "output_schema"),
)
"""Keys that are known to hold no parameters."""


def _valid_schema(schema: Data) -> Data:
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"not a valid JSON Schema at {error.json_path}: {error.message}") from None
    return schema


Schema = Annotated[Data, AfterValidator(_valid_schema)]


class Term(Strict):
    """How one action type is put to the model."""

    name: str | None = None
    """Its spelling in this arm; replies are mapped back."""
    description: str | None = None
    constants: Data = Field(default_factory=dict)
    """Fields that the model must write with exactly these values."""
    parameters: Schema | None = None
    """A JSON Schema of the action's arguments."""
    strict: bool | None = None
    """OpenAI's flag of that name, for `tool` mode."""

    @property
    def properties(self) -> Data:
        return dict((self.parameters or {}).get("properties", {}))


Contract = Mapping[str, Term]


def spelling(contract: Contract, kind: str) -> str:
    return (contract[kind].name if kind in contract else None) or kind


def spell(contract: Contract, action: Action) -> Action:
    """The action as this arm wants it written."""
    constants = contract[action["type"]].constants if action["type"] in contract else {}
    return {"type": spelling(contract, action["type"]), **arguments_of(action), **constants}


def _definitions(tools: Any) -> Iterator[tuple[Data, Data]]:
    """Each tool as it is written, and the part of it that has its name."""
    tools = tools.get("tools") if isinstance(tools, dict) else tools
    if not isinstance(tools, list) or not tools:
        raise ValueError("expected a list of tool definitions")
    for number, tool in enumerate(tools, 1):
        found = tool.get("function", tool) if isinstance(tool, dict) else None
        if not isinstance(found, dict) or not isinstance(found.get("name"), str):
            raise ValueError(f"tool {number} has no 'name'")
        yield tool, found


def _parameters(definition: Data) -> Any:
    schema = next(filter(None, map(definition.get, _SCHEMA_KEYS)), None)
    # Bedrock has MCP's key, but wraps the schema.
    return schema["json"] if isinstance(schema, dict) and schema.keys() == {"json"} else schema


def terms_from_tools(tools: Any) -> Data:
    """Contract entries from OpenAI's, Anthropic's or MCP's tool definitions: a list, or an object that has one."""
    terms: Data = {}
    for _, found in _definitions(tools):
        if found["name"] in terms:
            raise ValueError(f"two tools are called {found['name']!r}")
        term = found | {"parameters": _parameters(found)}
        terms[found["name"]] = {
            key: term[key] for key in ("description", "parameters", "strict") if term.get(key)
        }
    return terms


def check_nothing_is_lost(tools: Any) -> None:
    """Refuses a tool that would be sent with no parameters, although its definition may have some."""
    for tool, found in _definitions(tools):
        if _parameters(found):
            continue
        bare = f"tool {found['name']!r} would be sent with no parameters"
        if tool.get("type") not in (None, "function", "custom"):
            raise ValueError(
                f"{bare}: its type {tool['type']!r} is a provider's own; define it as a function"
            )
        for key, value in [*tool.items(), *found.items()]:
            if value and key not in _OTHER_TOOL_KEYS and not (key in _SCHEMA_KEYS and key in found):
                raise ValueError(
                    f"{bare}: its key {key!r} is not understood; "
                    "put its JSON Schema under 'parameters', beside 'name', or remove that key"
                )


def _constant(value: Any) -> Data:
    # A one-value enum, since some providers do not read `const`.
    return {"type": _JSON_TYPES.get(type(value), "null"), "enum": [value]}


def _extended(parameters: Data, before: Data, term: Term) -> Data:
    """An object's schema with required fields put before its own, and the constants after."""
    after = {key: _constant(value) for key, value in term.constants.items()}
    if not before and not after:
        return parameters
    required = dict.fromkeys([*before, *parameters.get("required", []), *after])
    return parameters | {
        "properties": before | parameters.get("properties", {}) | after,
        "required": list(required),
    }


def build_tools(contract: Contract, fields: Data) -> list[Data]:
    """A tool for each action type, which asks for `fields` before the action's own arguments."""
    tools = []
    for kind, term in contract.items():
        parameters = _extended(term.parameters or {"type": "object", "properties": {}}, fields, term)
        function = {
            "name": spelling(contract, kind),
            "description": term.description,
            "parameters": parameters,
            "strict": term.strict,
        }
        tools.append({"type": "function", "function": {k: v for k, v in function.items() if v is not None}})
    return tools


def _closed(schema: Any, open_objects: list[Data]) -> Any:
    """Objects take exactly their listed properties unless they say otherwise. Those that do are collected."""
    if not isinstance(schema, dict):
        return schema
    closed = dict(schema)
    for key in closed.keys() & {"properties", "$defs"}:
        closed[key] = {name: _closed(inner, open_objects) for name, inner in closed[key].items()}
    for key in closed.keys() & {"anyOf", "oneOf"}:
        closed[key] = [_closed(inner, open_objects) for inner in closed[key]]
    if "items" in closed:
        closed["items"] = _closed(closed["items"], open_objects)
    if "properties" in closed:
        closed.setdefault("required", list(closed["properties"]))
        closed.setdefault("additionalProperties", False)
    if "properties" in closed or closed.get("type") == "object":
        exact = set(closed.get("required", [])) == set(closed.get("properties", {}))
        if not exact or closed.get("additionalProperties") is not False:
            open_objects.append(closed)
    return closed


def build_response_format(contract: Contract, fields: Data, action_key: str) -> Data:
    """Forces one object: `fields`, then any of the contract's actions."""
    variants: list[Data] = []
    definitions: Data = {}
    for kind, term in contract.items():
        parameters: Data = {"type": "object", "properties": {}, "required": list(term.properties)}
        parameters |= term.parameters or {}
        for name, definition in parameters.pop("$defs", {}).items():
            if definitions.setdefault(name, definition) != definition:
                raise ValueError(f"two actions define '$defs/{name}' differently; rename one")
        variant = _extended(parameters, {"type": _constant(spelling(contract, kind))}, term)
        variants.append(variant | ({"description": term.description} if term.description else {}))
    action = variants[0] if len(variants) == 1 else {"anyOf": variants}
    schema = {"type": "object", "properties": fields | {action_key: action}}
    open_objects: list[Data] = []
    schema = _closed(schema | ({"$defs": definitions} if definitions else {}), open_objects)
    # OpenAI refuses a strict schema that has an optional or unlisted property.
    return {
        "type": "json_schema",
        "json_schema": {"name": "reply", "strict": not open_objects, "schema": schema},
    }
