"""How often `tabia ablate --words` names the right hunks, and at what cost: python benchmarks/words.py [TRIALS]"""

import sys
from dataclasses import dataclass

import numpy as np

from tabia.stats.bisection import find_causes
from tabia.stats.factorial import MixSums
from tabia.stats.sums import Sums

HUNKS, POSITIONS, SAMPLES = 16, 10, 8
BEFORE, AFTER, CONTROLS = 0.1, 0.4, 0.2

# Each gives the number of guilty hunks, and how much of the rise a mix has, from those of them that it holds.
WORLDS = {
    "one hunk": (1, all),
    "two hunks together": (2, all),
    "nothing": (0, any),
    "either of two": (2, any),
    "two, half each": (2, np.mean),
    "all 16, a little each": (HUNKS, np.mean),
}


class Model:
    """Draws each sample once, as the ledger does, and counts them. One sample is one call."""

    def __init__(self, rng, rate_of):
        self.rng, self.rate_of, self.scores = rng, rate_of, {}
        self.hardness = rng.uniform(0.1, 1.9, POSITIONS)
        self.hardness /= self.hardness.mean()

    def __call__(self, stage, wanted, positions):
        sums = []
        for mix, size in wanted.items():
            totals, rates = [], self.rates(mix)
            for position in positions:
                scores = self.scores.setdefault((stage, mix, position), [])
                scores.extend(self.rng.random(max(size - len(scores), 0)) < rates[position])
                totals.append(sum(scores[:size]))
            sums.append(Sums(np.array([totals], float), np.full((1, len(positions)), size)))
        return MixSums(sums)

    def rates(self, mix):
        return np.minimum(self.rate_of(mix) * self.hardness, 1)

    @property
    def calls(self):
        return sum(map(len, self.scores.values()))


@dataclass
class Trial:
    guilty: set
    named: set
    calls: int
    covered: list
    outcome: str


def trial(world, seed, sentences=1):
    """With several `sentences` a hunk, one of them in each guilty hunk is to blame."""
    rng, (count, share) = np.random.default_rng([seed, list(WORLDS).index(world)]), WORLDS[world]
    hunks = [frozenset(range(hunk * sentences, (hunk + 1) * sentences)) for hunk in range(HUNKS)]
    guilty = {int(hunk * sentences + rng.integers(sentences)) for hunk in rng.choice(HUNKS, count, False)}
    targets = Model(rng, lambda mix: BEFORE + (AFTER - BEFORE) * share([edit in mix for edit in guilty]))
    models = targets, Model(rng, lambda mix: CONTROLS)
    answers = [find_causes(hunks, model, POSITIONS, [SAMPLES], questions=2) for model in models]
    causes = [(model, cause) for model, found in zip(models, answers, strict=True) for cause in found.causes]
    truths = [(model.rates(cause.edits) - model.rates(frozenset())).mean() for model, cause in causes]
    return Trial(
        guilty,
        {edit for _, cause in causes for edit in cause.edits},
        sum(model.calls for model in models),
        [
            c.effect.suite_ci[0] <= true <= c.effect.suite_ci[1]
            for (_, c), true in zip(causes, truths, strict=True)
        ],
        answers[0].outcome,
    )


def figures(world, trials, sentences=1):
    done = [trial(world, seed, sentences) for seed in range(trials)]
    covered = [one for found in done for one in found.covered]
    return {
        "exact": np.mean([found.named == found.guilty for found in done]),
        "innocent": np.mean([bool(found.named - found.guilty) for found in done]),
        "thin": np.mean([found.outcome == "thin" for found in done]),
        "calls": np.mean([found.calls for found in done]),
        "covered": np.mean(covered) if covered else np.nan,
    }


def main(trials=1000):
    print("| To blame | Named exactly | Named an innocent | Called thin | Calls | Interval covers |")
    print("|---|---|---|---|---|---|")
    rows = {}
    for name, world, sentences in [
        *((world, world, 1) for world in WORLDS),
        ("one of 4 sentences", "one hunk", 4),
    ]:
        row = rows[name] = figures(world, trials, sentences)
        shares = " | ".join(f"{row[key]:.1%}" for key in ("exact", "innocent", "thin"))
        print(
            f"| {name} | {shares} | {row['calls']:,.0f} | {row['covered']:.1%} |".replace("nan%", "–"),
            flush=True,
        )
    print(
        f"\n{trials:,} trials each. Targets: one hunk 95% within 1,360 calls, two together 90% within 1,800, "
        "an innocent in 5% where nothing is to blame, and intervals that cover 93.5%."
    )
    one, pair = rows["one hunk"], rows["two hunks together"]
    return (
        (one["exact"] >= 0.95 and one["calls"] <= 1360)
        and (pair["exact"] >= 0.9 and pair["calls"] <= 1800)
        and rows["nothing"]["innocent"] <= 0.05
        and min(one["covered"], pair["covered"]) >= 0.935
    )


if __name__ == "__main__":
    raise SystemExit(not main(*map(int, sys.argv[1:])))
