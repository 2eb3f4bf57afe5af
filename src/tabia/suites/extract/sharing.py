"""What several positions of a suite have in common is written once, under `shared`, and they refer to it.

The words of the user and of the assistant always stay in place, so that each position reads as a conversation.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from tabia.data import Data
from tabia.files.positions import SYSTEM_ROLES
from tabia.files.yaml_text import Alias

SHORTEST = 100
"""Characters. Anything shorter is quicker to read than to look up."""
_KEPT_IN_PLACE = ("recorded", "answer", "calls", "solution")
"""Of `hidden`: what a person grades by, and may edit for one position."""
_NAMES = {**dict.fromkeys(SYSTEM_ROLES, "system"), "tool": "result", "function": "result"}


def replaced(entry: Data, change: Callable[[str, Any], Any]) -> Data:
    """The entry with `change(name, value)` in place of each value that could be shared."""

    def message(given: Data) -> Data:
        name = _NAMES.get(given["role"])
        return given | {"content": change(name, given["content"])} if name and "content" in given else given

    def hidden(key: str, value: Any) -> Any:
        name = re.sub(r"\W", "_", key, flags=re.ASCII)[:40] or "hidden"
        return value if key in _KEPT_IN_PLACE else change(name, value)

    parts: dict[str, Callable[[Any], Any]] = {
        "messages": lambda messages: list(map(message, messages)),
        "hidden": lambda values: {key: hidden(key, value) for key, value in values.items()},
        "tools": lambda tools: change("tools", tools),
        "results": lambda results: [one | {"result": change("result", one["result"])} for one in results],
    }
    return {key: parts[key](value) if key in parts else value for key, value in entry.items()}


def _spelling(value: Any) -> tuple[bool, str]:
    """Equal for values that are written alike. The order of keys counts, as it does in a request."""
    return (True, value) if isinstance(value, str) else (False, json.dumps(value, ensure_ascii=False))


def shareable(entry: Data) -> list[tuple[bool, str]]:
    found: list[tuple[bool, str]] = []
    replaced(entry, lambda _, value: found.append(_spelling(value)))
    return [spelling for spelling in found if len(spelling[1]) >= SHORTEST]


def share(
    entries: list[Data], anchored: Data, others: Iterable[Data], taken: set[str]
) -> tuple[list[Data], Data]:
    """The entries with aliases, and the new values that those name.

    The suite already has the values that are `anchored`, the positions `others`, and the names that are `taken`.
    """
    names = {_spelling(value): name for name, value in anchored.items()}
    uses = Counter(spelling for entry in (*others, *entries) for spelling in set(shareable(entry)))
    added: Data = {}
    numbers: dict[str, count[int]] = {}

    def alias(kind: str, value: Any) -> Any:
        spelling = _spelling(value)
        if spelling not in names and uses[spelling] > 1:
            free = (kind if n == 1 else f"{kind}-{n}" for n in numbers.setdefault(kind, count(1)))
            names[spelling] = next(name for name in free if name not in taken)
            added[names[spelling]] = value
        return Alias(names[spelling]) if spelling in names else value

    aliased = [replaced(entry, alias) for entry in entries]
    first = {name: added[name] for name in added if name.partition("-")[0] in ("system", "tools")}
    return aliased, first | added
