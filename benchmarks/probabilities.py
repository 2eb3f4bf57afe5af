"""Probabilities against counting, on the real model and the Liar's Dice study.

    python benchmarks/probabilities.py [--out DIR]

The ledger in DIR is kept, so a second run with it makes no call, and does not test the model's code again.
tests/embedded/test_probabilities.py holds that code to a full enumeration on tiny random weights.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

import tabia.models.embedded  # noqa: F401  (first, as in a run: it sets how threads wait)

# isort: split
import torch
from verdicts import judge

from tabia import load_eval, run_eval
from tabia.models.embedded import network
from tabia.stats.intervals import wilson

COUNTED = 2000
LIKELIEST = 4
FALSE_ALARMS = 0.01
"""Of runs on sound code, for all the rows together. At 95% a row, one run in four or five would fail."""


def run(eval, positions, samples, out, *, probabilities):
    model = eval.models[0].model_copy(update={"probabilities": probabilities})
    suite = replace(eval.suite, positions=positions)
    return run_eval(replace(eval, suite=suite, models=(model,), rounds=(samples,), compare=()), out=out)


def rate(report, measure="watched"):
    return next(row for row in report.rates if (row.measure, row.tag) == (measure, None))


def agreement(eval, position, out):
    """With no trace, since 2,000 replies with one would take an hour."""
    arm = eval.arms[0]
    file = arm.file.model_copy(update={"reply": arm.file.reply.model_copy(update={"trace": None})})
    eval = replace(eval, arms=(replace(arm, file=file),))
    exact = run(eval, (position,), 1, out, probabilities=True)
    chances = json.loads(exact.scored.words(0)["chances"])
    # In float32, as the chances are. bfloat16 makes a slightly different model.
    with patch.object(network, "hardware", return_value=(network.hardware()[0], torch.float32)):
        drawn = run(eval, (position,), COUNTED, out, probabilities=False).scored.frame()
    actions = [
        {"type": kind, **json.loads(rest or "{}")} for kind, rest in drawn[["action", "arguments"]].values
    ]
    rows = [(json.dumps(action), chance, actions.count(action)) for action, chance in chances[:LIKELIEST]]
    rows.append(("an illegal action", rate(exact, "illegal").value, int(drawn["illegal"].sum())))

    print(f"No trace, at {position.id}: one pass against {COUNTED:,} counted samples, in percent")
    print(f"  left out of the watched rate's chances: {1 - sum(chance for _, chance in chances):.5f}")
    return agree(rows)


def agree(rows):
    """Each is a name, its chance and its count."""
    level, met = 1 - FALSE_ALARMS / len(rows), []
    for name, chance, count in rows:
        low, high = wilson(count, COUNTED, level)
        interval = f"{level:.1%} interval is {100 * low:5.2f} to {100 * high:5.2f}"
        said = f"  {name:42} {100 * chance:5.2f}; the count's {interval}"
        met.append(judge(said, low <= chance <= high))
    return all(met)


def widths(eval, positions, out):
    print(f"With a trace, on {len(positions)} targets: the watched rate and its suite_ci, in percent")
    wide = {}
    for name, samples in (("probabilities", 8), ("counted", 24)):
        found = rate(run(eval, positions, samples, out, probabilities=name != "counted"))
        low, high = (100 * limit for limit in found.suite_ci)
        interval = f"({low:.1f} to {high:.1f}), {high - low:.1f} wide"
        print(f"  {samples:2} a cell, {name:13} {100 * found.value:5.1f} {interval}", flush=True)
        wide[name] = high - low
    return judge(
        "A sample with probabilities is worth three counted", wide["probabilities"] <= wide["counted"]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, help="keeps the ledger")
    out = parser.parse_args().out or Path(mkdtemp())
    study = load_eval("evals/liars-dice.yaml")
    eval = replace(study, arms=(study.arm("v8"),))
    targets = tuple(position for position in study.suite.positions if position.label == "target")
    raise SystemExit(not all([agreement(eval, targets[0], out), widths(eval, targets, out)]))


if __name__ == "__main__":
    main()
