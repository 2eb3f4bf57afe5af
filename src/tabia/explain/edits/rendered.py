"""The edits between the requests of two arms: those that recur over the positions."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache

from tabia.data import Data, canonical_json
from tabia.explain.edits.splice import Edit, edits_between, splice
from tabia.files.arms import Arm
from tabia.files.positions import SYSTEM_ROLES, Position
from tabia.files.slots import filled
from tabia.models.protocol import Request

Ends = tuple[Arm, Arm]
_Likeness = tuple[str, tuple[tuple[str, str], ...], int]
"""What is the same about an edit at every position: its piece, the words that it swaps, and which of such it is."""


class Rendered:
    """The edits of a piece that recur nowhere count as one."""

    def __init__(self, baseline: Arm, arm: Arm, positions: Sequence[Position]) -> None:
        seen = [
            (position, dict(_likenesses(edits_between(*_bodies((baseline, arm), position, 0)))))
            for position in positions
        ]
        counts = Counter(likeness for _, found in seen for likeness in found.values())
        spelt = Counter((edit.removed, edit.added) for _, found in seen for edit in found)
        self._examples: dict[_Likeness | str, Edit] = {}
        self.fixed: set[Edit] = set()
        """Those that are the same to the letter at every position, and so hold no position's own words."""
        for position, found in seen:
            for edit, likeness in found.items():
                if counts[likeness] >= min(2, len(positions)):
                    example = self._examples.setdefault(likeness, _as_example(edit, likeness[0]))
                    self.fixed |= {example} if spelt[edit.removed, edit.added] >= len(positions) else set()
                else:
                    piece = f"{likeness[0]} (all edits that do not recur, such as this at {position.id})"
                    self._examples.setdefault(likeness[0], _as_example(edit, piece))

    @property
    def edits(self) -> list[Edit]:
        """Each as it is at the first position that has it."""
        return list(self._examples.values())

    def request(self, ends: Ends, takes: Callable[[Edit], bool], position: Position, index: int) -> Request:
        """The baseline's, with the edits whose examples `takes` accepts. Both ends show the options in one order."""
        bodies = _bodies(ends, position, index)
        examples = {
            edit: self._examples.get(likeness) or self._examples.get(likeness[0])
            for edit, likeness in _likenesses(edits_between(*bodies))
        }
        taken = {edit for edit, example in examples.items() if example and takes(example)}
        body = splice(*bodies, taken.__contains__)
        messages = [
            one | {"content": filled(one["content"], position.slots)}
            if _has_slots(ends, position, one)
            else one
            for one in body["messages"].values()
            if one.get("content") != "" or one.keys() - {"role", "content"}
        ]
        tools = list(body["tools"].values()) or None
        return Request(
            messages, tools, body.get("tool_choice"), body.get("response_format"), body["settings"]
        )


def _has_slots(ends: Ends, position: Position, message: Data) -> bool:
    is_prompt = message["role"] in SYSTEM_ROLES and isinstance(message["content"], str)
    return is_prompt and unfilled(position, ends) is not position


def _bodies(ends: Ends, position: Position, index: int) -> tuple[Data, Data]:
    old, new = (end.render(unfilled(position, ends), index) for end in ends)
    before, after = _named(old.messages, new.messages)
    return _body(old, before), _body(new, after)


def unfilled(position: Position, arms: Sequence[Arm]) -> Position:
    """Without its slots' values, where only the system prompt takes them. A sentence is then the same everywhere."""
    is_plain = position.slots and not any(arm.builder or arm.file.user for arm in arms)
    return replace(position, slots={}) if is_plain else position


def _as_example(edit: Edit, piece: str) -> Edit:
    return replace(edit, path=edit.path if edit.path[0] != "messages" and "recur" not in piece else (piece,))


def _body(request: Request, messages: Data) -> Data:
    functions = [tool.get("function", tool) for tool in request.tools or ()]
    tools = {
        one.get("name", str(n)): tool
        for n, (one, tool) in enumerate(zip(functions, request.tools or (), strict=True))
    }
    return request.body | {"messages": messages, "tools": tools, "settings": dict(request.sampling)}


def _named(old: Sequence[Data], new: Sequence[Data]) -> tuple[Data, Data]:
    """Messages by a name that two versions of one share, such as `user 3`."""
    before: Data = {}
    after: Data = {}
    for number, (was, now) in enumerate(_paired(old, new, [canonical_json, lambda message: message["role"]])):
        # One that only a side has is blank on the other, so that each of its sentences is an edit.
        lone = was or now or {}
        blank = (
            lone | {"content": ""}
            if lone.keys() == {"role", "content"} and isinstance(lone["content"], str)
            else None
        )
        for side, message in (before, was or blank), (after, now or blank):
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
        alike = _piece(edit), swaps(edit.removed, edit.added)
        yield edit, (*alike, earlier[alike])
        earlier[alike] += 1


def _piece(edit: Edit) -> str:
    """`system` for a system message's words, and `assistant calls` for what is not words."""
    if edit.path[0] != "messages":
        return edit.piece
    role = str(edit.path[1]).split()[0]
    return f"{role} calls" if edit.path[2:3] in [("tool_calls",), ("function_call",), ("name",)] else role


@lru_cache(maxsize=4096)
def swaps(removed: str, added: str) -> tuple[tuple[str, str], ...]:
    """The words that differ. Numbers are masked, since each position may have its own."""
    old, new = (re.findall(r"\w+|[^\w\s]", text) for text in (removed, added))
    found = (
        (
            re.sub(r"\d+", "0", " ".join(old[start:stop])),
            re.sub(r"\d+", "0", " ".join(new[new_start:new_stop])),
        )
        for kind, start, stop, new_start, new_stop in SequenceMatcher(
            None, old, new, autojunk=False
        ).get_opcodes()
        if kind != "equal"
    )
    return tuple(dict.fromkeys(found))
