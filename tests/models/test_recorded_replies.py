"""Real providers' responses and errors, served from loopback, mean to each backend what they say."""

import asyncio
import json

import pytest
from support.provider import Raw
from support.recorded import bodies, is_plain, is_stream, recorded_calls, said
from support.sampling import PER_TOKEN

from tabia.models.backends import backend_of
from tabia.models.protocol import CallFailed, Remedy, Request
from tabia.replies.reading import logged_actions

ROUTES = {
    "anthropic": ["anthropic/claude-sonnet-4-5"],
    "gemini": ["gemini/gemini-2.5-flash"],
    "converse": ["bedrock/converse/us.amazon.nova-pro-v1:0"],
    "responses": ["openai/responses/gpt-5"],
    "chat": ["openai/house", "openrouter/a/b", "openai/gpt-5-mini", "groq/house", "mistral/house"],
}
EACH_ROUTE = [(dialect, route) for dialect, routes in ROUTES.items() for route in routes]


def served(provider, route, calls):
    """For each, the completion or the failure."""
    base = provider.url + ("" if route.startswith(("anthropic/", "gemini/", "bedrock/")) else "/v1")

    async def ask():
        model, found = backend_of(provider.spec(model=route, api_base=base, price=PER_TOKEN)).open(None), []
        for call in calls:
            provider.script = Raw(call["status"], bodies(call)[0])
            try:
                found.append(await model.sample(Request([{"role": "user", "content": "Go."}]), 1))
            except CallFailed as failure:
                found.append(failure)
        await model.close()
        return found

    return zip(calls, asyncio.run(ask()), strict=True)


@pytest.mark.parametrize(("dialect", "route"), EACH_ROUTE)
def test_a_reply_has_its_actions_and_its_tokens(real_data, provider, dialect, route):
    calls = [
        call for call in recorded_calls(real_data) if call["dialect"] == dialect and call["status"] == 200
    ]
    calls, wrong = [call for call in calls if is_plain(call) and not is_stream(call)], []
    for call, completion in served(provider, route, calls):
        truth = said(call)
        if isinstance(completion, CallFailed):
            wrong.append((json.dumps(call["response"])[:300], completion.error))
            continue
        actions, _ = logged_actions(completion.replies[0], [name for name, _ in truth.calls] or ["any"])
        found = actions, (completion.input_tokens, completion.output_tokens)
        if found != (truth.actions, truth.tokens or (None, None)):
            wrong.append((found, truth))
    assert len(calls) > 60 and wrong == []


@pytest.mark.parametrize(("dialect", "route"), [pair for pair in EACH_ROUTE if pair[0] != "anthropic"])
def test_an_error_is_the_failure_that_it_says(real_data, provider, dialect, route):
    calls = [
        call for call in recorded_calls(real_data) if call["dialect"] == dialect and call["status"] != 200
    ]
    assert calls
    for call, result in served(provider, route, calls):
        body = bodies(call)[0]
        error = body.get("error", body)
        if error.get("code") == "tool_use_failed":  # the model's mistake, and so its sample
            [reply] = result.replies
            assert (reply.finish_reason, reply.message["content"]) == (
                "malformed_call",
                error["failed_generation"],
            )
        else:
            remedy = Remedy.RETRY if call["status"] == 429 else Remedy.SKIP
            assert (result.failure, result.remedy, result.billed) == (str(call["status"]), remedy, False)
            assert error["message"][:30] in result.error
