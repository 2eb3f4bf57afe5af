"""How often `tabia ablate` names the right pieces, in simulation: python benchmarks/ablate.py"""

import numpy as np

from tabia.stats.factorial import MixSums, effects, mixes, named
from tabia.stats.sums import Sums

RIGHT_TARGET = 0.9
FALSE_TARGET = 0.07
N = np.full((1, 10), 8)


def named_exactly(causes, trials, pieces=3, spread=0.0):
    """Targets fall from 40% to 10% when all `causes` are present. Controls stay at 20%.

    A trial is right when it names exactly the causes on targets and nothing on controls.
    Each position's rate is multiplied by a factor within `spread` of 1.
    """
    rng = np.random.default_rng(0)
    right = 0
    for _ in range(trials):
        hardness = rng.uniform(1 - spread, 1 + spread, N.shape)
        rates = {
            "target": [0.1 if causes and mix.issuperset(causes) else 0.4 for mix in mixes(pieces)],
            "control": [0.2 for _ in mixes(pieces)],
        }
        evidence = {
            label: MixSums([Sums(rng.binomial(N, rate * hardness), N) for rate in by_mix])
            for label, by_mix in rates.items()
        }
        found = effects(pieces, evidence)
        right += named(found, "target") == causes and not named(found, "control")
    return right / trials


def main(trials=1000):
    print(
        "| Pieces | Positions | One matters | Two together | None matters, one named |\n|---|---|---|---|---|"
    )
    rows = []
    for pieces, spread in (3, 0), (3, 0.9), (6, 0):
        one, two, none = (named_exactly(causes, trials, pieces, spread) for causes in ([1], [0, 2], []))
        print(f"| {pieces} | {'uneven' if spread else 'alike'} | {one:.1%} | {two:.1%} | {1 - none:.1%} |")
        rows.append(min(one, two) >= RIGHT_TARGET and 1 - none <= FALSE_TARGET)
    print(
        f"\n{trials:,} trials each. Targets, for the first row: {RIGHT_TARGET:.0%} right, {FALSE_TARGET:.0%} false."
    )
    return rows[0]


if __name__ == "__main__":
    raise SystemExit(not main())
