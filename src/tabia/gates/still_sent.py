"""Words that a change took out of the system prompt, and that a position's logged system message still sends."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tabia.data import Data
from tabia.files.arms import Arm
from tabia.files.eval_file import Gate
from tabia.files.evals import Eval
from tabia.files.positions import SYSTEM_ROLES, Position
from tabia.models.protocol import message_text
from tabia.text import excerpt

PHRASE = 4
"""So many words in a row, or a whole sentence, are taken for the same text and not for a coincidence."""

_SENTENCE_END = re.compile(r"(?<=[.!?])\s|[。！？]|\n\s*(?:\n|[-*•#]+\s|\d+[.)]\s)")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def still_sent(eval: Eval) -> dict[Gate, str]:
    """The change gates that this breaks, each with the reason."""
    found, reasons = {}, {}
    for gate in eval.gates:
        if gate.baseline is not None:
            key = gate.baseline, gate.arm, gate.label, gate.tag
            if key not in reasons:
                baseline, arm = eval.arm(gate.baseline), eval.arm(gate.arm)
                reasons[key] = next(_reasons(baseline, arm, eval.positions_of(gate)), None)
            if reason := reasons[key]:
                found[gate] = reason
    return found


def _reasons(baseline: Arm, arm: Arm, positions: Sequence[Position]) -> Iterator[str]:
    for position in positions:
        if logged := _system_messages(position.messages or []):
            before, after = (_system_messages(one.render(position).messages) for one in (baseline, arm))
            sent = [text for text in logged if text in after]
            old, new = ("\n\n".join(_without(texts, logged)) for texts in (before, after))
            if sentence := _removed_but_sent(old, new, "\n\n".join(sent)):
                yield (
                    f"the change was not tested: “{excerpt(sentence, 100)}” is no longer in the system prompt of "
                    f"{arm.name}, but the logged system message of {position.id} still sends it; "
                    "give both arms 'logged_system: replace'"
                )


def _system_messages(messages: Sequence[Data]) -> list[str]:
    return [message_text(message) for message in messages if message["role"] in SYSTEM_ROLES]


def _without(texts: Sequence[str], logged: Sequence[str]) -> list[str]:
    """An arm's own. It may be a copy of the logged one, and is then sent twice."""
    own = list(texts)
    for text in logged:
        if text in own:
            own.remove(text)
    return own


def _running(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


@lru_cache(maxsize=64)
def _removed_but_sent(old: str, new: str, logged: str) -> str | None:
    """The first sentence of `old` that has lost words which `logged` has, in their context."""
    kept, sent = _running(new), _running(logged)
    sentences = [_running(sentence).split() for sentence in _SENTENCE_END.split(new)]
    for sentence in _SENTENCE_END.split(old):
        words = _running(sentence).split()
        # Words that were only added remove nothing.
        if not any(_has_in_order(longer, words) for longer in sentences):
            size = min(PHRASE, len(words))
            phrases = (f" {' '.join(words[start : start + size])} " for start in range(len(words) - size + 1))
            if any(phrase in sent and phrase not in kept for phrase in phrases):
                return sentence
    return None


def _has_in_order(longer: Sequence[str], words: Sequence[str]) -> bool:
    rest = iter(longer)
    return all(word in rest for word in words)
