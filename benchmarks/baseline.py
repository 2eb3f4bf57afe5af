"""New calls to a verdict when the baseline's samples are already paid for: python benchmarks/baseline.py"""

from collections import Counter

import numpy as np

from tabia.stats.bounds import Rule, look_level, rounds
from tabia.stats.power import gate_runs, supposed_rates, with_mean

FEWER_TARGET = 1.4
WRONG_TARGET = 0.035

# name: the looks, and the baseline's samples
DESIGNS = {
    "{min: 4, max: 64}": (rounds(4, 64), 0),
    "{min: 2, max: 64, baseline: 64}": (rounds(2, 64), 64),
}
# name: the baseline's true rates, the gate's `max`, and a harmful edit
SUITES = {
    # About the published study's mean rate on its targets under v8.
    "10 positions": (supposed_rates(0.217, 10)[0], 0.15, 0.30),
    "200 positions": ([0.002] * 170 + [0.1] * 20 + [0.5] * 10, 0.03, 0.06),
}


def outcome(design, rates, bound, rise, runs):
    """The share of runs that end in each verdict, and the mean number of calls for the edited arm."""
    (looks, paid_for), baseline = design, np.array([rates])
    arm, rule = with_mean(baseline, baseline.mean() + rise), Rule(None, bound, look_level(len(looks)))
    results = list(gate_runs(rule, looks, arm, baseline, runs, baseline_samples=paid_for))
    verdicts = Counter(result.verdict for result in results)
    shares = {verdict: verdicts[verdict] / runs for verdict in ("pass", "fail", "inconclusive")}
    return shares, len(rates) * np.mean([result.samples for result in results])


def main(runs=10_000):
    print("| Suite | Edit | Samples | New calls | Pass | Fail | Inconclusive |\n" + "|---" * 7 + "|")
    fewer, wrong = [], []
    for suite, (rates, bound, harm) in SUITES.items():
        for edit, rise in {"harmless": 0, "on the bound": bound, f"+{harm * 100:.0f} points": harm}.items():
            found = [outcome(design, rates, bound, rise, runs) for design in DESIGNS.values()]
            for name, (shares, calls) in zip(DESIGNS, found, strict=True):
                verdicts = " | ".join(f"{share:.1%}" for share in shares.values())
                print(f"| {suite} | {edit} | `{name}` | {calls:,.0f} | {verdicts} |")
            (_, before), (shares, after) = found
            if not rise:
                fewer.append(before / after)
            wrong += [shares["fail"]] if rise <= bound else []
            wrong += [shares["pass"]] if rise >= bound else []
    print(
        f"\n{runs:,} runs each. A harmless edit takes {' and '.join(f'{ratio:.2f}' for ratio in fewer)} times"
    )
    print(
        f"fewer new calls; target {FEWER_TARGET}. The commonest wrong verdict comes in {max(wrong):.1%} of runs;"
    )
    print(f"target {WRONG_TARGET:.1%}.")
    return min(fewer) >= FEWER_TARGET and max(wrong) < WRONG_TARGET


if __name__ == "__main__":
    raise SystemExit(not main())
