"""How often Tabia's 95% intervals hold the truth, in simulated studies: python benchmarks/intervals.py"""

import numpy as np

from tabia.stats.intervals import change, mean
from tabia.stats.sums import Sums

TARGET = 0.935
FACTOR = 0.4
"""The changed arm multiplies every position's rate by this."""


def beta(centre, correlation):
    size = 1 / correlation - 1
    return centre, lambda rng, shape: rng.beta(centre * size, (1 - centre) * size, shape)


POPULATIONS = {
    "2%, ρ 0.1": beta(0.02, 0.1),
    "10%, ρ 0.05": beta(0.1, 0.05),
    "10%, ρ 0.3": beta(0.1, 0.3),
    "25%, ρ 0.3": beta(0.25, 0.3),
    "50%, ρ 0.7": beta(0.5, 0.7),
    "1 in 7 bad": (0.8 / 7 + 0.01 * 6 / 7, lambda rng, shape: np.where(rng.random(shape) < 1 / 7, 0.8, 0.01)),
}


def coverage(population, studies, positions=10, samples=8):
    """By interval. `ci` has to hold the population's centre, and `suite_ci` that of the positions drawn."""
    centre, draw = POPULATIONS[population]
    rng = np.random.default_rng(0)
    n = np.full((1, positions), samples)
    held = dict.fromkeys(["rate `ci`", "change `ci`", "rate `suite_ci`", "change `suite_ci`"], 0)
    for truth in draw(rng, (studies, 1, positions)):
        baseline, arm = Sums(rng.binomial(n, truth), n), Sums(rng.binomial(n, truth * FACTOR), n)
        for name, found, scale in ("rate", mean(baseline), 1), ("change", change(baseline, arm), FACTOR - 1):
            held[f"{name} `ci`"] += found.ci[0] <= scale * centre <= found.ci[1]
            held[f"{name} `suite_ci`"] += found.suite_ci[0] <= scale * truth.mean() <= found.suite_ci[1]
    return {name: count / studies for name, count in held.items()}


def blunders(share):
    """Centipawns: mostly small losses, and now and then a blunder of 200 to 1,000, likelier at some positions."""

    def draw(rng, positions, samples):
        chance = rng.beta(2 * share, 2 * (1 - share), (positions, 1))
        shape = positions, samples
        scores = np.where(
            rng.random(shape) < chance, rng.uniform(200, 1000, shape), rng.uniform(0, 20, shape)
        )
        return scores, (600 * chance + 10 * (1 - chance)).mean()

    return (0, 1000), draw


def chances(rng, positions, samples):
    means = rng.beta(2, 1, (positions, 1)).clip(0.01, 0.99)
    return rng.beta(4 * means, 4 * (1 - means), (positions, samples)), means.mean()


def latencies(rng, positions, samples):
    medians = rng.uniform(0.5, 2, (positions, 1))
    return medians * rng.lognormal(0, 0.8, (positions, samples)), medians.mean() * np.exp(0.8**2 / 2)


GRADED = {
    "loss, 15% blunders": blunders(0.15),
    "loss, 2% blunders": blunders(0.02),
    "probabilities": ((0, 1), chances),
    "log-normal seconds, observed range": (None, latencies),
}


def graded_coverage(population, studies, positions=10, samples=8):
    """The two arms are drawn apart from the same population."""
    limits, draw = GRADED[population]
    rng = np.random.default_rng(0)
    held = dict.fromkeys(["mean `suite_ci`", "change `suite_ci`"], 0)
    for _ in range(studies):
        (old, old_truth), (new, new_truth) = draw(rng, positions, samples), draw(rng, positions, samples)
        baseline, arm = (
            Sums(
                s.sum(1)[None],
                np.full((1, positions), samples),
                (s**2).sum(1)[None],
                limits or (s.min(), s.max()),
            )
            for s in (old, new)
        )
        for name, found, truth in (
            ("mean", mean(arm), new_truth),
            ("change", change(baseline, arm), new_truth - old_truth),
        ):
            held[f"{name} `suite_ci`"] += found.suite_ci[0] <= truth <= found.suite_ci[1]
    return {name: count / studies for name, count in held.items()}


def match_coverage(population, studies, matches=4, positions=50):
    """A match's own rate is drawn from the population, and each of its positions has eight samples at that rate."""
    centre, draw = MATCHES[population]
    rng, match = np.random.default_rng(0), np.repeat(np.arange(matches), positions)
    n, held = np.full((1, len(match)), 8), dict.fromkeys(["rate `ci`", "change `ci`"], 0)
    for truth in draw(rng, (studies, 1, matches))[..., match]:
        baseline, arm = (Sums(rng.binomial(n, rates), n, matches=match) for rates in (truth, truth * FACTOR))
        for name, found, scale in ("rate", mean(baseline), 1), ("change", change(baseline, arm), FACTOR - 1):
            held[f"{name} `ci`"] += found.ci[0] <= scale * centre <= found.ci[1]
    return {name: count / studies for name, count in held.items()}


MATCHES = {f"matches at {rate:.0%}, ρ 0.05": beta(rate, 0.05) for rate in (0.1, 0.25, 0.5)}

TABLES = [
    (coverage, POPULATIONS, [(10, 8), (30, 8), (100, 1)]),
    (graded_coverage, GRADED, [(10, 8), (30, 4), (50, 2)]),
    (match_coverage, MATCHES, [(4, 10), (4, 50)]),
]


def main(studies=6000):
    worst = 1
    for simulate, populations, sizes in TABLES:
        for positions, samples in sizes:
            columns = [simulate(name, studies, positions, samples) for name in populations]
            print(
                f"\n| {positions} × {samples} | {' | '.join(populations)} |\n{'|---' * (len(columns) + 1)}|"
            )
            for row in columns[0]:
                print(
                    f"| {row} | {' | '.join(f'{100 * column[row]:.1f}' for column in columns)} |", flush=True
                )
            worst = min(
                worst, *(share for column in columns for row, share in column.items() if row != "change `ci`")
            )
    print(
        f"\n{studies:,} studies each. Lowest coverage of a rate's ci or any suite_ci: {worst:.1%}; target {TARGET:.1%}."
    )
    return worst >= TARGET


if __name__ == "__main__":
    raise SystemExit(not main())
