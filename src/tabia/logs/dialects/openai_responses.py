"""OpenAI's Responses API: a list of items, of which several in a row may be one reply."""

from tabia.data import Data
from tabia.logs.dialects.exchange import (
    Prompt,
    Response,
    chat_messages,
    common_part,
    from_parts,
    image_part,
    in_one_reply,
    mapping,
    mappings,
    objects,
    other_part,
    text_part,
    tool_call,
    tool_result,
    typed_parts,
)

_OWN_PARTS = ("input_text", "output_text", "input_image", "input_file")
_TEXTS = {"input_text": "text", "output_text": "text", "refusal": "refusal"}


def is_own(message: Data) -> bool:
    if "role" not in message and "type" in message:
        return True
    return any(part.get("type") in _OWN_PARTS for part in mappings(message.get("content")))


def _part(part: Data) -> Data:
    if key := _TEXTS.get(str(part.get("type"))):
        return text_part(part.get(key))
    if part.get("type") == "input_image":
        return image_part(part.get("image_url"), part.get("detail"))
    return common_part(part)


def _messages(item: Data) -> list[Data]:
    kind = item.get("type") or "message"
    if kind == "message":
        said = from_parts([item], _part)
        return [message | ({"phase": item["phase"]} if item.get("phase") else {}) for message in said]
    if kind == "function_call":
        call = tool_call(item.get("call_id"), item.get("name"), item.get("arguments"))
        return chat_messages("assistant", [call])
    if kind == "function_call_output":
        return [tool_result(item.get("call_id"), map(_part, typed_parts(item.get("output"))))]
    return chat_messages(item.get("role", "assistant"), [other_part(kind)])


def messages(items: list[Data]) -> list[Data]:
    return in_one_reply([message for item in items for message in _messages(item)])


def instructions(body: Data) -> list[Data]:
    given = body.get("instructions") or []
    return messages(
        [{"role": "system", "content": given}] if isinstance(given, str) else objects(given, "instructions")
    )


def response(body: Data) -> Response | None:
    items = body.get("output")
    if not isinstance(items, list) or not all("type" in mapping(item) for item in items):
        return None
    parts = [part for item in items for part in mappings(item.get("content"))]
    ending = None
    if body.get("status") == "incomplete":
        ending = mapping(body.get("incomplete_details")).get("reason") or "error"
    elif body.get("error") or body.get("status") not in (None, "completed", "complete"):
        ending = "error"
    elif any(part.get("type") == "refusal" for part in parts):
        ending = "refusal"
    said = messages([{"role": "assistant"} | item for item in items or [{"content": ""}]])
    echo = Prompt(instructions(body), body.get("tools"), body.get("model"), body, "responses")
    cost = mapping(body.get("usage")).get("cost")
    return Response(said, ending, body.get("id"), body.get("created_at"), cost, echo)


def assembled(events: list[Data]) -> Data | None:
    """The last event has the whole response, though some servers leave its items to the earlier ones."""
    if not any(str(event.get("type")).startswith("response.") for event in events):
        return None
    last = next((mapping(event["response"]) for event in reversed(events) if "response" in event), {})
    items = [event.get("item") for event in events if event.get("type") == "response.output_item.done"]
    return {"status": "in_progress"} | last | {"output": last.get("output") or items}
