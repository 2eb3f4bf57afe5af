"""Three providers' own formats, in each way of asking for a reply."""

import json

import pytest
from support.provider import Raw, Say, fault
from support.sampling import PER_TOKEN, draws, lines, results, sample
from support.wire import Gemini

from tabia.errors import TabiaError
from tabia.models.hosted.library import litellm
from tabia.sampling.ledger import Ledger

ROUTES = {
    "openai": ("openai/gpt-4o-mini", "/v1"),
    "anthropic": ("anthropic/claude-sonnet-4-5", ""),
    "gemini": ("gemini/gemini-2.5-flash", "/v1beta"),
}
BID = {
    "type": "object",
    "properties": {"count": {"type": "integer"}},
    "required": ["count"],
    "additionalProperties": False,
}
SCHEMA = {
    "response_format": {
        "type": "json_schema",
        "json_schema": {"name": "reply", "strict": True, "schema": BID},
    }
}
TOOLS = {
    "tools": [{"type": "function", "function": {"name": "bid", "parameters": BID}}],
    "tool_choice": "required",
}

every_provider = pytest.mark.parametrize("name", ROUTES)


@pytest.fixture
def route(provider):
    def spec(name, **keys):
        model, base = ROUTES[name]
        return provider.spec(name, **{"model": model, "api_base": provider.url + base, **keys})

    return spec


def ask(path, spec, **keys):
    (draw,) = draws(spec, 1, **keys)
    sample(path, [draw], budget_usd=10)
    return Ledger(path).get(draw.key)


@every_provider
def test_text_settings_key_and_usage_cross_the_wire(provider, path, route, name, monkeypatch):
    monkeypatch.setenv("HOUSE_KEY", "the-secret")
    provider.script = Say("2. Bid", reasoning="Hm.")
    record = ask(path, route(name, api_key_env="HOUSE_KEY"), temperature=0.25)
    (call,) = provider.calls
    settings = Gemini.fields(call.body.get("generationConfig", call.body))
    assert (settings["temperature"], settings.get("maxTokens") or settings["maxOutputTokens"]) == (0.25, 100)
    header = {"openai": "authorization", "anthropic": "x-api-key", "gemini": "x-goog-api-key"}[name]
    assert call.headers[header].endswith("the-secret")
    assert (record.reply.message["content"], record.reply.message["reasoning_content"]) == ("2. Bid", "Hm.")
    assert (record.served_by, record.input_tokens, record.output_tokens) == ("house-2026-01", 100, 20)


@every_provider
def test_a_schema_is_forced_in_the_providers_own_way(provider, path, route, name):
    provider.script = '{"count": 3}'
    record = ask(path, route(name), forced=SCHEMA)
    body = provider.calls[0].body
    sent = {
        "openai": lambda: body["response_format"]["json_schema"]["schema"],
        "anthropic": lambda: (body.get("output_format") or body["output_config"]["format"])["schema"],
        "gemini": lambda: Gemini.fields(body["generationConfig"])["responseJsonSchema"],
    }[name]()
    assert (sent, record.reply.message["content"]) == (BID, '{"count": 3}')


def test_an_older_claude_is_held_to_a_schema_by_a_tool_that_it_must_call(provider, path, route):
    provider.script = lambda call: Say(tool=call.body["tool_choice"]["name"], arguments={"count": 3})
    record = ask(path, route("anthropic", model="anthropic/claude-3-haiku-20240307"), forced=SCHEMA)
    assert json.loads(record.reply.message["content"]) == {"count": 3}


@every_provider
def test_a_tool_call_is_forced_and_comes_back_in_one_form(provider, path, route, name):
    provider.script = Say(tool="bid", arguments={"count": 3})
    before = json.dumps(TOOLS)
    record = ask(path, route(name), forced=TOOLS)
    body = provider.calls[0].body
    assert (body.get("tool_choice") or body["toolConfig"]) == {
        "openai": "required",
        "anthropic": {"type": "any"},
        "gemini": {"functionCallingConfig": {"mode": "ANY"}},
    }[name]
    (call,) = record.reply.message["tool_calls"]
    assert (call["function"]["name"], json.loads(call["function"]["arguments"])) == ("bid", {"count": 3})
    assert json.dumps(TOOLS) == before


@pytest.mark.parametrize(
    ("name", "word"), [("openai", "length"), ("anthropic", "max_tokens"), ("gemini", "MAX_TOKENS")]
)
def test_running_out_of_tokens_has_one_name(provider, path, route, name, word):
    provider.script = Say(finish=word)
    assert ask(path, route(name)).reply.finish_reason == "length"


@every_provider
@pytest.mark.parametrize(("status", "tries"), [(400, 1), (403, 1), (429, 5), (529, 5)])
def test_a_status_is_recorded_as_it_came_and_litellm_repeats_no_call(
    provider, path, route, name, status, tries
):
    provider.script = fault(status, "Because.")
    record = ask(path, route(name))
    assert (record.failure, len(provider.calls), len(lines(path))) == (str(status), tries, tries)
    assert "Because." in record.error


def test_gemini_draws_several_candidates_in_one_request(provider, path, route):
    provider.script = ["a", "b", "c"]
    wanted = draws(route("gemini", samples_per_request=3), 3)
    sample(path, wanted)
    assert (results(path, wanted), [call.n for call in provider.calls]) == (["a", "b", "c"], [3])


def test_gemini_is_billed_for_its_thoughts(provider, path, route):
    body = Gemini.reply([Say("ok")], (100, 20), "g")
    body["usageMetadata"] |= {"thoughtsTokenCount": 50, "totalTokenCount": 170}
    provider.script = Raw(200, body)
    assert ask(path, route("gemini", price=PER_TOKEN)).cost_usd == 0.07


def test_gemini_names_its_wait_in_the_body(provider, path, route):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.3s"}]
    error = {"code": 429, "message": "You exceeded your current quota", "status": "RESOURCE_EXHAUSTED"}
    provider.script = lambda call: "ok" if call.number else Raw(429, {"error": {**error, "details": details}})
    assert ask(path, route("gemini")).reply
    assert provider.calls[1].time - provider.calls[0].time >= 0.3


def test_a_tool_call_that_gemini_botched_is_the_models_reply_and_is_not_asked_again(provider, path, route):
    provider.script = Say(finish="MALFORMED_FUNCTION_CALL")
    record = ask(path, route("gemini"), forced=TOOLS)
    assert (record.reply.finish_reason, len(provider.calls)) == ("malformed_call", 1)


@pytest.mark.parametrize(
    ("name", "model", "asked", "named"),
    [
        ("anthropic", {}, {"seed": 1}, "sampling.seed"),
        ("anthropic", {}, {"seed": 1, "presence_penalty": 0.5}, "sampling.presence_penalty"),
        ("anthropic", {"samples_per_request": 2}, {}, "samples_per_request"),
        ("openai", {}, {"stop": list("abcde")}, "sampling.stop"),
        ("gemini", {}, {"min_p": 0.1}, "sampling.min_p"),
        ("gemini", {"model": "gemini/unheard-of"}, {"forced": SCHEMA}, "a response schema"),
        ("openai", {"model": "openai/o3"}, {"temperature": 0.5}, "sampling.temperature"),
        ("openai", {"model": "perplexity/sonar"}, {"forced": TOOLS}, "tools"),
    ],
)
@pytest.mark.parametrize("drop_params", [False, True])
def test_what_a_route_cannot_do_is_refused_by_name_and_never_dropped(
    provider, path, route, monkeypatch, name, model, asked, named, drop_params
):
    monkeypatch.setattr(litellm(), "drop_params", drop_params)
    with pytest.raises(TabiaError, match=f"^model {name}: .* does not support .*{named}"):
        ask(path, route(name, **model), **asked)
    assert provider.calls == []
