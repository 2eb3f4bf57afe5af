"""How often general gates, and gates on each position, are wrong: python benchmarks/strict_gates.py"""

from collections import Counter

import numpy as np

from tabia.stats.bounds import Claim, Rule, look_level, rounds
from tabia.stats.power import gate_runs
from tabia.stats.sums import Sums

WRONG_TARGET, CAUGHT_TARGET = 0.035, 0.95
LOOKS = rounds(4, 64)


def alike(rate):
    return lambda rng, size: (np.full(size, rate), None)


def spread(rate):
    return lambda rng, size: (rng.beta(4 * rate, 4 * (1 - rate), size), None)


def one_in_20_bad(rng, size):
    return (rng.random(size) < 0.05) * 1.0, None


def one_in_20_broken(rng, size):
    return (rng.random(size) < 0.05) * 0.4, np.zeros(size)


def all_a_little_worse(rng, size):
    before = rng.beta(1, 4, size) * 0.9
    return before + 0.1, before


# name: the bound, on which the population's true value lies; what draws the arm's rates and the baseline's
ON_THE_BOUND = {
    "rate 15%, all alike": (0.15, alike(0.15)),
    "rate 15%, spread": (0.15, spread(0.15)),
    "rate 5%, one position in 20 always errs": (0.05, one_in_20_bad),
    "change +2, one position in 20 breaks": (0.02, one_in_20_broken),
    "change +10 everywhere": (0.1, all_a_little_worse),
}
SIZES = {
    "30 × 8": (30, [8]),
    "100 × 16": (100, [16]),
    "100 × 1 or 200": (100, [1, 200]),
}


def general_passes(case, size, runs):
    (bound, draw), (positions, choices), rng, passed = case, size, np.random.default_rng(0), 0
    for _ in range(runs):
        sides = []
        for rates in draw(rng, (1, positions)):
            n = rng.choice(choices, (1, positions))
            sides.append(None if rates is None else Sums(rng.binomial(n, rates), n))
        passed += Claim(Rule(None, bound, general=True), *sides).verdict == "pass"
    return passed / runs


def helped_by_an_error(trials):
    """Of random suites, those in which one more error lowers a gate's upper limit: general, by match, or suite."""
    rng, helped = np.random.default_rng(0), 0
    for _ in range(trials):
        positions = rng.integers(2, 60)
        n = rng.choice(rng.choice([1, 2, 8, 64], 2), (1, positions))
        errors, before = (rng.binomial(n, rng.beta(0.2, rng.choice([0.3, 3, 30]), n.shape)) for _ in range(2))
        matches = rng.integers(0, 5, positions) if rng.random() < 0.3 else None
        more = np.minimum(errors + (np.arange(positions) == rng.integers(positions)), n)
        rule = Rule(None, 0.5, look_level(rng.choice([1, 5])), general=rng.random() < 0.7)
        baseline = Sums(before, n, matches=matches) if rng.random() < 0.5 else None
        old, new = (Claim(rule, Sums(x, n, matches=matches), baseline).interval[1] for x in (errors, more))
        helped += new < old - 1e-9
    return helped


def each_verdicts(arm, baseline, runs, bounds=(None, 0.5)):
    rule = Rule(*bounds, look_level(len(LOOKS)), each=True)
    sides = np.array([arm]), None if baseline is None else np.array([baseline])
    return Counter(run.verdict for run in gate_runs(rule, LOOKS, *sides, runs))


CALM, NOISY = [0.05] * 25, list(np.linspace(0.1, 0.9, 40))
BUG = [0.9, *CALM[1:]]
EACH = {
    "one of 25 goes from 5% to 90%": (BUG, CALM, "caught"),
    "the same, gated on the rate": (BUG, None, "caught"),
    "harmless, 25 positions at 5%": (CALM, CALM, "harmless"),
    "harmless, 40 positions from 10% to 90%": (NOISY, NOISY, "harmless"),
    "all 25 on the bound": ([0.75] * 25, [0.25] * 25, "harmless"),
}


def main(runs=4000):
    print(f"| A general gate passes | {' | '.join(SIZES)} |\n{'|---' * (len(SIZES) + 1)}|")
    wrong, caught = [], []
    for name, case in ON_THE_BOUND.items():
        shares = [general_passes(case, size, runs) for size in SIZES.values()]
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
        wrong += shares
    print("\n| With `each` and `max: 0.5` | Pass | Fail | Inconclusive |\n|---|---|---|---|")
    for name, (arm, baseline, kind) in EACH.items():
        found = each_verdicts(arm, baseline, runs)
        print(
            f"| {name} | {' | '.join(f'{found[v] / runs:.1%}' for v in ('pass', 'fail', 'inconclusive'))} |"
        )
        (caught if kind == "caught" else wrong).append(found["fail"] / runs)
    helped = helped_by_an_error(5 * runs)
    print(f"\n{runs:,} runs each. Wrong in at most {max(wrong):.1%}; target {WRONG_TARGET:.1%}.")
    print(f"The bug is caught in at least {min(caught):.1%}; target {CAUGHT_TARGET:.0%}.")
    print(f"One more error lowered an upper limit in {helped} of {5 * runs:,} suites; target 0.")
    return max(wrong) <= WRONG_TARGET and min(caught) >= CAUGHT_TARGET and not helped


if __name__ == "__main__":
    raise SystemExit(not main())
