"""The rest of a request, beside its messages: its tools and settings, however a provider or a tracer spells them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field, FiniteFloat, PositiveInt, TypeAdapter
from pydantic.alias_generators import to_snake

from tabia.data import Data
from tabia.files.contract import contract_of
from tabia.files.tools import json_schema_of, openai_tools
from tabia.logs.dialects import unread
from tabia.logs.dialects.exchange import DEFERRED, OWN_TOOL, STORED, decoded, mapping, tool_name

ONLY_NAMES = "with only the names of their tools (give the definitions with --tools)"

_GROUPS = """config generation_config inference_config additional_model_request_fields tool_config thinking_config
output_config text extra_body model_kwargs kwargs"""
"""Keys that only hold others."""

_KEPT: dict[Any, str] = {
    FiniteFloat: "temperature top_p frequency_penalty presence_penalty min_p repetition_penalty",
    PositiveInt: "max_tokens",
    int: "top_k",
    bool: "parallel_tool_calls",
    str: "reasoning_effort verbosity reasoning_format reasoning_config",
    Annotated[list[str], Field(min_length=1)] | str: "stop",
    Data: "thinking logit_bias chat_template_kwargs provider",
    list[Any]: "safety_settings transforms",
}
_TYPES = {name: TypeAdapter(kind) for kind, names in _KEPT.items() for name in names.split()}
_LIST, _MAPPING, _INTEGER = TypeAdapter(list[Any]), TypeAdapter(Data), TypeAdapter(int)

_SPELLINGS = {
    "max_tokens": "max_completion_tokens max_output_tokens max_tokens_to_sample",
    "stop": "stop_sequences stop_seqs",
    "reasoning_effort": "thinking_level",
    "thinking_budget": "reasoning_tokens",
    "tool_choice": "function_call function_calling_config",
    "response_format": "format output_format text_format",
    "response_schema": "response_json_schema",
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}

_READ_ELSEWHERE = """messages contents input system system_instruction instructions tools functions model model_id
model_name previous_response_id"""
_IDLE = """stream streaming stream_options stream_usage n candidate_count choice.count num_choices user metadata labels
request_metadata safety_identifier store include include_thoughts usage logprobs top_logprobs response_logprobs
service_tier performance_config background cache_control cache_prompt prompt_cache_key prompt_cache_options
prompt_cache_retention timeout default_request_timeout max_retries max_connections http_options headers extra_headers
base_url anthropic_version additional_model_response_field_paths _type ls_structured_output_format reasoning_summary"""
"""They say how a call is carried, billed or reported, and nothing of what the model is asked."""
_PASSED_OVER = frozenset(f"{_READ_ELSEWHERE} {_IDLE}".split())

_REASONS = {
    OWN_TOOL: "web_search_options search_parameters mcp_servers container plugins",
    STORED: "cached_content conversation prompt",
}
_LEAVING_OUT = {name: reason for reason, names in _REASONS.items() for name in names.split()}

_ECHOED = """temperature top_p max_output_tokens parallel_tool_calls tool_choice reasoning text previous_response_id
conversation prompt"""
_ECHOED_DEFAULTS = {"temperature": 1, "top_p": 1, "parallel_tool_calls": True, "tool_choice": "auto"}


def echoed(response: Data) -> Data:
    """What a Responses reply repeats of its request. It also fills in defaults, which some models cannot be sent."""
    found = {name: decoded(response[name]) for name in _ECHOED.split() if name in response}
    if mapping(found.get("text")).get("verbosity") == "medium":
        found["text"] = found["text"] | {"verbosity": None}
    return {
        k: v for k, v in found.items() if k not in _ECHOED_DEFAULTS or v not in (_ECHOED_DEFAULTS[k], "true")
    }


@dataclass
class Rest:
    tools: list[Data] | None = None
    settings: Data = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    left_out: str = ""
    names: set[str] = field(default_factory=set)
    """Of the tools."""

    def leave_out(self, reason: str) -> None:
        """Any other reason goes before the one that `--tools` mends."""
        self.left_out = reason if self.left_out in ("", ONLY_NAMES) else self.left_out


def read_rest(request: Data, definitions: object = None, *, names: Iterable[str] = ()) -> Rest:
    """`names` are those of tools that are sent as they were logged, and so need no reading."""
    rest = Rest(names=set(names))
    try:
        _read_tools(rest, decoded(definitions))
    except ValueError as error:
        rest.left_out = unread(error)
    for name, value in dict(_flat(request)).items():
        try:
            if name in _TYPES:
                rest.settings[name] = _TYPES[name].validate_python(value)
            elif name in _TRANSLATED:
                _TRANSLATED[name](rest, value)
            elif name in _LEAVING_OUT:
                rest.leave_out(_LEAVING_OUT[name])
            else:
                rest.dropped.append(_spelt(name))
        except ValueError:
            rest.dropped.append(_spelt(name))
    return rest


def _spelt(name: str) -> str:
    return f"`{name}`" if re.fullmatch(r"[\w.-]{1,60}", name) else "a setting of an odd name"


@lru_cache(maxsize=1024)
def _name(key: str) -> str:
    return _NAMES.get(to_snake(key), to_snake(key))


def _flat(request: Data) -> Iterator[tuple[str, Any]]:
    for key, given in request.items():
        if (name := _name(key)) in _PASSED_OVER:
            continue
        value = given if name == "stop" and not str(given).startswith('["') else decoded(given)
        if name in _GROUPS.split() and isinstance(value, dict):
            yield from _flat(value)
        elif value not in (None, "", [], {}):
            yield name, value.lower() if name == "reasoning_effort" and isinstance(value, str) else value


def _read_tools(rest: Rest, definitions: object) -> None:
    if not definitions:
        return
    given = list(map(decoded, definitions)) if isinstance(definitions, list) else [definitions]
    if all(map(_is_only_a_name, given)):
        rest.left_out = ONLY_NAMES
    elif any(map(_is_providers, given)):
        rest.left_out = OWN_TOOL
    else:
        rest.tools = openai_tools(given if isinstance(definitions, list) else definitions)
        rest.names = set(contract_of(rest.tools))
        if any(mapping(tool).get("defer_loading") for tool in given):
            rest.left_out = DEFERRED


def _is_only_a_name(tool: object) -> bool:
    if not isinstance(tool, dict):
        return isinstance(tool, str)
    keys = {key for key, value in mapping(tool.get("function", tool)).items() if value is not None}
    return keys - {"type"} == {"name"} and tool.get("type") in (None, "function")


def _is_providers(tool: object) -> bool:
    fields = {_name(key): value for key, value in mapping(tool).items() if value is not None}
    if kind := fields.get("type"):
        return kind != "function" and not (kind == "custom" and "input_schema" in fields)
    return not fields.keys() & {"name", "function"} and bool(
        fields.keys() - {"function_declarations", "tool_spec", "cache_point", "tools"}
    )


_CHOICES = {"auto": "auto", "none": "none", "any": "required", "required": "required", "validated": "auto"}


def _tool_choice(rest: Rest, value: object) -> None:
    given = {to_snake(key): inner for key, inner in mapping(value).items()}
    given |= mapping(given.get("allowed_tools"))
    mode = str(given.get("mode") or given.get("type") or next(iter(given), value)).lower()
    inner = mapping(given.get("function") or given.get("tool"))
    named = inner.get("name") or given.get("name") or given.get("tool_name")
    allowed = _LIST.validate_python(given.get("allowed_function_names") or given.get("tools") or [])
    names = {tool_name(one) if isinstance(one, dict) else str(one) for one in allowed}
    if given.get("disable_parallel_tool_use"):
        rest.settings["parallel_tool_calls"] = False
    if mode == "validated":
        rest.dropped.append("Gemini's `VALIDATED` mode")
    if names and names != rest.names:
        if len(names) == 1 and _CHOICES.get(mode) == "required":
            named = min(names)
        else:
            rest.leave_out("with a choice among only some of their tools")
    if named or (isinstance(value, str) and value in rest.names - _CHOICES.keys()):
        rest.settings["tool_choice"] = {"type": "function", "function": {"name": str(named or value)}}
    elif mode in _CHOICES:
        rest.settings["tool_choice"] = _CHOICES[mode]
    else:
        rest.leave_out("with a `tool_choice` that is not understood")


def _response_format(rest: Rest, value: object) -> None:
    given = mapping(value)
    inner = mapping(given.get("json_schema") or mapping(given.get("structure")).get("jsonSchema")) or given
    if isinstance(schema := decoded(inner.get("schema")), dict):
        more = {key: inner[key] for key in ("name", "description", "strict") if inner.get(key) is not None}
        forced = {"name": "response"} | more | {"schema": schema}
        rest.settings["response_format"] = {"type": "json_schema", "json_schema": forced}
    elif given.get("type") in ("json_object", "json"):
        rest.settings.setdefault("response_format", {"type": "json_object"})
    elif given.get("type") != "text":
        raise ValueError


def _response_schema(rest: Rest, value: object) -> None:
    """Gemini's is the schema itself, in JSON Schema or in its own form. Inspect's has a name beside it."""
    given = mapping(value)
    if "json_schema" in given:
        _response_format(rest, {"json_schema": given | {"schema": given["json_schema"]}})
    else:
        is_own_form = str(given.get("type")).isupper()
        _response_format(rest, {"schema": json_schema_of(value) if is_own_form else value})


def _reasoning(rest: Rest, value: object) -> None:
    """OpenRouter's may also have a budget or a switch, and is then sent as it is."""
    given = {key: inner for key, inner in _MAPPING.validate_python(value).items() if inner is not None}
    if given.keys() & {"max_tokens", "enabled", "exclude"}:
        rest.settings["reasoning"] = given
        return
    rest.settings |= {"reasoning_effort": str(given["effort"])} if "effort" in given else {}
    rest.dropped += [_spelt(f"reasoning.{key}") for key in given if key != "effort" and "summary" not in key]


def _only_text(rest: Rest, value: object) -> None:
    if str(value).lower() != "['text']":
        rest.leave_out("that asked for images or audio")


_MIME_TYPES = {"application/json": "json_object", "text/plain": "text"}
_TRANSLATED: dict[str, Callable[[Rest, Any], None]] = {
    "tool_choice": _tool_choice,
    "response_format": _response_format,
    "response_schema": _response_schema,
    "response_mime_type": lambda rest, kind: _response_format(rest, {"type": _MIME_TYPES.get(str(kind))}),
    "reasoning": _reasoning,
    "effort": lambda rest, effort: rest.settings.update(output_config={"effort": effort}),
    "thinking_budget": lambda rest, tokens: rest.settings.update(
        thinking={"type": "enabled", "budget_tokens": _INTEGER.validate_python(tokens)}
    ),
    "response_modalities": _only_text,
    "modalities": _only_text,
}

_MAKERS = {
    "openai": r"(ft:)?(gpt-(?!oss)|o\d|chatgpt-|codex-)",
    "anthropic": "claude-",
    "gemini": "gemini-",
    "deepseek": r"deepseek-(chat|reasoner|v\d)",
    "mistral": "(mistral|magistral|ministral|pixtral|codestral|devstral)-",
    "xai": "grok-",
}
_MAKERS_PREFIX = re.compile(r"(openai|anthropic|google|gemini|models|deepseek|mistral|mistralai|xai|x-ai)/")
_HOSTS = (
    "openrouter",
    "groq",
    "cerebras",
    "together_ai",
    "fireworks_ai",
    "deepinfra",
    "zai",
    "bedrock",
    "azure",
)
_RESPONSES_AT = {"bedrock": "bedrock_mantle", "azure": "azure/responses"}
_ON_BEDROCK = re.compile(r"([a-z]+\.)?(anthropic|amazon|meta|mistral|cohere)\.[a-z]")


@lru_cache(maxsize=1024)
def route_of(model: str | None, api: str = "", provider: str = "") -> str | None:
    """At the host that the log names, and else at the maker's own API. A client's name tells nothing of the host."""
    if not model:
        return None
    if api == "responses" and provider in _RESPONSES_AT:
        return f"{_RESPONSES_AT[provider]}/{model}"
    if api == "converse" or _ON_BEDROCK.match(model):
        return f"bedrock/converse/{model}"
    if model.partition("/")[0] in (*_HOSTS, "vertex_ai", "azure_ai", "ollama_chat", "local"):
        return model
    if provider in _HOSTS:
        return f"{provider}/{model}"
    name = _MAKERS_PREFIX.sub("", model, count=1)
    if ":" in name and not name.startswith("ft:"):  # a tag of Ollama's or a router's
        return None
    name = name.replace(".", "-") if name.startswith("claude-") else name  # routers write 4.5 for 4-5
    maker = next((maker for maker, pattern in _MAKERS.items() if re.match(pattern, name)), None)
    if (maker, api) == ("openai", "responses"):
        return f"openai/responses/{name}"
    return maker and f"{maker}/{name}"
