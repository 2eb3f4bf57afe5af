"""The cause of each changed decision: the fewest edits without which the arm decides as the baseline does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from tabia.errors import TabiaError
from tabia.explain.edits.hunks import Hunks
from tabia.explain.inquiry import at_stage
from tabia.explain.words.explainer import OUT_OF_BUDGET, narrowed
from tabia.explain.words.telling import in_brief
from tabia.files.arms import Arm
from tabia.files.positions import Position
from tabia.gates.same import Sameness
from tabia.measures.sample import Made
from tabia.stats.factorial import Mix
from tabia.stats.flips import Ask, Flip, side_by_side
from tabia.study.study import Study

NO_FEW = "no few edits: undoing one, two or three was not shown to bring it back"


class Undoing:
    """Samples the arm with any mix of its edits undone."""

    def __init__(self, study: Study, hunks: Hunks, model: str) -> None:
        self._study, self._hunks, self._model = study, hunks, model
        self._arms: dict[tuple[Mix, bool], Arm] = {}

    def _arm(self, undone: Mix, fresh: bool) -> Arm:
        if (undone, fresh) not in self._arms:
            arm = self._hunks.between(self._hunks.everything - undone, f"mix {len(self._arms)}")
            self._arms[undone, fresh] = at_stage(arm, "decisions", "confirm") if fresh else arm
        return self._arms[undone, fresh]

    def made(self, asks: Sequence[tuple[Position, Ask]]) -> list[list[Made]]:
        study, wanted, cells = self._study, {}, []
        for position, ask in asks:
            scope = narrowed(study.eval, self._model, [position])
            [cell] = study.cells(replace(scope, arms=(self._arm(ask.mix, ask.fresh),)))
            wanted[cell] = ask.samples
            cells.append(cell)
        study.sample(wanted, measure="")
        if study.session.out_of_budget:
            raise TabiaError(OUT_OF_BUDGET)
        return [study.made(cell, ask.samples) for cell, (_, ask) in zip(cells, asks, strict=True)]


def with_causes(study: Study, found: Sameness) -> Sameness:
    """What stops the search is told in place of a cause, so that it never costs a run its report."""
    if not (found.changed and found.row.baseline and found.row.baseline_model in (None, found.row.model)):
        return found
    try:
        causes = _causes(study, found, found.row.baseline)
    except TabiaError as error:
        causes = dict.fromkeys(found.symptoms, f"edits that were not traced, since {error}")
    return replace(found, changed=[replace(row, cause=causes[row.position]) for row in found.changed])


def _causes(study: Study, found: Sameness, baseline: str) -> dict[str, str]:
    eval, symptoms = study.eval, found.symptoms
    model = next(one for one in eval.models if one.name == found.row.model)
    hunks = Hunks(eval.arm(baseline), eval.arm(found.row.arm), eval.suite.positions, model)
    by_id, undoing = {one.id: one for one in eval.suite.positions}, Undoing(study, hunks, model.name)
    # A change that shows only now and then is traced at all its positions as one.
    pooled = defaultdict(list)
    for row in found.changed:
        pooled[row.position if row.kind == "changed" else (row.kind, row.after)].append(row.position)
    subjects = list(pooled.values())

    def draw(asks: Sequence[Ask]) -> list[list[bool]]:
        made = iter(undoing.made([(by_id[id], ask) for ask in asks for id in subjects[ask.position]]))
        return [
            [one for id in subjects[ask.position] for one in symptoms[id].shown_by(next(made))]
            for ask in asks
        ]

    flips = [
        Flip(number, bool, fmean(symptoms[id].after for id in ids), fmean(symptoms[id].before for id in ids))
        for number, ids in enumerate(subjects)
    ]
    guilty = side_by_side([flip.cause(sorted(hunks.everything)) for flip in flips], draw)
    told = {mix: " and ".join(map(in_brief, hunks.quoted(mix)[:3])) or NO_FEW for mix in guilty}
    return {id: told[mix] for ids, mix in zip(subjects, guilty, strict=True) for id in ids}
