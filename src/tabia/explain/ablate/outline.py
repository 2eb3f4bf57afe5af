"""What an ablation reports, and its words. The fields of its rows are the keys of its JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from tabia.explain.inquiry import Inquiry, in_figures
from tabia.explain.words.telling import diff
from tabia.files.eval_file import MEAN
from tabia.measures.measure import Scale
from tabia.results.blocks import INTERVALS, Block, Detail, Heading, Mark, Panel, Paragraph, Plot, Table
from tabia.results.palette import LIGHT
from tabia.results.report.rows import CauseRow, ChangeRow, MeanRow, ModelRow, Quoted, RateRow, SearchRow
from tabia.stats.factorial import ContrastKind
from tabia.stats.intervals import Estimate, direction
from tabia.text import excerpt, listed


@dataclass(frozen=True)
class ArmRow:
    name: str
    pieces: tuple[str, ...]
    """Those that it takes from the changed arm."""
    file: str | None
    """In the report folder. None for the two ends, and for an arm with Python functions or a model of its own."""


@dataclass(frozen=True, kw_only=True)
class EffectRow(Estimate):
    model: str
    piece: str
    """For an interaction, the pieces joined by ` × `."""
    pieces: tuple[str, ...]
    kind: ContrastKind
    label: str
    change: float | None
    clear: bool
    """Whether `suite_ci` excludes 0."""
    general: bool
    """Whether `ci` does."""


@dataclass(frozen=True, kw_only=True)
class Ablation(Inquiry):
    kind: str = "ablate"
    baseline: str
    arm: str
    pieces: tuple[str, ...]
    edits: dict[str, list[Quoted]] = field(default_factory=dict)
    """By named piece: what it changes in the requests."""
    level: float
    """Of the intervals of effects and interactions. The others are at 95%."""
    named: dict[str, list[str]]
    """By label: the pieces with a part in any clear effect or interaction, for the mean over models."""
    effects: tuple[EffectRow, ...] = ()
    interactions: tuple[EffectRow, ...] = ()
    changes: tuple[ChangeRow, ...] = ()
    """The whole change."""
    arms: tuple[ArmRow, ...]
    rates: tuple[RateRow, ...] = ()
    mean_changes: tuple[ChangeRow, ...] = ()
    means: tuple[MeanRow, ...] = ()
    """For a graded measure these two stand in place of `changes` and `rates`."""
    models: tuple[ModelRow, ...]
    causes: tuple[CauseRow, ...] = ()
    searches: tuple[SearchRow, ...] = ()
    """With `--words` these two stand in place of the effects, changes and rates."""

    @property
    def shown_models(self) -> list[str]:
        """The last is the one that the findings speak of: the mean, if there are several."""
        return list(dict.fromkeys(row.model for row in self.effects))


def term_name(row: EffectRow) -> str:
    if row.kind in ("effect", "interaction"):
        return row.piece
    return f"{row.piece} × the rest" if row.kind == "with the rest" else f"{row.piece}, {row.kind}"


def finding(whole: ChangeRow, rows: Sequence[EffectRow], scale: Scale) -> str:
    """For one model and label."""
    figure = partial(in_figures, scale=scale)
    where = f"On {whole.label} positions" + (", for the mean over models," if whole.model == MEAN else "")
    if whole.change is None or all(row.change is None for row in rows):
        return f"{where} nothing can be said: no position has an answer under every arm."
    moved = direction(whole.suite_ci) != 0
    total = f"The whole change is {figure(whole)}."
    clear = [row for row in rows if row.clear]
    if not clear:
        why = " It is clear, but it takes more samples to say which piece made it." if moved else ""
        return f"{where} no piece shows an effect. {total}{why}"
    names = list(dict.fromkeys(piece for row in clear for piece in row.pieces))
    alone = len(names) == 1
    own = [row.change or 0 for row in rows if row.kind == "effect" and row.piece in names]
    if moved and all(effect * whole.change > 0 for effect in own):
        verb = "carries the effect" if alone else "carry the effect"
    else:
        verb = f"{'moves' if alone else 'move'} the {scale.level_name}"
    jointly = any(row.kind == "interaction" for row in clear) or (
        not alone and any(row.kind == "with the rest" for row in clear)
    )
    only = alone and len(clear) == 1 and clear[0].kind == "effect"
    figures = figure(clear[0]) if only else "; ".join(f"{term_name(row)} {figure(row)}" for row in clear)
    scope = (
        "positions like these too" if all(row.general for row in clear) else "these positions, not in general"
    )
    return (
        f"{where} {listed(names, len(names))} {verb}{' together' if jointly else ''}: {figures}. "
        f"That is shown for {scope}. {total}"
    )


def _effects(ablation: Ablation, model: str, label: str) -> list[EffectRow]:
    return [
        row for row in (*ablation.effects, *ablation.interactions) if (row.model, row.label) == (model, label)
    ]


def _effects_table(ablation: Ablation, model: str) -> Table:
    rows = [
        [label, f"{term_name(row)} *" if row.clear else term_name(row), *ablation.scale.change_cells(row)]
        for label in ablation.named
        for row in _effects(ablation, model, label)
    ]
    return Table(["label", "piece", ablation.scale.change_name, *INTERVALS], rows, names=2)


def _levels_table(ablation: Ablation, model: str) -> Table:
    levels = {
        (row.arm, row.label): row.value for row in (*ablation.rates, *ablation.means) if row.model == model
    }
    rows = [
        [arm.name, *(ablation.scale.level(levels[arm.name, label]) for label in ablation.named)]
        for arm in ablation.arms
    ]
    return Table(["arm", *ablation.named], rows)


def _plot(ablation: Ablation) -> Plot:
    def mark(row: EffectRow) -> Mark:
        colour = LIGHT.accent if row.clear else LIGHT.muted
        return Mark(term_name(row).replace(" × ", "\n× "), row, colour, filled=row.clear)

    model = ablation.shown_models[-1]
    panels = [
        Panel(
            label,
            [*map(mark, _effects(ablation, model, label))],
            ablation.scale,
            of_changes=True,
            line=0,
            exact=True,
        )
        for label in ablation.named
    ]
    ends = f"from {excerpt(ablation.baseline, 20)} to {excerpt(ablation.arm, 20)}"
    note = (
        f"{excerpt(model, 56)}. Intervals are corrected for their number.\n"
        "Thick: these positions. Thin: positions like these. Filled: clear of 0."
    )
    return Plot("effects.png", f"Each piece's effect on {ablation.named_as}, {ends}", note, panels)


def edit_blocks(edits: dict[str, list[Quoted]]) -> Iterator[Block]:
    for piece, quotes in edits.items():
        yield Heading(f"What {piece} changes")
        yield from map(diff, quotes)
        if not quotes:
            yield Paragraph(
                "Nothing that a model or a reader sees, once the other pieces are there.", "quiet"
            )


def outline(ablation: Ablation) -> Iterator[Block]:
    yield _plot(ablation)
    for model in ablation.shown_models:
        yield Heading(f"Effects on {ablation.measure}: {model}")
        yield _effects_table(ablation, model)
        yield Heading(f"{ablation.scale.level_name.capitalize()}s of {ablation.measure}: {model}")
        yield _levels_table(ablation, model)
    yield Paragraph(
        f"The intervals of effects are at {100 * ablation.level:.4g}%, so that all of a model's hold at once in 95% of "
        "studies. A star marks an interval for these positions that excludes 0.",
        "quiet",
    )
    if ablation.scale.range is None:
        yield Paragraph(f"{ablation.measure} states no range, so they use the observed one.", "quiet")
    yield Detail(list(edit_blocks(ablation.edits)))
