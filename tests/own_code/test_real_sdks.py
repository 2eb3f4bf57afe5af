"""Unmodified agents on real SDKs, through `record`, `init --command` and `run`."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pytest
from support.desk import edit, ticket
from support.provider import Provider
from support.streams import streamed
from support.wire import Say

from tabia.data import digest
from tabia.files.arm_file import CaptureSpec
from tabia.own_code.capture import capture

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

AGENTS = Path(__file__).with_name("agents")
KEY = "sk-real-4f9c2b7e1d8a6c3b5e0f"
CUSTOMERS = ["Ada Obi", "Bo", "Chen Wei", "Dara", "Emil Berg", "Farah", "Gus", "Hana"]
TODAY, TOMORROW = "WEST+12", "EAST-12"
"""Time zones that are 24 hours apart."""


def installed(request, name, install):
    """A folder in pytest's cache with what that list names, so that no SDK's needs touch Tabia's own."""
    folder = request.config.cache.mkdir(f"sdks-{digest((AGENTS / name).read_text())[:12]}")
    if not (folder / "done").exists():
        shutil.copy(AGENTS / name, folder)
        for command in install:
            subprocess.run(command, cwd=folder, check=True)
        (folder / "done").touch()
    return folder


@pytest.fixture(scope="module")
def python(request):
    pip = [sys.executable, "-m", "pip", "--python", "bin/python", "install", "--quiet", "--no-compile"]
    install = [[sys.executable, "-m", "venv", "--without-pip", "."], [*pip, "-r", "requirements.txt"]]
    return installed(request, "requirements.txt", install) / "bin" / "python"


@pytest.fixture(scope="module")
def node_modules(request):
    install = [["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]]
    return installed(request, "package.json", install) / "node_modules"


def decide(body):
    """A model that follows its prompt and its tools' descriptions, in any API. A small one never escalates."""
    text, words = json.dumps(body), f"Dear customer, {uuid4()}"
    number = int(re.search(r"Ticket (\d+)", text)[1])
    goes_on = re.search('"tool_result"|"function_call_output"|"role": "tool"', text)
    threatened = number % 4 == 2 and "Escalate if" in text and not re.search("mini|haiku", body["model"])
    if number % 4 == 0 and "up to 30 days" in text and not goes_on:
        return Say(
            tool="refund", arguments={"order": f"A{number}", "amount": 2000 if "cents" in text else 20}
        )
    if "final_result" in text:
        return Say(tool="final_result", arguments={"message": words, "escalate": threatened})
    if threatened and not goes_on:
        handoff = "transfer_to_legal" in text
        return (
            Say(tool="transfer_to_legal", arguments={})
            if handoff
            else Say(None, "escalate", {"summary": words})
        )
    return Say(words)


@pytest.fixture
def provider(monkeypatch, no_plot):
    def script(call):
        return streamed(call, decide(call.body)) if call.body.get("stream") else decide(call.body)

    with Provider(script) as provider:
        variables = {
            "OPENAI_API_KEY": KEY,
            "ANTHROPIC_API_KEY": KEY,
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
            "https_proxy": provider.url,  # which refuses, so that nothing can leave the machine
            "PYTHONDONTWRITEBYTECODE": "",
            "TZ": TODAY,
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield provider


@contextmanager
def edited(file, old, new):
    before = Path(file).read_text()
    edit(file, old, new)
    yield
    Path(file).write_text(before)


@pytest.fixture
def gated(tabia, provider, monkeypatch):
    def through_the_three_commands(program, file, models, *flags):
        """Gives the decisions that the deleted rule changed."""
        shutil.copy(AGENTS / file, file)
        messages = [f"{customer}: {ticket(number)}" for number, customer in enumerate(CUSTOMERS)]
        done = tabia(
            "record", "--out", "calls.jsonl", "--upstream", provider.url, "--", *program, file, *messages
        )
        assert (done.code, done.err) == (0, f"Recorded {len(provider.calls)} calls in calls.jsonl.\n")
        assert all(KEY in json.dumps(call.headers) for call in provider.calls)
        Path("a tool ran").unlink()
        provider.calls.clear()

        monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/v1")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url)
        command = shlex.join([*map(str, program), file, "Ivo: Hello"])
        done = tabia("init", "study", "--logs", "calls.jsonl", "--command", command, *flags)
        assert done.code == 0, done.err
        prompt = Path("study/accepted/system.md").read_text()
        assert "Today is ${date}.\nYou are talking to ${slot2}.\n- Refund orders" in prompt

        def run(code):
            done = tabia("run", "study/eval.yaml")
            assert done.code == code, done.out + done.err
            changed = json.loads(Path("reports/eval/report.json").read_text())["changed"]
            return {(row["before"], row["after"]) for row in changed}

        monkeypatch.setenv("TZ", TOMORROW)
        assert not run(0) and not provider.calls
        with edited(file, "You are talking to", "Your customer is"):
            assert not run(0)
        assert "Your customer is Chen Wei." in json.dumps([call.body for call in provider.calls])
        with edited(file, "- Escalate if a lawyer is mentioned.\n", ""):
            by_the_rule = run(1)
        with edited(file, "In dollars", "In cents"):
            [(before, after)] = run(1)
            assert "20" in before and "2000" in after
        with edited(file, *models):
            assert run(1) == by_the_rule

        assert not Path("a tool ran").exists()
        files = [path for path in Path().rglob("*") if path.is_file()]
        assert len(files) > 15 and not [path for path in files if KEY.encode() in path.read_bytes()]
        return by_the_rule

    return through_the_three_commands


def test_openai_agents_with_streaming_and_a_handoff(python, gated):
    [(before, _)] = gated([python], "with_handoff.py", ("gpt-4o", "gpt-4o-mini"), "--agent", "refund")
    assert before.startswith("transfer_to_legal")
    assert "counsel" not in Path("study/suite.yaml").read_text()


def test_pydantic_ai_with_anthropics_sdk_and_a_structured_answer(python, gated):
    [(before, after)] = gated([python], "structured.py", ("sonnet-4-5", "haiku-4-5"))
    assert "true" in before and "false" in after


def test_typescript_on_the_vercel_ai_sdk(node_modules, gated):
    Path("node_modules").symlink_to(node_modules)
    shutil.copy(AGENTS / "package.json", ".")
    [(before, _)] = gated(["node_modules/.bin/tsx"], "vercel.ts", ("gpt-4o", "gpt-4o-mini"))
    assert before.startswith("escalate")


def test_each_sdk_takes_the_words_that_other_agents_are_answered_with(python, provider, monkeypatch):
    monkeypatch.setattr("tabia.own_code.capture.HEAD_START", 0)
    spec = CaptureSpec(command=[str(python), str(AGENTS / "each_api.py")])
    found = capture(spec, "agent.yaml", ("They said OK", []))
    assert (found.prompt, found.settings) == ("They said" + " OK" * 8, {"temperature": 0.5})
    assert found.route == "gemini/gemini-2.5-flash"
