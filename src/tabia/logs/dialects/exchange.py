"""One model call in OpenAI's chat form, which every dialect is turned into, and the pieces that it is built of.

What cannot be sent again stays with its message as a note, so that it costs only the calls that have that message.
"""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from tabia.data import Data
from tabia.logs.files import decode_json
from tabia.text import excerpt, listed, quoted

LEFT_OUT, DROPPED, GOES_ON = NOTES = ("tabia_left_out", "tabia_dropped", "tabia_goes_on")
"""Keys of a message: why it cannot be sent, what it has lost, and that the next message is of the same reply."""

OWN_TOOL = "with a provider's own tool"
DEFERRED = "with tools that are loaded on demand"
STORED = "with a prompt or conversation that the provider stores and the log lacks"
REFERRED = "with a file that the log only refers to"
THINKING = "the model's earlier thinking"


@dataclass(frozen=True)
class Prompt:
    messages: list[Data]
    tools: Any = None
    """As they were logged."""
    model: str | None = None
    rest: Data = field(default_factory=dict)
    """The other keys of the request, as they were logged."""
    api: str = ""
    """`responses` or `converse`, where a provider has several."""
    left_out: str = ""


@dataclass(frozen=True)
class Response:
    messages: list[Data] = field(default_factory=list)
    """Of one reply. There is none if the call failed."""
    finish_reason: Any = None
    id: Any = None
    time: Any = None
    cost_usd: Any = None
    echo: Prompt = field(default_factory=lambda: Prompt([]))
    """What it repeats of the request, which a trace may have nowhere else."""
    left_out: str = ""

    @property
    def message(self) -> Data | None:
        """As a backend would give it: in one piece, with any draft as thinking."""
        if not self.messages:
            return None
        if len(self.messages) == 1 and "phase" not in self.messages[0]:
            return without_notes(self.messages[0])
        drafts = [message for message in self.messages if message.get("phase") == "commentary"]
        calls = [call for message in self.messages for call in message.get("tool_calls") or []]
        words = _paragraphs(message for message in self.messages if message not in drafts)
        more = {"tool_calls": calls, "reasoning_content": _paragraphs(drafts)}
        return {"role": "assistant", "content": words or None} | {k: v for k, v in more.items() if v}


class Dialect(Protocol):
    """A module. Its functions raise ValueError for what is of the dialect and cannot be read."""

    def is_own(self, message: Data) -> bool:
        """Whether no dialect after this one in `DIALECTS` spells a message so."""

    def messages(self, items: list[Data]) -> list[Data]: ...

    def response(self, body: Data) -> Response | None:
        """None if the response is not of this dialect."""


def without_notes(message: Data) -> Data:
    if message.keys().isdisjoint(NOTES):
        return message
    return {key: value for key, value in message.items() if key not in NOTES}


def _paragraphs(messages: Iterable[Data]) -> str:
    return "\n\n".join(filter(None, (text_of(message.get("content")) for message in messages)))


def text_of(content: object, between: str = "") -> str:
    if isinstance(content, list):
        return between.join(part["text"] for part in content if isinstance(mapping(part).get("text"), str))
    return content if isinstance(content, str) else ""


def shape(value: object) -> str:
    """For a message about a value that is not understood."""
    if isinstance(value, dict) and value:
        return f"an object with {excerpt(listed(list(map(repr, value)), 8))}"
    if isinstance(value, list) and value:
        return f"a list that starts with {shape(value[0])}"
    return quoted(value, 60) if isinstance(value, str) else excerpt(repr(value), 60)


def objects(value: object, what: str) -> list[Data]:
    """A list of objects, checked. Nothing is an empty one."""
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise ValueError(f"{what} should be a list of objects, not {shape(value)}")
    return value


def mapping(value: object) -> Data:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Data]:
    """A list's items, unchecked, for telling shapes apart. Anything but a list has none."""
    return list(map(mapping, value)) if isinstance(value, list) else []


def decoded(value: Any) -> Any:
    """A log may hold a list or an object as JSON text. Other text is the model's or the user's own."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"')):
        with suppress(ValueError):
            return decode_json(value)
    return value


def json_object(text: str) -> Data | None:
    """The JSON object that is the whole of `text`, if it is one."""
    try:
        value = decode_json(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def tool_name(tool: Data) -> str:
    function = tool.get("function")
    return str((function if isinstance(function, dict) else tool).get("name", tool.get("type")))


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def text_part(text: object) -> Data:
    if not isinstance(text, str):
        raise ValueError(f"a text should be a string, not {shape(text)}")
    return {"type": "text", "text": text}


def image_part(url: object, detail: object = None) -> Data:
    if not isinstance(url, str):
        return {LEFT_OUT: REFERRED}
    return {"type": "image_url", "image_url": {"url": url} | ({"detail": detail} if detail else {})}


def media_part(media_type: object, data: object) -> Data:
    """From base64 or an address. Only images are the same to every provider."""
    if not str(media_type).startswith("image"):
        return other_part(str(media_type) if re.match("audio|video", str(media_type)) else "document")
    inline = isinstance(data, str) and not data.startswith(("data:", "http:", "https:"))
    return image_part(f"data:{media_type};base64,{data}" if inline else data)


_OTHER_PARTS = {
    "think|thought|reasoning": {DROPPED: THINKING},
    "cache_?point": {},
    "tool_(addition|reference|removal)|additional_tools|tool_search": {LEFT_OUT: DEFERRED},
    "compaction|item_reference": {LEFT_OUT: STORED},
    "_call(_output)?$|_tool_(use|result)|^mcp|code|^tool_(call|response)$": {LEFT_OUT: OWN_TOOL},
    "audio|video": {LEFT_OUT: "with audio or video"},
    "document|file": {LEFT_OUT: "with a document"},
}


def other_part(kind: object) -> Data:
    """The note for a part that is no text, image, call or result, by what any dialect calls it."""
    notes = (note for pattern, note in _OTHER_PARTS.items() if re.search(pattern, str(kind), re.IGNORECASE))
    return next(notes, {LEFT_OUT: f"with a part of the unknown kind {quoted(str(kind), 40)}"})


def typed_parts(content: object) -> list[Data]:
    return [text_part(content)] if isinstance(content, str) else objects(content, "a message's content")


def common_part(part: Data) -> Data:
    """A typed part that is not particular to one dialect."""
    if part.get("type") == "text":
        return text_part(next((part[key] for key in ("text", "content", "value") if key in part), None))
    if part.get("type") == "image_url":
        image = part.get("image_url")
        return image_part(mapping(image).get("url", image), mapping(image).get("detail"))
    return other_part(part.get("type"))


def tool_call(id: object, name: object, arguments: object) -> Data:
    if not isinstance(name, str):
        raise ValueError("a tool call has no name")
    function = {"name": name, "arguments": as_text({} if arguments is None else arguments)}
    return {"id": id, "type": "function", "function": function}


def tool_result(id: object, pieces: Iterable[Data], *, failed: object = False) -> Data:
    pieces = list(pieces)
    result = {"role": "tool", "tool_call_id": id, "content": _content(pieces)}
    return result | ({"is_error": True} if failed else {}) | _notes(pieces)


def data_part(value: object) -> Data:
    """A tool's result that may be any JSON."""
    return text_part(as_text("" if value is None else value))


def _content(pieces: list[Data]) -> str | list[Data]:
    """Several parts stay apart."""
    parts = [piece for piece in pieces if piece.get("type") in ("text", "image_url")]
    return parts if len(parts) > 1 or any("text" not in part for part in parts) else text_of(parts)


def _notes(pieces: list[Data]) -> Data:
    return {
        key: piece[key] for piece in reversed(pieces) if "role" not in piece for key in piece if key in NOTES
    }


def chat_messages(role: object, pieces: Iterable[Data]) -> list[Data]:
    """From parts, calls and results, as the functions above make them. Each result is a message, and comes first."""
    pieces = list(pieces)
    results = [piece for piece in pieces if "role" in piece]
    calls = [piece for piece in pieces if "function" in piece]
    content, notes = _content(pieces), _notes(pieces)
    if role == "assistant":
        if results:
            notes[LEFT_OUT] = "with a tool's result inside a reply"
        elif any(piece.get("type") == "image_url" for piece in pieces):
            notes[LEFT_OUT] = "with an image that the model made"
        if calls and any(piece.get("text") for piece in pieces[pieces.index(calls[0]) :]):
            notes.setdefault(DROPPED, "the place of words that came after a call")
        said = {"role": role, "content": content or (None if calls else "")}
        return [said | ({"tool_calls": calls} if calls else {}) | notes]
    if calls or (role not in ("system", "developer", "user") and (content or not results)):
        raise ValueError(f"a message with the role {shape(role)} and these parts is not understood")
    if results and not content:
        return [*results[:-1], notes | results[-1]]
    return [*results, {"role": role, "content": content} | notes]


def from_parts(items: list[Data], piece: Callable[[Data], Data], key: str = "content") -> list[Data]:
    """From messages that have a role, and parts under `key`. `piece` reads one part."""
    found = []
    for item in items:
        found += chat_messages(item.get("role"), map(piece, typed_parts(item.get(key))))
    return found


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


def in_one_reply(messages: list[Data]) -> list[Data]:
    """Where a log lists each item of a reply by itself: calls join the message before them, and words stay apart."""
    found: list[Data] = []
    for message in messages:
        last = found[-1] if found and found[-1]["role"] == message["role"] == "assistant" else None
        if last is None:
            found.append(message)
        elif message["content"] and last["content"] and "tool_calls" not in last:
            found[-1:] = [last | {GOES_ON: True}, message]
        else:
            calls = [*last.get("tool_calls", []), *message.get("tool_calls", [])]
            words = _paragraphs([last, message]) if last["content"] and message["content"] else None
            content = words or last["content"] or message["content"] or (None if calls else "")
            found[-1] = message | last | {"content": content} | ({"tool_calls": calls} if calls else {})
    return found


def grown(whole: Data, delta: Data) -> None:
    """Adds a piece of a stream to what came before it. Texts and lists grow, and what names a thing is said once."""
    for key, value in delta.items():
        before = whole.get(key)
        if isinstance(value, dict) and isinstance(before, dict):
            grown(before, value)
        elif isinstance(value, str) and isinstance(before, str):
            whole[key] = (before or value) if key in ("role", "id", "type", "name") else before + value
        elif before and value and isinstance(value, str | list) and isinstance(before, str | list):
            whole[key] = [*typed_parts(before), *typed_parts(value)]
        elif value or before is None:
            whole[key] = dict(value) if isinstance(value, dict) else value
