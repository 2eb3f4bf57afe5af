"""Whether any reply that an arm can produce would match a pattern, as far as options and contracts tell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tabia.actions import Action, has_values, matches, same
from tabia.files.arms import Arm
from tabia.files.contract import Term
from tabia.files.eval_file import WATCHED
from tabia.files.positions import Position, as_patterns

ACCURACY = "accuracy"
CODES = {WATCHED: "unmatched-watch", ACCURACY: "unmatched-answer"}
"""The measures that match patterns, each with its finding in `tabia lint`, by which an arm can waive it."""

_FORCED = ("schema", "tool")
_OPEN_ENDED = ("$ref", "allOf", "anyOf", "oneOf", "patternProperties", "additionalProperties")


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

    @property
    def reachable(self) -> int:
        return sum(obstacle is None for obstacle in self.obstacles)

    @property
    def never(self) -> bool:
        return bool(self.patterns) and not self.reachable

    @property
    def why(self) -> str:
        return "; ".join(dict.fromkeys(filter(None, self.obstacles)))


def patterns_of(position: Position, measure: str) -> list[Action]:
    return list(position.watch) if measure == WATCHED else as_patterns(position.hidden.get("answer", []))


def reach(arm: Arm, position: Position, measure: str) -> Reach:
    patterns, options = patterns_of(position, measure), position.options
    # Without options a contract says what is legal. With them it matters only where it is forced on the model.
    binding = bool(patterns) and not arm.parser and (options is None or arm.file.reply.mode in _FORCED)
    contract = dict(arm.contract_for(position)) if binding else {}
    obstacles = [_obstacle(pattern, arm, contract, position) for pattern in patterns]
    always = bool(options) and all(matches(option.action, patterns) for option in options or ())
    return Reach(patterns, obstacles, bool(contract or options), always)


def _obstacle(pattern: Action, arm: Arm, contract: dict[str, Term], position: Position) -> str | None:
    words = arm.file.reply.no_call
    if position.options is not None:
        actions = [option.action for option in position.options if has_values(option.action, pattern)]
        if not actions:
            return "no option matches it"
        found = [
            None if action == words else _against(action, contract, arm, listed=True) for action in actions
        ]
        return None if None in found else found[0]
    return None if words and has_values(words, pattern) else _against(pattern, contract, arm, listed=False)


def _against(pattern: Action, contract: dict[str, Term], arm: Arm, *, listed: bool) -> str | None:
    """`listed` is true of an option's action, which keeps the contract's constants."""
    kinds = [kind for kind in contract if same(kind, pattern.get("type", kind))]
    if not contract or not kinds:
        return f"its contract has no action {pattern.get('type')!r}" if contract else None
    # An action with no parameters has no arguments where its form is forced. Elsewhere a prompt may describe some.
    found, bare = [], dict[str, Any](properties={}) if arm.file.reply.mode in _FORCED else {}
    for kind in kinds:
        term = contract[kind]
        asked = {"type" if key == "type_" else key: value for key, value in pattern.items() if key != "type"}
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
    if allowed is not None and not any(has_values(one, value) for one in allowed):
        yield f"{place} cannot be {value!r} in its contract"
    if type(value) in (int, float) and not schema.get("minimum", value) <= value <= schema.get(
        "maximum", value
    ):
        yield f"{place} cannot be {value!r} in its contract"
    if isinstance(value, dict) and "properties" in schema:
        for key, inner in value.items():
            if key in schema["properties"]:
                yield from _misfits(inner, schema["properties"][key], f"{place}.{key}")
            elif not any(schema.get(keyword) for keyword in _OPEN_ENDED):
                yield f"{place} has no argument {key!r} in its contract"
    elif isinstance(value, dict) and schema.get("type") in (
        "array",
        "string",
        "number",
        "integer",
        "boolean",
    ):
        yield f"{place} is no object in its contract"
