import threading
import time

from support.provider import fault
from support.sampling import draws, results, sample

MINUTE = 0.2
"""In seconds, so that the test is short."""


def tokens_a_minute(limit, each):
    lock, taken = threading.Lock(), []

    def script(call):
        with lock:
            now = time.monotonic()
            recent = [then for then in taken if then > now - MINUTE]
            if (len(recent) + 1) * each > limit:
                return fault(429, retry_after=f"{recent[0] + MINUTE - now + 0.001:.3f}")
            taken.append(now)
        return "ok"

    return script


def test_every_sample_is_drawn_under_a_limit_of_tokens_a_minute(provider, path):
    provider.script = tokens_a_minute(30_000, each=8_000)
    wanted = draws(provider.spec(), 80)
    session = sample(path, wanted)
    assert (results(path, wanted), session.warnings()) == (["ok"] * 80, [])


def test_a_429_uses_up_no_try_while_the_route_answers_others(provider, path):
    def script(call):
        refused = sum(earlier.prompt == "unlucky" for earlier in provider.calls)
        return fault(429, retry_after=0.001) if call.prompt == "unlucky" and refused <= 12 else "ok"

    provider.script = script
    wanted = draws(provider.spec(), 1, "unlucky") + draws(provider.spec(), 60)
    sample(path, wanted, concurrency=2)
    assert results(path, wanted) == ["ok"] * 61


def test_a_request_that_always_gets_429_is_given_up_once_the_others_are_drawn(provider, path):
    provider.script = lambda call: fault(429, retry_after=0.001) if call.prompt == "too large" else "ok"
    wanted = draws(provider.spec(), 1, "too large") + draws(provider.spec(), 20)
    session = sample(path, wanted)
    assert (results(path, wanted), session.warnings()) == (["429"] + ["ok"] * 20, [])


def test_a_route_that_only_ever_says_429_is_given_up(provider, path):
    provider.script = fault(429, retry_after=0.001)
    session = sample(path, draws(provider.spec(), 80))
    assert "its first 6 calls all failed" in session.warnings()[0]
