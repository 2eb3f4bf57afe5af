"""What an eval could show, worked out from supposed true rates before it is run.

True rates are shaped (models, positions). Studies are simulated, with a fixed seed, and go through the
same functions as real ones. A graded measure is taken as a share of its range, and its `noise` is the variance of its
scores as a share of that of yes and no at the same rate.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import Literal

import numpy as np
from scipy.special import bdtr, betaincinv, ndtri

from tabia.stats.bounds import Claim, Judgement, Rule, look_level, settled_means
from tabia.stats.intervals import ROUNDING, change, price_bonett
from tabia.stats.sums import YES_OR_NO, Array, Sums, more_matches

POWER = 0.8
RELIABLE = 0.95
SAMPLE_SIZES = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512)

SUITE_COPIES = (1, 2, 3, 4, 6, 8, 12, 16)

CORRELATION = 0.2
"""Between two samples of one position, supposed where there are no samples to tell."""

_STUDIES = 60
"""Enough to know an interval's width, which varies far less than its place."""
_RUNS, _GENERAL_RUNS = 1000, 200
"""A general gate's runs are judged one by one, which is slower."""
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True)
class SimulatedRun:
    verdict: Judgement
    samples: int
    """In each cell of the arm when it stopped."""


@dataclass(frozen=True)
class GateSetting:
    least: float | None
    most: float | None
    general: bool = False
    on_a_change: bool = False
    applies: float = 1.0
    """The share of samples that its measure applies to."""
    unusable: tuple[float, ...] = ()
    """Each model's chance of a reply that counts against `max_unusable`."""
    max_unusable: float = 0.05
    noise: float = 1.0
    each: bool = False
    matches: Array | None = None
    baseline_samples: int = 0
    """The least that a cell of its baseline has."""


def supposed_rates(mean: float, positions: int) -> Array:
    """One model's rates: evenly spaced quantiles of a beta distribution, moved to have exactly that mean."""
    if mean in (0, 1):
        return np.full((1, positions), float(mean))
    size = 1 / CORRELATION - 1
    quantiles = (np.arange(positions) + 0.5) / positions
    return with_mean(betaincinv(mean * size, (1 - mean) * size, quantiles)[None], mean)


def likely_rates(counts: Sums) -> Array:
    """The true rates that these counts suggest. Every model needs a sample; a gap takes its mean."""
    rates, present = settled_means(counts), counts.n > 0
    means = rates.sum(axis=1, keepdims=True) / present.sum(axis=1, keepdims=True)
    # Half a sample either way: never having seen an error does not make a gate certain to pass.
    margin = 0.5 / (counts.n.sum(axis=1) + 1)
    rows = zip(np.where(present, rates, means), np.clip(means[:, 0], margin, 1 - margin), strict=True)
    return np.array([with_mean(row, mean) for row, mean in rows])


def likely_noise(sums: Sums, rates: Array) -> float:
    """Of scores with these sums, if those are their true rates."""
    seen = sums.n > 0
    return float(np.clip(1 - (sums.slack[seen] / sums.n[seen]).mean() / (rates * (1 - rates)).mean(), 0, 1))


def uneven_change(baseline: Sums, arm: Sums) -> Array:
    """How far each cell's true change lies from its model's mean change: the spread that is not noise."""
    uneven = np.zeros(baseline.n.shape)
    noise = sum(side.variances / np.maximum(side.n - 1, 1) for side in (baseline, arm))
    rows = zip(
        uneven, arm.means - baseline.means, np.asarray(noise), np.minimum(baseline.n, arm.n) > 1, strict=True
    )
    for row, moved, noises, known in rows:
        if known.sum() > 1 and (spread := moved[known].var(ddof=1)) > noises[known].mean():
            row[known] = (moved[known] - moved[known].mean()) * sqrt(1 - noises[known].mean() / spread)
    return uneven


def with_mean(rates: Array, mean: float) -> Array:
    """The rates scaled toward 0 or toward 1 until they have that mean."""
    now = float(rates.mean())
    if mean == now:
        return rates
    return rates * (mean / now) if mean < now else 1 - (1 - rates) * ((1 - mean) / (1 - now))


def detectable(
    rates: Array,
    samples: int,
    direction: Literal[-1, 1],
    *,
    general: bool,
    uneven: Array | None = None,
    noise: float = 1.0,
    matches: Array | None = None,
) -> float | None:
    """The smallest fall or rise from `rates` whose interval excludes 0 in 80% of studies, if any does."""
    positions, start = rates.shape[1], float(rates.mean())
    if general and positions < 2:
        return None
    pattern = rates if uneven is None else np.clip(rates + uneven, 0, 1)
    room = start if direction < 0 else 1 - start
    size = room / 2
    # An interval's width depends a little on the change, so a few passes settle both.
    for _ in range(5):
        moved = with_mean(pattern, start + direction * (tried := min(size, room)))
        size = _size_needed(rates, moved, samples, direction, general, noise, matches)
        if min(size, room) == tried:
            break
    return direction * size if size <= room else None


def gate_runs(
    rule: Rule,
    rounds: Sequence[int],
    arm: Array,
    baseline: Array | None,
    runs: int,
    seed: int = 0,
    noise: float = 1.0,
    matches: Array | None = None,
    baseline_samples: int = 0,
) -> Iterator[SimulatedRun]:
    """Fresh runs of one gate. Each stops at the first look that decides it."""
    rng, truth = np.random.default_rng(seed), np.array([arm] if baseline is None else [arm, baseline])
    batch = max(_CELLS_AT_ONCE // truth.size, 1)
    for start in range(0, runs, batch):
        shape = min(batch, runs - start), *truth.shape
        hits, n, ended = np.zeros(shape), np.zeros(shape, int), dict[int, SimulatedRun]()
        growing = np.ones((shape[0], truth.shape[-1]), bool)
        for samples in rounds:
            sizes = np.array([samples, max(samples, baseline_samples)])[: len(truth), None, None]
            added = (sizes - n) * growing[:, None, None]
            hits, n, going = hits + rng.binomial(added, truth), n + added, np.flatnonzero(growing.any(axis=1))
            passes, fails = _looks(rule, _scores(hits[going], n[going], truth, noise, matches))
            growing[going] = ~passes & ~fails.any(axis=1, keepdims=True)
            verdicts = np.where(
                passes.all(axis=1), "pass", np.where(fails.any(axis=1), "fail", "inconclusive")
            )
            ended |= {
                int(run): SimulatedRun(verdict, samples)
                for run, verdict in zip(going, verdicts.tolist(), strict=True)
            }
            if not growing.any():
                break
        yield from (ended[run] for run in range(shape[0]))


def _looks(rule: Rule, sums: Sums) -> tuple[Array, Array]:
    """Whether it passes, and whether it fails: a row for each run, with a column for each position if they are
    judged apart. The sums are shaped (runs, sides, models, positions)."""
    runs, sides, models, positions = sums.n.shape
    if rule.general:
        claims = (
            Claim(rule, _side(sums, run, 0), _side(sums, run, 1) if sides > 1 else None)
            for run in range(runs)
        )
        verdicts = np.array([[claim.verdict] for claim in claims])
        return verdicts == "pass", verdicts == "fail"
    weights = np.broadcast_to(np.array([1.0, -1.0])[:sides, None, None] / models, sums.n.shape)
    cells = np.array([sums.total, sums.n, sums.slack, weights if rule.each else weights / positions])
    if rule.each:
        cells = cells.reshape(4, runs, -1, positions).swapaxes(2, 3)
    else:
        # Cells of one sample are pooled, as in a real run.
        by_side = (
            side.sum(axis=-1, keepdims=True) if (side[1] == 1).all() else side
            for side in np.moveaxis(cells.reshape(4, runs, sides, -1), 2, 0)
        )
        cells = np.concatenate(list(by_side), axis=-1)[:, :, None]
    values, limits = (cells[3] * cells[0] / cells[1]).sum(axis=-1), (1 - sides, 1)
    to_pass, to_fail = (
        np.clip(price_bonett(values, cells, YES_OR_NO, level), *limits)
        for level in (rule.level, rule.level_to_fail(positions))
    )
    return rule.passes(*to_pass), rule.fails(*to_fail)


def _side(sums: Sums, run: int, side: int) -> Sums:
    squares = None if sums.squares is None else sums.squares[run, side]
    return replace(sums, total=sums.total[run, side], n=sums.n[run, side], squares=squares)


def pass_chance(gate: GateSetting, rates: Array, rounds: Sequence[int], runs: int | None = None) -> float:
    """With these true rates, on both sides if the gate has two."""
    runs = runs or (_GENERAL_RUNS if gate.general else _RUNS)
    finals = [rounds[-1], max(rounds[-1], gate.baseline_samples)][: 1 + gate.on_a_change]
    samples = rates.shape[1] * np.array(finals)[:, None]
    allowed = np.floor(gate.max_unusable * samples + ROUNDING)
    unbroken = float(np.prod(bdtr(allowed, samples, np.array(gate.unusable))))
    rule = Rule(gate.least, gate.most, look_level(len(rounds)), gate.general, gate.each)
    results = gate_runs(
        rule,
        [max(round(size * gate.applies), 1) for size in rounds],
        rates,
        rates if gate.on_a_change else None,
        runs,
        noise=gate.noise,
        matches=gate.matches,
        baseline_samples=round(gate.baseline_samples * gate.applies),
    )
    return unbroken * sum(result.verdict == "pass" for result in results) / runs


def samples_to_pass(gate: GateSetting, rates: Array) -> int | None:
    """The first of SAMPLE_SIZES at which the gate passes 95% of the time."""
    first = bisect_left(SAMPLE_SIZES, True, key=lambda size: pass_chance(gate, rates, [size]) >= RELIABLE)
    return SAMPLE_SIZES[first] if first < len(SAMPLE_SIZES) else None


def positions_to_pass(gate: GateSetting, rates: Array, rounds: Sequence[int]) -> int | None:
    """The fewest positions like these, in SUITE_COPIES of the suite, at which the gate passes 95% of the time."""

    def enough(copies: int) -> bool:
        larger = replace(gate, matches=more_matches(gate.matches, copies))
        return pass_chance(larger, np.tile(rates, copies), rounds) >= RELIABLE

    first = bisect_left(SUITE_COPIES, True, key=enough)
    return SUITE_COPIES[first] * rates.shape[1] if first < len(SUITE_COPIES) else None


def _scores(hits: Array, n: Array, rates: Array, noise: float, matches: Array | None) -> Sums:
    """Yes and no, drawn toward their cell's rate until they have that much noise left."""
    no = rates * (1 - sqrt(noise))
    yes, misses = no + sqrt(noise), n - hits
    squares = None if noise == 1 else hits * yes**2 + misses * no**2
    return Sums(hits * yes + misses * no, n, squares, matches=matches)


def _size_needed(
    before: Array,
    after: Array,
    samples: int,
    direction: int,
    general: bool,
    noise: float,
    matches: Array | None,
) -> float:
    """How far the interval reaches back toward 0, plus the margin that clears it in 80% of studies."""
    rng = np.random.default_rng(0)
    positions, n, reaches = before.shape[1], np.full(before.shape, samples), []
    for _ in range(_STUDIES):
        old, new = (
            _scores(rng.binomial(n, rates), n, rates, noise, matches if general else None)
            for rates in (before, after)
        )
        found = change(old, new)
        assert found.value is not None and found.suite_ci is not None
        low, high = found.ci if general and found.ci else found.suite_ci
        reaches.append(high - found.value if direction < 0 else found.value - low)
    variance = noise * float((before * (1 - before) + after * (1 - after)).sum()) / samples / before.size**2
    if general:
        variance += float((after - before).mean(axis=0).var(ddof=1)) / positions
    return float(np.mean(reaches) + ndtri(POWER) * sqrt(variance + np.var(reaches)))
