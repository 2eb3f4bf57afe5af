"""How the gates that `tabia init --logs` writes fare, all four together: python benchmarks/init_gates.py [STUDIES]

In each study every position's agreement with the log is drawn from Beta(0.7, 0.3), once for each of the two measures.
The rounds are those of a run: only the positions that an undecided gate rests on get more samples.
"""

import sys

import numpy as np

from tabia.stats.bounds import Claim, Rule, look_level, rounds
from tabia.stats.sums import Sums
from tabia.suites.init.from_logs import SAMPLES, agreement_gates

TARGET = 0.95
LOOKS = rounds(SAMPLES.min, SAMPLES.max)
MEASURES = ["as_recorded", "as_recorded_type"]


def harmless(rates):
    return rates


def one_position_lost(rates):
    """The call at which the baseline agrees most often gets a wrong argument."""
    rates[0, 0, rates[0, 0].argmax()] = 0
    return rates


def a_quarter_lost_everywhere(rates):
    return rates * 0.75


CASES = [
    *((harmless, positions) for positions in (1, 3, 10, 40, 200)),
    (one_position_lost, 40),
    (a_quarter_lost_everywhere, 40),
]


def study(rng, edit, positions):
    """Its verdict, and the samples a position that the edit took."""
    before = rng.beta(0.7, 0.3, (len(MEASURES), 1, positions))
    rates = np.array([edit(before.copy()), before])
    hits, n, growing = np.zeros(rates.shape), np.zeros(rates.shape, int), np.ones(positions, bool)
    gates = agreement_gates(positions)
    for size in LOOKS:
        added = (np.reshape([size, max(size, SAMPLES.baseline)], (2, 1, 1, 1)) - n) * growing
        hits, n, growing = hits + rng.binomial(added, rates), n + added, np.zeros(positions, bool)
        for gate in list(gates):
            at, rule = (
                MEASURES.index(gate.measure),
                Rule(gate.min, None, look_level(len(LOOKS)), each=gate.each),
            )
            claim = Claim(rule, *map(Sums, hits[:, at], n[:, at]))
            if (verdict := claim.verdict) == "fail":
                return verdict, n[0].mean()
            if verdict == "pass":
                gates.remove(gate)
            else:
                growing[claim.positions_not_passing if gate.each else slice(None)] = True
        if not gates:
            return "pass", n[0].mean()
    return "inconclusive", n[0].mean()


def main(studies=1000):
    print("| Edit | Positions | Passes | Fails | The edit's samples a position |", "|---" * 5 + "|", sep="\n")
    met = True
    for edit, positions in CASES:
        rng = np.random.default_rng(0)
        verdicts, samples = zip(*(study(rng, edit, positions) for _ in range(studies)), strict=True)
        passes, fails = (verdicts.count(verdict) / studies for verdict in ("pass", "fail"))
        name = edit.__name__.replace("_", " ")
        print(f"| {name} | {positions} | {passes:.1%} | {fails:.1%} | {np.mean(samples):.0f} |")
        met &= passes >= TARGET if edit is harmless else passes <= 1 - TARGET
    return met


if __name__ == "__main__":
    sys.exit(0 if main(*map(int, sys.argv[1:])) else 1)
