"""An arm's `renamed`: from the positions' spelling of tools, arguments and values to the arm's, and back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations
from typing import Any

from pydantic import ConfigDict, Field

from tabia.actions import Action, call_action, call_arguments, in_words, same, texts_in
from tabia.data import Data, Strict
from tabia.errors import suggest
from tabia.files.contract import Contract, Term
from tabia.files.reshaping import BRANCHES, Path, Rule, either, nested

Place = tuple[str, ...]
"""A tool's name, then maybe an argument's, then those of the fields inside that. A list adds no step."""


def place_of(key: str) -> Place:
    return tuple(step.replace("\\.", ".") for step in re.split(r"(?<!\\)\.", key))


def key_of(place: Place) -> str:
    return ".".join(step.replace(".", "\\.") for step in place)


def schemas_in(contract: Contract) -> Iterator[tuple[Place, Data]]:
    """Each action's schema, and that of each argument which it lists."""

    def inside(schema: Any, place: Place) -> Iterator[tuple[Place, Data]]:
        if isinstance(schema, dict):
            for name, inner in schema.get("properties", {}).items():
                yield (*place, name), inner if isinstance(inner, dict) else {}
                yield from inside(inner, (*place, name))
            for inner in [schema.get("items"), *(one for key in BRANCHES for one in schema.get(key, []))]:
                yield from inside(inner, place)

    for kind, term in contract.items():
        yield (kind,), term.parameters or {"type": "object"}
        yield from inside(term.parameters, (kind,))


def places_in(contract: Contract) -> list[Place]:
    return [place for place, _ in schemas_in(contract)]


def _places_of(value: Any, place: Place) -> Iterator[Place]:
    yield place
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _places_of(inner, (*place, key))
    elif isinstance(value, list):
        for inner in value:
            yield from _places_of(inner, place)


def places_of(action: Action) -> Iterator[Place]:
    return _places_of(call_arguments(action), (action["type"],))


class Change(Strict):
    """What becomes of a tool, or of an argument."""

    model_config = ConfigDict(serialize_by_alias=True)

    tool: str | None = None
    """The tool that it becomes."""
    adds: Data = Field(default_factory=dict, alias="with")
    """Arguments that the new tool is always given for it."""
    when: Data = Field(default_factory=dict)
    """The arguments of those calls that become this tool."""
    to: str | None = None
    """An argument's new place in the call, such as `filter.status`."""
    values: dict[str | int | bool, str | int | float | bool] = Field(default_factory=dict)
    """An argument's old values, each with its new one."""


Step = dict[str, str | Change | list[Change]]
"""One change of a schema. All of it is made at once, so two names may swap. What it does not name stays as it is."""


def _rules_of(step: Step) -> list[Rule]:
    """Raises ValueError."""
    rules, places = [], {place_of(key): entry for key, entry in step.items()}
    for tool in dict.fromkeys(place[0] for place in places):
        moved, entry = Rule(tool, tool), places.get((tool,), tool)
        for place in sorted((one for one in places if one[0] == tool and one[1:]), key=len):
            moved = _with_argument(moved, place, places[place])
        changes = [Change(tool=entry)] if isinstance(entry, str) else entry
        for change in changes if isinstance(changes, list) else [changes]:
            if change.to or change.values or "" in (tool, change.tool):
                raise ValueError(f"{tool!r}: write 'tool: new_name', or give it 'tool', 'with' and 'when'")
            rules.append(replace(moved, target=change.tool or tool, when=change.when, adds=change.adds))
    return rules


def _with_argument(rule: Rule, place: Place, entry: str | Change | list[Change]) -> Rule:
    old = place[1:]
    if isinstance(entry, str):
        new, values = (*rule.path(old[:-1]), entry), []
    elif isinstance(entry, Change) and not (entry.tool or entry.adds or entry.when):
        new, values = place_of(entry.to) if entry.to else rule.path(old), list(entry.values.items())
    else:
        new, values = ("",), []
    if not all([*place, *new]):
        raise ValueError(
            f"{key_of(place)!r}: write 'tool: new_name' or 'tool.argument: new_name', or give it 'to' and 'values'"
        )
    return replace(
        rule, moves={**rule.moves, old: new}, values={**rule.values, **({old: values} if values else {})}
    )


def _confused(rules: Sequence[Rule]) -> Iterator[tuple[Action, Action]]:
    """Pairs of calls that would be spelt alike."""

    def call(rule: Rule, path: Path = (), value: object = 1) -> Action:
        arguments = nested(path, value) if path else {}
        return call_action(rule.source, rule.when | arguments)

    for first, second in combinations(rules, 2):
        apart = any(
            not same(first.adds[key], second.adds[key]) for key in first.adds.keys() & second.adds.keys()
        )
        if first.target == second.target and not apart:
            yield call(first), call(second)
    for rule in rules:
        for one, other in combinations(rule.moves, 2):
            if rule.moves[one] == rule.moves[other]:
                yield call(rule, one), call(rule, other)
        for path, pairs in rule.values.items():
            for (old, new), (other_old, other_new) in combinations(pairs, 2):
                if same(new, other_new):
                    yield call(rule, path, old), call(rule, path, other_old)


def both(first: Action, second: Action) -> str:
    """The two calls of a refusal. They hold nothing but a schema's own words."""
    return " and ".join(in_words(call, set(texts_in(call))) for call in (first, second))


@dataclass(frozen=True)
class Renaming:
    steps: Sequence[Sequence[Rule]] = ()

    @classmethod
    def of(cls, *steps: Step) -> "Renaming":
        """Raises ValueError unless each can be turned back."""
        renaming = cls([_rules_of(step) for step in steps if step])
        for rules in renaming.steps:
            for pair in _confused(rules):
                raise ValueError(f"{both(*pair)} would be spelt alike, so this cannot be turned back")
            for pair in _confused([rule.back for rule in rules]):
                raise ValueError(f"one call would become both {both(*pair)}; give each its own 'when'")
        return renaming

    @cached_property
    def back(self) -> "Renaming":
        return Renaming([[rule.back for rule in rules] for rules in reversed(self.steps)])

    def __bool__(self) -> bool:
        return bool(self.steps)

    def action(self, action: Action) -> Action:
        for rules in self.steps:
            arguments = call_arguments(action)
            if rule := next((one for one in rules if one.holds_for(action["type"], arguments)), None):
                action = call_action(rule.target, rule.arguments(arguments))
        return action

    def place(self, place: Place) -> Place:
        """Of a tool that is split, by the first part."""
        for rules in self.steps:
            if rule := next((one for one in rules if one.source == place[0]), None):
                place = rule.target, *rule.path(place[1:])
        return place

    def contract(self, contract: Contract) -> Contract:
        return reduce(_reshaped, self.steps, contract)

    def is_new_spelling(self, contract: Contract) -> bool:
        places = set(places_in(contract))
        old, new = (sum(place in places for place in side.named) for side in (self, self.back))
        return new > old

    @property
    def named(self) -> list[Place]:
        rules = (rule for step in self.steps for rule in step)
        return [(rule.source, *path) for rule in rules for path in [(), *rule.moves]]

    def check(self, contract: Contract) -> None:
        """Of one step: raises ValueError unless an arm's own contract has all that it leads to."""
        schemas = dict(schemas_in(contract))
        for rule in (rule for step in self.steps for rule in step):
            for old, path in [((), ()), *rule.moves.items(), *(((), (key,)) for key in rule.adds)]:
                new, entry = (rule.target, *path), key_of((rule.source, *old))
                for depth, name in enumerate(new):
                    known = [place[-1] for place in schemas if place[:-1] == new[:depth]]
                    # Of a tool that is split, a part need not keep every argument.
                    if name not in known and known and not (old and rule.when):
                        lacks = f"{key_of(new[:depth])} has no argument" if depth else "this arm has no tool"
                        dot = (
                            "; a dot in a tool's own name is written \\." if rule.moves and not depth else ""
                        )
                        raise ValueError(f"{entry}: {lacks} {name!r}; {suggest(name, known)}{dot}")
            if rule.target in contract and rule.back.schema(schemas[rule.target,]) is None:
                raise ValueError(f"{rule.source}: this arm's {rule.target} does not take {rule.adds}")
        for call in sample_calls(contract):
            if not same(other := self.action(self.back.action(call)), call):
                raise ValueError(
                    f"this arm's {both(call, other)} would be read alike; if the first is another thing now, give "
                    "it a name of its own for the positions, as in 'its_new_name: its_name'"
                )


def _reshaped(contract: Contract, rules: Sequence[Rule]) -> Contract:
    reshaped: dict[str, Term] = {}
    for kind, term in contract.items():
        own = [rule for rule in rules if rule.source == kind]
        # Some of its calls may meet no rule's `when`.
        calls = map(call_arguments, sample_calls({kind: term}))
        if not own or any(not any(rule.holds_for(kind, call) for rule in own) for call in calls):
            own.append(Rule(kind, kind))
        for rule in own:
            if (schema := rule.schema(term.parameters or {})) is not None:
                known = reshaped.get(rule.target)
                schema = either(known.parameters or {}, schema) if known else schema
                reshaped[rule.target] = (known or term).model_copy(update={"parameters": schema or None})
    return reshaped


def sample_calls(contract: Contract) -> Iterator[Action]:
    """A call with each argument, and with each value that a schema lists. Required choices take their first."""
    schemas = dict(schemas_in(contract))
    for (tool, *path), schema in schemas.items():
        top = schemas[tool,]
        choices = {
            key: one for key, one in top.get("properties", {}).items() if key in top.get("required", ())
        }
        usual = {
            key: one["enum"][0] for key, one in choices.items() if isinstance(one, dict) and one.get("enum")
        }
        if not path:
            yield call_action(tool, usual)
        elif not any(place[:-1] == (tool, *path) for place in schemas):
            for value in schema.get("enum") or ["…"]:
                yield call_action(tool, usual | nested(tuple(path), value))


def built_on(accepted: Sequence[Step], own: Mapping[str, Any]) -> Data:
    """A candidate's keys, given the accepted agent's steps: an entry that one of them has is no new step."""
    before = [{key: own.get(key, entry) for key, entry in step.items()} for step in accepted]
    return {
        "renamed_before": before,
        "renamed": {key: own[key] for key in own if not any(key in one for one in before)},
    }
