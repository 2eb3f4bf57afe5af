import os
import resource
import signal
import subprocess
import sys
import threading
import time

import pytest
from support.sampling import PER_TOKEN, draws, lines, results, sample

from tabia.errors import BrokenRun, TabiaError
from tabia.sampling import scheduler
from tabia.sampling.ledger import Ledger

RUN = """
from pathlib import Path
from support.sampling import draws, sample
from tabia.models.protocol import ModelSpec
sample(Path(sys.argv[1]), draws(ModelSpec.model_validate_json(sys.argv[2]), 60), concurrency=8)
"""


def test_after_kill_9_a_rerun_repeats_only_the_calls_that_were_in_flight(provider, path):
    midway, killed = threading.Event(), threading.Event()

    def script(call):
        if call.number >= 30:
            midway.set()
            killed.wait()
        return f"reply {call.number}"

    provider.script = script
    spec, code = provider.spec(), f"import sys; sys.path[:] = {sys.path!r}{RUN}"
    with subprocess.Popen([sys.executable, "-c", code, path, spec.model_dump_json()]) as first:
        try:
            assert midway.wait(120)
            with pytest.raises(TabiaError, match="another run is writing"):
                sample(path, draws(spec, 60))
        finally:
            first.kill()
    killed.set()
    kept = [text for text in results(path, draws(spec, 60)) if text]
    assert sample(path, draws(spec, 60)).calls == 60 - len(kept)
    final = results(path, draws(spec, 60))
    assert len(set(final) - {None}) == len(lines(path)) == 60
    assert set(kept) <= set(final)
    assert len(provider.calls) <= 60 + 8


def test_a_full_disk_stops_the_run_and_leaves_the_ledger_whole(provider, path):
    wanted = draws(provider.spec(), 200)
    sample(path, wanted[:1])
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(path.stat().st_size * 5.5), usual[1]))
    try:
        with pytest.raises(BrokenRun, match=r"cannot write the ledger: .*make room and run again"):
            sample(path, wanted, concurrency=4)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (len(lines(path)), Ledger(path).warnings) == (5, [])
    assert len(provider.calls) <= 5 + 4


def test_a_ledger_that_cannot_be_made_is_refused_before_anything_is_sent(provider, path):
    path.write_text("")
    with pytest.raises(TabiaError, match="cannot write the ledger"):
        sample(path / "ledger.jsonl", draws(provider.spec(), 1))
    assert provider.calls == []


def interrupting(then):
    """Answers three calls, and presses Ctrl-C when two more are in flight."""

    def script(call):
        if call.number == 4:
            os.kill(os.getpid(), signal.SIGINT)
        if call.number >= 3:
            then()
        return "ok"

    return script


def test_ctrl_c_sends_no_more_and_keeps_the_paid_replies_that_were_on_their_way(provider, path):
    provider.script = interrupting(lambda: time.sleep(0.7))
    wanted = draws(provider.spec(price=PER_TOKEN), 50)
    with pytest.raises(KeyboardInterrupt):
        sample(path, wanted, budget_usd=5, concurrency=2)
    assert results(path, wanted).count("ok") == len(provider.calls) == 5


def test_a_paid_call_that_ctrl_c_cannot_wait_for_is_charged_its_worst_case(provider, path, monkeypatch):
    monkeypatch.setattr(scheduler, "GRACE", 0.05)
    provider.script = interrupting(provider.closing.wait)
    wanted = draws(provider.spec(price=PER_TOKEN), 6)
    with pytest.raises(KeyboardInterrupt):
        sample(path, wanted, budget_usd=5, concurrency=2)
    assert sorted(results(path, wanted[:5])) == ["interrupted"] * 2 + ["ok"] * 3
    assert Ledger(path).total_usd("house") == pytest.approx(3 * 0.02 + 2 * 0.1)


def test_ctrl_c_does_not_wait_for_free_calls_and_frees_the_ledger(provider, path):
    provider.script = interrupting(provider.closing.wait)
    with pytest.raises(KeyboardInterrupt):
        sample(path, draws(provider.spec(), 6), concurrency=2)
    provider.script = "ok"
    assert sample(path, draws(provider.spec(), 6)).calls == 3
