"""What a logged chat message says."""

import json

from tabia.data import Data
from tabia.logs.files import Logged, decode_json
from tabia.models.protocol import Reply
from tabia.replies.message import take_apart


class _Function(Logged):
    name: str
    arguments: str | Data | None = None


class _Call(Logged):
    function: _Function


class _Calls(Logged):
    tool_calls: list[_Call]


def reply_text(message: Data) -> str:
    """An assistant's words, then each tool call on a line of its own."""
    said = take_apart(Reply(message))
    functions = [call.function for call in _Calls.model_validate({"tool_calls": said.calls}).tool_calls]
    calls = (f"{function.name}({_spelt(function.arguments)})" for function in functions)
    return "\n".join(filter(None, [said.text, said.refusal, *calls]))


def tool_name(tool: Data) -> str:
    function = tool.get("function")
    return str((function if isinstance(function, dict) else tool).get("name", tool.get("type")))


def json_object(text: str) -> Data | None:
    """The JSON object that is the whole of `text`, if it is one."""
    try:
        value = decode_json(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _spelt(arguments: str | Data | None) -> str:
    return json.dumps(arguments, ensure_ascii=False) if isinstance(arguments, dict) else arguments or ""
