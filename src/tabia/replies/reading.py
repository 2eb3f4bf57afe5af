"""The reply reader: from one reply to its outcome and action."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from tabia.actions import ANSWER, RESPOND, Action, Option, TypedAction, call_action, options_by_name, same
from tabia.data import Data, Invalid, Strict
from tabia.files.arm_file import ReplySpec
from tabia.files.arms import Arm
from tabia.files.contract import spell, spelling
from tabia.files.positions import Position
from tabia.files.user_code import UserCode
from tabia.models.protocol import Ending, Reply
from tabia.replies.json_objects import Ambiguous, is_one_object, leading_object
from tabia.replies.legality import Ruling, rule_on, rule_on_name
from tabia.replies.message import Said, split_thinking, take_apart
from tabia.replies.naming import SEVERAL, Named, Unnamed, from_calls, from_json, from_line, from_pattern
from tabia.replies.numbers import from_number
from tabia.text import excerpt

Outcome = Literal["legal", "illegal", "unreadable", "truncated", "failed"]

Rulings = dict[str, Ruling]

_MOST_REMEMBERED, _LONGEST_REMEMBERED = 64, 200
_JSON = ReplySpec()
_CALL_OR_WORDS = ReplySpec(mode="tool", no_call=RESPOND)
_NOT_WHOLE = {
    Ending.FILTERED: "the provider stopped the reply, by a content filter or as a refusal",
    Ending.BAD_CALL: "the provider rejected the model's tool call as malformed",
    Ending.BROKEN_OFF: "the provider broke off the reply",
}


class Reading(NamedTuple):
    outcome: Outcome
    text: str
    """The reply's words, as they came."""
    reasoning: str
    """The provider's reasoning field or parts, and whatever stood between thinking markers."""
    reason: str = ""
    """Why it is not legal."""
    action: Action | None = None
    option: Option | None = None
    trace: str = ""
    """The reasoning, then the reasons that the reply gives."""
    parsed: Mapping[str, Any] = {}
    off_contract: bool = False
    calls: Sequence[Any] = []
    """Its tool calls, as they came."""
    actions: tuple[Action, ...] = ()
    """`action` and, with `calls: many`, those after it. None of them is a lookup."""
    lookups: tuple[Action, ...] = ()
    """Its legal calls of the arm's `lookups`."""

    @property
    def goes_on(self) -> bool:
        """Whether it only looks things up. Unless they are answered, it has named no action."""
        return bool(self.lookups) and not self.actions


class _Parsed(Strict):
    """What a reply command answers."""

    action: TypedAction | None
    trace: str | None = None


def _ask_parser(parser: UserCode, view: Data, reply: Reply) -> Named:
    answer = parser({"position": view, "message": {"role": "assistant", **reply.message}})
    try:
        parsed = _Parsed(action=None) if answer is None else _Parsed.model_validate(answer)
    except ValidationError as error:
        raise parser.error(f"gave neither {{action, trace}} nor null: {Invalid.of(error)}") from None
    if parsed.action is None:
        raise Unnamed("the parser found no action")
    return Named(parsed.action, parsed.trace or "", answer)


def _check_whole(said: Said) -> None:
    """What leaves a reply with no action, however it would be read."""
    if said.refusal:
        raise Unnamed(f"the model refused: {excerpt(said.refusal)}")
    if said.ending in _NOT_WHOLE:
        raise Unnamed(_NOT_WHOLE[said.ending])
    # Servers close a cut call's arguments themselves, so one that parses may still lack a field or a digit.
    if said.cut and said.calls:
        raise Unnamed


def _name(arm: Arm, position: Position, said: Said, index: int) -> list[Named]:
    spec = arm.file.reply
    if spec.mode == "tool":
        contract, in_words = arm.contract_for(position, index), (spec.no_call or {}).get("type")
        return from_calls(said, spec, (spelling(contract, kind) for kind in contract if kind != in_words))
    if spec.mode == "number":
        options = {
            number: option.model_copy(
                update={"action": spell(arm.file.contract, arm.renamed(option, position).action)}
            )
            for number, option in enumerate(arm.shown(position, index), spec.number_from)
        }
        return [from_number(said.answer, options, said.cut)]
    if spec.pattern:
        return [from_pattern(said, spec.pattern, options_by_name(position.options or ()))]
    if spec.mode == "line":
        return [from_line(said, spec.prefix, options_by_name(position.options or ()))]
    return [from_json(said, spec)]


def _rule_on_action(arm: Arm, position: Position, written: Action, index: int) -> Ruling:
    """It is judged in the arm's names, and comes back in the positions'."""
    contract, own = arm.contract_for(position, index), arm.spelling(position)
    lookups = [spelling(contract, kind) for kind in arm.file.lookups.names] if arm.file.lookups else []
    # A lookup is no move, and so none of the options.
    options = None if written["type"] in lookups else position.options
    renamed = options and [arm.renamed(option, position) for option in options]
    ruling = rule_on(written, contract, renamed, arm.file.reply.no_call)
    if options and renamed and ruling.option:
        option = next(one for one, other in zip(options, renamed, strict=True) if other is ruling.option)
        return replace(ruling, action=option.action, option=option)
    if not own:
        return ruling
    old = "it has an old name or value, which this arm has renamed" if own.is_old(ruling.action) else ""
    return replace(ruling, action=own.back(ruling.action), refusal=ruling.refusal or old)


def _rule(arm: Arm, position: Position, choice: Action | int | str, index: int) -> Ruling:
    if isinstance(choice, dict):
        return _rule_on_action(arm, position, choice, index)
    if isinstance(choice, str):
        return rule_on_name(choice, position.options or ())
    numbered = dict(enumerate(arm.shown(position, index), arm.file.reply.number_from))
    if choice in numbered:
        return Ruling(numbered[choice].action, numbered[choice])
    return Ruling({"type": f"option {choice}"}, refusal=f"there is no option {choice}")


def _remembered(
    rulings: Rulings, arm: Arm, position: Position, choice: Action | int | str, index: int
) -> Ruling:
    key = repr(choice)
    if key in rulings:
        return rulings[key]
    ruling = _rule(arm, position, choice, index)
    if arm.file.shuffle is False and len(rulings) < _MOST_REMEMBERED and len(key) <= _LONGEST_REMEMBERED:
        rulings[key] = ruling
    return ruling


def read(arm: Arm, position: Position, reply: Reply, index: int, rulings: Rulings | None = None) -> Reading:
    """`rulings` are those made so far for this arm and position. Most replies repeat an action."""
    said = take_apart(reply)
    came = Reading("unreadable", said.text, said.reasoning, trace=said.reasoning, calls=said.calls)
    try:
        _check_whole(said)
        if arm.parser:
            named = [_ask_parser(arm.parser, arm.view(position, index), reply)]
        else:
            named = _name(arm, position, said, index)
    except Ambiguous as error:
        return came._replace(reason=str(error))
    except Unnamed as error:
        if said.cut:
            return came._replace(outcome="truncated", reason="the reply ran out of tokens")
        return came._replace(reason=str(error))
    rulings = {} if rulings is None else rulings
    ruled = [(one, _remembered(rulings, arm, position, one.choice, index)) for one in named]
    return _judged(arm, came, ruled)


def _judged(arm: Arm, came: Reading, ruled: Sequence[tuple[Named, Ruling]]) -> Reading:
    lookups, decisions = [], []
    for named, ruling in ruled:
        if arm.looks_up(ruling.action) and not ruling.refusal:
            lookups.append(ruling.action)
        else:
            decisions.append((named, ruling))
    if not decisions:
        trace = _joined(came.reasoning, *dict.fromkeys(named.trace for named, _ in ruled))
        return came._replace(reason="the reply only looks something up", trace=trace, lookups=tuple(lookups))
    if arm.file.reply.calls == "one" and decisions[1:]:
        if not all(same(named.choice, decisions[0][0].choice) for named, _ in decisions):
            return came._replace(reason=SEVERAL)
        decisions = decisions[-1:]
    first, rulings = decisions[0][0], [ruling for _, ruling in decisions]
    refusal = next((ruling.refusal for ruling in rulings if ruling.refusal), "")
    return came._replace(
        outcome="illegal" if refusal else "legal",
        reason=refusal,
        action=rulings[0].action,
        actions=tuple(ruling.action for ruling in rulings),
        lookups=tuple(lookups),
        option=rulings[0].option,
        trace=_joined(came.reasoning, *dict.fromkeys(named.trace for named, _ in decisions)),
        parsed=first.parsed,
        off_contract=any(ruling.off_contract for ruling in rulings),
    )


def logged_actions(reply: Reply, tools: Sequence[str]) -> tuple[list[Action], str]:
    """The actions that a reply names where no arm says how to read it, or else why it names none.

    It is read as calls if it makes any or `tools` (their names) were offered, and otherwise as JSON.
    """
    said = take_apart(reply)
    try:
        _check_whole(said)
        named = from_calls(said, _CALL_OR_WORDS, tools) if tools or said.calls else [from_json(said, _JSON)]
    except (Ambiguous, Unnamed) as error:
        return [], "the reply ran out of tokens" if said.cut else str(error)
    return [dict(one.choice) for one in named if isinstance(one.choice, dict)], ""


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def decided(actions: Sequence[Action], text: str) -> list[Action]:
    """The actions of a reply with this text, where words that are one JSON object count as an answer."""
    with suppress(Ambiguous):
        if list(actions) == [RESPOND] and is_one_object(answer := split_thinking(text)[1]):
            return [call_action(ANSWER, leading_object(answer, None) or {})]
    return list(actions)
