"""Thinking that a server left among the words, in each model family's markers."""

import re
from typing import NamedTuple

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
_FINAL_CHANNEL = "<|channel|>final"
_AROUND_ANSWER = re.compile(
    r"""</?(?:answer|response)> | \[END\ FINAL\ RESPONSE\] | <\|(?:START|END)_(?:RESPONSE|TEXT)\|>
    | <\|(?:begin|end)_of_(?:solution|box)\|> | <\|(?:open|close)\|>\ ?(?:response|message)\ ?<\|sep\|>
    | <\|(?:start|begin)\|>assistant | <\|channel\|>final[^{}\n]{0,40}?<\|message\|> | <\|(?:return|end|content)\|>""",
    re.VERBOSE,
)


def split_thinking(text: str) -> tuple[str, str]:
    """The thinking and the answer. Some servers leave out the opening marker, and a cut reply the closing one."""
    marker = _ANY_MARKER.search(text)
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
