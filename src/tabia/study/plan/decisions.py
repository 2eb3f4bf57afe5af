"""What a gate on decisions will cost for a change to the agent, and what it would catch."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean

from tabia.files.eval_file import Gate
from tabia.results.blocks import Block, Heading, Paragraph, Table
from tabia.sampling.cells import Cell
from tabia.sampling.cost import Forecast, forecast
from tabia.sampling.prompt_cache import CHARACTERS_PER_TOKEN
from tabia.stats.decision_trials import HARMLESS, SHOWN_IN_A_PLAN, Trials, trials
from tabia.stats.decisions import first_look
from tabia.study.rounds import baseline_of
from tabia.study.study import Study
from tabia.text import counted, dollars

RUNS = 40


@dataclass(frozen=True)
class DecisionsOutlook:
    """For a harmless edit that changes every request."""

    name: str
    model: str
    positions: int
    steady: bool
    """Whether the agent is taken always to decide alike: at a temperature of 0, or as its samples show."""
    change_calls: int
    change_usd: float | None
    baseline_calls: int
    baseline_usd: float | None
    """These two are for what the ledger lacks of the baseline, which later runs keep."""
    problem: str | None
    catches: tuple[Trials, ...] = ()


def _is_steady(study: Study, baseline: list[Cell]) -> bool:
    count = first_look(len(baseline))[0]
    known = [cell for cell in baseline if study.ledger.has_reply(cell.draw(count - 1).key)]
    if not known:
        return all(cell.request().sampling.get("temperature") == 0 for cell in baseline[:1])
    study.sample(dict.fromkeys(known, count))

    def calls_alike(cell: Cell) -> bool:
        return len({tuple(call["type"] for call in one.actions) for one in study.made(cell, count)}) == 1

    return fmean(map(calls_alike, known)) > 0.9


def _spread(cells: list[Cell], each: float) -> dict[Cell, int]:
    return {cell: round(each * (at + 1)) - round(each * at) for at, cell in enumerate(cells)}


def cost_of_a_change(study: Study, gate: Gate, model: str) -> DecisionsOutlook:
    positions = [one for one in study.eval.positions_of(gate) if not one.is_incident]
    ids = {position.id for position in positions}
    cells = [cell for cell in study.cells() if cell.position.id in ids]
    baseline = [cell for cell in cells if (cell.model.name, cell.arm.name) == baseline_of(gate, model)]
    arm = [cell for cell in cells if (cell.model.name, cell.arm.name) == (model, gate.arm)]
    steady = _is_steady(study, baseline)
    usual = trials(HARMLESS, max(len(ids), 1), 1 if steady else 10, steady=steady)
    logged = [len(str(one.hidden["recorded"].get("reply", ""))) for one in positions if one.recorded]
    tokens = fmean(logged) / CHARACTERS_PER_TOKEN if any(logged) else None

    def cost(cells: list[Cell], each: float) -> Forecast:
        found = forecast(study.draws(_spread(cells, each)), study.ledger, tokens)
        return next(iter(found.values()), Forecast(model, 0, 0, 0, 0, 0))

    # With a version of their own, the arm's cells are as those of an edit that has no samples yet.
    change = cost([replace(cell, version="edited") for cell in arm], usual.calls)
    once = cost(baseline, usual.accepted_calls)
    return DecisionsOutlook(
        name=gate.title,
        model=model,
        positions=len(ids),
        steady=steady,
        change_calls=change.samples,
        change_usd=change.expected_usd,
        baseline_calls=once.samples,
        baseline_usd=once.expected_usd,
        problem=change.problem or once.problem,
    )


def with_catches(outlook: DecisionsOutlook) -> DecisionsOutlook:
    positions = max(outlook.positions, 1)
    catches = tuple(trials(edit, positions, RUNS, steady=outlook.steady) for edit in SHOWN_IN_A_PLAN)
    return replace(outlook, catches=catches)


def decisions_blocks(outlook: DecisionsOutlook) -> Iterator[Block]:
    yield Heading(f"{outlook.name}, for {outlook.model} at {counted(outlook.positions, 'position')}")
    yield Paragraph(
        f"A pull request that changes the agent takes about {outlook.change_calls:,} calls, "
        f"or {dollars(outlook.change_usd)}. "
        f"The baseline still needs about {outlook.baseline_calls:,}, or {dollars(outlook.baseline_usd)}, once."
    )
    yield Table(
        ["An edit that", "fails the gate"], [[one.edit, f"{one.fails:.0%}"] for one in outlook.catches]
    )
    agent = "always decides alike" if outlook.steady else "gives its usual decision 70% of the time"
    yield Paragraph(f"From {RUNS} simulated runs a row, of an agent that {agent}.", "quiet")
