"""What an eval would cost and what it could show, without a call."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from tabia.diagnostic import warnings
from tabia.errors import TabiaError
from tabia.files.documents import shown_path
from tabia.files.eval_file import MEAN, Gate
from tabia.files.evals import Eval, as_eval
from tabia.gates.evidence import unusable_outcomes
from tabia.measures.sample import Sample
from tabia.measures.samples import Samples
from tabia.measures.tally import Tally
from tabia.results.result import Provenance
from tabia.sampling.cells import Cell
from tabia.sampling.ledger import Ledger
from tabia.stats.power import GateSetting, pass_chance, positions_to_pass, samples_to_pass
from tabia.study.plan.beliefs import ASSUMED_RATE, Beliefs, replies, sensitivities
from tabia.study.plan.decisions import cost_of_a_change, with_catches
from tabia.study.plan.outline import GateOutlook, Plan, outline
from tabia.study.rounds import Rounds, baseline_of, gates_by_model
from tabia.study.study import Study, Wanted
from tabia.text import listed


def plan_eval(eval: Eval | str | Path, *, out: str | Path | None = None, assume: float | None = None) -> Plan:
    """Says what a run would cost and what it could show, with no call.

        plan_eval("evals/liars-dice.yaml", assume=0.1).costs

    Args:
        eval: An `Eval`, or its file.
        out: The report folder of that run, whose ledger is read.
        assume: The rate, or the share of a graded measure's range, to suppose where the ledger has no samples.
    """
    if assume is not None and not 0 <= assume <= 1:
        raise TabiaError(f"--assume takes a fraction from 0 to 1, not {assume:g}; write 15% as 0.15")
    eval = as_eval(eval)
    ledger = Ledger.of(eval, eval.ledger_path(out))
    with Study(eval, ledger, offline=True) as study:
        beforehand = study.check()
        certain, possible = first_samples(study)
        costs = tuple(study.forecast(certain))
        costs_at_most = tuple(study.forecast(possible)) if possible else costs
        decisions = [
            cost_of_a_change(study, gate, model) for gate, model in gates_by_model(eval, eval.decision_gates)
        ]
        held = {cell: _held(cell, ledger, eval.rounds[-1]) for cell in study.cells()}
        beliefs = Beliefs(eval, Tally(study.sample(held)), assume)
    gates = [(gate, _outlook(eval, beliefs, gate, model)) for gate, model in gates_by_model(eval)]
    unknown = dict.fromkeys(gate.measure for gate, outlook in gates if outlook is None)
    if eval.headline and not beliefs.about(beliefs.side(MEAN, eval.arms[0].name, None), eval.headline):
        unknown[eval.headline] = None
    unplanned = (
        f"Nothing can be said of {name} until the ledger has scores of it that differ, since it states no range."
        for name in unknown
    )
    plan = Plan(
        title=eval.name,
        provenance=Provenance.of(eval),
        ledger=shown_path(ledger.path),
        rounds=eval.rounds,
        baseline_samples=eval.baseline_samples or None,
        budget_usd=eval.budget_usd,
        costs=costs,
        costs_at_most=costs_at_most,
        sensitivity=() if eval.only_decisions else tuple(sensitivities(eval, beliefs)),
        decision_gates=tuple(map(with_catches, decisions)),
        gates=tuple(outlook for _, outlook in gates if outlook),
        diagnostics=(
            *study.warnings(),
            *beforehand,
            *warnings("plan", [*_caveats(eval), *unplanned]),
        ),
    )
    return replace(plan, blocks=list(outline(plan)))


def _caveats(eval: Eval) -> Iterator[str]:
    for arm in eval.arms:
        if lookups := arm.file.lookups:
            unknown = ", but not for the length of what its command gives" if lookups.command else ""
            yield (
                f"With lookups, a sample under {arm.name} takes up to {lookups.max + 1} calls. Only its next one is "
                f"counted under 'calls needed'. The costs allow for all of them{unknown}."
            )
    if eval.judges:
        yield (
            "A sample that is still to be drawn is counted as one call to each judge, with a reply of all its "
            f"max_tokens. The figures for {listed(list(eval.judges))} take the judge as unchecked; a correction "
            "widens its intervals."
        )
    if models := [model.name for model in eval.models if model.probabilities]:
        yield (
            f"Probabilities give {listed(models)} less noise than counting, and none where no trace comes before "
            "the action. This plan allows only for as much of that as the ledger shows."
        )


class _Lacking(Exception):
    """The ledger cannot replay a round."""


def first_samples(study: Study) -> tuple[Wanted, Wanted | None]:
    """The samples up to the first round that the ledger cannot replay, and with all that might follow."""
    eval, asked = study.eval, list[Wanted]()

    def replay(wanted: Wanted) -> Samples:
        asked.append(wanted)
        if not all(study.ledger.has_reply(draw.key) for draw in study.draws(wanted)):
            raise _Lacking
        return study.sample(wanted)

    rounds = Rounds(eval, study.cells(), study.ledger, replay, study.made)
    try:
        rounds.decide()
    except _Lacking:
        rounds.wanted = dict(asked[-1])
        everywhere = (
            (gate, model, [one.id for one in eval.positions_of(gate)]) for gate, model in gates_by_model(eval)
        )
        at_most = rounds.grown(rounds.cells_under(everywhere), eval.rounds[-1])
        return asked[-1], None if at_most == asked[-1] else at_most
    return rounds.wanted, None


def _held(cell: Cell, ledger: Ledger, most: int) -> int:
    """How many of a cell's samples to read: all that the ledger has, even beyond this eval's number."""
    if ledger.get(cell.draw(0).key) is None:
        return 1
    return next(index for index in count(most) if Sample.read(cell, index, ledger).lacks)


def _comfortable_rate(gate: Gate, least: float | None, most: float | None) -> float:
    """A rate that the author of a gate may be taken to expect: a third of the way out to a lone bound."""
    if gate.is_change:
        return ASSUMED_RATE
    if least is None or most is None:
        return most / 3 if most is not None else 1 - (1 - (least or 0)) / 3
    return (least + most) / 2


def _outlook(eval: Eval, beliefs: Beliefs, gate: Gate, model: str) -> GateOutlook | None:
    side = beliefs.side(*baseline_of(gate, model), gate.label, gate.tag)
    measure, (low, high) = beliefs.tally.measures[gate.measure], beliefs.tally.sums(side, gate.measure).range
    origin, width = 0 if gate.is_change else low, high - low or 1
    least, most = (None if bound is None else (bound - origin) / width for bound in (gate.min, gate.max))
    belief = beliefs.about(side, gate.measure, min(max(_comfortable_rate(gate, least, most), 0), 1))
    if belief is None:
        return None
    kinds = [kind for kind in unusable_outcomes(gate, measure) if kind != "failed"]
    unusable = tuple(
        sum(outcomes[kind] for kind in kinds) / replies(outcomes) for outcomes in belief.outcomes
    )
    setting = GateSetting(
        least,
        most,
        general=gate.scope == "general",
        on_a_change=gate.is_change,
        applies=belief.applies,
        unusable=unusable,
        max_unusable=gate.max_unusable,
        noise=belief.noise,
        each=gate.each,
        matches=belief.matches,
        baseline_samples=eval.baseline_samples,
    )
    return GateOutlook(
        name=gate.title,
        model=model,
        scale=measure.scale,
        rate=belief.mean,
        source=belief.source,
        unusable=max(unusable, default=0.0),
        pass_chance=pass_chance(setting, belief.rates, eval.rounds),
        samples_for_95=samples_to_pass(setting, belief.rates),
        positions_for_95=positions_to_pass(setting, belief.rates, eval.rounds) if setting.general else None,
    )
