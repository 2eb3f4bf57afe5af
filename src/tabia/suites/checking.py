"""A person's check of a judge: which sample to show next, and the table that takes the answers."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from tabia.errors import TabiaError, suggest
from tabia.files.arms import started
from tabia.files.documents import shown_path, write_atomically
from tabia.files.evals import Eval
from tabia.measures.checks import as_csv, pool_of, row_for, strata
from tabia.measures.judge import Case
from tabia.measures.sample import Sample
from tabia.sampling.ledger import Ledger
from tabia.study.study import Study

GOAL = 100
"""Answers for each model and arm."""


@dataclass(frozen=True)
class _Queue:
    """The judged samples of one model and arm, in the order in which they are shown."""

    turns: list[int]
    rows: list[int]

    def reached(self, answered: set[int]) -> int:
        return next((at for at, turn in enumerate(self.turns) if turn not in answered), len(self.turns))


class Checking:
    """Shows a random part of the samples, as many for each model and arm. It makes no call.

    checking = Checking(load_eval("eval.yaml"), "knew")
    case = checking.next()
    checking.answer(case.id, True)
    """

    def __init__(self, eval: Eval, measure: str, out: str | Path | None = None) -> None:
        self.path = _table_of(eval, measure)
        self._ledger, self._written = Ledger.of(eval, eval.filled_ledger_path(out)), self._on_disk()
        with Study(eval, self._ledger, offline=True) as study:
            self._question = study.scorer.judges[measure]
            self._cells = {(cell.model.name, cell.arm.name, cell.position.id): cell for cell in study.cells()}
            samples = study.sample(dict.fromkeys(study.cells(), max(eval.rounds[-1], eval.baseline_samples)))
        if not samples.checks[measure]:
            raise TabiaError(
                f"{shown_path(self._ledger.path)}: the judge of {measure} has answered for no sample; "
                "run the eval first, or name its folder with --out"
            )
        self._samples = samples.table
        self._queues = [_queue(rows) for _, rows in strata(samples, measure)]
        self._answered = {one.turn for one in samples.checks[measure].values() if one.answer is not None}
        self._given: list[tuple[int, dict[str, str]]] = []

    @property
    def answered(self) -> int:
        """The answers that count. Arms with the same request share a sample, which counts once."""
        return len({turn for one in self._queues for turn in one.turns[: one.reached(self._answered)]})

    @property
    def goal(self) -> int:
        return len({turn for one in self._queues for turn in one.turns[:GOAL]})

    @property
    def total(self) -> int:
        return len({turn for one in self._queues for turn in one.turns})

    def next(self) -> Case | None:
        """The same one until it is answered. None once all are."""
        if (found := self._next_turn()) is None:
            return None
        model, arm, position, index = self._samples.loc[found[1], ["model", "arm", "position", "sample"]]
        cell = self._cells[model, arm, position]
        with started([cell.arm]):
            return self._question.case(Sample.read(cell, index, self._ledger))

    def answer(self, id: str, yes: bool) -> None:
        found, case = self._next_turn(), self.next()
        if found is None or case is None or case.id != id:
            raise TabiaError("that is not the sample to answer next; reload the page")
        self._write([*self._given, (found[0], row_for(case, yes))])
        self._answered.add(found[0])

    def undo(self) -> bool:
        """Takes back the last answer that was given here, if there is one."""
        if not self._given:
            return False
        turn, _ = self._given[-1]
        self._write(self._given[:-1])
        self._answered.remove(turn)
        return True

    def _next_turn(self) -> tuple[int, int] | None:
        """With its row. Of the queues that are least far on, chance picks one, so that the order gives no arm away."""
        reached = ((one, one.reached(self._answered)) for one in self._queues)
        heads = [(at, one.turns[at], one.rows[at]) for one, at in reached if at < len(one.turns)]
        # The last digits of a turn have no bearing on its place in the order.
        return min(heads, key=lambda head: (head[0], head[1] % 1000))[1:] if heads else None

    def _on_disk(self) -> bytes | None:
        return self.path.read_bytes() if self.path.is_file() else None

    def _write(self, given: list[tuple[int, dict[str, str]]]) -> None:
        if self._on_disk() != self._written:
            raise TabiaError(
                f"{shown_path(self.path)}: it has changed since it was read, so nothing was written; start again"
            )
        earlier = [row.cells for row in self._question.table.rows]
        content = as_csv([*earlier, *(row for _, row in given)]).encode()
        write_atomically(self.path, content)
        self._written, self._given = content, given


def _table_of(eval: Eval, measure: str) -> Path:
    if measure not in eval.judges:
        raise TabiaError(
            f"--measure: no measure with 'ask' is called {measure!r}; {suggest(measure, eval.judges)}"
        )
    if not (name := eval.measures[measure].checked):
        raise TabiaError(
            f"{eval.place_of('measures', measure)}: the answers need a file; add 'checked: {measure}.csv' to {measure}"
        )
    return eval.home / name


def _queue(rows: pd.DataFrame) -> _Queue:
    """If the cells have grown since the checks began, it stays with the earlier samples while any are left."""
    passed_over = (rows["checked"] != rows["checked"].cummin()).any()
    if passed_over and rows["in_turn"].any() and not pool_of(rows)["checked"].all():
        rows = pool_of(rows)
    return _Queue(rows["turn"].tolist(), rows.index.tolist())
