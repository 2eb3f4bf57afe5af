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
from tabia.logs.decisions import of_an_agent
from tabia.logs.dialects import with_system
from tabia.logs.dialects.attributes import completed, finish_reason_of, system_of
from tabia.logs.dialects.exchange import Prompt, Response
from tabia.logs.files import located
from tabia.models.protocol import Reply, message_text
from tabia.replies.message import take_apart
from tabia.replies.reading import logged_actions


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
            bare = not (outer.prompt and inner.prompt)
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
            has_less = not inner.prompt or not (inner.response or inner.failed)
            stays, goes = (outer, inner) if has_less and outer.prompt else (inner, outer)
            kept.pop(goes.id, None)
            if stays.id in kept and goes.prompt:
                kept[stays.id] = _with_tools_of(goes, kept[stays.id])
        return iter(kept.values())


def _with_tools_of(other: Span, span: Span) -> Span:
    with located(other.place):
        tools = other.prompt and completed(other.prompt, other.attributes).tools
    if not span.prompt or completed(span.prompt, span.attributes).tools or not tools:
        return span
    return replace(span, prompt=replace(span.prompt, tools=tools))


def _exchange(span: Span, parent: Span | None, history: History) -> tuple[Prompt, Response]:
    if span.prompt is None or (span.response is None and not span.failed):
        raise ValueError(
            f"this model call was traced without its {'reply' if span.prompt else 'messages'}; turn on the "
            "capture of content, as with OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY"
        )
    attributes, response = span.attributes, span.response or Response(None)
    # An agent's instructions may stand only on its own span.
    instructions = system_of(attributes) or (system_of(parent.attributes) if parent else [])
    response = replace(
        response,
        id=response.id or attributes.get("gen_ai.response.id"),
        finish_reason="error" if span.failed else response.finish_reason or finish_reason_of(attributes),
        echo=with_system(response.echo, instructions),
    )
    prompt, conversation = completed(span.prompt, attributes), attributes.get("gen_ai.conversation.id")
    if conversation in history or str(conversation).startswith("resp_"):
        prompt = replace(prompt, continues=conversation)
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
            conversation = None if prompt.continues else span.attributes.get("gen_ai.conversation.id")
            match = str(session or conversation or span.trace)
            turns[match] += 1
            time = datetime.fromtimestamp(span.start, UTC).isoformat(timespec="milliseconds")
            keys = {"match": match, "turn": turns[match], "time": time, "source": {"span": span.id}}
            decision = as_decision(prompt, response, path.name, None, keys)
        yield of_an_agent(decision)
