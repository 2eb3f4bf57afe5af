"""How often each player's first reply in a turn was refused, which a retry would otherwise hide."""

from collections import defaultdict
from collections.abc import Iterator

from tabia.commands.audit.choices import bounded
from tabia.commands.audit.counting import Count, Seen
from tabia.commands.audit.model import Fault, FirstAttempts
from tabia.logs.first_attempts import FIRST_ATTEMPT
from tabia.text import excerpt


class FirstAttemptsCheck:
    needs = "a log that keeps each turn's replies together"

    def __init__(self) -> None:
        self._made: dict[str, Count] = defaultdict(Count)
        self._refused: dict[str, Count] = defaultdict(Count)

    def add(self, seen: Seen) -> None:
        first = seen.decision.hidden.get(FIRST_ATTEMPT)
        if not (isinstance(first, dict) and isinstance(first.get("refused"), bool)):
            return
        player = bounded(excerpt(seen.decision.player or "(unnamed)"), self._made)
        self._made[player].add(seen)
        if first["refused"]:
            self._refused[player].add(seen)
            self._refused[player].quote(seen, str(first.get("reply", ""))[-200:])

    def result(self) -> tuple[FirstAttempts, ...]:
        return tuple(
            FirstAttempts(
                player=player,
                refused=self._refused[player].out_of(made),
                examples=tuple(self._refused[player].examples),
            )
            for player, made in sorted(self._made.items())
        )

    def findings(self) -> Iterator[Fault]:
        return iter(())
