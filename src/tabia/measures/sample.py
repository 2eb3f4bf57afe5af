"""One sample: its steps, as the ledger has them, and what each reply says.

Most have one step. A reply that only looks something up is answered, and leads to another. Each step is an ordinary
draw, whose request holds the steps before it, so the ledger, the budget and the queues know nothing of lookups.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from tabia.actions import Action, matches
from tabia.data import Data
from tabia.files.eval_file import WATCHED
from tabia.files.positions import Position
from tabia.replies.lookups import Unanswered
from tabia.replies.reading import Reading, decided, read
from tabia.sampling.cells import Cell, Draw
from tabia.sampling.ledger import Ledger, Record

NOT_ASKED = "not asked"


class Step(NamedTuple):
    draw: Draw
    record: Record | None
    reading: Reading


class Made(NamedTuple):
    """What a sample decided."""

    outcome: str
    actions: Sequence[Action]
    lookups: Sequence[Action] = ()
    """The calls that were answered on the way."""
    reason: str = ""
    """Why it is not legal."""


@dataclass(frozen=True)
class Sample:
    cell: Cell
    index: int
    steps: tuple[Step, ...]
    """The last one ends the sample, or has no reply yet."""

    @classmethod
    def read(cls, cell: Cell, index: int, ledger: Ledger) -> "Sample":
        return cls(cell, index, _follow(cell, cell.draw(index), ledger))

    def resumed(self, ledger: Ledger) -> "Sample":
        """With what the ledger has gained since. No reply is read again."""
        if not self.lacks:
            return self
        return Sample(self.cell, self.index, self.steps[:-1] + _follow(self.cell, self.lacks, ledger))

    @property
    def lacks(self) -> Draw | None:
        """The step that has no reply."""
        last = self.steps[-1]
        return last.draw if last.reading.outcome == "failed" else None

    @property
    def position(self) -> Position:
        return self.cell.position

    @property
    def reading(self) -> Reading:
        """Of the reply that ends it."""
        return self.steps[-1].reading

    @property
    def record(self) -> Record | None:
        """The last step's, with the cost, tokens and time of all of them. One that failed has none."""
        if self.lacks:
            return None
        if len(self.steps) == 1:
            return self.steps[0].record
        return _together([step.record for step in self.steps if step.record])

    @property
    def made(self) -> Made:
        last, earlier = self.reading, [call for step in self.steps[:-1] for call in step.reading.lookups]
        if last.goes_on:  # a lookup that has no answer is as far as it got
            return Made("legal", last.lookups, earlier)
        return Made(last.outcome, decided(last.actions, last.text), [*earlier, *last.lookups], last.reason)

    @property
    def watched(self) -> bool | None:
        """None if its position watches nothing, or it names no action."""
        watch, actions = self.position.watch, self.reading.actions
        return any(matches(action, watch) for action in actions) if watch and actions else None

    @cached_property
    def names_beforehand(self) -> Data:
        """What an expression can see without the reply."""
        return names_of(self.position) | {"prompt": self.steps[0].draw.request.text}

    @cached_property
    def names(self) -> Data:
        lookups = [call for step in self.steps for call in step.reading.lookups]
        return self.names_beforehand | names_in(self.reading) | {"lookups": lookups, WATCHED: self.watched}


def names_of(position: Position) -> Data:
    about = position.visible | {
        "id": position.id,
        "label": position.label,
        "tags": list(position.tags),
        "hidden": position.hidden,
        "source": position.source,
    }
    return about | {"position": about}


def names_in(reading: Reading) -> Data:
    return {
        "text": reading.text,
        "reasoning": reading.reasoning,
        "trace": reading.trace,
        "reply": reading.parsed,
        "action": reading.action,
        "actions": list(reading.actions),
        "option": reading.option and dict(reading.option),
        "outcome": reading.outcome,
    }


def _follow(cell: Cell, draw: Draw, ledger: Ledger) -> tuple[Step, ...]:
    """From this step on."""
    record = ledger.get(draw.key)
    if record is None or record.reply is None:
        error = f"[{record.failure}] {record.error}" if record else f"[{NOT_ASKED}]"
        return (Step(draw, record, Reading("failed", "", "", error.strip())),)
    step = Step(draw, record, read(cell.arm, cell.position, record.reply, draw.index, cell.rulings))
    if not (draw.lookups and step.reading.goes_on):
        return (step,)
    try:
        added = draw.lookups.exchange(record.reply, step.reading)
    except Unanswered as error:
        return (step._replace(reading=step.reading._replace(reason=str(error))),)
    request = replace(draw.request, messages=[*draw.request.messages, *added])
    following = replace(draw, request=request, lookups=replace(draw.lookups, made=draw.lookups.made + 1))
    return step, *_follow(cell, following, ledger)


def _together(records: list[Record]) -> Record:
    def total(amounts: Iterable[float | None]) -> float | None:
        known = [amount for amount in amounts if amount is not None]
        return sum(known) if len(known) == len(records) else None

    return records[-1]._replace(
        cost_usd=sum(record.cost_usd for record in records),
        saved_usd=sum(record.saved_usd for record in records),
        cost_is_bound=any(record.cost_is_bound for record in records),
        input_tokens=total(record.input_tokens for record in records),
        output_tokens=total(record.output_tokens for record in records),
        seconds=total(record.seconds for record in records),
    )
