"""A model call in a span's attributes: as GenAI's messages, as the older numbered keys, or as OpenInference's."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tabia.data import Data
from tabia.logs.dialects import genai, read_prompt, read_response, with_system
from tabia.logs.dialects.exchange import (
    Prompt,
    Response,
    as_text,
    chat_messages,
    functions,
    image_part,
    not_understood,
    text_part,
    tool_call,
    tool_result,
    with_call_ids,
)
from tabia.logs.files import decode_json

_ADK_REQUEST, _ADK_RESPONSE = "gcp.vertex.agent.llm_request", "gcp.vertex.agent.llm_response"


def is_model_call(attributes: Data) -> bool:
    """An agent's span may have messages too, but they are those of many calls."""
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


def _numbered(attributes: Data, prefix: str, inner: str = "") -> list[Data]:
    """`prefix.0.inner.key` is the `key` of the first item."""
    items: dict[int, Data] = defaultdict(dict)
    for key, value in attributes.items():
        if key.startswith(f"{prefix}."):
            number, _, rest = key.removeprefix(f"{prefix}.").partition(".")
            if number.isdecimal():
                items[int(number)][rest.removeprefix(inner and f"{inner}.")] = value
    if sorted(items) != list(range(len(items))):
        raise ValueError(
            f"some of {prefix}.N are missing; a limit on the number of attributes may have cut them"
        )
    return [items[number] for number in range(len(items))]


def _pieces(message: Data) -> Iterator[Data]:
    if message.get("content") is not None:
        yield text_part(as_text(message["content"]))
    for part in _numbered(message, "contents", "message_content"):
        if part.get("type") == "image":
            yield image_part(part.get("image.image.url"))
        elif part.get("type") in ("text", None) and "text" in part:
            yield text_part(part["text"])
        elif part.get("type") not in ("reasoning", "tool_use"):  # a call is also among the tool_calls
            raise not_understood(part, genai.NAME)
    for call in _numbered(message, "tool_calls", "tool_call"):
        name, arguments = (call.get(key, call.get(f"function.{key}")) for key in ("name", "arguments"))
        yield tool_call(call.get("id"), name, arguments)


def _messages(numbered: list[Data], default_role: str) -> list[Data]:
    found = []
    for message in numbered:
        role = message.get("role", default_role)
        if role == "tool" or message.get("tool_call_id"):
            text = "".join(piece.get("text", "") for piece in _pieces(message))
            found.append(tool_result(message.get("tool_call_id"), text))
        else:
            found += chat_messages("assistant" if role == "model" else role, _pieces(message))
    return with_call_ids(found)


def _one_reply(messages: list[Data]) -> Data:
    """OpenInference lists each item of one reply of the Responses API as a message."""
    texts = [text_part(message["content"]) for message in messages if message["content"]]
    calls = [call for message in messages for call in message.get("tool_calls", [])]
    return chat_messages("assistant", texts + calls)[0]


def system_of(attributes: Data) -> list[Data]:
    parts = _json(attributes, "gen_ai.system_instructions")
    return genai.messages([{"role": "system", "parts": parts}]) if parts else []


def tools_of(attributes: Data) -> list[Data] | None:
    older = [
        tool | {"parameters": _json(tool, "parameters") or _json(tool, "input_schema"), "input_schema": None}
        for tool in _numbered(attributes, "llm.request.functions")
    ]
    inference = [_json(tool, "json_schema") for tool in _numbered(attributes, "llm.tools", "tool")]
    return functions(_json(attributes, "gen_ai.tool.definitions") or older or inference)


def prompt_of(attributes: Data) -> Prompt | None:
    """None if the span does not hold it."""
    if whole := _json(attributes, "gen_ai.input.messages") or _json(attributes, _ADK_REQUEST):
        return read_prompt(whole)
    numbered = _numbered(attributes, "gen_ai.prompt") or _numbered(
        attributes, "llm.input_messages", "message"
    )
    return Prompt(_messages(numbered, "user")) if numbered else None


def response_of(attributes: Data) -> Response | None:
    if whole := _json(attributes, "gen_ai.output.messages") or _json(attributes, _ADK_RESPONSE):
        return read_response(whole)
    if choices := _numbered(attributes, "gen_ai.completion"):
        return Response(_messages(choices, "assistant")[0], choices[0].get("finish_reason"))
    if items := _numbered(attributes, "llm.output_messages", "message"):
        choices_of_one_call = '"choices"' in str(attributes.get("output.value"))
        return Response(_one_reply(_messages(items[:1] if choices_of_one_call else items, "assistant")))
    return None


def completed(prompt: Prompt, attributes: Data) -> Prompt:
    """With what stands in attributes of its own."""
    names = ("gen_ai.request.model", "llm.model_name", "gen_ai.response.model")
    return replace(
        with_system(prompt, system_of(attributes)),
        tools=prompt.tools or tools_of(attributes),
        model=prompt.model or next(filter(None, map(attributes.get, names)), None),
    )


def finish_reason_of(attributes: Data) -> Any:
    reasons = attributes.get("gen_ai.response.finish_reasons")
    if isinstance(reasons, str) and reasons.startswith("["):
        reasons = _json(attributes, "gen_ai.response.finish_reasons")
    first = reasons[0] if isinstance(reasons, list) and reasons else reasons
    return first or attributes.get("llm.finish_reason")
