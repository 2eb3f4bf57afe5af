"""OpenTelemetry traces as OTLP JSON: one export, or one a line, as a collector's file exporter writes them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, Field

from tabia.data import Data
from tabia.logs import Decision
from tabia.logs.dialects.attributes import exchange_of, is_model_call
from tabia.logs.dialects.exchange import Prompt, mapping, objects, shape
from tabia.logs.files import Exported, json_values, located
from tabia.logs.formats import advice_for, format_of
from tabia.logs.spans import Span, decisions_of

_Nanoseconds = Annotated[int, Field(ge=0, lt=2**64)]


class _Event(Exported):
    name: str = ""
    attributes: list[Data] = Field(default_factory=list)


class _Span(_Event):
    trace_id: str
    span_id: str
    parent_span_id: str | None = None
    start_time_unix_nano: _Nanoseconds
    end_time_unix_nano: _Nanoseconds = 0
    events: list[_Event] = Field(default_factory=list)
    status: Data = Field(default_factory=dict)
    dropped_attributes_count: int = 0


class _Scope(Exported):
    spans: list[_Span] = Field(default_factory=list)


class _Resource(Exported):
    scopes: list[_Scope] = Field(
        default_factory=list,
        validation_alias=AliasChoices("scopeSpans", "scope_spans", "instrumentationLibrarySpans"),
    )


class _Export(Exported):
    resources: list[_Resource] = Field(
        validation_alias=AliasChoices("resourceSpans", "resource_spans", "batches")
    )


def _value(tagged: object) -> Any:
    """`{"stringValue": "a"}` is `"a"`."""
    kind, value = next(iter(mapping(tagged).items()), ("", None))
    if kind.startswith("array"):
        return [_value(item) for item in objects(mapping(value).get("values"), "an array")]
    if kind.startswith("kvlist"):
        return _attributes(objects(mapping(value).get("values"), "a list of keys"))
    return int(value) if kind.startswith("int") and isinstance(value, str) else value


def _attributes(pairs: list[Data]) -> Data:
    return {str(pair.get("key")): _value(pair.get("value")) for pair in pairs}


def _span(given: _Span, place: str) -> Span:
    details = [event for event in given.events if event.name == "gen_ai.client.inference.operation.details"]
    attributes = _attributes([pair for holder in (*details, given) for pair in holder.attributes])
    start, end = given.start_time_unix_nano / 1e9, given.end_time_unix_nano / 1e9
    span = Span(
        place, given.trace_id, given.span_id, given.parent_span_id, given.name, start, end, attributes
    )
    if not is_model_call(attributes):
        return span
    prompt, response = exchange_of(attributes)
    if given.dropped_attributes_count:
        cut = "of which the tracer dropped some attributes (raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT)"
        prompt, response = Prompt([], left_out=cut), None
    failed = given.status.get("code") in (2, "STATUS_CODE_ERROR")
    return replace(span, is_model_call=True, prompt=prompt, response=response, failed=failed)


def _spans(path: Path) -> Iterator[Span]:
    for _, place, record in json_values(path):
        with located(place, advice_for(record, "otel")):
            export = mapping(record).get("trace", record)  # as Tempo's API wraps it
            if format_of(export) != "otel":
                raise ValueError(f"OTLP JSON has resourceSpans, but this is {shape(record)}")
            resources = _Export.model_validate(export).resources
        for given in (span for resource in resources for scope in resource.scopes for span in scope.spans):
            with located(at := f"{place}: span {given.span_id}"):
                span = _span(given, at)
            yield span


def read(path: Path) -> Iterator[Decision]:
    return decisions_of(_spans(path), path)
