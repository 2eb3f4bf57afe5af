"""From the spans of traces to decisions: one for each model call, however many layers traced it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import combinations
from pathlib import Path

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.logs import Decision
from tabia.logs.calls import History, as_decision
from tabia.logs.dialects import with_system
from tabia.logs.dialects.attributes import completed, finish_reason_of, system_of
from tabia.logs.dialects.exchange import Prompt, Response
from tabia.logs.dialects.settings import echoed
from tabia.logs.files import located
from tabia.models.protocol import Ending, Reply, ending_of, message_text
from tabia.replies.message import take_apart
from tabia.replies.reading import logged_actions
from tabia.text import quoted

_NOT_CAPTURED = (
    "traced without their {} (turn on the capture of content, as with "
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY)"
)


def seconds(time: datetime) -> float:
    """Since 1970. A time with no zone is in UTC."""
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


@dataclass(frozen=True, eq=False)
class Span:
    place: str
    trace: str
    id: str
    parent: str | None
    name: str
    start: float
    end: float
    """Both in seconds since 1970."""
    attributes: Data
    is_model_call: bool = False
    prompt: Prompt | None = None
    response: Response | None = None
    failed: bool = False
    session: str | None = None

    @cached_property
    def asked(self) -> list[str]:
        return [message_text(message).strip() for message in self.prompt.messages] if self.prompt else []

    @cached_property
    def answered(self) -> object:
        """Equal for two spellings of one reply."""
        reply = Reply((self.response and self.response.message) or {})
        return take_apart(reply).answer.strip(), logged_actions(reply, [])[0]


def of_unknown_kind(span: Span, kind: str) -> Span:
    """It may be a model call, so it is counted."""
    return replace(
        span, is_model_call=True, prompt=Prompt([], left_out=f"of the unknown type {quoted(kind, 40)}")
    )


class _Trace:
    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = {span.id: span for span in spans}
        self._above = {id: self._ancestors(span) for id, span in self.spans.items() if span.is_model_call}

    def _ancestors(self, span: Span) -> set[str]:
        found: set[str] = set()
        while span.parent in self.spans and span.parent not in found:
            span = self.spans[span.parent]
            found.add(span.id)
        return found

    def _are_one_call(self, outer: Span, inner: Span) -> bool:
        """A call may also lie inside another because a tool made it, and beside another because both ran at once."""
        if outer.id in self._above[inner.id]:
            bare = not (outer.asked and inner.asked)
            return bare or outer.asked == inner.asked or outer.answered == inner.answered
        at_once = outer.name != inner.name and outer.start <= inner.start and inner.end <= outer.end
        return at_once and outer.answered == inner.answered and outer.asked[-1:] == inner.asked[-1:]

    def calls(self) -> Iterator[Span]:
        """Of several layers, the innermost that has the whole call, since it is nearest to what was sent."""
        spans = sorted(
            (self.spans[id] for id in self._above),
            key=lambda one: (one.start, len(self._above[one.id]), -one.end),
        )
        kept = {span.id: span for span in spans}
        for outer, inner in combinations(spans, 2):
            if not self._are_one_call(outer, inner):
                continue
            has_less = not inner.asked or not (inner.response or inner.failed)
            stays, goes = (outer, inner) if has_less and outer.asked else (inner, outer)
            kept.pop(goes.id, None)
            if stays.id in kept and goes.prompt:
                kept[stays.id] = _with_rest_of(goes, kept[stays.id])
        return iter(kept.values())


def _with_rest_of(other: Span, span: Span) -> Span:
    """With the tools and settings that only the other layer has."""
    if not (span.prompt and other.prompt):
        return span
    own, more = completed(span.prompt, span.attributes), completed(other.prompt, other.attributes)
    rest = more.rest | {key: value for key, value in own.rest.items() if value is not None}
    return replace(span, prompt=replace(span.prompt, tools=own.tools or more.tools, rest=rest))


def _exchange(span: Span, parent: Span | None, history: History) -> tuple[Prompt, Response]:
    attributes = span.attributes
    response = span.response or Response(left_out="" if span.failed else _NOT_CAPTURED.format("reply"))
    if span.prompt is None:
        return Prompt([], left_out=_NOT_CAPTURED.format("messages")), response
    # An agent's instructions may stand only on its own span.
    instructions = system_of(attributes) or (system_of(parent.attributes) if parent else [])
    response = replace(
        response,
        id=response.id or attributes.get("gen_ai.response.id"),
        finish_reason="error" if span.failed else response.finish_reason or finish_reason_of(attributes),
        echo=with_system(response.echo, instructions),
    )
    ends_in_a_call = ending_of(response.finish_reason) is Ending.CALL
    if span.failed:
        response = replace(response, left_out="")
    elif ends_in_a_call and not take_apart(Reply(response.message or {})).calls:
        response = replace(response, left_out=response.left_out or "with a tool call that the trace lacks")
    prompt, conversation = completed(span.prompt, attributes), attributes.get("gen_ai.conversation.id")
    rest = echoed(response.echo.rest) | prompt.rest
    if parent and (schema := parent.attributes.get("ai.schema")):  # Vercel's generateObject
        rest["response_format"] = {"schema": schema, "name": parent.attributes.get("ai.schema.name")}
    if conversation in history or str(conversation).startswith("resp_"):
        rest["previous_response_id"] = conversation
    prompt = replace(prompt, rest=rest)
    return history.complete(prompt, response), response


def decisions_of(spans: Iterable[Span], path: Path) -> Iterator[Decision]:
    """In the order in which the calls began. A match is a session, or else a trace."""
    by_trace = defaultdict(list)
    for span in spans:
        by_trace[span.trace].append(span)
    traces = {id: _Trace(found) for id, found in by_trace.items()}
    calls = sorted((call for trace in traces.values() for call in trace.calls()), key=lambda call: call.start)
    if traces and not calls:
        raise TabiaError(
            f"{path}: none of its spans is a model call, by the GenAI or OpenInference conventions"
        )
    history, turns = History(), Counter[str]()
    for span in calls:
        with located(span.place):
            prompt, response = _exchange(span, traces[span.trace].spans.get(span.parent or ""), history)
            session = span.session or span.attributes.get("session.id")
            continues = prompt.rest.get("previous_response_id")
            conversation = None if continues else span.attributes.get("gen_ai.conversation.id")
            match = str(session or conversation or span.trace)
            turns[match] += 1
            time = datetime.fromtimestamp(span.start, UTC).isoformat(timespec="milliseconds")
            keys = {"match": match, "turn": turns[match], "time": time, "source": {"span": span.id}}
            keys["provider"] = span.attributes.get("gen_ai.provider.name")
            decision = as_decision(prompt, response, path.name, None, keys)
        yield decision
