"""What the benchmarks of speed and scale share: an eval, a server that answers it, and a stopwatch for processes."""

import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

ROOT = Path(__file__).resolve().parent.parent
TABIA = Path(sys.executable).with_name("tabia")
MODELS = ("small", "medium", "large")
CONCURRENCY = 21
"""For each of three models, so about 64 in all."""

THOUGHT = "the bid is likely true since I hold two fives and a wild one so my opponent needs only one more"


def write_eval(path, url, *, samples, models=MODELS, samples_per_request=1, gates=()):
    """The shipped Liar's Dice positions and its three arms, on paid models at `url`."""
    route = {"api_base": url, "price": {"input": 1, "output": 4}, "samples_per_request": samples_per_request}
    keys = {
        "format": 1,
        "positions": [str(ROOT / "positions/liars-dice/guaranteed-bids.yaml")],
        "arms": [str(ROOT / f"arms/liars-dice/{arm}.yaml") for arm in ("v7", "v8", "v9")],
        "models": [{"name": name, "model": f"openai/{name}", **route} for name in models],
        "samples": samples,
        "sampling": {"temperature": 0.8, "max_tokens": 400},
        "budget_usd": 100,
        "concurrency": CONCURRENCY,
        "gates": gates,
    }
    path.write_text(json.dumps(keys, indent=2))
    return path


def reply(rng):
    action = (
        {"type": "challenge"}
        if rng.random() < 0.3
        else {"type": "bid", "count": 9, "face": rng.randint(2, 6)}
    )
    return json.dumps({"belief": " ".join(rng.choices(THOUGHT.split(), k=50)), "action": action})


class Server:
    """Speaks OpenAI's chat completions on loopback, from a thread of this process."""

    def __init__(self, seconds):
        self.seconds = seconds
        self.samples = self.most_in_flight = self._in_flight = 0
        self._rng = random.Random(0)
        loop = asyncio.new_event_loop()
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self._answer)
        runner = web.AppRunner(app, access_log=None)
        loop.run_until_complete(runner.setup())
        loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _answer(self, request):
        body = await request.json()
        n = body.get("n") or 1
        self._in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self._in_flight)
        await asyncio.sleep(self.seconds)
        self._in_flight -= 1
        self.samples += n
        messages = [{"role": "assistant", "content": reply(self._rng)} for _ in range(n)]
        choices = [
            {"index": i, "message": message, "finish_reason": "stop"} for i, message in enumerate(messages)
        ]
        usage = {"prompt_tokens": 600, "completion_tokens": 70 * n, "total_tokens": 600 + 70 * n}
        head = {"id": "1", "object": "chat.completion", "created": 1, "model": body["model"]}
        return web.json_response({**head, "choices": choices, "usage": usage})


@dataclass(frozen=True, order=True)
class Timing:
    wall: float
    cpu: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.wall:7.2f} s wall {self.cpu:7.2f} s CPU {self.megabytes:5.0f} MB"


def timed(*command, cwd=None):
    """Runs a whole process, which must succeed."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], cwd=cwd, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if process.returncode:
        sys.exit(f"{command} exited with {process.returncode}:\n{text[-3000:]}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Timing(wall, usage.ru_utime + usage.ru_stime, peak / 1e6, text)
