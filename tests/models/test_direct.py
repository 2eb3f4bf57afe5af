"""The direct backend sends what release 1.0 sent, by the same way, and to nobody else."""

import json
import os
import shutil
import ssl
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from models.wire_cases import CASES, DIRECT, sent
from support.provider import Provider, Raw
from support.sampling import draws, results, sample

from tabia.models import backends

HERE = Path(__file__).parent
RECORDED = {
    call["case"]: call for call in map(json.loads, (HERE / "wire-1.0.jsonl").read_text().splitlines())
}


@pytest.mark.parametrize("name", CASES)
def test_a_request_crosses_the_wire_as_in_release_1_0(name, monkeypatch):
    route, _, kind = name.partition(": ")
    if kind in DIRECT:
        monkeypatch.setattr(backends, "HostedModel", None)
    call, before = sent(name, lambda spec: backends.backend_of(spec).open(None)), RECORDED[name]
    if route == "openrouter":
        before["body"].setdefault("provider", {})["require_parameters"] = True
    if kind == "usual key":  # which that release sent to any address
        before["headers"]["authorization"] = "Bearer no-key"
    if kind in ("developer", "odd keys", "pattern"):  # which it had litellm rewrite
        before["body"] |= {
            key: value for key, value in CASES[name][1].body.items() if key in ("messages", "tools")
        }
    assert call == before
    for part in ("tools", "response_format"):  # a model writes fields in their order
        assert json.dumps(call["body"].get(part)) == json.dumps(before["body"].get(part))


def test_openrouter_may_be_told_not_to_require_parameters(provider, path):
    sample(path, draws(provider.spec(model="openrouter/a/b"), 1, provider={"require_parameters": False}))
    assert provider.calls[0].body["provider"] == {"require_parameters": False}


def test_openrouter_needs_no_price_for_a_model_in_the_table(provider, path):
    wanted = draws(provider.spec(model="openrouter/deepseek/deepseek-v4-pro", price=None), 1)
    session = sample(path, wanted, budget_usd=1)
    assert (results(path, wanted), session.spent_usd["house"] > 0) == (["reply 0"], True)


@pytest.mark.parametrize("bypass", ["", "127.0.0.1"])
def test_a_proxy_is_used_unless_the_host_is_exempt(provider, path, monkeypatch, bypass):
    with Provider("by proxy") as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", bypass)
        wanted = draws(provider.spec(), 1)
        sample(path, wanted)
    assert results(path, wanted) == ["reply 0" if bypass else "by proxy"]


def test_a_redirect_to_another_origin_carries_no_key(provider, path, monkeypatch):
    monkeypatch.setenv("HOUSE_KEY", "the-secret")
    with Provider() as elsewhere:
        provider.script = Raw(307, b"", {"location": f"{elsewhere.url}/v1/chat/completions"})
        sample(path, draws(provider.spec(api_key_env="HOUSE_KEY"), 1))
    assert "the-secret" in str(provider.calls[0].headers)
    assert "the-secret" not in str(elsewhere.calls[0].headers)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
@pytest.mark.parametrize("trusted", [True, False])
def test_a_certificate_is_checked_against_ssl_cert_file(path, monkeypatch, trusted):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=house -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*command.split(), "-keyout", "key.pem", "-out", "cert.pem"], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    server = Provider()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    monkeypatch.setenv("SSL_CERT_FILE", "cert.pem" if trusted else "")
    with server:
        wanted = draws(server.spec(api_base=server.url.replace("http", "https")), 1)
        sample(path, wanted)
    assert results(path, wanted) == ["ok" if trusted else "connection"]


def test_more_than_a_hundred_calls_may_be_in_flight(provider, path):
    together = threading.Event()

    def script(call):
        if call.in_flight > 100:
            together.set()
        return "ok" if call.number < 200 or together.wait(20) else "alone"

    provider.script = script
    sample(path, draws(provider.spec(), 330), concurrency=120)
    assert together.is_set()


GUARDED = """
import json, sys
from pathlib import Path

port, others = int(sys.argv[1]), []

def guard(event, arguments):
    if event == "socket.connect":
        address = arguments[1]
    elif event == "socket.getaddrinfo":
        address = arguments
    else:
        return
    if (address[0], str(address[1])) != ("127.0.0.1", str(port)):
        others.append(str(address[:2]))
        raise OSError("blocked")

sys.addaudithook(guard)
from support.sampling import draws, results, sample
from tabia.models.protocol import ModelSpec

wanted = [draw for spec in json.loads(sys.argv[2]) for draw in draws(ModelSpec(**spec), 1)]
sample(Path("ledger.jsonl"), wanted, budget_usd=1)
print(json.dumps([results(Path("ledger.jsonl"), wanted), others, "litellm" in sys.modules]))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("routes", "imports_litellm"),
    [
        (["openai/house", "openrouter/a/b"], False),
        (["anthropic/claude-haiku-4-5", "gemini/gemini-3.5-flash", "openai/gpt-5.4-mini", "groq/a"], True),
    ],
)
def test_nothing_but_the_models_is_connected_to(provider, routes, imports_litellm):
    provider.script = "ok"
    specs = [provider.model(route, model=route, api_base=provider.url) for route in routes]
    env = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM")}
    env["PYTHONPATH"] = os.pathsep.join([str(HERE.parent), *filter(None, [env.get("PYTHONPATH")])])
    command = [sys.executable, "-c", GUARDED, str(provider.server_port), json.dumps(specs)]
    run = subprocess.run(command, env=env, capture_output=True, text=True)
    assert json.loads(run.stdout or "null") == [["ok"] * len(routes), [], imports_litellm], run.stderr
