"""What lookups, a prompt cache and service tiers do to a forecast and a bill."""

from dataclasses import replace
from math import inf

import pytest
from support.agents import agent_study, calling, fill_steps
from support.sampling import draws

from tabia import load_eval
from tabia.measures.sample import Sample
from tabia.models.protocol import Completion, ModelSpec, Price, Prices, PromptCache, Surcharge
from tabia.sampling.cells import cells
from tabia.sampling.cost import billed_usd, forecast, saved_usd, worst_lookups_usd
from tabia.sampling.guard import prompt_bound
from tabia.sampling.ledger import Ledger

PROMPTS, REPLIES = Price(input=1e6, output=0), Price(input=0, output=1e6)
"""A dollar a token."""
HOUSE = ModelSpec(name="house", model="openai/house", price=PROMPTS)
CACHE = PromptCache(0, write=1.25, read=0.1, steered_by="marks")
RESULT = "x" * 66
KNOWN_BYTES = 70
LIMIT = 50


@pytest.fixture
def priced(monkeypatch):
    return lambda prices: monkeypatch.setattr("tabia.models.backends.prices_of", lambda spec: prices)


def looking(folder, price, *lookups, **keys):
    """Samples that may make three lookups. The first few have made so many and ended; a negative number waits."""
    arms = {"a": {"lookups": {"fixed": {"think": RESULT}, "max": 3}}}
    model = {"name": "m", "model": "openai/m", "price": price.model_dump()}
    path = agent_study(folder, arms, models=[model], samples=len(lookups) or 1, **keys)

    def script(cell, index, step):
        if step < abs(lookups[index]):
            return calling(("think", {"thought": "Hm."}))
        return "Done." if lookups[index] >= 0 else None

    [cell] = cells(load_eval(path))
    ledger = Ledger(fill_steps(path, script) if lookups else folder / "none.jsonl")
    return [Sample.read(cell, index, ledger).steps[-1].draw for index in range(len(lookups) or 1)], ledger


def test_at_worst_each_lookup_adds_a_full_reply_and_every_result_to_the_prompt(tmp_path):
    [draw], ledger = looking(tmp_path, PROMPTS)
    first = prompt_bound(draw.request)
    assert forecast([draw], ledger)["m"].worst_usd == 4 * first + (1 + 2 + 3) * (LIMIT + KNOWN_BYTES)
    assert worst_lookups_usd(Prices(REPLIES), draw) == 3 * LIMIT
    assert worst_lookups_usd(Prices(Price(input=0, output=0)), draw) == 0


def test_a_step_is_charged_the_surcharges_that_its_own_prompt_and_tier_may_meet(tmp_path):
    [draw], _ = looking(tmp_path, REPLIES)
    third = prompt_bound(draw.request) + 3 * (LIMIT + KNOWN_BYTES)
    long, tier = Surcharge(Price(input=0, output=5e6), third), Surcharge(Price(input=0, output=2e6), 0, True)
    prices = Prices(REPLIES, (long, tier))
    assert worst_lookups_usd(prices, draw) == (1 + 1 + 5) * LIMIT
    in_tier = replace(draw.request, sampling=draw.request.sampling | {"service_tier": "priority"})
    assert worst_lookups_usd(prices, replace(draw, request=in_tier)) == (2 + 2 + 5) * LIMIT


def test_without_samples_half_of_the_lookups_are_expected_each_with_half_of_the_results(tmp_path):
    [draw], ledger = looking(tmp_path, PROMPTS)
    prompt = forecast([replace(draw, lookups=None)], ledger)["m"].expected_usd
    step = prompt + LIMIT / 2 + KNOWN_BYTES / 3.5 / 2
    assert forecast([draw], ledger)["m"].expected_usd == pytest.approx(prompt + 1.5 * step)


@pytest.mark.parametrize(("lookups", "replies"), [((3, 2, -1), 2.5), ((0, 0, -1), 1), ((3, 3, -3), 1)])
def test_a_sample_is_expected_to_make_as_many_lookups_as_those_that_ended(tmp_path, lookups, replies):
    found = forecast(*looking(tmp_path, REPLIES, *lookups))["m"]
    assert (found.calls, found.in_ledger, found.expected_usd) == (1, 2, replies * LIMIT / 2)


@pytest.mark.parametrize(("tier", "expected"), [("flex", 25), ("priority", 50), (None, 50)])
def test_only_the_flex_tier_is_forecast_at_the_flex_price(tmp_path, priced, tier, expected):
    priced(Prices(REPLIES, flex=Price(input=0, output=5e5)))
    assert (
        forecast(draws(HOUSE, 1, service_tier=tier), Ledger(tmp_path / "l"))["house"].expected_usd == expected
    )


def test_a_forecast_says_what_the_cache_saves_and_what_fewer_calls_would_cost(tmp_path, priced):
    priced(Prices(PROMPTS, cache=CACHE))
    found = forecast(draws(HOUSE, 16, "x" * 350), Ledger(tmp_path / "l"))["house"]
    assert found.expected_usd == pytest.approx(100 * (1.25 + 15 * 0.1))
    assert found.saved_usd == pytest.approx(1600 - found.expected_usd)
    assert found.in_fewer_calls_usd == pytest.approx(100 * (1.25 + 0.1))


def test_a_bill_prices_what_was_read_and_written_and_the_saving_is_its_share_of_any_tier():
    prices = Prices(Price(input=1e6, output=1e6), cache=CACHE)
    bill = Completion((), input_tokens=1000, output_tokens=0, cache_read_tokens=600, cache_write_tokens=160)
    assert billed_usd(HOUSE, prices, bill) == billed_usd(HOUSE, prices, replace(bill, stated_usd=inf)) == 500
    assert (saved_usd(prices, bill, 500), saved_usd(prices, bill, 250)) == (500, 250)
    assert saved_usd(prices, Completion(()), 3) == 0
    assert billed_usd(HOUSE, prices, Completion((), input_tokens=0, output_tokens=7)) == 7
