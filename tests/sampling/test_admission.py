import asyncio
import time

import pytest

from tabia.sampling.guard import Budget, Slots
from tabia.sampling.pace import Pace


def in_a_loop(test):
    return lambda: asyncio.run(asyncio.wait_for(test(), 5))


async def begun(*work):
    """Tasks that have gone as far as they can."""
    tasks = [asyncio.create_task(one) for one in work]
    await settled()
    return tasks


async def settled():
    for _ in range(20):
        await asyncio.sleep(0)


def results(tasks):
    return [task.result() if task.done() else "waiting" for task in tasks]


@in_a_loop
async def test_a_call_waits_for_money_that_those_in_flight_may_give_back():
    budget = Budget(1)
    calls = await begun(budget.reserve(0.7), budget.reserve(0.7), budget.reserve(0.1))
    assert results(calls) == [True, "waiting", "waiting"]  # the small one does not jump the queue
    budget.settle(0.7, 0.2)
    await settled()
    assert (results(calls), budget.empty) == ([True, True, True], False)


@in_a_loop
async def test_the_purse_is_empty_once_a_call_does_not_fit_with_nothing_in_flight():
    budget = Budget(1)
    assert budget.empty is False
    calls = await begun(budget.reserve(0.7), budget.reserve(0.7), budget.reserve(0.1))
    budget.settle(0.7, 0.5)
    await settled()
    assert (results(calls), budget.empty) == ([True, False, False], True)


@in_a_loop
async def test_a_free_call_never_waits_and_is_never_in_flight():
    budget = Budget(1)
    calls = await begun(budget.reserve(0.7), budget.reserve(0), budget.reserve(0.7), budget.reserve(0))
    budget.settle(0, 0)
    await settled()
    assert results(calls) == [True, True, "waiting", True]


@in_a_loop
async def test_a_slot_is_taken_when_one_is_given_back():
    slots = Slots(Pace(3, proven=True))
    calls = await begun(*(slots.take() for _ in range(5)))
    assert [call.done() for call in calls] == [True, True, True, False, False]
    slots.give_back()
    await settled()
    assert [call.done() for call in calls] == [True, True, True, True, False]


@in_a_loop
async def test_no_call_waits_for_a_route_that_is_stopped():
    slots = Slots(Pace(1))
    calls = await begun(*(slots.take() for _ in range(3)))
    slots.pace.stopped = "no call can succeed"
    slots.give_back()
    await settled()
    assert results(calls) == [None] * 3


@in_a_loop
async def test_a_pause_ends_by_itself():
    slots = Slots(Pace(1))
    assert slots.pause() is None
    slots.pace.not_before = time.monotonic() + 100
    assert slots.pause() == pytest.approx(100, abs=5)
    slots.pace.not_before = end = time.monotonic() + 0.02
    await slots.take()
    assert time.monotonic() >= end


@in_a_loop
async def test_without_a_budget_no_paid_call_fits():
    assert await Budget(None).reserve(0.01) is False
