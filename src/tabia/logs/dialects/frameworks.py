"""Chat messages as frameworks write them: LangChain's, whole or through Langfuse's callback, and Koog's."""

from collections.abc import Iterator

from tabia.data import Data
from tabia.files.positions import ROLES
from tabia.logs.dialects import anthropic
from tabia.logs.dialects.exchange import (
    Response,
    chat_messages,
    data_part,
    decoded,
    in_one_reply,
    mapping,
    mappings,
    media_part,
    objects,
    text_part,
    tool_call,
    tool_result,
    with_call_ids,
)

_ROLES = {"human": "user", "ai": "assistant", "aimessagechunk": "assistant", "model": "assistant"}
_CALL_BLOCKS = ("tool_use", "function_call", "tool_call")


def is_own(message: Data) -> bool:
    role = message.get("role")
    return bool(
        message.keys() & {"lc", "additional_kwargs"}
        or (role is None and message.get("type") in ("human", "ai", "system", "tool"))
        or (isinstance(role, str) and role not in ROLES and "content" in message)
        or any("args" in call for call in mappings(message.get("tool_calls")))
        or _calls_as_text(message)
    )


def _calls_as_text(message: Data) -> list[Data]:
    """Koog writes a message's calls as its content."""
    is_call = message.get("finish_reason") == "tool_calls" or message.get("role") == "tool"
    if not is_call or message.keys() & {"tool_call_id", "tool_calls"}:
        return []
    calls = mappings(decoded(message.get("content")))
    return calls if all({"function", "id"} <= call.keys() for call in calls) else []


def _fields(item: Data) -> Data:
    """LangChain keeps them under `kwargs` or `data`. Its JavaScript library has the type only in the class's name."""
    inner = mapping(item.get("kwargs") or item.get("data"))
    names = item.get("id") if "lc" in item else None
    kind = str(names[-1]).removesuffix("Message") if isinstance(names, list) and names else item.get("type")
    return {"type": kind} | inner if inner else item


def _calls(message: Data) -> Iterator[Data]:
    """The provider's own spelling is best, since it also has the calls that LangChain could not parse."""
    extra = mapping(message.get("additional_kwargs"))
    listed = [call for key in ("tool_calls", "invalid_tool_calls") for call in objects(message.get(key), key)]
    single = [{"function": extra["function_call"]}] if mapping(extra.get("function_call")).get("name") else []
    for call in objects(extra.get("tool_calls"), "tool_calls") or listed or single or _calls_as_text(message):
        function = mapping(call.get("function")) or call
        yield tool_call(call.get("id"), function.get("name"), function.get("arguments", function.get("args")))


def _pieces(content: object, *, has_calls: bool) -> Iterator[Data]:
    for block in content if isinstance(content, list) else [] if content is None else [content]:
        if not isinstance(block, dict):
            yield text_part(block)
        elif block.get("type") in _CALL_BLOCKS:
            arguments = next((block[key] for key in ("input", "arguments", "args") if key in block), None)
            if not has_calls:  # else it is among them
                yield tool_call(block.get("call_id", block.get("id")), block.get("name"), arguments)
        elif "mime_type" in block:
            yield media_part(block["mime_type"], block.get("base64") or block.get("data") or block.get("url"))
        else:
            yield anthropic.piece(block)


def messages(items: list[Data]) -> list[Data]:
    found: list[Data] = []
    called: set[str] = set()
    for message in map(_fields, items):
        name, content = str(message.get("role") or message.get("type")), message.get("content")
        role, calls = _ROLES.get(name.lower(), name.lower()), list(_calls(message))
        called.update(call["function"]["name"] for call in calls)
        is_result = role in ("tool", "function") or "tool_call_id" in message
        if _calls_as_text(message):
            found[-1:] = in_one_reply([*found[-1:], *chat_messages("assistant", calls)])
        elif is_result or (name in called and role not in ROLES):
            blocks = isinstance(content, list) and all("type" in mapping(block) for block in content)
            pieces = _pieces(content, has_calls=False) if blocks and content else [data_part(content)]
            result = tool_result(message.get("tool_call_id"), pieces, failed=message.get("status") == "error")
            found.append(result | {"name": name if name in called else message.get("name")})
        else:
            *before, last = chat_messages(role, [*_pieces(content, has_calls=bool(calls)), *calls])
            refusal = mapping(message.get("additional_kwargs")).get("refusal")
            more = {"refusal": refusal, "name": message.get("name")}
            found += [*before, last | {key: value for key, value in more.items() if value}]
    return with_call_ids(found)


def response(body: Data) -> Response | None:
    """LangChain's result: for each prompt, its choices."""
    first = body.get("generations")
    while isinstance(first, list) and first:
        first = first[0]
    if not isinstance(first, dict) or not first.keys() & {"message", "text"}:
        return None
    message = mapping(first.get("message")) or {"type": "ai", "content": first.get("text")}
    told = mapping(_fields(message).get("response_metadata")) | mapping(first.get("generation_info"))
    cut = mapping(told.get("incomplete_details")).get("reason")
    ending = cut or next(filter(None, map(told.get, ("finish_reason", "stop_reason", "stopReason"))), None)
    return Response(messages([message]), ending, told.get("id"))
