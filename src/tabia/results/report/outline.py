"""A report's tables and its plot."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tabia.files.eval_file import MEAN, WATCHED
from tabia.measures.samples import OUTCOMES
from tabia.measures.tally import Side, Tally
from tabia.results.blocks import (
    INTERVALS,
    Block,
    Detail,
    Heading,
    Mark,
    Paragraph,
    Plot,
    Table,
    by_model,
    section,
)
from tabia.results.palette import LIGHT
from tabia.results.plot import LabelPanel
from tabia.results.report.figures import MANY_UNUSABLE, failures_in_words, title_of
from tabia.results.report.findings import Change
from tabia.results.report.judges import agreement_table
from tabia.results.report.rows import CellRow, ChangeRow, LevelRow, Report
from tabia.stats.sums import position_means
from tabia.text import MISSING, counted, dollars, excerpt

_LEGEND = "The first 95% interval holds for positions like these, and the second for exactly these."
_PLOT_NOTE = (
    "Large dot: the estimate. Small dots: positions.\n"
    "95% intervals: thick for exactly these positions, thin for positions like these."
)


def outline(report: Report, tally: Tally, main: Sequence[str], changes: Sequence[Change]) -> Iterator[Block]:
    """`main` are the measures that the terminal shows."""
    yield _plot(report, tally, changes)
    for measure in main:
        yield from _measure(report, measure, tagged=False)
        yield Detail(list(_measure(report, measure, tagged=True)))
    yield from _models(report)
    minor = [name for name in report.measures if name not in main and tally.ever_nonzero(name)]
    tables = [block for name in minor for block in _measure(report, name, tagged=False)]
    yield Detail([*tables, *_quotes(report, tally), *_positions(report)])


def _plot(report: Report, tally: Tally, changes: Sequence[Change]) -> Plot:
    """A panel for each label, and in it a row for each model and arm."""
    measure = tally.measures[report.headline]
    rows = {(r.model, r.arm, r.label): r for r in report.levels if (r.measure, r.tag) == (measure.name, None)}
    scored = {(row.model, row.arm) for row in rows.values() if row.value is not None}

    def marks(model: str, label: str) -> Iterator[Mark]:
        left_out = model not in (*tally.included, MEAN)
        if left_out:
            yield Mark(f"{excerpt(model, 60)} (left out: too many failed calls)", colour=LIGHT.muted)
        else:
            yield Mark(f"mean of {len(tally.included)} models" if model == MEAN else model)
        for index, arm in enumerate(tally.arms):
            if not left_out or (model, arm) in scored:
                dots = position_means(tally.sums(Side(tally.members(model), arm, label), measure.name))
                colour = LIGHT.muted if left_out else LIGHT.colour(index)
                row, shown = rows[model, arm, label], dots[~np.isnan(dots)].tolist()
                note = "; ".join(filter(None, [_not_legal(row.outcomes), row.judge]))
                yield Mark(excerpt(arm, 24), row, colour, dots=shown, note=note)

    shown = [model for model in (*tally.included, MEAN) if model in report.shown_models]
    told = {(one.sides.baseline_model, one.model) for one in changes}

    def panel(label: str) -> LabelPanel:
        positions = max(row.positions for row in rows.values() if row.label == label)
        total = len(tally.position_ids(Side((), tally.arms[0], label)))
        size = counted(total, "position") if positions == total else f"{positions:,} of {total:,} scored"
        differences = [
            row
            for row in report.differences
            if (row.measure, row.label, row.tag) == (measure.name, label, None)
            and row.model in shown
            and (row.baseline_model == row.model or (row.baseline_model, row.model) in told)
        ]
        return LabelPanel(
            f"{excerpt(label, 24)} · {size}",
            [mark for model in report.models_in_order for mark in marks(model, label)],
            measure.scale,
            study=report.title,
            subject=measure.subject,
            label=label,
            positions=positions,
            levels={(model, arm): rows[model, arm, label] for model in shown for arm in tally.arms},
            changes={(title_of(row), row.model): row for row in differences},
            left_out=[model for model in tally.models if model not in tally.included],
        )

    having = {row.label for row in rows.values() if row.value is not None}
    panels = [panel(label) for label in tally.labels if label in having or not having]
    what = f"how often {measure.action} is chosen" if measure.name == WATCHED else measure.subject
    shifts = [
        excerpt(f"{one.ends}, {one.label}: {said}.", 60 + 50 * min(len(panels), 2))
        for one in changes
        if (said := one.shifts(measure.name, len(changes)))
    ]
    return Plot(
        "rates.png", f"{excerpt(report.title, 36)}: {what}", "\n".join([*shifts[:4], _PLOT_NOTE]), panels
    )


def _not_legal(outcomes: Mapping[str, float]) -> str:
    """A call that failed has no reply, legal or not."""
    total = max(sum(outcomes.values()), 1)
    kinds = [name for name, count in outcomes.items() if count and name not in ("legal", "failed")]
    shares = {
        kinds[0] if len(kinds) == 1 else "not legal": sum(outcomes[name] for name in kinds) / total,
        "failed": outcomes["failed"] / total,
    }
    return ", ".join(f"{share:.0%} {name}" for name, share in shares.items() if share > MANY_UNUSABLE)


def _outcomes(counts: Mapping[str, float]) -> str:
    return ", ".join(f"{counts[name]:,} {name}" for name in OUTCOMES if counts[name]) or "none"


def _slice(row: LevelRow | ChangeRow) -> str:
    name = row.label or "targets less controls"
    return f"{name} [{row.tag}]" if row.tag else name


def _in_order(report: Report, headers: list[str], rows: list[list[str]]) -> Table:
    """With the rows in the order of the report's models."""
    models = report.shown_models
    ordered = [row for model in models for row in rows if row[0] == model]
    return by_model(headers, ordered, names=2, alone=len(models) == 1)


def _measure(report: Report, measure: str, *, tagged: bool) -> Iterator[Block]:
    scale, order = report.scales[measure], list(dict.fromkeys(map(title_of, report.differences)))
    agreement = [row for row in report.agreement if row.measure == measure]
    judge = ["judge"] if agreement else []

    def judge_of(row: LevelRow | ChangeRow) -> list[str]:
        return [row.judge or MISSING] if agreement else []

    levels = [
        [
            r.model,
            _slice(r),
            r.arm,
            scale.level(r.value),
            scale.span(r.ci),
            scale.span(r.suite_ci),
            _outcomes(r.outcomes),
            *judge_of(r),
        ]
        for r in report.levels
        if r.measure == measure and (r.tag is not None) == tagged
    ]
    changes = [
        [c.model, title_of(c), _slice(c), *scale.change_cells(c), *judge_of(c)]
        for c in sorted(report.differences, key=lambda c: order.index(title_of(c)))
        if c.measure == measure and (c.tag is not None) == tagged
    ]
    if not levels:
        return
    yield Heading(f"{measure}, by tag" if tagged else measure)
    if not tagged:
        yield Paragraph(report.measures[measure], "quiet")
    yield _in_order(report, ["label", "arm", scale.level_name, *INTERVALS, "samples", *judge], levels)
    yield _in_order(report, ["change", "label", scale.change_name, *INTERVALS, *judge], changes)
    if not tagged and any(row.checked for row in agreement):
        yield agreement_table(agreement)


def _models(report: Report) -> Iterator[Block]:
    headers = ["model", "failures", "samples", "spent now", "in the ledger"]
    rows = [
        [
            model.name if model.included else f"{model.name} (left out)",
            failures_in_words(model.failures.items()) or "none",
            _outcomes(model.outcomes),
            dollars(model.spent_usd),
            dollars(model.ledger_usd),
        ]
        for model in report.models
    ]
    rows += [
        [one.name, MISSING, MISSING, dollars(one.spent_usd), dollars(one.ledger_usd)] for one in report.judges
    ]
    width = 3 if report.models[0].ledger_usd is None else 5
    yield Heading("Models")
    yield Table(headers[:width], [row[:width] for row in rows], names=2)
    for model in report.models:
        if saved := model.saved_usd:
            did = f"saved {dollars(saved)}" if saved > 0 else f"added {dollars(-saved)} to the cost"
            yield Paragraph(f"The prompt cache of {model.name} {did}.")
    yield Paragraph(_LEGEND, "quiet")


def _quotes(report: Report, tally: Tally) -> Iterator[Block]:
    for measure in dict.fromkeys(quote.measure for quote in report.quotes):
        quotes = [q for q in report.quotes if q.measure == measure]
        yield from section(
            f"Samples that match {measure}",
            [f"{q.model}, {q.arm}, {q.position}: “{excerpt(q.trace, 600)}”" for q in quotes],
        )
        matches = counted(int(np.nansum(tally.samples.values[measure])), "match", "matches")
        yield Paragraph(f"{len(quotes)} of {matches}; samples.csv has all.")


def _positions(report: Report) -> Iterator[Block]:
    def shown(cell: CellRow) -> str:
        if report.headline != WATCHED:
            return report.scales[report.headline].level(cell.headline)
        return f"{cell.watched}/{cell.of}" if cell.of else MISSING

    rows: dict[tuple[str, str, str], list[str]] = {}
    for cell in report.cells:
        rows.setdefault((cell.model, cell.position, cell.label), []).append(shown(cell))
    watched = report.headline == WATCHED
    yield Heading("By position")
    yield Paragraph(
        "Watched samples, of those that named an action." if watched else report.headline, "quiet"
    )
    arms = dict.fromkeys(cell.arm for cell in report.cells)
    yield _in_order(report, ["position", "label", *arms], [[*names, *cells] for names, cells in rows.items()])
