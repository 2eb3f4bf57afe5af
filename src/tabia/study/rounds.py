"""An eval's rounds. Each is decided by the ledger alone, so a report replays a run to the same verdicts."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import product

from tabia.files.eval_file import MEAN, Gate, Sides
from tabia.files.evals import Eval
from tabia.gates.decide import Look, cut_short, look_at
from tabia.gates.drift import Drift, drift_between
from tabia.gates.evidence import Evidence
from tabia.gates.verdict import GateRow
from tabia.measures.scorer import Scorer
from tabia.measures.tally import Tally
from tabia.sampling.cells import Cell, cells
from tabia.sampling.ledger import Ledger
from tabia.stats.bounds import look_level

_Side = tuple[str, str, Collection[str]]
"""A model or the mean, an arm, and the ids of some positions."""


def gates_by_model(eval: Eval) -> list[tuple[Gate, str]]:
    """A gate that names no model is judged for each."""
    names = [model.name for model in eval.models]
    return [(gate, model) for gate in eval.gates for model in ([gate.model] if gate.model else names)]


def _baseline_of(gate: Gate, model: str) -> tuple[str, str]:
    return gate.baseline_model or model, gate.baseline or gate.arm


class Rounds:
    tally: Tally
    """Of the samples up to the last round."""
    size: int
    """Of the round that is being sampled."""

    def __init__(self, eval: Eval, ledger: Ledger) -> None:
        self._eval, self._ledger, self.scorer = eval, ledger, Scorer(eval, ledger)
        self._gates = gates_by_model(eval)
        self._looks: dict[int, Look] = {}
        self._wanted = dict.fromkeys(cells(eval), 0)
        self._baselines = set(self._cells_of(self._baseline_sides())) if eval.baseline_samples else set()
        self._renewed: set[tuple[str, str, str]] = set()
        self._drifted: dict[tuple[str, str, str], Drift] = {}
        """By model, baseline and arm: those that were drawn again, and those that could not be."""
        self.warnings: list[str] = []

    @property
    def gates(self) -> list[GateRow]:
        return [self._looks[number].row for number in range(len(self._gates))]

    def __iter__(self) -> Iterator[dict[Cell, range]]:
        """Gives the samples that each round adds, and judges the gates once the caller has had its chance at them."""
        sizes, undecided = self._eval.rounds, list(range(len(self._gates)))
        growing = list(self._wanted)
        for self.size in sizes:
            added = self.lacking(growing, self.size)
            self._wanted |= {cell: indices.stop for cell, indices in added.items()}
            yield added
            self.tally = Tally(self.scorer.score(self._in_report_order()))
            yield from self._renewals()
            for number in undecided:
                gate, model = self._gates[number]
                evidence = Evidence(gate, model, self.tally, look_level(len(sizes)))
                self._looks[number] = look_at(
                    evidence, self.size if sizes[1:] else None, self._fault(gate, model)
                )
            undecided = [number for number in undecided if self._looks[number].undecided]
            if not undecided or self.size == sizes[-1]:
                return
            if any(look.row.verdict == "fail" and not look.undecided for look in self._looks.values()):
                self._looks = {number: Look(cut_short(look), ()) for number, look in self._looks.items()}
                return
            growing = self.cells_under((*self._gates[n], self._looks[n].undecided) for n in undecided)

    def _pairs(self, sides: Sides, model: str | None) -> list[tuple[str, str, str]]:
        """The model, baseline and arm of each comparison in which both sides name the same model."""
        if sides.baseline is None or sides.baseline_model not in (None, model):
            return []
        names = [spec.name for spec in self._eval.models if model in (None, MEAN, spec.name)]
        return [(name, sides.baseline, sides.arm) for name in names]

    def _renewals(self) -> Iterator[dict[Cell, range]]:
        """Has a side that came from another version of the model drawn again, once."""
        compared = (
            pair for one in (*self._eval.gates, *self._eval.compare) for pair in self._pairs(one, one.model)
        )
        for pair in dict.fromkeys(compared):
            if pair in self._renewed or not (drift := self._drift(*pair)):
                continue
            self._renewed.add(pair)
            keys = {cell.draw(0).key for cell in drift.stale}
            fresh = {
                cell: replace(cell, version=str(drift.new))
                for cell in self._wanted
                if cell.draw(0).key in keys
            }
            yield {new: range(self._wanted[old]) for old, new in fresh.items()}
            if not any(self._ledger.has_reply(cell.draw(0).key) for cell in fresh.values()):
                self._drifted[pair] = drift
                continue
            self._wanted = {fresh.get(cell, cell): count for cell, count in self._wanted.items()}
            self._baselines = {fresh.get(cell, cell) for cell in self._baselines}
            self.tally = Tally(self.scorer.score(self._in_report_order()))
            self.warnings.append(f"The model changed: {drift}. So those were drawn again.")

    def _drift(self, model: str, baseline: str, arm: str) -> Drift | None:
        table = self.tally.table
        if len(set(table["served_by"][table["model"] == model]) - {""}) < 2:
            return None
        before, after = (
            {cell: n for cell, n in self._wanted.items() if (cell.model.name, cell.arm.name) == (model, name)}
            for name in (baseline, arm)
        )
        return drift_between(before, after, self._ledger)

    def _fault(self, gate: Gate, model: str) -> str | None:
        drift = next(filter(None, map(self._drifted.get, self._pairs(gate, model))), None)
        return f"{drift}; run the eval to draw them again" if drift else None

    def _in_report_order(self) -> dict[Cell, int]:
        rank = {
            pair: n for n, pair in enumerate(product((m.name for m in self._eval.models), self._eval.arms))
        }
        return dict(sorted(self._wanted.items(), key=lambda item: rank[item[0].model.name, item[0].arm]))

    def lacking(self, growing: Iterable[Cell], size: int) -> dict[Cell, range]:
        """The samples that would bring these cells to a round of this size. A baseline may get more at once."""
        ample = max(size, self._eval.baseline_samples)
        return {
            cell: range(self._wanted[cell], ample if cell in self._baselines else size) for cell in growing
        }

    def cells_under(self, gates: Iterable[tuple[Gate, str, Collection[str]]]) -> list[Cell]:
        """The cells that these gates rest on, each for its model at those positions."""
        return self._cells_of(
            (name, arm, positions)
            for gate, model, positions in gates
            for name, arm in ((model, gate.arm), _baseline_of(gate, model))
        )

    def _baseline_sides(self) -> Iterator[_Side]:
        for gate, model in self._gates:
            if gate.is_change:
                yield *_baseline_of(gate, model), [position.id for position in self._eval.positions_of(gate)]

    def _cells_of(self, sides: Iterable[_Side]) -> list[Cell]:
        needed: set[tuple[str, str, str]] = set()
        for model, arm, positions in sides:
            members = [spec.name for spec in self._eval.models] if model == MEAN else [model]
            needed.update(product(members, [arm], positions))
        # Cells that share their samples grow together: it costs nothing, and their change stays exactly 0.
        keys = {cell: cell.draw(0).key for cell in self._wanted}
        grown = {
            key for cell, key in keys.items() if (cell.model.name, cell.arm.name, cell.position.id) in needed
        }
        return [cell for cell, key in keys.items() if key in grown]
