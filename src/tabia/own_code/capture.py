"""Running an agent's command as far as its first request, which no model gets."""

import asyncio
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from aiohttp import web

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.arm_file import CaptureSpec
from tabia.files.documents import shown_path
from tabia.files.prompts import leading, likeness, prompt_of, resemblance
from tabia.files.secrets import without_secrets
from tabia.logs.dialects import read_prompt
from tabia.logs.dialects.exchange import mapping, tool_name
from tabia.logs.dialects.settings import read_rest, route_of
from tabia.own_code.endpoint import Call, refusal, serving, usual_environment
from tabia.own_code.words import in_words
from tabia.text import printable, quoted

STAND_IN_KEY = "tabia-stand-in-key"
MOST_OTHERS = 20
"""Requests for other agents, after which the command is taken to be in a loop."""
HEAD_START = 0.5
"""Seconds before another agent is answered. A guardrail that runs beside this agent may end it over the answer."""

_ALWAYS_SET = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY")
_MODEL_KEY = re.compile(
    r"(OPENAI|ANTHROPIC|GEMINI|GOOGLE(_GENERATIVE_AI)?|AZURE(_\w+)?|OPENROUTER|AI_GATEWAY|GROQ|MISTRAL|DEEPSEEK|XAI"
    r"|TOGETHER(_?AI)?|FIREWORKS(_AI)?|CEREBRAS|COHERE|DEEPINFRA)_(API_KEY|AUTH_TOKEN)|AWS_BEARER_TOKEN_BEDROCK"
)


@dataclass(frozen=True)
class Captured:
    """All of a request but its conversation, with stand-ins for any secrets."""

    prompt: str
    role: str
    tools: list[Data]
    settings: Data
    model: str
    route: str
    """To that model at its maker, or else in the API that was spoken."""
    left_out: str

    @property
    def agent(self) -> tuple[str, list[str]]:
        return self.prompt, list(map(tool_name, self.tools))


def _read(call: Call, line: Data) -> Captured:
    prompt = read_prompt(line["request"])
    rest, model = read_rest(prompt.rest, prompt.tools), str(prompt.model or line.get("model") or "")
    system = leading([*prompt.messages, {}])
    return Captured(
        without_secrets(prompt_of([*system, {}])),
        system[0]["role"] if system else "system",
        without_secrets(rest.tools or []),
        without_secrets(rest.settings),
        model,
        route_of(model, prompt.api) or "/".join(filter(None, [call.provider, prompt.api, model])),
        prompt.left_out or rest.left_out or ("" if model else "that name no model"),
    )


def _stand_ins(folder: Path, keys: Collection[str]) -> dict[str, str]:
    """Also for the keys of providers that Tabia does not stand in for, so that a call to one is refused."""
    others = filter(_MODEL_KEY.fullmatch, usual_environment(folder))
    quiet = {"OPENAI_AGENTS_DISABLE_TRACING": "1", "PYTHONUNBUFFERED": "1"}
    return dict.fromkeys([*_ALWAYS_SET, *others, *keys], STAND_IN_KEY) | quiet


@contextmanager
def _running(
    spec: CaptureSpec, environment: Mapping[str, str], output: IO[bytes]
) -> Iterator[subprocess.Popen[bytes]]:
    """It is killed with all that it has started, since `npx` or a shell would leave the agent running."""
    child = subprocess.Popen(
        spec.command,
        cwd=spec.cwd,
        env=environment,
        start_new_session=True,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
    )
    try:
        yield child
    finally:
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()


def capture(
    spec: CaptureSpec,
    place: str,
    like: tuple[str, Collection[str]] | None = None,
    keys: Collection[str] = (),
) -> Captured:
    """The first request that is `like` this prompt and these tools. If none is, as after a rewrite, the nearest.

    `keys` are further variables that hold a model's key.
    """
    folder, title = Path(spec.cwd or "."), f"`{shlex.join(spec.command)}`"
    where = "" if shown_path(folder) == "." else f" in {shown_path(folder)}"
    print(printable(f"Running {title}{where}, to capture its request."), file=sys.stderr)
    seen, own, refused, enough = list[Captured](), list[Captured](), list[str](), threading.Event()

    async def answer(call: Call) -> web.StreamResponse:
        if (line := call.as_logged()) is None:
            refused.append(call.path.partition("?")[0])
            return refusal(400, "a capture answers only a request for a model's reply")
        seen.append(request := _read(call, line))
        if like is None or likeness(*like, *request.agent):
            own.append(request)
        if own or len(seen) > MOST_OTHERS:
            enough.set()
            await asyncio.Future()  # until the command is gone
        await asyncio.sleep(HEAD_START)
        return in_words(call, mapping(line["request"]))

    with TemporaryFile() as output, serving(answer) as environment:
        try:
            with _running(spec, environment | _stand_ins(folder, keys), output) as child:
                end = time.monotonic() + spec.timeout
                while not enough.wait(0.02) and child.poll() is None and time.monotonic() < end:
                    pass
                code = child.poll()
        except OSError as error:
            raise TabiaError(f"{place}: cannot start {title}: {error.strerror}: {error.filename}") from None
        if not seen:
            ended = f"in {spec.timeout:g} s" if code is None else f"and exited with status {code}"
            raise TabiaError(f"{place}: {title} made no request {ended}. {_advice(refused)}{_tail(output)}")
    found = own[0] if own or not like else max(seen, key=lambda one: resemblance(*like, *one.agent))
    if found.left_out:
        raise TabiaError(f"{place}: {title}: Tabia cannot send requests {found.left_out}")
    return found


def _advice(refused: list[str]) -> str:
    if refused:
        return f"It asked for {quoted(refused[0])}, which a capture does not answer; give a command that skips that."
    return (
        "It gets no input, so give it a message as an argument; and its SDK must take its address from "
        "OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL."
    )


def _tail(output: IO[bytes]) -> str:
    output.seek(max(output.seek(0, os.SEEK_END) - 8000, 0))
    text = without_secrets(output.read().decode(errors="replace")).strip()[-3000:]
    return f"\nIts output:\n{text}" if text else " It printed nothing."
