"""The body of a direct call, which is the one that litellm would send.

A sample's key does not say which backend drew it, so the two must not differ. What is listed here litellm
passes on as it is, and a request with anything else in it is left to litellm.
"""

from tabia.data import Data
from tabia.models.chat import openrouter
from tabia.models.chat.caching import steered_body
from tabia.models.chat.schemas import nodes
from tabia.models.protocol import ModelSpec, Request

SETTINGS = frozenset(
    [
        *("max_tokens", "max_completion_tokens", "temperature", "top_p", "seed", "stop", "logit_bias"),
        *("presence_penalty", "frequency_penalty", "logprobs", "top_logprobs", "parallel_tool_calls"),
        *("response_format", "tool_choice", "reasoning_effort", "service_tier", "store", "extra_body"),
        *("top_k", "top_a", "min_p", "typical_p", "min_tokens", "repetition_penalty", "repeat_penalty"),
        *("chat_template_kwargs", "cache_prompt", "reasoning", "include_reasoning", "provider", "transforms"),
    ]
)
_ROLES = ("system", "user", "assistant", "tool")
_MESSAGE_KEYS = {"role", "content", "name", "tool_calls", "tool_call_id"}
_MOST_STOPS = 4


def can_send(request: Request) -> bool:
    return (
        _plain_settings(request.sampling)
        and all(map(_plain_message, request.messages))
        and all(map(_plain_tool, request.tools or []))
    )


def body_of(spec: ModelSpec, request: Request, n: int) -> Data:
    fields = _without_nulls(openrouter.with_routing(spec, steered_body(spec, request)))
    extra = fields.pop("extra_body", {})
    body = {"model": spec.model.partition("/")[2], **fields, **extra}
    body["messages"] = list(map(_without_nulls, fields["messages"]))
    if n > 1:
        body["n"] = n
    if spec.model.startswith(openrouter.PREFIX):
        body.setdefault("usage", {"include": True})
    return body


def _without_nulls(fields: Data) -> Data:
    return {name: value for name, value in fields.items() if value is not None}


def _plain_settings(settings: Data) -> bool:
    stop = settings.get("stop")
    return (
        settings.keys() <= SETTINGS
        and not settings.keys() & (settings.get("extra_body") or {})
        and not (isinstance(stop, list) and len(stop) > _MOST_STOPS)
        and settings.get("reasoning_effort") in (None, "none", "minimal", "low", "medium", "high", "xhigh")
    )


def _plain_message(message: Data) -> bool:
    content = message.get("content")
    return (
        message.get("role") in _ROLES
        and _without_nulls(message).keys() <= _MESSAGE_KEYS
        and (not isinstance(content, list) or all(map(_plain_part, content)))
    )


def _plain_part(part: object) -> bool:
    return isinstance(part, dict) and part.keys() == {"type", "text"} and part["type"] == "text"


def _plain_tool(tool: Data) -> bool:
    # litellm removes patterns that OpenAI cannot compile.
    patterns = any(node.keys() & {"pattern", "patternProperties", "cache_control"} for _, node in nodes(tool))
    return tool.keys() == {"type", "function"} and tool["type"] == "function" and not patterns
