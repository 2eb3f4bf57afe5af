"""Bedrock's Converse API: content blocks that have no type, and are known by their one key."""

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    LEFT_OUT,
    OWN_TOOL,
    Response,
    data_part,
    from_parts,
    grown,
    mapping,
    mappings,
    media_part,
    other_part,
    text_part,
    tool_call,
    tool_result,
    typed_parts,
)

_BLOCKS = ("text", "toolUse", "toolResult", "image", "document", "video", "reasoningContent", "cachePoint")


def is_own(message: Data) -> bool:
    return any(len(block) == 1 and block.keys() & _BLOCKS for block in mappings(message.get("content")))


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
    return from_parts(items, _piece)


def response(body: Data) -> Response | None:
    if "stopReason" not in body or "message" not in mapping(body.get("output")):
        return None
    said = mapping(body["output"]["message"]) | {"role": "assistant"}
    return Response(messages([said]), body["stopReason"])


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
    content = list(filter(None, blocks.values()))
    return {"output": {"message": {"content": content}}, "stopReason": ending or "error"}
