"""A change to be explained."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tabia.files.eval_file import MEAN, Gate
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.gates.rounds import gates_by_model
from tabia.gates.verdict import GateRow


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
    for number, ((gate, model), row) in enumerate(zip(gates_by_model(eval), rows, strict=True)):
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
