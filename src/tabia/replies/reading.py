"""The reply reader: from one reply to its outcome and action."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import ValidationError

from tabia.actions import Action, Option, TypedAction
from tabia.data import Data, Strict
from tabia.files.arm_file import ReplySpec
from tabia.files.arms import Arm
from tabia.files.documents import explain
from tabia.files.positions import Position
from tabia.files.user_code import UserCode
from tabia.models.protocol import Reply, message_text
from tabia.replies.json_objects import Ambiguous
from tabia.replies.legality import Ruling, rule_on
from tabia.replies.naming import Named, Unnamed, from_calls, from_json, from_number, split_thinking

Outcome = Literal["legal", "illegal", "unreadable", "truncated", "failed"]

_JSON = ReplySpec()
_CALL_OR_WORDS = ReplySpec(mode="tool", no_call={"type": "respond"})


@dataclass(frozen=True)
class Reading:
    outcome: Outcome
    text: str
    """The reply's words, as they came."""
    reasoning: str
    """The provider's reasoning field, and whatever stood between think tags."""
    reason: str = ""
    """Why it is not legal."""
    action: Action | None = None
    option: Option | None = None
    trace: str = ""
    """The reasoning, then the reasons that the reply gives."""
    parsed: Data = field(default_factory=dict)
    off_contract: bool = False
    calls: list[Any] = field(default_factory=list)
    """Its tool calls, as they came."""


class _Parsed(Strict):
    """What a reply command answers."""

    action: TypedAction | None
    trace: str | None = None


def _ask_parser(parser: UserCode, view: Data, reply: Reply) -> Named:
    answer = parser({"position": view, "message": {"role": "assistant", **reply.message}})
    try:
        parsed = _Parsed(action=None) if answer is None else _Parsed.model_validate(answer)
    except ValidationError as error:
        raise parser.error(f"gave neither {{action, trace}} nor null: {explain(error)[1]}") from None
    if parsed.action is None:
        raise Unnamed("the parser found no action")
    return Named(parsed.action, parsed.trace or "", answer)


def _name(spec: ReplySpec, reply: Reply, answer: str) -> Named:
    cut = reply.finish_reason == "length"
    if spec.mode == "tool":
        return from_calls(reply.message.get("tool_calls"), answer, spec, cut)
    if spec.mode == "number":
        return from_number(answer, cut)
    return from_json(answer, spec)


def _rule(arm: Arm, position: Position, choice: Action | int, index: int) -> Ruling:
    if isinstance(choice, dict):
        return rule_on(choice, arm.contract_for(position, index), position.options, arm.file.reply.no_call)
    numbered = dict(enumerate(arm.shown(position, index), arm.file.reply.number_from))
    if choice in numbered:
        return Ruling(numbered[choice].action, numbered[choice])
    return Ruling({"type": f"option {choice}"}, refusal=f"there is no option {choice}")


def read(arm: Arm, position: Position, reply: Reply, index: int) -> Reading:
    text = message_text(reply.message)
    thinking, answer = split_thinking(text)
    reasoning = _joined(str(reply.message.get("reasoning_content") or ""), thinking)
    calls = reply.message.get("tool_calls")
    came = Reading(
        "unreadable", text, reasoning, trace=reasoning, calls=calls if isinstance(calls, list) else []
    )
    try:
        if arm.parser:
            named = _ask_parser(arm.parser, arm.view(position, index), reply)
        else:
            named = _name(arm.file.reply, reply, answer)
    except Ambiguous as error:
        return replace(came, reason=str(error))
    except Unnamed as error:
        if reply.finish_reason == "length":
            return replace(came, outcome="truncated", reason="the reply ran out of tokens")
        return replace(came, reason=str(error))
    ruling = _rule(arm, position, named.choice, index)
    return replace(
        came,
        outcome="illegal" if ruling.refusal else "legal",
        reason=ruling.refusal,
        action=ruling.action,
        option=ruling.option,
        trace=_joined(reasoning, named.trace),
        parsed=named.parsed,
        off_contract=ruling.off_contract,
    )


def logged_action(reply: Reply, *, had_tools: bool) -> Action | None:
    """The action that a reply names where no arm says how to read it: as a call if tools are in play, else as JSON."""
    spec = _CALL_OR_WORDS if had_tools or reply.message.get("tool_calls") else _JSON
    try:
        choice = _name(spec, reply, split_thinking(message_text(reply.message))[1]).choice
    except (Ambiguous, Unnamed):
        return None
    return dict(choice) if isinstance(choice, dict) else None


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
