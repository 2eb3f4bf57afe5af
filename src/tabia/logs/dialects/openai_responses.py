"""OpenAI's Responses API: a list of items, of which several in a row may be one reply."""

from collections.abc import Iterator
from itertools import groupby

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    Prompt,
    Response,
    chat_messages,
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

NAME = "OpenAI Responses"

_TEXTS = ("input_text", "output_text")


def is_own(message: Data) -> bool:
    content = message.get("content")
    parts = content if isinstance(content, list) else []
    return ("role" not in message and "type" in message) or any(
        mapping(part).get("type") in (*_TEXTS, "input_image", "input_file") for part in parts
    )


def _parts(content: object) -> Iterator[Data]:
    if isinstance(content, str):
        yield text_part(content)
        return
    for part in objects(content, "an item's content"):
        if part.get("type") in _TEXTS:
            yield text_part(part.get("text"))
        elif part.get("type") == "refusal":
            yield text_part(part.get("refusal"))
        elif part.get("type") == "input_image":
            yield image_part(part.get("image_url"))
        else:
            raise not_understood(part, NAME)


def _pieces(item: Data) -> Iterator[Data]:
    kind = item.get("type") or "message"
    if kind == "message":
        yield from _parts(item.get("content"))
    elif kind == "function_call":
        yield tool_call(item.get("call_id"), item.get("name"), item.get("arguments"))
    elif kind == "function_call_output":
        yield tool_result(item.get("call_id"), words(_parts(item.get("output"))))
    elif kind != "reasoning":
        raise not_understood(item, NAME)


def _is_the_models(item: Data) -> bool:
    return item.get("role") == "assistant" or item.get("type") in ("function_call", "reasoning")


def messages(items: list[Data]) -> list[Data]:
    found = []
    for by_model, run in groupby(items, _is_the_models):
        if by_model:
            found += chat_messages("assistant", [piece for item in run for piece in _pieces(item)])
        else:
            found += [one for item in run for one in chat_messages(item.get("role"), _pieces(item))]
    return found


def _settings(body: Data, items: list[Data]) -> Prompt:
    """What a request has and its response repeats."""
    instructions = body.get("instructions")
    if isinstance(instructions, str):
        instructions = [{"role": "system", "content": instructions}] if instructions else []
    # What a stored conversation holds is never in the log, and its id is that of no response.
    stored = body.get("conversation") and "a stored conversation"
    if mapping(body.get("prompt")).get("id"):
        raise ValueError(f"{NAME}: the request names a stored prompt, whose text the log does not have")
    return Prompt(
        messages([*objects(instructions, "instructions"), *items]),
        functions(body.get("tools")),
        body.get("model"),
        body.get("previous_response_id") or stored or None,
    )


def prompt(request: Data) -> Prompt | None:
    if "input" not in request or "messages" in request:
        return None
    given = request["input"]
    items = [{"role": "user", "content": given}] if isinstance(given, str) else objects(given, "input")
    return _settings(request, items)


def response(body: Data) -> Response | None:
    if not isinstance(body.get("output"), list):
        return None
    items = objects(body["output"], "output")
    [message] = chat_messages("assistant", [piece for item in items for piece in _pieces(item)])
    parts = [part for item in items if isinstance(item.get("content"), list) for part in item["content"]]
    ending = None
    if body.get("status") == "incomplete":
        ending = mapping(body.get("incomplete_details")).get("reason") or "error"
    elif body.get("error") or body.get("status") not in (None, "completed"):
        ending = "error"
    elif any(mapping(part).get("type") == "refusal" for part in parts):
        ending = "refusal"
    cost = mapping(body.get("usage")).get("cost")
    return Response(message, ending, body.get("id"), body.get("created_at"), cost, _settings(body, []))
