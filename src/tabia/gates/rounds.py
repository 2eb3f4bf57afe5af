"""An eval's rounds. Each is decided by the ledger alone, so a report replays a run to the same verdicts."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product

from tabia.files.eval_file import MEAN, Gate
from tabia.files.evals import Eval
from tabia.gates.evidence import Evidence
from tabia.gates.judge import Look, look_at
from tabia.gates.still_sent import still_sent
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

    def __init__(self, eval: Eval, ledger: Ledger) -> None:
        self._eval, self.scorer = eval, Scorer(eval, ledger)
        self._gates = gates_by_model(eval)
        self._looks: dict[int, Look] = {}
        self._wanted = dict.fromkeys(cells(eval), 0)
        self._baselines = set(self._cells_of(self._baseline_sides())) if eval.baseline_samples else set()

    @property
    def gates(self) -> list[GateRow]:
        return [self._looks[number].row for number in range(len(self._gates))]

    def __iter__(self) -> Iterator[dict[Cell, range]]:
        """Gives the samples that each round adds, and judges the gates once the caller has had its chance at them."""
        sizes, undecided = self._eval.rounds, list(range(len(self._gates)))
        growing, faults = list(self._wanted), still_sent(self._eval)
        for size in sizes:
            added = self.lacking(growing, size)
            self._wanted |= {cell: indices.stop for cell, indices in added.items()}
            yield added
            self.tally = Tally(self.scorer.score(self._in_report_order()))
            for number in undecided:
                gate, model = self._gates[number]
                evidence = Evidence(gate, model, self.tally, look_level(len(sizes)))
                self._looks[number] = look_at(evidence, size if sizes[1:] else None, faults.get(gate))
            undecided = [number for number in undecided if self._looks[number].undecided]
            if not undecided:
                return
            growing = self.cells_under((*self._gates[n], self._looks[n].undecided) for n in undecided)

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
