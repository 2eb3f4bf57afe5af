"""A cancelled job and a closed terminal."""

import os
import signal
import subprocess
import sys
import threading

import pytest
from support.sampling import PER_TOKEN, draws, lines, sample
from support.studies import says, study

from tabia.sampling.ledger import Ledger
from tabia.sampling.progress import Progress
from tabia.sampling.session import Session


@pytest.fixture
def waiting(monkeypatch):
    """Set once the run has begun to wait for its calls. Its terminal has gone by then."""
    event = threading.Event()

    def say(_, text):
        if text.startswith("Waiting"):
            event.set()
            raise OSError("Input/output error")

    monkeypatch.setattr(Progress, "say", say)
    return event


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_sent_twice_stops_the_run_and_keeps_every_paid_reply(provider, path, waiting, number):
    def script(call):
        if call.number == 6:
            os.kill(os.getpid(), number)
        if call.number >= 3:
            waiting.wait(60)
        if call.number == 6:
            os.kill(os.getpid(), number)
        return "ok"

    provider.script = script
    usual = signal.signal(number, signal.SIG_DFL)
    try:
        with pytest.raises(KeyboardInterrupt):
            sample(path, draws(provider.spec(price=PER_TOKEN), 50), budget_usd=5, concurrency=4)
    finally:
        assert signal.signal(number, usual) is signal.SIG_DFL
    assert [entry["samples"][0].get("failure") for entry in lines(path)] == [None] * 7
    assert len(provider.calls) == 7


def test_a_signal_between_rounds_stops_the_run_too(path):
    with pytest.raises(KeyboardInterrupt), Session(Ledger(path)):
        signal.raise_signal(signal.SIGTERM)


def test_under_nohup_a_closed_terminal_does_not_stop_the_run(provider, path):
    provider.script = lambda call: os.kill(os.getpid(), signal.SIGHUP) or "ok"
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        assert sample(path, draws(provider.spec(), 3)).calls == 3
    finally:
        signal.signal(signal.SIGHUP, usual)


def test_a_cancelled_job_in_the_background_exits_as_after_ctrl_c(provider, tmp_path):
    in_flight, stopping = threading.Event(), threading.Event()

    def script(call):
        if call.number == 2:
            in_flight.set()
        if call.number:
            stopping.wait(120)
        return says("call")

    provider.script = script
    eval = study(tmp_path, models=[provider.model(price=PER_TOKEN)], budget_usd=9)
    code = "import signal, tabia.cli; signal.signal(signal.SIGINT, signal.SIG_IGN); tabia.cli.main()"
    command = [sys.executable, "-c", code, "run", eval, "--out", "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert in_flight.wait(120)
        run.terminate()
        assert any(line.startswith("Waiting up to") for line in run.stderr)
        stopping.set()
        assert "Interrupted" in run.stderr.read()
    assert run.returncode == 130
    assert [entry["cost_usd"] for entry in lines(tmp_path / "out" / "ledger.jsonl")] == [0.02] * 3
