"""Actions, the options that offer them, and the patterns that match them."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from tabia.data import Data, Strict
from tabia.text import quoted

Action = Data
"""What a player does: a `type` and its arguments, such as `{"type": "bid", "count": 3, "face": 5}`."""

RESPOND: Action = {"type": "respond"}
"""What a log calls a reply in words."""

ANSWER = "answer"
"""The type of a decision that is a JSON object in place of a call."""

LONGEST_NUMBER = 8
"""Digits. A longer number may be a card's or a telephone's, and is quoted like free text."""

_NAME = re.compile(r"(?!.*\d{4})[A-Za-z_][\w.-]{0,63}")
NUMERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")


def _typed(action: Action) -> Action:
    if not isinstance(action.get("type"), str):
        raise ValueError("an action needs a 'type' that is text, such as {type: fold}")
    return action


TypedAction = Annotated[Action, AfterValidator(_typed)]


class Option(Strict):
    """One legal action, with what an arm may print about it."""

    action: TypedAction
    name: str | None = None
    facts: Data = Field(default_factory=dict)
    aliases: list[str] = Field(default_factory=list)
    """Other names by which a reply may call it. No arm sees them."""

    @property
    def names(self) -> list[str]:
        """Its name and aliases, each as it would stand on one line."""
        lines = (" ".join(name.split()) for name in (self.name or "", *self.aliases))
        return list(dict.fromkeys(filter(None, lines)))

    @property
    def aliased_actions(self) -> list[Action]:
        """Its action with each alias in place of an argument that is its name."""
        keys = [key for key, value in arguments_of(self.action).items() if self.name and value == self.name]
        return [self.action | {key: alias} for key in keys for alias in self.aliases]


def options_by_name(options: Iterable[Option]) -> dict[str, list[Option]]:
    """The options that each name or alias stands for."""
    named: dict[str, list[Option]] = {}
    for option in options:
        for name in option.names:
            named.setdefault(name, []).append(option)
    return named


def same(a: object, b: object) -> bool:
    """Whether two JSON values say the same: `"5"`, `5` and `5.0` do; `true` and `1` do not."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(value, b[key]) for key, value in a.items())
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, bool) or isinstance(b, bool):
        return a is b
    if isinstance(a, str) and isinstance(b, int | float):
        return bool(NUMERAL.fullmatch(a)) and Decimal(a) == Decimal(repr(b))
    if isinstance(b, str) and isinstance(a, int | float):
        return same(b, a)
    return a == b


def has_values(value: object, pattern: object) -> bool:
    """Whether `value` has everything that `pattern` has. Mappings may have more, at any depth."""
    if isinstance(value, dict) and isinstance(pattern, dict):
        return all(key in value and has_values(value[key], wanted) for key, wanted in pattern.items())
    return same(value, pattern)


def matches(action: Action, patterns: Iterable[Action]) -> bool:
    return any(has_values(action, pattern) for pattern in patterns)


def call_action(name: str, arguments: Data) -> Action:
    """The action that a tool call stands for. An argument that is itself called `type` becomes `type_`."""
    return {"type": name, **{"type_" if key == "type" else key: value for key, value in arguments.items()}}


def call_arguments(action: Action) -> Data:
    """The arguments of the call that an action stands for."""
    return {"type" if key == "type_" else key: value for key, value in arguments_of(action).items()}


def arguments_of(action: Action) -> Data:
    return {key: value for key, value in action.items() if key != "type"}


def without_nulls(value: Any) -> Any:
    """Null is how a model leaves out a field that it must write."""
    if isinstance(value, dict):
        return {key: without_nulls(inner) for key, inner in value.items() if inner is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def texts_in(value: object) -> Iterator[str]:
    """Its keys, and the values that are text, at any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from texts_in(inner)


def name_in_words(name: str, vocabulary: Collection[str] = ()) -> str:
    """Of a tool or an argument. A model may have made it up."""
    return name if name in vocabulary or _NAME.fullmatch(name) else quoted(name, 60)


def value_in_words(value: object, vocabulary: Collection[str] = ()) -> str:
    """Text that is not in the vocabulary is free text, and is quoted."""
    if isinstance(value, dict):
        pairs = (
            f"{value_in_words(k, vocabulary)}: {value_in_words(v, vocabulary)}" for k, v in value.items()
        )
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(value_in_words(inner, vocabulary) for inner in value)}]"
    if isinstance(value, str):
        return value if value and value in vocabulary else quoted(value, 80)
    spelt = json.dumps(value)
    return quoted(spelt) if sum(map(str.isdigit, spelt.partition(".")[0])) > LONGEST_NUMBER else spelt


def in_words(action: Action, vocabulary: Collection[str] = ()) -> str:
    """`refund(amount: 20, to: card, reason: “It was late.”)`."""
    arguments = ", ".join(
        f"{name_in_words(key, vocabulary)}: {value_in_words(value, vocabulary)}"
        for key, value in call_arguments(action).items()
    )
    return name_in_words(str(action["type"]), vocabulary) + (f"({arguments})" if arguments else "")
