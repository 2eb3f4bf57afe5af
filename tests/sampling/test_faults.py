import socket
import threading
import time
from email.utils import formatdate

import pytest
from support.provider import RESET, Raw, Say, fault
from support.sampling import PER_TOKEN, draws, lines, results, sample

from tabia.models.protocol import CallFailed, Remedy
from tabia.sampling import pace
from tabia.sampling.ledger import Ledger
from tabia.sampling.pace import Pace


def failures(path):
    return [entry["samples"][0].get("failure") for entry in lines(path)]


@pytest.mark.parametrize("status", [401, 402, 403, 404])
def test_five_denials_stop_a_route_without_a_retry_and_the_others_go_on(provider, path, status):
    provider.script = lambda call: fault(status, "Not for you.") if call.body["model"] == "shut" else "ok"
    shut, house = draws(provider.spec("shut"), 8), draws(provider.spec(), 8)
    session = sample(path, shut + house)
    assert results(path, shut + house) == [str(status)] * 5 + [None] * 3 + ["ok"] * 8
    assert len(provider.calls) == 13
    (warning,) = session.warnings()
    assert warning.startswith("model shut was stopped, because 5 calls in a row were denied")
    assert f"the last failure was {status}" in warning and "Not for you." in warning


def test_denials_between_successes_stop_nothing(provider, path):
    provider.script = lambda call: "ok" if call.number % 5 == 4 else fault(403)
    assert sample(path, draws(provider.spec(), 15), concurrency=1).warnings() == []
    assert len(provider.calls) == 15


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        (fault(429), "429"),
        (fault(500), "500"),
        (fault(503), "503"),
        (fault(529), "529"),
        (RESET, "connection"),
    ],
)
def test_a_passing_fault_is_tried_again_and_each_try_is_in_the_ledger(provider, path, answer, failure):
    provider.script = lambda call: answer if call.number < 2 else "ok"
    wanted = draws(provider.spec(), 1)
    sample(path, wanted)
    assert (failures(path), len(provider.calls)) == ([failure, failure, None], 3)
    assert results(path, wanted) == ["ok"]


def test_a_request_that_always_fails_is_tried_five_times_and_stops_no_other(provider, path):
    provider.script = lambda call: fault(500) if call.prompt == "cursed" else "ok"
    wanted = draws(provider.spec(), 1, "cursed") + draws(provider.spec(), 3)
    session = sample(path, wanted)
    assert (results(path, wanted), len(provider.calls), session.warnings()) == (
        ["500", "ok", "ok", "ok"],
        8,
        [],
    )


def test_the_whole_route_waits_as_long_as_it_is_told(provider, path):
    provider.script = lambda call: fault(429, retry_after=0.4) if call.number == 0 else "ok"
    sample(path, draws(provider.spec(), 4))
    assert provider.calls[1].time - provider.calls[0].time >= 0.4


@pytest.mark.parametrize("told", [lambda: 7200, lambda: formatdate(time.time() + 7200, usegmt=True)])
def test_a_wait_of_hours_stops_the_route(provider, path, told):
    provider.script = fault(429, retry_after=told())
    session = sample(path, draws(provider.spec(), 4))
    assert len(provider.calls) == 1
    assert "the provider asks for a wait of 7," in session.warnings()[0]


def test_a_provider_that_takes_few_at_once_gets_fewer_and_every_sample_is_drawn(provider, path):
    room = threading.Semaphore(3)

    def script(call):
        if not room.acquire(blocking=False):
            return fault(429)
        time.sleep(0.05)
        room.release()
        return "ok"

    provider.script = script
    wanted = draws(provider.spec(), 40)
    sample(path, wanted, concurrency=16)
    assert results(path, wanted) == ["ok"] * 40
    assert max(call.in_flight for call in provider.calls[-10:]) <= 6


def test_an_empty_quota_stops_the_route_at_once(provider, path):
    provider.script = fault(429, "You exceeded your current quota.", "insufficient_quota")
    session = sample(path, draws(provider.spec(), 8))
    assert (len(provider.calls), failures(path)) == (1, ["429"])
    assert "You exceeded your current quota." in session.warnings()[0]


def test_a_server_that_is_not_running_is_given_up_soon(provider, path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        session = sample(
            path, draws(provider.spec(api_base=f"http://127.0.0.1:{closed.getsockname()[1]}"), 500)
        )
    assert failures(path) == ["connection"] * 6
    assert "its first 6 calls all failed" in session.warnings()[0]


def test_a_route_that_goes_down_for_good_is_given_up(provider, path):
    provider.script = lambda call: "ok" if call.number < 3 else fault(503)
    session = sample(path, draws(provider.spec(), 500), concurrency=4)
    assert len(provider.calls) < 25
    assert "it no longer answers" in session.warnings()[0]


def test_requests_that_are_always_rejected_cannot_keep_a_rerun_from_the_rest(provider, path):
    provider.script = lambda call: fault(400, "Too long.") if call.prompt == "long" else "ok"
    long, short = draws(provider.spec(), 20, "long"), draws(provider.spec(), 2)
    assert "its first 20 calls all failed" in sample(path, long + short).warnings()[0]
    assert sample(path, long + short).warnings() == []
    assert results(path, long + short) == ["400"] * 20 + ["ok"] * 2


@pytest.mark.parametrize(
    ("answer", "failure", "cost"),
    [
        ([], "empty", 0.1),
        (Say('{"action": {"type": "fold"}}', finish="error"), "error", 0.02),
        (Raw(200, b"<html>Sign in</html>", {"content-type": "text/html"}), "invalid", 0.1),
        (Raw(200, b'{"choices": [{"mess'), "invalid", 0.1),
        (Raw(200, {"choices": [{"index": 0}]}), "invalid", 0.1),
        (Raw(200, {"error": {"message": "No credit.", "code": 402}}), "402", 0),
        (fault(400), "400", 0),
        (fault(422), "422", 0),
    ],
)
def test_an_answer_that_is_no_reply_is_a_failure_and_not_the_models_doing(
    provider, path, answer, failure, cost
):
    provider.script = answer
    wanted = draws(provider.spec(price=PER_TOKEN), 1)
    session = sample(path, wanted, budget_usd=1)
    assert (results(path, wanted), session.spent_usd, len(provider.calls)) == ([failure], {"house": cost}, 1)


def test_one_broken_choice_does_not_spoil_the_others(provider, path):
    provider.script = ["a", Say("half", finish="error"), "c"]
    wanted = draws(provider.spec(samples_per_request=3), 3)
    sample(path, wanted)
    assert results(path, wanted) == ["a", "error", "c"]


def test_reasoning_that_used_up_max_tokens_is_a_reply_that_ran_out(provider, path):
    provider.script = Say(reasoning="Let me think", finish="length")
    (draw,) = draws(provider.spec(), 1)
    sample(path, [draw])
    reply = Ledger(path).get(draw.key).reply
    assert reply.message == {"role": "assistant", "content": None, "reasoning_content": "Let me think"}
    assert reply.finish_reason == "length"


def test_calls_that_fail_together_halve_the_pace_once_and_successes_win_it_back():
    route, busy = Pace(16), CallFailed("429", "", Remedy.RETRY)
    limits = [route.limit]
    route.succeeded()
    limits.append(route.limit)
    for _ in range(2):
        started = time.monotonic()
        for _ in range(5):
            route.failed(busy, started)
        limits.append(route.limit)
    for _ in range(100):
        route.succeeded()
    assert [*limits, route.limit] == [1, 16, 8, 4, 16]


def test_waits_double_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(pace, "FIRST_WAIT", 0.5)
    for count, longest in [(1, 0.5), (2, 1), (5, 8), (20, 30)]:
        assert longest / 2 <= pace.backoff(count) <= longest
