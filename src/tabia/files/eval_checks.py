"""Whether an eval's measures, comparisons and gates fit its positions, arms and models. Each raises ValueError."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from tabia.errors import suggest
from tabia.files.arms import Arm
from tabia.files.eval_file import (
    BUILT_IN_MEASURES,
    MEAN,
    RECORDED_MEASURES,
    USAGE_MEASURES,
    WATCHED,
    Gate,
    MeasureEntry,
    Sides,
)
from tabia.files.positions import Position
from tabia.models.protocol import ModelSpec
from tabia.stats.sums import Interval

if TYPE_CHECKING:
    from tabia.files.evals import Eval


def check_name(
    noun: str, name: str | None, names: Iterable[str], error: type[Exception] = ValueError
) -> None:
    names = list(dict.fromkeys(names))
    if name is not None and name not in names:
        raise error(f"there is no {noun} {name!r}; {suggest(name, names)}")


def check_measure(name: str, measure: MeasureEntry, positions: Sequence[Position]) -> None:
    if not re.fullmatch(r"\w[\w-]*", name) or name != name.lower():
        raise ValueError(f"{name!r} cannot name a measure; use lower-case letters, digits, '_' and '-'")
    if name in BUILT_IN_MEASURES and name not in ("accuracy", *RECORDED_MEASURES, *USAGE_MEASURES):
        raise ValueError(f"{name!r} is built in; give this measure another name")
    for expression in measure.expressions:
        for part in ("state", "facts", "hidden"):
            present = {key for position in positions for key in getattr(position, part) or {}}
            if lacking := sorted(expression.required_fields(part) - present):
                raise ValueError(
                    f"no position has {part}.{lacking[0]}; {suggest(lacking[0], sorted(present))}"
                )


def check_calls(positions: Sequence[Position]) -> None:
    """For an eval that allows several calls. In any other, `hidden.calls` may be the user's own."""
    for position in (position for position in positions if "calls" in position.hidden):
        if "answer" in position.hidden:
            raise ValueError(f"position {position.id!r} has both hidden.answer and hidden.calls; keep one")
        if position.answers is None:
            raise ValueError(
                f"hidden.calls of position {position.id!r} must be a list with a pattern, or a list of patterns, "
                "for each call; for a reply in words, write [{type: respond}]"
            )


def check_sides(sides: Sides, arms: Sequence[Arm], models: Sequence[ModelSpec]) -> None:
    for name in (sides.arm, sides.baseline):
        check_name("arm", name, [arm.name for arm in arms])
    for name in (sides.model, sides.baseline_model):
        check_name("model in this run called", name, [*(model.name for model in models), MEAN])


def check_gate(gate: Gate, eval: "Eval") -> None:
    check_sides(gate, eval.arms, eval.models)
    check_subject(gate, [(one.label, one.tags) for one in eval.suite.positions], eval.measure_names)
    if gate.each and gate.measure in eval.judges and eval.measures[gate.measure].checked:
        raise ValueError(
            f"checked answers correct a rate over many positions, not each by itself; remove 'each', or gate a "
            f"copy of {gate.measure} without 'checked' and with 'trust_judge: true'"
        )
    if gate.trust_judge and gate.measure not in eval.judges:
        raise ValueError(f"no judge answers {gate.measure}; remove 'trust_judge'")
    own = eval.measures.get(gate.measure)
    if limits := eval.range_of(gate.measure):
        check_bounds(gate, limits, graded=bool(own and own.value))
    elif own:
        raise ValueError(f"a gate on {gate.measure} needs the measure to have a 'range', as in [0, 1000]")
    elif gate.scope == "general":
        raise ValueError(f"{gate.measure} has no highest value, so a gate on it cannot have 'scope: general'")


def check_subject(
    gate: Gate, positions: Sequence[tuple[str, Sequence[str]]], measures: Iterable[str]
) -> None:
    """That it is about some of the positions, each given by its label and tags, and one of the measures."""
    labels = list(dict.fromkeys(label for label, _ in positions))
    check_name("label", gate.label, labels)
    check_name("tag", gate.tag, [tag for _, tags in positions for tag in tags])
    check_name("measure", gate.measure, measures)
    if gate.label is None and gate.measure == WATCHED and not gate.decisions and len(labels) > 1:
        raise ValueError(f"a gate on the watched action needs a 'label': {' or '.join(labels)}")
    if not any(gate.label in (None, label) and gate.tag in (None, *tags) for label, tags in positions):
        raise ValueError(f"no {gate.label} position has the tag {gate.tag!r}")


def possible_values(gate: Gate, limits: Interval) -> Interval:
    """Of a gate whose measure has that range."""
    low, high = limits
    return (low - high, high - low) if gate.is_change else limits


def check_bounds(gate: Gate, limits: Interval, *, graded: bool) -> None:
    low, high = possible_values(gate, limits)
    for bound in (gate.min, gate.max):
        if bound is not None and not low <= bound <= high:
            if graded:
                raise ValueError(f"a bound on {gate.measure} is from {low:g} to {high:g}, not {bound:g}")
            raise ValueError(f"a bound is a fraction from {low:g} to 1, not {bound:g}; write 15% as 0.15")
