"""One model call in OpenAI's chat form, which every dialect is turned into, and the pieces that it is built of."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

from tabia.data import Data
from tabia.files.tools import openai_tools
from tabia.text import excerpt, listed


@dataclass(frozen=True)
class Prompt:
    messages: list[Data]
    tools: list[Data] | None = None
    model: str | None = None
    continues: str | None = None
    """The id of a response whose conversation the provider puts before these messages."""


@dataclass(frozen=True)
class Response:
    message: Data | None
    """None if the call failed."""
    finish_reason: Any = None
    id: str | None = None
    time: Any = None
    cost_usd: Any = None
    echo: Prompt = field(default_factory=lambda: Prompt([]))
    """What it repeats of the request, which a trace may have nowhere else."""


class Dialect(Protocol):
    """A module. Its functions raise ValueError for what is of the dialect and cannot be read."""

    NAME: str

    def is_own(self, message: Data) -> bool:
        """Whether no dialect after this one in `DIALECTS` spells a message so."""

    def messages(self, items: list[Data]) -> list[Data]: ...

    def prompt(self, request: Data) -> Prompt | None:
        """None if the request is not of this dialect."""

    def response(self, body: Data) -> Response | None:
        """None if the response is not of this dialect."""


def shape(value: object) -> str:
    """For a message about a value that is not understood."""
    if isinstance(value, dict) and value:
        return f"an object with {excerpt(listed(list(map(repr, value)), 8))}"
    if isinstance(value, list) and value:
        return f"a list that starts with {shape(value[0])}"
    return excerpt(repr(value), 60)


def objects(value: object, what: str) -> list[Data]:
    """A list of objects, checked. Nothing is an empty one."""
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise ValueError(f"{what} should be a list of objects, not {shape(value)}")
    return value


def mapping(value: object) -> Data:
    return value if isinstance(value, dict) else {}


def not_understood(part: Data, dialect: str) -> ValueError:
    what = f"the type {excerpt(repr(part['type']), 60)}" if "type" in part else f"this shape ({shape(part)})"
    return ValueError(f"{dialect}: a part of {what} is not understood, and a replay without it would differ")


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def functions(definitions: object) -> list[Data] | None:
    return openai_tools(definitions) if definitions else None


def text_part(text: object) -> Data:
    if not isinstance(text, str):
        raise ValueError(f"a text should be a string, not {shape(text)}")
    return {"type": "text", "text": text}


def image_part(url: object) -> Data:
    if not isinstance(url, str):
        raise ValueError("an image has neither an address nor data, so it cannot be sent again")
    return {"type": "image_url", "image_url": {"url": url}}


def data_url(media_type: object, base64: object) -> str:
    return f"data:{media_type};base64,{base64}"


def tool_call(id: object, name: object, arguments: object) -> Data:
    if not isinstance(name, str):
        raise ValueError("a tool call has no name")
    function = {"name": name, "arguments": as_text({} if arguments is None else arguments)}
    return {"id": id, "type": "function", "function": function}


def tool_result(id: object, content: object) -> Data:
    return {"role": "tool", "tool_call_id": id, "content": as_text("" if content is None else content)}


def words(parts: Iterable[Data]) -> str:
    parts = list(parts)
    if any(part["type"] != "text" for part in parts):
        raise ValueError("only a user's message can be replayed with an image in it")
    return "".join(part["text"] for part in parts)


def chat_messages(role: object, pieces: Iterable[Data]) -> list[Data]:
    """From parts, calls and results, as the functions above make them. Each result is a message, and comes first."""
    pieces = list(pieces)
    results = [piece for piece in pieces if "role" in piece]
    calls = [piece for piece in pieces if "function" in piece]
    parts = [piece for piece in pieces if piece.get("type") in ("text", "image_url")]
    if role == "assistant":
        said = {"role": role, "content": words(parts) or (None if calls else "")}
        if results:
            raise ValueError(
                "a reply holds a tool's result, so the log does not say where its first call ended"
            )
        return [said | ({"tool_calls": calls} if calls else {})]
    if calls or (role not in ("system", "developer", "user") and (parts or not results)):
        raise ValueError(
            f"a message with the role {excerpt(repr(role), 60)} and these parts is not understood"
        )
    if results and not parts:
        return results
    plain = len(parts) < 2 and all(part["type"] == "text" for part in parts)
    return [*results, {"role": role, "content": words(parts) if plain else parts}]


def with_call_ids(messages: list[Data]) -> list[Data]:
    """Numbers the calls that have no id. A result with none answers the first open call of its `name`, if any."""
    waiting: list[Data] = []
    count = 0
    for message in messages:
        if "tool_calls" in message:
            waiting = list(message["tool_calls"])
            for call in waiting:
                count += 1
                call["id"] = call["id"] or f"call_{count}"
        elif message["role"] == "tool":
            name, id = message.pop("name", None), message["tool_call_id"]
            fitting = (c for c in waiting if (c["id"] == id if id else name in (None, c["function"]["name"])))
            if answered := next(fitting, None):
                waiting.remove(answered)
                message["tool_call_id"] = answered["id"]
    return messages
