"""A logged conversation reaches each provider in a form that it takes, and what changes is named beforehand."""

import asyncio
import re

import pytest
from support.logs import TOOLS, calling, user

from tabia import TabiaError
from tabia.models.backends import backend_of
from tabia.models.chat.providers import steered_body
from tabia.models.protocol import ModelSpec, Request
from tabia.sampling.prompt_cache import _prompt_of

PARTS = [{"type": "text", "text": "code 1"}, {"type": "text", "text": "7 left"}]
RESULT = {"role": "tool", "tool_call_id": "c1", "content": PARTS, "is_error": True}
MESSAGES = [*user("Hi"), calling("refund", "{}") | {"annotations": [], "trace": "t1"}, RESULT]


def with_strict(strict):
    closed = {"type": "object", "properties": {}, "additionalProperties": False}
    return [{"type": "function", "function": {"name": "refund", "parameters": closed, "strict": strict}}]


@pytest.fixture
def send(provider):
    """Gives what was sent, the warnings, and the reply."""

    def run(route, messages=MESSAGES, tools=TOOLS, **settings):
        base = provider.url + ("" if route.startswith(("anthropic/", "gemini/", "bedrock/")) else "/v1")
        request = Request(messages, tools, tools and "auto", sampling={"max_tokens": 50} | settings)

        async def ask():
            model = backend_of(provider.spec(model=route, api_base=base)).open(None)
            try:
                return " ".join(model.check(request)), await model.sample(request, 1)
            finally:
                await model.close()

        warnings, completion = asyncio.run(ask())
        return provider.calls[-1].body, warnings, completion.replies[0]

    return run


def test_claude_is_told_of_a_failed_tool_and_of_a_strict_one(send):
    body, warnings, _ = send("anthropic/claude-haiku-4-5", tools=with_strict(True))
    [result] = body["messages"][-1]["content"]
    assert (result["is_error"], result["content"], body["tools"][0]["strict"]) == (True, PARTS, True)
    assert "is_error" not in warnings


@pytest.mark.parametrize(
    ("tools", "strict"), [(TOOLS, False), (with_strict(False), False), (with_strict(True), True)]
)
def test_a_chat_tool_is_no_stricter_where_litellm_takes_it_to_the_responses_api(send, tools, strict):
    body, _, _ = send("openai/gpt-5.5", tools=tools, reasoning_effort="low")
    assert "input" in body and body["tools"][0]["strict"] is strict


@pytest.mark.parametrize("route", ["openai/gpt-4o", "mistral/mistral-large-latest", "groq/house"])
def test_keys_that_a_provider_lacks_are_named_and_not_sent(send, route):
    body, warnings, _ = send(route)
    assert not {key for message in body["messages"] for key in message} & {"annotations", "trace", "is_error"}
    assert "“is_error” and “trace”" in warnings and "are not sent" in warnings


def test_a_server_of_ones_own_is_sent_every_key_with_a_warning(send):
    body, warnings, _ = send("openai/house")
    assert body["messages"][1]["trace"] == "t1" and "“trace”" in warnings


def test_mistral_gets_ids_of_nine_letters_and_digits_that_still_pair(send):
    _, called, result = send("mistral/mistral-large-latest")[0]["messages"]
    assert re.fullmatch("[A-Za-z0-9]{9}", result["tool_call_id"])
    assert called["tool_calls"][0]["id"] == result["tool_call_id"]


def test_deepseek_gets_the_thinking_that_it_requires_and_texts_stay_apart(send):
    body, warnings, _ = send("deepseek/deepseek-v4-pro")
    assert body["messages"][1]["reasoning_content"] == " " and "`reasoning_content`" in warnings
    assert body["messages"][2]["content"] == "code 1\n7 left"


def test_geminis_tool_result_keeps_its_texts_apart(send):
    [part] = send("gemini/gemini-2.5-flash")[0]["contents"][-1]["parts"]
    assert part["function_response"]["response"] == {"content": "code 1\n7 left"}


@pytest.mark.parametrize(("route", "named"), [("openai/o3-mini", True), ("openai/gpt-4o", False)])
def test_a_system_prompt_that_litellm_gives_to_the_user_is_named(send, route, named):
    body, warnings, _ = send(route, [{"role": "system", "content": "Be kind."}, *user("Hi")])
    assert (body["messages"][0]["role"] == "user", "as the user's words" in warnings) == (named, named)


@pytest.mark.parametrize("route", ["openai/house", "anthropic/claude-haiku-4-5"])
def test_a_reply_to_a_prefill_begins_with_it(send, provider, route):
    provider.script = '{"type": "fold"}}'
    _, _, reply = send(route, [*user("Move."), {"role": "assistant", "content": '{"action":'}], None)
    assert reply.message["content"] == '{"action":{"type": "fold"}}'


def test_a_schema_is_accepted_on_bedrock_only_where_the_model_is_held_to_it(provider):
    schema = with_strict(True)[0]["function"]["parameters"]
    request = Request(
        user("Hi"), response_format={"type": "json_schema", "json_schema": {"name": "a", "schema": schema}}
    )

    def check(model):
        return backend_of(provider.spec(model=f"bedrock/converse/{model}")).open(None).check(request)

    assert check("us.anthropic.claude-sonnet-4-6") == []
    with pytest.raises(TabiaError, match="does not support a response schema"):
        check("google.gemma-3-27b-it")


def steered(route, question):
    request = Request([{"role": "developer", "content": "Be kind. " * 999}, *user(question)])
    reused = tuple(_prompt_of(request, 1024).ends)
    return steered_body(ModelSpec(name="m", model=route), Request(request.messages, reused=reused))


def test_a_long_developer_message_is_marked_for_claudes_cache():
    assert steered("anthropic/claude-haiku-4-5", "Hi")["messages"][0]["cache_control"] == {
        "type": "ephemeral"
    }


def test_openais_newer_models_get_a_breakpoint_after_it_and_one_key_for_all_that_share_it():
    first, second = (steered("openai/gpt-6-luna", question) for question in ("Hi", "Bye"))
    assert first["messages"][0]["content"][0]["prompt_cache_breakpoint"] == {"mode": "explicit"}
    assert (first["messages"][1], first["prompt_cache_key"]) == (user("Hi")[0], second["prompt_cache_key"])
    assert "prompt_cache_breakpoint" not in str(steered("openai/gpt-5.5", "Hi"))
