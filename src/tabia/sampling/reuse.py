"""An edit that changes no request costs no call: a position takes the samples of one that has left the suite."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from tabia.files.evals import Eval
from tabia.sampling.attempt import Attempt, messages_id
from tabia.sampling.cells import Cell, cells


@dataclass(slots=True)
class _Departed:
    """What the ledger has of a position that is not in the suite."""

    samples: int = 0
    """One more than its highest index."""
    lends: bool = False


class Loans:
    """They follow from the eval and the ledger alone, and are never written down. So every command finds the same
    ones, and a position that comes back to the suite has its samples to itself."""

    def __init__(self, eval: Eval) -> None:
        self._eval = eval
        self._in_suite = {position.identity for position in eval.suite.positions}
        self._departed: dict[str, dict[str, _Departed]] = defaultdict(lambda: defaultdict(_Departed))
        """By the id of the messages, which narrows the search, and by position. Only a key proves a match."""

    def note(self, attempt: Attempt) -> None:
        if attempt.position in self._in_suite or attempt.in_match or not attempt.samples:
            return
        messages = attempt.messages_id or messages_id(attempt.request.get("messages"))
        departed = self._departed[messages][attempt.position]
        departed.samples = max(departed.samples, *(sample.index + 1 for sample in attempt.samples))
        # A position is often taken from a match for its reply there, so that reply must never measure it.
        # Format 1 does not mark a turn, but a turn has only one sample.
        departed.lends |= attempt.format > 1 or departed.samples > 1

    def pairs(self, time_of: Callable[[str], datetime | None]) -> Iterator[tuple[str, str]]:
        """The key of each sample that is lent, and of the one that takes it. `time_of` is None without a reply."""
        for messages, alike in self._cells_by_request():
            lenders = {name: one for name, one in self._departed[messages].items() if one.lends}
            first = next(iter(alike.values())).draw(0)
            for index in range(max((one.samples for one in lenders.values()), default=0)):
                offered = (replace(first, position=name, index=index).key for name in lenders)
                asked = (replace(first, position=name, index=index).key for name in sorted(alike))
                # The first in each order are paired, so samples that a run then draws for the rest move no loan.
                spare = sorted((time, key) for key in offered if (time := time_of(key)))
                lacking = (key for key in asked if time_of(key) is None)
                yield from zip((key for _, key in spare), lacking, strict=False)

    def _cells_by_request(self) -> list[tuple[str, dict[str, Cell]]]:
        """Cells whose keys differ only in the position, by that, after the id of their messages."""
        groups: dict[str, tuple[str, dict[str, Cell]]] = {}
        for cell in cells(self._eval) if self._departed else ():
            if cell.arm.file.shuffle is not False:  # the order that a sample sees comes from its position
                continue
            draw = cell.draw(0)
            if (messages := messages_id(draw.request.messages)) in self._departed:
                _, alike = groups.setdefault(replace(draw, position="").key, (messages, {}))
                alike[draw.position] = cell
        return list(groups.values())
