"""Samples the arms between two arms, and works out what each piece does."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from tabia.checks.samples import diagnose_samples, left_out
from tabia.diagnostic import Diagnostic, warnings
from tabia.errors import TabiaError
from tabia.explain.ablate.outline import Ablation, ArmRow, EffectRow, edit_blocks, finding, outline
from tabia.explain.ablate.words import ablate_words, plan_blocks
from tabia.explain.edits.between import model_keys
from tabia.explain.edits.pieces import Pieces
from tabia.explain.inquiry import about, evidence_of, file_stem, find_measure, folder_of, study_of
from tabia.files.documents import dump_yaml
from tabia.files.eval_file import MEAN, WATCHED, Comparison
from tabia.files.evals import MAX_SAMPLES, Eval, as_eval
from tabia.measures.tally import Tally
from tabia.results.blocks import Block, Bullets, Heading
from tabia.results.report import figures
from tabia.results.report.rows import MeanRow, Quoted, RateRow
from tabia.results.writer import write_result
from tabia.stats.factorial import Effect, corrected_level, effects, mixes, named
from tabia.study.plan.outline import cost_blocks
from tabia.study.study import Study
from tabia.text import counted


def design(
    eval: Eval, baseline: str, arm: str, together: Iterable[Sequence[str]] = ()
) -> tuple[Eval, Pieces]:
    """The eval has an arm for each of `mixes`, in that order, and a fixed number of samples."""
    pieces = Pieces(eval.arm(baseline), eval.arm(arm), eval.suite.positions, eval.models[0], together)
    sampled = mixes(len(pieces.names))
    total = len(sampled) * len(eval.suite.positions) * len(eval.models) * eval.rounds[-1]
    if total > MAX_SAMPLES:
        raise TabiaError(f"this ablation has {total:,} samples, over the limit of 5 million; lower --samples")
    arms = tuple(map(pieces.between, sampled))
    return replace(eval, arms=arms, rounds=eval.rounds[-1:], compare=(), gates=(), decision_gates=()), pieces


def _measure_to_explain(
    eval: Eval, ends: tuple[str, str], measure: str | None, together: Iterable[Sequence[str]], words: bool
) -> str:
    if words and list(together):
        raise TabiaError("--together joins named pieces, and --words finds its own; leave one of them out")
    if eval.only_decisions and not (measure or eval.headline):
        raise TabiaError(
            "this eval gates decisions, which `tabia run --explain` traces; for a rate, give --measure"
        )
    if words and not measure:
        gated = (gate.measure for gate in eval.gates if (gate.baseline, gate.arm) == ends)
        measure = next(gated, eval.headline)
    return find_measure(eval, measure or WATCHED).name


def design_blocks(
    eval: Eval,
    baseline: str,
    arm: str,
    *,
    measure: str | None,
    together: Iterable[Sequence[str]],
    words: bool,
    out: Path | None,
) -> list[Block]:
    """The pieces, and what sampling them would cost."""
    measure = _measure_to_explain(eval, (baseline, arm), measure, together, words)
    if words:
        return plan_blocks(eval, baseline, arm, measure, out)
    planned, pieces = design(eval, baseline, arm, together)
    with study_of(planned, out, offline=True) as study:
        costs = study.forecast(dict.fromkeys(study.cells(), eval.rounds[-1]), measure)
        edits = pieces.edits()
    return [
        Heading(f"{baseline} and {arm} differ in {counted(len(pieces.names), 'piece')}"),
        Bullets(pieces.names),
        *edit_blocks(edits),
        Heading(f"{len(planned.arms)} arms, at {counted(eval.rounds[-1], 'sample')} a cell"),
        *cost_blocks(costs, eval.budget_usd),
    ]


def ablate_eval(
    eval: Eval | str | Path,
    baseline: str,
    arm: str,
    *,
    measure: str | None = None,
    together: Iterable[Sequence[str]] = (),
    words: bool = False,
    out: str | Path | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> Ablation:
    """Finds what made the difference between two arms, and writes a report.

        ablate_eval("eval.yaml", "released", "proposed", words=True).causes

    Args:
        eval: An `Eval`, or its file.
        baseline: The arm before the change.
        arm: The arm after it.
        measure: The one to explain. Default: `watched` or, with `words`, that of the gate.
        together: Groups of pieces, each of which counts as one.
        words: Search the sentences in which the arms differ, and not their named pieces.
        out: The report folder. Default: `ablate` in the eval's.
        ray: A Ray cluster to sample on, or `local`.
        progress: Whether to show it on standard error.
    """
    eval = as_eval(eval)
    measure = _measure_to_explain(eval, (baseline, arm), measure, together, words)
    if words:
        return ablate_words(eval, baseline, arm, measure, out, ray, progress)
    planned, pieces = design(eval, baseline, arm, together)
    folder = folder_of(eval, out, Ablation.kind)
    with study_of(planned, out, ray=ray, progress=progress) as study:
        beforehand, edits = study.check(), pieces.edits()
        tally = Tally(study.sample(dict.fromkeys(study.cells(), eval.rounds[-1]), measure))
        ablation = _ablation(study, edits, tally, measure, beforehand)
    files = {
        row.file: dump_yaml(between.file.model_dump(exclude_unset=True))
        for between, row in zip(planned.arms, ablation.arms, strict=True)
        if row.file
    }
    return write_result(replace(ablation, blocks=list(outline(ablation))), folder, files=files)


def _effect_row(model: str, effect: Effect, names: Sequence[str]) -> EffectRow:
    pieces = tuple(names[piece] for piece in effect.term.pieces)
    return EffectRow(
        **vars(effect.estimate),
        model=model,
        piece=" × ".join(pieces),
        pieces=pieces,
        kind=effect.term.kind,
        label=effect.label,
        change=effect.estimate.value,
        clear=effect.clear,
        general=effect.general,
    )


def _arm_rows(eval: Eval, names: Sequence[str]) -> list[ArmRow]:
    rows: list[ArmRow] = []
    for arm, mix in zip(eval.arms, mixes(len(names)), strict=True):
        stem = file_stem(arm.name)
        if any(row.file == f"arms/{stem}.yaml" for row in rows):
            stem += f"-{len(rows)}"
        # A file holds no function, and would be sent to the eval's model.
        has_its_model = arm.model is None or model_keys(arm.model) == model_keys(eval.models[0])
        saved = (
            0 < len(mix) < len(names) and has_its_model and not (arm.render_function or arm.reply_function)
        )
        rows.append(
            ArmRow(arm.name, tuple(names[i] for i in sorted(mix)), f"arms/{stem}.yaml" if saved else None)
        )
    return rows


def _ablation(
    study: Study, edits: dict[str, list[Quoted]], tally: Tally, measure: str, beforehand: Sequence[Diagnostic]
) -> Ablation:
    eval, scale, names = study.eval, tally.measures[measure].scale, list(edits)
    baseline, arm, session = tally.arms[0], tally.arms[-1], study.session
    shown = [*tally.included, MEAN] if len(tally.included) != 1 else list(tally.included)
    found = {
        model: effects(
            len(names),
            {label: evidence_of(tally, tally.members(model), label, measure) for label in tally.labels},
        )
        for model in shown
    }
    rows = [_effect_row(model, effect, names) for model in shown for effect in found[model]]
    whole = Comparison(baseline=baseline, arm=arm)
    changes = tuple(
        c for c in figures.change_rows(tally, [whole], [measure]) if not c.tag and c.model in shown
    )
    levels = [
        r for r in figures.level_rows(tally, [measure]) if not r.tag and r.model in (*tally.models, *shown)
    ]
    models = figures.model_rows(tally, session, idle_usd=None)
    faults = (*session.faults, *left_out(models))
    # The two ends may be old samples of an earlier run, and the arms between them new ones.
    drifting = [
        whole,
        *(Comparison(baseline=end, arm=new) for end in (baseline, arm) for new in tally.arms[1:-1][:1]),
    ]
    return Ablation(
        title=f"{eval.name}: what changed from {baseline} to {arm}",
        **about(study, tally.measures[measure], faults),
        findings=tuple(
            finding(
                change, [row for row in rows if (row.model, row.label) == (change.model, change.label)], scale
            )
            for change in changes
            if change.model == shown[-1]
        ),
        diagnostics=(
            *warnings("broken", left_out(models)),
            *study.warnings(),
            *beforehand,
            *diagnose_samples(tally, drifting, [measure], eval),
        ),
        baseline=baseline,
        arm=arm,
        pieces=tuple(names),
        edits=edits,
        level=corrected_level(len(names), len(tally.labels)),
        named={label: [names[piece] for piece in named(found[shown[-1]], label)] for label in tally.labels},
        effects=tuple(row for row in rows if row.kind == "effect"),
        interactions=tuple(row for row in rows if row.kind != "effect"),
        changes=() if scale.graded else changes,
        mean_changes=changes if scale.graded else (),
        arms=tuple(_arm_rows(eval, names)),
        rates=tuple(row for row in levels if isinstance(row, RateRow)),
        means=tuple(row for row in levels if isinstance(row, MeanRow)),
        scored=tally.samples,
        models=models,
    )
