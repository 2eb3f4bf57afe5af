"""A request's tools: how a model's template writes calls, and the grammar that forces a reply's shape."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from tabia.data import Data
from tabia.errors import TabiaError, suggest
from tabia.models.protocol import Request, message_text

Render = Callable[[list[Data], list[Data]], str | None]
"""From messages and tools to the template's text. None if the template rejects them."""


@dataclass(frozen=True)
class CallForm:
    """A call is `opening`, the tool's name, `middle`, its arguments as JSON, and `closing`."""

    opening: str
    middle: str
    closing: str

    def head(self, name: str) -> str:
        """All of a call that comes before its arguments."""
        spelt = json.dumps(name, ensure_ascii=False)[1:-1] if self.opening.endswith('"') else name
        return f"{self.opening}{spelt}{self.middle}"

    def spell(self, name: str, arguments: object) -> str:
        return f"{self.head(name)}{json.dumps(arguments, ensure_ascii=False)}{self.closing}"


PLAIN = CallForm('{"name": "', '", "arguments": ', "}")
"""Tabia's own, for a template that shows none."""


@dataclass(frozen=True)
class ToolTemplate:
    form: CallForm
    writes_history: bool
    """Whether the template itself writes earlier calls and their results. Some drop them without a word."""


_NAME, _WORDS, _RESULT = "tabia_tool", "tabia_words", "tabia_result"
_PARAMETERS = {"type": "object", "properties": {"key": {"type": "string", "description": "A key."}}}
_TOOLS: list[Data] = [
    {"type": "function", "function": {"name": _NAME, "description": "A tool.", "parameters": _PARAMETERS}}
]
_WRITTEN = re.compile(rf'(.+?){_NAME}(.+?)\{{\s*"key":\s*"value"\s*\}}(.*)', re.DOTALL)
_DESCRIBED = re.compile(r'(<(\w+)>\s*)\{"name": <[^>]+>, "arguments": <[^>]+>\}(\s*</\2>)')


def call_id(number: int) -> str:
    """Some templates take only nine letters and digits."""
    return f"call{number:05d}"


def tool_template(render: Render, ends: list[str]) -> ToolTemplate | None:
    """Has the template write a made-up call, and reads the form off it. `ends` are the texts that end a turn.

    None if it takes no tools, or if a call's arguments are not JSON, to which alone a schema can hold a model.
    """
    asking: list[Data] = [{"role": "user", "content": "Go."}]
    if _NAME not in (offer := render(asking, _TOOLS) or ""):
        return None
    function = {"name": _NAME, "arguments": {"key": "value"}}
    calls = [{"id": call_id(0), "type": "function", "function": function}]
    calling = [*asking, {"role": "assistant", "content": "", "tool_calls": calls}]
    in_words = render([*asking, {"role": "assistant", "content": _WORDS}], _TOOLS) or ""
    before, found, after = in_words.partition(_WORDS)
    called = render(calling, _TOOLS) or ""
    turn = called[len(before) :].removesuffix(after) if found and called.startswith(before) else ""
    for end in ends:
        turn = turn.partition(end)[0]
    if written := _WRITTEN.fullmatch(turn.strip()):
        result = {"role": "tool", "tool_call_id": call_id(0), "name": _NAME, "content": _RESULT}
        return ToolTemplate(
            CallForm(*written.groups()), _RESULT in (render([*calling, result], _TOOLS) or "")
        )
    if _NAME not in turn and (told := _DESCRIBED.search(offer)):
        return ToolTemplate(CallForm(told[1] + PLAIN.opening, PLAIN.middle, PLAIN.closing + told[3]), False)
    return None


@dataclass(frozen=True)
class Toolbox:
    functions: list[Data]
    """Those that the model may call."""
    required: bool
    form: CallForm = PLAIN

    @classmethod
    def offered(cls, request: Request) -> Self | None:
        choice = request.tool_choice or "auto"
        if not request.tools or choice == "none":
            return None
        functions = {_name(tool): tool["function"] for tool in request.tools}
        if isinstance(choice, dict):
            name = _name(choice)
            if name not in functions:
                raise TabiaError(f"tool_choice names no tool: {name!r}; {suggest(name, functions)}")
            return cls([functions[name]], required=True)
        if choice not in ("auto", "required"):
            raise TabiaError(
                f"unknown tool_choice {choice!r}; {suggest(choice, ['auto', 'required', 'none'])}"
            )
        return cls(list(functions.values()), required=choice == "required")

    @property
    def instructions(self) -> str:
        return "\n".join(
            [
                "You have these tools:",
                *(json.dumps(function, ensure_ascii=False) for function in self.functions),
                'To call one, reply with only a JSON object: {"name": <its name>, "arguments": <an object>}. '
                + ("You must call one." if self.required else "To call none, reply in words."),
            ]
        )

    def called(self, text: str) -> str | None:
        """The tool whose call this text opens with."""
        names = (function["name"] for function in self.functions)
        return next((name for name in names if text.startswith(self.form.head(name))), None)

    def message(self, text: str, start: int) -> Data | None:
        """In OpenAI's form, if a whole call begins at `start`. Its arguments stay as the model wrote them."""
        if (name := self.called(text[start:])) is None or not text.endswith(self.form.closing):
            return None
        arguments = text[start + len(self.form.head(name)) :].removesuffix(self.form.closing)
        call = {"id": "call_0", "type": "function", "function": {"name": name, "arguments": arguments}}
        return {"role": "assistant", "content": text[:start].strip() or None, "tool_calls": [call]}


def _name(tool: Data) -> str:
    function = tool.get("function")
    name = function.get("name") if isinstance(function, dict) else None
    if not isinstance(name, str):
        raise TabiaError("a tool has no name; write it as {type: function, function: {name: ...}}")
    return name


def has_calls(messages: list[Data]) -> bool:
    return any(message.get("tool_calls") or message.get("role") == "tool" for message in messages)


def template_messages(messages: list[Data]) -> list[Data]:
    """The conversation as a template that takes tools expects it: arguments as data, and results with names."""
    turns: list[Data] = []
    answering: dict[object, Data] = {}
    count = 0
    for message in messages:
        turn = _turn(message)
        for call in message.get("tool_calls") or []:
            name, id, count = _name(call), call_id(count), count + 1
            answering[call.get("id")] = {"tool_call_id": id, "name": name}
            function = {"name": name, "arguments": _arguments(call)}
            turn.setdefault("tool_calls", []).append({"id": id, "type": "function", "function": function})
        turns.append(
            turn | answering.get(message.get("tool_call_id"), {}) if turn["role"] == "tool" else turn
        )
    return turns


def plain_messages(messages: list[Data], toolbox: Toolbox | None, form: CallForm = PLAIN) -> list[Data]:
    """The conversation with text alone, in the roles that every chat template knows."""
    plain: list[Data] = []
    after_result = False
    for message in messages:
        turn = _turn(message)
        calls = (form.spell(_name(call), _arguments(call)) for call in message.get("tool_calls") or [])
        text = "\n".join(filter(None, [turn["content"], *calls]))
        if turn["role"] != "tool":
            plain.append(turn | {"content": text})
        elif after_result:  # some templates insist that user and assistant take turns
            plain[-1]["content"] += f"\nTool result: {text}"
        else:
            plain.append({"role": "user", "content": f"Tool result: {text}"})
        after_result = turn["role"] == "tool"
    if toolbox and plain and plain[0]["role"] == "system":
        plain[0]["content"] += "\n\n" + toolbox.instructions
    elif toolbox:
        plain.insert(0, {"role": "system", "content": toolbox.instructions})
    return plain


def _turn(message: Data) -> Data:
    role, content = message.get("role"), message.get("content")
    for part in content if isinstance(content, list) else []:
        if isinstance(part, dict) and "text" not in part:
            raise TabiaError(f"an embedded model reads only text, not a part of type {part.get('type')!r}")
    return {"role": "system" if role == "developer" else role, "content": message_text(message)}


def _arguments(call: Data) -> object:
    arguments = call["function"].get("arguments") or {}
    if isinstance(arguments, str):
        with suppress(ValueError):
            return json.loads(arguments)
    return arguments


# Spaced as `json.dumps` does it. Left to choose, a small model can spend all its tokens on white space.
_SPACING = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
_NO_ARGUMENTS = {"type": "object", "properties": {}, "additionalProperties": False}


def grammar(response_format: Data | None, toolbox: Toolbox | None, markers: dict[str, int]) -> str | None:
    """In llguidance's Lark syntax; None for free text. `markers` are the tokens in a call that are not text."""
    schema = _schema(response_format or {"type": "text"})
    if toolbox is None:
        return None if schema is None else f"start: {_json(schema)}"
    if schema is not None:
        raise TabiaError("an embedded model takes tools or a response_format, not both; drop one")
    form, calls, rules = toolbox.form, [], []
    for index, function in enumerate(toolbox.functions):
        head, closing = _fixed(form.head(function["name"]), markers), _fixed(form.closing, markers)
        calls.append(f"{head} arguments_{index} {closing}")
        rules.append(
            f"arguments_{index}: {_json({'type': 'object', **(function.get('parameters') or _NO_ARGUMENTS)})}"
        )
    if toolbox.required:
        start = "call"
    elif form.opening.startswith(tuple(markers)):  # no words hold a marker, so a call may follow them
        start = "call | /(?s:.+)/ call?"
    else:  # a reply is a call if and only if it opens as one
        start = rf"call | /[^\x{{{ord(form.opening[0]):x}}}\s](?s:.*)/"
    return "\n".join([f"start: {start}", f"call: {' | '.join(calls)}", *rules])


def _fixed(text: str, markers: dict[str, int]) -> str:
    parts = re.split(f"({'|'.join(map(re.escape, markers))})", text) if markers else [text]
    return " ".join(
        f"<[{markers[part]}]>" if part in markers else json.dumps(part, ensure_ascii=False)
        for part in parts
        if part
    )


def _schema(response_format: Data) -> Data | None:
    match response_format:
        case {"type": "text"}:
            return None
        case {"type": "json_object"}:
            return {"type": "object"}
        case {"type": "json_schema", "json_schema": {"schema": dict() as schema}}:
            return schema
        case {"type": "json_schema"}:
            raise TabiaError("response_format has no schema; put it under json_schema.schema")
    kind = str(response_format.get("type"))
    raise TabiaError(
        f"unknown response_format {kind!r}; {suggest(kind, ['text', 'json_object', 'json_schema'])}"
    )


def _json(schema: Data) -> str:
    return f"%json {json.dumps({**schema, 'x-guidance': _SPACING})}"
