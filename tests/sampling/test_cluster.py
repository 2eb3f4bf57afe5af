"""Sampling on a real Ray cluster on this machine."""

import asyncio
import os
import signal
import socket
import threading

import pytest
from support.provider import fault
from support.sampling import PER_TOKEN, draws, lines, results, sample

from tabia.errors import TabiaError
from tabia.models.cluster import Cluster, connect
from tabia.models.protocol import ModelSpec, Request
from tabia.sampling.ledger import Ledger
from tabia.sampling.session import Session

ray = pytest.importorskip("ray")


@pytest.mark.parametrize("address", ["127.0.0.1:{port}", "ray://127.0.0.1:{port}", "locl"])
def test_a_wrong_address_is_refused_at_once(provider, path, address):
    with (
        socket.socket() as closed,
        pytest.raises(TabiaError, match=r"^--ray .*give its HOST:PORT, or 'local'"),
    ):
        closed.bind(("127.0.0.1", 0))
        sample(path, draws(provider.spec(), 1), ray=address.format(port=closed.getsockname()[1]))


@pytest.mark.slow
class TestLocalCluster:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def cluster():
        _, disconnect = connect("local")
        yield
        disconnect()

    def test_it_stays_on_loopback_and_runs_no_api_server(self):
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
        assert "dashboard" not in ray._private.worker.global_worker.node.all_processes

    def test_the_driver_keeps_ledger_budget_and_key_while_workers_call_and_die(
        self, provider, path, monkeypatch
    ):
        monkeypatch.setenv("HOUSE_KEY", "set-after-the-cluster-started")
        killed = threading.Event()

        def script(call):
            if call.number == 6:
                for actor in ray._private.state.actors(actor_state_name="ALIVE").values():
                    os.kill(actor["Pid"], signal.SIGKILL)
                killed.set()
            return fault(400, "Bad set-after-the-cluster-started") if call.prompt == "bad" else "ok"

        provider.script = script
        spec = provider.spec(price=PER_TOKEN, api_key_env="HOUSE_KEY")
        good, bad = draws(spec, 12), draws(spec, 1, "bad")
        session = sample(path, good + bad, budget_usd=5, concurrency=1, ray="local")
        assert killed.is_set()
        assert results(path, good + bad) == ["ok"] * 12 + ["400"]
        lost = [entry for entry in lines(path) if entry["samples"][0].get("failure") == "worker"]
        assert [entry["cost_usd"] for entry in lost] == [0.1]
        assert session.spent_usd == {"house": pytest.approx(12 * 0.02 + 0.1)}
        assert len(provider.calls) == len(lines(path))
        assert {call.headers["authorization"] for call in provider.calls} == {
            "Bearer set-after-the-cluster-started"
        }
        assert "set-after" not in path.read_text()

    def test_a_checks_warnings_are_passed_on(self):
        spec = ModelSpec(name="old", model="openai/house", api_base="http://127.0.0.1:9", price=PER_TOKEN)
        tool = {"name": "fold", "strict": True, "parameters": {"type": "object"}}
        request = Request([], [{"type": "function", "function": tool}])
        cluster = Cluster("local")
        try:
            (warning,) = cluster.model(spec).check(request)
        finally:
            asyncio.run(cluster.close())
        assert "additionalProperties" in warning

    def test_an_embedded_model_is_checked_and_sampled_on_the_workers(self, path, tmp_path):
        pytest.importorskip("llguidance")
        from support.tiny_model import save_tiny_model

        spec = ModelSpec(name="tiny", model=save_tiny_model(tmp_path / "tiny"))
        wanted = draws(spec, 4, max_tokens=12, temperature=1)

        with Session(Ledger(path), ray="local") as session:
            with pytest.raises(TabiaError, match="heat"):
                session.scheduler.check(draws(spec, 1, heat=1))
            session.sample(wanted)
        assert len(set(results(path, wanted)) - {None}) == 4
