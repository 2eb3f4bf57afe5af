"""OpenAI's chat completions: Tabia's own form, so messages are checked and kept as they are."""

from typing import Any

from tabia.data import Data
from tabia.files.positions import ROLES
from tabia.logs.dialects.exchange import Prompt, Response, functions, mapping, not_understood, objects, shape
from tabia.logs.files import Logged
from tabia.models.protocol import Ending, ending_of

NAME = "OpenAI chat"

_PARTS = ("text", "image_url", "input_audio", "audio_url", "video_url", "file", "refusal", "thinking")


class _Choice(Logged):
    message: Data
    finish_reason: Any = None
    native_finish_reason: Any = None
    error: Any = None

    @property
    def ending(self) -> Any:
        """A gateway may say `stop` where the provider behind it said more."""
        if self.error:
            return "error"
        plain = ending_of(self.finish_reason) is Ending.NATURAL
        return (self.native_finish_reason if plain else None) or self.finish_reason


class _Completion(Logged):
    choices: list[_Choice] | None = None
    created: int | float | str | None = None
    usage: Data | None = None


def is_own(message: Data) -> bool:
    return True


def messages(items: list[Data]) -> list[Data]:
    for message in items:
        if message.get("role") not in ROLES:
            raise ValueError(f"a message needs one of the roles {', '.join(ROLES)}; this is {shape(message)}")
        if not message.keys() & {"content", "tool_calls", "function_call", "refusal"}:
            raise ValueError(f"a message has no content: it is {shape(message)}")
        for call in objects(message.get("tool_calls"), "tool_calls"):
            if not isinstance(mapping(call.get("function")).get("name"), str):
                raise ValueError(f"a tool call has no function.name: it is {shape(call)}")
        content = message.get("content")
        for part in [] if isinstance(content, str) else objects(content, "a message's content"):
            if part.get("type") not in _PARTS:
                raise not_understood(part, NAME)
    return items


def prompt(request: Data) -> Prompt | None:
    if "messages" not in request:
        return None
    tools = functions(request.get("tools") or request.get("functions"))
    return Prompt(messages(objects(request["messages"], "messages")), tools, request.get("model"))


def response(body: Data) -> Response | None:
    if "choices" not in body:
        return None
    completion = _Completion.model_validate(body)
    first = completion.choices[0] if completion.choices else None
    return Response(
        {"role": "assistant"} | first.message if first else None,
        first and first.ending,
        time=completion.created,
        cost_usd=(completion.usage or {}).get("cost"),
    )
