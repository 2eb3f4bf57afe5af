from dataclasses import replace
from datetime import UTC, datetime

import pytest
from support.sampling import draws

from tabia.errors import TabiaError
from tabia.models.protocol import Completion, ModelSpec, Price, Prices, Surcharge
from tabia.sampling.attempt import Attempt, Drawn
from tabia.sampling.calls import Call
from tabia.sampling.cost import Forecast, billed_usd, forecast, worst_usd
from tabia.sampling.ledger import Ledger

# A dollar for a token of the prompt, and a thousand for one of a reply.
PRICE = Price(input=1e6, output=1e9)
FREE = Prices(Price(input=0, output=0))
HOUSE = ModelSpec(name="house", model="openai/house", price=PRICE, samples_per_request=2)
PROMPT_BOUND = len('[{"role": "user", "content": "Your move."}]') + 100
PROMPT_GUESS = len("Your move.") / 3.5


def ledger_with(path, *entries):
    """Each entry is a draw and the tokens of its reply, or `failed`."""
    for draw, tokens in entries:
        result = {"failure": "500"} if tokens == "failed" else {"message": {"content": "ok"}}
        attempt = Attempt(
            time=datetime.now(UTC),
            seconds=0,
            name="house",
            model="openai/house",
            output_tokens=None if tokens == "failed" else tokens,
            cost_usd=0,
            position="",
            replicate=0,
            samples=[Drawn(key=draw.key, index=draw.index, **result)],
            request={},
        )
        with path.open("ab") as file:
            file.write(attempt.line())
    return Ledger(path)


def test_the_worst_case_is_one_prompt_and_a_full_reply_for_each_sample():
    assert worst_usd(Prices(PRICE), Call(tuple(draws(HOUSE, 3)))) == PROMPT_BOUND + 300_000


def test_the_worst_case_takes_each_surcharge_that_could_apply():
    long, tier = Price(input=2e6, output=0), Price(input=0, output=3e9)
    prices = Prices(PRICE, (Surcharge(long, from_tokens=1000), Surcharge(tier, by_service_tier=True)))

    def worst(*arguments, **sampling):
        return worst_usd(prices, Call(tuple(draws(HOUSE, 1, *arguments, **sampling))))

    assert worst() == PROMPT_BOUND + 100_000
    assert worst(service_tier="priority") == PROMPT_BOUND + 300_000
    assert worst("Your move." + "!" * 1000) == 2 * (PROMPT_BOUND + 1000) + 100_000


def test_only_a_free_call_has_a_worst_case_without_a_limit():
    endless = Call(tuple(draws(HOUSE, 1, max_tokens=None)))
    assert worst_usd(FREE, endless) == 0
    with pytest.raises(TabiaError) as refusal:
        worst_usd(Prices(PRICE), endless)
    assert str(refusal.value) == (
        "model house: its calls cost money and nothing limits a reply's length; set sampling.max_tokens"
    )


def test_a_bill_is_the_tokens_at_the_evals_price_or_else_what_the_table_says():
    used, listed = Completion((), input_tokens=7, output_tokens=2), HOUSE.model_copy(update={"price": None})
    assert billed_usd(HOUSE, Prices(PRICE), replace(used, cost_usd=5)) == 2007
    assert billed_usd(listed, Prices(PRICE), replace(used, cost_usd=5)) == 5
    assert billed_usd(listed, Prices(PRICE), used) == 2007


@pytest.mark.parametrize("usage", [{}, {"input_tokens": 7}, {"output_tokens": 2}])
def test_a_bill_without_usage_is_unknown_unless_the_model_is_free(usage):
    assert billed_usd(HOUSE, Prices(PRICE), Completion((), **usage)) is None
    assert billed_usd(HOUSE, FREE, Completion((), **usage)) == 0


def test_a_forecast_takes_replies_to_be_half_their_limit(tmp_path):
    assert forecast(draws(HOUSE, 3), Ledger(tmp_path / "ledger.jsonl")) == {
        "house": Forecast(
            "house", 2, 3, 0, pytest.approx(2 * PROMPT_GUESS + 150_000, abs=1e-6), 2 * PROMPT_BOUND + 300_000
        )
    }


@pytest.mark.parametrize(("lengths", "expected"), [((10, 30, None), 20), ((500, 700, 0), 100)])
def test_a_forecast_takes_replies_to_be_like_those_in_the_ledger(tmp_path, lengths, expected):
    wanted = draws(HOUSE, 4)
    ledger = ledger_with(tmp_path / "ledger.jsonl", *zip(wanted, [*lengths, "failed"], strict=True))
    [found] = forecast(wanted, ledger).values()
    assert (found.calls, found.samples, found.in_ledger) == (1, 1, 3)
    assert found.expected_usd == pytest.approx(PROMPT_GUESS + 1000 * expected, abs=1e-6)


def test_a_forecast_counts_tools_and_a_schema_as_prompt(tmp_path):
    forced = {"tools": [{"a": 1}], "response_format": {"b": 22}}
    [found] = forecast(draws(HOUSE, 1, forced=forced), Ledger(tmp_path / "ledger.jsonl")).values()
    written = len('[{"a": 1}]{"b": 22}')
    assert found.expected_usd == pytest.approx(PROMPT_GUESS + written / 3.5 + 50_000, abs=1e-6)


def test_what_is_drawn_or_free_costs_nothing_and_what_has_no_limit_is_unknown(tmp_path):
    done, free = draws(HOUSE, 1), draws(ModelSpec(name="tiny", model="local/tiny"), 5, max_tokens=None)
    endless = draws(HOUSE.model_copy(update={"name": "endless"}), 1, max_tokens=None)
    found = forecast(done + free + endless, ledger_with(tmp_path / "ledger.jsonl", (done[0], 9)))
    assert found["house"] == Forecast("house", 0, 0, 1, 0, 0)
    assert found["tiny"] == Forecast("tiny", 1, 5, 0, 0, 0)
    assert replace(found["endless"], problem=None) == Forecast("endless", 1, 1, 0, None, None)
    assert found["endless"].problem.endswith("set sampling.max_tokens")
