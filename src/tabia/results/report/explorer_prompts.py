"""The prompts and positions in `report.html`, and the diffs between arms, as far as there is room for them."""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from tabia.models.protocol import Request
from tabia.results.page.chat import ShownMessage, differing, runs, shown_request
from tabia.results.page.content import plain


def size_of(value: object) -> int:
    """As JSON. A string is taken to be that already."""
    return len((value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).encode())


class Shelf:
    """Holds once what many prompts share, such as an agent's policy, and gives each item a number."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.size = 0
        self._numbers: dict[str, int] = {}

    def put(self, item: object) -> int:
        written = json.dumps(item, ensure_ascii=False)
        if written not in self._numbers:
            self._numbers[written] = len(self.items)
            self.items.append(item)
            self.size += len(written.encode())
        return self._numbers[written]


def as_many_as_fit(
    keys: Iterable[Hashable], content: Callable[[Any], Any], room: int, shelf: Shelf | None = None
) -> dict[Any, Any]:
    """What `content` puts on the shelf takes room too."""
    kept, shelf = {}, shelf or Shelf()
    for key in keys:
        shelved = shelf.size
        value = content(key)
        room -= size_of(value) + shelf.size - shelved
        if room < 0:
            break
        kept[key] = value
    return kept


def page_prompts(
    ids: Iterable[str], prompt: Callable[[str], Request], messages: Shelf, room: int
) -> dict[str, list[int]]:
    """By id, each as the numbers of its messages."""
    return as_many_as_fit(
        ids, lambda id: [messages.put(one) for one in plain(shown_request(prompt(id).body))], room, messages
    )


def page_diffs(
    cells: Iterable[Mapping[str, str]],
    arm_pairs: Sequence[tuple[str, str]],
    prompt: Callable[[str], Request],
    room: int,
) -> tuple[dict[tuple[str, str], list[tuple[str, int]]], list[Any]]:
    """By pair of prompts, the heading of each message that differs with the number of its edit; and those edits.

    Each of `cells` has the ids of one position's prompts, by arm. The first pairs of arms get the room first.
    """
    edits = Shelf()

    @cache
    def shown(id: str) -> list[ShownMessage]:
        return shown_request(prompt(id).body)

    @cache
    def edit(before: str, after: str) -> int:
        return edits.put(runs(before, after))

    def diff(pair: tuple[str, str]) -> list[tuple[str, int]]:
        return [(heading, edit(old, new)) for heading, old, new in differing(*map(shown, pair))]

    cells = list(cells)
    pairs = ((ids[a], ids[b]) for a, b in arm_pairs for ids in cells if a in ids and b in ids)
    return as_many_as_fit(dict.fromkeys(pairs), diff, room, edits), edits.items
