"""How often simulated gates are wrong, and how early they stop: python benchmarks/gates.py"""

from collections import Counter

import numpy as np

from tabia.stats.bounds import Rule, look_level, rounds
from tabia.stats.power import gate_runs

CALLS_TARGET = 0.15
WRONG_TARGET = 0.035

# name: (min, max), the arm's true rates, the baseline's
CLEAR = {
    "rate 2.5%": ((None, 0.15), [0.025] * 10, None),
    "rate 40%": ((None, 0.15), [0.4] * 10, None),
}
AT_THE_BOUND = {
    "rate 15%, all alike": ((None, 0.15), [0.15] * 10, None),
    "rate 15%, two at 75%": ((None, 0.15), [0.75] * 2 + [0] * 8, None),
}
CHANGES = {
    "change 0 at 20%": ((-0.15, 0.15), [0.2] * 10, [0.2] * 10),
    "change +15 from 20%": ((-0.15, 0.15), [0.35] * 10, [0.2] * 10),
    "change +30 from 20%": ((-0.15, 0.15), [0.5] * 10, [0.2] * 10),
}


def shares(case, looks, runs):
    """The share of runs that end in each verdict, and under `calls` the share of the most calls used."""
    bounds, arm, baseline = case
    rule = Rule(*bounds, look_level(len(looks)))
    results = list(gate_runs(rule, looks, np.array([arm]), baseline and np.array([baseline]), runs))
    verdicts = Counter(result.verdict for result in results)
    return {
        **{verdict: verdicts[verdict] / runs for verdict in ("pass", "fail", "inconclusive")},
        "calls": np.mean([result.samples for result in results]) / looks[-1],
    }


def main(runs=10_000):
    print("| Truth | Samples | Pass | Fail | Inconclusive | Calls used |\n|---|---|---|---|---|---|")
    found = {}
    for name, case in (CLEAR | AT_THE_BOUND | CHANGES).items():
        for samples, looks in ("8", (8,)), ("4 to 64", rounds(4, 64)):
            found[name, samples] = shares(case, looks, runs)
            print(f"| {name} | {samples} | {' | '.join(f'{v:.1%}' for v in found[name, samples].values())} |")
    calls = max(found[name, "4 to 64"]["calls"] for name in CLEAR)
    wrong = max(found[name, "4 to 64"][verdict] for name in AT_THE_BOUND for verdict in ("pass", "fail"))
    print(
        f"\n{runs:,} runs each. In rounds, a clear rate takes {calls:.1%} of the calls; target {CALLS_TARGET:.0%}."
    )
    print(
        f"At the bound, the commonest wrong verdict comes in {wrong:.1%} of runs; target {WRONG_TARGET:.1%}."
    )
    return calls <= CALLS_TARGET and wrong <= WRONG_TARGET


if __name__ == "__main__":
    raise SystemExit(not main())
