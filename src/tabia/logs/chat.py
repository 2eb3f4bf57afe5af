"""What a logged chat message says."""

import json

from tabia.data import Data
from tabia.logs.files import Logged, decode_json
from tabia.models.protocol import message_text


class _Function(Logged):
    name: str
    arguments: str | Data | None = None


class _Call(Logged):
    function: _Function


class _Calls(Logged):
    tool_calls: list[_Call] | None = None


def reply_text(message: Data) -> str:
    """An assistant's words, then each tool call on a line of its own."""
    calls = (f"{call.name}({_spelt(call.arguments)})" for call in _calls(message))
    return "\n".join(filter(None, [message_text(message), *calls]))


def json_object(text: str) -> Data | None:
    """The JSON object that is the whole of `text`, if it is one."""
    try:
        value = decode_json(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _calls(message: Data) -> list[_Function]:
    return [call.function for call in _Calls.model_validate(message).tool_calls or []]


def _spelt(arguments: str | Data | None) -> str:
    return json.dumps(arguments, ensure_ascii=False) if isinstance(arguments, dict) else arguments or ""
