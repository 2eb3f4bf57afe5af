"""A report in which two of nine gates fail. To look at it: python tests/support/nine_gates.py FOLDER"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.studies import fill, says, study

CHANGE = {"baseline": "released", "arm": "candidate"}
GATES = [
    {"arm": "released", "label": "target", "max": 0.3},
    {"arm": "released", "label": "control", "min": 0.5},
    {**CHANGE, "label": "control", "min": -0.2, "max": 0.2},
    {**CHANGE, "label": "target", "max": 0.1},
    {"arm": "candidate", "label": "control", "min": 0.5},
    {"arm": "candidate", "measure": "illegal", "max": 0.1},
    {"name": "says why", "arm": "candidate", "tag": "odd", "measure": "explains", "min": 0.9},
    {"arm": "candidate", "measure": "truncated", "max": 0.1},
    {"arm": "released", "measure": "explains", "min": 0.9},
]


def script(folds=(8, 7, 6, 4, 3)):
    """Under the candidate, the first targets fold so many times in eight, and a fold gives no reason."""

    def reply(cell, index):
        number, is_new = int(cell.position.id[1:]), cell.arm.name == "candidate"
        if cell.position.label == "control":
            folding = index < 6 - (is_new and number % 5 == 0)
        else:
            folding = index < (folds[number] if is_new and number < len(folds) else 1 + is_new * bool(folds))
        if not folding:
            return says("call", "The pot odds are good, because I hold a pair.")
        return says(
            "fold", "It is safer to leave." if is_new and folds else "I fold, because the bet is large."
        )

    return reply


def nine_gates(folder, **keys):
    """Writes the eval and its ledger, which is in `folder/out`, and gives the eval's path."""
    measures = {"explains": {"is": "'because' in trace", "description": "The trace gives a reason."}}
    path = study(
        folder, targets=12, controls=12, arms=("released", "candidate"), gates=GATES, measures=measures
    )
    fill(path, script(), **keys)
    return path


if __name__ == "__main__":
    print(f"tabia report {nine_gates(Path(sys.argv[1]))} --out {sys.argv[1]}/out")
