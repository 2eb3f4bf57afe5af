"""What `ablate` and `hunt` share: where they write, which ledger they use, and the first keys of their reports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from tabia.data import Data, digest
from tabia.errors import TabiaError, suggest
from tabia.files.arms import Arm, restated
from tabia.files.evals import Eval
from tabia.measures.measure import Measure, Scale, measures_of
from tabia.measures.tally import Side, Tally
from tabia.results.result import Provenance, Result, unsaved
from tabia.results.writer import claim
from tabia.sampling.ledger import Ledger
from tabia.stats.factorial import MixSums
from tabia.stats.intervals import Estimate
from tabia.study.study import Study


@dataclass(frozen=True, kw_only=True)
class Inquiry(Result):
    broken: bool = field(init=False)
    """The budget ran out, or too many calls failed."""
    measure: str
    scale: Scale
    ledger: str
    calls: int = field()
    spent_usd: float = field()
    named_as: str = unsaved("")
    """What sentences call the measure: for `watched`, its action."""

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "broken", self.verdict == "broken")


def about(study: Study, measure: Measure, faults: Sequence[str]) -> Data:
    """The fields that every inquiry takes from its study."""
    return {
        "verdict": "broken" if faults else "pass",
        "faults": tuple(faults),
        "provenance": Provenance.of(study.eval),
        "measure": measure.name,
        "named_as": measure.named_as,
        "scale": measure.scale,
        "ledger": str(study.ledger.path),
        "calls": study.session.calls,
        "spent_usd": study.session.total_usd,
    }


def folder_of(eval: Eval, out: str | Path | None, kind: str) -> Path:
    return claim(eval.folder() / kind if out is None else Path(out), kind)


def study_of(eval: Eval, out: str | Path | None, **options: Any) -> Study:
    """On the ledger that `tabia run` filled."""
    return Study(eval, Ledger.of(eval, eval.filled_ledger_path(out)), **options)


def in_figures(change: Estimate, scale: Scale) -> str:
    """`+2.5 points (−10.8 to +15.7)`."""
    judge = ", by an unchecked judge" if change.judge == "unchecked" else ""
    return f"{scale.change(change.value)} ({scale.span(change.suite_ci, signed=True)}{judge})"


def find_measure(eval: Eval, name: str) -> Measure:
    measures = measures_of(eval)
    if name not in measures:
        raise TabiaError(f"--measure: there is no measure {name!r}; {suggest(name, measures)}")
    return measures[name]


def evidence_of(tally: Tally, models: Sequence[str], label: str | None, measure: str) -> MixSums:
    """Under each of the tally's arms."""
    sides = [Side(tuple(models), arm, label) for arm in tally.arms]
    shared = np.array([[tally.shared(other, side, measure) for other in sides] for side in sides])
    return MixSums([tally.sums(side, measure) for side in sides], shared.argmax(axis=1))


def at_stage(arm: Arm, command: str, stage: str, *apart_by: object) -> Arm:
    """With a replicate of its own, so that no sample which chose something is used to measure it."""
    replicate = int(digest([command, stage, arm.file.replicate, *apart_by])[:8], 16)
    return replace(restated(arm, replicate=replicate), name=f"{arm.name} {stage}")


def file_stem(arm: str) -> str:
    return re.sub(r"[^\w.+&-]+", "_", arm.replace(" & ", "&"))[:80]
