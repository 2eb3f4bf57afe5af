"""How a model writes a tool call, as its chat template shows it."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from tabia.data import Data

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
