"""An arm's contract: how each action type is put to the model, and the schemas and tools built from it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationError

from tabia.actions import Action, arguments_of, texts_in
from tabia.data import Data, Invalid, Strict
from tabia.files.reshaping import constant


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


def vocabulary_of(schema: object) -> Iterator[str]:
    """The names and the fixed values that a JSON Schema lists."""
    if isinstance(schema, dict):
        yield from texts_in([schema["enum"] if isinstance(schema.get("enum"), list) else schema.get("const")])
        yield from schema["properties"] if isinstance(schema.get("properties"), dict) else ()
    if isinstance(schema, dict | list):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            yield from vocabulary_of(inner) if isinstance(inner, dict | list) else ()


def spelling(contract: Contract, kind: str) -> str:
    return (contract[kind].name if kind in contract else None) or kind


def spell(contract: Contract, action: Action) -> Action:
    """The action as this arm wants it written."""
    constants = contract[action["type"]].constants if action["type"] in contract else {}
    return {"type": spelling(contract, action["type"]), **arguments_of(action), **constants}


def terms_from_tools(tools: Sequence[Data]) -> Data:
    """Contract entries, from what `openai_tools` gives."""
    functions = (tool["function"] for tool in tools)
    return {one["name"]: {key: value for key, value in one.items() if key != "name"} for one in functions}


def contract_of(tools: Sequence[Data]) -> Contract:
    """The same, checked. Raises ValueError."""
    return {name: checked_term(name, json.dumps(term)) for name, term in terms_from_tools(tools).items()}


@lru_cache(maxsize=4096)
def checked_term(name: str, as_json: str) -> Term:
    """Checking a schema is slow, and a suite's positions mostly have the same tools."""
    try:
        return Term.model_validate_json(as_json)
    except ValidationError as error:
        raise ValueError(f"tool {name!r}: {Invalid.of(error)}") from None


def _extended(parameters: Data, before: Data, term: Term) -> Data:
    """An object's schema with required fields put before its own, and the constants after."""
    after = {key: constant(value) for key, value in term.constants.items()}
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
        variant = _extended(parameters, {"type": constant(spelling(contract, kind))}, term)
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
