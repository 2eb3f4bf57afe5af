"""Two sides of a change that different versions of one model answered. Their difference is not the edit's."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from tabia.sampling.cells import Cell
from tabia.sampling.ledger import Ledger

_SERVED_BY = re.compile(
    r"(?P<name>.*?)(?P<template> with its own tool template)?(?: in (?P<numbers>b?float\d+))?(?: via .*)?",
    re.DOTALL,
)


class Version(NamedTuple):
    """A router's host is no part of it. What is None was not stated, or played no part, and matches anything."""

    name: str
    numbers: str | None
    own_tool_template: bool | None

    @classmethod
    def of(cls, served_by: str, *, with_tools: bool) -> "Version":
        parts = _SERVED_BY.fullmatch(served_by)
        assert parts
        return cls(parts["name"], parts["numbers"], bool(parts["template"]) if with_tools else None)

    def is_among(self, others: Collection["Version"]) -> bool:
        return any(
            all(None in pair or pair[0] == pair[1] for pair in zip(self, one, strict=True)) for one in others
        )

    def __str__(self) -> str:
        template = " with its own tool template" if self.own_tool_template else ""
        return f"{self.name}{template}{f' in {self.numbers}' if self.numbers else ''}"


def alike(first: Collection[Version], second: Collection[Version]) -> bool:
    return all(one.is_among(second) for one in first) and all(one.is_among(first) for one in second)


class _Answer(NamedTuple):
    time: datetime
    version: Version
    cell: Cell


@dataclass(frozen=True)
class Drift:
    stale: Sequence[Cell]
    """Those of the side that was sampled first which are to be drawn again."""
    old: Version
    new: Version

    def __str__(self) -> str:
        whose = f"{self.stale[0].model.name} under {self.stale[0].arm.name}"
        return f"the samples of {whose} came from {self.old}, and later ones from {self.new}"


def drift_between(baseline: Mapping[Cell, int], arm: Mapping[Cell, int], ledger: Ledger) -> Drift | None:
    """Each side has its cells, of one model, with their numbers of samples. The ledger alone decides it."""
    # Samples that both sides have cannot make them differ.
    shared = {cell.draw(0).key for cell in baseline} & {cell.draw(0).key for cell in arm}
    sides = [sorted(_answers(side, shared, ledger), key=lambda one: one.time) for side in (baseline, arm)]
    if not all(sides):
        return None
    kept, later = sorted(sides, key=lambda side: side[0].time)
    before, after = ({one.version for one in side} for side in (kept, later))
    if alike(before, after):
        return None
    new = max(kept[-1], later[-1], key=lambda one: one.time).version
    for side in kept, later:
        if stale := [one for one in side if not one.version.is_among([new])]:
            return Drift(list(dict.fromkeys(one.cell for one in stale)), stale[0].version, new)
    return None


def _answers(side: Mapping[Cell, int], shared: Collection[str], ledger: Ledger) -> Iterator[_Answer]:
    for cell, count in side.items():
        if cell.draw(0).key in shared:
            continue
        for draw in map(cell.draw, range(count)):
            if (record := ledger.get(draw.key)) and record.reply and record.served_by:
                version = Version.of(record.served_by, with_tools=bool(draw.request.tools))
                yield _Answer(record.time, version, cell)
