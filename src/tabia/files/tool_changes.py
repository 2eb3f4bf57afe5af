"""How the tools that two arms offer differ. They are compared in the positions' names, as the measures see them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tabia.data import Data, canonical_json
from tabia.files.arms import Arm
from tabia.files.positions import Position
from tabia.files.renaming import Place, schemas_in

ChangeKind = Literal["added", "removed", "renamed", "changed", "reworded"]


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
class _Offer:
    """A tool or an argument, less the arguments inside it."""

    name: str
    description: str
    rules: str


def tool_changes(baseline: Arm, arm: Arm, positions: Sequence[Position]) -> list[ToolChange]:
    """At any of the positions. Arms that run code are asked for their tools."""
    changes: dict[ToolChange, None] = {}
    seen: list[object] = []
    for position in positions:
        contracts = baseline.contract_for(position), arm.contract_for(position)
        if contracts in seen[-8:] or not (baseline.offers_tools and arm.offers_tools):
            continue
        seen.append(contracts)
        before, after = _offers(baseline, position), _offers(arm, position)
        changes |= dict.fromkeys(_compare(before, after))
    return list(changes)


def _offers(arm: Arm, position: Position) -> dict[Place, _Offer]:
    words = (arm.file.reply.no_call or {}).get("type")
    contract = {kind: term for kind, term in arm.contract_as_logged(position).items() if kind != words}
    schemas = dict(schemas_in(contract))
    offers = {}
    for place, schema in schemas.items():
        name = arm.renaming.place(place)[-1]
        if place[1:]:
            required = place[-1] in _required(schemas[place[:-1]])
            offer = _Offer(
                name, str(schema.get("description", "")), canonical_json([_rules(schema), required])
            )
        else:
            term = contract[place[0]]
            rules = canonical_json([_rules(schema), term.constants, term.strict])
            offer = _Offer(term.name or name, term.description or "", rules)
        offers[place] = offer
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
