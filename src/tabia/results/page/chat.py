"""Conversations and requests as the data that `chat.js` draws."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from tabia.data import Data
from tabia.models.protocol import message_text
from tabia.results.page.content import Sections, as_text, data_parts

_DRAWN_KEYS = ("role", "content", "tool_calls", "tool_call_id", "name")


@dataclass(frozen=True)
class ShownCall:
    name: str
    arguments: Sections


@dataclass(frozen=True)
class ShownMessage:
    role: str
    """A message's own or, for the rest of a request, `settings`."""
    title: str
    text: str
    calls: tuple[ShownCall, ...] = ()
    rest: tuple[tuple[str, str], ...] = ()
    """Whatever else it carries, such as reasoning or an image."""


def shown_chat(messages: Iterable[Data]) -> list[ShownMessage]:
    """A tool's result is titled by the call that it answers."""
    called: dict[str, str] = {}
    shown = []
    for message in messages:
        role, given = as_text(message.get("role", "assistant")), message.get("tool_calls") or []
        given = given if isinstance(given, list) else [given]
        calls = tuple(map(_call, given))
        called |= {
            str(one.get("id")): call.name for one, call in zip(given, calls, strict=True) if _is_call(one)
        }
        name = as_text(message.get("name") or "")
        if role in ("tool", "function"):
            title = f"result of {name or called.get(str(message.get('tool_call_id')), 'a tool')}"
        else:
            title = f"{role} {name}".strip()
        shown.append(ShownMessage(role, title, as_text(message_text(message)), calls, _rest(message)))
    return shown


def shown_request(body: Data) -> list[ShownMessage]:
    """Everything that was sent: the messages, then the tools or schema, and the sampling settings."""
    settings = dict(body)
    shown = shown_chat(settings.pop("messages", []))
    for key in ("tools", "tool_choice", "response_format"):
        if key in settings:
            shown.append(ShownMessage("settings", key, as_text(settings.pop(key), 2)))
    return [*shown, ShownMessage("settings", "sampling", as_text(settings))] if settings else shown


def _is_call(call: object) -> bool:
    return isinstance(call, dict) and isinstance(call.get("function"), dict)


def _call(call: Data) -> ShownCall:
    """One that is malformed is shown as it came."""
    if not _is_call(call):
        return ShownCall("", [("", as_text(call))])
    name, written = as_text(call["function"].get("name") or ""), call["function"].get("arguments") or {}
    try:
        arguments = json.loads(written) if isinstance(written, str) else written
    except (ValueError, RecursionError):
        arguments = None
    return ShownCall(name, data_parts(arguments if isinstance(arguments, dict) else {"": written}))


def _rest(message: Data) -> tuple[tuple[str, str], ...]:
    rest = {key: value for key, value in message.items() if value and key not in _DRAWN_KEYS}
    content = message.get("content")
    parts = content if isinstance(content, list) else []
    wordless = [part for part in parts if part and not message_text({"content": [part]})]
    if wordless or not isinstance(content, str | list | None):
        rest["content"] = wordless or content
    return tuple((as_text(key), as_text(value, 2)) for key, value in rest.items())
