"""Inspect's evaluation logs. Each model call of a sample's solver is a decision; those of its scorers are not."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field

from tabia.data import Data
from tabia.logs import Decision
from tabia.logs.calls import as_decision
from tabia.logs.dialects import unread
from tabia.logs.dialects.exchange import (
    Prompt,
    Response,
    chat_messages,
    common_part,
    image_part,
    mapping,
    objects,
    shape,
    text_part,
    tool_call,
    tool_result,
    typed_parts,
)
from tabia.logs.files import Logged, decode_json, is_archive, json_values, located, members
from tabia.logs.formats import advice_for

_ATTACHMENT = "attachment://"


class _Sample(Logged):
    id: str
    epoch: int = 1
    target: Any = None
    metadata: Data | None = None
    scores: dict[str, Data] | None = None
    events: list[Data] = Field(default_factory=list)
    attachments: dict[str, str] = Field(default_factory=dict)
    events_data: Data | None = None
    message_pool: list[Data] | None = None
    """Where earlier releases kept `events_data.messages`."""


class _ModelEvent(Logged):
    model: str
    timestamp: str | None = None
    input: list[Data] = Field(default_factory=list)
    input_refs: list[tuple[int, int]] | None = None
    """Ranges of the sample's pool of messages, in place of `input`."""
    tools: list[Data] = Field(default_factory=list)
    tool_choice: Any = None
    config: Data = Field(default_factory=dict)
    output: Data
    error: Any = None


def _attached(value: Any, attachments: dict[str, str]) -> Any:
    """With each long text in its place: the log keeps it once, and refers to it."""
    if isinstance(value, dict):
        return {key: _attached(inner, attachments) for key, inner in value.items()}
    if isinstance(value, list):
        return [_attached(inner, attachments) for inner in value]
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        if (key := value.removeprefix(_ATTACHMENT)) not in attachments:
            raise ValueError(f"the sample lacks the attachment {key}")
        return attachments[key]
    return value


def _message(given: Data) -> Data:
    parts = [
        image_part(part.get("image")) if part.get("type") == "image" else common_part(part)
        for part in typed_parts(given.get("content"))
    ]
    if given.get("role") == "tool":
        error = mapping(given.get("error"))
        return tool_result(
            given.get("tool_call_id"), [text_part(f"Error: {error.get('message')}")] if error else parts
        )
    calls = [
        # Arguments that Inspect could not parse are logged as none, which would read as a sound call.
        tool_call(call.get("id"), call.get("function"), call.get("parse_error") or call.get("arguments"))
        for call in objects(given.get("tool_calls"), "tool_calls")
    ]
    return chat_messages(given.get("role"), parts + calls)[0]


def _exchange(event: _ModelEvent, sample: _Sample) -> tuple[Prompt, Response]:
    pool = sample.message_pool or objects(mapping(sample.events_data).get("messages"), "events_data.messages")
    if any(end > len(pool) for _, end in event.input_refs or []):
        raise ValueError("a model call refers to messages that the sample lacks")
    asked = event.input or [message for start, end in event.input_refs or [] for message in pool[start:end]]
    tools = [{key: tool.get(key) for key in ("name", "description", "parameters")} for tool in event.tools]
    choices = objects(event.output.get("choices"), "choices")
    asked, tools, choices = _attached([asked, tools, choices], sample.attachments)
    rest = event.config | {"system_message": None, "tool_choice": event.tool_choice if tools else None}
    prompt = Prompt(list(map(_message, asked)), tools, event.model, rest)
    if event.error or not choices:
        return prompt, Response()
    cost = mapping(event.output.get("usage")).get("total_cost")
    message = _message(mapping(choices[0].get("message")))
    return prompt, Response([message], choices[0].get("stop_reason"), time=event.timestamp, cost_usd=cost)


def _decisions(sample: _Sample, file: str) -> Iterator[Decision]:
    scores = {name: score.get("value") for name, score in (sample.scores or {}).items()}
    hidden = {"target": sample.target, "metadata": sample.metadata, "scores": scores}
    keys = {"match": f"{sample.id}-epoch-{sample.epoch}", "hidden": {k: v for k, v in hidden.items() if v}}
    turn = 0
    for event in sample.events:
        if event.get("event") in ("span_begin", "step") and event.get("type") in ("scorers", "scorer"):
            return
        if event.get("event") == "model":
            turn += 1
            try:
                prompt, response = _exchange(_ModelEvent.model_validate(event), sample)
            except ValueError as error:
                prompt, response = Prompt([], left_out=unread(error)), Response()
            yield as_decision(prompt, response, file, None, keys | {"turn": turn})


def _archived(path: Path) -> Iterator[Any]:
    """A sample that was run again is in the archive twice, and the later one counts."""
    advice = "if the log is sound, give it as JSON: `inspect log convert --to json`"
    for name, content in members(path, "samples/", ".json", advice):
        with located(f"{path}: {name}"):
            sample = decode_json(content.decode())
        yield sample


def _listed(path: Path) -> Iterator[Any]:
    for _, place, log in json_values(path):
        with located(place, advice_for(log, "inspect")):
            if "eval" not in mapping(log):
                raise ValueError(f"Inspect's log has 'eval' and 'samples', but this is {shape(log)}")
            samples = objects(log.get("samples"), "samples")
        yield from samples


def read(path: Path) -> Iterator[Decision]:
    for sample in _archived(path) if is_archive(path) else _listed(path):
        with located(f"{path}: sample {mapping(sample).get('id')}"):
            decisions = list(_decisions(_Sample.model_validate(sample), path.name))
        yield from decisions
