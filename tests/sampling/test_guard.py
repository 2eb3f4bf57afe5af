import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabia.models.protocol import Price, Request
from tabia.sampling.guard import Budget, prompt_bound, reply_bound, usd


def asking(content, **keys):
    return Request([{"role": "user", "content": content}], **keys)


def test_a_call_that_exactly_fits_is_allowed_and_the_next_is_not():
    guard = Budget(0.3)
    assert [guard.set_aside(0.1) for _ in range(4)] == [True, True, True, False]
    assert not guard.set_aside(1e-12)


def test_a_refused_call_holds_nothing():
    guard = Budget(1)
    assert not guard.set_aside(1.000001)
    assert guard.idle
    assert guard.set_aside(1)


def test_settling_frees_what_was_not_spent():
    guard = Budget(1)
    guard.set_aside(0.75)
    guard.settle(0.75, 0.2)
    assert not guard.set_aside(0.81)
    assert guard.set_aside(0.8)


def test_a_bill_above_the_worst_case_is_charged_in_full():
    guard = Budget(1)
    guard.set_aside(0.1)
    guard.settle(0.1, 0.9)
    assert not guard.set_aside(0.11)
    assert guard.set_aside(0.1)


def test_the_guard_is_idle_only_when_every_call_has_settled():
    guard = Budget(1)
    states = [guard.idle]
    for step in [lambda: guard.set_aside(0.1)] * 2 + [lambda: guard.settle(0.1, 0)] * 2:
        step()
        states.append(guard.idle)
    assert states == [True, False, False, False, True]


@given(st.integers(0, 300), st.lists(st.tuples(st.integers(1, 60), st.integers(0, 60), st.booleans())))
def test_spend_stays_within_the_budget_in_any_order_of_calls(budget, calls):
    guard, flying, spent = Budget(budget / 100), [], 0
    for worst, cost, land_one in calls:
        fits = spent + sum(held for held, _ in flying) + worst <= budget
        assert guard.set_aside(worst / 100) == fits
        if fits:
            flying.append((worst, min(cost, worst)))
        if land_one and flying:
            held, billed = flying.pop(0)
            guard.settle(held / 100, billed / 100)
            spent += billed


FRAME = len('[{"role": "user", "content": ""}]') + 100


@pytest.mark.parametrize(
    ("text", "size"), [("", 0), ("abc", 3), ("é", 2), ("骰子", 6), ("🎲", 4), ("\ud800", 3)]
)
def test_a_prompt_is_bounded_by_its_bytes(text, size):
    assert prompt_bound(asking(text)) == FRAME + size


def test_tools_and_a_schema_count_with_the_instructions_that_providers_add():
    tools, form = [{"a": 1}], {"b": 22}
    assert prompt_bound(asking("", tools=tools)) == FRAME + len(', [{"a": 1}]') + 800
    assert prompt_bound(asking("", response_format=form)) == FRAME + len(', {"b": 22}') + 800
    assert prompt_bound(asking("", tools=tools, response_format=form)) == FRAME + 12 + 11 + 1600


def test_an_image_counts_for_far_more_than_its_address():
    parts = [{"text": "x"}, {"url": "a"}, "y", {"url": "b"}]
    written = len('[{"text": "x"}, {"url": "a"}, "y", {"url": "b"}]')
    assert prompt_bound(asking(parts)) == FRAME - len('""') + written + 100_000


@pytest.mark.parametrize(
    ("sampling", "bound"),
    [
        ({}, None),
        ({"max_tokens": None}, None),
        ({"max_tokens": "4k"}, None),
        ({"max_tokens": 0}, None),
        ({"max_tokens": -1}, None),
        ({"thinking": {"budget_tokens": 1024}}, None),
        ({"max_tokens": 7}, 7),
        ({"max_completion_tokens": 9}, 9),
        ({"max_tokens": 7, "max_completion_tokens": 9}, 9),
        ({"max_tokens": 9, "max_completion_tokens": 7}, 9),
        ({"max_tokens": 7, "thinking": {"budget_tokens": 1024}}, 1031),
        ({"max_tokens": 7, "thinking": {"budget_tokens": -1}}, 7),
        ({"max_tokens": 7, "thinking": {"type": "adaptive"}}, 7),
        ({"max_tokens": 7, "thinking": True}, 7),
        ({"max_tokens": 7, "thinking_budget": 1}, 8),
        ({"max_tokens": 7, "thinking_budget": 50}, 57),
        ({"max_tokens": 7, "extra_body": {"thinking_budget": 50}}, 57),
    ],
)
def test_a_reply_is_bounded_by_its_limit_and_its_thinking(sampling, bound):
    assert reply_bound(asking("", sampling=sampling)) == bound


def test_prices_are_per_million_tokens():
    assert usd(Price(input=3, output=15), 500_000, 200_000) == 4.5
