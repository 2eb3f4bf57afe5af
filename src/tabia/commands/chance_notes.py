"""Says where a model with `probabilities` had its samples counted all the same."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from tabia.files.eval_file import OUTCOME_MEASURES, USAGE_MEASURES, WATCHED
from tabia.files.evals import Eval
from tabia.measures.measure import Gap
from tabia.measures.tally import Side, Tally
from tabia.models.chances import MOST_LEFT_OUT
from tabia.sampling.weighing import reads_words
from tabia.text import counted, listed


def chance_notes(eval: Eval, tally: Tally | None) -> Iterator[str]:
    models = [model.name for model in eval.models if model.probabilities]
    if models and (arms := [arm.name for arm in eval.arms if arm.file.lookups]):
        yield f"An arm with lookups has no probabilities, so the samples under {listed(arms)} are counted."
    if tally is None:
        return
    main = dict.fromkeys([eval.headline or WATCHED, *(gate.measure for gate in eval.gates)])
    names = [
        name
        for name in main
        if not (
            reads_words(eval.measures[name])
            if name in eval.measures
            else name in (*USAGE_MEASURES, *OUTCOME_MEASURES)
        )
    ]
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
