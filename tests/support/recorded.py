"""Real calls to providers, and what each of them says, worked out with nothing of Tabia's."""

import gzip
import json
import re
from dataclasses import dataclass
from functools import cache


@dataclass
class Said:
    text: str = ""
    calls: tuple = ()
    """Each a name and its arguments."""
    whole: bool = True
    """Whether it came to its natural end."""
    tokens: tuple | None = None

    @property
    def actions(self):
        if not self.whole:
            return []
        # An action's `type` is the tool, so an argument of that name is `type_`.
        made = [
            {"type": name} | {f"{key}_" if key == "type" else key: value for key, value in arguments.items()}
            for name, arguments in self.calls
        ]
        return made or ([{"type": "respond"}] if self.text.strip() else [])


@cache
def recorded_calls(real_data):
    with gzip.open(real_data / "provider-calls" / "calls.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def is_stream(call):
    return isinstance(call["response"], str) and not call["response"].startswith("{")


def bodies(call):
    """The response, or each event of its stream."""
    response = call["response"]
    if is_stream(call):
        return [json.loads(line[5:]) for line in response.split("\n") if line.startswith("data: {")]
    return [json.loads(response) if isinstance(response, str) else response]


def _chat(events):
    text, calls, ends = "", {}, []
    for choice in (choice for event in events for choice in event.get("choices", [])):
        message = choice.get("message") or choice.get("delta")
        content = message.get("content") or ""
        text += content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        for number, call in enumerate(message.get("tool_calls") or []):
            known = calls.setdefault(call["index"] if "delta" in choice else number, ["", ""])
            known[0] += call["function"].get("name") or ""
            known[1] += call["function"].get("arguments") or ""
        ends.append(choice.get("finish_reason"))
    usage = events[-1].get("usage")
    tokens = usage and (usage["prompt_tokens"], usage["total_tokens"] - usage["prompt_tokens"])
    whole = "length" not in ends and not any(event.get("error") for event in events)
    return Said(text, [(name, json.loads(given or "{}")) for name, given in calls.values()], whole, tokens)


def _responses(events):
    body = events[-1].get("response", events[-1])
    messages = [
        item for item in body["output"] if item["type"] == "message" and item.get("phase") != "commentary"
    ]
    return Said(
        "\n\n".join("".join(part["text"] for part in item["content"]) for item in messages),
        [
            (item["name"], json.loads(item["arguments"]))
            for item in body["output"]
            if item["type"] == "function_call"
        ],
        tokens=body.get("usage") and (body["usage"]["input_tokens"], body["usage"]["output_tokens"]),
    )


def _anthropic(events):
    blocks = events[0].get("content") or [
        dict(one["content_block"]) for one in events if "content_block" in one
    ]
    for event in (event for event in events if event["type"] == "content_block_delta"):
        for key in event["delta"].keys() & {"text", "partial_json"}:
            blocks[event["index"]][key] = blocks[event["index"]].get(key, "") + event["delta"][key]
    uses = [block for block in blocks if block["type"] == "tool_use"]
    usage = events[0].get("usage")
    prompt = usage and sum(count for key, count in usage.items() if key.endswith("input_tokens"))
    return Said(
        "".join(block["text"] for block in blocks if block["type"] == "text"),
        [(use["name"], json.loads(use.get("partial_json") or "null") or use["input"]) for use in uses],
        tokens=usage and (prompt, usage["output_tokens"]),
    )


def _gemini(events):
    candidates = [candidate for event in events for candidate in event.get("candidates", [])]
    parts = [
        part
        for one in candidates
        for part in one.get("content", {}).get("parts", [])
        if not part.get("thought")
    ]
    usage = events[-1]["usageMetadata"]
    written = usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0)
    return Said(
        "".join(part.get("text", "") for part in parts),
        [
            (part["functionCall"]["name"], part["functionCall"].get("args", {}))
            for part in parts
            if "functionCall" in part
        ],
        bool(candidates) and candidates[-1].get("finishReason") == "STOP",
        (usage.get("promptTokenCount"), written) if written else None,
    )


def _converse(events):
    blocks, usage = events[0]["output"]["message"]["content"], events[0]["usage"]
    return Said(
        "".join(block.get("text", "") for block in blocks),
        [(block["toolUse"]["name"], block["toolUse"]["input"]) for block in blocks if "toolUse" in block],
        tokens=(usage["totalTokens"] - usage["outputTokens"], usage["outputTokens"]),
    )


def said(call):
    readers = {
        "chat": _chat,
        "responses": _responses,
        "anthropic": _anthropic,
        "gemini": _gemini,
        "converse": _converse,
    }
    return readers[call["dialect"]](bodies(call))


_SPECIAL = re.compile(
    r"""
    "type":\ "(document|document_url|file|input_file|image|image_url|input_image|input_audio)"  # documents and media
    | "(document|image|video|fileData|file_data|inlineData|inline_data)":\ \{
    | "type":\ "(web_search|web_fetch|code_execution|tool_search|advisor|file_search|image_generation|mcp|openrouter:)
    | "(googleSearch|codeExecution|fileSearch|urlContext|web_search_options|mcp_servers|executed_tools)":
    """,
    re.VERBOSE,
)


def is_plain(call):
    """It succeeded, and has no document, media or provider's own tool."""
    return call["status"] == 200 and not _SPECIAL.search(json.dumps([call["request"], bodies(call)]))
