"""Logged messages as one provider takes them. What is mended here is no part of a sample's key."""

import re
from collections.abc import Iterator
from hashlib import sha256

from tabia.data import Data
from tabia.models.chat.providers import OPENROUTER
from tabia.models.chat.rejections import is_deepseek, is_openais_model
from tabia.models.protocol import ModelSpec
from tabia.text import listed, quoted

_KEYS = frozenset(
    [
        *("role", "content", "name", "tool_calls", "tool_call_id", "function_call", "refusal", "audio"),
        *("cache_control", "prefix", "partial", "extra_content", "provider_specific_fields"),
        *("reasoning", "reasoning_content", "reasoning_details", "reasoning_items", "thinking_blocks"),
    ]
)
"""Of a message, at some provider."""
_JOINS_TEXTS = ("gemini/", "vertex_ai/gemini", "deepseek/", "mistral/")
"""On these routes litellm runs the parts of a text together, with nothing between them."""
_MAY_GO_TO_RESPONSES = re.compile(r"(openai/|azure/)?(gpt-([5-9]|\d\d)|o\d-pro|codex)")
"""litellm sends some calls of these models to the Responses API, where a tool is strict unless it says not."""
_OPENAI_ID_LENGTH = 40


def _takes_any_key(spec: ModelSpec) -> bool:
    """A server of the user's own, or a router, may know one that no provider has."""
    own = spec.model.startswith(("openai/", "hosted_vllm/")) and not (
        is_openais_model(spec) or is_deepseek(spec)
    )
    return own or spec.model.startswith(OPENROUTER)


def _is_anthropic(spec: ModelSpec) -> bool:
    return spec.model.startswith(("anthropic/", "claude-"))


def _unknown_keys(spec: ModelSpec, message: Data) -> set[str]:
    own = "is_error" if _is_anthropic(spec) else "phase" if "/responses/" in spec.model else ""
    return message.keys() - _KEYS - {own}


def _lacks_thinking(spec: ModelSpec, body: Data, message: Data) -> bool:
    """With tools, DeepSeek wants its thinking back in each of its earlier messages."""
    asks = message.get("role") == "assistant" and body.get("tools") and not message.get("reasoning_content")
    return bool(asks) and is_deepseek(spec)


def _call_id(spec: ModelSpec, id: object) -> object:
    if spec.model.startswith("mistral/"):
        fits = re.fullmatch("[A-Za-z0-9]{9}", str(id)) is not None
    else:
        fits = len(str(id)) <= _OPENAI_ID_LENGTH or "/responses/" in spec.model or not is_openais_model(spec)
    return id if fits else sha256(str(id).encode(errors="replace")).hexdigest()[:9]


def _message(spec: ModelSpec, body: Data, given: Data) -> Data:
    unknown = set() if _takes_any_key(spec) else _unknown_keys(spec, given)
    message = {key: value for key, value in given.items() if key not in unknown}
    if "tool_call_id" in message:
        message["tool_call_id"] = _call_id(spec, message["tool_call_id"])
    if isinstance(calls := message.get("tool_calls"), list):
        message["tool_calls"] = [
            call | {"id": _call_id(spec, call["id"])} if isinstance(call, dict) and "id" in call else call
            for call in calls
        ]
    if _lacks_thinking(spec, body, message):
        message["reasoning_content"] = " "
    if isinstance(parts := message.get("content"), list) and spec.model.startswith(_JOINS_TEXTS):
        # Gemini's turns do keep their parts.
        joined = message["role"] not in ("user", "assistant") or "gemini" not in spec.model
        message["content"] = list(_on_lines(parts)) if joined else parts
    return message


def _on_lines(parts: list[Data]) -> Iterator[Data]:
    after_text = False
    for part in parts:
        is_text = isinstance(part, dict) and isinstance(part.get("text"), str)
        yield part | {"text": f"\n{part['text']}"} if is_text and after_text else part
        after_text |= is_text


def mended(spec: ModelSpec, body: Data) -> Data:
    body = body | {"messages": [_message(spec, body, message) for message in body["messages"]]}
    if body.get("tools") and _MAY_GO_TO_RESPONSES.match(spec.model):
        body["tools"] = [
            tool | {"function": tool["function"] | {"strict": bool(tool["function"].get("strict"))}}
            if isinstance(tool.get("function"), dict)
            else tool
            for tool in body["tools"]
        ]
    return body


def restore_flags(spec: ModelSpec, body: Data, sent: object) -> None:
    """Puts `is_error` and `strict` into the request that litellm has made of `body` for Anthropic. It drops both."""
    if not _is_anthropic(spec) or not isinstance(sent, dict):
        return
    results = (message for message in body["messages"] if message["role"] in ("tool", "function"))
    contents = (
        message["content"] for message in sent.get("messages", []) if isinstance(message["content"], list)
    )
    blocks = (block for content in contents for block in content if block.get("type") == "tool_result")
    # litellm rewrites the ids that Anthropic would refuse, in this way.
    failed = {
        re.sub(r"[^\w-]", "_", str(one.get("tool_call_id")), flags=re.ASCII)
        for one in results
        if one.get("is_error")
    }
    for block in blocks:
        block |= {"is_error": True} if block["tool_use_id"] in failed else {}
    functions = (tool.get("function") or {} for tool in body.get("tools") or [])
    strict = {function.get("name") for function in functions if function.get("strict")}
    for tool in sent.get("tools") or []:
        tool |= {"strict": True} if tool.get("name") in strict else {}


def mending_warnings(spec: ModelSpec, body: Data) -> list[str]:
    """Of what may change a reply."""
    messages, found = body["messages"], []
    if keys := sorted({key for message in messages for key in _unknown_keys(spec, message) if message[key]}):
        fate = (
            "are sent, though a server may refuse or ignore them" if _takes_any_key(spec) else "are not sent"
        )
        found.append(
            f"the keys {listed(list(map(quoted, keys)))} of some messages are no part of its API, and {fate}"
        )
    if any(_lacks_thinking(spec, body, message) for message in messages):
        found.append(
            "DeepSeek wants the `reasoning_content` of its earlier messages; a blank is sent where they have none"
        )
    return [f"model {spec.name}: {warning}" for warning in found]
