"""What is said of a request before any call."""

import os

import pytest
from support.provider import Raw
from support.sampling import draws, sample

from tabia.errors import TabiaError
from tabia.models.backends import backend_of
from tabia.models.hosted.library import litellm
from tabia.models.protocol import Request
from tabia.sampling.ledger import Ledger

CLAUDE, GEMINI, GPT = "anthropic/claude-haiku-4-5", "gemini/gemini-3.5-flash", "openai/gpt-5.4-mini"
ONE_OF = {"oneOf": [{"type": "string"}, {"type": "integer"}]}
THINKING = {"thinking": {"type": "enabled", "budget_tokens": 1024}}


def closed(**fields):
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def tool(schema, name="bid", **keys):
    function = {"name": name, "parameters": schema, **keys}
    return {"tools": [{"type": "function", "function": function}], "tool_choice": "required"}


def forced(schema):
    form = {"name": "reply", "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": form}}


@pytest.fixture
def check(provider):
    def check(model, form, **sampling):
        request = Request(
            [{"role": "user", "content": "Go."}], sampling={"max_tokens": 2000, **sampling}, **form
        )
        return backend_of(provider.spec(model=model)).open(None).check(request)

    yield check
    assert provider.calls == []


@pytest.mark.parametrize(
    ("model", "form", "sampling", "advice"),
    [
        (GPT, forced(closed(to=ONE_OF)), {}, "at 'to'.*`oneOf`.*write `anyOf`"),
        ("openrouter/openai/gpt-5.4", forced(closed(to=ONE_OF)), {}, "`oneOf`"),
        (GPT, tool({"type": "object", "properties": {}}, strict=True), {}, "additionalProperties: false"),
        (GPT, tool(closed(to={}) | {"required": []}, strict=True), {}, "optional field 'to'"),
        ("openai/house", tool(closed(), "place bid"), {}, "'place bid'; give that action a `name`"),
        (CLAUDE, tool(closed(), "dice.bid"), {}, "'dice.bid'"),
        (CLAUDE, tool(closed()), THINKING, "thinking with a forced tool call.*mode: schema"),
        (CLAUDE, tool(closed()), {"reasoning_effort": "low"}, "forced tool call"),
        ("anthropic/claude-sonnet-5-5", tool(closed()), {}, "a forced tool call.*mode: schema"),
        (CLAUDE, {}, {**THINKING, "temperature": 0.5}, "temperature"),
        (CLAUDE, {}, {**THINKING, "max_tokens": 400}, "max_tokens"),
        ("deepseek/deepseek-v4-pro", forced(closed()), {}, "DeepSeek.*mode: json"),
    ],
)
def test_a_request_that_the_provider_rejects_is_refused_with_what_to_change(
    check, model, form, sampling, advice
):
    with pytest.raises(TabiaError, match=f"^model house: .*{advice}"):
        check(model, form, **sampling)


@pytest.mark.parametrize(
    ("model", "form", "warning"),
    [
        (GEMINI, tool(closed(face={"type": "integer", "enum": [2, 3]})), "`enum` of face"),
        (GEMINI, tool(closed(sure={"type": "boolean", "enum": [True]})), "`enum` of sure"),
        (CLAUDE, forced(closed(count={"type": "integer", "minimum": 2})), "`minimum` of count"),
        (CLAUDE, forced(closed(why={"type": "string", "maxLength": 9})), "`maxLength` of why"),
        ("openai/house", forced(closed(to=ONE_OF)), "which OpenAI rejects"),
    ],
)
def test_what_may_not_be_forced_is_a_warning(check, model, form, warning):
    (said,) = check(model, form)
    assert warning in said


@pytest.mark.parametrize("model", [CLAUDE, GEMINI, GPT, "openai/house"])
@pytest.mark.parametrize("form", [tool, forced])
def test_a_schema_that_is_sent_whole_gives_no_warning(check, model, form):
    schema = closed(oneOf={"type": "string", "enum": ["a", "b"]}, minimum={"type": "integer"})
    assert check(model, form(schema)) == []


def test_a_server_of_ones_own_may_have_dots_in_its_tools_names(check):
    assert check("openai/house", tool(closed(), "dice.bid")) == []


@pytest.mark.parametrize("route", ["ollama", "ollama_chat"])
@pytest.mark.parametrize(("reason", "tokens"), [("length", 100), ("stop", 99)])
def test_a_reply_from_ollama_that_ran_out_of_tokens_says_so(provider, path, route, reason, tokens):
    words = {"response": "I bid", "message": {"role": "assistant", "content": "I bid"}}
    provider.script = Raw(
        200, {**words, "done": True, "done_reason": reason, "prompt_eval_count": 9, "eval_count": tokens}
    )
    (draw,) = draws(provider.spec(model=f"{route}/qwen3"), 1, max_tokens=100)
    session = sample(path, [draw])
    assert (Ledger(path).get(draw.key).reply.finish_reason, session.warnings()) == (reason, [])


def test_litellm_is_told_to_fetch_nothing_even_after_a_host_has_restored_its_environment(monkeypatch):
    litellm()
    monkeypatch.delenv("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", raising=False)
    litellm()
    assert os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] == "True"
