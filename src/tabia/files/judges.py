"""Which of an eval's judges answers each `ask` measure, and with what settings."""

from tabia.errors import suggest
from tabia.files.documents import Document
from tabia.files.eval_file import EvalFile, MeasureEntry
from tabia.models.protocol import ModelSpec

MAX_TOKENS = 1024
"""Of a judge that sets no limit, so that a budget can hold."""


def judges_of(document: Document, file: EvalFile) -> dict[str, ModelSpec]:
    """By the measure's name."""
    judges: dict[str, ModelSpec] = {}
    for index, judge in enumerate(file.judges):
        with document.at("judges", index):
            if judges.setdefault(judge.name, judge) is not judge:
                raise ValueError(f"two judges are called {judge.name!r}; give each its own 'name'")
    chosen = {}
    for name, measure in file.measures.items():
        if measure.ask:
            with document.at("measures", name):
                chosen[name] = _as_judge(_judge_of(measure, judges))
                _check_table(measure, file)
    return chosen


def _judge_of(measure: MeasureEntry, judges: dict[str, ModelSpec]) -> ModelSpec:
    if not judges:
        raise ValueError("'ask' needs a judge; list one under 'judges', as a model is under 'models'")
    if measure.judge is None and len(judges) > 1:
        raise ValueError(f"say which 'judge' answers it: {' or '.join(judges)}")
    name = measure.judge or next(iter(judges))
    if name not in judges:
        raise ValueError(f"there is no judge {name!r} under 'judges'; {suggest(name, judges)}")
    return judges[name]


def _as_judge(model: ModelSpec) -> ModelSpec:
    """One model may both play and judge. Under a name of its own, the judge's calls are counted apart."""
    limit = {} if "max_completion_tokens" in model.sampling else {"max_tokens": MAX_TOKENS}
    return model.model_copy(update={"name": f"{model.name} (judge)", "sampling": limit | model.sampling})


def _check_table(measure: MeasureEntry, file: EvalFile) -> None:
    for name, other in file.measures.items():
        if measure.checked and other.checked == measure.checked and other.ask != measure.ask:
            raise ValueError(f"{name} asks another question, and has the same 'checked'; give each its own")
