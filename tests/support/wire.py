"""What the HTTP APIs of OpenAI, Anthropic, Gemini and Bedrock accept and answer, after their API references."""

import json
import re
from dataclasses import dataclass


@dataclass
class Say:
    """One choice of a reply."""

    text: str | None = None
    tool: str | None = None
    arguments: dict | None = None
    reasoning: str | None = None
    finish: str | None = None
    """In the provider's own words. Default: whatever it calls a natural end."""


class Refused(Exception):
    """The real service would answer 400."""


def require(condition, complaint):
    if not condition:
        raise Refused(complaint)


def dialect_of(path):
    for dialect in (OpenAI, Responses, Anthropic, Gemini, Converse):
        if re.search(dialect.path, path):
            return dialect
    raise Refused(f"no such path: {path}")


class OpenAI:
    """POST /v1/chat/completions. Further keys are allowed, as compatible servers allow them."""

    path = r"/chat/completions$"

    @staticmethod
    def check(call):
        body = call.body
        require(body.get("model") and body.get("messages"), "model and messages are required")
        require("tool_choice" not in body or body.get("tools"), "tool_choice is only allowed with tools")
        for tool in body.get("tools", []):
            require(re.fullmatch(r"[\w-]{1,64}", tool["function"]["name"], re.ASCII), "invalid function name")
        if body.get("response_format", {}).get("type") == "json_schema":
            forced = body["response_format"]["json_schema"]
            require(forced.get("name"), "response_format.json_schema.name is required")
            require(forced["schema"].get("type") == "object", "the root of a schema must be an object")

    @staticmethod
    def reply(says, usage, version):
        choices = []
        for index, say in enumerate(says):
            message = {"role": "assistant", "content": say.text}
            if say.reasoning:
                message["reasoning_content"] = say.reasoning
            if say.tool:
                function = {"name": say.tool, "arguments": json.dumps(say.arguments or {})}
                message["tool_calls"] = [{"id": f"call_{index}", "type": "function", "function": function}]
            finish = say.finish or ("tool_calls" if say.tool else "stop")
            choices.append({"index": index, "message": message, "logprobs": None, "finish_reason": finish})
        body = {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": version,
            "choices": choices,
        }
        if usage:
            body["usage"] = {
                "prompt_tokens": usage[0],
                "completion_tokens": usage[1],
                "total_tokens": sum(usage),
            }
        return body


class Responses:
    """POST /v1/responses."""

    path = r"/v1/responses$"

    @staticmethod
    def check(call):
        require(call.body.get("model") and call.body.get("input"), "model and input are required")

    @staticmethod
    def reply(says, usage, version):
        (say,) = says
        output = []
        if say.text is not None:
            content = [{"type": "output_text", "text": say.text, "annotations": []}]
            output.append({"type": "message", "id": "msg_1", "role": "assistant", "content": content})
        if say.tool:
            call = {"call_id": "call_0", "name": say.tool, "arguments": json.dumps(say.arguments or {})}
            output.append({"type": "function_call", "id": "fc_1", **call})
        counts = {"input_tokens": usage[0], "output_tokens": usage[1], "total_tokens": sum(usage)}
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1,
            "model": version,
            "status": "completed",
            "output": [item | {"status": "completed"} for item in output],
            "usage": counts,
        }


class Converse:
    """POST /model/MODEL/converse, at Bedrock."""

    path = r"/model/[^/]+/converse$"

    @staticmethod
    def check(call):
        roles = {message["role"] for message in call.body["messages"]}
        require(roles <= {"user", "assistant"}, "messages: invalid role")

    @staticmethod
    def reply(says, usage, version):
        (say,) = says
        content = [] if say.text is None else [{"text": say.text}]
        if say.tool:
            content.append(
                {"toolUse": {"toolUseId": "use_1", "name": say.tool, "input": say.arguments or {}}}
            )
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": say.finish or ("tool_use" if say.tool else "end_turn"),
            "usage": {"inputTokens": usage[0], "outputTokens": usage[1], "totalTokens": sum(usage)},
            "metrics": {"latencyMs": 1},
        }


class Anthropic:
    """POST /v1/messages."""

    path = r"/v1/messages(\?beta=true)?$"
    keys = frozenset(
        [
            "model",
            "messages",
            "max_tokens",
            "system",
            "temperature",
            "top_p",
            "top_k",
            "stop_sequences",
            "tools",
            "tool_choice",
            "thinking",
            "metadata",
            "service_tier",
            "output_config",
            "output_format",
            "stream",
        ]
    )

    @classmethod
    def check(cls, call):
        body = call.body
        has_key = call.headers.keys() & {"x-api-key", "authorization"}
        require(has_key and "anthropic-version" in call.headers, "a header is missing")
        require(set(body) <= cls.keys, f"{set(body) - cls.keys}: Extra inputs are not permitted")
        require({"model", "messages", "max_tokens"} <= set(body), "Field required")
        require(
            all(message["role"] in ("user", "assistant") for message in body["messages"]), "Unexpected role"
        )
        for tool in body.get("tools", []):
            require(tool["name"] and tool["input_schema"]["type"] == "object", "tools: invalid input_schema")
        require(
            body.get("tool_choice", {"type": "auto"})["type"] in ("auto", "any", "tool", "none"),
            "tool_choice",
        )

    @staticmethod
    def reply(says, usage, version):
        (say,) = says
        content = []
        if say.reasoning:
            content.append({"type": "thinking", "thinking": say.reasoning, "signature": "c2ln"})
        if say.text is not None:
            content.append({"type": "text", "text": say.text})
        if say.tool:
            content.append(
                {"type": "tool_use", "id": "toolu_1", "name": say.tool, "input": say.arguments or {}}
            )
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": version,
            "content": content,
            "stop_reason": say.finish or ("tool_use" if say.tool else "end_turn"),
            "stop_sequence": None,
            "usage": {"input_tokens": usage[0], "output_tokens": usage[1]},
        }


class Gemini:
    """POST /v1beta/models/MODEL:generateContent. It takes field names in camelCase or in snake_case."""

    path = r"/models/[^/]+:generateContent(\?|$)"
    keys = frozenset(
        ["contents", "systemInstruction", "tools", "toolConfig", "generationConfig", "safetySettings"]
    )

    @classmethod
    def check(cls, call):
        body = cls.fields(call.body)
        require("x-goog-api-key" in call.headers or "key=" in call.path, "no API key")
        require(set(body) <= cls.keys, f"Unknown name {set(body) - cls.keys}")
        require(
            all(turn["role"] in ("user", "model") and turn["parts"] for turn in body["contents"]), "contents"
        )
        config = cls.fields(body.get("generationConfig", {}))
        if "responseSchema" in config or "responseJsonSchema" in config:
            require(config.get("responseMimeType") == "application/json", "a schema needs a JSON mime type")

    @staticmethod
    def fields(message):
        return {
            re.sub("_(.)", lambda found: found[1].upper(), name): value for name, value in message.items()
        }

    @staticmethod
    def reply(says, usage, version):
        candidates = []
        for index, say in enumerate(says):
            parts = []
            if say.reasoning:
                parts.append({"text": say.reasoning, "thought": True})
            if say.text is not None:
                parts.append({"text": say.text})
            if say.tool:
                parts.append({"functionCall": {"name": say.tool, "args": say.arguments or {}}})
            content = {"role": "model", "parts": parts} if parts else {"role": "model"}
            candidates.append({"content": content, "finishReason": say.finish or "STOP", "index": index})
        body = {"candidates": candidates, "modelVersion": version, "responseId": "r1"}
        if usage:
            counts = {
                "promptTokenCount": usage[0],
                "candidatesTokenCount": usage[1],
                "totalTokenCount": sum(usage),
            }
            body["usageMetadata"] = counts
        return body
