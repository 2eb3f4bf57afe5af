"""Calls whose form on the wire is held to release 1.0's. To record that again, from `tests/`:

PYTHONPATH=RELEASE_1_0/src:. python models/wire_cases.py > models/wire-1.0.jsonl
"""

import asyncio
import json
import os
from unittest.mock import patch

from support.provider import Provider

from tabia.models.protocol import Request

USER = {"role": "user", "content": "Your move, señor."}
SYSTEM = {"role": "system", "content": "Play well."}
CALLS = [{"id": "c1", "type": "function", "function": {"name": "bid", "arguments": "{}"}}]
BID = {"type": "object", "properties": {"z": {"type": "integer", "enum": [1, 2]}, "a": {"default": None}}}
WORD = {"type": "object", "properties": {"word": {"type": "string", "pattern": r"^\p{L}+$"}}}
USUAL = {
    **{"max_tokens": 9, "temperature": 0, "top_p": 0.9, "seed": 7, "stop": ["a"], "logit_bias": {"1": 2}},
    **{"presence_penalty": 0.1, "frequency_penalty": 0.2, "logprobs": True, "top_logprobs": 2},
    **{"reasoning_effort": "low", "service_tier": "flex", "store": False, "parallel_tool_calls": False},
}
SERVERS = {
    **{"top_k": 4, "top_a": 0.1, "min_p": 0.1, "typical_p": 0.2, "min_tokens": 1, "cache_prompt": True},
    **{"repetition_penalty": 1.1, "repeat_penalty": 1.2, "chat_template_kwargs": {"thinking": False}},
    **{"reasoning": {"effort": "low"}, "include_reasoning": True, "transforms": []},
    **{"provider": {"order": ["a"]}, "max_completion_tokens": 9},
}
HEADERS = ("authorization", "content-type", "openai-organization", "openai-project")


def tools(schema):
    return [{"type": "function", "function": {"name": "bid", "parameters": schema}}]


def case(*messages, model="house", n=1, keys=None, env=None, base="/v1", **request):
    return Request(list(messages) or [USER], **request), model, n, keys or {}, env or {}, base


DIRECT = {
    "plain": case(SYSTEM, USER),
    "usual settings": case(sampling=USUAL),
    "servers' settings": case(sampling=SERVERS),
    "extra_body": case(sampling={"extra_body": {"dry": 1, "nothing": None, "provider": {"sort": "price"}}}),
    "n": case(n=3, sampling={"seed": 1}),
    "tools": case(tools=tools(BID), tool_choice="required"),
    "one tool": case(tools=tools(BID), tool_choice={"type": "function", "function": {"name": "bid"}}),
    "schema": case(response_format={"type": "json_schema", "json_schema": {"name": "r", "schema": WORD}}),
    "conversation": case(
        *(SYSTEM, SYSTEM, {"role": "user", "name": "ann", "content": [{"type": "text", "text": "Hi"}]}),
        {"role": "assistant", "content": None, "tool_calls": CALLS, "refusal": None},
        {"role": "tool", "tool_call_id": "c1", "content": ""},
    ),
    "a name with a slash": case(model="Qwen/Qwen3-8B:q4", sampling={"max_tokens": 9}),
    "gpt-oss": case(model="openai/gpt-oss-20b", sampling={"max_tokens": 9}),
    "usual key": case(env={"OPENAI_API_KEY": "one", "OPENROUTER_API_KEY": "two"}),
    "empty key": case(env={"OPENAI_API_KEY": "", "OPENROUTER_API_KEY": ""}),
    "named key": case(keys={"api_key_env": "MINE"}, env={"MINE": " three\n", "OPENAI_API_KEY": "one"}),
    "a closing slash": case(base="/v1/"),
}
OTHERS = {
    "o3": case(SYSTEM, USER, model="o3", sampling={"max_tokens": 9}),
    "gpt-5": case(model="openai/gpt-5.4", sampling={"max_tokens": 9}),
    "an alias": case(model="gpt-luna-latest", sampling={"max_tokens": 9}),
    "unknown setting": case(sampling={"heat": 3}),
    "a setting twice": case(sampling={"top_k": 1, "extra_body": {"top_k": 2}}),
    "developer": case({"role": "developer", "content": "Play."}, USER),
    "late system": case(USER, SYSTEM, USER),
    "odd keys": case({**USER, "odd": 1, "cache_control": {"type": "ephemeral"}}),
    "pattern": case(tools=tools(WORD)),
    "organization": case(env={"OPENAI_ORG_ID": "org", "OPENAI_PROJECT_ID": "project"}),
    "a whole address": case(base="/v1/chat/completions"),
}
CASES = {
    f"{route}: {name}": (route, *given)
    for route in ("openai", "openrouter")
    for name, given in (DIRECT | OTHERS).items()
}


def sent(name, open_model):
    route, request, model, n, keys, env, base = CASES[name]

    async def ask(opened):
        try:
            await opened.sample(request, n)
        finally:
            await opened.close()

    with Provider() as provider, patch.dict(os.environ, env):
        spec = provider.spec(
            model=f"{route}/{model}", api_base=provider.url + base, sampling=request.sampling, **keys
        )
        asyncio.run(ask(open_model(spec)))
    (call,) = provider.calls
    headers = {header: call.headers[header] for header in HEADERS if header in call.headers}
    return {"case": name, "path": call.path, "headers": headers, "body": call.body}


if __name__ == "__main__":
    from tabia.models.hosted.model import HostedModel

    for name in CASES:
        print(json.dumps(sent(name, HostedModel)))
