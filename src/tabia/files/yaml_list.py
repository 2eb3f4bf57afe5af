"""The text of a YAML file whose bulk is one list, cut up so that changing an item takes no reading of the others."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from tabia.data import Data
from tabia.files.yaml_edits import edited, item_spans
from tabia.files.yaml_text import YamlError, parse_yaml


@dataclass(frozen=True)
class ListFile:
    data: Data
    key: str
    """Of the list."""
    pieces: tuple[str, ...]
    """What is before the first item, then each item and what follows it. One piece if it cannot be cut."""

    @classmethod
    def of(cls, text: str, data: Data, key: str) -> Self:
        cuts = [0, *(at for span in item_spans(text, key) for at in span), len(text)]
        return cls(data, key, tuple(text[start:end] for start, end in pairwise(cuts)))

    @property
    def items(self) -> list[Data]:
        return list(self.data[self.key])

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def with_item(self, at: int, item: Data | None) -> Self | None:
        """With that one changed or, by None, removed. Gives None if its text would then read as anything else."""
        items, pieces, own = self.items, list(self.pieces), 2 * at + 1
        items[at : at + 1] = [] if item is None else [item]
        data = self.data | {self.key: items}
        if len(pieces) == 1:
            pieces = [edited(self.text, self.data, data)]
            return replace(self, data=data, pieces=tuple(pieces)) if _read(pieces) == data else None
        if item is None:
            pieces[own - 1 : own + 2] = [pieces[own - 1] + pieces[own + 1]]
        else:
            pieces[own] = edited(pieces[own], [self.items[at]], [item])
        # With its neighbours, since a text under `|` may take in the comment that now follows it.
        first = max(at - 1, 0)
        near = _read([pieces[0], *pieces[2 * first + 1 : own + 2]])
        same = near.get(self.key) == items[first : at + 1]
        return replace(self, data=data, pieces=tuple(pieces)) if same else None


def _read(pieces: list[str]) -> Data:
    try:
        return dict(parse_yaml("".join(pieces).encode()))
    except YamlError:
        return {}
