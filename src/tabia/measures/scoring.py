"""The score that each measure gives one reply."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, Protocol, TypeVar

from tabia.actions import RESPOND, Action, has_values, same, without_nulls
from tabia.data import Data
from tabia.files.eval_file import MEASURE_NAMES, WATCHED, MeasureEntry
from tabia.files.templates import Expression, TemplateError, as_number, as_truth
from tabia.measures.measure import NO_ANSWER, NOT_APPLICABLE, Gap, Score
from tabia.measures.sample import Sample
from tabia.replies.reading import Reading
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


def _is_same_call(action: Action, logged: Action) -> bool:
    return same(without_nulls(action), without_nulls(logged))


Scoring = Callable[[Sample], Score]


def _of_action(sample: Sample, holds: bool) -> Score:
    return NO_ANSWER if sample.reading.action is None else Score(holds)


def _watched(sample: Sample) -> Score:
    return _of_action(sample, bool(sample.watched)) if sample.position.watch else NOT_APPLICABLE


def _accuracy(sample: Sample) -> Score:
    position, reading = sample.position, sample.reading
    if position.answers is None:
        return NOT_APPLICABLE
    fits = has_values if "answer" in position.hidden else _fits_call

    def is_answer(action: Action, ways: Sequence[Action]) -> bool:
        return any(fits(action, way) for way in ways)

    right = reading.outcome == "legal" and _pair_off(reading.actions, position.answers, is_answer)
    return _of_action(sample, right)


def _as_recorded(agree: Callable[[Action, Action], bool]) -> Scoring:
    def score(sample: Sample) -> Score:
        recorded, first = sample.position.recorded, sample.steps[0].reading
        if not recorded:
            return NOT_APPLICABLE
        made = [*first.lookups, *first.actions]
        if not made or sample.lacks:
            return NO_ANSWER
        # A log has one name for a reply in words, and an arm may have another.
        in_words = made == [sample.cell.arm.file.reply.no_call] and not first.calls and recorded == [RESPOND]
        return Score(first.outcome != "illegal" and (in_words or _pair_off(made, recorded, agree)))

    return score


def _first_option(sample: Sample) -> Score:
    shown = sample.cell.arm.shown(sample.position, sample.index)
    return _of_action(sample, sample.reading.option is shown[0]) if shown else NOT_APPLICABLE


def _of_reply(amount: Callable[[Reading, Record], float | None]) -> Scoring:
    def score(sample: Sample) -> Score:
        if (record := sample.record) is None:
            return NO_ANSWER
        found = amount(sample.reading, record)
        return Score(None, Gap.FAULT, "the ledger does not say") if found is None else Score(found)

    return score


def _calls(sample: Sample) -> Score:
    return NO_ANSWER if sample.lacks else Score(sum(len(step.reading.calls) for step in sample.steps))


_BUILT_IN: Mapping[str, Scoring] = {
    WATCHED: _watched,
    "accuracy": _accuracy,
    "as_recorded": _as_recorded(_is_same_call),
    "as_recorded_type": _as_recorded(lambda action, logged: action["type"] == logged["type"]),
    "first_option": _first_option,
    "off_contract": lambda sample: _of_action(sample, sample.reading.off_contract),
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


class Seen(Protocol):
    """What an eval's own measure needs of a sample, which may be a table's row."""

    @property
    def reading(self) -> Reading: ...
    @property
    def names(self) -> Data: ...
    @property
    def names_beforehand(self) -> Data: ...


S = TypeVar("S", bound=Seen)


class Own(ABC, Generic[S]):
    """A measure that an eval defines."""

    def __init__(self, entry: MeasureEntry) -> None:
        self._entry = entry
        self._when = Expression(entry.when, MEASURE_NAMES) if entry.when else None
        self._sees_one_call = entry.reads("action") and not entry.reads("actions")

    def __call__(self, sample: S) -> Score:
        if self._sees_one_call and sample.reading.actions[1:]:
            return Score(
                None, Gap.FAULT, "the reply makes several calls and 'action' is only one; ask about 'actions'"
            )
        try:
            return self._unasked(sample) or self._score(sample)
        except TemplateError as error:
            return Score(None, Gap.FAULT, str(error))

    @abstractmethod
    def _score(self, sample: S) -> Score: ...

    def _unasked(self, sample: S) -> Score | None:
        """The score of a sample that the question is not put to."""
        entry, outcome = self._entry, sample.reading.outcome
        judges_illegal = entry.value is None and entry.otherwise is None
        if outcome != "legal" and not (outcome == "illegal" and judges_illegal):
            if not self._may_apply(sample):
                return NOT_APPLICABLE
            return NO_ANSWER if outcome == "failed" or entry.otherwise is None else Score(entry.otherwise)
        return None if self._when is None or self._when.holds(sample.names) else NOT_APPLICABLE

    def _may_apply(self, sample: S) -> bool:
        """Only what `when` asks of the position can rule out a sample that has no action to ask about."""
        try:
            return self._when is None or self._when.holds(sample.names_beforehand)
        except TemplateError:
            return True


class Computed(Own[Seen]):
    """One with `is` or `value`."""

    def __init__(self, entry: MeasureEntry) -> None:
        super().__init__(entry)
        self._expression = Expression(entry.source, MEASURE_NAMES)

    def _score(self, sample: Seen) -> Score:
        given = self._expression(sample.names)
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
    return Computed(own[name]) if name in own else _BUILT_IN[name]
