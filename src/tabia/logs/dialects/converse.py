"""Bedrock's Converse API: content blocks that have no type, and are known by their one key."""

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    LEFT_OUT,
    OWN_TOOL,
    Response,
    chat_messages,
    data_part,
    grown,
    mapping,
    media_part,
    other_part,
    text_part,
    tool_call,
    tool_result,
    typed_parts,
)

_BLOCKS = ("text", "toolUse", "toolResult", "image", "document", "video", "reasoningContent", "cachePoint")


def is_own(message: Data) -> bool:
    content = message.get("content")
    blocks = map(mapping, content if isinstance(content, list) else [])
    return any(len(block) == 1 and block.keys() & _BLOCKS for block in blocks)


def _piece(block: Data) -> Data:
    kind = next((key for key in block if key != "type"), None)
    inner = mapping(block.get(str(kind)))
    if kind == "text":
        return text_part(block[kind])
    if kind == "json":
        return data_part(block[kind])
    if kind == "toolUse":
        call = tool_call(inner.get("toolUseId"), inner.get("name"), inner.get("input"))
        return {LEFT_OUT: OWN_TOOL} if inner.get("type") == "server_tool_use" else call
    if kind == "toolResult":
        content = map(_piece, typed_parts(inner.get("content")))
        return tool_result(inner.get("toolUseId"), content, failed=inner.get("status") == "error")
    if kind == "image":
        return media_part(f"image/{inner.get('format')}", mapping(inner.get("source")).get("bytes"))
    return other_part(kind)


def messages(items: list[Data]) -> list[Data]:
    return [
        one
        for item in items
        for one in chat_messages(item.get("role"), map(_piece, typed_parts(item.get("content"))))
    ]


def response(body: Data) -> Response | None:
    if "stopReason" not in body or "message" not in mapping(body.get("output")):
        return None
    return Response(
        messages([mapping(body["output"]["message"]) | {"role": "assistant"}]), body["stopReason"]
    )


def assembled(events: list[Data]) -> Data | None:
    """From ConverseStream's events, as boto3 gives them."""
    if not any(event.keys() & {"messageStart", "contentBlockDelta"} for event in events):
        return None
    blocks: dict[str, Data] = {}
    ending = None
    for event in events:
        if step := mapping(event.get("contentBlockStart") or event.get("contentBlockDelta")):
            block = blocks.setdefault(str(step.get("contentBlockIndex")), {})
            grown(block, mapping(step.get("start") or step.get("delta")))
        ending = mapping(event.get("messageStop")).get("stopReason") or ending
    for block in blocks.values():
        if mapping(block.get("toolUse")).get("input") == "":
            block["toolUse"]["input"] = {}
    return {
        "output": {"message": {"content": list(filter(None, blocks.values()))}},
        "stopReason": ending or "error",
    }
