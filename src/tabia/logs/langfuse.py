"""Langfuse's exports: traces with their observations, or observations by themselves. A generation is a decision."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tabia.data import Data
from tabia.logs import Decision
from tabia.logs.dialects import read_prompt, read_response
from tabia.logs.dialects.exchange import Prompt, Response, mapping, objects, shape, tool_call
from tabia.logs.files import Exported, advice_for, decode_json, json_values, located
from tabia.logs.spans import Span, decisions_of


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
    input: Any = None
    output: Any = None
    metadata: Any = None
    total_cost: float | None = None


def _decoded(value: Any) -> Any:
    """An export may hold a list or an object as JSON text. Other text is the model's or the user's own."""
    if isinstance(value, str):
        with suppress(ValueError):
            if isinstance(decoded := decode_json(value), list | dict | str):
                return decoded
    return value


def _from_langchain(message: Any) -> Any:
    """Its callback keeps the provider's own calls under `additional_kwargs`, and lists them again as `args`."""
    if not isinstance(message, dict) or not (message.get("additional_kwargs") or message.get("tool_calls")):
        return message
    extra = mapping(message.get("additional_kwargs"))
    calls = [
        tool_call(call.get("id"), call.get("name"), call["args"]) if "args" in call else call
        for call in objects(extra.get("tool_calls") or message.get("tool_calls"), "tool_calls")
    ]
    found = {"tool_calls": calls or None, "refusal": extra.get("refusal")}
    if not calls:
        found["function_call"] = extra.get("function_call")
    kept = {
        key: value for key, value in message.items() if key not in ("additional_kwargs", "invalid_tool_calls")
    }
    return kept | {key: value for key, value in found.items() if value}


def _is_a_definition(message: Any) -> bool:
    """LangChain's callback lists the tools among the messages."""
    message = mapping(message)
    return message.get("role") == "tool" and isinstance(message.get("content"), dict) and len(message) == 2


def _prompt(given: Any) -> Prompt:
    if isinstance(given, list):
        given = {
            "messages": [_from_langchain(message) for message in given if not _is_a_definition(message)],
            "tools": [message["content"] for message in given if _is_a_definition(message)],
        }
    return read_prompt(given)


def _seconds(time: datetime) -> float:
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _span(given: _Observation, place: str, session: str | None) -> Span:
    start, end = _seconds(given.start_time), _seconds(given.end_time or given.start_time)
    attributes = mapping(_decoded(mapping(_decoded(given.metadata)).get("attributes")))
    span = Span(
        place, given.trace_id, given.id, given.parent_observation_id, given.name or "", start, end, attributes
    )
    if given.type.upper() != "GENERATION":
        return span
    asked, answered = _decoded(given.input), _decoded(given.output)
    prompt: Prompt | None = _prompt(asked) if asked else None
    response: Response | None = read_response(_from_langchain(answered)) if answered else None
    return replace(
        span,
        is_model_call=True,
        prompt=prompt and replace(prompt, model=prompt.model or given.model or given.provided_model_name),
        response=response and replace(response, cost_usd=given.total_cost or None),
        failed=given.level == "ERROR" or not (answered or given.end_time),
        session=given.session_id or session,
    )


def _observations(record: object) -> Iterator[tuple[Data, str | None]]:
    """Each with the session of its trace."""
    fields = mapping(record)
    if isinstance(fields.get("data"), list):  # a page of the API
        for item in fields["data"]:
            yield from _observations(item)
    elif fields.keys() & {"startTime", "start_time"}:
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


def _spans(path: Path) -> Iterator[Span]:
    for _, place, record in json_values(path):
        with located(place, advice_for(record, "langfuse")):
            observations = list(_observations(record))
        for observation, session in observations:
            with located(at := f"{place}: observation {observation.get('id')}"):
                span = _span(_Observation.model_validate(observation), at, session)
            yield span


def read(path: Path) -> Iterator[Decision]:
    return decisions_of(_spans(path), path)
