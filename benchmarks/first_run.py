"""The first run as it is shipped, against the same study with eight counted samples a cell.

    python benchmarks/first_run.py [--out DIR]

Each runs in a process of its own, from its imports to its report, and is timed in processor seconds.

The ratio of the whole times is printed, and is no check. Both runs read the same prompts, whose share of the time
depends on the processor, so that ratio rises when replies get faster. Each part is checked by itself.
"""

import argparse
import multiprocessing
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import mkdtemp

from verdicts import judge

TARGET = 0.6
"""Of the counted run's time, for all that follows the prompts."""
PROMPTS_TARGET = 1.2
"""Both read the same prompts once. The rest is for noise."""


def run(counted, out):
    import tabia.models.embedded  # noqa: F401  (first, as in a run: it sets how threads wait)

    # isort: split
    from tabia import load_eval, run_eval
    from tabia.models.embedded.batch import Batch
    from tabia.models.embedded.network import hardware

    seconds = Counter()

    def timed(method, part):
        def wrapper(*arguments):
            start = time.process_time()
            method(*arguments)
            seconds[part] += time.process_time() - start

        return wrapper

    Batch._start, Batch._step = timed(Batch._start, "prompts"), timed(Batch._step, "replies")
    Batch._fork = timed(Batch._fork, "chances")
    eval = load_eval("evals/liars-dice.yaml")
    if counted:
        eval = replace(
            eval, rounds=(8,), models=(eval.models[0].model_copy(update={"probabilities": False}),)
        )
    report = run_eval(eval, out=out)
    seconds["replies"] -= seconds["chances"]
    seconds["the rest"] = time.process_time() - seconds.total()

    def widths(rows):
        kept = (row for row in rows if (row.measure, row.tag) == ("watched", None) and row.model != "mean")
        return [100 * (row.suite_ci[1] - row.suite_ci[0]) for row in kept]

    print(f"\n{'counted' if counted else 'shipped'}: {eval.rounds[0]} samples a cell, {hardware()}")
    print(
        f"  {seconds.total():.0f} s:", ", ".join(f"{part} {spent:.0f} s" for part, spent in seconds.items())
    )
    for name, own in (("rates", widths(report.rates)), ("changes", widths(report.changes))):
        print(
            f"  suite_ci of {name}: {mean(own):.1f} points wide ({', '.join(f'{w:.1f}' for w in own)})",
            flush=True,
        )
    return seconds, mean(widths(report.changes))


def is_better(shipped, counted):
    """Each is a run's seconds by part, and the width of its changes' intervals."""
    (ours, our_width), (theirs, their_width) = shipped, counted
    print(f"\nThe shipped run takes {ours.total() / theirs.total():.0%} of the time in all.")
    prompts = ours["prompts"] / theirs["prompts"]
    after = (ours.total() - ours["prompts"]) / (theirs.total() - theirs["prompts"])
    return all(
        [
            judge(f"Prompts: {prompts:.0%}; target at most {PROMPTS_TARGET:.0%}", prompts <= PROMPTS_TARGET),
            judge(f"All else: {after:.0%}; target at most {TARGET:.0%}", after <= TARGET),
            judge(
                f"A change is {our_width:.1f} points wide; target at most {their_width:.1f}",
                our_width <= their_width,
            ),
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, help="a new folder, which keeps both reports")
    out = parser.parse_args().out or Path(mkdtemp())
    if any(out.glob("*/ledger.jsonl")):
        parser.error(f"{out} has a ledger, whose samples would take no time; name a new folder")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        shipped, counted = (
            pool.apply(run, (name == "counted", out / name)) for name in ("shipped", "counted")
        )
    raise SystemExit(not is_better(shipped, counted))


if __name__ == "__main__":
    main()
