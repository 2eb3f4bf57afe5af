"""One reply while it is written."""

import random

import numpy as np
from numpy.typing import NDArray

from tabia.models.embedded.chat import Chat, Prompt
from tabia.models.protocol import Reply
from tabia.text import excerpt


class Row:
    def __init__(self, chat: Chat, prompt: Prompt, index: int) -> None:
        self.index = index
        self.tokens: list[int] = []
        self.reply: Reply | None = None
        self._chat = chat
        self._prompt = prompt
        self._random = random.Random(prompt.seed and f"{prompt.seed} {index}")
        self._matcher = prompt.matcher and prompt.matcher.deep_copy()
        self._answer_start = None if prompt.thinks_until else 0
        """Where in `tokens`. None while the model thinks."""
        self._thinking = self._overhang = ""
        self._advance()

    def draw(self, logits: NDArray[np.float32]) -> None:
        """Write one token, and those that the grammar then forces. Overwrites `logits`."""
        thinks = self._answer_start is None
        if self._matcher and thinks:
            logits[self._chat.ends] = -np.inf  # the forced answer is still to come
        elif self._matcher:
            allowed = np.frombuffer(self._matcher.compute_logit_bias(), dtype=np.uint8)
            self._check_matcher()
            logits[allowed[: len(logits)] == 0] = -np.inf
        token = self._prompt.sampling.draw(logits, self._random.random())
        self.tokens.append(token)
        if token in self._chat.ends:
            self._finish(self._answer(self.tokens[:-1]), whole=True, finish_reason="stop")
            return
        if thinks:
            self._look_for_end_of_thinking()
        elif self._matcher:
            self._matcher.consume_token(token)
        self._advance()

    def _look_for_end_of_thinking(self) -> None:
        marker = self._prompt.thinks_until or ""
        if marker not in self._chat.text(self.tokens[-len(marker) :], special=True):
            return
        self._thinking, _, overhang = self._chat.text(self.tokens, special=True).partition(marker)
        if not self._matcher:
            self._overhang = overhang  # the token that ends the marker may begin the answer
        elif not overhang:
            # Such models are trained to leave a blank line here, which the grammar would not allow.
            self.tokens += self._chat.tokens("\n\n")[: self._prompt.max_tokens - len(self.tokens)]
        self._answer_start = len(self.tokens)

    def _advance(self) -> None:
        room = self._prompt.max_tokens - len(self.tokens)
        ended = False
        if self._matcher and self._answer_start is not None:
            forced = [] if self._matcher.is_stopped() else self._matcher.compute_ff_tokens()[:room]
            if forced:
                self._matcher.consume_tokens(forced)
            self._check_matcher()
            self.tokens += forced
            ended = self._matcher.is_stopped()
        full = len(self.tokens) >= self._prompt.max_tokens
        if ended or full or self._prompt.sampling.stop:
            text = self._answer(self.tokens)
            if stops := [text.index(stop) for stop in self._prompt.sampling.stop if stop in text]:
                self._finish(text[: min(stops)], whole=False, finish_reason="stop")
            elif ended or full:
                self._finish(text, whole=ended, finish_reason="stop" if ended else "length")

    def _answer(self, tokens: list[int]) -> str:
        if self._answer_start is None:
            return ""
        text = self._overhang + self._chat.text(tokens[self._answer_start :])
        return text.lstrip() if self._prompt.thinks_until else text

    def _finish(self, answer: str, *, whole: bool, finish_reason: str) -> None:
        reply = self._chat.reply(self._prompt, answer, whole=whole, finish_reason=finish_reason)
        thinking = self._chat.text(self.tokens) if self._answer_start is None else self._thinking
        self.reply = (
            Reply(reply.message | {"reasoning_content": thinking}, reply.finish_reason) if thinking else reply
        )

    def _check_matcher(self) -> None:
        if self._matcher.is_error():
            raise RuntimeError(f"the reply's shape could not be forced: {excerpt(self._matcher.get_error())}")
