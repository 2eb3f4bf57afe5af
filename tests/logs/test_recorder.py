import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest
from support.logs import TOOLS, user
from support.provider import Provider
from support.wire import Say

from tabia.errors import TabiaError
from tabia.logs import read_logs
from tabia.logs.recorder import Recorder
from tabia.models.hosted import library


@dataclass
class Board:
    cells: object
    odds: float


def test_what_is_recorded_is_read_back(tmp_path):
    log = tmp_path / "new" / "log.jsonl"
    Recorder(log, match="m1").record(
        state=Board(np.array([1, 2]), float("nan")), reply="é\ud83d", action="fold"
    )
    (decision,) = read_logs(log, "decisions")
    assert (decision.match, decision.state) == ("m1", {"cells": [1, 2], "odds": None})
    assert (decision.reply, decision.action, decision.executed) == ("é\ud83d", {"type": "fold"}, None)
    assert decision.time.endswith("+00:00")


@pytest.mark.parametrize(
    ("decision", "message"),
    [
        ({"acton": "fold"}, "unknown key 'acton'; did you mean 'action'"),
        ({"state": [1]}, "state: should be a mapping"),
        ({"state": {"a": object()}}, "Unable to serialize"),
        ({"state": {(0, 1): "x"}}, "keys must be str"),
    ],
)
def test_a_decision_that_could_not_be_read_back_is_not_written(tmp_path, decision, message):
    with pytest.raises(TabiaError, match=message):
        Recorder(tmp_path / "log.jsonl").record(**decision)
    assert not (tmp_path / "log.jsonl").exists()


def test_long_lines_from_many_threads_stay_whole(tmp_path):
    recorder = Recorder(tmp_path / "log.jsonl")
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda turn: recorder.record(turn=turn, reply="x" * 50_000), range(64)))
    assert sorted(d.source["turn"] for d in read_logs(recorder.path, "decisions")) == list(range(64))


@pytest.fixture
def litellm(monkeypatch):
    module = library.litellm()
    for name in ("", "input_", "success_", "failure_", "_async_input_", "_async_success_", "_async_failure_"):
        monkeypatch.setattr(module, f"{name}callback" if name else "callbacks", [])
    return module


@pytest.mark.filterwarnings("ignore:.*ReadOnly")
@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize(
    ("model", "cost"), [("openai/house", None), ("anthropic/house", 100 * 1e-6 + 20 * 4e-6)]
)
def test_litellms_calls_are_recorded_once_as_they_were_made(tmp_path, litellm, asynchronous, model, cost):
    log = tmp_path / "log.jsonl"
    litellm.callbacks.append(Recorder(log).litellm_callback())
    messages, state = user("Refund me."), {"days": 45}

    async def play(provider):
        call = {"model": model, "messages": messages, "tools": TOOLS, "api_key": "secret", "max_tokens": 50}
        call |= {"api_base": provider.url, "metadata": {"tabia": {"match": "t1", "state": state}}}
        call |= {"input_cost_per_token": 1e-6, "output_cost_per_token": 4e-6} if cost else {}
        response = await litellm.acompletion(**call) if asynchronous else litellm.completion(**call)
        state["days"] = 0
        messages[0]["content"] = "Changed."
        messages.append(response.choices[0].message)
        deadline = time.monotonic() + 20
        while not (log.exists() and log.stat().st_size) and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        await asyncio.sleep(0.1)

    with Provider(Say(tool="refund", arguments={"amount": 20})) as provider:
        asyncio.run(play(provider))
    (decision,) = read_logs(log, "decisions")
    assert (decision.match, decision.state, decision.messages) == ("t1", {"days": 45}, user("Refund me."))
    assert (decision.tools, decision.action) == (TOOLS, {"type": "refund", "amount": 20})
    assert (decision.settings, decision.dropped) == ({"max_tokens": 50}, ())
    assert decision.cost_usd == pytest.approx(cost)
    assert "secret" not in log.read_text() and "tabia" not in str(provider.calls[0].body)
