"""A model call in a span's attributes: as GenAI's messages, its older numbered keys, OpenInference's or Vercel's."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tabia.data import Data
from tabia.logs.dialects import genai, read_prompt, read_response, unread, vercel, with_system
from tabia.logs.dialects.exchange import (
    Prompt,
    Response,
    chat_messages,
    data_part,
    decoded,
    image_part,
    in_one_reply,
    mapping,
    other_part,
    text_part,
    tool_call,
    tool_result,
    with_call_ids,
)
from tabia.logs.dialects.settings import echoed
from tabia.logs.files import decode_json

_ADK_REQUEST, _ADK_RESPONSE = "gcp.vertex.agent.llm_request", "gcp.vertex.agent.llm_response"
_SETTINGS = ("gen_ai.request.", "ai.settings.", "llm.request.")
"""What the keys of settings start with."""
_NO_SETTINGS = ("type", "functions", "mode", "maxSteps", "output")
_MODEL = ("gen_ai.request.model", "llm.model_name", "ai.model.id", "gen_ai.response.model")


def is_model_call(attributes: Data) -> bool:
    """An agent's span may have messages too, but they are those of many calls."""
    if operation := attributes.get("ai.operationId"):
        return str(operation).endswith((".doGenerate", ".doStream"))
    if kind := attributes.get("openinference.span.kind"):
        return bool(kind == "LLM")
    if operation := attributes.get("gen_ai.operation.name", attributes.get("llm.request.type")):
        return operation in ("chat", "generate_content", "text_completion", "completion")
    keys = ("gen_ai.input.messages", "gen_ai.prompt.0.role", "gen_ai.prompt.0.content", _ADK_REQUEST)
    return any(attributes.get(key) not in (None, "{}") for key in keys)


def _json(attributes: Data, key: str) -> Any:
    """An attribute that is JSON text, or the value itself where the exporter could nest it."""
    value = attributes.get(key)
    try:
        return decode_json(value) if isinstance(value, str) and value else value
    except json.JSONDecodeError:
        raise ValueError(
            f"{key} is not valid JSON; a limit on the length of attributes may have cut it"
        ) from None


def _numbered(attributes: Data, prefix: str, inner: str = "", *, gaps: bool = False) -> list[Data]:
    """`prefix.0.inner.key` is the `key` of the first item."""
    items: dict[int, Data] = defaultdict(dict)
    for key, value in attributes.items():
        if key.startswith(f"{prefix}."):
            number, _, rest = key.removeprefix(f"{prefix}.").partition(".")
            if number.isdecimal():
                items[int(number)][rest.removeprefix(inner and f"{inner}.")] = value
    if not gaps and sorted(items) != list(range(len(items))):
        raise ValueError(
            f"some of {prefix}.N are missing; a limit on the number of attributes may have cut them"
        )
    return [items[number] for number in sorted(items)]


def _pieces(message: Data) -> Iterator[Data]:
    parts = _numbered(message, "contents", "message_content")
    repeats_them = any("text" in part for part in parts)
    if message.get("content") is not None and not repeats_them:
        yield data_part(message["content"])
    for part in parts:
        if part.get("type") == "image":
            yield image_part(part.get("image.image.url"))
        elif part.get("type") in ("text", None) and "text" in part:
            yield text_part(part["text"])
        elif part.get("type") != "tool_use":  # a call is also among the tool_calls
            yield other_part(part.get("type"))
    # OpenAI's agents library numbers calls across the messages.
    for call in _numbered(message, "tool_calls", "tool_call", gaps=True):
        name, arguments = (call.get(key, call.get(f"function.{key}")) for key in ("name", "arguments"))
        yield tool_call(call.get("id"), name, arguments)


def _messages(numbered: list[Data], default_role: str) -> list[Data]:
    found = []
    for message in numbered:
        role = message.get("role", default_role)
        if role == "tool" or message.get("tool_call_id"):
            found.append(tool_result(message.get("tool_call_id"), _pieces(message)))
        else:
            found += chat_messages("assistant" if role == "model" else role, _pieces(message))
    return with_call_ids(in_one_reply(found))


def system_of(attributes: Data) -> list[Data]:
    parts = _json(attributes, "gen_ai.system_instructions")
    return genai.messages([{"role": "system", "parts": parts}]) if parts else []


def _tools(attributes: Data) -> Any:
    older = [
        tool | {"parameters": _json(tool, "parameters") or _json(tool, "input_schema"), "input_schema": None}
        for tool in _numbered(attributes, "llm.request.functions")
    ]
    inference = [_json(tool, "json_schema") for tool in _numbered(attributes, "llm.tools", "tool")]
    whole = _json(attributes, "gen_ai.tool.definitions") or _json(attributes, "ai.prompt.tools")
    return whole or older or inference


def _prompt(attributes: Data) -> Prompt | None:
    for key in ("gen_ai.input.messages", _ADK_REQUEST, "ai.prompt.messages"):
        if whole := _json(attributes, key):
            return read_prompt(whole)
    # OpenInference keeps what the client was given, of which its numbered keys are a summary.
    given = decoded(attributes.get("input.value"))
    if mapping(given).keys() & {"messages", "input", "contents"} or (isinstance(given, list) and given):
        summary = _messages(_numbered(attributes, "llm.input_messages", "message", gaps=True), "user")
        prompt = with_system(read_prompt(given), [one for one in summary[:1] if one["role"] == "system"])
        if not prompt.left_out and len(prompt.messages) >= len(summary):
            return prompt
    older = _numbered(attributes, "gen_ai.prompt")
    numbered = older or _numbered(attributes, "llm.input_messages", "message")
    return Prompt(_messages(numbered, "user")) if numbered else None


def _response(attributes: Data) -> Response | None:
    if whole := _json(attributes, "gen_ai.output.messages") or _json(attributes, _ADK_RESPONSE):
        return read_response(whole)
    if attributes.keys() & {"ai.response.text", "ai.response.toolCalls", "ai.response.object"}:
        text = attributes.get("ai.response.text") or attributes.get("ai.response.object")
        return vercel.reply(text, _json(attributes, "ai.response.toolCalls"))
    if choices := _numbered(attributes, "gen_ai.completion"):
        return Response(_messages(choices[:1], "assistant"), choices[0].get("finish_reason"))
    given = decoded(attributes.get("output.value"))
    if mapping(given).keys() & {"choices", "output"} and (response := read_response(given)).messages:
        return response
    if items := _numbered(attributes, "llm.output_messages", "message"):
        choices_of_one_call = '"choices"' in str(attributes.get("output.value"))
        return Response(_messages(items[:1] if choices_of_one_call else items, "assistant"))
    return None


def exchange_of(attributes: Data) -> tuple[Prompt | None, Response | None]:
    """None for what the span does not hold."""
    try:
        return _prompt(attributes), _response(attributes)
    except (ValueError, RecursionError) as error:
        return Prompt([], left_out=unread(error)), None


def parameters(given: object) -> Data:
    """A tracer's record of a call's settings. One that has an id was copied from the response."""
    found = mapping(decoded(given))
    return echoed(found) if {"id", "created_at"} <= found.keys() else found


def completed(prompt: Prompt, attributes: Data) -> Prompt:
    """With what stands in attributes of its own."""
    settings = {"tool_choice": attributes.get("ai.prompt.toolChoice")}
    for key, value in attributes.items():
        for name in (key.removeprefix(prefix) for prefix in _SETTINGS if key.startswith(prefix)):
            if name.partition(".")[0] not in _NO_SETTINGS:
                settings[name] = value
    rest = settings | parameters(attributes.get("llm.invocation_parameters")) | prompt.rest
    api = "responses" if attributes.get("ai.model.provider") == "openai.responses" else ""
    try:
        return replace(
            with_system(prompt, system_of(attributes)),
            tools=prompt.tools or _tools(attributes) or rest.get("tools"),
            model=prompt.model or next(filter(None, map(attributes.get, _MODEL)), None),
            rest=rest,
            api=prompt.api or api,
        )
    except (ValueError, RecursionError) as error:
        return replace(prompt, left_out=unread(error))


def finish_reason_of(attributes: Data) -> Any:
    reasons = decoded(attributes.get("gen_ai.response.finish_reasons"))
    first = reasons[0] if isinstance(reasons, list) and reasons else reasons
    return first or attributes.get("llm.finish_reason")
