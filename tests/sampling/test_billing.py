"""What a bill teaches about later calls."""

from dataclasses import replace

import pytest
from support.sampling import PER_TOKEN, draws

from tabia.models.protocol import Completion, ModelSpec, Price, Prices, PromptCache
from tabia.sampling.calls import Call
from tabia.sampling.cost import Billing

PAID = ModelSpec(name="house", model="openai/house", price=PER_TOKEN)
ONE, TWO = Call(tuple(draws(PAID, 1))), Call(tuple(draws(PAID, 2)))


def billing(**price):
    return Billing(PAID, Prices(Price(**PER_TOKEN | price), cache=PromptCache(0, write=1, read=0)))


def used(tokens, usd=None):
    return Completion((), input_tokens=100, output_tokens=tokens, stated_usd=usd)


@pytest.mark.parametrize(
    "bill", [used(100), used(100, 0.1005), used(20, 0.01), Completion((), stated_usd=0.05)]
)
def test_a_bill_within_a_percent_of_the_price_or_below_it_is_no_news(bill):
    bills = billing()
    bills.charge(ONE, bill)
    assert (bills.worst_usd(ONE), bills.warnings) == (0.1, {})


def test_a_cache_discount_that_a_router_did_not_give_is_no_wrong_price():
    bills = billing(input=1000)
    assert bills.charge(ONE, replace(used(20, 0.12), cache_read_tokens=100)) == 0.12
    assert bills.warnings == {}


def test_a_wrong_price_and_an_ignored_limit_multiply_and_each_is_said_once():
    bills = billing()
    for bill in (used(20, 0.04), used(20, 0.03), used(300, 0.6), used(600, 1.2)):
        bills.charge(ONE, bill)
    assert bills.worst_usd(TWO) == pytest.approx(2.4)
    assert list(bills.warnings.values()) == [
        "model house billed 2 times what its price gives for a call; the bill was charged, but forecasts are too "
        "low until you correct its price",
        "model house billed $0.60 for a call whose worst case was $0.20, so the budget may not hold exactly; "
        "check that the route obeys max_tokens",
    ]


def test_a_free_model_that_bills_may_cost_as_much_for_each_later_sample():
    bills = billing(output=0)
    bills.charge(TWO, used(20, 0.5))
    assert (bills.worst_usd(ONE), bills.corrected(0, 8), bills.is_paid) == (0.25, 2, True)
