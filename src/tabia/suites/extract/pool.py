"""The distinct positions of logs of any size, and a reproducible, varied choice among them.

Each position has a rank: a hash of its identity and the seed. So twins share a rank, and the lowest ranks are
a random sample that does not depend on the order of the logs. Ranks are kept in a temporary database on disk.
"""

import hashlib
import heapq
import json
import sqlite3
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tabia.data import Data, digest
from tabia.errors import TabiaError
from tabia.files.documents import MAX_BYTES
from tabia.files.positions import Position
from tabia.suites.extract.suite_file import FINGERPRINT, TOO_LARGE, json_size, shareable

SHORTLIST = 2000
"""A label's choice is made among at least this many of its positions, drawn at random."""
FORCED = "forced"
"""The trait of a position with one legal action, which tests little and so is taken last."""
ERRED = "logged-error"
"""The tag and trait of a target at which the logged player made the error, which is taken first."""


@dataclass(frozen=True)
class Found:
    identity: str
    entry: Data
    """The position as a suite holds it, except that its id is still its match's name, as that was logged."""
    traits: list[str]
    tools: list[Data]
    turn: tuple[str, int] | None
    """Where the results of its turn's calls are to be found."""
    number: int = 0
    """Its decision's place in the logs."""

    @property
    def fingerprint(self) -> str:
        return self.identity[:FINGERPRINT]


def traits(position: Position, match: str | None) -> list[str]:
    """What a choice should vary in: the match, the tags, each single value and each collection's size."""
    fields = {
        f"state.{key}": len(value) if isinstance(value, list | dict) else value
        for key, value in (position.state or {}).items()
    }
    fields |= {"match": match, "tags": sorted(position.tags), "messages": len(position.messages or [])}
    forced = [FORCED] if position.options and len(position.options) == 1 else []
    erred = [ERRED] if ERRED in position.tags else []
    return [f"{key}={value!r}"[:200] for key, value in fields.items()] + forced + erred


class Shortlist:
    def __init__(self, per_label: int | None, seed: int) -> None:
        self._per_label, self._seed = per_label, seed
        self._shortlists: dict[str, list[int]] = defaultdict(list)
        self._bytes = 0
        self._shared: set[int] = set()
        self.twins = 0
        self._db = sqlite3.connect("")
        self._db.execute(
            "CREATE TABLE seen (rank BLOB PRIMARY KEY, label TEXT, grading, tools) WITHOUT ROWID"
        )
        self._db.execute("CREATE TABLE kept (rank BLOB UNIQUE, erred INT, traits TEXT, candidate TEXT)")

    def close(self) -> None:
        self._db.close()

    def wants(
        self, identity: str, label: str, grading: str, tools: list[Data], erred: bool = False
    ) -> str | None:
        """Counts a position, and gives the identity to `keep` it under, if any. The first of twins stands for all.

        `grading` is equal for positions that watch and answer alike. One that came before with other tools is no twin.
        One at which the player `erred` needs no luck to be kept, and stands for its twins at which nobody did.
        """
        rank, offer = self._rank(identity), digest(tools)[:16] if tools else ""
        row = rank, label, grading[:16], offer
        if self._db.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?, ?)", row).rowcount:
            return identity if erred or self._is_on_shortlist(rank, label) else None
        if self._db.execute("SELECT tools FROM seen WHERE rank = ?", (rank,)).fetchone() != (offer,):
            return self.wants(digest([identity, offer]), label, grading, tools, erred)
        self.twins += 1
        self._db.execute(
            "UPDATE seen SET label = NULL WHERE rank = ? AND (label != ? OR grading != ?)", row[:3]
        )
        if erred and not self._db.execute("SELECT 1 FROM kept WHERE rank = ? AND erred", (rank,)).fetchone():
            return identity
        return None

    def _is_on_shortlist(self, rank: bytes, label: str) -> bool:
        if self._per_label is None:
            return True
        # A heap of the lowest ranks so far, negated so that the highest of them is the first to go.
        shortlist, number = self._shortlists[label], -int.from_bytes(rank)
        if len(shortlist) < self._shortlist_size:
            heapq.heappush(shortlist, number)
            return True
        return heapq.heappushpop(shortlist, number) != number

    def keep(self, candidate: Found) -> None:
        text = json.dumps(vars(candidate), allow_nan=False)
        if self._per_label is None:
            self._bytes += json_size(candidate.entry)
            for spelling in shareable(candidate.entry):
                if hash(spelling) in self._shared:
                    self._bytes -= json_size(spelling[1]) if spelling[0] else len(spelling[1])
                self._shared.add(hash(spelling))
            if self._bytes > MAX_BYTES:
                raise TabiaError(TOO_LARGE)
        row = self._rank(candidate.identity), ERRED in candidate.traits, json.dumps(candidate.traits), text
        self._db.execute("INSERT OR REPLACE INTO kept VALUES (?, ?, ?, ?)", row)

    def counts(self) -> Counter[str | None]:
        """Distinct positions by label. Under None are those whose twins were labelled differently."""
        return Counter(dict(self._db.execute("SELECT label, count(*) FROM seen GROUP BY label")))

    def chosen(self, label: str) -> Iterator[Found]:
        """All in the order of the logs; or a choice, in which any first few are themselves varied."""
        rows = "FROM kept JOIN seen USING (rank) WHERE label = ?"
        if self._per_label is None:
            query = f"SELECT rank {rows} ORDER BY kept.rowid"
            ranks = [rank for (rank,) in self._db.execute(query, (label,))]
        else:
            query = f"SELECT rank, traits {rows} ORDER BY erred DESC, rank LIMIT ?"
            shortlist = self._db.execute(query, (label, self._shortlist_size))
            ranks = _varied({rank: json.loads(text) for rank, text in shortlist}, self._per_label)
        for rank in ranks:
            (text,) = self._db.execute("SELECT candidate FROM kept WHERE rank = ?", (rank,)).fetchone()
            yield Found(**json.loads(text))

    @property
    def _shortlist_size(self) -> int:
        return min(max(SHORTLIST, 2 * (self._per_label or 0)), MAX_BYTES)

    def _rank(self, identity: str) -> bytes:
        return hashlib.sha256(f"{self._seed}:{identity}".encode()).digest()[:16]


def _varied(traits_by_rank: dict[bytes, list[str]], count: int) -> list[bytes]:
    """Takes, again and again, the position whose traits those already taken have least often. Errors go first."""
    used = Counter({FORCED: sys.maxsize})
    waiting = sorted((ERRED not in own, 0, rank) for rank, own in traits_by_rank.items())
    taken: list[bytes] = []
    while waiting and len(taken) < count:
        later, before, rank = heapq.heappop(waiting)
        now = sum(used[trait] for trait in traits_by_rank[rank])
        # Scores only grow, so one that is up to date and still first is the lowest.
        if now == before:
            taken.append(rank)
            used.update(traits_by_rank[rank])
        else:
            heapq.heappush(waiting, (later, now, rank))
    return taken
