"""Draws the samples that a search asks for, and tries the arm with its causes undone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tabia.errors import TabiaError
from tabia.explain.edits.hunks import Hunks
from tabia.explain.edits.undone import undone_file
from tabia.explain.inquiry import at_stage, evidence_of, file_stem
from tabia.files.arms import Arm
from tabia.files.documents import dump_yaml
from tabia.files.eval_file import MEAN, Gate
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.gates.verdict import GateRow
from tabia.measures.samples import Samples
from tabia.measures.tally import Side, Tally
from tabia.results.report.rows import Quoted
from tabia.sampling.cells import Cell
from tabia.stats.bisection import LEAST_SHARE, NOTHING, Diagnosis, SearchStage, find_causes
from tabia.stats.factorial import Mix, MixSums, difference
from tabia.stats.sums import Array
from tabia.study.rounds import gates_by_model
from tabia.study.study import Study
from tabia.text import quoted


@dataclass(frozen=True, eq=False)
class Unexplained:
    baseline: str
    arm: str
    model: str
    """Or the mean."""
    measure: str
    label: str | None
    positions: Sequence[Position]
    gate: Gate | None = None
    """The one that the change fails."""
    toward: int = 0
    """1 if only a rise is to be explained, and −1 if only a fall."""


def of_failed_gates(eval: Eval, rows: Sequence[GateRow]) -> Iterator[tuple[int, Unexplained]]:
    """Each with the number of its row. A change of model is not one of words."""
    for number, ((gate, model), row) in enumerate(zip(gates_by_model(eval), rows, strict=False)):
        if row.verdict == "fail" and gate.baseline and gate.baseline_model in (None, model):
            positions = eval.positions_of(gate)
            if gate.each:  # the mean over all its positions may not have moved
                positions = [position for position in positions if position.id in row.positions]
            about = gate.baseline, gate.arm, model, gate.measure, gate.label
            yield number, Unexplained(*about, positions, gate, _side_that_failed(gate, row.value or 0))


def _side_that_failed(gate: Gate, change: float) -> int:
    if gate.min is None or gate.max is None:
        return 1 if gate.min is None else -1
    return 1 if change > (gate.min + gate.max) / 2 else -1


def narrowed(eval: Eval, model: str, positions: Sequence[Position]) -> Eval:
    models = tuple(one for one in eval.models if model in (MEAN, one.name))
    return replace(eval, models=models, suite=replace(eval.suite, positions=tuple(positions)))


OUT_OF_BUDGET = "the budget ran out; run again to go on from there, with --budget to allow more"


@dataclass(frozen=True)
class Explanation:
    question: Unexplained
    answer: Diagnosis | None = None
    problem: str = ""
    """Why there is no answer, or no verdict on the arm with its causes undone."""
    quotes: Sequence[Sequence[Quoted]] = ()
    """For each of the answer's causes."""
    undone: str | None = None
    """That arm's file. None where no file would send the same, as for a prompt that code writes."""
    undone_gate: GateRow | None = None


class Explainer:
    """For use while the study is entered."""

    def __init__(self, study: Study) -> None:
        self._study, self._eval = study, study.eval
        self._hunks: dict[tuple[str, str], Hunks] = {}
        self._arms: dict[tuple[Hunks, SearchStage, Mix], Arm] = {}
        self._drawn: dict[Cell, int] = {}
        self._undone: dict[tuple[Hunks, Mix], Arm] = {}
        self.files: dict[str, str] = {}
        """The arms with their causes undone, for the report folder."""

    def hunks(self, baseline: str, arm: str) -> Hunks:
        if (baseline, arm) not in self._hunks:
            ends = self._eval.arm(baseline), self._eval.arm(arm)
            self._hunks[baseline, arm] = Hunks(*ends, self._eval.suite.positions, self._eval.models[0])
        return self._hunks[baseline, arm]

    @property
    def samples(self) -> Samples:
        """All that the searches have asked for."""
        return self._study.scores(self._drawn)

    @property
    def mixes(self) -> dict[str, Mix]:
        """By the name of each arm in those samples."""
        return {arm.name: mix for (_, _, mix), arm in self._arms.items()}

    def explain(self, question: Unexplained, among: int = 1) -> Explanation:
        """`among` is the number of changes that are looked at without a failed gate to point at them.

        What stops a search is told in its explanation, so that it never costs a run its report.
        """
        found = Explanation(question)
        try:
            hunks = self.hunks(question.baseline, question.arm)
            answer = find_causes(
                hunks.hunks,
                partial(self._sample, question, hunks),
                len(question.positions),
                self._eval.rounds,
                toward=question.toward,
                questions=among,
            )
            guilty = NOTHING.union(*(cause.edits for cause in answer.causes))
            if guilty and self._stays_without(question, hunks, guilty, answer):
                return Explanation(question, Diagnosis("redundant", answer.whole))
            found = Explanation(question, answer, quotes=[hunks.quoted(one.edits) for one in answer.causes])
            if guilty:
                undone = self._undo(hunks, guilty)
                found = replace(found, undone=self._save(hunks, guilty, undone))
                found = replace(found, undone_gate=self._judge(question, undone))
        except TabiaError as error:
            return replace(found, problem=str(error))
        return found

    def _stays_without(self, question: Unexplained, hunks: Hunks, guilty: Mix, answer: Diagnosis) -> bool:
        """Whether the other edits alone make nearly all of the change."""
        if guilty == hunks.everything:
            return False
        sizes = dict.fromkeys([NOTHING, hunks.everything - guilty], self._eval.rounds[-1])
        left = difference(
            self._sample(question, hunks, "survey", sizes, np.arange(len(question.positions))), 0, 1
        )
        return (left.value or 0) / (answer.whole.value or 1) > 1 - LEAST_SHARE

    def _arm(self, hunks: Hunks, stage: SearchStage, mix: Mix) -> Arm:
        if (hunks, stage, mix) not in self._arms:
            name = {NOTHING: hunks.baseline.name, hunks.everything: hunks.arm.name}.get(mix)
            arm = hunks.between(mix, name or f"mix {len(self._arms)}")
            if stage != "survey":
                arm = at_stage(arm, "words", stage)
            self._arms[hunks, stage, mix] = arm
        return self._arms[hunks, stage, mix]

    def _sample(
        self, question: Unexplained, hunks: Hunks, stage: SearchStage, sizes: Mapping[Mix, int], at: Array
    ) -> MixSums:
        if stage == "survey" and question.gate:  # all that the gate saw
            sizes = {**sizes, NOTHING: max(sizes[NOTHING], self._eval.baseline_samples)}
        scope = narrowed(self._eval, question.model, [question.positions[number] for number in at])
        arms = {self._arm(hunks, stage, mix): size for mix, size in sizes.items()}
        wanted = {
            cell: size
            for arm, size in arms.items()
            for cell in self._study.cells(replace(scope, arms=(arm,)))
        }
        tally = Tally(self._study.sample(wanted, question.measure))
        self._drawn |= {cell: max(size, self._drawn.get(cell, 0)) for cell, size in wanted.items()}
        self._check_answered(tally)
        return evidence_of(tally, tally.models, None, question.measure)

    def _check_answered(self, tally: Tally) -> None:
        """A few failed calls only cost precision."""
        failed = tally.table.index[tally.table["outcome"] == "failed"]
        if len(failed) and self._study.session.out_of_budget:
            raise TabiaError(OUT_OF_BUDGET)
        for side in (Side((model,), arm) for model in tally.models for arm in tally.arms):
            if tally.outcomes(side)["failed"] > tally.cell_sizes(side).sum() / 2:
                error = tally.samples.words(failed[tally.rows(side)[failed]][0])["error"]
                raise TabiaError(f"most calls to {side.models[0]} failed: {quoted(error)}")

    def _undo(self, hunks: Hunks, guilty: Mix) -> Arm:
        if (hunks, guilty) not in self._undone:
            name = f"{hunks.arm.name}-undone" + (f"-{len(self._undone) + 1}" if self._undone else "")
            self._undone[hunks, guilty] = hunks.between(hunks.everything - guilty, name)
        return self._undone[hunks, guilty]

    def _save(self, hunks: Hunks, guilty: Mix, undone: Arm) -> str | None:
        if (keys := undone_file(hunks, guilty, undone)) is None:
            return None
        name = f"arms/{file_stem(undone.name)}.yaml"
        self.files[name] = dump_yaml(keys)
        return name

    def _judge(self, question: Unexplained, undone: Arm) -> GateRow | None:
        """On the samples that a run would draw for that arm, so that the run gives the same verdict."""
        if question.gate is None:
            return None
        gate = question.gate.model_copy(update={"arm": undone.name, "model": question.model})
        scope = narrowed(self._eval, question.model, self._eval.positions_of(gate))
        arms = self._eval.arm(question.baseline), undone
        decided = self._study.decide(
            replace(scope, arms=arms, gates=(gate,), decision_gates=(), compare=()), question.measure
        )
        self._check_answered(decided.tally)
        return decided.gates[0]
