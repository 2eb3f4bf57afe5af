"""Requests that a provider is known to answer with a 400, named before any call is made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.models.protocol import ModelSpec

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


_OPENAI_MODEL = re.compile(r"/(ft:)?(gpt-(?!oss)|o\d)")
_NOT_STRICT = ("oneOf", "allOf", "not", "if", "dependentRequired", "dependentSchemas")


def is_openais_model(spec: ModelSpec) -> bool:
    return bool(_OPENAI_MODEL.search(f"/{spec.model}")) or spec.model.startswith("azure/")


def is_deepseek(spec: ModelSpec) -> bool:
    return spec.model.startswith("deepseek/") or "//api.deepseek.com" in (spec.api_base or "")


def check_request(spec: ModelSpec, body: Data) -> list[str]:
    """Raises TabiaError where the model's provider rejects it, and warns where a server of any kind may."""
    openai = is_openais_model(spec)
    claude = "claude" in spec.model.lower()
    strictness = list(_not_strict(body))
    refusals = [
        *_tool_names(body, plain=openai or claude),
        *(strictness if openai else []),
        *(_claude_thinking(body) if claude else []),
        *_deepseek_schema(spec, body),
    ]
    if refusals:
        raise TabiaError(f"model {spec.name}: {refusals[0]}")
    # Behind an address may be OpenAI, or a server that takes any schema.
    unknown = spec.model.startswith("openai/")
    return [f"model {spec.name}: {problem}" for problem in strictness[:1] if unknown]


def _tool_names(body: Data, *, plain: bool) -> Iterator[str]:
    """Gemini and servers of one's own take dots, but no provider takes a space."""
    for function in functions(body):
        name = str(function.get("name"))
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,128}" if plain else r"\S+", name):
            yield (
                f"providers reject the tool name {name!r}; give that action a `name` of letters, digits, "
                "_ and - in the arm's contract"
            )


def _not_strict(body: Data) -> Iterator[str]:
    for schema in schemas(body):
        for field, node in nodes(schema.root if schema.strict else None):
            if problem := _strict_problem(node):
                fault, cure = problem
                where = f"{schema.owner}, at {field!r}," if field else schema.owner
                yield (
                    f"{where} is `strict` and has {fault}, which OpenAI rejects; {cure}, "
                    "or use `reply: {mode: tool}` without `strict`"
                )


def _strict_problem(node: Data) -> tuple[str, str] | None:
    for keyword in _NOT_STRICT:
        if keyword in node:
            return f"`{keyword}`", "write `anyOf`" if keyword == "oneOf" else "remove it"
    if "properties" not in node and node.get("type") != "object":
        return None
    if node.get("additionalProperties") is not False:
        return "an object without `additionalProperties: false`", "add that"
    for name in node.get("properties") or {}:
        if name not in (node.get("required") or []):
            return f"the optional field {name!r}", "list it in `required` and let it be null"
    return None


def _claude_thinking(body: Data) -> Iterator[str]:
    """These bind thinking with a budget, and not the adaptive kind."""
    thinking = body.get("thinking")
    if not isinstance(thinking, dict) or thinking.get("type") != "enabled":
        return
    if body.get("tool_choice") not in (None, "auto", "none"):
        yield (
            "Claude rejects thinking with a forced tool call; give the arm `reply: {mode: schema}`, "
            "or set sampling.thinking and sampling.reasoning_effort to null"
        )
    if body.get("temperature", 1) != 1:
        yield "Claude rejects thinking with a temperature; set sampling.temperature to null for this model"
    budget, limit = thinking.get("budget_tokens"), body.get("max_tokens") or body.get("max_completion_tokens")
    if isinstance(budget, int) and isinstance(limit, int) and limit <= budget:
        yield f"Claude counts its {budget:,} tokens of thinking in sampling.max_tokens; set that above {budget:,}"


def _deepseek_schema(spec: ModelSpec, body: Data) -> Iterator[str]:
    """Other hosts of DeepSeek's models do force one."""
    form = body.get("response_format")
    if is_deepseek(spec) and isinstance(form, dict) and form.get("type") == "json_schema":
        yield "DeepSeek rejects a response schema; give the arm `reply: {mode: json}`"
