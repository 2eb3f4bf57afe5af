"""One reply while it is written, and the search that follows every likely way in which it can go on."""

import random
from collections import defaultdict
from copy import copy
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from tabia.data import canonical_json
from tabia.models.embedded.chat import Chat, TokenPrompt
from tabia.models.protocol import MOST_LEFT_OUT, Branch, Chances, Reply
from tabia.text import excerpt


class Row:
    def __init__(self, chat: Chat, prompt: TokenPrompt, index: int) -> None:
        self.index = index
        self.tokens: list[int] = []
        self.reply: Reply | None = None
        self.has_drawn = False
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
        self.has_drawn = True
        self._write(self._prompt.sampling.draw(self._allowed(logits), self._random.random()))

    def chances(self, logits: NDArray[np.float32]) -> NDArray[np.float64]:
        """Of each token to be the one that `draw` writes."""
        weights = self._prompt.sampling.weights(self._allowed(logits)).astype(np.float64)
        return weights / float(weights.sum())

    def with_token(self, token: int) -> Self:
        """A copy that has written this token, and those that the grammar then forces."""
        other = copy(self)
        other.tokens, other._matcher = [*self.tokens], self._matcher and self._matcher.deep_copy()
        other._write(token)
        return other

    @property
    def is_forced(self) -> bool:
        return self._matcher is not None

    @property
    def answer(self) -> str | None:
        """So far. None while the model thinks."""
        return None if self._answer_start is None else self._answer(self.tokens)

    @property
    def shared_start(self) -> str:
        """What the content of its reply starts with, however it goes on."""
        if self._prompt.toolbox or self._prompt.sampling.stop:  # a call has none, and a stop takes words back
            return ""
        return (self.answer or "").rstrip("\N{REPLACEMENT CHARACTER}")  # a character may be half written

    def opens_words(self, tokens: int) -> NDArray[np.bool_]:
        """For each of so many tokens, whether it would now begin a reply in words, and not a call."""
        if self._prompt.toolbox and not self.answer:
            return ~self._chat.opens_call(self._prompt.toolbox.form)[:tokens]
        return np.zeros(tokens, bool)

    @property
    def call_may_follow_words(self) -> bool:
        return self._prompt.call_may_follow_words

    def action_type(self) -> str | None:
        """That of a forced reply, once the grammar leaves it only one."""
        if not (self._matcher and self._prompt.weighing and (answer := self.answer)):
            return None
        sure = answer.encode() + self._matcher.compute_ff_bytes()
        if self._prompt.toolbox:
            return self._prompt.toolbox.called(sure.decode(errors="replace"))
        try:
            found = from_json(sure, allow_partial=True)  # a string that is not closed is left out
        except ValueError:
            return None
        for key in (self._prompt.weighing.action_key, "type"):
            found = found.get(key) if isinstance(found, dict) else None
        return found if isinstance(found, str) else None

    def _allowed(self, logits: NDArray[np.float32]) -> NDArray[np.float32]:
        if self._matcher and self._answer_start is None:
            logits[self._chat.ends] = -np.inf  # the forced answer is still to come
        elif self._matcher:
            allowed = np.frombuffer(self._matcher.compute_logit_bias(), dtype=np.uint8)
            self._check_matcher()
            logits[allowed[: len(logits)] == 0] = -np.inf
        return logits

    def _write(self, token: int) -> None:
        self.tokens.append(token)
        if token in self._chat.ends:
            self._finish(self._answer(self.tokens[:-1]), whole=True, finish_reason="stop")
            return
        if self._answer_start is None:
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
        marked = self._prompt.toolbox is not None  # the grammar allows no special tokens but those of a call
        text = self._overhang + self._chat.text(tokens[self._answer_start :], special=marked)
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


_LEAST_CHANCE = 1e-5  # of a token's path, for it to be looked at
_MOST_TOKENS = 64  # that are looked at in one place
_TOLERANCE = 1e-3  # the chance of the paths that may stay unfinished once their action has a type
_MOST_PATHS = 256  # that the model is run on, in all
_PATHS_A_STEP = 32


@dataclass(eq=False)
class Continuation:
    """The reply with some tokens more."""

    row: Row
    chance: float
    type: str | None
    lineage: tuple[int, ...]
    """The numbers of the paths that it continues, and then its own."""
    computed: int
    """How many of the row's tokens those paths have."""


class ChanceSearch:
    def __init__(self, row: Row, logits: NDArray[np.float32], *, whole: bool) -> None:
        """`logits` are those of the row's next token. The row itself is left as it is."""
        self._whole, self._exact, self._start = whole, not row.has_drawn, row.shared_start
        self._numbers, self._allowance = count(1), _MOST_PATHS
        self._open: list[Continuation] = []
        self._replies: dict[str, Reply] = {}
        self._ended: dict[str, float] = defaultdict(float)
        self._dropped: dict[str | None, float] = defaultdict(float)
        """By type: the chance of what is followed no further."""
        root = Continuation(row, 1.0, row.action_type(), (0,), len(row.tokens))
        chances = row.chances(logits)
        in_words = row.opens_words(len(chances))
        self._words = float(chances[in_words].sum())
        if row.call_may_follow_words:  # so that their first token decides nothing
            self._dropped[None], self._words = self._words, 0.0
        chances[in_words] = 0
        self._branch(root, chances)

    def take(self, path: Continuation, logits: NDArray[np.float32]) -> None:
        """The logits of the token after one of `next_paths`."""
        self._branch(path, path.chance * path.row.chances(logits))

    def next_paths(self) -> list[Continuation]:
        """Those to run the model on. None are left when the search is over."""
        self._open.sort(key=lambda path: -path.chance)
        rest = np.cumsum([path.chance for path in reversed(self._open)])[::-1]
        # Where a reply can go too many ways, as in free text, following some of them would decide nothing.
        hopeless = sum(self._dropped.values()) + rest[self._allowance :][:1].sum() > MOST_LEFT_OUT
        wanted = [
            path
            for path, left in zip(self._open, rest, strict=True)
            if (path.type is None and path.row.is_forced) or (left > _TOLERANCE and not hopeless)
        ]
        chosen = sorted(wanted, key=lambda path: path.type is not None)[: min(_PATHS_A_STEP, self._allowance)]
        self._allowance -= len(chosen)
        self._open = [path for path in self._open if path not in chosen]
        return chosen

    def chances(self) -> Chances:
        types = self._dropped.copy()
        for path in self._open:
            types[path.type] += path.chance
        return Chances(
            exact=self._exact,
            start=self._start,
            branches=[self._ending(self._replies[key], chance) for key, chance in self._ended.items()],
            types={name: _rounded(chance) for name, chance in types.items() if name is not None},
            words=_rounded(self._words),
        )

    def _branch(self, path: Continuation, chances: NDArray[np.float64]) -> None:
        likely = np.flatnonzero(chances >= _LEAST_CHANCE)
        likely = likely[np.argsort(-chances[likely])[:_MOST_TOKENS]]
        if (rest := float(chances.sum() - chances[likely].sum())) > 1e-12:
            self._dropped[path.type] += rest
        for token, chance in zip(likely.tolist(), chances[likely].tolist(), strict=True):
            row = path.row.with_token(token)
            if row.reply:
                key = canonical_json([row.reply.message, row.reply.finish_reason])
                self._replies[key] = row.reply
                self._ended[key] += chance
            elif (type := path.type or row.action_type()) and not self._whole:
                self._dropped[type] += chance
            else:
                lineage = (*path.lineage, next(self._numbers))
                self._open.append(Continuation(row, chance, type, lineage, len(path.row.tokens)))

    def _ending(self, reply: Reply, chance: float) -> Branch:
        message = {key: value for key, value in reply.message.items() if key != "reasoning_content"}
        if self._start:
            message["content"] = message["content"][len(self._start) :]
        return Branch(chance=_rounded(chance), message=message, finish_reason=reply.finish_reason)


def _rounded(chance: float) -> float:
    return float(f"{chance:.7g}")
