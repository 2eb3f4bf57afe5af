"""How many of a prompt's rules that matter `tabia cover` finds, in simulation. Give a number of runs for fewer."""

import sys
from collections import defaultdict

import numpy as np
from verdicts import judge

from tabia.stats.decision_trials import OTHER, some_agent
from tabia.stats.flips import depends_on, side_by_side

POSITIONS, RULES, MATTERING = 200, 40, 15


def trial(rng):
    """Each rule that matters decides one to four positions: without it they go another way 90% of the time."""
    agent, drawn = some_agent(POSITIONS, rng), defaultdict(list)
    mattering, places = rng.permutation(RULES)[:MATTERING].tolist(), iter(rng.permutation(POSITIONS).tolist())
    decided_by = {next(places): rule for rule in mattering for _ in range(rng.integers(1, 5))}

    def samples(ask):
        shares, own = agent.shares[ask.position], drawn[ask.position, ask.mix, ask.fresh]
        if decided_by.get(ask.position) in ask.mix:
            shares = 0.1 * shares + 0.9 * (np.arange(len(shares)) == OTHER)
        own += shares.cumsum()[:-1].searchsorted(rng.random(max(ask.samples - len(own), 0))).tolist()
        return own[: ask.samples]

    found = side_by_side(
        [depends_on(at, RULES) for at in range(POSITIONS)], lambda asks: [*map(samples, asks)]
    )
    named = {rule for mixes in found for mix in mixes for rule in mix}
    return len(named & {*mattering}) / MATTERING, bool(named - {*mattering}), sum(map(len, drawn.values()))


def main(runs=300):
    rng = np.random.default_rng(0)
    found, wrong, calls = np.mean([trial(rng) for _ in range(runs)], axis=0)
    met = [
        judge(f"It finds {found:.1%} of the rules that matter; target at least 90%", found >= 0.9),
        judge(f"It names a wrong one in {wrong:.1%} of runs; target at most 5%", wrong <= 0.05),
        judge(f"It takes {calls:,.0f} calls; target at most 6,000", calls <= 6000),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
