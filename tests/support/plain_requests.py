"""A request in any dialect, less each kind of difference that the manual's table allows a replay.

It shares nothing with Tabia's readers. Whatever it does not take away must be equal on the wire and in the log.
"""

import json
import re

CARRIAGE = {
    *(
        "stream",
        "stream_options",
        "n",
        "user",
        "metadata",
        "store",
        "include",
        "usage",
        "service_tier",
        "background",
    ),
    *(
        "performance_config",
        "additional_model_response_field_paths",
        "response_modalities",
        "include_thoughts",
    ),
    *("logprobs", "response_logprobs", "summary", "generate_summary", "require_parameters"),
}
CACHE_MARKS = {
    "cache_control",
    "cache_point",
    "prompt_cache_key",
    "prompt_cache_options",
    "prompt_cache_breakpoint",
}
THINKING = {"thinking", "redacted_thinking", "reasoning"}
SPELLINGS = {"max_completion_tokens": "max_tokens", "parameters_json_schema": "parameters"}
_SETTING_SPELLINGS = {
    "output_format.type": "output_config.format.type",
    "output_format.schema": "output_config.format.schema",
    "reasoning.effort": "reasoning_effort",
}
_DEFAULTS = [
    ("tool_choice", "auto"),
    ("text.format.type", "text"),
    ("tool_config.function_calling_config.mode", "AUTO"),
    ("tool_config.tool_choice.auto", {}),
]
_DATA = {"parameters", "input_schema", "schema", "response_json_schema", "args", "response", "json"}
"""Keys that hold the user's own keys."""


def _snake(key):
    key = re.sub("(?<=[a-z])([A-Z])", r"_\1", key).lower()
    return SPELLINGS.get(key, key)


def _bare(value, top=False):
    """In one spelling, and without cache marks and what is null or empty."""
    if isinstance(value, list):
        return [bare for bare in map(_bare, value) if bare != {}]
    if not isinstance(value, dict):
        return value
    found = {}
    for key, inner in ((_snake(key), inner) for key, inner in value.items()):
        inner = inner if key in _DATA or (key == "input" and not top) else _bare(inner)
        if key not in CACHE_MARKS and (inner not in (None, "", [], {}) or key in ("auto", "any")):
            found[key] = inner
    return found


def _parts(content):
    parts = [{"text": content}] if isinstance(content, str) else content or []
    return [part for part in map(_part, parts) if part]


def _part(part):
    if part.get("type") in THINKING or part.get("thought") or "reasoning_content" in part:
        return None
    if "text" in part or part == {"type": "input_text"}:
        return part.get("text", "").removeprefix("\n")
    part = {key: value for key, value in part.items() if key != "thought_signature" and value is not False}
    if part.get("type") == "tool_result":
        return part | {"content": _parts(part.get("content"))}
    for key in part.keys() & {"function_call", "function_response", "tool_result"}:
        part[key] = {
            name: value for name, value in part[key].items() if (name, value) != ("status", "success")
        }
    return part


def _turns(body):
    """Each part with its role, so that it is the same however parts are put into messages."""
    system = body.pop("system", None) or body.pop("instructions", None)
    system = system or body.pop("system_instruction", {}).get("parts")
    turns = [("system", part) for part in _parts(system)]
    for item in body.pop("messages", None) or body.pop("contents", None) or body.pop("input"):
        if item.get("type") == "reasoning":
            continue
        role, content = (
            item.pop("role", item.get("type")),
            item.pop("content", None) or item.pop("parts", None),
        )
        turns += [(role, part) for part in _parts(content)]
        rest = {
            k: v for k, v in item.items() if k not in ("type", "id", "status") and (k, v) != ("prefix", False)
        }
        for call in rest.get("tool_calls", []):
            call.pop("index", None)
        turns += [(role, rest)] if rest else []
    return turns


def _tools(body):
    given = body.pop("tools", None) or body.get("tool_config", {}).pop("tools", [])
    given = [given] if isinstance(given, dict) else given
    tools = [one for tool in given for one in tool.get("function_declarations", [tool])]
    tools = [dict(tool.get("function") or tool.get("tool_spec") or tool) for tool in tools]
    for tool in tools:
        schema = tool.pop("parameters", None) or tool.pop("input_schema", None) or {}
        tool |= {"schema": schema.get("json", schema), "type": None, "strict": bool(tool.get("strict"))}
    return tools


def _settings(body, path=""):
    for key, value in body.items():
        if key in CARRIAGE:
            continue
        if isinstance(value, dict) and value and key not in _DATA:
            yield from _settings(value, f"{path}{key}.")
        elif value != {} or key in ("auto", "any"):
            yield f"{path}{key}", json.loads(value) if key == "schema" and isinstance(value, str) else value


def plain(request):
    body = _bare(request, top=True)
    turns, tools, settings = _turns(body), _tools(body), dict(_settings(body))
    spelt = {_SETTING_SPELLINGS.get(key, key): value for key, value in settings.items()}
    return {
        "turns": turns,
        "tools": tools,
        "settings": {k: v for k, v in spelt.items() if (k, v) not in _DEFAULTS},
    }


def outline(schema):
    """What is left of a schema that litellm has rewritten: its arguments, their types, and which are required."""
    properties = schema.get("properties") or {}
    kinds = {name: str(inner.get("type", "object")).lower() for name, inner in properties.items()}
    return kinds, schema.get("required") or []
