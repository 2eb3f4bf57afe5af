"""A reply taken apart: its words, its thinking, its calls and how it ended, whichever server spelt them."""

import re
from typing import Any, NamedTuple

from tabia.data import Data
from tabia.models.protocol import Ending, Reply, ending_of, message_text
from tabia.replies.json_objects import is_one_object


class _Markers(NamedTuple):
    opening: str
    closing: str
    closes_alone: bool = True
    """Whether the closing marker counts with no opening one, which many chat templates put in the prompt."""


_GRANITE_ANSWER = r"Here(?:'s| is) my response:"
_FAMILIES = (
    # DeepSeek, Qwen, GLM and most others. Seed and MiniMax add a namespace.
    _Markers(r"(?i:<(?:\w+:)?think(?:ing)?(?::\w+)?>)", r"(?i:</(?:\w+:)?think(?:ing)?(?::\w+)?>)"),
    _Markers(r"(?i:<thought>)", r"(?i:</thought>)"),  # EXAONE
    _Markers(r"<reasoning>", r"</reasoning>"),
    _Markers(r"\[THINK\]", r"\[/THINK\]"),  # Mistral
    _Markers(r"◁think▷", r"◁/think▷"),  # Kimi
    _Markers(r"<\|open\|> ?think ?<\|sep\|>", r"<\|close\|> ?think ?<\|sep\|>"),  # Kimi K3
    _Markers(r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Cohere
    _Markers(r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
    _Markers(r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    _Markers(r"<\|channel>(?:thought)?", r"<channel\|>"),  # Gemma
    _Markers(r"\[unused16\]", r"\[unused17\]"),  # Pangu
    _Markers(r"<\|think\|>", r"<\|end\|>", closes_alone=False),  # Solar
    # gpt-oss, with its special tokens and where the server drops them
    _Markers(
        r"(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)<\|message\|>",
        r"<\|end\|>|(?=<\|channel\|>final)",
        closes_alone=False,
    ),
    _Markers(r"\Aanalysis(?=[A-Z])", r"assistantfinal|assistant(?=commentary to=)"),
    # Apriel and Granite use phrases that any model might write, so they open only what is later closed.
    _Markers(r"\A\s*+Here are my reasoning steps:(?=.*\[BEGIN FINAL)", r"\[BEGIN FINAL RESPONSE\]"),
    _Markers(
        rf"\A\s*+Here(?:'s| is) my thought process:(?=.*{_GRANITE_ANSWER})",
        _GRANITE_ANSWER,
        closes_alone=False,
    ),
)
_OPENINGS = [re.compile(family.opening, re.DOTALL) for family in _FAMILIES]
_CLOSINGS = [re.compile(family.closing) for family in _FAMILIES]
_ANY_MARKER = re.compile(
    "|".join([*(f.opening for f in _FAMILIES), *(f.closing for f in _FAMILIES if f.closes_alone)]), re.DOTALL
)
_IN_EVERY_MARKER = ("<", "[", "◁", "analysis", "assistant", "Here")
"""One of these is. Looking for them is far quicker than the search."""
_FINAL_CHANNEL = "<|channel|>final"
_AROUND_ANSWER = re.compile(
    r"""</?(?:answer|response)> | \[END\ FINAL\ RESPONSE\] | <\|(?:START|END)_(?:RESPONSE|TEXT)\|>
    | <\|(?:begin|end)_of_(?:solution|box)\|> | <\|(?:open|close)\|>\ ?(?:response|message)\ ?<\|sep\|>
    | <\|(?:start|begin)\|>assistant | <\|channel\|>final[^{}\n]{0,40}?<\|message\|> | <\|(?:return|end|content)\|>""",
    re.VERBOSE,
)


def split_thinking(text: str) -> tuple[str, str]:
    """The thinking and the answer. Some servers leave out the opening marker, and a cut reply the closing one."""
    marker = _ANY_MARKER.search(text) if any(part in text for part in _IN_EVERY_MARKER) else None
    if not (marker or _FINAL_CHANNEL in text) or is_one_object(text):
        return "", text
    thinking, answer, start = [], [], 0
    while marker:
        family = next((n for n, opening in enumerate(_OPENINGS) if opening.match(text, marker.start())), None)
        if family is None:
            thinking.append(text[start : marker.start()])
            start = marker.end()
        else:
            # Only its own family's marker closes it: a model may think about the others.
            closing = _CLOSINGS[family].search(text, marker.end())
            answer.append(text[start : marker.start()])
            thinking.append(text[marker.end() : closing.start() if closing else None])
            start = closing.end() if closing else len(text)
        marker = _ANY_MARKER.search(text, start)
    words = "\n".join([*answer, text[start:]])
    return "\n".join(thinking).strip(), words if is_one_object(words) else _AROUND_ANSWER.sub("", words)


_REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "thinking")
_CALL_PARTS = ("tool_use", "tool_call", "function_call")
_DEEPEST_PART = 4


class Said(NamedTuple):
    text: str
    """The words, with any thinking that is marked inside them."""
    answer: str
    """The words less that thinking."""
    reasoning: str
    calls: list[Any]
    """In OpenAI's form, if they are well formed."""
    refusal: str
    ending: Ending
    past_thinking: bool
    """Whether thinking was told apart from the answer. If not, the words may all be thinking."""

    @property
    def cut(self) -> bool:
        return self.ending is Ending.CUT


def take_apart(reply: Reply) -> Said:
    message, content = reply.message, reply.message.get("content")
    parts: dict[str, list[Any]] = {"words": [], "thinking": [], "refusal": [], "call": []}
    for part in content if isinstance(content, list) else [content]:
        parts[_kind(part)].append(part)
    text = message_text({"content": parts["words"]})
    marked, answer = split_thinking(text)
    # A server that fills several of these fields says the same in each.
    fields = (_thoughts(message[name]) for name in _REASONING_FIELDS if name in message)
    field = next(filter(None, fields), "")
    reasoning = "\n\n".join(filter(None, dict.fromkeys([field, _thoughts(parts["thinking"]), marked])))
    refusals = [message.get("refusal"), *(part.get("refusal") for part in parts["refusal"])]
    return Said(
        text=text,
        answer=answer,
        reasoning=reasoning,
        calls=_calls(message, parts["call"]),
        refusal=" ".join(str(refusal) for refusal in refusals if refusal).strip(),
        ending=ending_of(reply.finish_reason),
        past_thinking=bool(reasoning.strip()) or answer != text,
    )


def _kind(part: object) -> str:
    if not isinstance(part, dict):
        return "words"
    kind = str(part.get("type"))
    if part.get("thought") or any(word in kind for word in ("think", "thought", "reasoning", "summary")):
        return "thinking"
    if kind in _CALL_PARTS:
        return "call"
    return "refusal" if kind == "refusal" else "words"


def _thoughts(value: object, depth: int = 0) -> str:
    """The text in a reasoning field or part, which may be nested. Signatures and encrypted data are left out."""
    if isinstance(value, dict):
        value = [value.get(key) for key in ("thinking", "reasoning", "text", "summary", "content")]
    if isinstance(value, list) and depth < _DEEPEST_PART:
        return "\n".join(filter(None, (_thoughts(inner, depth + 1) for inner in value)))
    return value if isinstance(value, str) else ""


def _calls(message: Data, parts: list[Data]) -> list[Any]:
    if calls := message.get("tool_calls"):
        return calls if isinstance(calls, list) else [calls]
    function = message.get("function_call")
    # Some gateways put an empty one beside plain words.
    if any(function.values()) if isinstance(function, dict) else function:
        return [{"type": "function", "function": function}]
    return [{"type": "function", "function": _function(part)} for part in parts]


def _function(part: Data) -> Data:
    arguments = next((part[key] for key in ("input", "arguments", "args") if key in part), None)
    return {"name": part.get("name"), "arguments": arguments}
