"""Langfuse's exports: traces with their observations, or observations by themselves. A generation is a decision."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from tabia.data import Data
from tabia.logs import Decision
from tabia.logs.dialects import read_prompt, read_response
from tabia.logs.dialects.attributes import exchange_of, is_model_call, parameters
from tabia.logs.dialects.exchange import Prompt, decoded, mapping, objects, shape
from tabia.logs.files import Exported, csv_rows, json_values, located
from tabia.logs.formats import advice_for, format_by_first_line
from tabia.logs.spans import Span, decisions_of, of_unknown_kind, seconds

_TYPES = (
    "GENERATION",
    "SPAN",
    "EVENT",
    "AGENT",
    "TOOL",
    "CHAIN",
    "RETRIEVER",
    "EVALUATOR",
    "EMBEDDING",
    "GUARDRAIL",
)
_NO_SETTINGS = ("finishReason", "maxSteps", "mode")
"""Langfuse lists them among a model's parameters."""


class _Observation(Exported):
    id: str
    trace_id: str
    type: str
    start_time: datetime
    end_time: datetime | None = None
    parent_observation_id: str | None = None
    name: str | None = None
    session_id: str | None = None
    level: str | None = None
    model: str | None = None
    provided_model_name: str | None = None
    model_parameters: Any = None
    input: Any = None
    output: Any = None
    metadata: Any = None
    total_cost: float | None = None


def _is_a_definition(message: Any) -> bool:
    """LangChain's callback lists the tools among the messages."""
    message = mapping(message)
    return message.get("role") == "tool" and isinstance(message.get("content"), dict) and len(message) == 2


def _prompt(given: _Observation) -> Prompt:
    asked = decoded(given.input)
    if isinstance(asked, list):
        asked = {
            "messages": [message for message in asked if not _is_a_definition(message)],
            "tools": [message["content"] for message in asked if _is_a_definition(message)],
        }
    prompt, settings = read_prompt(asked), parameters(given.model_parameters)
    return replace(
        prompt,
        tools=prompt.tools or settings.get("tools"),
        model=prompt.model or given.model or given.provided_model_name,
        rest={key: value for key, value in settings.items() if key not in _NO_SETTINGS} | prompt.rest,
    )


def _span(given: _Observation, place: str, session: str | None) -> Span:
    start, end = seconds(given.start_time), seconds(given.end_time or given.start_time)
    attributes = mapping(decoded(mapping(decoded(given.metadata)).get("attributes")))
    span = Span(
        place, given.trace_id, given.id, given.parent_observation_id, given.name or "", start, end, attributes
    )
    if given.type.upper() not in _TYPES:
        return of_unknown_kind(span, given.type)
    of_vercel = "ai.operationId" in attributes
    if given.type.upper() != "GENERATION" or (of_vercel and not is_model_call(attributes)):
        return span
    response = read_response(given.output, traced=True) if decoded(given.output) else None
    if "ai.response.toolCalls" in attributes:  # of which the output may have only the words
        words = response and (response.message or {}).get("content")
        _, response = exchange_of({"ai.response.text": words} | attributes)
    return replace(
        span,
        is_model_call=True,
        prompt=_prompt(given) if decoded(given.input) else None,
        response=response and replace(response, cost_usd=given.total_cost or None),
        failed=given.level == "ERROR" or not (response or given.end_time),
        session=given.session_id or session,
    )


def _observations(record: object) -> Iterator[tuple[Data, str | None]]:
    """Each with the session of its trace."""
    fields = mapping(record)
    if isinstance(fields.get("data"), list):  # a page of the API
        for item in fields["data"]:
            yield from _observations(item)
    elif fields.keys() & {"startTime", "start_time"} and "run_type" not in fields:
        yield fields, None
    elif "observations" in fields or "observations" in mapping(fields.get("trace")):
        trace = mapping(fields.get("trace")) or fields
        listed = fields.get("observations") or trace.get("observations")
        for observation in objects(listed, "a trace's observations"):
            yield observation, trace.get("sessionId")
    else:
        raise ValueError(
            f"this is neither a trace with its observations nor an observation, but {shape(record)}"
        )


def _records(path: Path) -> Iterator[tuple[str, Any]]:
    if format_by_first_line(path) != "langfuse":
        yield from ((place, record) for _, place, record in json_values(path))
        return
    rows = csv_rows(path)
    _, header = next(rows)
    for line, row in rows:
        # Some releases write every cell as JSON.
        cells = (decoded(cell) if cell.startswith('"') else cell for cell in row)
        filled = {key: cell for key, cell in zip(header, cells, strict=True) if cell not in ("", "null")}
        yield f"{path}:{line}", filled


def _spans(path: Path) -> Iterator[Span]:
    for place, record in _records(path):
        with located(place, advice_for(record, "langfuse")):
            observations = list(_observations(record))
        for observation, session in observations:
            with located(at := f"{place}: observation {observation.get('id')}"):
                span = _span(_Observation.model_validate(observation), at, session)
            yield span


def read(path: Path) -> Iterator[Decision]:
    return decisions_of(_spans(path), path)
