"""A prompt is paid for once, by a server that bills as Anthropic does. No key and no word of a prompt changes."""

import json
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest
from support.prompt_cache import CachingClaude
from support.provider import Raw, fault
from support.sampling import draws, lines, requests, sample
from support.studies import says, study, write
from support.wire import OpenAI, Say

from tabia import run_eval
from tabia.errors import TabiaError
from tabia.models.backends import backend_of
from tabia.models.chat import providers
from tabia.models.protocol import ModelSpec, Request
from tabia.sampling import prompt_cache
from tabia.sampling.cells import Draw
from tabia.sampling.cost import forecast
from tabia.sampling.ledger import Ledger
from tabia.sampling.session import Session
from tabia.study.plan.outline import cost_blocks

CLAUDE, USD_IN, USD_OUT = "anthropic/claude-sonnet-4-6", 3e-6, 15e-6
MARK = {"type": "ephemeral"}
CALL = {"id": "c1", "type": "function", "function": {"name": "look", "arguments": "{}"}}


def words(start, tokens=2000):
    return f"{start} ".ljust(4 * tokens, "x")


def said(role, content, **keys):
    return {"role": role, "content": content, **keys}


POLICY = said("system", words("Policy"))
TOOLS = [{"type": "function", "function": {"name": "look", "description": words("Looks"), "parameters": {}}}]


def asked(spec, prompts, indices, *, tools=None, **sampling):
    """Every prompt's first sample, then every prompt's second. Two prompts in a row are two arms of a position."""
    return [
        Draw(spec, Request(messages, tools, sampling={"max_tokens": 10, **sampling}), f"p{n // 2}", 0, index)
        for index in (range(indices) if isinstance(indices, int) else indices)
        for n, messages in enumerate(prompts)
    ]


def positions(count, policy=(POLICY,), tokens=2000):
    return [[*policy, said("user", words(n, tokens))] for n in range(count)]


@pytest.fixture
def claude(provider):
    provider.script = CachingClaude()
    return provider.script


@pytest.fixture
def spec(provider):
    return provider.spec(model=CLAUDE, api_base=provider.url, price=None)


def written(claude):
    return claude.total("cache_creation_input_tokens")


@pytest.mark.parametrize("price", [None, {"input": 3, "output": 15}])
def test_each_prefix_is_written_once_and_the_charge_is_the_bill(provider, claude, path, price):
    claude.delay = 0.05
    wanted = asked(provider.spec(model=CLAUDE, api_base=provider.url, price=price), positions(3), 4)
    session = sample(path, wanted, budget_usd=5)
    assert (written(claude), claude.total("input_tokens")) == (2000 + 3 * 2000, 0)
    billed = 1.25 * 8000 + 0.1 * (12 * 4000 - 8000)
    assert session.total_usd == pytest.approx(billed * USD_IN + 12 * 5 * USD_OUT)
    assert session.saved_usd["house"] == pytest.approx((12 * 4000 - billed) * USD_IN)
    assert max(call.in_flight for call in provider.calls) > 1
    assert session.warnings() == []


def test_the_ledger_has_the_keys_and_requests_of_a_run_without_the_cache(spec, claude, path, tmp_path):
    sample(path, asked(spec, positions(1), 2), budget_usd=5)
    plain, cached = tmp_path / "plain.jsonl", claude.billed_tokens
    sample(plain, asked(spec.model_copy(update={"prompt_cache": False}), positions(1), 2), budget_usd=5)
    assert (cached, claude.billed_tokens - cached) == (1.35 * 4000, 2 * 4000)
    assert [line["samples"] for line in lines(path)] == [line["samples"] for line in lines(plain)]
    assert requests(path) == requests(plain)


@pytest.mark.parametrize(
    ("prompts", "samples"),
    [(positions(1), 1), (positions(3, policy=()), 1), (positions(2, policy=(), tokens=500), 3)],
    ids=["one call", "nothing shared", "short"],
)
def test_what_would_not_be_read_is_not_marked(provider, spec, claude, path, prompts, samples):
    sample(path, asked(spec, prompts, samples), budget_usd=5)
    assert len(provider.calls) == len(prompts) * samples
    assert not any("cache_control" in json.dumps(call.body) for call in provider.calls)


def test_single_samples_write_only_the_tools_that_they_share(spec, claude, path):
    prompts = [[said("system", words(n)), said("user", "Go.")] for n in range(3)]
    sample(path, asked(spec, prompts, 1, tools=TOOLS), budget_usd=5)
    assert 2000 < written(claude) == claude.total("cache_read_input_tokens") / 2 < 2100


@pytest.mark.parametrize(
    "result", ["Found.", "", [{"type": "text", "text": "Found."}]], ids=["text", "empty", "parts"]
)
def test_a_conversation_that_ends_in_a_tools_result_is_kept(spec, claude, path, result):
    turns = [said("assistant", None, tool_calls=[CALL]), said("tool", result, tool_call_id="c1")]
    sample(path, asked(spec, [[*positions(1)[0], *turns]], 2, tools=TOOLS), budget_usd=5)
    assert claude.usages[1]["cache_read_input_tokens"] > 6000
    assert (claude.usages[1]["input_tokens"] == 0) == bool(result)


def test_a_later_round_and_a_later_step_read_what_was_kept_and_write_nothing(spec, claude, path):
    [prompt] = positions(1)
    with Session(Ledger(path), budget_usd=5) as session:
        session.sample(asked(spec, [prompt], 2))
        session.sample(asked(spec, [prompt], [2]))
        session.sample(asked(spec, [[*prompt, said("assistant", "Hm."), said("user", words("More"))]], 1))
    assert [usage["cache_read_input_tokens"] for usage in claude.usages] == [0, 4000, 4000, 4000]
    assert written(claude) == 4000


def test_a_matchs_rules_are_kept_though_its_turns_come_one_by_one(spec, claude, path):
    sample(path, [replace(draw, in_match=True) for draw in asked(spec, positions(1), 1)], budget_usd=5)
    assert written(claude) == 2000


def test_when_the_first_call_fails_another_writes(provider, spec, claude, path):
    provider.script = lambda call: fault(400) if call.number == 0 else claude(call)
    sample(path, asked(spec, positions(1), 4), budget_usd=5)
    assert [usage["cache_read_input_tokens"] for usage in claude.usages] == [0, 4000, 4000]


def test_a_long_run_comes_back_to_a_prompt_before_it_expires_and_arms_take_turns(
    provider, spec, claude, path, monkeypatch
):
    claude.clock = lambda: 100.0 * len(provider.calls)  # so a prompt outlives two other calls
    monkeypatch.setattr(prompt_cache, "time", SimpleNamespace(monotonic=lambda: 0.0))
    sample(path, asked(spec, positions(6, policy=()), 3), budget_usd=5, concurrency=1)
    order = [call.body["messages"][0]["content"][0]["text"][0] for call in provider.calls]
    assert ("".join(order), written(claude)) == ("010101232323454545", 6 * 2000)


def test_a_cache_that_is_never_read_is_given_up(spec, claude, path):
    claude.lifetime = 0
    session = sample(path, asked(spec, positions(1), 12), budget_usd=5, concurrency=1)
    assert [bool(usage["input_tokens"]) for usage in claude.usages] == [False] * 9 + [True] * 3
    assert "did not read them back" in session.warnings()[0]


def test_a_prompt_with_marks_of_its_own_gets_no_more(provider, spec, claude, path):
    sample(path, asked(spec, positions(1, policy=[POLICY | {"cache_control": MARK}]), 2), budget_usd=5)
    assert [json.dumps(call.body).count("cache_control") for call in provider.calls] == [1, 1]


@pytest.mark.parametrize("route", [CLAUDE, "anthropic/claude-of-tomorrow"])
def test_the_guard_sets_aside_a_write_even_for_a_model_with_a_price(provider, path, route):
    # A token for each byte, as the guard supposes: $0.0081 at list price, and $0.0102 to write.
    usage = {"input_tokens": 0, "cache_creation_input_tokens": 8000, "output_tokens": 1}
    reply = {"id": "m", "model": "m", "content": [{"type": "text", "text": "ok"}], "stop_reason": "end_turn"}
    provider.script = Raw(200, reply | {"usage": usage})
    spec = provider.spec(model=route, api_base=provider.url, price={"input": 1, "output": 0})
    wanted = asked(spec, positions(1, policy=()), 2)
    assert (sample(path, wanted, budget_usd=0.009).out_of_budget, provider.calls) == (True, [])
    session = sample(path, wanted, budget_usd=0.019)
    assert (len(provider.calls), session.total_usd) == (1, pytest.approx(0.01))


def chat_reply(**usage):
    return Raw(200, OpenAI.reply([Say("ok")], None, "m") | {"usage": {"completion_tokens": 1, **usage}})


def test_openrouter_gets_marks_on_parts_and_a_write_is_no_overcharge(provider, path):
    details = {"cache_write_tokens": 4000}
    provider.script = chat_reply(prompt_tokens=4000, prompt_tokens_details=details, cost=0.005)
    spec = provider.spec(model="openrouter/anthropic/claude-x", price={"input": 1, "output": 0})
    session = sample(path, asked(spec, positions(1), 2), budget_usd=5)
    assert provider.calls[1].body["messages"] == [
        said(message["role"], [{"type": "text", "text": message["content"], "cache_control": MARK}])
        for message in positions(1)[0]
    ]
    assert (session.warnings(), session.saved_usd["house"]) == ([], pytest.approx(-0.002))


def test_openai_alone_gets_a_key_for_the_longest_prefix_that_is_reused(provider, path, monkeypatch):
    def keys(samples, **sampling):
        provider.calls.clear()
        path.unlink(missing_ok=True)
        wanted = asked(provider.spec("gpt-4o", price=None), positions(2), samples, **sampling)
        sample(path, wanted, budget_usd=5, concurrency=1)
        assert not any("cache_control" in json.dumps(call.body) for call in provider.calls)
        return [call.body.get("prompt_cache_key") for call in provider.calls]

    assert keys(2) == [None] * 4
    monkeypatch.setattr(providers, "OPENAI_HOST", "127.0.0.1")
    (first, second, *again), (shared, same) = keys(2), keys(1)
    assert (again, shared, len({first, second, shared, None})) == ([first, second], same, 4)
    assert keys(1, prompt_cache_key="mine") == ["mine"] * 2


def test_an_address_in_the_environment_is_not_openai(monkeypatch):
    spec = ModelSpec(name="m", model="openai/gpt-4o")
    monkeypatch.delenv("OPENAI_API_BASE", raising=False)
    monkeypatch.setenv("OPENAI_BASE_URL", "")
    assert providers.is_openai(spec)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:8000/v1")
    assert not providers.is_openai(spec)


def test_flex_is_forecast_and_charged_at_half_price(provider, path):
    spec, costs = provider.spec("gpt-6-luna", price=None), []
    for tier in ("default", "flex"):
        provider.script = Raw(200, chat_reply(prompt_tokens=100).body | {"service_tier": tier})
        wanted = asked(spec, positions(1, policy=(), tokens=100), 1, service_tier=tier)
        expected = forecast(wanted, Ledger(path))["gpt-6-luna"].expected_usd
        costs.append((expected, sample(path, wanted, budget_usd=1).total_usd))
    assert costs[1] == pytest.approx([cost / 2 for cost in costs[0]])


def test_a_forecast_allows_for_writes_and_reads(spec, path):
    # Prompts of 14,000 characters, half of them shared, are guessed at 4,000 tokens; replies at half their limit.
    prompts = positions(3, policy=[said("system", words("Policy", 1750))], tokens=1750)
    found = forecast(asked(spec, prompts, 4), Ledger(path))["house"]
    billed = 1.25 * 8000 + 0.1 * (12 * 4000 - 8000)
    assert found.expected_usd == pytest.approx(billed * USD_IN + 12 * 5 * USD_OUT, rel=0.01)
    assert found.saved_usd == pytest.approx((12 * 4000 - billed) * USD_IN, rel=0.01)


@pytest.mark.parametrize(
    ("model", "suggested"),
    [
        ({"model": "openai/gpt-4o"}, True),
        ({"model": "openai/gpt-4o", "samples_per_request": 4}, False),
        ({"model": "openai/gpt-4o", "price": {"input": 0.001, "output": 100}}, False),
        ({"model": CLAUDE}, False),
    ],
)
def test_a_plan_suggests_several_samples_a_request_where_they_work_and_pay(path, model, suggested):
    costs = forecast(asked(ModelSpec(name="m", **model), positions(1), 8), Ledger(path))
    assert ("samples_per_request: 8" in str(list(cost_blocks([costs["m"]], 1)))) == suggested


@pytest.mark.parametrize(
    ("route", "tools", "accepted"),
    [
        ("openai/gpt-6-luna", False, True),
        ("openai/gpt-6-luna", True, False),
        ("openai/gpt-5-codex", False, False),
        ("mistral/mistral-small-latest", False, False),
    ],
)
def test_a_plan_suggests_several_samples_a_request_only_where_a_run_accepts_them(
    path, route, tools, accepted
):
    spec = ModelSpec(name="m", model=route, price={"input": 10, "output": 0.1})
    forced = {"tools": [{"type": "function", "function": {"name": "fold"}}]} if tools else None
    wanted = draws(spec, 8, forced=forced)
    advice = str(list(cost_blocks([forecast(wanted, Ledger(path))["m"]], 1)))
    assert ("samples_per_request: 8" in advice) == accepted
    several = backend_of(spec.model_copy(update={"samples_per_request": 8})).open("a-key")
    with nullcontext() if accepted else pytest.raises(TabiaError, match="remove samples_per_request"):
        several.check(wanted[0].request)


def test_a_cache_does_not_let_a_dearer_arm_pass_a_gate_on_cost(provider, claude, tmp_path):
    # The baseline is too short to be kept. The arm is three times as long, and is billed less.
    claude.text = says("call")
    model = {"name": "m", "model": CLAUDE, "api_base": provider.url}
    gate = {"baseline": "a", "arm": "b", "measure": "cost_usd", "max": 0.0015}
    eval = study(tmp_path, targets=1, models=[model], gates=[gate], budget_usd=5, samples=12)
    write(tmp_path / "a.yaml", {"user": words("a", 500)})
    write(tmp_path / "b.yaml", {"user": words("b", 1500)})
    report = run_eval(eval, out=tmp_path / "out")
    assert claude.billed_tokens < 2 * 12 * 500
    assert report.gates[0].verdict == "fail"
