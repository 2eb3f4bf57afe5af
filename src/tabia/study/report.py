"""Puts a report together from the tally and what the eval or the table adds to it, and writes it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path

from tabia.actions import Action
from tabia.checks.samples import diagnose_samples, left_out
from tabia.data import Data
from tabia.diagnostic import Diagnostic, warnings
from tabia.files.eval_file import USAGE_MEASURES, WATCHED, Comparison, Gate, Sides
from tabia.gates.verdict import GateRow, worst
from tabia.measures.measure import Measure
from tabia.measures.tally import Side, Tally
from tabia.results.blocks import in_full
from tabia.results.history import HISTORY, lines_of, record
from tabia.results.plot import FORMATS, TABLES
from tabia.results.report import figures
from tabia.results.report.cards import cards
from tabia.results.report.explorer import explorer
from tabia.results.report.findings import changes_found, findings
from tabia.results.report.instead import in_words, what_changed_instead
from tabia.results.report.judges import agreement_findings, agreement_rows, judge_rows
from tabia.results.report.junit import to_junit
from tabia.results.report.outline import outline
from tabia.results.report.ranking import ranking_blocks, rankings
from tabia.results.report.rows import MeanRow, RateRow, Report
from tabia.results.result import Provenance
from tabia.results.writer import Draft, writing
from tabia.study.study import Study
from tabia.text import counted

NO_RANKING = "There is no ranking, which needs two models that have a score of {} at the same position."
_OPTIONAL_FILES = (
    "ranking.png",
    TABLES,
    *(f"{plot}.{format}" for plot in ("rates", "ranking") for format in FORMATS),
)
"""An earlier report's would show other figures than this one."""


@dataclass(frozen=True)
class Context:
    """What a report says that its samples do not show."""

    kind: str
    title: str
    provenance: Provenance
    comparisons: Sequence[Sides]
    """Gates among them."""
    gates: Sequence[GateRow] = ()
    headline: str | None = None
    watch: Sequence[Action] = ()
    """Where it is the same for all positions."""
    ranks: bool = False
    """Whether every pair of models is compared."""
    diagnostics: Sequence[Diagnostic] = ()
    faults: Sequence[str] = ()
    """What broke the sampling for its gates."""
    study: Study | None = None


def _description(measure: Measure, watch: Sequence[Action]) -> str:
    if measure.name == WATCHED and watch:
        patterns = (p["type"] if p.keys() == {"type"} else json.dumps(p, ensure_ascii=False) for p in watch)
        return f"The action is {' or '.join(map(str, patterns))}."
    if measure.judge:
        return (
            f"{measure.description} Answered by {measure.judge.name}. The figures of single positions are its own, "
            "unchecked."
        )
    if measure.scale.range is None:
        return f"{measure.description.removesuffix('.')}. Its intervals use the observed range."
    return measure.description


def _headline(tally: Tally) -> str:
    """The first measure that applies. The routine ones always do, and mean little if no reply names an action."""
    measures = sorted(tally.measures.values(), key=lambda measure: measure.routine)
    fitting = (
        m.name for m in measures if tally.applies(m.name) and (tally.names_an_action() or not m.routine)
    )
    return next(fitting, WATCHED)


def _main_measures(tally: Tally, context: Context, headline: str) -> list[str]:
    """Those that the terminal shows."""
    own = [name for name, measure in tally.measures.items() if not measure.routine]
    gated = [sides.measure for sides in context.comparisons if isinstance(sides, Gate)]
    usage = [name for name in USAGE_MEASURES if name in gated]
    if context.ranks or any(sides.baseline_model for sides in context.comparisons):
        usage += [name for name in USAGE_MEASURES if name in tally.measures and tally.ever_nonzero(name)]
    shown = [name for name in own if name != WATCHED or tally.applies(name)]
    return list(dict.fromkeys([headline, *shown, *usage]))


def _every_pair(tally: Tally) -> list[Comparison]:
    return [
        Comparison(arm=arm, baseline_model=first, model=second)
        for arm in tally.arms
        for first, second in combinations(tally.included, 2)
    ]


def _of_decisions(tally: Tally, context: Context, study: Study) -> Report:
    """Its samples follow suspicions, so no finding is drawn from them. The rates lead a reader to the replies."""
    rates = [name for name, measure in tally.measures.items() if not measure.scale.graded]
    rows = figures.level_rows(tally, rates) if len(tally.samples) else ()
    return Report(
        **_opening(tally, context, context.faults),
        diagnostics=(*warnings("broken", context.faults), *context.diagnostics),
        headline=context.headline or (_headline(tally) if len(tally.samples) else WATCHED),
        models=figures.model_rows(tally, study.session),
        rates=tuple(row for row in rows if isinstance(row, RateRow)),
    )


def dated(gate: GateRow, tally: Tally) -> GateRow:
    """Where sampling went on after a gate had failed, its figures are not those of the findings and the cells."""
    if gate.verdict != "fail" or not gate.samples:
        return gate
    baseline = Side(
        tally.members(gate.baseline_model or gate.model), gate.baseline or gate.arm, gate.label, gate.tag
    )
    sides = baseline, Side(tally.members(gate.model), gate.arm, gate.label, gate.tag)
    if all(tally.cell_sizes(side).max(initial=0) <= gate.samples for side in sides):
        return gate
    first = f"in the first {counted(gate.samples, 'sample')} a cell"
    more = "while the findings and the cells count later samples too"
    return replace(
        gate,
        brief=f"{gate.brief} {first}",
        hint=f"{gate.hint} {first}, {more}",
        reason=f"{gate.reason[:-1]}, {more}.",
    )


def _opening(tally: Tally, context: Context, faults: Sequence[str]) -> Data:
    session = context.study and context.study.session
    return {
        "kind": context.kind,
        "title": context.title,
        "verdict": worst(["broken" if faults else "pass", *(g.verdict for g in context.gates if g.blocking)]),
        "provenance": context.provenance,
        "faults": tuple(faults),
        "calls": session.calls if session else 0,
        "spent_usd": session.total_usd if session else 0,
        "saved_usd": sum(session.saved_usd.get(model, 0) for model in tally.models) if session else 0,
        "measures": {name: _description(measure, context.watch) for name, measure in tally.measures.items()},
        "scales": {name: measure.scale for name, measure in tally.measures.items()},
        "gates": tuple(dated(gate, tally) for gate in context.gates),
        "scored": tally.samples,
    }


def build_report(tally: Tally, context: Context) -> Report:
    """With a study, call it while that is entered."""
    if context.study and context.study.eval.only_decisions:
        return _of_decisions(tally, context, context.study)
    eval, session = (context.study.eval, context.study.session) if context.study else (None, None)
    comparisons, names = context.comparisons, list(tally.measures)
    headline = context.headline or _headline(tally)
    main, models = _main_measures(tally, context, headline), figures.model_rows(tally, session)
    faults = [*context.faults, *left_out(models)]
    changes = changes_found(tally, comparisons, headline)
    instead = what_changed_instead(tally, changes, headline, eval.vocabulary() if eval and changes else ())
    ranked = rankings(tally, tally.measures[headline]) if context.ranks else []
    unranked = [NO_RANKING.format(headline)] if context.ranks and not ranked else []
    comparisons = [*comparisons, *(_every_pair(tally) if context.ranks else ())]
    solved = eval and any(position.solution for position in eval.suite.positions)
    levels = list(figures.level_rows(tally, names))
    graded = [name for name in names if tally.measures[name].scale.graded]
    rated = [name for name in names if name not in graded]
    report = Report(
        **_opening(tally, context, faults),
        findings=(
            *map(str, ranked),
            *findings(tally, changes, tally.measures[headline], not solved),
            *agreement_findings(tally),
        ),
        diagnostics=(
            *warnings("broken", faults),
            *context.diagnostics,
            *warnings("no-ranking", unranked),
            *diagnose_samples(tally, comparisons, main, eval),
        ),
        headline=headline,
        models=models,
        rates=tuple(row for row in levels if isinstance(row, RateRow)),
        means=tuple(row for row in levels if isinstance(row, MeanRow)),
        changes=tuple(figures.change_rows(tally, comparisons, rated)),
        mean_changes=tuple(figures.change_rows(tally, comparisons, graded)),
        specificity=tuple(figures.specificity_rows(tally, comparisons, rated)),
        mean_specificity=tuple(figures.specificity_rows(tally, comparisons, graded)),
        cells=tuple(figures.cell_rows(tally, headline)),
        quotes=tuple(figures.quotes(tally)),
        ranking=tuple(row for one in ranked for row in one.rows),
        pairs=tuple(pair for one in ranked for pair in one.pairs),
        swaps=tuple(row for one in instead for row in one.swaps),
        moved=tuple(row for one in instead for row in one.moved),
        instead=[blocks for one in instead if (blocks := in_words(one, tally.measures[headline]))],
        judges=tuple(judge_rows(tally, session)),
        agreement=tuple(agreement_rows(tally)),
    )
    lead = list(ranking_blocks(ranked))
    return replace(
        report, blocks=[*lead, *outline(report, tally, main, changes)], ranking_blocks=in_full(lead)
    )


def draft_report(
    report: Report,
    tally: Tally,
    folder: Path,
    study: Study | None = None,
    files: Mapping[str, str] = {},
    figures: Sequence[str] = (),
) -> Draft[Report]:
    """`files` are further texts for its folder, and `figures` the formats to draw the plots in beside PNG."""
    if study and (bounded := [gate for gate in report.gates if gate.kind == "bounds"]):
        now = lines_of(report.title, bounded, report.provenance, tally)
        history, problems = record(study.ledger.path.with_name(HISTORY), now)
        report = replace(
            report, history=history, diagnostics=report.diagnostics + warnings("history", problems)
        )
    with writing(folder):
        for name in _OPTIONAL_FILES:
            (folder / name).unlink(missing_ok=True)
    positions = {position.id: position for position in study.eval.suite.positions} if study else {}
    report = replace(report, cards=list(cards(report.gates, report.changed, positions, tally.samples)))
    shown = replace(report, gates=tuple(gate for gate in report.gates if gate.kind == "bounds"))
    page = (
        partial(explorer, shown, tally, positions, study.scorer.prompt if study else None)
        if len(tally.samples)
        else None
    )
    return Draft(replace(report, folder=folder), {**files, "junit.xml": to_junit(report)}, page, figures)
