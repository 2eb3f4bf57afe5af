"""The edits between two arms of which one runs code: those that recur in what they render for the positions."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache

from tabia.data import Data, canonical_json
from tabia.explain.words.splice import Edit, edits_between, splice
from tabia.files.arms import Arm
from tabia.files.positions import Position
from tabia.models.protocol import Request

_Likeness = tuple[str, tuple[tuple[str, str], ...], int]
"""What is the same about an edit at every position: its piece, the words that it swaps, and which of such it is."""


class Rendered:
    """The edits of a piece that recur nowhere count as one."""

    def __init__(self, baseline: Arm, arm: Arm, positions: Sequence[Position]) -> None:
        self._ends = baseline, arm
        seen = [
            (position, dict(_likenesses(edits_between(*self._bodies(position, 0))))) for position in positions
        ]
        counts = Counter(likeness for _, found in seen for likeness in found.values())
        self._examples: dict[_Likeness | str, Edit] = {}
        for position, found in seen:
            for edit, likeness in found.items():
                if counts[likeness] >= min(2, len(positions)):
                    self._examples.setdefault(likeness, replace(edit, path=(likeness[0],)))
                else:
                    piece = f"{likeness[0]} (all edits that do not recur, such as this at {position.id})"
                    self._examples.setdefault(likeness[0], replace(edit, path=(piece,)))

    @property
    def edits(self) -> list[Edit]:
        """Each as it is at the first position that has it."""
        return list(self._examples.values())

    def request(self, position: Position, index: int, takes: Callable[[Edit], bool]) -> Request:
        """The baseline's, with the edits whose examples `takes` accepts."""
        bodies = self._bodies(position, index)
        examples = {
            edit: self._examples.get(likeness) or self._examples.get(likeness[0])
            for edit, likeness in _likenesses(edits_between(*bodies))
        }
        taken = {edit for edit, example in examples.items() if example and takes(example)}
        body = splice(*bodies, taken.__contains__)
        tools = list(body["tools"].values()) or None
        return Request(
            list(body["messages"].values()), tools, body.get("tool_choice"), body.get("response_format")
        )

    def _bodies(self, position: Position, index: int) -> tuple[Data, Data]:
        old, new = (_own_request(end, position, index) for end in self._ends)
        before, after = _named(old.messages, new.messages)
        return _body(old, before), _body(new, after)


def _own_request(arm: Arm, position: Position, index: int) -> Request:
    """Without what its contract adds, whose edits are found in its file."""
    request = arm.render(position, index)
    if arm.file.contract:
        from_contract = arm.with_functions(render=lambda _: {"messages": request.messages}).render(
            position, index
        )
        if from_contract.body == request.body:
            return Request(request.messages)
    return request


def _body(request: Request, messages: Data) -> Data:
    tools = {
        tool.get("function", tool).get("name", str(n)): tool for n, tool in enumerate(request.tools or ())
    }
    return request.body | {"messages": messages, "tools": tools}


def _named(old: Sequence[Data], new: Sequence[Data]) -> tuple[Data, Data]:
    """Messages by a name that two versions of one share, such as `user 3`."""
    before: Data = {}
    after: Data = {}
    for number, (was, now) in enumerate(_paired(old, new, [canonical_json, lambda message: message["role"]])):
        for side, message in (before, was), (after, now):
            if message:
                side[f"{message['role']} {number}"] = message
    return before, after


def _paired(
    old: Sequence[Data], new: Sequence[Data], keys: Sequence[Callable[[Data], str]]
) -> Iterator[tuple[Data | None, Data | None]]:
    """Those that are equal by the first key, then those between them that are equal by the next."""
    if not keys:
        yield from ((message, None) for message in old)
        yield from ((None, message) for message in new)
        return
    matcher = SequenceMatcher(None, list(map(keys[0], old)), list(map(keys[0], new)), autojunk=False)
    for kind, start, stop, new_start, new_stop in matcher.get_opcodes():
        runs = old[start:stop], new[new_start:new_stop]
        yield from zip(*runs, strict=True) if kind == "equal" else _paired(*runs, keys[1:])


def _likenesses(edits: Sequence[Edit]) -> Iterator[tuple[Edit, _Likeness]]:
    earlier: Counter[object] = Counter()
    for edit in edits:
        alike = _piece(edit), _swaps(edit.removed, edit.added)
        yield edit, (*alike, earlier[alike])
        earlier[alike] += 1


def _piece(edit: Edit) -> str:
    """`system` for a system message's words, and `tools.cancel.description`."""
    if edit.path[0] == "messages":
        return str(edit.path[1]).split()[0]
    return ".".join(str(step) for at, step in enumerate(edit.path) if (at, step) != (2, "function"))


@lru_cache(maxsize=4096)
def _swaps(removed: str, added: str) -> tuple[tuple[str, str], ...]:
    """The words that differ. Numbers are masked, since each position may have its own."""
    old, new = (re.findall(r"\w+|[^\w\s]", text) for text in (removed, added))
    swaps = (
        (
            re.sub(r"\d+", "0", " ".join(old[start:stop])),
            re.sub(r"\d+", "0", " ".join(new[new_start:new_stop])),
        )
        for kind, start, stop, new_start, new_stop in SequenceMatcher(
            None, old, new, autojunk=False
        ).get_opcodes()
        if kind != "equal"
    )
    return tuple(dict.fromkeys(swaps))
