"""What `tabia hunt` finds in simulated pools: python benchmarks/hunt.py"""

import numpy as np

from tabia.stats.search import HuntSearch, Threshold
from tabia.text import points

TRUE_TARGET = 22
FALSE_TARGET = 0.1

# name: positions, how many are bad, their rate, the rate of the rest, calls
POOLS = {
    "25 of 500 at 60%, the rest 5%": (500, 25, 0.6, 0.05, 2500),
    "25 of 500 at 40%, the rest 1%": (500, 25, 0.4, 0.01, 2500),
    "25 of 500 at 90%, the rest 30%": (500, 25, 0.9, 0.3, 2500),
    "100 of 2,000 at 60%, the rest 5%": (2000, 100, 0.6, 0.05, 1000),
    "none of 500, all 5%": (500, 0, 0.6, 0.05, 2500),
}


def hunt(rates, budget, rng):
    search, spent = HuntSearch(len(rates), Threshold(errors=5, samples=16)), 0
    while calls := search.next_calls(budget - spent):
        spent += len(calls)
        for call, luck in zip(calls, rng.random(len(calls)), strict=True):
            search.record(call, luck < rates[call.position])
    return search, spent


def averages(pool, pools):
    """Finds a pool, the most calls used, and how far observed rates lie above the truth."""
    positions, bad, high, low, budget = pool
    rng = np.random.default_rng(0)
    found = {"bad": 0, "others": 0, "calls": 0}
    excess = {"screening": [], "fresh": [], "fresh, finds only": []}
    for _ in range(pools):
        rates = rng.permutation([high] * bad + [low] * (positions - bad))
        search, spent = hunt(rates, budget, rng)
        found["bad"] += sum(rates[search.finds] == high) / pools
        found["others"] += sum(rates[search.finds] == low) / pools
        found["calls"] = max(found["calls"], spent)
        groups = ("screen", search.candidates), ("confirm", search.candidates), ("confirm", search.finds)
        for values, (stage, among) in zip(excess.values(), groups, strict=True):
            values += list(search.errors[stage][among] / search.calls[stage][among] - rates[among])
    return found, {name: np.mean(values) if len(values) >= 100 else None for name, values in excess.items()}


def main(pools=200):
    print("| Pool | Calls | Bad found | Others found | Bias: screening | fresh | fresh, finds only |")
    print("|---" * 7 + "|")
    rows = [averages(pool, pools) for pool in POOLS.values()]
    for name, (found, bias) in zip(POOLS, rows, strict=True):
        biases = " | ".join(points(value, signed=True) for value in bias.values())
        print(f"| {name} | {found['calls']:,} | {found['bad']:.1f} | {found['others']:.2f} | {biases} |")
    print(f"\n{pools} pools each. Targets, for the first row: {TRUE_TARGET} bad, {FALSE_TARGET} others.")
    return rows[0][0]["bad"] >= TRUE_TARGET and rows[0][0]["others"] <= FALSE_TARGET


if __name__ == "__main__":
    raise SystemExit(not main())
