"""A scripted reply as OpenAI's two APIs and Anthropic's stream it, after their API references."""

import json
import re

from support.provider import Raw
from support.wire import Anthropic, OpenAI, Responses

USAGE = 100, 20


def _pieces(text):
    return re.findall("(?s).{1,12}", text)


def _chat(call, say):
    whole = OpenAI.reply([say], USAGE, call.body["model"])
    deltas = [{"role": "assistant"}, *({"content": piece} for piece in _pieces(say.text or ""))]
    if say.tool:
        opening = {"id": f"call_{call.number}", "type": "function", "function": {"name": say.tool}}
        arguments = ({"function": {"arguments": piece}} for piece in _pieces(json.dumps(say.arguments)))
        deltas += [{"tool_calls": [{"index": 0} | one]} for one in (opening, *arguments)]
    choices = [{"delta": delta, "finish_reason": None} for delta in deltas]
    choices.append({"delta": {}, "finish_reason": whole["choices"][0]["finish_reason"]})
    for choice in choices:
        chunk = whole | {"object": "chat.completion.chunk", "choices": [{"index": 0} | choice]}
        yield f"data: {json.dumps(chunk)}\n\n".encode()
    yield b"data: [DONE]\n\n"


def _responses(call, say):
    whole = Responses.reply([say], USAGE, call.body["model"]) | {"id": f"resp_{call.number}"}
    [item] = whole["output"]
    item |= {key: f"{item[key]}_{call.number}" for key in item.keys() & {"id", "call_id"}}
    at = {"output_index": 0, "item_id": item["id"], "content_index": 0}
    kind, text = ("function_call_arguments", item["arguments"]) if say.tool else ("output_text", say.text)
    events = [
        ("created", {"response": whole | {"status": "in_progress", "output": []}}),
        ("output_item.added", at | {"item": item | ({"arguments": ""} if say.tool else {"content": []})}),
        *((f"{kind}.delta", at | {"delta": piece}) for piece in _pieces(text)),
        ("output_item.done", at | {"item": item}),
        ("completed", {"response": whole}),
    ]
    for number, (name, keys) in enumerate(events):
        event = {"type": f"response.{name}", "sequence_number": number, **keys}
        yield f"event: response.{name}\ndata: {json.dumps(event)}\n\n".encode()


def _messages(call, say):
    whole = Anthropic.reply([say], USAGE, call.body["model"])
    [block] = whole["content"]
    if say.tool:
        block |= {"id": f"toolu_{call.number}", "input": {}}
        deltas = [
            {"type": "input_json_delta", "partial_json": one} for one in _pieces(json.dumps(say.arguments))
        ]
    else:
        block |= {"text": ""}
        deltas = [{"type": "text_delta", "text": piece} for piece in _pieces(say.text)]
    events = [
        ("message_start", {"message": whole | {"content": [], "stop_reason": None}}),
        ("content_block_start", {"index": 0, "content_block": block}),
        *(("content_block_delta", {"index": 0, "delta": delta}) for delta in deltas),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": whole["stop_reason"]}, "usage": whole["usage"]}),
        ("message_stop", {}),
    ]
    for name, keys in events:
        yield f"event: {name}\ndata: {json.dumps({'type': name, **keys})}\n\n".encode()


def streamed(call, say):
    apis = {"completions": _chat, "responses": _responses, "messages": _messages}
    return Raw(200, apis[call.path.partition("?")[0].rpartition("/")[2]](call, say))
