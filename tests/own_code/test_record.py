"""`tabia record`, between a real client and a real server."""

import json
import os
import signal
import socket
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support.provider import Provider, Raw, fault
from support.streams import streamed
from support.wire import Say

from tabia.logs import read_logs
from tabia.own_code.record import upstreams

KEY = "sk-real-4f9c2b7e1d8a6c3b5e0f"
CLIENT = f"""
import json, os, sys, time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

CHAT = {{"model": "gpt-4o", "messages": [{{"role": "user", "content": "Héllo"}}]}}
OPENAI = os.environ["OPENAI_BASE_URL"]
HEADERS = {{"Authorization": "Bearer {KEY}", "x-goog-api-key": "{KEY}", "anthropic-version": "2023-06-01"}}

def post(url=OPENAI + "/chat/completions", body=CHAT):
    try:
        return urlopen(Request(url, json.dumps(body, indent=1, ensure_ascii=False).encode(), HEADERS))
    except HTTPError as error:
        return error
"""


def arguments(url, code):
    return "record", "--out", "calls.jsonl", "--upstream", url, "--", sys.executable, "-c", CLIENT + code


def lines():
    return [json.loads(line) for line in Path("calls.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def provider():
    with Provider("Hi.") as provider:
        yield provider


@pytest.fixture
def record(tabia, provider):
    return lambda code: tabia(*arguments(provider.url, code))


@pytest.fixture
def started(provider, tmp_path, monkeypatch):
    """As a process of its own, once the command has printed a line."""
    monkeypatch.chdir(tmp_path)
    processes = []

    def start(code):
        command = [sys.executable, "-m", "tabia", *arguments(provider.url, code)]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        processes.append(subprocess.Popen(command, start_new_session=True, **pipes))
        assert processes[-1].stdout.readline()
        return processes[-1]

    yield start
    for process in processes:
        process.communicate()


def test_a_call_in_each_api_reaches_the_server_unchanged_and_is_read_back(record, provider):
    done = record("""
post().read()
post(OPENAI + "/responses", {"model": "gpt-4o", "input": "Héllo"}).read()
for path in ("/v1/messages", "/messages"):
    post(os.environ["ANTHROPIC_BASE_URL"] + path, CHAT | {"model": "claude-x", "max_tokens": 9}).read()
asked = {"contents": [{"role": "user", "parts": [{"text": "Héllo"}]}]}
post(os.environ["GOOGLE_GEMINI_BASE_URL"] + "/v1beta/models/gemini-x:generateContent?a=b%2Fc", asked).read()
""")
    assert (done.code, done.err) == (0, "Recorded 5 calls in calls.jsonl.\n")
    assert [call.path for call in provider.calls] == [
        *("/v1/chat/completions", "/v1/responses", "/v1/messages", "/v1/messages"),
        "/v1beta/models/gemini-x:generateContent?a=b%2Fc",
    ]
    assert {call.headers["authorization"] for call in provider.calls} == {f"Bearer {KEY}"}
    assert [call.body for call in provider.calls] == [line["request"] for line in lines()]
    decisions = list(read_logs([Path("calls.jsonl")], None))
    assert {(one.messages[0]["content"], one.reply) for one in decisions} == {("Héllo", "Hi.")}
    routes = ["openai/gpt-4o", "openai/responses/gpt-4o", *["anthropic/claude-x"] * 2, "gemini/gemini-x"]
    assert [one.route for one in decisions] == routes


def test_the_log_is_appended_to_has_no_key_and_is_only_its_owners(record):
    Path("calls.jsonl").write_text('{"earlier": 1}\n')
    Path("calls.jsonl").chmod(0o644)
    assert record(f"post(body=CHAT | {{'user': '{KEY}'}}).read()").code == 0
    assert len(lines()) == 2 and KEY not in Path("calls.jsonl").read_text(encoding="utf-8")
    assert stat.S_IMODE(Path("calls.jsonl").stat().st_mode) == 0o600


def test_each_piece_of_a_stream_arrives_before_the_next_is_sent(record, provider):
    def script(call):
        def pieces():
            first, *rest = streamed(call, Say("Dear customer, hello there.")).body
            yield first
            while not (Path("arrived").exists() or provider.closing.wait(0.01)):
                pass
            yield from rest

        return Raw(200, pieces())

    provider.script = script
    code = """
import socket; socket.setdefaulttimeout(20)
reply = post(); reply.readline(); Path("arrived").touch(); assert reply.read().endswith(b"[DONE]\\n\\n")"""
    assert record(code).code == 0
    assert [one.reply for one in read_logs([Path("calls.jsonl")], None)] == ["Dear customer, hello there."]


def test_a_stream_that_breaks_off_breaks_off_for_the_client_too(record, provider):
    provider.script = lambda call: Raw(200, (piece for piece in [b"data: {}\n\n"]), cut=True)
    code = "import http.client\ntry: post().read()\nexcept http.client.IncompleteRead: sys.exit(9)"
    assert (record(code).code, lines()) == (9, [])


def test_an_error_and_the_exit_code_are_handed_through(record, provider):
    provider.script = fault(429, f"Slow down, {KEY[:12]}.", retry_after=7)
    done = record("""
reply = post()
assert (reply.status, reply.headers["retry-after"]) == (429, "7") and b"Slow down" in reply.read()
sys.exit(42)""")
    assert (done.code, done.err) == (42, "Recorded 1 call in calls.jsonl, of which 1 failed.\n")
    assert [(line["status"], line["response"]) for line in lines()] == [(429, None)]


def test_a_server_that_is_down_is_a_bad_gateway(tabia):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert tabia(*arguments(url, "sys.exit(post().status - 500)")).code == 2


def test_a_redirect_is_the_clients_to_follow(record, provider):
    with Provider() as elsewhere:
        provider.script = Raw(307, {}, {"location": f"{elsewhere.url}/v1/chat/completions"})
        assert (record("assert post().status == 307").code, elsewhere.calls) == (0, [])


def test_what_asks_no_model_is_passed_on_and_not_logged(record, provider):
    provider.script = Raw(200, {"data": []})
    done = record("assert json.load(post(OPENAI + '/embeddings')) == {'data': []}")
    assert (done.code, lines()) == (0, []) and "OPENAI_BASE_URL" in done.err


def test_it_is_on_loopback_and_answers_nobody_who_lacks_the_commands_address(record, provider):
    done = record("""
host, secret, _ = OPENAI.rsplit("/", 2)
assert host.startswith("http://127.0.0.1:") and len(secret) >= 32
for start in ("/v1", "/openai", "//openai", f"/{secret[:-1]}/openai", f"/{'0' * 32}/openai"):
    assert post(f"{host}{start}/chat/completions").status == 403
""")
    assert (done.code, provider.calls) == (0, [])


def test_the_command_reaches_it_past_a_proxy(record, provider, monkeypatch):
    with Provider() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", provider.url.removeprefix("http://"))
        assert (record("post().read()").code, len(provider.calls), proxy.calls) == (0, 1, [])


def test_a_finished_call_survives_a_kill_though_its_stream_is_still_open(started, provider):
    def script(call):
        def pieces():
            yield from streamed(call, Say("Second.")).body
            provider.closing.wait()

        return Raw(200, pieces()) if call.number else "First."

    provider.script = script
    process = started("post().read()\nfor line in post():\n  if b'DONE' in line: print(1, flush=True)")
    os.killpg(process.pid, signal.SIGKILL)
    assert [one.reply for one in read_logs([Path("calls.jsonl")], None)] == ["First.", "Second."]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_goes_to_the_command_which_may_still_make_a_call(started, number):
    process = started(f"""
import signal
signal.signal({int(number)}, lambda *_: post().read() and sys.exit(7))
print(1, flush=True); time.sleep(60)""")
    process.send_signal(number)
    assert (process.wait(), len(lines())) == (7, 1)


def test_a_command_that_a_signal_ends_exits_as_in_a_shell(record):
    assert record("os.kill(os.getpid(), 15)").code == 143


def test_calls_at_once_are_in_flight_at_once_and_each_has_its_line(record, provider):
    together = threading.Barrier(32, timeout=30)
    provider.script = lambda call: str(together.wait())
    code = "from concurrent.futures import ThreadPoolExecutor as P\nlist(P(32).map(lambda _: post().read(), range(32)))"
    assert record(code).code == 0
    assert sorted(int(one.reply) for one in read_logs([Path("calls.jsonl")], None)) == list(range(32))


def test_without_upstream_a_call_goes_where_it_would_have_gone(tabia, monkeypatch):
    assert upstreams(None) == {
        "openai": "https://api.openai.com/v1",
        "anthropic": "https://api.anthropic.com",
        "gemini": "https://generativelanguage.googleapis.com",
    }
    Path(".env").write_text("OPENAI_BASE_URL=https://gateway.example/api/v1/\n")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://claude.example/v1")
    assert list(upstreams(None).values())[:2] == ["https://gateway.example/api/v1", "https://claude.example"]


@pytest.mark.parametrize(
    ("out", "path", "program", "message"),
    [
        ("calls.jsonl", "?key=1", sys.executable, "--upstream: should be an address"),
        (".", "", sys.executable, ".: cannot write it"),
        ("calls.jsonl", "", "no-such-program", "cannot start `no-such-program -V`"),
    ],
)
def test_bad_usage_is_named(tabia, provider, out, path, program, message):
    done = tabia("record", "--out", out, "--upstream", provider.url + path, program, "-V")
    assert done.code == 2 and done.err.startswith(message)
