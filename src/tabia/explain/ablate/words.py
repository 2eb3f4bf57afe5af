"""An ablation whose pieces are the hunks in which two arms differ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, log2
from pathlib import Path

from tabia.checks import diagnose
from tabia.checks.samples import diagnose_samples, left_out
from tabia.diagnostic import warnings
from tabia.explain.ablate.outline import Ablation, ArmRow
from tabia.explain.edits.hunks import Hunks
from tabia.explain.inquiry import about, folder_of, study_of
from tabia.explain.words import telling
from tabia.explain.words.explainer import Explainer, Explanation, Unexplained, of_failed_gates
from tabia.files.eval_file import MEAN, Comparison
from tabia.files.evals import Eval
from tabia.gates.verdict import GateRow
from tabia.measures.tally import Tally
from tabia.results.blocks import Block, Detail, Heading, Paragraph
from tabia.results.report import figures
from tabia.results.writer import write_result
from tabia.stats.intervals import LEVEL
from tabia.study.plan.outline import cost_blocks
from tabia.text import counted

SAMPLES_A_HALVING = 150
"""For a plan: about what the search draws in `benchmarks/words.py`."""


def _two_arms(eval: Eval, baseline: str, arm: str, measure: str) -> Eval:
    """With the gates on that change alone."""
    ends = baseline, arm, None, measure
    gates = tuple(g for g in eval.gates if (g.baseline, g.arm, g.baseline_model, g.measure) == ends)
    arms = tuple(dict.fromkeys([eval.arm(baseline), eval.arm(arm)]))
    return replace(eval, arms=arms, gates=gates, decision_gates=(), compare=())


def _all_hunks(hunks: Hunks) -> list[Block]:
    title = f"{hunks.baseline.name} and {hunks.arm.name} differ in {counted(len(hunks.hunks), 'hunk')}"
    return [Heading(title), *(telling.diff(one) for hunk in hunks.hunks for one in hunks.quoted(hunk))]


def plan_blocks(eval: Eval, baseline: str, arm: str, measure: str, out: Path | None) -> list[Block]:
    eval = _two_arms(eval, baseline, arm, measure)
    with study_of(eval, out, offline=True) as study:
        hunks = Hunks(eval.arm(baseline), eval.arm(arm), eval.suite.positions, eval.models[0])
        costs = study.forecast(dict.fromkeys(study.cells(), eval.rounds[-1]), measure)
    halvings = ceil(log2(len(hunks.hunks))) + ceil(log2(max(map(len, hunks.hunks))))
    return [
        *_all_hunks(hunks),
        Heading(f"The two arms, at {counted(eval.rounds[-1], 'sample')} a cell"),
        *cost_blocks(costs, eval.budget_usd),
        Paragraph(
            f"Where they show a change, each cause takes about {SAMPLES_A_HALVING * halvings:,} more samples to find, "
            "and about twice the two arms' samples at those positions to confirm. The budget covers that too."
        ),
    ]


def _by_label(eval: Eval, tally: Tally, ends: tuple[str, str], measure: str) -> Iterator[Unexplained]:
    for model in tally.included:
        for label in tally.labels:
            positions = [position for position in eval.suite.positions if position.label == label]
            yield Unexplained(*ends, model, measure, label, positions)


def _explain(
    eval: Eval, explainer: Explainer, gates: Sequence[GateRow], labels: Sequence[Unexplained]
) -> list[Explanation]:
    """The failed gates, and each model and label that none of them covers."""
    failed = [question for _, question in of_failed_gates(eval, gates)]
    covered = {(one.model, position.id) for one in failed for position in one.positions}
    others = [
        one
        for one in labels
        if any(covered.isdisjoint({(one.model, p.id), (MEAN, p.id)}) for p in one.positions)
    ]
    return [*map(explainer.explain, failed), *(explainer.explain(one, len(others)) for one in others)]


def ablate_words(
    eval: Eval, baseline: str, arm: str, measure: str, out: str | Path | None, ray: str | None, progress: bool
) -> Ablation:
    eval = _two_arms(eval, baseline, arm, measure)
    folder = folder_of(eval, out, Ablation.kind)
    with study_of(eval, out, ray=ray, progress=progress) as study:
        explainer, session = Explainer(study), study.session
        hunks, beforehand = explainer.hunks(baseline, arm), diagnose(eval)
        decided = study.decide(measure=measure)
        tally = decided.tally
        explained = _explain(
            eval, explainer, decided.gates, [*_by_label(eval, tally, (baseline, arm), measure)]
        )
        afterwards = diagnose_samples(tally, [Comparison(baseline=baseline, arm=arm)], [measure], eval)
    models, scale, several = (
        figures.model_rows(tally, session, idle_usd=None),
        tally.measures[measure].scale,
        len(eval.models) > 1,
    )
    causes = tuple(row for found in explained for row in telling.cause_rows(found))
    stopped = [f"A search stopped: {found.problem}." for found in explained if found.problem]
    faults = tuple(dict.fromkeys([*(session.faults or stopped), *left_out(models)]))
    pieces = [", ".join(map(telling.place, hunks.quoted(hunk))) for hunk in hunks.hunks]
    ablation = Ablation(
        title=f"{eval.name}: what changed from {baseline} to {arm}",
        **about(study, tally.measures[measure], faults),
        findings=tuple(
            f"{telling.subject(found, several)}: {telling.answer_in_words(found, scale)}"
            for found in explained
        ),
        diagnostics=(
            *warnings("broken", faults),
            *study.warnings(with_forecast=False),
            *beforehand,
            *afterwards,
        ),
        explanation=telling.blocks(
            [found for found in explained if found.quotes], tally.measures, folder, with_model=several
        ),
        blocks=[Detail(_all_hunks(hunks))],
        baseline=baseline,
        arm=arm,
        pieces=tuple(pieces),
        level=LEVEL,
        named={
            label: list(dict.fromkeys(c.piece for c in causes if c.label == label)) for label in tally.labels
        },
        arms=tuple(
            ArmRow(name, tuple(map(telling.place, hunks.quoted(mix))), None)
            for name, mix in explainer.mixes.items()
        ),
        scored=explainer.samples or tally.samples,
        models=models,
        causes=causes,
        searches=tuple(map(telling.search_row, explained)),
    )
    return write_result(ablation, folder, files=explainer.files)
