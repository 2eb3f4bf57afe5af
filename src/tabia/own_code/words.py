"""The least reply in words that each API's SDKs take, whole or as a stream."""

import json

from aiohttp import web

from tabia.data import Data
from tabia.own_code.endpoint import Call

WORDS = "OK"
_HEAD = {"id": "tabia", "model": "tabia"}
Forms = tuple[Data, list[Data]]
"""The whole reply, and the events of its stream."""


def _chat() -> Forms:
    head, said = _HEAD | {"created": 0}, {"role": "assistant", "content": WORDS}
    choice = {"index": 0, "finish_reason": "stop"}
    whole = head | {"object": "chat.completion", "choices": [choice | {"message": said}]}
    return whole, [head | {"object": "chat.completion.chunk", "choices": [choice | {"delta": said}]}]


def _responses() -> Forms:
    part = {"type": "output_text", "text": WORDS, "annotations": []}
    item = {"type": "message", "id": "tabia", "role": "assistant", "status": "completed", "content": [part]}
    whole = _HEAD | {"object": "response", "created_at": 0, "status": "completed", "output": [item]}
    whole |= {"usage": {"input_tokens": 0, "output_tokens": 0, "total_tokens": 0}}
    at = {"item_id": "tabia", "output_index": 0, "content_index": 0}
    return whole, [
        {"type": "response.created", "response": whole | {"status": "in_progress", "output": []}},
        {"type": "response.output_item.added", **at, "item": item | {"content": []}},
        {"type": "response.content_part.added", **at, "part": part | {"text": ""}},
        {"type": "response.output_text.delta", **at, "delta": WORDS},
        {"type": "response.output_item.done", **at, "item": item},
        {"type": "response.completed", "response": whole},
    ]


def _anthropic() -> Forms:
    ending, usage = {"stop_reason": "end_turn"}, {"usage": {"input_tokens": 0, "output_tokens": 0}}
    start = _HEAD | {"type": "message", "role": "assistant", "content": []} | usage
    return start | ending | {"content": [{"type": "text", "text": WORDS}]}, [
        {"type": "message_start", "message": start},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": WORDS}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, **usage},
        {"type": "message_stop"},
    ]


def _gemini() -> Forms:
    candidate = {"content": {"role": "model", "parts": [{"text": WORDS}]}, "finishReason": "STOP"}
    whole = {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 0, "totalTokenCount": 0}}
    return whole, [whole]


def in_words(call: Call, request: Data) -> web.Response:
    forms = {"completions": _chat, "responses": _responses, "messages": _anthropic}
    whole, events = forms.get(call.request.path.rpartition("/")[2], _gemini)()
    if not (request.get("stream") or "alt=sse" in call.path):
        return web.json_response(whole)
    named = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
    text = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(named, events, strict=True))
    ending = "data: [DONE]\n\n" if "choices" in whole else ""
    return web.Response(text=text + ending, content_type="text/event-stream")
