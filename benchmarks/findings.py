"""How often a report on five identical models says that something rose or fell: python benchmarks/findings.py"""

import re
from itertools import combinations, product

import numpy as np

from tabia.files.eval_file import OUTCOME_MEASURES, Comparison
from tabia.measures.measure import Score, built_in
from tabia.measures.samples import Samples, pack
from tabia.measures.tally import Tally
from tabia.results.report.findings import changes_found, findings
from tabia.spool import Spool

TARGET = 0.07
MODELS = "abcde"
PAIRS = [Comparison(arm="arm", baseline_model=old, model=new) for old, new in combinations(MODELS, 2)]
MEASURES = {name: built_in(name) for name in ("watched", *OUTCOME_MEASURES)}


def report(rng, positions, samples):
    """The findings on all pairs and two labels. Every model has the same rate at a position, and 10% illegal moves."""
    spool, rows = Spool(), []
    for label, position in product(("target", "control"), range(positions)):
        rate = rng.beta(1, 3)
        for model, index in product(MODELS, range(samples)):
            watched, illegal = rng.random() < rate, rng.random() < 0.1
            row = {
                "model": model,
                "arm": "arm",
                "position": f"{label}{position}",
                "label": label,
                "sample": index,
            }
            row["outcome"] = "illegal" if illegal else "legal"
            rows.append(pack(row, [Score(watched), Score(illegal), Score(0), Score(0)], spool))
    tally = Tally(Samples(rows, MEASURES, spool))
    return findings(tally, changes_found(tally, PAIRS, "watched"), MEASURES["watched"])


def shares(reports, positions=30, samples=8):
    """Of reports with any "rose" or "fell", and with one that does not say that it may be chance."""
    rng, moved, unqualified = np.random.default_rng(0), 0, 0
    for _ in range(reports):
        said = [
            sentence
            for sentence in report(rng, positions, samples)
            if re.search(r"\b(rose|fell)\b", sentence)
        ]
        moved += bool(said)
        unqualified += any("may be chance" not in sentence for sentence in said)
    return moved / reports, unqualified / reports


def main(reports=500):
    print("| Positions a label × samples | Any | Unqualified |\n|---|---|---|")
    worst = 0
    for positions, samples in (10, 8), (30, 8):
        moved, unqualified = shares(reports, positions, samples)
        print(f"| {positions} × {samples} | {moved:.1%} | {unqualified:.1%} |", flush=True)
        worst = max(worst, unqualified)
    print(f"\n{reports:,} reports each. Unqualified in at most {worst:.1%}; target {TARGET:.0%}.")
    return worst <= TARGET


if __name__ == "__main__":
    raise SystemExit(not main())
