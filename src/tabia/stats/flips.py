"""Which few edits flip a decision: searches by halves, a few samples at a time, for many positions side by side.

They hold no randomness: the same decisions lead to the same requests, so a ledger can replay them.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from math import log
from typing import Any, NamedTuple, TypeVar

from tabia.stats.bisection import MOST_TOGETHER, NOTHING
from tabia.stats.decisions import MOST_MOVED, chance_by_luck
from tabia.stats.factorial import Mix

COUNTS = 2, 4, 8, 16, 32
SEARCH_MARGIN, CLAIM_MARGIN = 4.0, 6.0
"""One account of the samples is taken when it is e^this times as likely as the other."""
RAREST = 0.03
"""However steady a position seems, a search allows for so many slips."""
TRIED_ALONE = 4
"""Up to so many edits are each tried alone before any are tried together."""

GROUPS, USUAL_SAMPLES, RARE = 2, 6, 0.25
COVER_ALPHA = 0.002


class Ask(NamedTuple):
    """The first so many samples, with a mix of edits applied. Fresh ones have had no part in any search."""

    position: int
    mix: Mix
    samples: int
    fresh: bool = False


T = TypeVar("T")
Search = Generator[Ask, Sequence[Any], T]
"""It is sent what those samples decided, less any that failed."""


def side_by_side(
    searches: Sequence[Search[T]], draw: Callable[[Sequence[Ask]], Sequence[Sequence[Any]]]
) -> list[T]:
    results: dict[int, T] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(searches)))
    while answers:
        asks = {}
        for number, answer in answers.items():
            try:
                asks[number] = searches[number].send(answer)
            except StopIteration as stop:
                results[number] = stop.value
        answers = dict(zip(asks, draw(list(asks.values())), strict=True)) if asks else {}
    return [results[number] for number in range(len(searches))]


@dataclass(frozen=True)
class Flip:
    """That at one position a sort of decision goes from one share to another."""

    position: int
    shows: Callable[[Any], bool]
    unflipped: float
    flipped: float

    def happens(self, mix: Mix, *, fresh: bool = False) -> Search[bool]:
        """Wald's test. What stays unclear has not happened."""
        old, new = (min(max(share, RAREST), 1 - RAREST) for share in (self.unflipped, self.flipped))
        for count in COUNTS[1:] if fresh else COUNTS:
            decisions = yield Ask(self.position, mix, count, fresh)
            odds = sum(log(new / old) if self.shows(one) else log((1 - new) / (1 - old)) for one in decisions)
            if abs(odds) >= (CLAIM_MARGIN if fresh else SEARCH_MARGIN):
                return odds > 0
        return False

    def _halved(self, edits: Sequence[int], given: Mix = NOTHING, room: int = MOST_TOGETHER) -> Search[Mix]:
        """Of edits that flip it together with `given`, those that it takes. None, if that is more than `room`."""
        if len(edits) == 1:
            return frozenset(edits)
        first, second = edits[: len(edits) // 2], edits[len(edits) // 2 :]
        alone = [[edit] for edit in edits] if len(edits) <= TRIED_ALONE else []
        for part in [*alone, first, second]:
            if (yield from self.happens(given.union(part))):
                return (yield from self._halved(part, given, room))
        some = (yield from self._halved(first, given.union(second), room - 1)) if room > 1 else NOTHING
        more = (yield from self._halved(second, given | some, room - len(some))) if some else NOTHING
        return some | more if more else NOTHING

    def fewest(self, edits: Sequence[int]) -> Search[Mix]:
        """One unlucky look can bring in a bystander, so of several edits each has to be needed on fresh samples."""
        found = yield from self._halved(edits)
        for edit in sorted(found):
            if len(found) > 1 and (yield from self.happens(found - {edit}, fresh=True)):
                found -= {edit}
        return found

    def cause(self, edits: Sequence[int]) -> Search[Mix]:
        """The same, but none unless fresh samples bear it out. All of the edits are known to flip it."""
        found = yield from self.fewest(edits)
        holds = found and (len(found) == len(edits) or (yield from self.happens(found, fresh=True)))
        return found if holds else NOTHING


def _groups(rules: int) -> Iterator[Sequence[int]]:
    """All the rules, and then some at a time: an exception shows only while the rule before it stays."""
    yield range(rules)
    count = rules if rules <= 2 * TRIED_ALONE else GROUPS
    yield from (range(first, rules, count) for first in range(count) if rules > 1)


def _response(position: int, deleted: Mix) -> Search[Flip | None]:
    """How the decision there changes without those rules, if it does."""
    usual = yield Ask(position, NOTHING, USUAL_SAMPLES)
    for count, least in (2, 1), (4, 3):
        without = yield Ask(position, deleted, count)
        if sum(usual.count(one) < RARE * len(usual) for one in without) < least:
            return None
    sides = (yield Ask(position, NOTHING, 2 * USUAL_SAMPLES)), (yield Ask(position, deleted, USUAL_SAMPLES))
    before, after = ({one: count / len(side) for one, count in Counter(side).items()} for side in sides)
    lost = {one for one in before if before[one] > after.get(one, 0)}
    old, new = (1 - sum(side.get(one, 0) for one in lost) for side in (before, after))
    return Flip(position, lambda decision: decision not in lost, old, new) if new - old > MOST_MOVED else None


def _is_confirmed(flip: Flip, deleted: Mix) -> Search[bool]:
    """By Fisher's test, on samples of both sides that chose nothing."""
    for count in (6, 10, 16):
        before = list(map(flip.shows, (yield Ask(flip.position, NOTHING, count, fresh=True))))
        after = list(map(flip.shows, (yield Ask(flip.position, deleted, count, fresh=True))))
        if not (before and after) or sum(after) / len(after) - sum(before) / len(before) < MOST_MOVED / 2:
            return False
        if chance_by_luck([(before, after)]) <= COVER_ALPHA:
            return True
    return False


def depends_on(position: int, rules: int) -> Search[list[Mix]]:
    """The rules whose deletion changes the decision there. Several in one mix each do the other's job."""
    found: list[Mix] = []
    for group in _groups(rules):
        while left := [rule for rule in group if not any(rule in mix for mix in found)]:
            flip = yield from _response(position, frozenset(left))
            suspect = (yield from flip.fewest(left)) if flip else NOTHING
            if not (flip and suspect and (yield from _is_confirmed(flip, suspect))):
                break
            found.append(suspect)
    return found
