"""The figures of docs/methods.md.

python benchmarks/judge.py simulate [RUNS]   how often the corrected intervals cover, and how wide they are
python benchmarks/judge.py real              a small embedded judge, checked by the rules in place of a person
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import betaincinv

from tabia import load_eval, report_eval, run_eval
from tabia.stats.intervals import Estimate, change, mean
from tabia.stats.sums import Array, Checks, Sums
from tabia.suites.checking import Checking
from tabia.text import percent, span

REAL_CHECKS = 60
TARGET = 0.935
"""The least coverage of a 95% interval."""


@dataclass(frozen=True)
class Setting:
    name: str
    rates: tuple[float, float]
    false_yes: tuple[float, float]
    false_no: tuple[float, float] = (0, 0)
    """Each of these is for the baseline and for the arm. An error's rate is of the samples that it can befall."""
    positions: int = 30
    samples: int = 16
    checked: int = 100
    by_position: bool = False
    """Whether the judge errs on all of a position's samples or on none."""


SETTINGS = [
    Setting("wrong yes to 30% and 10% of all samples", (0.2, 0.3), (0.3 / 0.8, 0.1 / 0.7)),
    Setting("the same, 10 positions x 16", (0.2, 0.3), (0.3 / 0.8, 0.1 / 0.7), positions=10),
    Setting("the same, 500 positions x 2", (0.2, 0.3), (0.3 / 0.8, 0.1 / 0.7), positions=500, samples=2),
    Setting("the same, errors by position", (0.2, 0.3), (0.3 / 0.8, 0.1 / 0.7), by_position=True),
    Setting("the same, 10 checked", (0.2, 0.3), (0.3 / 0.8, 0.1 / 0.7), checked=10),
    Setting("always no, 10 positions x 64", (0.3, 0.5), (0, 0), (1, 1), positions=10, samples=64),
    Setting("misses every one of 3%", (0.03, 0.03), (0, 0), (0, 1), positions=200),
    Setting("right 95%", (0.2, 0.3), (0.05, 0.05), (0.05, 0.05)),
    Setting("right 95%, 10 positions x 16", (0.2, 0.3), (0.05, 0.05), (0.05, 0.05), positions=10),
    Setting("right 95%, 500 positions x 2", (0.2, 0.3), (0.05, 0.05), (0.05, 0.05), positions=500, samples=2),
    Setting("right 95%, rates of 3%", (0.03, 0.03), (0.05, 0.05), (0.05, 0.05)),
]


def one_arm(setting: Setting, side: int, rates: Array, rng: np.random.Generator) -> tuple[Sums, Sums]:
    """The judge's answers with their checks, and the checked samples alone."""
    shape = setting.positions, setting.samples
    truth = rng.random(shape) < rates[:, None]
    luck = rng.random((setting.positions, 1) if setting.by_position else shape)
    said = truth ^ (luck < np.where(truth, setting.false_no[side], setting.false_yes[side]))
    checked = rng.permutation(truth.size).reshape(shape) < setting.checked
    yes, n, *counts, seen_yes = (
        mask.sum(axis=1)[None]
        for mask in (
            said,
            truth | True,
            checked,
            checked & (said > truth),
            checked & (said < truth),
            checked & truth,
        )
    )
    return Sums(yes, n, checks=Checks(n, *counts)), Sums(seen_yes, counts[0])


def one_run(setting: Setting, rng: np.random.Generator) -> list[list[float]]:
    """For each rate and the change: whether suite_ci and ci cover, their widths, and those of the checks alone."""
    # A position's true rate is beta distributed about the arm's, and is as hard under one arm as under the other.
    hardness = rng.random(setting.positions)
    rates = [betaincinv(3 * rate, 3 * (1 - rate), hardness) for rate in setting.rates]
    (before, seen_before), (after, seen_after) = (one_arm(setting, side, rates[side], rng) for side in (0, 1))
    pooled = [
        Sums(own.total.sum(keepdims=True), own.n.sum(keepdims=True)) for own in (seen_before, seen_after)
    ]

    def figures(
        found: Estimate, alone: Estimate, as_one: Estimate, here: float, anywhere: float
    ) -> list[float]:
        limits = np.array(
            [one or (np.nan, np.nan) for one in (found.suite_ci, found.ci, as_one.suite_ci, alone.ci)]
        )
        covers = (limits[:2, 0] <= [here, anywhere]) & ([here, anywhere] <= limits[:2, 1])
        return [*covers, *np.ptp(limits, axis=1)]

    means = [own.mean() for own in rates]
    return [
        figures(mean(before), mean(seen_before), mean(pooled[0]), means[0], setting.rates[0]),
        figures(mean(after), mean(seen_after), mean(pooled[1]), means[1], setting.rates[1]),
        figures(
            *(change(*sides) for sides in ((before, after), (seen_before, seen_after), pooled)),
            means[1] - means[0],
            setting.rates[1] - setting.rates[0],
        ),
    ]


def simulate(runs: int) -> bool:
    print(f"{runs} runs. Coverage in percent and mean width in points, each of suite_ci and then ci.")
    coverage = []
    for setting in SETTINGS:
        rng = np.random.default_rng(0)
        found = 100 * np.nanmean([one_run(setting, rng) for _ in range(runs)], axis=0)
        coverage.append(found[:, :2] / 100)
        print(setting.name)
        for name, row in zip(("baseline", "arm", "change"), found, strict=True):
            print(
                "  {:9} covers {:5.1f} {:5.1f}   width {:5.1f} {:5.1f}   checks alone {:5.1f} {:5.1f}".format(
                    name, *row
                )
            )
    print(f"The lowest coverage is {np.min(coverage):.1%}; target {TARGET:.1%}.")
    return bool(np.min(coverage) >= TARGET)


def real() -> bool:
    eval = load_eval(Path(__file__).with_suffix(".yaml"))
    samples = run_eval(eval, progress=True).samples
    truth = dict(zip(samples["key"], samples["by_the_rules"], strict=True))
    checking = Checking(eval, "judged")
    while checking.answered < REAL_CHECKS and (case := checking.next()):
        checking.answer(case.id, bool(truth[case.id]))
    report = report_eval(eval)
    print(*report.findings, *report.warnings, sep="\n")
    rates = {(row.measure, row.label): row for row in report.rates if row.model != "mean" and not row.tag}
    for row in report.agreement:
        print(
            f"{row.label}: {row.checked} of {row.judged} checked, agreement {percent(row.agreement)}, "
            f"raw {percent(row.raw)}, corrected {percent(row.corrected)} "
            f"({span(rates['judged', row.label].suite_ci)}), true {percent(rates['by_the_rules', row.label].rate)}"
        )
    print(f"Agreement on all samples: {percent((samples['judged'] == samples['by_the_rules']).mean())}")
    held = [
        low <= rates["by_the_rules", row.label].rate <= high
        for row in report.agreement
        for low, high in [rates["judged", row.label].suite_ci]
    ]
    print(f"{sum(held)} of {len(held)} corrected intervals hold the true rate; the target is all.")
    return bool(held) and all(held)


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            sys.exit(not all([simulate(1000), real()]))
        case ["simulate", *runs]:
            sys.exit(not simulate(int(runs[0]) if runs else 1000))
        case ["real"]:
            sys.exit(not real())
        case _:
            sys.exit(__doc__)
