"""What a call says to the provider's prompt cache. It is no part of a sample's key, and changes no word."""

from tabia.data import Data
from tabia.models.chat import openrouter
from tabia.models.chat.providers import is_claude, is_openai
from tabia.models.chat.schemas import nodes
from tabia.models.protocol import ModelSpec, Request

_MARK = {"cache_control": {"type": "ephemeral"}}


def steered_body(spec: ModelSpec, request: Request) -> Data:
    """The request's body, which names what will be used again. One that steers the cache itself is left to."""
    body = request.body
    if not request.reused or _steers_itself(body):
        return body
    if is_openai(spec):
        # Calls with one key go to one machine, which takes only so many a minute. So the narrowest key is best.
        return body | {"prompt_cache_key": request.reused[-1].digest[:32]}
    if not is_claude(spec):
        return body
    ends, in_parts = {prefix.messages for prefix in request.reused}, spec.model.startswith(openrouter.PREFIX)
    if request.tools and 0 in ends:
        body["tools"] = _last_marked(request.tools)
    body["messages"] = [
        _marked(message, in_parts) if count in ends else message
        for count, message in enumerate(request.messages, 1)
    ]
    return body


def _steers_itself(body: Data) -> bool:
    return any(node.keys() & {"cache_control", "prompt_cache_key"} for _, node in nodes(body))


def _marked(message: Data, in_parts: bool) -> Data:
    """OpenRouter takes a mark only on a part. Anthropic takes none on the parts of a tool's result."""
    content = message["content"]
    if not in_parts and (isinstance(content, str) or message["role"] == "tool"):
        return message | _MARK
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return message | {"content": _last_marked(parts)}


def _last_marked(items: list[Data]) -> list[Data]:
    return [*items[:-1], items[-1] | _MARK]
