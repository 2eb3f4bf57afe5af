"""An eval's rounds. Each is decided by the ledger alone, so a report replays a run to the same verdicts."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from tabia.diagnostic import Diagnostic, warnings
from tabia.files.eval_file import MEAN, Gate, Sides
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.gates.decide import Look, cut_short, look_at
from tabia.gates.drift import Drift, drift_between
from tabia.gates.evidence import Evidence
from tabia.gates.same import INCIDENT_SAMPLES, Comparing, Sameness, incident_name, incident_row
from tabia.gates.verdict import GateRow
from tabia.measures.sample import Made
from tabia.measures.samples import Samples
from tabia.measures.tally import Tally
from tabia.sampling.cells import Cell
from tabia.sampling.ledger import Ledger
from tabia.stats.bounds import look_level

_Side = tuple[str, str, Collection[str]]
"""A model or the mean, an arm, and the ids of some positions."""


def gates_by_model(eval: Eval, gates: Sequence[Gate] | None = None) -> list[tuple[Gate, str]]:
    """A gate that names no model is judged for each. By default they are the eval's gates with bounds."""
    gates = eval.gates if gates is None else gates
    names = [model.name for model in eval.models]
    return [(gate, model) for gate in gates for model in ([gate.model] if gate.model else names)]


def incidents(eval: Eval) -> list[tuple[Gate, str, Position]]:
    """Each is held against the arm of a gate on decisions, whichever positions that gate keeps to."""
    judged = {(gate.arm, model): gate for gate, model in gates_by_model(eval, eval.decision_gates)}
    return [
        (gate, model, one)
        for (_, model), gate in judged.items()
        for one in eval.suite.positions
        if one.is_incident
    ]


def gate_names(eval: Eval) -> list[tuple[str, str]]:
    """With the model, in the order of a report's rows."""
    named = [(gate.title, model) for gate, model in gates_by_model(eval, [*eval.gates, *eval.decision_gates])]
    return [*named, *((incident_name(position), model) for _, model, position in incidents(eval))]


def baseline_of(sides: Sides, model: str) -> tuple[str, str]:
    """Its model and arm."""
    return sides.baseline_model or model, sides.baseline or sides.arm


@dataclass(frozen=True)
class Decided:
    tally: Tally
    """Of the samples up to the last round."""
    gates: Sequence[GateRow]
    diagnostics: Sequence[Diagnostic]
    sameness: Sequence[Sameness]
    """For each gate on decisions."""


class Rounds:
    def __init__(
        self,
        eval: Eval,
        cells: Sequence[Cell],
        ledger: Ledger,
        sample: Callable[[Mapping[Cell, int]], Samples],
        made: Callable[[Cell, int], Sequence[Made]],
    ) -> None:
        self._eval, self._ledger, self._gates = eval, ledger, gates_by_model(eval)
        self._sample, self._made = sample, made
        rank = {pair: n for n, pair in enumerate(product((m.name for m in eval.models), eval.arms))}
        self.wanted = dict.fromkeys(sorted(cells, key=lambda cell: rank[cell.model.name, cell.arm]), 0)
        """The samples that each cell has been asked for."""
        self._baselines = set(self._cells_of(self._baseline_sides())) if eval.baseline_samples else set()
        self._renewed: dict[tuple[str, str, str], Drift] = {}
        self._drifted: dict[tuple[str, str, str], Drift] = {}
        """By model, baseline and arm: those that were drawn again, and those that could not be."""

    def decide(self) -> Decided:
        """The gates on decisions go first, since accepting an agent needs their whole list."""
        sameness = [
            self._compared(gate, model)
            for gate, model in gates_by_model(self._eval, self._eval.decision_gates)
        ]
        rows = [*(one.row for one in sameness), *self._incident_rows()]
        if self._eval.only_decisions:
            tally, bounded = Tally(self._sample(self.wanted)), list[GateRow]()
        else:
            tally, bounded = self._within_bounds(failed=any(row.verdict == "fail" for row in rows))
        renewed = (
            f"The model changed: {drift}. So those were drawn again." for drift in self._renewed.values()
        )
        return Decided(tally, [*bounded, *rows], warnings("drawn-again", renewed), sameness)

    def _at(self, model: str, arm: str) -> dict[str, Cell]:
        return {
            cell.position.id: cell for cell in self.wanted if (cell.model.name, cell.arm.name) == (model, arm)
        }

    def _raise(self, cell: Cell, size: int) -> None:
        self.wanted[cell] = max(size, self.wanted[cell])

    def _compared(self, gate: Gate, model: str) -> Sameness:
        def cells_at(positions: Sequence[Position]) -> list[tuple[Cell, Cell]]:
            before, after = self._at(*baseline_of(gate, model)), self._at(model, gate.arm)
            return [(before[one.id], after[one.id]) for one in positions]

        def sampler(sizes: Sequence[Sequence[int]]) -> list[list[Sequence[Made]]]:
            for (before, after), (old, new) in zip(cells_at(moved), sizes, strict=True):
                self._raise(before, old)
                self._raise(after, new)
            self._renew(Tally(self._sample(self.wanted)), self._pairs(gate, model))
            # A side that was drawn again has other cells.
            return [
                [self._made(before, old), self._made(after, new)]
                for (before, after), (old, new) in zip(cells_at(moved), sizes, strict=True)
            ]

        positions = [one for one in self._eval.positions_of(gate) if not one.is_incident]
        moved = [after.position for before, after in cells_at(positions) if not before.is_same_as(after)]
        return Comparing(self._eval, gate, model, moved, sampler, lambda: self._fault(gate, model)).decide()

    def _incident_rows(self) -> list[GateRow]:
        found = [(gate, self._at(model, gate.arm)[one.id]) for gate, model, one in incidents(self._eval)]
        for _, cell in found:
            self._raise(cell, INCIDENT_SAMPLES)
        if found:
            self._sample(self.wanted)
        return [
            incident_row(gate, cell.model.name, cell.position, self._made(cell, INCIDENT_SAMPLES))
            for gate, cell in found
        ]

    def _within_bounds(self, *, failed: bool) -> tuple[Tally, list[GateRow]]:
        sizes, undecided = self._eval.rounds, list(range(len(self._gates)))
        compared = [
            pair for one in (*self._eval.gates, *self._eval.compare) for pair in self._pairs(one, one.model)
        ]
        growing, looks = list(self.wanted), dict[int, Look]()
        # What a gate on decisions drew follows its own suspicions, and is no part of a rate.
        self.wanted = dict.fromkeys(self.wanted, 0)
        for size in sizes:
            self.wanted = self.grown(growing, size)
            tally = self._renew(Tally(self._sample(self.wanted)), compared)
            for number in undecided:
                gate, model = self._gates[number]
                evidence = Evidence(gate, model, tally, look_level(len(sizes)))
                looks[number] = look_at(evidence, size if sizes[1:] else None, self._fault(gate, model))
            undecided = [number for number in undecided if looks[number].undecided]
            failed |= any(look.row.verdict == "fail" and not look.undecided for look in looks.values())
            if not undecided or failed:
                break
            growing = self.cells_under((*self._gates[n], looks[n].undecided) for n in undecided)
        return tally, [look.row if size == sizes[-1] else cut_short(look) for look in looks.values()]

    def _pairs(self, sides: Sides, model: str | None) -> list[tuple[str, str, str]]:
        """The model, baseline and arm of each comparison in which both sides name the same model."""
        if sides.baseline is None or sides.baseline_model not in (None, model):
            return []
        arms = self._eval.arm(sides.baseline), self._eval.arm(sides.arm)
        names = [
            spec.name
            for spec in self._eval.models
            if model in (None, MEAN, spec.name)
            and len({(one.model, one.api_base) for one in (arm.spec(spec) for arm in arms)}) == 1
        ]
        return [(name, sides.baseline, sides.arm) for name in names]

    def _renew(self, tally: Tally, compared: Sequence[tuple[str, str, str]]) -> Tally:
        """Has a side that came from another version of the model drawn again, once."""
        for pair in dict.fromkeys(compared):
            if pair in self._renewed | self._drifted or not (drift := self._drift(tally.table, *pair)):
                continue
            keys = {cell.draw(0).key for cell in drift.stale}
            fresh = {
                cell: replace(cell, version=str(drift.new))
                for cell in self.wanted
                if cell.draw(0).key in keys
            }
            wanted = {fresh.get(cell, cell): count for cell, count in self.wanted.items()}
            samples = self._sample(wanted)
            if any(self._ledger.has_reply(cell.draw(0).key) for cell in fresh.values()):
                self.wanted, self._baselines = wanted, {fresh.get(cell, cell) for cell in self._baselines}
                tally, self._renewed[pair] = Tally(samples), drift
            else:
                self._drifted[pair] = drift
        return tally

    def _drift(self, table: pd.DataFrame, model: str, baseline: str, arm: str) -> Drift | None:
        if len(set(table["served_by"][table["model"] == model]) - {""}) < 2:
            return None
        before, after = (
            {cell: self.wanted[cell] for cell in self._at(model, name).values()} for name in (baseline, arm)
        )
        return drift_between(before, after, self._ledger)

    def _fault(self, gate: Gate, model: str) -> str | None:
        drift = next(filter(None, map(self._drifted.get, self._pairs(gate, model))), None)
        return f"{drift}; run the eval to draw them again" if drift else None

    def grown(self, growing: Iterable[Cell], size: int) -> dict[Cell, int]:
        """What is wanted once these cells are brought to a round of this size. A baseline may get more at once."""
        ample = max(size, self._eval.baseline_samples)
        return self.wanted | {cell: ample if cell in self._baselines else size for cell in growing}

    def cells_under(self, gates: Iterable[tuple[Gate, str, Collection[str]]]) -> list[Cell]:
        """The cells that these gates rest on, each for its model at those positions."""
        return self._cells_of(
            (name, arm, positions)
            for gate, model, positions in gates
            for name, arm in ((model, gate.arm), baseline_of(gate, model))
        )

    def _baseline_sides(self) -> Iterator[_Side]:
        for gate, model in self._gates:
            if gate.is_change:
                yield *baseline_of(gate, model), [position.id for position in self._eval.positions_of(gate)]

    def _cells_of(self, sides: Iterable[_Side]) -> list[Cell]:
        needed: set[tuple[str, str, str]] = set()
        for model, arm, positions in sides:
            members = [spec.name for spec in self._eval.models] if model == MEAN else [model]
            needed.update(product(members, [arm], positions))
        # Cells that share their samples grow together: it costs nothing, and their change stays exactly 0.
        keys = {cell: cell.draw(0).key for cell in self.wanted}
        grown = {
            key for cell, key in keys.items() if (cell.model.name, cell.arm.name, cell.position.id) in needed
        }
        return [cell for cell, key in keys.items() if key in grown]
