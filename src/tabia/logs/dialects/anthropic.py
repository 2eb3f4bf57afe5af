"""Anthropic's Messages API: content blocks, with tools' results inside the user's messages."""

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    Response,
    common_part,
    from_parts,
    grown,
    image_part,
    mapping,
    mappings,
    media_part,
    tool_call,
    tool_result,
    typed_parts,
)

_OWN_BLOCKS = ("tool_use", "tool_result", "image", "document", "redacted_thinking", "server_tool_use")


def is_own(message: Data) -> bool:
    return any(block.get("type") in _OWN_BLOCKS for block in mappings(message.get("content")))


def piece(block: Data) -> Data:
    kind, source = block.get("type"), mapping(block.get("source"))
    if kind == "tool_use":
        return tool_call(block.get("id"), block.get("name"), block.get("input"))
    if kind == "tool_result":
        content = map(piece, typed_parts(block.get("content")))
        return tool_result(block.get("tool_use_id"), content, failed=block.get("is_error"))
    if kind == "image" and "data" in source:
        return media_part(source.get("media_type"), source["data"])
    if kind == "image":
        return image_part(source.get("url"))
    return common_part(block)


def messages(items: list[Data]) -> list[Data]:
    return from_parts(items, piece)


def response(body: Data) -> Response | None:
    if "stop_reason" not in body or "content" not in body:
        return None
    return Response(messages([body | {"role": "assistant"}]), body["stop_reason"])


def assembled(events: list[Data]) -> Data | None:
    if not any(event.get("type") in ("message_start", "content_block_start") for event in events):
        return None
    blocks: dict[str, Data] = {}
    ending = None
    for event in events:
        if event.get("type") in ("content_block_start", "content_block_delta"):
            block = blocks.setdefault(str(event.get("index")), {})
            grown(block, mapping(event.get("content_block") or event.get("delta")))
        ending = mapping(event.get("delta")).get("stop_reason") or ending
    content = [
        block | {"input": block.get("partial_json") or block.get("input")} for block in blocks.values()
    ]
    return {"content": content, "stop_reason": ending or "error"}
