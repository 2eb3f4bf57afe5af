"""Makes the calls that a search asks for, and tells it how many more the budget allows."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import floor, inf

from tabia.errors import TabiaError
from tabia.explain.inquiry import at_stage
from tabia.files.arms import Arm
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.measures.samples import Samples
from tabia.models.backends import backend_of
from tabia.sampling.calls import Call
from tabia.sampling.cells import Cell
from tabia.sampling.cost import worst_lookups_usd, worst_usd
from tabia.spool import Spool
from tabia.stats.search import HuntSearch, HuntStage, Pick
from tabia.study.study import Study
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

    def __init__(self, study: Study, targets: Sequence[Position], search: HuntSearch) -> None:
        """The study has one model, and the two `stage_arms`."""
        self._search, self._study, eval = search, study, study.eval
        self._budget_usd = eval.budget_usd
        spool = Spool()
        self._cells = {
            stage: [Cell(eval.models[0], arm, position, spool) for position in targets]
            for stage, arm in zip(STAGES, eval.arms, strict=True)
        }
        self._samples, self._cost_usd = 0, 0.0

    def worst_usd(self, measure: str) -> float:
        """Of the dearest sample. It renders every position, so a bad template is found before a call is made."""
        dearest: dict[str, float] = defaultdict(float)
        for draw in self._study.draws(dict.fromkeys(self._cells["screen"], 1), measure):
            prices = backend_of(draw.model).prices()
            worst = worst_usd(prices, Call((draw,))) + worst_lookups_usd(prices, draw)
            dearest[draw.model.name] = max(dearest[draw.model.name], worst)
        return sum(dearest.values())

    def run(self, measure: str, above: float, calls: int, worst: float) -> Samples:
        """A sample errs if its score is above that."""
        least = self._search.threshold.samples + 1
        if self._affordable(worst) < least:
            raise TabiaError(
                f"a budget of {dollars(self._budget_usd)} is not sure to cover one find, which takes {least} calls "
                f"of up to {dollars(worst)} each; raise --budget"
            )
        while batch := self._search.next_calls(int(min(calls - self._samples, self._affordable(worst)))):
            if not self._make(batch, measure, above) or self._study.session.out_of_budget:
                break
        made = self._search.calls
        return self._study.scores(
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
        wanted = {cell: call.index + 1 for cell, call in zip(cells, batch, strict=True)}
        scored = self._study.sample(wanted, measure)
        first_rows = dict(zip(wanted, accumulate(wanted.values(), initial=0), strict=False))
        rows = [first_rows[cell] + call.index for cell, call in zip(cells, batch, strict=True)]
        for call, row in zip(batch, rows, strict=True):
            self._search.record(call, bool(scored.values[measure][row] > above))
        self._samples += len(batch)
        self._cost_usd += float(scored.usd[rows].sum())
        return bool((scored.table["outcome"][rows] != "failed").any())
