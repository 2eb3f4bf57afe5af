"""Makes the calls that a search asks for, and tells it how many more the budget allows."""

from collections.abc import Sequence
from math import floor, inf

from tabia.errors import TabiaError
from tabia.explain.inquiry import at_stage
from tabia.files.arms import Arm
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.measures.judging import judges_draws, sample_and_judge
from tabia.measures.samples import Samples
from tabia.measures.scorer import Scorer
from tabia.models.backends import backend_of
from tabia.sampling.calls import Call
from tabia.sampling.cells import Cell
from tabia.sampling.cost import worst_lookups_usd, worst_usd
from tabia.sampling.session import Session
from tabia.sampling.steps import steps
from tabia.spool import Spool
from tabia.stats.search import HuntSearch, HuntStage, Pick
from tabia.text import dollars

STAGES: tuple[HuntStage, HuntStage] = ("screen", "confirm")

MARGIN = 1.1
"""Calls still to come are taken to cost this many times the mean so far."""


def stage_arms(eval: Eval, arm: Arm) -> tuple[Arm, ...]:
    """The arm as each stage samples it.

    Each has a replicate of its own, so no sample that chose a position is ever used to measure it:
    not by confirmation, not by a later run of the suite, and not by a second hunt among the finds.
    """
    again = [position.identity for position in eval.suite.positions] if eval.suite.selected_against else None
    return tuple(at_stage(arm, "hunt", stage, again) for stage in STAGES)


class Hunter:
    """Its allowance counts samples that the ledger already had, so that a rerun retraces the same hunt."""

    def __init__(self, eval: Eval, targets: Sequence[Position], search: HuntSearch, session: Session) -> None:
        """`eval` has one model, and the two `stage_arms`."""
        self._search, self._session, self._budget_usd = search, session, eval.budget_usd
        self._eval, self._scorer = eval, Scorer(eval, session.ledger)
        spool = Spool()
        self._cells = {
            stage: [Cell(eval.models[0], arm, position, spool) for position in targets]
            for stage, arm in zip(STAGES, eval.arms, strict=True)
        }
        self._samples, self._cost_usd = 0, 0.0

    def worst_usd(self, measure: str) -> float:
        """Of the dearest sample. It renders every position, so a bad template is found before a call is made."""
        cells = self._cells["screen"]
        prices = backend_of(cells[0].model).prices()
        draws = (cell.draw(0) for cell in cells)
        judged = judges_draws(self._eval, self._session.ledger, dict.fromkeys(cells, range(1)), measure)
        judging = max((worst_usd(backend_of(one.model).prices(), Call((one,))) for one in judged), default=0)
        return judging + max(
            worst_usd(prices, Call((draw,))) + worst_lookups_usd(prices, draw) for draw in draws
        )

    def run(self, measure: str, above: float, calls: int, worst: float) -> Samples:
        """A sample errs if its score is above that."""
        least = self._search.threshold.samples + 1
        if self._affordable(worst) < least:
            raise TabiaError(
                f"a budget of {dollars(self._budget_usd)} is not sure to cover one find, which takes {least} calls "
                f"of up to {dollars(worst)} each; raise --budget"
            )
        while batch := self._search.next_calls(int(min(calls - self._samples, self._affordable(worst)))):
            if not self._make(batch, measure, above) or self._session.out_of_budget:
                break
        made = self._search.calls
        return self._scorer.score(
            {
                cell: int(n)
                for stage in STAGES
                for cell, n in zip(self._cells[stage], made[stage], strict=True)
                if n
            }
        )

    def _affordable(self, worst: float) -> float:
        if self._budget_usd is None or worst == 0:
            return inf
        each = min(MARGIN * self._cost_usd / self._samples, worst) if self._cost_usd else worst
        # The spend guard sends the last call only if its worst case fits.
        return floor((self._budget_usd - self._cost_usd - worst) / each) + 1

    def _make(self, batch: Sequence[Pick], measure: str, above: float) -> bool:
        """Whether any call was answered."""
        cells = [self._cells[call.stage][call.position] for call in batch]
        draws = [cell.draw(call.index) for cell, call in zip(cells, batch, strict=True)]
        wanted: dict[Cell, range] = {}
        for cell, call in zip(cells, batch, strict=True):
            wanted[cell] = range(wanted[cell].start if cell in wanted else call.index, call.index + 1)
        sample_and_judge(self._session, self._eval, wanted, measure)
        scored = self._scorer.score({cell: call.index + 1 for cell, call in zip(cells, batch, strict=True)})
        erred = {scored.words(row)["key"] for row in scored.table.index[scored.values[measure] > above]}
        taken = [steps(draw, self._session.ledger) for draw in draws]
        for call, own in zip(batch, taken, strict=True):
            self._search.record(call, own[-1].key in erred)
        records = [record for own in taken for step in own if (record := self._session.ledger.get(step.key))]
        judged = judges_draws(self._eval, self._session.ledger, wanted, measure)
        opinions = [record for one in judged if (record := self._session.ledger.get(one.key))]
        self._samples += len(batch)
        self._cost_usd += sum(record.cost_usd for record in [*records, *opinions])
        return any(record.reply for record in records)
