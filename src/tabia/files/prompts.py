"""The system prompt of a conversation, and whether two prompts are versions of one agent's."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

from tabia.data import Data
from tabia.files.positions import SYSTEM_ROLES
from tabia.models.protocol import message_text


def leading(messages: Sequence[Data]) -> list[Data]:
    """The messages that make up the system prompt."""
    return list(takewhile(lambda message: message["role"] in SYSTEM_ROLES, messages[:-1]))


def prompt_of(messages: Sequence[Data] | None) -> str:
    return "\n\n".join(map(message_text, leading(messages or [])))


@lru_cache(maxsize=256)
def _words(prompt: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d]+", prompt.lower()))


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 1


def likeness(prompt: str, tools: Iterable[str], other_prompt: str, other_tools: Iterable[str]) -> float:
    """0 for two agents, and more the likelier they are two versions of one."""
    words, offers = (
        _overlap(_words(prompt), _words(other_prompt)),
        _overlap(frozenset(tools), frozenset(other_tools)),
    )
    return words + offers if words >= 0.9 or (words >= 0.4 and offers >= 0.3) else 0


def resemblance(prompt: str, tools: Iterable[str], other_prompt: str, other_tools: Iterable[str]) -> float:
    """The same, but also among agents that are not alike."""
    return _overlap(_words(prompt), _words(other_prompt)) + _overlap(frozenset(tools), frozenset(other_tools))
