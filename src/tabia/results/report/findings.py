"""The result in plain words."""

from collections.abc import Iterable, Iterator

from tabia.files.eval_file import MEAN, Sides
from tabia.files.positions import CONTROL, TARGET
from tabia.measures.measure import Measure, Scale
from tabia.measures.tally import Side, Tally
from tabia.results.report.figures import compared, names_of
from tabia.stats.intervals import Estimate, change, direction, mean, specificity
from tabia.stats.sums import paired
from tabia.text import counted

NO_DIFFERENCE = "no difference shown"


def _interval(found: Estimate, scale: Scale, *, signed: bool = True) -> str:
    if found.ci is None:
        return f"95% interval {scale.span(found.suite_ci, signed=signed)} for exactly these positions"
    return f"95% interval {scale.span(found.ci, signed=signed)}"


def _direction(found: Estimate) -> int:
    return direction(found.ci or found.suite_ci)


def _positions(count: int, label: str) -> str:
    return counted(count, label if label in (TARGET, CONTROL) else f"{label} position")


def _whose(tally: Tally, model: str) -> str:
    return f" (mean of {len(tally.included)} models)" if model == MEAN else ""


def _change(tally: Tally, sides: Sides, model: str, label: str, measure: Measure) -> Iterator[str]:
    baseline, arm, shared = tally.comparison(*tally.sides(sides, model, label, None), measure.name)
    if (found := change(baseline, arm, shared)).value is None:
        return
    scale, what = measure.scale, measure.noun
    before, after = (scale.level(mean(side).value) for side in paired(baseline, arm))
    names = names_of(sides, model)
    old, new = (
        (f"{names[0]} under {names[1]}", f"{names[2]} under {names[3]}")
        if sides.baseline_model
        else names[1::2]
    )
    lead = f"{old} → {new}, on {_positions(found.positions, label)}{_whose(tally, model)}"
    figures = f"{scale.change(found.value)}, {_interval(found, scale)}"
    if shared[(baseline.n > 0) & (arm.n > 0)].all():
        yield f"{lead}: no change at all. Both have the same samples, and {what} is {after}."
    elif moved := _direction(found):
        yield f"{lead}: {what} {'rose' if moved > 0 else 'fell'} from {before} to {after} ({figures})."
    else:
        yield f"{lead}: {NO_DIFFERENCE}. {what.capitalize()} went from {before} to {after} ({figures})."


def _specificity(tally: Tally, sides: Sides, model: str, measure: Measure) -> Iterator[str]:
    targets, controls = (
        tally.comparison(*tally.sides(sides, model, of, None), measure.name) for of in (TARGET, CONTROL)
    )
    moved, found = _direction(change(*targets)), specificity(targets, controls)
    if moved and found.value is not None:
        shown = "is" if _direction(found) == moved else "is not shown to be"
        yield (
            f"That change {shown} particular to the targets: theirs less the controls' is "
            f"{measure.scale.change(found.value)} ({_interval(found, measure.scale)})."
        )


def _level(tally: Tally, model: str, arm: str, label: str, measure: Measure) -> Iterator[str]:
    found = mean(tally.sums(Side(tally.members(model), arm, label), measure.name))
    if found.value is not None:
        yield (
            f"{arm}, on {_positions(found.positions, label)}{_whose(tally, model)}: {measure.noun} is "
            f"{measure.scale.level(found.value)} ({_interval(found, measure.scale, signed=False)})."
        )


def findings(tally: Tally, comparisons: Iterable[Sides], measure: Measure) -> list[str]:
    """About the mean where there are several models."""
    if not tally.included:
        return ["No result: every model was left out, because too many of its samples failed."]
    main = MEAN if len(tally.included) > 1 else tally.included[0]
    sentences: list[str] = []
    for sides, model in compared(tally, comparisons):
        if model == main or sides.model:
            own = [
                sentence
                for label in tally.labels
                for sentence in _change(tally, sides, model, label, measure)
            ]
            own += _specificity(tally, sides, model, measure)
            apart = model != main and not sides.baseline_model
            sentences += [f"For {model}: {sentence}" if apart else sentence for sentence in own]
    if not sentences:
        for arm in tally.arms:
            sentences += [s for label in tally.labels for s in _level(tally, main, arm, label, measure)]
    why = f"{measure.name} has a score for no sample" if tally.names_an_action else "no reply named an action"
    return sentences or [f"No result: {why}."]
