"""Who is at the end of a route, and how a request is put to them: routed, marked for their cache, and mended.

None of this is part of a sample's key.
"""

import os
import re
from collections.abc import Iterator
from hashlib import sha256
from urllib.parse import urlsplit

from tabia.data import Data
from tabia.models.chat.rejections import functions, is_deepseek, is_openais_model, nodes
from tabia.models.protocol import ModelSpec, Request
from tabia.text import listed, quoted

OPENROUTER = "openrouter/"
OPENAI_HOST = "api.openai.com"
_OPENAI_ROUTE = re.compile(r"openai/|(ft:)?(gpt-|o\d)")
_CLAUDE_ROUTE = re.compile(r"((anthropic|bedrock|vertex_ai|azure_ai|openrouter)/.*)?claude")


def is_openai(spec: ModelSpec) -> bool:
    """OpenAI itself, and not one of the servers that speak its API."""
    base = spec.api_base or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    host = urlsplit(base).hostname if base else OPENAI_HOST
    return bool(_OPENAI_ROUTE.match(spec.model)) and f".{host}".endswith(f".{OPENAI_HOST}")


def is_claude(spec: ModelSpec) -> bool:
    """On a route that passes Anthropic's cache marks on."""
    return bool(_CLAUDE_ROUTE.match(spec.model))


def _is_anthropic(spec: ModelSpec) -> bool:
    return spec.model.startswith(("anthropic/", "claude-"))


def bills_prompt_once(spec: ModelSpec) -> bool:
    """Whether it is known to, where one call draws several samples."""
    return is_openai(spec) or spec.model.startswith(("azure/", "mistral/"))


def body_to_send(spec: ModelSpec, request: Request) -> Data:
    return _with_routing(spec, _mended(spec, steered_body(spec, request)))


def _with_routing(spec: ModelSpec, body: Data) -> Data:
    """Unless it is told otherwise, OpenRouter may pick a host that ignores a setting, or the schema."""
    if not spec.model.startswith(OPENROUTER):
        return body
    extra = body.get("extra_body") or {}
    if "provider" in extra:
        return body | {"extra_body": _with_routing(spec, extra)}
    wishes = body.get("provider") or {}
    return body | {"provider": {"require_parameters": True} | wishes} if isinstance(wishes, dict) else body


_MARK = {"cache_control": {"type": "ephemeral"}}
_BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
_HAS_BREAKPOINTS = re.compile(r"gpt-(5\.([6-9]|\d\d)|[6-9]|\d\d\b(?!-turbo))")


def steered_body(spec: ModelSpec, request: Request) -> Data:
    """The request's body, which names what will be used again. One that steers the cache itself is left to."""
    body = request.body
    if not request.reused or _steers_itself(body):
        return body
    if is_openai(spec) and _HAS_BREAKPOINTS.search(spec.model):
        return _with_breakpoints(request)
    if is_openai(spec):
        # Calls with one key go to one machine, which takes only so many a minute. So the narrowest key is best.
        return body | {"prompt_cache_key": request.reused[-1].digest[:32]}
    if not is_claude(spec):
        return body
    ends, in_parts = {prefix.messages for prefix in request.reused}, spec.model.startswith(OPENROUTER)
    if request.tools and 0 in ends:
        body["tools"] = _last_marked(request.tools)
    body["messages"] = [
        _marked(message, in_parts) if count in ends else message
        for count, message in enumerate(request.messages, 1)
    ]
    return body


def _with_breakpoints(request: Request) -> Data:
    """From GPT-5.6 on, a cache is matched only at a breakpoint, and OpenAI puts one only on the last message.

    So the system prompt gets one, and all the calls that have it share a key.
    """
    messages = list(request.messages)
    ends = (prefix for prefix in request.reused if 0 < prefix.messages < len(messages))
    shared = next(
        (end for end in ends if messages[end.messages - 1]["role"] in ("system", "developer")), None
    )
    if shared:
        messages[shared.messages - 1] = _marked(messages[shared.messages - 1], True, _BREAKPOINT)
    return request.body | {
        "messages": messages,
        "prompt_cache_key": (shared or request.reused[-1]).digest[:32],
    }


def _steers_itself(body: Data) -> bool:
    return any(node.keys() & {"cache_control", "prompt_cache_key", *_BREAKPOINT} for _, node in nodes(body))


def _marked(message: Data, in_parts: bool, mark: Data = _MARK) -> Data:
    """OpenRouter takes a mark only on a part. Anthropic takes none on the parts of a tool's result."""
    content = message["content"]
    if not in_parts and (isinstance(content, str) or message["role"] == "tool"):
        return message | mark
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return message | {"content": _last_marked(parts, mark)}


def _last_marked(items: list[Data], mark: Data = _MARK) -> list[Data]:
    return [*items[:-1], items[-1] | mark]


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


def _unknown_keys(spec: ModelSpec, message: Data) -> set[str]:
    unknown = message.keys() - _KEYS
    if _is_anthropic(spec):
        return unknown - {"is_error"}
    return unknown - {"phase"} if "/responses/" in spec.model else unknown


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


def _mended(spec: ModelSpec, body: Data) -> Data:
    """With logged messages as this provider takes them."""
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
        if block["tool_use_id"] in failed:
            block["is_error"] = True
    strict = {function.get("name") for function in functions(body) if function.get("strict")}
    for tool in sent.get("tools") or []:
        if tool.get("name") in strict:
            tool["strict"] = True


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
