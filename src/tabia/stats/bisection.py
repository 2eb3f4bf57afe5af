"""Which edits made a change: search by halves where it showed, then confirm on samples that chose nothing.

An edit is a number, and a hunk is the edits of one paragraph. The search holds no randomness: the same scores lead to
the same requests, so a ledger can replay it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from typing import Literal

import numpy as np

from tabia.stats.bounds import look_level
from tabia.stats.factorial import Mix, MixSums, difference
from tabia.stats.intervals import LEVEL, ROUNDING, Estimate, combine, direction, suite_interval, z_score
from tabia.stats.sums import Array, Interval, paired, position_means

SearchStage = Literal["survey", "search", "confirm"]
"""Each has samples of its own. Those of the survey are the ones that a run of the eval draws."""

Sampler = Callable[[SearchStage, Mapping[Mix, int], Array], MixSums]
"""The first so many samples a cell of each mix, at the positions with those numbers."""

SearchOutcome = Literal["found", "thin", "unconfirmed", "redundant", "chance", "none"]
"""With `chance` the survey showed a change and fresh samples did not. With `none` the survey showed none."""

NOTHING: Mix = frozenset()

MOST_TOGETHER = 3
"""A change that takes more hunks than this is spread thin."""
MOST_CAUSES = 3
LEAST_SHARE = 0.2
"""Of the whole change. What explains less is no cause."""

FOCUS_SHARE, FOCUS_SIZES = 0.8, (4, 16)
"""The search samples the fewest positions that hold this share of the change, within these numbers."""
LOOKS = (16, 32, 64, 128, 256)
"""Samples of one mix, over all those positions."""
MARGIN = 12.0
"""In chi-squared. An account of two halves is taken when it is e^6 times as likely as the next."""

CONFIRM_AT, MOST_GROWTH = (4.0, 8.0), 4
"""Confirmation takes as many samples as the survey, unless the effect would then lie outside this range of standard
errors. It takes at most so many times as many."""


@dataclass(frozen=True)
class Cause:
    edits: Mix
    effect: Estimate
    """Of putting them into the baseline."""
    share: float


@dataclass(frozen=True)
class Diagnosis:
    outcome: SearchOutcome
    whole: Estimate
    """The whole change: on fresh samples if there was a search, and else as the survey has it."""
    causes: tuple[Cause, ...] = ()
    share: float | None = None
    """That all the causes explain together."""


def find_causes(
    hunks: Sequence[Mix],
    sample: Sampler,
    positions: int,
    rounds: Sequence[int],
    *,
    toward: int = 0,
    questions: int = 1,
) -> Diagnosis:
    """`rounds` are the samples a cell at each look at the whole change. With `toward` 1 only a rise is explained, and
    with −1 only a fall. `questions` is how many such searches are made side by side."""
    everywhere, everything = np.arange(positions), NOTHING.union(*hunks)
    for size in rounds:
        ends = sample("survey", {NOTHING: size, everything: size}, everywhere)
        if sign := direction(difference(ends, 0, 1, look_level(len(rounds) * questions)).suite_ci):
            break
    whole = difference(ends, 0, 1)
    if not sign or sign == -toward:
        return Diagnosis("none", whole)

    suspects: dict[Mix, float] = {}
    left, rest, thin = list(hunks), whole, False
    least = LEAST_SHARE * abs(whole.value or 0)
    while len(suspects) < MOST_CAUSES and direction(rest.suite_ci) == sign and abs(rest.value or 0) >= least:
        search = _Search(partial(sample, "search"), _focus(ends, sign), sign)
        thin = (found := search.suspect(left)) is None
        if not found:
            break
        suspects[found] = abs(rest.value or 0) * search.share(found, NOTHING.union(*left))
        # Either of two edits may be enough by itself, or each may make a part: so ask what is left without this one.
        if not (left := [hunk - found for hunk in left if hunk - found]):
            break
        ends = sample("survey", {NOTHING: size, NOTHING.union(*left): size}, everywhere)
        rest = difference(ends, 0, 1)

    expected = min(suspects.values(), default=abs(whole.value or 0))
    fewest, most = ((errors * _error(whole.suite_ci) / expected) ** 2 for errors in CONFIRM_AT)
    size = max(ceil(size * min(max(fewest, 1), most, MOST_GROWTH)), min(size, 2))

    def confirmed(mix: Mix) -> Estimate:
        return difference(sample("confirm", {NOTHING: size, mix: size}, everywhere), 0, 1)

    return _judge(list(suspects), confirmed, everything, sign, thin)


def _judge(
    suspects: Sequence[Mix], confirmed: Callable[[Mix], Estimate], everything: Mix, sign: int, thin: bool
) -> Diagnosis:
    whole = confirmed(everything)
    if direction(whole.suite_ci) != sign:
        return Diagnosis("chance", whole)

    def as_cause(edits: Mix) -> Cause:
        effect = confirmed(edits)
        return Cause(edits, effect, (effect.value or 0) / (whole.value or 1))

    tried = [as_cause(edits) for edits in suspects]
    shown = [cause for cause in tried if direction(cause.effect.suite_ci) == sign]
    causes = [cause for cause in shown if cause.share >= LEAST_SHARE]
    if not causes:
        return Diagnosis("thin" if thin or shown else "unconfirmed", whole)
    together = as_cause(NOTHING.union(*(cause.edits for cause in causes)))
    causes.sort(key=lambda cause: -cause.share)
    return Diagnosis("found", whole, tuple(causes), together.share)


def _error(interval: Interval | None) -> float:
    """The standard error that a 95% interval stands for."""
    return 0.0 if interval is None else (interval[1] - interval[0]) / 2 / z_score(LEVEL)


def _focus(ends: MixSums, sign: int) -> Array:
    before, after = map(position_means, paired(*ends.sums))
    # Unrounded, the last bit would break ties differently on each machine.
    gains = np.maximum(np.nan_to_num(sign * (after - before)), 0).round(9)
    order = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]
    enough = int(np.searchsorted(np.cumsum(gains[order]), FOCUS_SHARE * gains.sum())) + 1
    return np.sort(order[: np.clip(enough, *FOCUS_SIZES)])


class _Search:
    """At a few positions. The survey chose them for its luck there, so none of its samples are used."""

    def __init__(
        self, sample: Callable[[Mapping[Mix, int], Array], MixSums], focus: Array, sign: int
    ) -> None:
        self._sample, self._focus, self._sign = sample, focus, sign
        self._drawn: dict[Mix, int] = {}

    def suspect(self, hunks: Sequence[Mix]) -> Mix | None:
        """Edits that make the change. Empty if it, or they, fail a retest, and None if it takes too many."""
        if not self._matters(NOTHING.union(*hunks), NOTHING):
            return NOTHING
        found = self._fewest(NOTHING, hunks, MOST_TOGETHER)
        if found is None:
            return None
        edits = NOTHING.union(*found)
        for hunk in found:
            others, sentences = edits - hunk, [frozenset([edit]) for edit in sorted(hunk)]
            edits = others
            if self._matters(hunk, others):
                edits = others.union(*(self._fewest(others, sentences, MOST_TOGETHER) or sentences))
        return edits

    def share(self, edits: Mix, of: Mix) -> float:
        """A rough one, from the samples so far."""
        evidence = next(self._looks([NOTHING, edits, of]))
        part, whole = (difference(evidence, 0, mix).value for mix in (1, len(evidence.sums) - 1))
        return float(np.clip((part or 0) / whole, LEAST_SHARE, 1)) if whole else 1.0

    def _looks(self, mixes: Sequence[Mix]) -> Iterator[MixSums]:
        for total in LOOKS:
            size = ceil(total / len(self._focus))
            self._drawn |= {mix: max(self._drawn.get(mix, 0), size) for mix in mixes}
            yield self._sample({mix: self._drawn[mix] for mix in mixes}, self._focus)

    def _matters(self, hunk: Mix, beside: Mix) -> bool:
        looks, level = self._looks([beside, beside | hunk]), look_level(len(LOOKS))
        return any(direction(difference(look, 0, 1, level).suite_ci) == self._sign for look in looks)

    def _fewest(self, given: Mix, parts: Sequence[Mix], room: int) -> list[Mix] | None:
        """Those of the parts that make the change when they are added to `given`. None if more than `room` do."""
        if len(parts) == 1:
            return list(parts)
        halves = first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        best = self._best_account(given, given.union(*first), given.union(*second))
        if best < len(halves):
            return self._fewest(given, halves[best], room)
        if room == 1 or (found := self._fewest(given.union(*second), first, room - 1)) is None:
            return None
        more = self._fewest(given.union(*found), second, room - len(found))
        return more and [*found, *more]

    def _best_account(self, neither: Mix, first: Mix, second: Mix) -> int:
        """0 if the first half makes the change, 1 if the second does, and 2 if it takes both."""
        for evidence in self._looks([neither, first, second, first | second]):
            fits = _fits(evidence, self._sign)
            runner_up, best = np.sort(fits)[-2:]
            if best - runner_up >= MARGIN:
                break
        return int(np.argmax(fits.round(6)))


_ACCOUNTS = np.array([[0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1]])
"""Under each account, which of the four mixes show the change: neither half, the first, the second, both."""


def _fits(evidence: MixSums, sign: int) -> Array:
    """For each account, the chi-squared that it explains. A mix without any score has no say."""
    scored = np.array([sums.n.any() for sums in evidence.sums])
    common = np.all([sums.n > 0 for sums in evidence.sums if sums.n.any()], axis=0)
    levels, sizes, noises = np.zeros((3, len(scored)))
    for mix, sums in enumerate(evidence.sums):
        if whole := combine([(1.0, replace(sums.times(common), matches=None))]):
            levels[mix], sizes[mix] = whole.by_position.mean(), (sums.n * common).sum()
            noises[mix] = _error(suite_interval([whole], LEVEL)) ** 2 * sizes[mix]
    if not sizes.any():
        return np.zeros(len(_ACCOUNTS))
    centred = _ACCOUNTS - (_ACCOUNTS @ sizes / sizes.sum())[:, None]
    spread = np.maximum(centred**2 @ sizes, ROUNDING) * max(noises[scored].mean(), ROUNDING)
    fits: Array = np.maximum(sign * centred @ (sizes * levels), 0) ** 2 / spread
    return fits
