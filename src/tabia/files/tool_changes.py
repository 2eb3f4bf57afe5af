"""How the tools that two arms offer differ. They are compared in the positions' names, as the measures see them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from tabia.data import Data, canonical_json
from tabia.files.arms import Arm
from tabia.files.contract import spelling
from tabia.files.positions import Position
from tabia.files.renaming import Place, key_of, schemas_in

ChangeKind = Literal["added", "removed", "renamed", "changed", "reworded"]

ALIKE = 0.6
"""Of two names or descriptions: the share that they have in common, if one is to be taken for the other."""


@dataclass(frozen=True)
class ToolChange:
    """Of one tool, or one of its arguments."""

    kind: ChangeKind
    place: Place
    """In the positions' names."""
    old: str = ""
    new: str = ""
    """Of one that is renamed: what the baseline calls it, and what the arm does."""


@dataclass(frozen=True)
class ToolChanges:
    changes: tuple[ToolChange, ...]
    missing: dict[str, str]
    """The entries that the arm's `renamed` seems to lack."""


@dataclass(frozen=True)
class _Offer:
    """A tool or an argument, less the arguments inside it."""

    name: str
    description: str
    rules: str


def tool_changes(baseline: Arm, arm: Arm, positions: Sequence[Position]) -> ToolChanges:
    """At any of the positions. Arms that run code are asked for their tools."""
    changes: dict[ToolChange, None] = {}
    missing: dict[str, str] = {}
    seen: list[object] = []
    for position in positions:
        contracts = baseline.contract_for(position), arm.contract_for(position)
        if contracts in seen[-8:] or not (baseline.offers_tools and arm.offers_tools):
            continue
        seen.append(contracts)
        before, after = _offers(baseline, position), _offers(arm, position)
        changes |= dict.fromkeys(_compare(before, after))
        missing |= _likely_renames(before, after, (), ())
    return ToolChanges(tuple(changes), missing)


def _offers(arm: Arm, position: Position) -> dict[Place, _Offer]:
    words = (arm.file.reply.no_call or {}).get("type")
    contract = {kind: term for kind, term in arm.contract_for(position).items() if kind != words}
    schemas = dict(schemas_in(contract))
    offers = {}
    for place, schema in schemas.items():
        if place[1:]:
            required = place[-1] in _required(schemas[place[:-1]])
            offer = _Offer(
                place[-1], str(schema.get("description", "")), canonical_json([_rules(schema), required])
            )
        else:
            term = contract[place[0]]
            rules = canonical_json([_rules(schema), term.constants, term.strict])
            offer = _Offer(spelling(contract, place[0]), term.description or "", rules)
        offers[arm.renaming.back.place(place)] = offer
    return offers


def _required(schema: Data) -> list[str]:
    items = schema.get("items")
    return _required(items) if isinstance(items, dict) else list(schema.get("required", []))


def _rules(schema: object) -> object:
    if isinstance(schema, list):
        return list(map(_rules, schema))
    if not isinstance(schema, dict):
        return schema
    told_elsewhere = ("description", "title", "properties", "required")
    return {key: _rules(value) for key, value in schema.items() if key not in told_elsewhere}


def _compare(before: dict[Place, _Offer], after: dict[Place, _Offer]) -> Iterator[ToolChange]:
    for place in before | after:
        old, new = before.get(place), after.get(place)
        if old and new:
            if old.name != new.name:
                yield ToolChange("renamed", place, old.name, new.name)
            if old.rules != new.rules:
                yield ToolChange("changed", place)
            if old.description != new.description:
                yield ToolChange("reworded", place)
        elif not place[1:] or (place[:-1] in before and place[:-1] in after):
            yield ToolChange("removed" if old else "added", place)


def _inside(offers: dict[Place, _Offer], parent: Place) -> list[str]:
    return [place[-1] for place in offers if place[:-1] == parent]


def _likely_renames(
    before: dict[Place, _Offer], after: dict[Place, _Offer], old: Place, new: Place
) -> dict[str, str]:
    """Within two places that are taken for the same: a name that went, and one much like it that came."""
    olds, news = _inside(before, old), _inside(after, new)
    gone, come = [name for name in olds if name not in news], [name for name in news if name not in olds]

    def likeness(went: str, came: str) -> float:
        pairs: Iterable[tuple[Sequence[str], Sequence[str]]] = (
            (went, came),
            (before[*old, went].description.split(), after[*new, came].description.split()),
            (_inside(before, (*old, went)), _inside(after, (*new, came))),
        )
        return max(SequenceMatcher(None, a, b).ratio() for a, b in pairs if a and b)

    only_pair = len(gone) == len(come) == 1
    found, pairs = {}, {name: name for name in olds if name in news}
    for alike, went, came in sorted(((likeness(a, b), a, b) for a in gone for b in come), reverse=True):
        if (only_pair or alike >= ALIKE) and went not in pairs and came not in pairs.values():
            pairs[went], found[key_of((*old, went))] = came, after[*new, came].name
    for went, came in pairs.items():
        found |= _likely_renames(before, after, (*old, went), (*new, came))
    return found
