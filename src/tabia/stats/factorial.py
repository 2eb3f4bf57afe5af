"""Which pieces of a change matter: the arms to sample, and the contrasts between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from tabia.stats.bounds import look_level
from tabia.stats.intervals import LEVEL, Estimate, contrast, direction
from tabia.stats.sums import Array, Sums

FULL_UP_TO = 4
"""With more pieces than this, not every combination is sampled."""

Mix = frozenset[int]
"""An arm in between, as the pieces that it takes from the changed arm. The rest is the baseline's."""

ContrastKind = Literal["effect", "interaction", "added alone", "added last", "with the rest"]


@dataclass(frozen=True)
class Contrast:
    kind: ContrastKind
    pieces: tuple[int, ...]
    weights: Mapping[Mix, float]


@dataclass(frozen=True)
class MixSums:
    """One label's sums under each of several mixes, in their order."""

    sums: Sequence[Sums]
    origins: Array | None = None
    """Shaped (mixes, models, positions). Cells with equal values have the same samples, read alike."""


@dataclass(frozen=True)
class Effect:
    label: str
    term: Contrast
    estimate: Estimate

    @property
    def clear(self) -> bool:
        """Whether it is more than noise on these positions."""
        return direction(self.estimate.suite_ci) != 0

    @property
    def general(self) -> bool:
        """Whether it is more than noise on positions like these."""
        return direction(self.estimate.ci) != 0


def mixes(pieces: int) -> list[Mix]:
    """From the baseline to the changed arm."""
    sizes = range(pieces + 1) if pieces <= FULL_UP_TO else (0, 1, pieces - 1, pieces)
    return [frozenset(taken) for size in sizes for taken in combinations(range(pieces), size)]


def terms(pieces: int) -> list[Contrast]:
    if pieces > FULL_UP_TO:
        return [term for piece in range(pieces) for term in _one_at_a_time(piece, pieces)]
    # The effect of a piece is the rate with it less the rate without it, and an interaction is the difference
    # that one more piece makes to that. Both are averaged over the settings of the other pieces.
    return [
        Contrast(
            "effect" if len(group) == 1 else "interaction",
            tuple(sorted(group)),
            {mix: (-1) ** len(group - mix) / 2 ** (pieces - len(group)) for mix in mixes(pieces)},
        )
        for group in mixes(pieces)[1:]
    ]


def corrected_level(pieces: int, labels: int) -> float:
    """Bonferroni's: the chance that any of one model's intervals misses is at most 5%."""
    return look_level(len(terms(pieces)) * labels)


def effects(pieces: int, by_label: Mapping[str, MixSums]) -> list[Effect]:
    level, order, found = corrected_level(pieces, len(by_label)), mixes(pieces), []
    for label, evidence in by_label.items():
        for term in terms(pieces):
            weights = [(order.index(mix), weight) for mix, weight in term.weights.items()]
            found.append(Effect(label, term, _weighted(evidence, weights, level)))
    return found


def difference(evidence: MixSums, before: int, after: int, level: float = LEVEL) -> Estimate:
    """The change from one of its mixes to another."""
    return _weighted(evidence, [(before, -1.0), (after, 1.0)], level)


def _weighted(evidence: MixSums, weights: Sequence[tuple[int, float]], level: float) -> Estimate:
    """Each weight is given after the number of its mix."""
    origins = None
    if evidence.origins is not None:
        used = evidence.origins[[mix for mix, _ in weights]]
        origins = np.argmax(used[:, None] == used[None, :], axis=1)  # the first that is equal
    return contrast([(weight, evidence.sums[mix]) for mix, weight in weights], origins, level)


def named(found: Sequence[Effect], label: str) -> list[int]:
    """The pieces that have a part in any clear effect on that label."""
    return sorted({piece for one in found if one.label == label and one.clear for piece in one.term.pieces})


def _one_at_a_time(piece: int, pieces: int) -> list[Contrast]:
    none: Mix = frozenset()
    alone, every = frozenset([piece]), frozenset(range(pieces))
    others = every - alone
    return [
        Contrast("effect", (piece,), {none: -0.5, alone: 0.5, others: -0.5, every: 0.5}),
        Contrast("added alone", (piece,), {none: -1, alone: 1}),
        Contrast("added last", (piece,), {others: -1, every: 1}),
        Contrast("with the rest", (piece,), {none: 1, alone: -1, others: -1, every: 1}),
    ]
