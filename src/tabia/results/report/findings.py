"""The result in plain words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from tabia.files.eval_file import MEAN, OUTCOME_MEASURES, Sides
from tabia.files.positions import CONTROL, TARGET
from tabia.measures.measure import Measure, Scale
from tabia.measures.tally import Side, Tally
from tabia.results.report.figures import Names, compared, names_of
from tabia.stats.intervals import (
    LEVEL,
    BothSides,
    Estimate,
    change,
    direction,
    holm,
    interaction,
    mean,
    specificity,
)
from tabia.stats.sums import Sums, paired, position_means
from tabia.text import counted, listed, percent

NO_DIFFERENCE = "no difference shown"

LEAST_TO_FLIP = 4
"""Samples on either side. Three that all go one way and then all the other are too often chance."""

NOTABLE_SHIFT = 0.05
"""A smaller change in the share of replies with no legal action is not brought up beside a finding."""


@dataclass(frozen=True)
class Change:
    """What one finding is about."""

    tally: Tally
    sides: Sides
    model: str
    label: str

    @property
    def names(self) -> Names:
        return names_of(self.sides, self.model)

    @property
    def ends(self) -> str:
        baseline_model, baseline, model, arm = self.names
        if self.sides.baseline_model:
            return f"{baseline_model} under {baseline} → {model} under {arm}"
        return f"{baseline} → {arm}"

    def sums(self, measure: str) -> BothSides:
        return self.tally.comparison(*self.tally.sides(self.sides, self.model, self.label, None), measure)

    def paired(self, measure: str) -> tuple[Sums, Sums]:
        baseline, arm, _ = self.sums(measure)
        return paired(baseline, arm)

    def levels(self, measure: str) -> list[float | None]:
        """Before and after, on the positions that both sides have a score for."""
        return [mean(side).value for side in self.paired(measure)]

    def estimate(self, measure: str, level: float = LEVEL) -> Estimate:
        return change(*self.sums(measure), level)

    def shifts(self, measure: str, among: int) -> str:
        """Replies with no legal action move a rate though the play is the same. `among` findings may each say so."""
        said = []
        for outcome in OUTCOME_MEASURES if measure not in OUTCOME_MEASURES else ():
            found = self.estimate(outcome, 1 - 0.01 / among)
            if (moved := direction(found.suite_ci)) and abs(found.value or 0) >= NOTABLE_SHIFT:
                before, after = map(percent, self.levels(outcome))
                said.append(f"{outcome} replies {'rose' if moved > 0 else 'fell'} from {before} to {after}")
        return listed(said)


def _main_model(tally: Tally) -> str:
    return MEAN if len(tally.included) > 1 else tally.included[0]


def changes_found(tally: Tally, comparisons: Iterable[Sides], measure: str) -> list[Change]:
    """Those that get a finding, the largest first. They are about the mean where there are several models."""
    chosen = [
        Change(tally, sides, model, label)
        for sides, model in compared(tally, comparisons)
        if tally.included and (model == _main_model(tally) or sides.model)
        for label in tally.labels
    ]
    return _largest_first(chosen, measure)


def _largest_first(changes: Iterable[Change], measure: str) -> list[Change]:
    """Without those that have no score on both sides of any position."""

    def size(one: Change) -> float:
        before, after = one.levels(measure)
        return round(abs((after or 0) - (before or 0)), 12)

    return sorted((one for one in changes if one.paired(measure)[0].n.any()), key=size, reverse=True)


def _interval(found: Estimate, scale: Scale, *, signed: bool = True) -> str:
    limits = scale.span(found.ci or found.suite_ci, signed=signed)
    said = f"95% interval {limits}" if found.ci else f"95% interval {limits} for exactly these positions"
    return f"{said}; {found.caveat}" if found.caveat else said


def _direction(found: Estimate) -> int:
    return direction(found.ci or found.suite_ci)


def _where(tally: Tally, found: Estimate, model: str, label: str) -> str:
    positions = counted(found.positions, label if label in (TARGET, CONTROL) else f"{label} position")
    if found.matches and 1 < found.matches < found.positions:
        positions += f" from {found.matches:,} matches"
    return f"on {positions} (mean of {len(tally.included)} models)" if model == MEAN else f"on {positions}"


def _flipped(one: Change, measure: Measure) -> str:
    """The positions that moved by more than half of the range. A mean over many positions hides them."""
    if not measure.scale.range:
        return ""
    baseline, arm = one.paired(measure.name)
    before, after = position_means(baseline), position_means(arm)
    far = np.abs(after - before) / ((arm.range[1] - arm.range[0]) or 1)
    for side in (baseline, arm):
        exact = False if side.exact is None else side.exact.any(axis=0)
        far[(side.n.sum(axis=0) < LEAST_TO_FLIP) & np.logical_not(exact)] = 0
    ids = one.tally.position_ids(Side((), one.sides.arm, one.label))
    counts = not measure.scale.graded and not any((side.total % 1).any() for side in (baseline, arm))

    def figures(at: int) -> str:
        if not counts:
            return f"{measure.scale.level(before[at])} → {measure.scale.level(after[at])}"
        return " → ".join(
            f"{side.total[:, at].sum():.0f} of {side.n[:, at].sum():.0f}" for side in (baseline, arm)
        )

    flipped = sorted(np.flatnonzero(far > 0.5).tolist(), key=lambda at: -far[at])
    whose = ", by the judge's own answers" if measure.judge else ""
    return f" Flipped{whose}: {listed([f'{ids[at]} ({figures(at)})' for at in flipped])}." if flipped else ""


def _may_be_chance(among: int) -> str:
    return f", which may be chance, since {among:,} comparisons were made"


def _sentence(one: Change, measure: Measure, among: int, holds: bool) -> str:
    baseline, arm, shared = one.sums(measure.name)
    found, scale, what = change(baseline, arm, shared), measure.scale, measure.noun
    before, after = (scale.level(mean(side).value) for side in paired(baseline, arm))
    lead = f"{one.ends}, {_where(one.tally, found, one.model, one.label)}"
    figures = f"from {before} to {after} ({scale.change(found.value)}, {_interval(found, scale)})"
    if shared is not None and shared.all():
        after += f" ({found.caveat})" if found.caveat else ""
        return f"{lead}: no change at all. Both have the same samples, and {what} is {after}."
    if moved := _direction(found):
        said = f"{what} {'rose' if moved > 0 else 'fell'} {figures}"
        said += "" if holds else _may_be_chance(among)
    else:
        said = f"{NO_DIFFERENCE}. {what[0].upper()}{what[1:]} went {figures}"
    if shifts := one.shifts(measure.name, among):
        said += f", but {shifts}, so the two sides may not compare"
    return f"{lead}: {said}.{_flipped(one, measure)}"


def _specificity(targets: Change, measure: Measure) -> Iterator[str]:
    controls = replace(targets, label=CONTROL)
    moved = _direction(targets.estimate(measure.name))
    found = specificity(targets.sums(measure.name), controls.sums(measure.name))
    if found.value is not None:
        shown = "is" if _direction(found) == moved else "is not shown to be"
        both = _direction(controls.estimate(measure.name)) == moved
        yield (
            f"That change {shown} {'larger on' if both else 'particular to'} the targets: theirs less the controls' is "
            f"{measure.scale.change(found.value)} ({_interval(found, measure.scale)})."
        )


def _holding(changes: Sequence[Change], measure: Measure) -> set[int]:
    sums = [one.sums(measure.name) for one in changes]
    return holm(len(changes), lambda index, level: _direction(change(*sums[index], level)) != 0, LEVEL)


def _members(one: Change, measure: Measure) -> list[Change]:
    """The same change for each model that it is the mean of, the largest first."""
    members = [replace(one, model=model) for model in one.tally.included] if one.model == MEAN else []
    return _largest_first(members, measure.name)


def _widest_gap(members: Sequence[Change], measure: Measure, level: float) -> tuple[str, Estimate] | None:
    """The two models whose changes differ most clearly. Its interval holds for all pairs at once."""
    pairs = list(combinations(members, 2))
    found = [
        (
            f"{first.model}'s less {second.model}'s",
            interaction(first.sums(measure.name), second.sums(measure.name), 1 - (1 - level) / len(pairs)),
        )
        for first, second in pairs
    ]
    known = [gap for gap in found if gap[1].value is not None]
    return max(known, key=lambda gap: (_direction(gap[1]) != 0, abs(gap[1].value or 0)), default=None)


def _between_models(members: Sequence[Change], measure: Measure, among: int, holds: bool) -> Iterator[str]:
    if (widest := _widest_gap(members, measure, LEVEL)) is None:
        return
    (pair, gap), scale, one = widest, measure.scale, members[0]
    each = [f"{own.model} {scale.change(own.estimate(measure.name).value)}" for own in members]
    verdict = "differs" if _direction(gap) else "is not shown to differ"
    chance = _may_be_chance(among) if _direction(gap) and not holds else ""
    pairs = ", allowing for every pair" if len(members) > 2 else ""
    yield (
        f"{one.ends}, on {one.label} positions: the change {verdict} between models{chance}: {listed(each, 12)}. "
        f"{pair} is {scale.change(gap.value)} ({_interval(gap, scale)}{pairs})."
    )


def _of_changes(changes: Sequence[Change], measure: Measure, alike: bool) -> Iterator[str]:
    """The changes, those of single models, and the gaps between models are each corrected for their own number."""

    def key(one: Change) -> tuple[str, ...]:
        return *one.names, one.label

    def differ(index: int, level: float) -> bool:
        widest = _widest_gap(members[index], measure, level)
        return widest is not None and _direction(widest[1]) != 0

    members, told = [_members(one, measure) for one in changes], set(map(key, changes))
    singles = [own for group in members for own in group if key(own) not in told]
    holding, differing = _holding(changes, measure), holm(len(changes), differ, LEVEL)
    holding_alone = {key(singles[index]) for index in _holding(singles, measure)}
    for index, one in enumerate(changes):
        said = [_sentence(one, measure, len(changes), index in holding)]
        # A graded score can move only as far as its position allows, and a control's may allow nothing.
        if one.label == TARGET and index in holding and alike and not measure.scale.graded:
            said += _specificity(one, measure)
        apart = one.model != _main_model(one.tally) and not one.sides.baseline_model
        yield from (f"For {one.model}: {sentence}" if apart else sentence for sentence in said)
        for own in members[index]:
            if key(own) not in told and _direction(own.estimate(measure.name)):
                yield f"For {own.model}: {_sentence(own, measure, len(singles), key(own) in holding_alone)}"
        yield from _between_models(members[index], measure, len(changes), index in differing)


def _of_levels(tally: Tally, measure: Measure) -> Iterator[str]:
    model = _main_model(tally)
    for arm in tally.arms:
        for label in tally.labels:
            found = mean(tally.sums(Side(tally.members(model), arm, label), measure.name))
            if found.value is not None:
                yield (
                    f"{arm}, {_where(tally, found, model, label)}: {measure.noun} is "
                    f"{measure.scale.level(found.value)} ({_interval(found, measure.scale, signed=False)})."
                )


def findings(tally: Tally, changes: Sequence[Change], measure: Measure, alike: bool = True) -> list[str]:
    """`alike` says that the controls offer the targets' watched action, which those of a solver do not."""
    if not tally.included:
        return ["No result: every model was left out, because too many of its samples failed."]
    if found := list(_of_changes(changes, measure, alike) if changes else _of_levels(tally, measure)):
        return found
    if tally.names_an_action():
        return [f"No result: {measure.name} has a score for no sample."]
    return ["No result: no reply named an action."]
