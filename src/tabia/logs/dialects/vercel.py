"""The Vercel AI SDK's messages. Version 4 has `args` and `result` where later ones have `input` and `output`."""

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    LEFT_OUT,
    OWN_TOOL,
    Response,
    chat_messages,
    common_part,
    data_part,
    decoded,
    from_parts,
    mapping,
    mappings,
    media_part,
    objects,
    tool_call,
    tool_result,
    typed_parts,
)


def is_own(message: Data) -> bool:
    parts = mappings(message.get("content"))
    return any(part.keys() & {"toolCallId", "mediaType", "mimeType", "providerOptions"} for part in parts)


def _result(part: Data) -> Data:
    output = mapping(part.get("output")) or {"value": part.get("result")}
    kind, value = str(output.get("type")), output.get("value", output.get("reason"))
    pieces = map(_piece, typed_parts(value)) if kind == "content" else [data_part(value)]
    return tool_result(part.get("toolCallId"), pieces, failed=kind.startswith("error") or part.get("isError"))


def _piece(part: Data) -> Data:
    if part.get("providerExecuted"):
        return {LEFT_OUT: OWN_TOOL}
    if part.get("type") == "tool-result":
        return _result(part)
    if "toolCallId" in part:
        return tool_call(part["toolCallId"], part.get("toolName"), part.get("input", part.get("args")))
    if media_type := part.get("mediaType") or part.get("mimeType"):
        return media_part(media_type, part.get("data", part.get("image")))
    return common_part(part)


def messages(items: list[Data]) -> list[Data]:
    return from_parts(items, _piece)


def reply(text: object, calls: object) -> Response:
    pieces = map(_piece, [*typed_parts(text), *objects(calls, "the tool calls")])
    return Response(chat_messages("assistant", pieces))


def response(body: Data) -> Response | None:
    """As Langfuse puts a span's words and calls together."""
    calls = decoded(body.get("tool_calls"))
    return reply(body.get("content"), calls) if are_calls(calls) else None


def are_calls(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all("toolCallId" in mapping(call) for call in value)
