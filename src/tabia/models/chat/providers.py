"""Who is at the end of a route, and what a call says to it beside the request, for routing and for its cache."""

import os
import re
from urllib.parse import urlsplit

from tabia.data import Data
from tabia.models.chat.rejections import nodes
from tabia.models.protocol import ModelSpec, Request

OPENROUTER = "openrouter/"


def with_routing(spec: ModelSpec, body: Data) -> Data:
    """Unless it is told otherwise, OpenRouter may pick a host that ignores a setting, or the schema."""
    if not spec.model.startswith(OPENROUTER):
        return body
    extra = body.get("extra_body") or {}
    if "provider" in extra:
        return body | {"extra_body": with_routing(spec, extra)}
    wishes = body.get("provider") or {}
    return body | {"provider": {"require_parameters": True} | wishes} if isinstance(wishes, dict) else body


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


def bills_prompt_once(spec: ModelSpec) -> bool:
    """Whether it is known to, where one call draws several samples."""
    return is_openai(spec) or spec.model.startswith(("azure/", "mistral/"))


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
