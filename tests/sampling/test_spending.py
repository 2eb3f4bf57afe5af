import time

import pytest
from support.provider import fault
from support.sampling import PER_TOKEN, draws, lines, results, sample

from tabia.errors import TabiaError
from tabia.models.hosted.library import litellm
from tabia.models.hosted.prices import prices_of
from tabia.models.protocol import ModelSpec, Price
from tabia.sampling.cost import Forecast, forecast
from tabia.sampling.ledger import Ledger

TABLE_ENTRY = {
    "litellm_provider": "openai",
    "mode": "chat",
    "input_cost_per_token": 1e-6,
    "output_cost_per_token": 4e-6,
    "cache_read_input_token_cost": 1e-7,
    "cache_creation_input_token_cost": 2e-6,
    "output_cost_per_reasoning_token": 5e-6,
    "input_cost_per_token_above_200k_tokens": 3e-6,
    "output_cost_per_token_priority": 9e-6,
}


@pytest.fixture
def paid(provider):
    return provider.spec(price=PER_TOKEN)


@pytest.fixture
def listed(provider, monkeypatch):
    monkeypatch.setitem(litellm().model_cost, "listed", TABLE_ENTRY)
    return provider.spec("listed", price=None)


@pytest.mark.parametrize(
    ("price", "max_tokens", "budget", "advice"),
    [
        (PER_TOKEN, 100, None, "there is no budget; set budget_usd in the eval, or give --budget"),
        (PER_TOKEN, None, 5, "set sampling.max_tokens"),
        (None, 100, 5, "no price is known for openai/house; give it `price"),
    ],
)
def test_nothing_is_sent_to_any_model_if_one_could_cost_an_unknown_sum(
    provider, path, price, max_tokens, budget, advice
):
    wanted = draws(provider.spec("free"), 1) + draws(provider.spec(price=price), 1, max_tokens=max_tokens)
    with pytest.raises(TabiaError, match=f"^model house: .*{advice}") as refusal:
        sample(path, wanted, budget_usd=budget)
    assert (refusal.value.exit_code, provider.calls) == (2, [])


def test_a_price_of_zero_needs_no_budget_and_no_limit(provider, path):
    session = sample(path, draws(provider.spec(), 2, max_tokens=None))
    assert (session.calls, session.spent_usd, session.out_of_budget) == (2, {"house": 0}, False)


def test_many_calls_in_flight_at_their_worst_stay_within_one_budget(provider, path):
    provider.usage = (100, 100)
    provider.script = lambda call: time.sleep(0.02) or "ok"
    wanted = [draw for name in "ab" for draw in draws(provider.spec(name, price=PER_TOKEN), 40)]
    session = sample(path, wanted, budget_usd=1.25, concurrency=32)
    assert len(provider.calls) == 12
    assert sum(session.spent_usd.values()) == pytest.approx(1.2)
    assert session.out_of_budget


def test_the_budget_runs_out_only_when_nothing_is_in_flight_and_the_next_call_does_not_fit(
    provider, path, paid
):
    # After 21 samples at $0.02, $0.08 is left: the first sum that is short of a worst case.
    session = sample(path, draws(paid, 31), budget_usd=0.5, concurrency=16)
    assert len(provider.calls) == 21
    assert session.warnings() == [
        "the budget of $0.50 ran out with 10 samples still to draw; finishing would cost about $0.20, "
        "and at most $1.00; run again to go on, with --budget to allow more"
    ]


def test_a_budget_covers_one_invocation_and_the_ledger_knows_the_total(path, paid):
    sample(path, draws(paid, 31), budget_usd=0.5)
    session = sample(path, draws(paid, 31), budget_usd=0.5)
    assert (session.out_of_budget, session.warnings()) == (False, [])
    assert session.spent_usd == {"house": pytest.approx(0.2)}
    assert Ledger(path).total_usd("house") == pytest.approx(0.62)


def test_each_sample_of_a_request_is_reserved_for(provider, path):
    session = sample(path, draws(provider.spec(price=PER_TOKEN, samples_per_request=8), 8), budget_usd=0.79)
    assert (provider.calls, session.out_of_budget) == ([], True)


def test_a_free_model_goes_on_when_the_budget_has_run_out(provider, path, paid):
    free = draws(provider.spec("free"), 3)
    assert sample(path, draws(paid, 3) + free, budget_usd=0).out_of_budget
    assert None not in results(path, free)


def test_a_failure_releases_its_reservation(provider, path, paid):
    provider.script = lambda call: fault(500) if call.number < 3 else "ok"
    session = sample(path, draws(paid, 1), budget_usd=0.1)
    assert [entry["cost_usd"] for entry in lines(path)] == [0, 0, 0, 0.02]
    assert not session.out_of_budget


def test_a_timeout_is_charged_its_worst_case_and_its_retry_must_fit_too(provider, path):
    provider.script = lambda call: provider.closing.wait()
    wanted = draws(provider.spec(price=PER_TOKEN, timeout=0.05), 1)
    session = sample(path, wanted, budget_usd=0.25)
    assert [(entry["cost_usd"], entry["cost_is_bound"]) for entry in lines(path)] == [(0.1, True)] * 2
    assert (results(path, wanted), session.out_of_budget) == (["timeout"], True)


@pytest.mark.parametrize("usage", [None, (0, 0), (100, 0)])
def test_a_reply_without_usage_is_charged_its_worst_case(provider, path, paid, usage):
    provider.usage = usage
    assert sample(path, draws(paid, 1), budget_usd=1).spent_usd == {"house": 0.1}


def test_a_provider_that_ignores_max_tokens_is_found_out_by_its_first_reply(provider, path, paid):
    provider.usage = (100, 400)
    session = sample(path, draws(paid, 20), budget_usd=1, concurrency=16)
    assert session.spent_usd == {"house": pytest.approx(0.8)}
    assert "billed $0.40 for a call whose worst case was $0.10" in session.warnings()[0]


def test_without_a_price_the_table_gives_one(provider, path, listed):
    provider.version = "listed"
    session = sample(path, draws(listed, 1), budget_usd=1)
    assert session.spent_usd == {"listed": pytest.approx(100 * 1e-6 + 20 * 4e-6)}


def test_the_worst_case_takes_the_dearest_price_that_can_apply(listed):
    prices = prices_of(listed)
    assert prices.highest(199_999) == Price(input=2, output=5)
    assert prices.highest(200_000) == Price(input=3, output=5)
    assert prices.highest(10, service_tier=True) == Price(input=2, output=9)


def test_a_zero_in_the_table_is_no_price(listed, monkeypatch):
    monkeypatch.setitem(litellm().model_cost, "listed", {**TABLE_ENTRY, "output_cost_per_token": 0})
    with pytest.raises(TabiaError, match="no price is known"):
        prices_of(listed)


@pytest.mark.parametrize("route", ["gpt-4o-mini", "anthropic/claude-sonnet-4-5", "gemini/gemini-2.5-flash"])
def test_the_big_providers_have_prices(route):
    usual = prices_of(ModelSpec(name=route, model=route)).usual
    assert 0.1 < usual.input < usual.output < 20


def test_a_forecast_counts_calls_and_costs_and_sends_nothing(provider, path):
    spec = provider.spec(price=PER_TOKEN, samples_per_request=4)
    tiny = ModelSpec(name="tiny", model="local/tiny")
    assert forecast(draws(spec, 2), Ledger(path))["house"] == Forecast("house", 1, 2, 0, 0.1, 0.2)
    sample(path, draws(spec, 2), budget_usd=1)
    plan = forecast(
        draws(spec, 12) * 2 + draws(tiny, 5) + draws(provider.spec("new", price=None), 1), Ledger(path)
    )
    assert plan["house"] == Forecast("house", 3, 10, 2, pytest.approx(0.2), pytest.approx(1.0))
    assert plan["tiny"] == Forecast("tiny", 1, 5, 0, 0, 0)
    assert (plan["new"].worst_usd, "no price is known" in plan["new"].problem) == (None, True)
    assert len(provider.calls) == 1
