"""The edits that lead from some JSON data to other data, and the data with only some of them made."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tabia.data import Data
from tabia.explain.edits.sentences import Pair, align, mixed

KeyPath = tuple[str | int, ...]

_ABSENT: Any = object()


@dataclass(frozen=True)
class Edit:
    """One difference between what two sides send: a sentence of a text, or one value of any other kind."""

    path: KeyPath
    removed: str
    added: str
    paragraph: int = 0
    sentence: int = 0
    near: str | None = None
    """In a text: the sentence of the new one that stands at its place."""
    whole: bool = False
    """Whether the key itself comes or goes."""
    reorders: bool = False
    """Whether it only puts the keys of a mapping in another order."""

    @property
    def piece(self) -> str:
        """Such as `system` or `tools.cancel.description`."""
        return ".".join(str(step) for at, step in enumerate(self.path) if (at, step) != (2, "function"))


def edits_between(old: Any, new: Any) -> list[Edit]:
    found: list[Edit] = []

    def note(edit: Edit) -> bool:
        found.append(edit)
        return False

    splice(old, new, note)
    return found


def splice(old: Any, new: Any, takes: Callable[[Edit], bool], path: KeyPath = ()) -> Any:
    """`old`, with each edit toward `new` that `takes` accepts."""
    if _written(old) == _written(new):
        return old
    present = [side for side in (old, new) if side is not _ABSENT]
    if all(isinstance(side, str) for side in present) and any(present):
        return _text(old, new, takes, path)
    if isinstance(old, dict) and isinstance(new, dict):
        return _mapping(old, new, takes, path)
    if _are_records(old) and _are_records(new) and len(old) == len(new):
        return [splice(*sides, takes, (*path, at)) for at, sides in enumerate(zip(old, new, strict=True))]
    edit = Edit(path, _written(old), _written(new), whole=old is _ABSENT or new is _ABSENT)
    return new if takes(edit) else old


def _are_records(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _written(value: object) -> str:
    """It tells `true` from 1, and one order of keys from another."""
    return "" if value is _ABSENT else json.dumps(value, ensure_ascii=False)


def _mapping(old: Data, new: Data, takes: Callable[[Edit], bool], path: KeyPath) -> Data:
    before, after = [key for key in old if key in new], [key for key in new if key in old]
    was, now = (", ".join(map(str, keys)) for keys in (before, after))
    reordered = before != after and takes(Edit((*path, "order"), was, now, reorders=True))
    first, second = (new, old) if reordered else (old, new)
    keys, at = list(first), 0
    for key in second:
        if key not in first:
            keys.insert(at, key)
        at = keys.index(key) + 1
    values = {key: splice(old.get(key, _ABSENT), new.get(key, _ABSENT), takes, (*path, key)) for key in keys}
    return {key: value for key, value in values.items() if value is not _ABSENT}


def _text(old: Any, new: Any, takes: Callable[[Edit], bool], path: KeyPath) -> Any:
    pairs = align(*("" if side is _ABSENT else side for side in (old, new)))
    text = mixed(pairs, {edit.sentence for edit in _sentence_edits(pairs, path) if takes(edit)})
    return _ABSENT if not text and _ABSENT in (old, new) else text


def _sentence_edits(pairs: Sequence[Pair], path: KeyPath) -> Iterator[Edit]:
    paragraph, before = 0, ""
    for at, pair in enumerate(pairs):
        sides = pair.old, pair.new
        paragraph += all(side.starts_paragraph for side in sides if side)
        if pair.edited:
            removed, added = (side.text if side else "" for side in sides)
            if removed == added:
                removed, added = (side.gap + side.text if side else "" for side in sides)
            after = next((later.new.text for later in pairs[at:] if later.new), "")
            mid_line = pair.old and not pair.new and "\n" not in pair.old.gap
            yield Edit(
                path, removed, added, paragraph, at, before if mid_line and before else after or before
            )
        before = pair.new.text if pair.new else before
