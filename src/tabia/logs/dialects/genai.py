"""OpenTelemetry's GenAI conventions: messages of a `role` and typed `parts`. A span's attributes hold them."""

from collections.abc import Iterator

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    Prompt,
    Response,
    chat_messages,
    data_url,
    image_part,
    mapping,
    not_understood,
    objects,
    text_part,
    tool_call,
    tool_result,
    with_call_ids,
)

NAME = "OpenTelemetry GenAI"


def is_own(message: Data) -> bool:
    parts = message.get("parts")
    return isinstance(parts, list) and any("type" in mapping(part) for part in parts)


def _pieces(parts: object) -> Iterator[Data]:
    for part in objects(parts, "a message's parts"):
        kind = part.get("type")
        if kind == "text":
            yield text_part(part.get("content"))
        elif kind == "tool_call":
            yield tool_call(part.get("id"), part.get("name"), part.get("arguments"))
        elif kind == "tool_call_response":
            yield tool_result(part.get("id"), part.get("response", part.get("result")))
        elif kind == "uri" and part.get("modality") == "image":
            yield image_part(part.get("uri"))
        elif kind == "blob" and part.get("modality") == "image":
            yield image_part(data_url(part.get("mime_type"), part.get("content")))
        elif kind not in ("reasoning", "thinking"):
            raise not_understood(part, NAME)


def messages(items: list[Data]) -> list[Data]:
    if not all("parts" in item for item in items):
        raise ValueError(f"{NAME}: a message has no parts")
    return with_call_ids(
        [one for item in items for one in chat_messages(item.get("role"), _pieces(item["parts"]))]
    )


def prompt(request: Data) -> Prompt | None:
    """It has no request of its own, only lists of messages."""
    return None


def response(body: Data) -> Response | None:
    return None
