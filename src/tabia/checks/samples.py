"""What a reader must know before trusting the figures. The samples alone show these."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import product

import numpy as np
import pandas as pd

from tabia.checks.reach import CODES, reach
from tabia.diagnostic import Diagnostic, warning
from tabia.files.eval_file import OUTCOME_MEASURES, USAGE_MEASURES, WATCHED, Sides
from tabia.files.evals import Eval
from tabia.files.positions import CONTROL, TARGET
from tabia.gates.drift import Version, alike
from tabia.measures.measure import Gap, Measure
from tabia.measures.tally import MAX_FAILED, Side, Tally
from tabia.models.protocol import MOST_LEFT_OUT
from tabia.results.report.figures import MANY_UNUSABLE, compared, failures_in_words
from tabia.results.report.judges import judge_cautions
from tabia.results.report.rows import ModelRow
from tabia.sampling.cells import reads_words
from tabia.text import counted, listed, percent, quoted

FEW_POSITIONS = 30
APART = pd.Timedelta(days=1)


def left_out(models: Sequence[ModelRow]) -> Iterator[str]:
    for model in models:
        if not model.included:
            yield (
                f"{model.name} is left out of the mean and the comparisons: {model.outcomes['failed']:,} of its "
                f"{counted(model.samples, 'sample')} failed ({failures_in_words(model.failures.items())}), "
                f"which is over {MAX_FAILED:.0%}{model.why_failed and f'; {model.why_failed}'}."
            )


def _unusable(tally: Tally) -> Iterator[str]:
    for model, arm in product(tally.models, tally.arms):
        outcomes = tally.outcomes(Side((model,), arm))
        replies = round(sum(outcomes.values()) - outcomes["failed"])
        bad = {name: outcomes[name] for name in ("illegal", "unreadable", "truncated") if outcomes[name]}
        if sum(bad.values()) > MANY_UNUSABLE * replies:
            kinds = listed([f"{count:,} {name}" for name, count in bad.items()])
            yield (
                f"{percent(sum(bad.values()) / replies)} of the replies of {model} under {arm} name no legal action "
                f"({kinds}, of {replies:,}), so a low rate there need not mean good play."
            )
    for model in tally.models:
        if cut := tally.model_outcomes(model)["truncated"]:
            yield f"{counted(cut, 'reply', 'replies')} of {model} ran out of tokens; raise max_tokens."


def _dropped_cells(tally: Tally, measures: Sequence[str]) -> Iterator[str]:
    kept = [name for name in measures if tally.measures[name].otherwise is not None]
    but = f", except those of {listed(kept)}, where 'otherwise' scores them" if kept else ""
    for model, arm in product(tally.included, tally.arms):
        side = Side((model,), arm)
        named = tally.cell_outcomes(side, "legal") + tally.cell_outcomes(side, "illegal")
        if dropped := [tally.positions[index] for index in np.flatnonzero(named[0] == 0)]:
            yield (
                f"No sample of {model} under {arm} names an action at {listed(dropped, 20)}; "
                f"{'that cell drops' if len(dropped) == 1 else 'those cells drop'} "
                f"out of its rates and changes{but}."
            )


def _doubtful_scores(tally: Tally, measure: Measure) -> Iterator[str]:
    notes, gaps = tally.samples.notes[measure.name], tally.samples.gaps[measure.name]
    if rows := [row for row in notes if gaps[row] == Gap.FAULT]:
        advice = "" if measure.routine or measure.judge else " Narrow it with 'when'."
        yield (
            f"The measure {measure.name} could not be worked out for {counted(len(rows), 'sample')}, which its "
            f"{measure.scale.level_name}s leave out. At {tally.table['position'][rows[0]]}: "
            f"{quoted(notes[rows[0]])}.{advice}"
        )
    if rows := [row for row in notes if gaps[row] == Gap.NONE]:
        yield (
            f"The measure {measure.name} gives a number or a list for {counted(len(rows), 'sample')}, such as "
            f"{quoted(notes[rows[0]])}, and all but 0 and an empty one count as yes. For a mean, write 'value' "
            "in place of 'is'; for yes or no, write a comparison."
        )


def _labels(tally: Tally, compares: bool) -> Iterator[str]:
    sizes = {label: len(tally.position_ids(Side((), "", label))) for label in tally.labels}
    for label in sizes.keys() - {TARGET, CONTROL}:
        for meant in get_close_matches(label, [TARGET, CONTROL], n=1, cutoff=0.75):
            yield f"The label {label!r} is counted apart from {meant!r}; is it misspelt?"
    if few := [f"{count} {label}" for label, count in sizes.items() if compares and count < FEW_POSITIONS]:
        yield (
            f"With under {FEW_POSITIONS} positions a label ({listed(few)}), the interval of a change can be "
            "optimistic: so few may miss a rare kind of position altogether."
        )


def _one_match(tally: Tally) -> Iterator[str]:
    found = {label: tally.sums(Side((), tally.arms[0], label), WATCHED).matches for label in tally.labels}
    if alone := [label for label, own in found.items() if own is not None and len(own) > len(set(own)) == 1]:
        yield (
            f"All {listed(alone)} positions come from one match. They are taken as independent, so the intervals say "
            "nothing of other matches."
        )


def _drift(tally: Tally, sides: Sides, model: str) -> Iterator[str]:
    answered, identities = (tally.table["outcome"] != "failed").to_numpy(), tally.samples.identities
    replies = [tally.rows(side) & answered for side in tally.sides(sides, model, None, None)]
    # Samples that both sides have cannot make them differ.
    old, new = (
        tally.table.loc[rows & ~np.isin(identities, identities[other]), ["time", "served_by"]]
        for rows, other in (replies, replies[::-1])
    )
    both = f"{sides.baseline} and {sides.arm} of {model}"
    if sides.baseline_model:
        both = f"{sides.baseline_model} and {model}"
    times = [
        pd.to_datetime(rows["time"], utc=True, errors="coerce", format="ISO8601").dropna()
        for rows in (old, new)
    ]
    if all(map(len, times)):
        gap = max(abs(times[0].quantile(share) - times[1].quantile(share)) for share in (0.1, 0.5, 0.9))
        if gap >= APART:
            yield (
                f"{both} were sampled {counted(round(gap / APART), 'day')} apart, so the provider's drift may be "
                "part of the change; set max_age to have old samples drawn again."
            )
    versions = [sorted(set(rows["served_by"]) - {""}) for rows in (old, new)]
    before, after = ([Version.of(name, with_tools=False) for name in names] for names in versions)
    if all(versions) and not alike(before, after) and not sides.baseline_model:
        yield (
            f"{both} were served by different model versions ({listed(versions[0])}, against "
            f"{listed(versions[1])}), which may be part of the change."
        )


def _never_matched(eval: Eval, tally: Tally) -> Iterator[str]:
    for measure, arm in product((name for name in CODES if name in tally.measures), eval.arms):
        if (
            measure not in eval.measures
            and not tally.sums(Side(tuple(tally.models), arm.name), measure).total.any()
        ):
            reaches = (reach(arm, position, measure) for position in eval.suite.positions)
            if any(found.patterns and not found.known for found in reaches):
                yield (
                    f"No reply under {arm.name} matched the {'watched action' if measure == WATCHED else 'answer'}, "
                    "and Tabia cannot tell whether any could. See that it is spelt as the arm's actions are."
                )


def _counted_anyway(eval: Eval, tally: Tally) -> Iterator[str]:
    models = [model.name for model in eval.models if model.probabilities]
    main = dict.fromkeys([eval.headline or WATCHED, *(gate.measure for gate in eval.gates)])
    # No chances could decide these.
    never = {name for name in (*USAGE_MEASURES, *OUTCOME_MEASURES) if name not in eval.measures}
    never |= {name for name, own in eval.measures.items() if reads_words(own)}
    names = [name for name in main if name not in never]
    arms = [arm.name for arm in eval.arms if not arm.file.lookups and arm.name in tally.arms]
    for model, name in product(models, names):
        scored = tally.samples.gaps[name] == Gap.NONE
        scored[[row for row, one in tally.samples.weighed.items() if name in one.scores]] = False
        left = {arm: np.count_nonzero(scored & tally.rows(Side((model,), arm))) for arm in arms}
        if total := sum(left.values()):
            yield (
                f"The chances do not decide {name} for {counted(int(total), 'sample')} of {model} under "
                f"{listed([arm for arm in arms if left[arm]])}, so the drawn replies are counted there. Over "
                f"{MOST_LEFT_OUT:.0%} lay in free text, or in arguments that no measure read when they were drawn."
            )


def diagnose_samples(
    tally: Tally, comparisons: Iterable[Sides], measures: Sequence[str], eval: Eval | None = None
) -> list[Diagnostic]:
    """`measures` are those that the report is about. With an eval, call it while the arms' commands run."""
    pairs = [
        (sides, member) for sides, model in compared(tally, comparisons) for member in tally.members(model)
    ]
    found: dict[str, Iterable[str]] = {
        "never-matched": _never_matched(eval, tally) if eval else (),
        "counted-samples": _counted_anyway(eval, tally) if eval else (),
        "unchecked-judge": (told for name in measures for told in judge_cautions(tally, name)),
        "unusable": _unusable(tally),
        "dropped-cells": _dropped_cells(tally, measures),
        "doubtful-scores": (
            told for name in measures for told in _doubtful_scores(tally, tally.measures[name])
        ),
        "drift": (told for sides, model in dict.fromkeys(pairs) for told in _drift(tally, sides, model)),
        "labels": _labels(tally, bool(pairs)),
        "one-match": _one_match(tally),
    }
    return [warning(code, message) for code, told in found.items() for message in dict.fromkeys(told)]
