"""Anthropic's Messages API: content blocks, with tools' results inside the user's messages."""

from collections.abc import Iterator

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    Prompt,
    Response,
    chat_messages,
    data_url,
    functions,
    image_part,
    mapping,
    not_understood,
    objects,
    text_part,
    tool_call,
    tool_result,
    words,
)

NAME = "Anthropic Messages"

_OWN_BLOCKS = ("tool_use", "tool_result", "image", "document", "redacted_thinking", "server_tool_use")


def is_own(message: Data) -> bool:
    content = message.get("content")
    return isinstance(content, list) and any(mapping(block).get("type") in _OWN_BLOCKS for block in content)


def could_be_own(message: Data) -> bool:
    content = message.get("content")
    only_words = isinstance(content, str) or (
        isinstance(content, list) and all(mapping(block).get("type") == "text" for block in content)
    )
    return only_words and message.keys() == {"role", "content"} and message["role"] in ("user", "assistant")


def _pieces(content: object) -> Iterator[Data]:
    if isinstance(content, str):
        yield text_part(content)
        return
    for block in objects(content, "a message's content"):
        kind = block.get("type")
        if kind == "text":
            yield text_part(block.get("text"))
        elif kind == "tool_use":
            yield tool_call(block.get("id"), block.get("name"), block.get("input"))
        elif kind == "tool_result":
            yield tool_result(block.get("tool_use_id"), words(_pieces(block.get("content"))))
        elif kind == "image":
            source = mapping(block.get("source"))
            inline = "data" in source
            yield image_part(
                data_url(source.get("media_type"), source["data"]) if inline else source.get("url")
            )
        elif kind not in ("thinking", "redacted_thinking"):
            raise not_understood(block, NAME)


def messages(items: list[Data]) -> list[Data]:
    return [one for item in items for one in chat_messages(item.get("role"), _pieces(item.get("content")))]


def system_messages(request: Data) -> list[Data]:
    return chat_messages("system", _pieces(request["system"])) if request.get("system") else []


def prompt(request: Data) -> Prompt | None:
    if "messages" not in request:
        return None
    items, tools = objects(request["messages"], "messages"), request.get("tools")
    own_tools = isinstance(tools, list) and any("input_schema" in mapping(tool) for tool in tools)
    if not (request.get("system") or own_tools or any(map(is_own, items))):
        return None
    return Prompt(system_messages(request) + messages(items), functions(tools), request.get("model"))


def response(body: Data) -> Response | None:
    if "stop_reason" not in body or "content" not in body:
        return None
    [message] = chat_messages("assistant", _pieces(body["content"]))
    return Response(message, body["stop_reason"])
