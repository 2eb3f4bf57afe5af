"""A scripted reply as OpenAI's two APIs stream it, after their API references."""

import json
import re

from support.provider import Raw
from support.wire import OpenAI, Responses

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


def streamed(call, say):
    return Raw(200, (_responses if call.path.endswith("/responses") else _chat)(call, say))
