"""Follows every likely way in which one reply can go on, the likeliest first, and adds up their chances."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from tabia.data import canonical_json
from tabia.models.embedded.row import Row
from tabia.models.probabilities import MOST_LEFT_OUT, Branch, Chances
from tabia.models.protocol import Reply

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
