"""Whether any reply that an arm can produce would match a pattern, as far as options and contracts tell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tabia.actions import (
    RESPOND,
    Action,
    call_arguments,
    has_values,
    in_words,
    matches,
    options_by_name,
    same,
    value_in_words,
    without_nulls,
)
from tabia.files.arms import Arm
from tabia.files.contract import Term
from tabia.files.eval_file import WATCHED
from tabia.files.positions import Position

ACCURACY, AS_RECORDED = "accuracy", "as_recorded"
CODES = {WATCHED: "unmatched-watch", ACCURACY: "unmatched-answer"}
"""The measures that match patterns, each with its finding in `tabia lint`, by which an arm can waive it."""

_NAMELESS = "a line names an option, and that one has no name or alias of its own"
_OPEN_ENDED = ("$ref", "allOf", "anyOf", "oneOf", "patternProperties", "additionalProperties")
_NO_OBJECTS = ("array", "string", "number", "integer", "boolean")


@dataclass(frozen=True)
class Reach:
    """Of one measure's patterns, at one position and under one arm."""

    patterns: Sequence[Action]
    obstacles: Sequence[str | None]
    """For each pattern, why nothing would match it."""
    known: bool
    """False where there are neither options nor a contract that Tabia reads replies by."""
    always: bool
    """Whether every option matches."""
    never: bool
    """Whether no reply would do: one that has to make several calls needs a pattern for each."""

    @property
    def reachable(self) -> int:
        return sum(obstacle is None for obstacle in self.obstacles)

    @property
    def why(self) -> str:
        return "; ".join(dict.fromkeys(filter(None, self.obstacles)))


def _wanted(position: Position, measure: str) -> list[list[Action]]:
    """For each action that a reply has to have, the patterns that it may match."""
    if measure == WATCHED:
        return [list(position.watch)] if position.watch else []
    if measure == AS_RECORDED:
        return [[without_nulls(action)] for action in position.recorded]
    if "answer" in position.hidden:
        return list(filter(None, position.answers or []))
    return [list(map(without_nulls, ways)) for ways in position.answers or []]


def patterns_of(position: Position, measure: str) -> list[Action]:
    return [pattern for ways in _wanted(position, measure) for pattern in ways]


def reach(arm: Arm, position: Position, measure: str) -> Reach:
    wanted, patterns, options = _wanted(position, measure), patterns_of(position, measure), position.options
    # Without options a contract says what is legal. With them it matters only where it is forced on the model.
    binding = bool(patterns) and not arm.parser and (options is None or arm.file.reply.is_forced)
    contract = dict(arm.contract_as_logged(position)) if binding else {}

    def is_new(pattern: Action) -> bool:
        return not has_values(arm.renaming.back.action(arm.renaming.action(pattern)), pattern)

    def obstacle(pattern: Action) -> str | None:
        if measure == AS_RECORDED and pattern == RESPOND and arm.file.reply.no_call:
            return None
        if wanted[1:] and arm.file.reply.calls == "one":
            return "it takes several calls, and the arm lacks 'calls: many'"
        if "type" in pattern and measure != AS_RECORDED and arm.looks_up(pattern):
            return f"{pattern['type']} is one of its lookups, which are no decision"
        if isinstance(pattern.get("type"), str) and arm.renaming and is_new(pattern):
            return f"{in_words(pattern)} has the arm's new name, and patterns keep the positions' old one"
        return _obstacle(pattern, arm, contract, position)

    obstacles = [list(map(obstacle, ways)) for ways in wanted]
    always = bool(options) and all(matches(option.action, patterns) for option in options or ())
    flat = [one for ways in obstacles for one in ways]
    return Reach(patterns, flat, bool(contract or options), always, never=any(map(all, obstacles)))


def _obstacle(pattern: Action, arm: Arm, contract: dict[str, Term], position: Position) -> str | None:
    words = arm.file.reply.no_call
    if position.options is not None:
        matching = [option for option in position.options if has_values(option.action, pattern)]
        if not matching:
            return "no option matches it"
        if arm.file.reply.mode == "line" and not arm.parser:
            nameable = (named[0] for named in options_by_name(position.options).values() if len(named) == 1)
            return None if any(option in matching for option in nameable) else _NAMELESS
        actions = [action for option in matching for action in (option.action, *option.aliased_actions)]
        found = [
            None if action == words else _against(action, contract, arm, listed=True) for action in actions
        ]
        return None if None in found else found[0]
    return None if words and has_values(words, pattern) else _against(pattern, contract, arm, listed=False)


def _against(pattern: Action, contract: dict[str, Term], arm: Arm, *, listed: bool) -> str | None:
    """`listed` is true of an option's action, which keeps the contract's constants."""
    decisions = [kind for kind in contract if not arm.looks_up({"type": kind})]
    kinds = [kind for kind in contract if same(kind, pattern["type"])] if "type" in pattern else decisions
    if not contract:
        return None
    if not kinds:
        return f"its contract has no action {pattern.get('type')!r}"
    # An action with no parameters has no arguments where its form is forced. Elsewhere a prompt may describe some.
    found, bare = [], dict[str, Any](properties={}) if arm.file.reply.is_forced else {}
    for kind in kinds:
        term = contract[kind]
        asked = call_arguments(pattern)
        if not listed and (fixed := sorted(asked.keys() & term.constants.keys())):
            found.append(f"{kind}.{fixed[0]} is a constant, which is no part of the action")
        else:
            asked = {key: value for key, value in asked.items() if key not in term.constants}
            found.append(next(_misfits(asked, term.parameters or bare, kind), ""))
    return found[0] if all(found) else None


def _misfits(value: Any, schema: Any, place: str) -> Iterator[str]:
    """Why the schema asks for nothing that has this value."""
    if not isinstance(schema, dict):
        return
    allowed = [schema["const"]] if "const" in schema else schema.get("enum")
    unlisted = allowed is not None and not any(has_values(one, value) for one in allowed)
    lowest, highest = schema.get("minimum", value), schema.get("maximum", value)
    if unlisted or (type(value) in (int, float) and not lowest <= value <= highest):
        yield f"{place} cannot be {value_in_words(value)} in its contract"
    if isinstance(value, dict) and "properties" in schema:
        for key, inner in value.items():
            if key in schema["properties"]:
                yield from _misfits(inner, schema["properties"][key], f"{place}.{key}")
            elif not any(schema.get(keyword) for keyword in _OPEN_ENDED):
                yield f"{place} has no argument {key!r} in its contract"
    elif isinstance(value, dict) and schema.get("type") in _NO_OBJECTS:
        yield f"{place} is no object in its contract"
