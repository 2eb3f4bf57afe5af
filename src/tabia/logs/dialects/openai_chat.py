"""OpenAI's chat completions: Tabia's own form, so messages are checked and kept as they are."""

from typing import Any

from tabia.data import Data
from tabia.files.positions import ROLES
from tabia.logs.dialects.exchange import (
    LEFT_OUT,
    OWN_TOOL,
    Response,
    common_part,
    grown,
    mapping,
    objects,
    other_part,
    shape,
    typed_parts,
)
from tabia.logs.files import Logged
from tabia.models.protocol import Ending, ending_of

DONE = {"data": "[DONE]"}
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


def _checked(message: Data) -> Data:
    if message.get("role") not in ROLES:
        raise ValueError(f"a message needs one of the roles {', '.join(ROLES)}; this is {shape(message)}")
    if not message.keys() & {"content", "tool_calls", "function_call", "refusal"}:
        raise ValueError(f"a message has no content: it is {shape(message)}")
    for call in objects(message.get("tool_calls"), "tool_calls"):
        if not isinstance(mapping(call.get("function")).get("name"), str):
            raise ValueError(f"a tool call has no function.name: it is {shape(call)}")
    if isinstance(message.get("content"), str | None):
        return message
    parts = typed_parts(message["content"])
    kept = [part for part in parts if part.get("type") in _PARTS]
    notes = [other_part(part.get("type")) for part in parts if part not in kept]
    if any(part["type"] == "text" and "text" not in part for part in kept):
        kept = [common_part(part) if part["type"] == "text" else part for part in kept]
    return message | {"content": kept} | {key: value for note in notes for key, value in note.items()}


def messages(items: list[Data]) -> list[Data]:
    return list(map(_checked, items))


def response(body: Data) -> Response | None:
    if "choices" not in body:
        return None
    completion = _Completion.model_validate(body)
    if not completion.choices:
        return Response()
    first = completion.choices[0]
    notes = {LEFT_OUT: OWN_TOOL} if first.message.get("executed_tools") else {}
    notes |= other_part("audio") if mapping(first.message.get("audio")).get("data") else {}
    return Response(
        [{"role": "assistant"} | first.message | notes],
        first.ending,
        time=completion.created,
        cost_usd=(completion.usage or {}).get("cost"),
    )


def assembled(chunks: list[Data]) -> Data | None:
    choices = [choice for chunk in chunks for choice in objects(chunk.get("choices"), "choices")]
    if not any("delta" in choice for choice in choices):
        return None
    message: Data = {"content": None}
    calls: list[Data] = []
    # Some servers give no reason. Their last chunk then shows that the stream was not broken off.
    ending: Data = {"finish_reason": "stop" if chunks[-1] == DONE else "error"}
    for choice in (choice for choice in choices if choice.get("index") in (None, 0, "0")):
        delta = dict(mapping(choice.get("delta")))
        for piece in objects(delta.pop("tool_calls", None), "tool_calls"):
            # Some servers give every call the index 0, or none. A new id then tells that another has begun.
            same = [call for call in calls if call.get("index") == piece.get("index")]
            if same and piece.get("id") in (None, "", same[-1].get("id")):
                grown(same[-1], piece)
            else:
                calls.append(piece | {"function": dict(mapping(piece.get("function")))})
        grown(message, delta)
        ending |= {
            key: choice[key] for key in ("finish_reason", "native_finish_reason", "error") if choice.get(key)
        }
    whole = {key: value for chunk in chunks for key, value in chunk.items() if value}
    choice = {"message": message | ({"tool_calls": calls} if calls else {}), "error": whole.get("error")}
    return whole | {"choices": [choice | ending]}
