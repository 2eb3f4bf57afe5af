"""A call's answer in the form of a chat completion, with as little of litellm's reshaping as can be.

litellm drops a choice's error, fails on content in parts and on fractions of tokens, and mixes a Responses
reply's drafts with its answer. So it translates only what is in a provider's own form.
"""

from typing import Any

from tabia.data import Data
from tabia.models.chat.completion import is_choice, parsed

_SCHEMA_TOOL = "json_tool_call"
"""The tool by which litellm forces a schema on some routes. Its call must be turned back into content."""


def as_it_came(bodies: list[object]) -> Data:
    """The last that the provider sent, if that is a JSON object."""
    for body in reversed(bodies):
        if isinstance(found := parsed(body) if isinstance(body, str) else body, dict):
            return found
    return {}


def is_chat_completion(body: Data) -> bool:
    choices = body.get("choices")
    if not isinstance(choices, list) or not choices or not all(map(is_choice, choices)):
        return False
    return f"'name': '{_SCHEMA_TOOL}'" not in str(choices)


def translated(response: Any, original: Data) -> Data:
    body: Data = response.model_dump(warnings=False)
    body["choices"] = list(map(_choice, response.choices))
    if isinstance(usage := original.get("usage"), dict) and "cost" in usage:
        body["usage"] = (body.get("usage") or {}) | {"cost": usage["cost"]}
    if drafts := _texts(original, commentary=True):
        # The draft is part of the way to the answer, as thinking is.
        for choice in body["choices"]:
            choice["message"]["content"] = None
        first = body["choices"][0]["message"]
        first["reasoning_content"] = "\n\n".join(filter(None, [first.get("reasoning_content"), drafts]))
        first["content"] = _texts(original, commentary=False) or None
    return body


def mark_if_cut(body: Data, sampling: Data) -> None:
    """For a route on which litellm says `stop` of every reply: one that used all its tokens ran out of them."""
    limit = sampling.get("max_tokens") or sampling.get("max_completion_tokens") or sampling.get("num_predict")
    if isinstance(limit, int) and 0 < limit <= (body.get("usage") or {}).get("completion_tokens", 0):
        body["choices"][0]["finish_reason"] = "length"


def _choice(choice: Any) -> Data:
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    fields: Data = choice.message.model_dump(exclude_none=True, warnings=False)
    fields = (fields.pop("provider_specific_fields", None) or {}) | fields
    message = {name: value for name, value in fields.items() if value or name == "content"}
    return {"message": message, "finish_reason": choice.finish_reason, "native_finish_reason": native}


def _texts(body: Data, *, commentary: bool) -> str:
    """The words of a Responses reply, in its drafts or else outside them."""
    output = body.get("output")
    return "\n\n".join(
        "".join(part.get("text") or "" for part in item.get("content") or [])
        for item in (output if isinstance(output, list) else [])
        if item.get("type") == "message" and (item.get("phase") == "commentary") == commentary
    )
