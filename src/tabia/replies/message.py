"""A reply taken apart: its words, its thinking, its calls and how it ended, whichever server spelt them."""

from dataclasses import dataclass
from typing import Any

from tabia.data import Data
from tabia.models.endings import Ending, ending_of
from tabia.models.protocol import Reply
from tabia.replies.thinking import split_thinking

_REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "thinking")
_CALL_PARTS = ("tool_use", "tool_call", "function_call")
_DEEPEST_PART = 4


@dataclass(frozen=True)
class Said:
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
    text = "".join(part if isinstance(part, str) else _text_of(part) for part in parts["words"])
    marked, answer = split_thinking(text)
    # A server that fills several of these fields says the same in each.
    field = next(filter(None, (_thoughts(message.get(name)) for name in _REASONING_FIELDS)), "")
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


def _text_of(part: object) -> str:
    text = part.get("text") if isinstance(part, dict) else None
    return text if isinstance(text, str) else ""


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
    if function := message.get("function_call"):
        return [{"type": "function", "function": function}]
    return [{"type": "function", "function": _function(part)} for part in parts]


def _function(part: Data) -> Data:
    arguments = next((part[key] for key in ("input", "arguments", "args") if key in part), None)
    return {"name": part.get("name"), "arguments": arguments}
