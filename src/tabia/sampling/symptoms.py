"""Calls that succeed and are of no use: replies that are all thought, and prompts that the server has cut."""

import re
from dataclasses import dataclass

from tabia.models.protocol import Completion, Request
from tabia.replies.message import take_apart
from tabia.sampling.guard import reply_bound

EMPTY_CALLS = 8
EMPTY_SHARE = 0.9
"""A model is stopped at this many empty calls, if they are this share of its calls. One that runs out of tokens
only now and then is being measured."""

LONG_PROMPT = 1500
"""Words. No server's window is too small for less."""
FEWEST_TOKENS_A_WORD = 0.6
FEWEST_TOKENS_KEPT = 50
"""A lower count is a cache's, since no window is so small."""
LEAST_SHARE_KEPT = 0.4
"""Of the largest count. Ollama keeps half of its window, and no count can be larger than the window."""

_WORD = re.compile(r"[^\W_]{1,16}|[^\w\s]+")  # or a run of punctuation: each takes about a token, or more


class EmptyReplies:
    def __init__(self) -> None:
        self._calls = self._empty = 0

    def note(self, request: Request, completion: Completion) -> bool:
        """Whether every reply ran out of tokens before its answer began."""
        limit = reply_bound(request)
        # Some routes say `stop` however a reply ended.
        used_up = limit is not None and (completion.output_tokens or 0) >= limit * len(completion.replies)
        replies = map(take_apart, completion.replies)
        empty = all((used_up or said.cut) and not (said.calls or said.answer.strip()) for said in replies)
        self._calls += 1
        self._empty += empty
        return empty

    @property
    def reason_to_stop(self) -> str | None:
        if self._empty < max(EMPTY_CALLS, EMPTY_SHARE * self._calls):
            return None
        return (
            f"{self._empty} of its {self._calls} calls ran out of tokens before any answer; a reasoning model's "
            "thinking counts towards sampling.max_tokens, so raise that, or have it think less"
        )


@dataclass(slots=True)
class _Counts:
    words: int
    tokens: int
    steady: bool = True


class CutPrompts:
    """A server that leaves cached tokens out of its count reports too few as well. But its count for one prompt
    varies, or is far below its count for the prompt that filled the cache."""

    def __init__(self) -> None:
        self._counts: dict[str, _Counts] = {}
        self._most_tokens = 0

    def note(self, request: Request, tokens: int | None) -> None:
        if not tokens:
            return
        self._most_tokens = max(self._most_tokens, tokens)
        if counts := self._counts.get(request.identity):
            counts.steady &= tokens == counts.tokens
        else:
            suspect = len(request.text) * FEWEST_TOKENS_A_WORD > tokens
            self._counts[request.identity] = _Counts(
                len(_WORD.findall(request.text)) if suspect else 0, tokens
            )

    def warning(self, model: str) -> str | None:
        fewest = max(FEWEST_TOKENS_KEPT, LEAST_SHARE_KEPT * self._most_tokens)
        cut = [
            one
            for one in self._counts.values()
            if one.steady
            and one.words >= LONG_PROMPT
            and fewest <= one.tokens < FEWEST_TOKENS_A_WORD * one.words
        ]
        if not cut:
            return None
        longest = max(cut, key=lambda one: one.words)
        return (
            f"model {model} counted only {longest.tokens:,} tokens in a prompt of about {longest.words:,} words, so "
            f"its server seems to have cut {len(cut):,} of the prompts; raise its context length (num_ctx, in "
            "Ollama), and sample again with another replicate, since the ledger keeps these replies"
        )
