"""Gemini's generateContent. Its REST API spells keys as `functionCall`, and its Python library as `function_call`."""

from collections.abc import Iterator

from pydantic.alias_generators import to_snake

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    DROPPED,
    LEFT_OUT,
    REFERRED,
    THINKING,
    Response,
    chat_messages,
    data_part,
    mapping,
    media_part,
    objects,
    other_part,
    text_part,
    tool_call,
    tool_result,
    with_call_ids,
)


def is_own(message: Data) -> bool:
    return "parts" in message


def _fields(value: object) -> Data:
    """In one spelling, and without the nulls that the library writes for whatever is unset."""
    return {to_snake(key): inner for key, inner in mapping(value).items() if inner is not None}


def _pieces(content: object) -> Iterator[Data]:
    """Of a content, or of what the library takes in its place: a text, a part, or a list of those."""
    given = content["parts"] if isinstance(content, dict) and "parts" in content else content
    for item in given if isinstance(given, list) else [] if given is None else [given]:
        part = _fields(item) if isinstance(item, dict) else {"text": item}
        if part.pop("thought_signature", None) or part.get("thought"):
            yield {DROPPED: THINKING}
        if part.pop("thought", None) or not part:
            continue
        if "text" in part:
            yield text_part(part["text"])
        elif call := _fields(part.get("function_call")):
            if call.keys() & {"partial_args", "will_continue"} or "name" not in call:
                yield {LEFT_OUT: "with a call's arguments streamed in pieces"}
            else:
                yield tool_call(call.get("id"), call.get("name"), call.get("args"))
        elif result := _fields(part.get("function_response")):
            said = [data_part(result.get("response")), *_pieces(result.get("parts"))]
            yield tool_result(result.get("id"), said) | {"name": result.get("name")}
        elif inline := _fields(part.get("inline_data")):
            # The library writes base64 in the alphabet for addresses, which only Google takes.
            data = str(inline.get("data")).replace("-", "+").replace("_", "/")
            yield media_part(inline.get("mime_type"), data)
        else:
            yield {LEFT_OUT: REFERRED} if "file_data" in part else other_part(next(iter(part)))


def messages(items: list[Data]) -> list[Data]:
    found = []
    for item in items:
        role = item.get("role") or "user"
        pieces = _pieces(item.get("parts", item.get("content")))
        found += chat_messages("assistant" if role == "model" else role, pieces)
    return with_call_ids(found)


def _first(body: Data) -> Data:
    candidates = map(_fields, objects(body.get("candidates"), "candidates"))
    return next((candidate for candidate in candidates if candidate.get("index") in (None, 0, "0")), {})


def response(body: Data) -> Response | None:
    # Google's agent kit logs the first candidate by itself.
    alone = "parts" in mapping(body.get("content"))
    if not alone and not body.keys() & {"candidates", "promptFeedback", "prompt_feedback"}:
        return None
    first = _fields(body) if alone else _first(body) or {"finish_reason": "safety"}
    said = messages([{"role": "model", "parts": mapping(first.get("content")).get("parts")}])
    return Response(said, first.get("finish_reason"))


def assembled(chunks: list[Data]) -> Data | None:
    if not any(chunk.keys() & {"candidates", "promptFeedback", "prompt_feedback"} for chunk in chunks):
        return None
    firsts = list(filter(None, map(_first, chunks)))
    parts, ending = [], "error"
    for first in firsts:
        parts += objects(mapping(first.get("content")).get("parts"), "parts")
        ending = first.get("finish_reason") or ending
    return {"candidates": [{"content": {"parts": parts}, "finish_reason": ending}] if firsts else []}
