"""What a plan holds, and its words. The fields of its rows are the keys of its JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from statistics import median

from tabia.measures.measure import Scale
from tabia.results.blocks import Block, Heading, Paragraph, Table, by_model, section
from tabia.results.result import Result
from tabia.sampling.cost import SEVERAL, Forecast
from tabia.stats.power import RELIABLE, SAMPLE_SIZES
from tabia.study.plan.decisions import DecisionsOutlook, decisions_blocks
from tabia.text import MISSING, counted, dollars, percent

Detectable = tuple[float | None, float | None]
"""The smallest fall and the smallest rise. None where even the largest possible one would be missed."""


@dataclass(frozen=True)
class Sensitivity:
    """The changes from `baseline` that would be detected with 80% power."""

    model: str
    baseline: str
    arm: str | None
    """None in an eval that compares nothing: any edit of the baseline."""
    label: str
    measure: str
    scale: Scale
    rate: float
    """For a graded measure its mean, which is in its own unit, as the changes are."""
    source: str
    """Where the rate and its variance come from."""
    suite: Detectable
    general: Detectable
    twice_the_positions: Detectable
    twice_the_samples: Detectable
    """These two are `general` for a larger eval."""


@dataclass(frozen=True)
class GateOutlook:
    """How a gate fares when an edit changes no rate but has its samples drawn afresh."""

    name: str
    model: str
    scale: Scale
    rate: float
    source: str
    unusable: float
    """The largest share of one model's replies in the ledger that count against `max_unusable`."""
    pass_chance: float
    samples_for_95: int | None
    """A fixed number of samples a cell at which it would pass 95% of the time."""
    positions_for_95: int | None
    """For a general gate, a number of positions like these at which it would."""


@dataclass(frozen=True, kw_only=True)
class Plan(Result):
    kind: str = "plan"
    ledger: str
    rounds: tuple[int, ...]
    baseline_samples: int | None
    """What a change gate's baseline gets at once."""
    budget_usd: float | None
    costs: tuple[Forecast, ...]
    """For each model: of the calls that a run is sure to make."""
    costs_at_most: tuple[Forecast, ...]
    """The same if no gate is decided before the last round."""
    sensitivity: tuple[Sensitivity, ...]
    gates: tuple[GateOutlook, ...]
    decision_gates: tuple[DecisionsOutlook, ...] = ()


CLEARLY_MORE = 0.05
"""Of the detectable change: a smaller gap between two ways to grow is within the simulation's noise."""
WORTH_SAYING = 0.1
"""Of an expected cost: a smaller saving is within the forecast's error."""


def cost_blocks(costs: Sequence[Forecast], budget_usd: float | None) -> Iterator[Block]:
    rows = [
        [
            c.model,
            f"{c.in_ledger:,}",
            f"{c.samples:,}",
            f"{c.calls:,}",
            dollars(c.expected_usd),
            dollars(c.worst_usd),
        ]
        for c in costs
    ]
    expected, worst = sum(c.expected_usd or 0 for c in costs), sum(c.worst_usd or 0 for c in costs)
    problems = [c.problem for c in costs if c.problem]
    if len(costs) > 1:
        totals = [sum(getattr(c, name) for c in costs) for name in ("in_ledger", "samples", "calls")]
        money = [MISSING if problems else dollars(amount) for amount in (expected, worst)]
        rows.append(["all", *(f"{total:,}" for total in totals), *money])
    yield Table(
        ["model", "in the ledger", "samples to draw", "calls needed", "expected cost", "worst cost"], rows
    )
    yield from (Paragraph(saving) for cost in costs for saving in _savings(cost))
    yield from (Paragraph(f"A run would be refused: {problem}", "bad") for problem in problems)
    if worst and budget_usd is None:
        yield Paragraph("A run would be refused without a budget; set budget_usd, or give --budget.", "bad")
    elif worst and budget_usd is not None:
        if budget_usd >= worst:
            enough = "covers the worst"
        elif budget_usd >= expected:
            enough = "covers the expected cost but not the worst"
        else:
            enough = "will probably run out"
        yield Paragraph(f"The budget of {dollars(budget_usd)} {enough}.")


def _savings(cost: Forecast) -> Iterator[str]:
    expected, fewer = cost.expected_usd or 0, cost.in_fewer_calls_usd
    if cost.saved_usd > WORTH_SAYING * expected:
        yield (
            f"The expected cost of {cost.model} counts on its prompt cache; "
            f"without it, it would be {dollars(expected + cost.saved_usd)}."
        )
    if fewer is not None and fewer < (1 - WORTH_SAYING) * expected:
        yield (
            f"With `samples_per_request: {SEVERAL}`, {cost.model} would cost about {dollars(fewer)} in place of "
            f"{dollars(expected)}, since the samples of one call share its prompt."
        )


def _advice(rows: Sequence[Sensitivity]) -> str:
    gains = [
        (1 - positions / now, 1 - samples / now)
        for row in rows
        for now, positions, samples in zip(
            row.general, row.twice_the_positions, row.twice_the_samples, strict=True
        )
        if now and positions and samples
    ]
    if not gains:
        return "There are too few positions to show any change in general: add positions, not samples."
    positions, samples = map(median, zip(*gains, strict=True))
    which = (
        "More positions buy more"
        if positions - samples > CLEARLY_MORE
        else "Positions and samples buy about alike"
    )
    return (
        f"{which}: twice the positions cut the change that is detected in general by {positions:.0%}, and twice "
        f"the samples by {max(samples, 0):.0%}. On these positions only their product matters."
    )


def _sensitivity(plan: Plan) -> Iterator[Block]:
    def reach(row: Sensitivity, sizes: Detectable) -> str:
        return " / ".join(row.scale.number(size, signed=True) for size in sizes)

    rows = [
        [
            row.model,
            f"{row.baseline} → {row.arm or 'an edit'}",
            row.label if row.measure == "watched" else f"{row.label}, {row.measure}",
            f"{row.scale.level(row.rate)} ({row.source})",
            *(
                reach(row, sizes)
                for sizes in (row.suite, row.general, row.twice_the_positions, row.twice_the_samples)
            ),
        ]
        for row in plan.sensitivity
    ]
    unit = "each measure's unit" if any(row.scale.graded for row in plan.sensitivity) else "points"
    samples = counted(plan.rounds[-1], "sample")
    yield Heading(f"Smallest fall / rise detected with 80% power, in {unit}, at {samples} a cell")
    headers = [
        "change",
        "label",
        "from",
        "on these positions",
        "in general",
        "with 2× positions",
        "with 2× samples",
    ]
    yield by_model(headers, rows, names=3, alone=len({row.model for row in plan.sensitivity}) == 1)
    yield Paragraph(_advice(plan.sensitivity))


def _chance(chance: float) -> str:
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def _gates(plan: Plan) -> Iterator[Block]:
    rows = [
        [
            gate.name,
            gate.model,
            f"{gate.scale.level(gate.rate)} ({gate.source})",
            percent(gate.unusable),
            _chance(gate.pass_chance),
            str(gate.samples_for_95 or f"none up to {SAMPLE_SIZES[-1]}"),
        ]
        for gate in plan.gates
    ]
    against = f", against a baseline of {plan.baseline_samples} a cell" if plan.baseline_samples else ""
    yield Heading(f"Gates, after a harmless edit whose samples are drawn afresh{against}")
    yield Table(["gate", "model", "at", "unusable", "passes", "samples for 95%"], rows, names=3)
    for gate in plan.gates:
        if gate.positions_for_95 and gate.pass_chance < RELIABLE:
            yield Paragraph(
                f"{gate.name} [{gate.model}] is a general gate, and would pass 95% of the time with about "
                f"{counted(gate.positions_for_95, 'position')} like these."
            )
    if len(rows) > 1:
        together = _chance(prod(gate.pass_chance for gate in plan.gates))
        yield Paragraph(f"The chance that all pass is {together}, if they are independent.")


def outline(plan: Plan) -> Iterator[Block]:
    yield Heading(f"{plan.title}: calls and cost, given {plan.ledger}")
    if plan.costs_at_most != plan.costs:
        yield Paragraph("Up to the next look at the gates:")
        yield next(cost_blocks(plan.costs, plan.budget_usd))
        yield Paragraph(f"If no gate is decided before {plan.rounds[-1]} samples a cell:")
    yield from cost_blocks(plan.costs_at_most, plan.budget_usd)
    yield from (block for outlook in plan.decision_gates for block in decisions_blocks(outlook))
    if plan.sensitivity:
        yield from _sensitivity(plan)
    if plan.gates:
        yield from _gates(plan)
    warnings = list(plan.warnings)
    sources = [row.source for row in plan.sensitivity] + [gate.source for gate in plan.gates]
    if any("assumed" in source for source in sources):
        warnings.append(
            "An assumed rate is a guess, and so is all that rests on it; give your own with --assume, "
            "or run a few samples first."
        )
    yield from section("Warnings", warnings)
