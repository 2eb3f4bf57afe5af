"""The decision log: JSON Lines that any harness can write, one line a decision."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tabia.actions import RESPOND, Action, Option
from tabia.data import Data
from tabia.logs import Decision
from tabia.logs.dialects.exchange import (
    DROPPED,
    LEFT_OUT,
    THINKING,
    as_text,
    mapping,
    tool_name,
    without_notes,
)
from tabia.logs.dialects.settings import ONLY_NAMES, read_rest, route_of
from tabia.logs.files import Logged, json_values, located
from tabia.logs.formats import advice_for
from tabia.models.chat.completion import after_prefill
from tabia.models.protocol import Reply
from tabia.replies.message import take_apart
from tabia.replies.reading import logged_actions

_TELLING = ("state", "messages", "options", "reply", "action", "executed", "cost_usd")
_STAND_INS = {
    "__REDACTED__": "with text that the tracer redacted",
    "redacted-by-litellm": "with text that the tracer redacted",
    "@@@langfuseMedia:": "with media that the tracer keeps elsewhere",
    "<base64-data-removed>": "with media that the tracer keeps elsewhere",
}
_SIGNED = ("thinking_blocks", "reasoning_details", "reasoning_items")
"""Claude refuses signed thinking after any edit to what came before it. Both sides of a comparison must be alike."""


def _stand_in(text: str | None) -> str:
    """The reason to leave a call out, if a tracer has put its own words in this text of it."""
    return next((reason for mark, reason in _STAND_INS.items() if text and mark in text), "")


def _is_signed(part: object) -> bool:
    return mapping(part).get("type") == "redacted_thinking" or "signature" in mapping(part)


def _unsigned(message: Data) -> Data:
    content, extra = message.get("content"), mapping(message.get("provider_specific_fields"))
    signed_parts = isinstance(content, list) and any(map(_is_signed, content))
    if not (signed_parts or any(message.get(key) or extra.get(key) for key in _SIGNED)):
        return message
    kept = {key: value for key, value in message.items() if key not in (*_SIGNED, "provider_specific_fields")}
    if isinstance(content, list):
        kept["content"] = [part for part in content if not _is_signed(part)] or ""
    return kept | {DROPPED: THINKING}


def _sendable(messages: list[Data]) -> tuple[list[Data], str, list[str]]:
    """The messages to send, why they cannot be sent if so, and the names of what they have lost."""
    left_out, dropped = "", []
    # Most messages have only a role and words, and a log may have millions.
    if any(len(one) != 2 or not isinstance(one.get("content"), str) for one in messages):
        messages = [_unsigned(one) if one["role"] == "assistant" else one for one in messages]
        left_out = next((str(one[LEFT_OUT]) for one in messages if LEFT_OUT in one), "")
        dropped = [str(one[DROPPED]) for one in messages if DROPPED in one]
        messages = list(map(without_notes, messages))
    texts = [f"{one.get('content')} {one.get('tool_calls')}" for one in messages]
    return messages, left_out or _stand_in(" ".join(texts)), dropped


class _Function(Logged):
    name: str
    arguments: str | Data | None = None

    def __str__(self) -> str:
        return f"{self.name}({'' if self.arguments is None else as_text(self.arguments)})"


class _Call(Logged):
    function: _Function


class _Calls(Logged):
    tool_calls: list[_Call]


def reply_text(message: Data) -> str:
    """An assistant's words, then each tool call on a line of its own."""
    said = take_apart(Reply(message))
    calls = [str(call.function) for call in _Calls.model_validate({"tool_calls": said.calls}).tool_calls]
    return "\n".join(filter(None, [said.text, said.refusal, *calls]))


def _action(value: object) -> object:
    """`"fold"` is short for `{"type": "fold"}`."""
    if isinstance(value, str):
        return {"type": value} if value else None
    return value


def _option(value: object) -> object:
    """An option may be a bare action. One that has an `action` may have keys of the harness's own."""
    if isinstance(value, dict) and "action" in value:
        known = {key: value[key] for key in ("name", "facts") if value.get(key) is not None}
        return {"action": _action(value["action"]), **known}
    return {"action": _action(value)}


def _message(message: Data) -> Data:
    if not isinstance(message.get("role"), str):
        raise ValueError("a message needs a role")
    return message


LoggedAction = Annotated[Data | None, BeforeValidator(_action)]
Messages = list[Annotated[Data, AfterValidator(_message)]]


class Line(Logged):
    """One line. Every key is optional, and keys of the harness's own are ignored."""

    format: Literal[1] = 1
    game: str | None = None
    match: str | None = None
    turn: int | str | None = None
    time: str | None = None
    player: str | None = None
    state: Data | None = None
    messages: Messages | None = None
    tools: list[Data] | None = None
    options: list[Annotated[Option, BeforeValidator(_option)]] | None = None
    reply: Any = None
    finish_reason: Any = None
    action: LoggedAction = None
    executed: LoggedAction = None
    cost_usd: float | None = Field(None, ge=0, le=1_000_000)
    facts: Data | None = None
    hidden: Data | None = None
    tags: tuple[str, ...] | None = None
    source: Data | None = None
    label: Any = None
    watch: Any = None
    settings: Any = None
    """A harness may have keys of these three names for its own ends, so values of other kinds are ignored."""

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, line: Data) -> Data:
        for key in line:
            if (meant := _misspelling_of(key)) and meant not in line:
                raise ValueError(f"unknown key {key!r}; did you mean {meant!r}?")
        if not line.keys() & _TELLING:
            raise ValueError(f"a decision has at least one of {', '.join(_TELLING)}; {advice_for(line)}")
        return line

    def decision(self, file: str, line: int | None) -> Decision:
        messages, left_out, dropped = _sendable(self.messages or [])
        tools = list(map(tool_name, self.tools or []))
        rest = read_rest(mapping(self.settings) if messages else {}, names=tools)
        reply, message = self.reply, None
        if isinstance(reply, str):
            reply = after_prefill(messages, {"content": reply})["content"]
        text: str | None
        if isinstance(reply, dict) and reply.keys() & {"role", "tool_calls", "function_call"}:
            reply = after_prefill(messages, reply)
            text, message = reply_text(reply), Reply(reply, str(self.finish_reason))
        else:
            text = None if reply is None else as_text(reply)
        stated = "action" in self.model_fields_set
        source = {"file": file, "line": line, "match": self.match, "turn": self.turn}
        decision = Decision(
            source={key: value for key, value in source.items() if value is not None} | (self.source or {}),
            game=self.game,
            match=self.match,
            time=self.time,
            player=self.player,
            state=self.state,
            messages=messages or None,
            tools=self.tools or None,
            options=self.options or None,
            reply=text,
            action=self.action,
            executed=(self.executed or {}) if "executed" in self.model_fields_set else None,
            cost_usd=self.cost_usd,
            facts=self.facts or {},
            hidden=self.hidden or {},
            tags=self.tags or (),
            label=self.label if isinstance(self.label, str) and self.label.strip() else None,
            watch=patterns(self.watch),
            message=None if stated else message,
            settings=rest.settings,
            route=route_of(self.player),
            left_out=left_out or rest.left_out or _stand_in(text),
            dropped=tuple(dict.fromkeys([*dropped, *rest.dropped])),
        )
        if _stand_in(text):
            return replace(decision, message=None)
        if stated or text is None:
            return decision
        if message:
            return _with_actions(decision, message, tools)
        # Text alone does not show whether a call came with it, so it is never taken for `respond`.
        return _with_actions(decision, Reply({"content": text}, str(self.finish_reason)), [])


def patterns(watch: object) -> tuple[Action, ...]:
    """From a type, a pattern or a list of them."""
    given = map(_action, watch if isinstance(watch, list) else [watch])
    return tuple(pattern for pattern in given if isinstance(pattern, dict) and pattern)


def _with_actions(decision: Decision, reply: Reply, tools: list[str]) -> Decision:
    actions, fault = logged_actions(reply, tools)
    several = tuple(actions) if len(actions) > 1 else ()
    return replace(
        decision, action=next(iter(actions), None), actions=several, unreadable=fault if tools else ""
    )


def of_an_agent(decision: Decision) -> Decision:
    """With words read as `respond`, and a reason where there is no action, although the log names no tools."""
    if decision.action or decision.tools or not decision.message:
        return decision
    return _with_actions(decision, decision.message, [RESPOND["type"]])


def with_tools(decision: Decision, tools: list[Data]) -> Decision:
    """As it would have been read, had the log named these tools."""
    left_out = "" if decision.left_out == ONLY_NAMES else decision.left_out
    decision = replace(decision, tools=tools, left_out=left_out)
    if decision.message is None:
        return decision
    return _with_actions(decision, decision.message, list(map(tool_name, tools)))


@lru_cache(maxsize=1024)
def _misspelling_of(key: str) -> str | None:
    """A key this near to one of the main ones is a slip. Ignoring it would lose what it holds."""
    nearest = get_close_matches(key.strip().lower(), (*_TELLING, "match"), n=1, cutoff=0.82)
    return nearest[0] if nearest and key not in Line.model_fields else None


def read(path: Path) -> Iterator[Decision]:
    for number, place, line in json_values(path):
        with located(place):
            if isinstance(line, list):
                raise ValueError("this is not JSON Lines; check --from, or convert it with `jq -c '.[]'`")
            if not isinstance(line, dict):
                raise ValueError("this is not an object; check --from")
            decision = Line.model_validate(line).decision(path.name, number)
        yield decision
