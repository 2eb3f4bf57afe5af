"""An action, a position, a conversation or a request as pages show it, and the difference between two requests."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from tabia.actions import Action, Option
from tabia.data import Data
from tabia.files.positions import Position
from tabia.games import find_game
from tabia.models.chat.completion import parsed
from tabia.models.protocol import message_text
from tabia.results.result import plain
from tabia.text import printable

_DRAWN_KEYS = ("role", "content", "tool_calls", "tool_call_id", "name")

Sections = list[tuple[str, str]]
"""Headings, each with its text."""


def as_text(value: object, indent: int | None = None) -> str:
    """Text as it is, and anything else as JSON. A browser would round large numbers and reorder keys."""
    if isinstance(value, str):
        return printable(value)
    return printable(json.dumps(value, ensure_ascii=False, indent=indent, default=str))


def data_parts(data: Data | None) -> Sections:
    return [(as_text(key), as_text(value)) for key, value in (data or {}).items()]


def action_text(action: Action) -> str:
    """`bid count=3 face=5`, or `move e4` where an argument is named as the type is."""
    kind = as_text(action.get("type", ""))
    arguments = (
        text if key == kind else f"{key}={text}" for key, text in data_parts(action) if key != "type"
    )
    return " ".join([kind, *arguments]).strip()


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
    arguments = parsed(written) if isinstance(written, str) else written
    return ShownCall(name, data_parts(arguments if isinstance(arguments, dict) else {"": written}))


def _rest(message: Data) -> tuple[tuple[str, str], ...]:
    rest = {key: value for key, value in message.items() if value and key not in _DRAWN_KEYS}
    content = message.get("content")
    parts = content if isinstance(content, list) else []
    wordless = [part for part in parts if part and not message_text({"content": [part]})]
    if wordless or not isinstance(content, str | list | None):
        rest["content"] = wordless or content
    return tuple((as_text(key), as_text(value, 2)) for key, value in rest.items())


CONTEXT_WORDS = 30

# Chinese has no spaces, so each of its characters is a word.
_WORD = re.compile(r"[A-Za-zÀ-ɏ0-9_]+ ?|\s+|.")

Stretch = tuple[Literal["same", "folded", "del", "ins"], str]
"""`folded` is the middle of a long stretch that is the same."""


def differing(
    before: Sequence[ShownMessage], after: Sequence[ShownMessage]
) -> Iterator[tuple[str, str, str]]:
    """The heading and both texts of each message that differs. The second `user` of one is paired with the other's."""
    old, new = _by_heading(before), _by_heading(after)
    for heading in new | old:
        if old.get(heading) != new.get(heading):
            yield heading, old.get(heading, ""), new.get(heading, "")


def _by_heading(messages: Sequence[ShownMessage]) -> dict[str, str]:
    seen, texts = Counter[str](), {}
    for message in messages:
        name = message.title if message.role == "settings" else message.role
        seen[name] += 1
        parts = [part for call in message.calls for part in (("calls", call.name), *call.arguments)]
        lines = [message.text, *(f"{key}: {text}" for key, text in (*parts, *message.rest))]
        texts[f"{name} {seen[name]}" if seen[name] > 1 else name] = "\n".join(filter(None, lines))
    return texts


def runs(before: str, after: str) -> list[Stretch]:
    found: list[Stretch] = []
    for old_lines, new_lines in _stretches(before.splitlines(True), after.splitlines(True)):
        if old_lines == new_lines:
            found += _unchanged(old_lines)
            continue
        for old, new in _stretches(_WORD.findall(old_lines), _WORD.findall(new_lines)):
            found += _unchanged(old) if old == new else [("del", old), ("ins", new)]
    return [run for run in found if run[1]]


def _stretches(before: list[str], after: list[str]) -> Iterator[tuple[str, str]]:
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        yield "".join(before[start:end]), "".join(after[new_start:new_end])


def _unchanged(text: str) -> list[Stretch]:
    words, kept = _WORD.findall(text), CONTEXT_WORDS
    if len(words) < 3 * kept:
        return [("same", text)]
    start, middle, end = map("".join, (words[:kept], words[kept:-kept], words[-kept:]))
    return [("same", start), ("folded", middle), ("same", end)]


def shown_position(position: Position) -> Data:
    drawing = find_game(position.game).draw(position.state) if position.game and position.state else None
    return {
        "drawing": plain(drawing),
        "watch": [action_text(pattern) for pattern in position.watch],
        "recorded": [action_text(action) for action in position.recorded],
        "state": data_parts(position.state),
        "messages": plain(shown_chat(position.messages or [])),
        "options": [(action_text(o.action), _about(o)) for o in position.options or ()],
        "facts": data_parts(position.facts),
        "hidden": data_parts(position.hidden),
        "source": data_parts(position.source),
    }


def _about(option: Option) -> str:
    """Its name and its facts, such as its loss."""
    facts = (f"{key} {text}" for key, text in data_parts(option.facts))
    return " · ".join(filter(None, [as_text(option.name or ""), *facts]))
