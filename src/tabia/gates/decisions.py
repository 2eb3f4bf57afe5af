"""What a decision is: the calls of a reply with the arguments that matter, or "words"."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import Any

from tabia.actions import ANSWER, NUMERAL, RESPOND, Action, call_action, call_arguments, in_words, same
from tabia.data import Data, canonical_json
from tabia.files.arms import Arm
from tabia.files.contract import Term, vocabulary_of
from tabia.files.eval_file import DecisionRules
from tabia.files.positions import Position
from tabia.files.renaming import Place, key_of, place_of, schemas_in
from tabia.measures.sample import Made
from tabia.stats.decisions import Decision

WORDS = "words"
_ANY_TEXT = {"": "text"}
"""Stands for a text that the accepted agent does not repeat."""


def _schemas(arm: Arm, position: Position) -> dict[Place, Data]:
    """In the positions' names."""
    contract = dict(arm.contract_as_logged(position))
    form = arm.file.reply.response_format or position.settings.get("response_format") or {}
    if schema := (form.get("json_schema") or {}).get("schema"):
        contract.setdefault(ANSWER, Term.model_construct(parameters=schema))
    return dict(schemas_in(contract))


class Decider:
    """At one position, for a baseline and an arm: sides 0 and 1."""

    def __init__(self, rules: DecisionRules, arms: tuple[Arm, Arm], position: Position) -> None:
        self._arms, self._reads, self._listed = arms, rules.reads, position.options is not None
        self._schemas = before, after = [_schemas(arm, position) for arm in arms]
        self._removed = {place for place in before.keys() - after.keys() if place[:-1] in after}
        self.added = {place for place in after.keys() - before.keys() if place[:-1] in before}
        self._wording = set(map(place_of, rules.wording)) - self._removed

    def labelled(self, sides: Sequence[Sequence[Made]], settled: int) -> list[list[Decision | None]]:
        """A text matters if the baseline's first `settled` samples have it twice."""
        plain = [[self.plain(made, side) for made in samples] for side, samples in enumerate(sides)]
        texts = Counter(
            text for calls in plain[0][:settled] for text in {t for call in calls for t in texts_of(call)}
        )
        repeated = {text for text, count in texts.items() if count > 1}
        return [
            [self._decision(made, calls, repeated) for made, calls in zip(samples, own, strict=True)]
            for samples, own in zip(sides, plain, strict=True)
        ]

    def plain(self, made: Made, side: int) -> list[Action]:
        """Its calls, with defaults spelt out. The arm's lack what its tools no longer take, even if it is written."""
        no_call = self._arms[side].file.reply.no_call
        return [
            RESPOND
            if call == no_call
            else call_action(call["type"], self._plain(call_arguments(call), (call["type"],), side))
            for call in made.actions
        ]

    def _plain(self, value: Any, place: Place, side: int) -> Any:
        if isinstance(value, list):
            return [self._plain(inner, place, side) for inner in value]
        if not isinstance(value, dict):
            return value
        defaults = {
            at[-1]: schema.get("default") for at, schema in self._schemas[side].items() if at[:-1] == place
        }
        given = defaults | {key: inner for key, inner in value.items() if inner is not None}
        return {
            key: self._plain(inner, at, side)
            for key, inner in given.items()
            if inner is not None
            and (at := (*place, key)) not in self.added
            and not (at in self._wording and self._is_free_text(inner, at))
            and not (at in self._removed and (side or inner == defaults.get(key)))
        }

    def _is_free_text(self, value: Any, place: Place) -> bool:
        if isinstance(value, list):
            return all(self._is_free_text(inner, place) for inner in value)
        return isinstance(value, str) and not any(
            value in vocabulary_of(side.get(place)) for side in self._schemas
        )

    def _decision(
        self, made: Made, calls: Sequence[Action], repeated: Collection[tuple[Place, str]]
    ) -> Decision | None:
        if made.outcome == "failed":
            return None
        spelt = [
            (call["type"], canonical_json(self._comparable(call_arguments(call), (call["type"],), repeated)))
            for call in calls
        ]
        acts = (call for call in spelt if call[0] not in (*self._reads, RESPOND["type"]))
        return Decision((made.outcome, *sorted(spelt)), frozenset(acts))

    def _comparable(self, value: Any, place: Place, repeated: Collection[tuple[Place, str]]) -> Any:
        if isinstance(value, dict):
            return {key: self._comparable(inner, (*place, key), repeated) for key, inner in value.items()}
        if isinstance(value, list):
            return [self._comparable(inner, place, repeated) for inner in value]
        if type(value) in (int, float) or (isinstance(value, str) and NUMERAL.fullmatch(value)):
            return format(Decimal(str(value)).normalize(), "f") if len(str(value)) < 25 else str(value)
        is_new_text = not self._listed and self._is_free_text(value, place) and (place, value) not in repeated
        return _ANY_TEXT if is_new_text else value

    def told(self, before: Made, after: Made, vocabulary: Collection[str]) -> tuple[str, str, list[str]]:
        """The two in words, and the arguments in which they differ. Where they call alike, only those are spelt."""
        old, new = (
            sorted(self.plain(made, side), key=lambda call: str(call["type"]))
            for side, made in enumerate((before, after))
        )
        differing: list[Place] = []
        if [call["type"] for call in old] == [call["type"] for call in new]:
            for was, now in zip(old, new, strict=True):
                differing += [(was["type"], key) for key in was | now if not same(was.get(key), now.get(key))]

        def words(made: Made, calls: Sequence[Action]) -> str:
            shown = (
                {
                    key: value
                    for key, value in call.items()
                    if key == "type" or (call["type"], key) in differing
                }
                for call in calls
            )
            said = " + ".join(WORDS if call == RESPOND else in_words(call, vocabulary) for call in shown)
            return said if made.outcome == "legal" else f"{said} ({made.outcome})".strip()

        return words(before, old), words(after, new), [key_of(place[1:]) for place in differing]


def texts_of(value: Any, place: Place = ()) -> Iterator[tuple[Place, str]]:
    """Each text in an action, with its place."""
    if not place:
        yield from texts_of(call_arguments(value), (value["type"],))
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from texts_of(inner, (*place, key))
    elif isinstance(value, list):
        for inner in value:
            yield from texts_of(inner, place)
    elif isinstance(value, str):
        yield place, value
