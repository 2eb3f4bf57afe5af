"""Which models an eval runs, and which judge answers each `ask` measure, with the settings that they are sent."""

from collections.abc import Sequence
from pathlib import Path

from tabia.data import Data, canonical_json
from tabia.errors import TabiaError, guess, suggest
from tabia.files.documents import Document
from tabia.files.eval_file import MEAN, EvalFile, MeasureEntry
from tabia.models.backends import backend_of
from tabia.models.protocol import ModelSpec

MAX_TOKENS = 1024
"""Of a judge that sets no limit, so that a budget can hold."""


def settled_model(model: ModelSpec, sampling: Data, folder: Path) -> ModelSpec:
    """The model with the sampling settings that it is sent, and its folder, if it is one, in full."""
    merged = {key: value for key, value in (sampling | model.sampling).items() if value is not None}
    return model.model_copy(update={"model": backend_of(model).route_from(folder), "sampling": merged})


def _distinct(models: Sequence[ModelSpec]) -> None:
    """Refuses a last model that repeats an earlier one, whose samples the mean would count twice."""

    def drawn_from(model: ModelSpec) -> str:
        return canonical_json([model.model, model.api_base, model.sampling, model.probabilities])

    *earlier, last = models
    if last.name == MEAN:
        raise ValueError(f"{MEAN!r} stands for the mean over models; give this one another name")
    for other in earlier:
        if other.name == last.name:
            raise ValueError(f"two models are called {last.name!r}; give each its own 'name'")
        if drawn_from(other) == drawn_from(last):
            raise ValueError(
                f"{other.name!r} and {last.name!r} are the same route with the same sampling; keep one"
            )


def models_of(
    document: Document, file: EvalFile, folder: Path, names: Sequence[str]
) -> tuple[ModelSpec, ...]:
    listed: list[ModelSpec] = []
    for index, model in enumerate(file.models):
        listed.append(settled_model(model, file.sampling, folder))
        with document.at("models", index):
            _distinct(listed)
    chosen: list[ModelSpec] = []
    for name in dict.fromkeys(names):
        found = [model for model in listed if model.name == name] or [m for m in listed if m.model == name]
        try:
            if not found and "/" not in name and (hint := guess(name, [m.name for m in listed])):
                raise ValueError(
                    f"the eval has no model {name!r}; {hint} (write another route as provider/{name})"
                )
            chosen.append(
                found[0] if found else settled_model(ModelSpec(name=name, model=name), file.sampling, Path())
            )
            _distinct(chosen)
        except ValueError as error:
            raise TabiaError(f"--model: {error}") from None
    return tuple(chosen or listed)


def judges_of(document: Document, file: EvalFile, folder: Path) -> dict[str, ModelSpec]:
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
    return {name: settled_model(judge, {}, folder) for name, judge in chosen.items()}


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
