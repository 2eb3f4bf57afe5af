"""Gemini's generateContent. Its REST API spells keys as `functionCall`, and its Python library as `function_call`."""

from collections.abc import Iterator

from pydantic.alias_generators import to_snake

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
    with_call_ids,
)

NAME = "Gemini"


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
        inline = _fields(part.get("inline_data"))
        if part.get("thought") or part.keys() <= {"thought_signature"}:
            continue
        if "text" in part:
            yield text_part(part["text"])
        elif call := _fields(part.get("function_call")):
            yield tool_call(call.get("id"), call.get("name"), call.get("args"))
        elif result := _fields(part.get("function_response")):
            yield tool_result(result.get("id"), result.get("response")) | {"name": result.get("name")}
        elif str(inline.get("mime_type")).startswith("image/"):
            yield image_part(data_url(inline["mime_type"], inline.get("data")))
        else:
            raise not_understood(part, NAME)


def messages(items: list[Data]) -> list[Data]:
    found = []
    for item in items:
        role = item.get("role") or "user"
        found += chat_messages("assistant" if role == "model" else role, _pieces(item))
    return with_call_ids(found)


def prompt(request: Data) -> Prompt | None:
    if "contents" not in request:
        return None
    settings = _fields(request) | _fields(request.get("config"))
    if "cached_content" in settings:
        raise ValueError(f"{NAME}: the request names cached content, whose text the log does not have")
    instruction, given = settings.get("system_instruction"), request["contents"]
    items = [{"parts": given}] if isinstance(given, str) else objects(given, "contents")
    system = chat_messages("system", _pieces(instruction)) if instruction else []
    return Prompt(system + messages(items), functions(settings.get("tools")), request.get("model"))


def response(body: Data) -> Response | None:
    # Google's agent kit logs the first candidate by itself.
    alone = "parts" in mapping(body.get("content"))
    if not alone and not body.keys() & {"candidates", "promptFeedback", "prompt_feedback"}:
        return None
    candidates = [body] if alone else objects(body.get("candidates"), "candidates")
    first = _fields(candidates[0]) if candidates else {"finish_reason": "safety"}
    [message] = messages([{"role": "model", "parts": mapping(first.get("content")).get("parts")}])
    return Response(message, first.get("finish_reason"))
