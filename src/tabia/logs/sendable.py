"""Whether logged messages can be sent again, and what must be taken out of them first."""

from tabia.data import Data
from tabia.files.positions import SYSTEM_ROLES
from tabia.logs.dialects.exchange import DROPPED, LEFT_OUT, THINKING, mapping, without_notes

_STAND_INS = {
    "__REDACTED__": "with text that the tracer redacted",
    "redacted-by-litellm": "with text that the tracer redacted",
    "@@@langfuseMedia:": "with media that the tracer keeps elsewhere",
    "<base64-data-removed>": "with media that the tracer keeps elsewhere",
}
_SIGNED = ("thinking_blocks", "reasoning_details", "reasoning_items")
"""Claude refuses signed thinking after any edit to what came before it. Both sides of a comparison must be alike."""


def stand_in(text: str | None) -> str:
    """The reason to leave a call out, if a tracer has put its own words in this text of it."""
    return next((reason for mark, reason in _STAND_INS.items() if text and mark in text), "")


def starts_midway(messages: list[Data]) -> bool:
    """With the result of a call that it does not have."""
    return next((m["role"] for m in messages if m["role"] not in SYSTEM_ROLES), None) == "tool"


def _is_signed(part: object) -> bool:
    return mapping(part).get("type") == "redacted_thinking" or "signature" in mapping(part)


def _unsigned(message: Data) -> Data:
    content, extra = message.get("content"), mapping(message.get("provider_specific_fields"))
    signed_parts = isinstance(content, list) and any(map(_is_signed, content))
    if not (signed_parts or any(message.get(key) or extra.get(key) for key in _SIGNED)):
        return message
    kept = {key: value for key, value in message.items() if key not in (*_SIGNED, "provider_specific_fields")}
    if isinstance(content, list):
        kept["content"] = [part for part in content if not _is_signed(part)] or ""
    return kept | {DROPPED: THINKING}


def sendable(messages: list[Data]) -> tuple[list[Data], str, list[str]]:
    """The messages to send, why they cannot be sent if so, and the names of what they have lost."""
    left_out, dropped = "", []
    # Most messages have only a role and words, and a log may have millions.
    if any(len(one) != 2 or not isinstance(one.get("content"), str) for one in messages):
        messages = [_unsigned(one) if one["role"] == "assistant" else one for one in messages]
        left_out = next((str(one[LEFT_OUT]) for one in messages if LEFT_OUT in one), "")
        dropped = [str(one[DROPPED]) for one in messages if DROPPED in one]
        messages = list(map(without_notes, messages))
    texts = [f"{one.get('content')} {one.get('tool_calls')}" for one in messages]
    return messages, left_out or stand_in(" ".join(texts)), dropped
