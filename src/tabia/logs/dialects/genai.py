"""OpenTelemetry's GenAI conventions: messages of a `role` and typed `parts`. A span's attributes hold them."""

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    Response,
    common_part,
    data_part,
    from_parts,
    image_part,
    mappings,
    media_part,
    tool_call,
    tool_result,
    with_call_ids,
)


def is_own(message: Data) -> bool:
    return any("type" in part for part in mappings(message.get("parts")))


def _piece(part: Data) -> Data:
    kind = part.get("type")
    if kind == "tool_call":
        return tool_call(part.get("id"), part.get("name"), part.get("arguments"))
    if kind == "tool_call_response":
        return tool_result(part.get("id"), [data_part(part.get("response", part.get("result")))])
    if kind == "uri" and part.get("modality") == "image":
        return image_part(part.get("uri"))
    if kind in ("uri", "blob"):
        return media_part(part.get("mime_type") or part.get("modality"), part.get("content"))
    return common_part(part)


def messages(items: list[Data]) -> list[Data]:
    if not all("parts" in item for item in items):
        raise ValueError("a message has no parts")
    return with_call_ids(from_parts(items, _piece, "parts"))


def response(body: Data) -> Response | None:
    """It has no response of its own, only lists of messages."""
    return None
