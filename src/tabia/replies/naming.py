"""What a reply names as JSON, by a call or on its last line. Nothing is repaired or guessed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from tabia.actions import Action, Option, call_action, same
from tabia.data import Data
from tabia.files.arm_file import ReplySpec
from tabia.files.limits import compiled
from tabia.models.protocol import Ending
from tabia.replies.json_objects import (
    Ambiguous,
    ends_inside_object,
    find_objects,
    leading_object,
    parse_object,
)
from tabia.replies.message import Said
from tabia.text import excerpt

_MARKERS = re.compile(
    r"""
    # Hermes, Qwen, GLM, DeepSeek, Kimi, MiniMax, Granite, Nemotron, Gemma, Phi, LFM, Seed, OLMo and others
      <[\w/:|｜]{0,24}?(?i:(?:tool|function)[\\_▁ -]{0,2}(?:calls?|use|code))(?![a-z])
    | <[|｜]tool[_▁]sep | <arg_key> | <function[= ] | <[\w:|｜]{0,24}?invoke\ name=
    | \[(?:TOOL_CALLS?|TOOL_REQUEST|ARGS|unused11)\]                    # Mistral, Pangu
    | <\|(?:python_tag|python_start|action_start|START_ACTION|tools_prefix)\|>  # Llama, InternLM, Cohere, Apertus
    | <\|open\|>\ ?(?:tools|call)\b                                     # Kimi K3
    | to=functions\. | \bfunctions\.[\w-]++:\d                          # gpt-oss, Kimi K2
    | \bfunctools\[ | \bfunction\ call(?:<\|role_sep\|>|\s*+\{)         # Phi, FireFunction, GigaChat
    | ```tool_(?:code|call) | ✿FUNCTION✿                                # Gemma 3, Qwen 2
    # A bare call of a tool that may not exist: as JSON, or as a list in Python
    | ["'](?:tool_)?name["']\s*+:\s*+["'][\w.-]++["']\s*+,\s*+["'](?:arguments|parameters|args)["']\s*+:
    | "tool_calls?"\s*+:
    | \A\s*+\[\s*+[\w.]++\((?:\)|\w++=)
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=64)
def _calls_of(names: tuple[str, ...]) -> re.Pattern[str]:
    """Servers drop special tokens, and what is left of a call is then a tool's name used as code."""
    name = f"(?:{'|'.join(map(re.escape, names))})"
    return re.compile(
        rf"""
          ["'](?:name|type|action|recipient_name|(?:tool|function)(?:_name)?)["']\s*+:\s*+["'](?:functions\.)?{name}["']
        | (?<![\w-]){name}(?:\(\s*+(?:\)|\w++\s*+[=:]|[{{"'\d])
            | (?:["']\s*+:)?\s*+(?:```json\s*+)?\{{\s*+(?:["'}}]|\w++:))
        | <{name}[\s/>]
        | ^Action:\ *+{name}\s*?$
        | \A\s*+{name}\s*+\Z
        """,
        re.VERBOSE | re.MULTILINE,
    )


def holds_call(words: str, tools: Iterable[str]) -> bool:
    """`tools` are the names that the model was offered."""
    names = tuple(filter(None, tools))
    return bool(_MARKERS.search(words) or (names and _calls_of(names).search(words)))


SEVERAL = "the reply names several actions that differ"
WRITTEN_CALL = (
    "the reply has a tool call written as text: the server is not parsing this model's calls; "
    "turn on its tool parser (vLLM: --tool-call-parser, llama.cpp: --jinja)"
)


class Unnamed(ValueError):
    """The reply names no action."""


@dataclass(frozen=True)
class Named:
    """An action in the arm's spelling, or an option's number or name."""

    choice: Action | int | str
    trace: str = ""
    parsed: Data = field(default_factory=dict)


def _only(named: Sequence[Named]) -> Named:
    if not all(same(other.choice, named[0].choice) for other in named):
        raise Ambiguous(SEVERAL)
    return named[-1]


def _trace(parsed: Data, spec: ReplySpec) -> str:
    trace = parsed.get(spec.trace) if spec.trace else None
    return "" if trace is None else str(trace)


def _was_still_deciding(said: Said, spec: ReplySpec) -> bool:
    """Of a cut reply. Words before its action may be thinking whose opening marker was in the prompt."""
    if ends_inside_object(said.answer):
        return True
    return not said.past_thinking and spec.action not in (leading_object(said.answer, spec.trace) or {})


def from_json(said: Said, spec: ReplySpec) -> Named:
    if said.cut and _was_still_deciding(said, spec):
        raise Unnamed
    objects = list(find_objects(said.answer, spec.trace))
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


def _from_call(call: object, answer: str, spec: ReplySpec) -> Named:
    function = call.get("function") if isinstance(call, dict) else None
    if not isinstance(function, dict) or not isinstance(function.get("name"), str):
        raise Unnamed("a tool call has no name")
    arguments = function.get("arguments") or {}
    parsed = parse_object(arguments, spec.trace) if isinstance(arguments, str) else arguments
    if not isinstance(parsed, dict):
        raise Unnamed("a tool call's arguments are not a JSON object")
    asked = spec.asked_fields
    action = call_action(function["name"], {key: value for key, value in parsed.items() if key not in asked})
    return Named(action, (_trace(parsed, spec) if spec.trace in asked else "") or answer.strip(), parsed)


def from_calls(said: Said, spec: ReplySpec, tools: Iterable[str]) -> list[Named]:
    """One for each call, or one for its words. `tools` are the names that the model was offered."""
    if said.calls:
        return [_from_call(call, said.answer, spec) for call in said.calls]
    if holds_call(said.answer, tools):
        raise Unnamed(WRITTEN_CALL)
    if said.ending is Ending.CALL:
        raise Unnamed("the server says that a tool was called, but gave no call")
    # Words that were cut short might have led to a call.
    if spec.no_call is None or said.cut or not said.answer.strip():
        raise Unnamed("the reply calls no tool")
    return [Named(spec.no_call, said.answer.strip())]


_EMPHASIS = "*_`"
_BLANK = f"{_EMPHASIS} "
_LINE_START = re.compile(r"[\s*_`#>+-]*+")


@cache
def _prefix_pattern(prefix: str) -> re.Pattern[str]:
    """In any case, and with emphasis between its words and signs, as in `**Final Answer**:`."""
    tokens = re.findall(r"[^\W_]+|\S", prefix)
    start, end = (r"(?<![A-Za-z0-9])", r"(?![^\W_])")
    joined = r"[ *_`]{0,8}?".join(map(re.escape, tokens))
    return re.compile(start * tokens[0].isalnum() + joined + end * tokens[-1].isalnum(), re.IGNORECASE)


def _name_in(rest: str, line: str, names: Iterable[str]) -> str | None:
    """The name that `rest` is, emphasis and a final full stop aside."""

    def fits(name: str) -> bool:
        before, found, after = rest.partition(name)
        return bool(found) and not before.strip(_BLANK) and after.strip(_BLANK) in ("", ".")

    # A name may itself end in a mark, as a hit does in backgammon. The marks that are left then come in pairs.
    def rank(name: str) -> tuple[bool, int]:
        marks = line.removeprefix("* ")
        return all((marks.count(mark) - name.count(mark)) % 2 == 0 for mark in _EMPHASIS), len(name)

    return max(filter(fits, names), key=rank, default=None)


def _answer_in(line: str, prefix: str, names: Iterable[str]) -> str | None:
    """What follows the prefix. Inside a sentence that must be a name or one word: more is talk about the answer."""
    line = " ".join(line.split())
    if not (found := list(_prefix_pattern(prefix).finditer(line))):
        return None
    rest = line[found[-1].end() :]
    if name := _name_in(rest, line, names):
        return name
    written = rest.strip(_BLANK).removesuffix(".").strip(_BLANK)
    starts_line = _LINE_START.fullmatch(line, 0, found[0].start())
    return written if starts_line or len(written.split()) == 1 else None


def from_line(said: Said, prefix: str, options: Mapping[str, Sequence[Option]]) -> Named:
    """`options` are by their names and aliases."""
    lines = said.answer.split("\n")
    for number in reversed(range(len(lines))):
        if (name := _answer_in(lines[number], prefix, options)) is not None:
            break
    else:
        raise Unnamed(f"the reply has no line with {prefix!r}")
    before, after = "\n".join(lines[:number]).strip(), "\n".join(lines[number + 1 :]).strip()
    # More of the name might have come. And after words that may be thinking, the line may be a draft.
    if said.cut and (number == len(lines) - 1 or (before and not said.past_thinking)):
        raise Unnamed
    if not name:
        raise Unnamed(f"nothing follows {prefix!r} on its line")
    if len(options.get(name, ())) > 1:
        raise Ambiguous(f"several options are called {excerpt(name, 60)!r}")
    lead = _prefix_pattern(prefix).split(" ".join(lines[number].split()))[0].strip(f"{_BLANK}#>+-")
    return Named(name, "\n".join(filter(None, [before, lead, after])), {"answer": name})


def from_pattern(said: Said, pattern: str, names: Mapping[str, Sequence[Option]]) -> Named:
    """Its last match names the option: exactly or, if only one fits so, in another case."""
    found = compiled(pattern).matches(said.answer)
    if not found or (said.cut and not said.past_thinking):
        raise Unnamed(f"nothing in the reply matches {pattern!r}")
    name = " ".join(next(filter(None, found[-1].groups()), found[-1][0]).split())
    fitting = [name] if name in names else [one for one in names if one.casefold() == name.casefold()]
    if len(fitting) == 1 and names[fitting[0]][1:]:
        raise Unnamed(f"several options are called {excerpt(name, 60)!r}")
    return Named(fitting[0] if len(fitting) == 1 else name, said.answer.strip())
