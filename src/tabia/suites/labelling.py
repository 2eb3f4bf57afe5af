"""A suite that a person is labelling. Each change is checked, and then written at once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from tabia.actions import Action
from tabia.data import Data, Invalid, canonical_json
from tabia.errors import TabiaError
from tabia.files.documents import read_document, write_atomically
from tabia.files.positions import (
    CONTROL,
    TARGET,
    Position,
    PositionEntry,
    PositionsFile,
    as_patterns,
    resolve,
)
from tabia.files.tools import openai_tools
from tabia.files.yaml_edits import ListFile
from tabia.logs.dialects.exchange import tool_name
from tabia.suites.extract.labels import UNLABELLED

SKIP = "skip"
_BOM = "\ufeff"


@dataclass(frozen=True)
class _State:
    file: ListFile
    positions: list[Position]
    """One for each entry of the file, twins included."""


class Labelling:
    """Positions are known by their place in `positions`. Twins have one place, and change together."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._content: bytes | None = None
        self.reload()

    def reload(self) -> None:
        """If the file has changed, takes it as it is now. What was done before can then not be undone."""
        document = read_document(self.path)
        if document.content == self._content:
            return
        file, positions = document.model(PositionsFile), []
        for index, entry in enumerate(file.positions):
            with document.at("positions", index):
                positions.append(resolve(entry, file.game, file.probe, file.watch))
        try:
            text = document.content.decode()
        except UnicodeDecodeError:
            raise TabiaError(f"{document.name}: save it as UTF-8 to label it") from None
        try:
            cut = ListFile.of(text.removeprefix(_BOM), document.data, "positions")
        except yaml.YAMLError:
            raise TabiaError(
                f"{document.name}: to label it, save it unescaped (ensure_ascii=False)"
            ) from None
        self.name, self._file, self._bom = document.name, file, _BOM if text.startswith(_BOM) else ""
        self._steps: list[tuple[_State, int]] = []
        """For each change, the state before it and the place that it concerned."""
        self._tools = _tools_beside(self.path)
        named = (action for one in positions for action in (*one.recorded, *one.watch, *right_at(one)))
        self._types = sorted({str(action["type"]) for action in named if "type" in action})
        """Of the actions that the suite names anywhere, for positions that list no options."""
        self._take(_State(cut, positions), document.content)

    @property
    def counts(self) -> Counter[str]:
        return Counter(position.label for position in self.positions)

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def next_unlabelled(self, after: int = -1) -> int | None:
        places = [*range(after + 1, len(self.positions)), *range(after + 1)]
        return next((place for place in places if self.positions[place].label == UNLABELLED), None)

    def suggested_watch(self, place: int) -> Action | None:
        """What a target or a control will watch if it is given nothing else: what was done there."""
        position = self.positions[place]
        if position.watch or not position.recorded:
            return None
        action = position.recorded[0]
        # A move is one of a list. A call's arguments are free, and another reply would hardly repeat them.
        return action if action in (o.action for o in position.options or ()) else {"type": action["type"]}

    def patterns(self, place: int) -> list[Action]:
        """What a person may pick as a watched or a right action. Picking one does not move the others."""
        position = self.positions[place]
        options = [option.action for option in position.options or ()]
        types = [action["type"] for action in options] or [
            *map(tool_name, self._tools if position.tools is None else position.tools),
            *self._types,
        ]
        kinds = [{"type": name} for name in (*(action["type"] for action in position.recorded), *types)]
        if len(_distinct(kinds)) == 1 and options:  # it would match every option
            kinds = []
        return _distinct(
            [*kinds[:1], *position.recorded, *kinds, *options, *position.watch, *right_at(position)]
        )

    def label(self, place: int, label: str) -> None:
        watch = self.suggested_watch(place) if label in (TARGET, CONTROL) else None
        self._change(
            place, lambda entry: (_with_watch(entry, [watch]) if watch else entry) | {"label": label}
        )

    def toggle_watched(self, place: int, pattern: Action) -> None:
        position = self.positions[place]
        watch = _toggled(position.watch, pattern)
        entry = self._state.file.items[self._twins[place][0]]
        inherited = list(self._resolved(_with_watch(entry, []), checked=False).watch)
        if not watch and inherited:
            raise TabiaError(f"position {position.id!r} would watch nothing; pick another action first")
        self._change(place, lambda entry: _with_watch(entry, [] if watch == inherited else watch))

    def toggle_right(self, place: int, pattern: Action) -> None:
        right = _toggled(right_at(self.positions[place]), pattern)

        def change(entry: Data) -> Data:
            hidden = entry.get("hidden", {})
            return _with(entry, "hidden", _with(hidden, "answer", _spelt(right, hidden.get("answer"))))

        self._change(place, change)

    def remove(self, place: int) -> None:
        if len(self.positions) == 1:
            raise TabiaError(f"{self.name}: a suite needs a position, so its last cannot be removed")
        self._change(place, lambda _: None)

    def undo(self) -> int:
        """Gives the place of the position that it concerned."""
        if not self._steps:
            raise TabiaError("there is nothing to undo")
        self._write(self._steps[-1][0])
        return self._steps.pop()[1]

    def _resolved(self, entry: Data, *, checked: bool = True) -> Position:
        file = self._file
        try:
            position = resolve(PositionEntry.model_validate(entry), file.game, file.probe, file.watch)
        except ValueError as error:
            problem = Invalid.of(error) if isinstance(error, ValidationError) else error
            raise TabiaError(f"position {entry['id']!r}: {problem}") from None
        if checked and position.label in (TARGET, CONTROL) and not position.watch:
            raise TabiaError(
                f"position {position.id!r}: a {position.label} needs a watched action; pick one first"
            )
        return position

    def _change(self, place: int, change: Callable[[Data], Data | None]) -> None:
        """`change` gives an entry as it should be, or None to remove it."""
        before = self._state
        file, positions = before.file, list(before.positions)
        for index in reversed(self._twins[place]):
            entry = change(file.items[index])
            positions[index : index + 1] = [] if entry is None else [self._resolved(entry)]
            if not (changed := file.with_item(index, entry)):
                raise TabiaError(
                    f"{self.name}: not written, since more would change than {self.positions[place].id!r}; "
                    "it may have a YAML anchor that others refer to, so change it by hand"
                )
            file = changed
        if file.pieces != before.file.pieces:
            self._write(_State(file, positions))
            self._steps.append((before, place))

    def _write(self, state: _State) -> None:
        if read_document(self.path).content != self._content:
            raise TabiaError(
                f"{self.name} was changed by something else, so nothing was written; reload the page"
            )
        content = (self._bom + state.file.text).encode()
        write_atomically(self.path, content)
        self._take(state, content)

    def _take(self, state: _State, content: bytes) -> None:
        twins = defaultdict(list)
        for index, position in enumerate(state.positions):
            twins[position.identity].append(index)
        self._state, self._content, self._twins = state, content, list(twins.values())
        self.positions = [state.positions[first] for first, *_ in self._twins]
        self.version = sha256(content).hexdigest()[:16]
        """Tells a page that shows an older suite."""


def right_at(position: Position) -> list[Action]:
    return as_patterns(position.hidden.get("answer", []))


def _tools_beside(suite: Path) -> list[Data]:
    """Where `tabia extract` and `tabia init` put the logged ones."""
    for path in (suite.with_name(f"{suite.stem}.tools.json"), suite.with_name("tools.json")):
        if path.is_file():
            document = read_document(path)
            with document.at():
                return openai_tools(document.data)
    return []


def _distinct(patterns: Iterable[Action]) -> list[Action]:
    return list({canonical_json(pattern): pattern for pattern in patterns}.values())


def _toggled(patterns: Iterable[Action], pattern: Action) -> list[Action]:
    given = list(patterns)
    return [other for other in given if other != pattern] if pattern in given else [*given, pattern]


def _spelt(patterns: list[Action], before: Any) -> Action | list[Action]:
    """A list of one is written as its item, unless it was a list before."""
    return patterns[0] if len(patterns) == 1 and not isinstance(before, list) else patterns


def _with(mapping: Data, key: str, value: Any) -> Data:
    """An empty value takes the key out."""
    return mapping | {key: value} if value else {name: kept for name, kept in mapping.items() if name != key}


def _with_watch(entry: Data, watch: list[Action]) -> Data:
    """A new `watch` stands under the label."""
    changed, order = _with(entry, "watch", _spelt(watch, entry.get("watch"))), list(entry)
    if watch and "watch" not in entry:
        order.insert(order.index("label") + 1, "watch")
    return {key: changed[key] for key in order if key in changed}
