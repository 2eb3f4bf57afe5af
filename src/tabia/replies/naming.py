"""What a reply names, in each reply mode. Nothing is repaired or guessed, and prose is never searched."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tabia.actions import Action, call_action, same
from tabia.data import Data
from tabia.files.arm_file import ReplySpec
from tabia.replies.json_objects import Ambiguous, find_objects, parse_object

_THINK = re.compile(r"<(/?)think(?:ing)?>")
_NUMBER = re.compile(
    r"""[\s*_`"'(\[#]*+ (?:(?i:answer|choice)[\s*]*+:[\s*]*+)? (?P<word>(?i:option)[\s:#*]*+)?
    (?P<number>-?[0-9]{1,9}+) (?P<rest>[^\n]*+)""",
    re.VERBOSE,
)
# What may follow the number: not more of a figure ("3/3", "2.5", "1 or 2"), nor a noun that it counts ("4 life").
_MORE_FIGURES = re.compile(r"[\w/%]|[.,:]\d|\s*+(?:[-–,&+]|and|or)\s*+\d++(?![/\w]|[ ]++(?!and\b|or\b)[a-z])")
_COUNTED_NOUN = re.compile(r"[ \t]++(?!because\b|since\b|as\b)[a-z0-9]")
_LIST_ITEM = re.compile(r"^[ \t*]*+(?i:option )?([0-9]{1,9}+)(?:[.):]\s|[.):]?[ \t*\r]*+$)", re.MULTILINE)


class Unnamed(ValueError):
    """The reply names no action."""


@dataclass(frozen=True)
class Named:
    """An action in the arm's spelling, or an option's number."""

    choice: Action | int
    trace: str = ""
    parsed: Data = field(default_factory=dict)


def split_thinking(text: str) -> tuple[str, str]:
    """The thinking and the answer. Some servers leave out the opening tag, and a cut reply the closing one."""
    if text.lstrip().startswith("{") and _is_one_object(text):
        return "", text
    thinking: list[str] = []
    answer: list[str] = []
    inside, start = False, 0
    for tag in _THINK.finditer(text):
        closes = bool(tag[1])
        (thinking if inside or closes else answer).append(text[start : tag.start()])
        inside, start = not closes, tag.end()
    (thinking if inside else answer).append(text[start:])
    return "\n".join(thinking).strip(), "\n".join(answer)


def _is_one_object(text: str) -> bool:
    try:
        return parse_object(text, None) is not None
    except Ambiguous:
        return True


def _only(named: Sequence[Named]) -> Named:
    if not all(same(other.choice, named[0].choice) for other in named):
        raise Ambiguous("the reply names several actions that differ")
    return named[-1]


def _trace(parsed: Data, spec: ReplySpec) -> str:
    trace = parsed.get(spec.trace) if spec.trace else None
    return "" if trace is None else str(trace)


def from_json(answer: str, spec: ReplySpec) -> Named:
    objects = list(find_objects(answer, spec.trace))
    named = [
        Named(action, _trace(found, spec), found)
        for found in objects
        if isinstance(action := found.get(spec.action), dict) and isinstance(action.get("type"), str)
    ]
    if not objects:
        raise Unnamed("the reply holds no valid JSON object")
    if not named:
        raise Unnamed(f'the reply has no "{spec.action}" that is an object with a "type"')
    return _only(named)


def _from_call(call: object, answer: str, spec: ReplySpec, cut: bool) -> Named:
    function = call.get("function") if isinstance(call, dict) else None
    if not isinstance(function, dict) or not isinstance(function.get("name"), str):
        raise Unnamed("a tool call has no name")
    # No arguments at all are an empty object, unless the reply was cut before they came.
    arguments = function.get("arguments") or ("" if cut else {})
    parsed = parse_object(arguments, spec.trace) if isinstance(arguments, str) else arguments
    if not isinstance(parsed, dict):
        raise Unnamed("a tool call's arguments are not a JSON object")
    asked = spec.asked_fields
    action = call_action(function["name"], {key: value for key, value in parsed.items() if key not in asked})
    return Named(action, (_trace(parsed, spec) if spec.trace in asked else "") or answer.strip(), parsed)


def from_calls(calls: object, answer: str, spec: ReplySpec, cut: bool) -> Named:
    if isinstance(calls, list) and calls:
        return _only([_from_call(call, answer, spec, cut) for call in calls])
    # Words that were cut short might have led to a call.
    if spec.no_call is None or cut or not answer.strip():
        raise Unnamed("the reply calls no tool")
    return Named(spec.no_call, answer.strip())


def from_number(answer: str, cut: bool) -> Named:
    found = _NUMBER.match(answer)
    if (
        not found
        or _MORE_FIGURES.match(found["rest"])
        or (not found["word"] and _COUNTED_NOUN.match(found["rest"]))
    ):
        raise Unnamed("the reply does not start with one option's number")
    if cut and found.end("number") == len(answer):
        raise Unnamed  # more digits might have come
    number, later = int(found["number"]), answer[found.end() :]
    # A list of the options is no choice among them. After a number on its own line, a list gives the reasons.
    alone = not any(map(str.isalnum, found["rest"]))
    for item in _LIST_ITEM.finditer(later):
        bare = not later[item.end() :].partition("\n")[0].strip() or item[0].endswith("\n")
        if int(item[1]) != number and (bare or not alone):
            raise Ambiguous("the reply names several options")
    return Named(number, answer[found.end("number") :].lstrip(" \t\r\n.):,-–—*]").strip(), {"number": number})
