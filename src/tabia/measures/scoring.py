"""The score that each measure gives one reply."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from tabia.actions import RESPOND, Action, Option, has_values, matches, same, without_nulls
from tabia.data import Data
from tabia.files.eval_file import MEASURE_NAMES, WATCHED, MeasureEntry
from tabia.files.positions import Position
from tabia.files.templates import Expression, TemplateError, as_number, as_truth
from tabia.measures.measure import NO_ANSWER, NOT_APPLICABLE, Gap, Score
from tabia.replies.reading import Reading
from tabia.sampling.draw import Draw
from tabia.sampling.ledger import Record
from tabia.text import excerpt

Wanted = TypeVar("Wanted")


def _pair_off(
    actions: Sequence[Action], wanted: Sequence[Wanted], fits: Callable[[Action, Wanted], bool]
) -> bool:
    if len(actions) != len(wanted):
        return False
    if len(actions) == 1:
        return fits(actions[0], wanted[0])
    from scipy.optimize import linear_sum_assignment

    # An action may fit several, so giving each the first that it fits could miss a pairing.
    table = [[fits(action, one) for one in wanted] for action in actions]
    return all(
        table[row][column] for row, column in zip(*linear_sum_assignment(table, maximize=True), strict=True)
    )


def _fits_call(value: object, pattern: object) -> bool:
    """As `has_values`, but a null stands for an argument that is left out."""
    if isinstance(value, dict) and isinstance(pattern, dict):
        return all(_fits_call(value.get(key), wanted) for key, wanted in pattern.items())
    return same(value, pattern)


def are_answers(actions: Sequence[Action], position: Position) -> bool:
    fits = has_values if "answer" in position.hidden else _fits_call
    return _pair_off(
        actions, position.answers or [], lambda action, ways: any(fits(action, way) for way in ways)
    )


def are_same(actions: Sequence[Action], recorded: Sequence[Action]) -> bool:
    return _pair_off(
        actions, recorded, lambda action, other: same(without_nulls(action), without_nulls(other))
    )


def are_same_types(actions: Sequence[Action], recorded: Sequence[Action]) -> bool:
    return _pair_off(actions, recorded, lambda action, other: action["type"] == other["type"])


@dataclass(frozen=True)
class Answer:
    """A sample, with all that a measure may ask about it. One that failed has no record."""

    position: Position
    first: Option | None
    """The option that this sample was shown first."""
    steps: Sequence[Draw]
    record: Record | None
    """Of all its steps together."""
    readings: Sequence[Reading]
    """One for each step."""
    no_call: Action | None
    """What the arm calls a reply in words."""

    @property
    def reading(self) -> Reading:
        """Of the reply that ends it."""
        return self.readings[-1]

    @cached_property
    def names_beforehand(self) -> Data:
        """What an expression can see without the reply."""
        position = self.position
        about = position.visible | {
            "id": position.id,
            "label": position.label,
            "tags": list(position.tags),
            "hidden": position.hidden,
            "source": position.source,
        }
        return about | {"position": about, "prompt": self.steps[0].request.text}

    @cached_property
    def names(self) -> Data:
        reading, watched = self.reading, _watched(self).value
        return self.names_beforehand | {
            "text": reading.text,
            "reasoning": reading.reasoning,
            "trace": reading.trace,
            "reply": reading.parsed,
            "action": reading.action,
            "actions": list(reading.actions),
            "lookups": [call for step in self.readings for call in step.lookups],
            "option": reading.option and dict(reading.option),
            "outcome": reading.outcome,
            WATCHED: None if watched is None else bool(watched),
        }


Scoring = Callable[[Answer], Score]


def _of_action(answer: Answer, holds: bool) -> Score:
    return NO_ANSWER if answer.reading.action is None else Score(holds)


def _watched(answer: Answer) -> Score:
    watch, actions = answer.position.watch, answer.reading.actions
    return _of_action(answer, any(matches(action, watch) for action in actions)) if watch else NOT_APPLICABLE


def _accuracy(answer: Answer) -> Score:
    position, reading = answer.position, answer.reading
    if position.answers is None:
        return NOT_APPLICABLE
    return _of_action(answer, reading.outcome == "legal" and are_answers(reading.actions, position))


def _as_recorded(agree: Callable[[Sequence[Action], Sequence[Action]], bool]) -> Scoring:
    def score(answer: Answer) -> Score:
        recorded, first = answer.position.recorded, answer.readings[0]
        if not recorded:
            return NOT_APPLICABLE
        made = [*first.lookups, *first.actions]
        if not made or answer.record is None:
            return NO_ANSWER
        # A log has one name for a reply in words, and an arm may have another.
        in_words = made == [answer.no_call] and not first.calls and recorded == [RESPOND]
        return Score(first.outcome != "illegal" and (in_words or agree(made, recorded)))

    return score


def _first_option(answer: Answer) -> Score:
    return (
        NOT_APPLICABLE if answer.first is None else _of_action(answer, answer.reading.option is answer.first)
    )


def _of_reply(amount: Callable[[Reading, Record], float | None]) -> Scoring:
    def score(answer: Answer) -> Score:
        if answer.record is None:
            return NO_ANSWER
        found = amount(answer.reading, answer.record)
        return Score(None, Gap.FAULT, "the ledger does not say") if found is None else Score(found)

    return score


def _calls(answer: Answer) -> Score:
    return NO_ANSWER if answer.record is None else Score(sum(len(step.calls) for step in answer.readings))


_BUILT_IN: Mapping[str, Scoring] = {
    WATCHED: _watched,
    "accuracy": _accuracy,
    "as_recorded": _as_recorded(are_same),
    "as_recorded_type": _as_recorded(are_same_types),
    "first_option": _first_option,
    "off_contract": lambda answer: _of_action(answer, answer.reading.off_contract),
    "illegal": _of_reply(lambda reading, _: reading.outcome == "illegal"),
    "unreadable": _of_reply(lambda reading, _: reading.outcome == "unreadable"),
    "truncated": _of_reply(lambda reading, _: reading.outcome == "truncated"),
    "seconds": _of_reply(lambda _, record: record.seconds),
    "input_tokens": _of_reply(lambda _, record: record.input_tokens),
    "output_tokens": _of_reply(lambda _, record: record.output_tokens),
    # What a cache saves depends on the order and number of the calls, which would pass for a change in an arm.
    "cost_usd": _of_reply(
        lambda _, record: None if record.cost_is_bound else record.cost_usd + record.saved_usd
    ),
    "calls": _calls,
}


class Own(ABC):
    """A measure that an eval defines."""

    def __init__(self, entry: MeasureEntry) -> None:
        self._entry = entry
        self._when = Expression(entry.when, MEASURE_NAMES) if entry.when else None
        self._sees_one_call = entry.reads("action") and not entry.reads("actions")

    def __call__(self, answer: Answer) -> Score:
        if self._sees_one_call and answer.reading.actions[1:]:
            return Score(
                None, Gap.FAULT, "the reply makes several calls and 'action' is only one; ask about 'actions'"
            )
        try:
            return self._unasked(answer) or self._score(answer)
        except TemplateError as error:
            return Score(None, Gap.FAULT, str(error))

    @abstractmethod
    def _score(self, answer: Answer) -> Score: ...

    def _unasked(self, answer: Answer) -> Score | None:
        """The score of a sample that the question is not put to."""
        entry, outcome = self._entry, answer.reading.outcome
        judges_illegal = entry.value is None and entry.otherwise is None
        if outcome != "legal" and not (outcome == "illegal" and judges_illegal):
            if not self._may_apply(answer):
                return NOT_APPLICABLE
            return NO_ANSWER if outcome == "failed" or entry.otherwise is None else Score(entry.otherwise)
        return None if self._when is None or self._when.holds(answer.names) else NOT_APPLICABLE

    def _may_apply(self, answer: Answer) -> bool:
        """Only what `when` asks of the position can rule out a sample that has no action to ask about."""
        try:
            return self._when is None or self._when.holds(answer.names_beforehand)
        except TemplateError:
            return True


class _Computed(Own):
    """One with `is` or `value`."""

    def __init__(self, entry: MeasureEntry) -> None:
        super().__init__(entry)
        self._expression = Expression(entry.source, MEASURE_NAMES)

    def _score(self, answer: Answer) -> Score:
        given = self._expression(answer.names)
        if self._entry.value is None:
            return _yes_or_no(given)
        number = as_number(given)
        low, high = self._entry.range or (number, number)
        return Score(min(max(number, low), high))


def _yes_or_no(given: object) -> Score:
    if isinstance(given, float) and not given.is_integer():
        raise TemplateError(
            f"it gives {given!r}, not true or false; for a mean, write 'value' in place of 'is'"
        )
    holds = as_truth(given)
    plain = isinstance(given, str) or given in (0, 1)
    return Score(holds, note="" if plain else excerpt(repr(given), 40))


def scoring_of(name: str, own: Mapping[str, MeasureEntry]) -> Scoring:
    return _Computed(own[name]) if name in own else _BUILT_IN[name]
