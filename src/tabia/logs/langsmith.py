"""LangSmith's runs: by themselves, with their `child_runs`, or as pages of the API. An `llm` run is a decision."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from tabia.data import Data
from tabia.logs import Decision
from tabia.logs.dialects import read_prompt, read_response
from tabia.logs.dialects.exchange import decoded, mapping, objects, shape
from tabia.logs.files import Logged, json_values, located
from tabia.logs.formats import advice_for
from tabia.logs.spans import Span, decisions_of, of_unknown_kind, seconds

_OTHER_TYPES = ("chain", "tool", "retriever", "embedding", "prompt", "parser")
_SESSION_KEYS = ("thread_id", "session_id", "conversation_id")
"""In a run's metadata. The `session_id` beside that is the project."""


class _Run(Logged):
    id: str
    run_type: str
    start_time: datetime
    end_time: datetime | None = None
    trace_id: str | None = None
    parent_run_id: str | None = None
    name: str | None = None
    inputs: Any = None
    outputs: Any = None
    extra: Any = None
    error: Any = None
    total_cost: float | None = None


def _span(run: _Run, place: str) -> Span:
    start, end = seconds(run.start_time), seconds(run.end_time or run.start_time)
    span = Span(place, run.trace_id or run.id, run.id, run.parent_run_id, run.name or "", start, end, {})
    if run.run_type != "llm":
        return span if run.run_type in _OTHER_TYPES else of_unknown_kind(span, run.run_type)
    extra, inputs, outputs = (mapping(decoded(part)) for part in (run.extra, run.inputs, run.outputs))
    metadata = mapping(extra.get("metadata"))
    request = {"model": metadata.get("ls_model_name")} | mapping(extra.get("invocation_params")) | inputs
    # What a traced function returns is put under a key, unless it is an object.
    wrapped = next(
        (key for key in ("output", "outputs", "message", "messages") if outputs.keys() == {key}), None
    )
    response = read_response(outputs[wrapped] if wrapped else outputs, traced=True)
    return replace(
        span,
        is_model_call=True,
        prompt=read_prompt(request) if inputs else None,
        response=replace(response, cost_usd=run.total_cost or None) if any(outputs.values()) else None,
        failed=bool(run.error) or not (outputs or run.end_time),
        session=next(filter(None, map(metadata.get, _SESSION_KEYS)), None),
    )


def _runs(record: object) -> Iterator[Data]:
    fields = mapping(record)
    if "run_type" in fields:
        yield fields
    elif "runs" not in fields:
        raise ValueError(f"a run has a 'run_type', but this is {shape(record)}")
    for inner in objects(fields.get("child_runs") or fields.get("runs"), "runs"):
        yield from _runs(inner)


def _spans(path: Path) -> Iterator[Span]:
    for _, place, record in json_values(path):
        with located(place, advice_for(record, "langsmith")):
            runs = list(_runs(record))
        for run in runs:
            with located(at := f"{place}: run {run.get('id')}"):
                span = _span(_Run.model_validate(run), at)
            yield span


def read(path: Path) -> Iterator[Decision]:
    return decisions_of(_spans(path), path)
