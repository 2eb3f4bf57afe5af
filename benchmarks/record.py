"""Calls of 200 ms, 32 in flight, through `tabia record` and straight to the server."""

import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import aiohttp
from aiohttp import web
from verdicts import judge

DELAY, IN_FLIGHT, CALLS_EACH, TURNS, PIECES = 0.2, 32, 10, 3, 20
TARGET = 1.05
MESSAGES = [{"role": "system", "content": "Refund orders up to 30 days old. " * 250}] * 2
"""16 kB."""


async def answer(request):
    streams, started = (await request.json())["stream"], time.monotonic()
    if not streams:
        await asyncio.sleep(DELAY)
        return web.json_response({"choices": [{"message": {"role": "assistant", "content": "word " * 200}}]})
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)
    for piece in range(1, PIECES + 1):
        await asyncio.sleep(started + DELAY * piece / PIECES - time.monotonic())
        await response.write(
            f"data: {json.dumps({'choices': [{'delta': {'content': 'word ' * 10}}]})}\n\n".encode()
        )
    await response.write(b"data: [DONE]\n\n")
    return response


async def seconds_a_call(address, streams):
    async def one_after_another(session):
        seconds = []
        for _ in range(CALLS_EACH):
            started, body = time.monotonic(), {"model": "m", "messages": MESSAGES, "stream": streams}
            async with session.post(f"{address}/chat/completions", json=body) as response:
                assert b"word" in await response.read()
            seconds.append(time.monotonic() - started)
        return mean(seconds)

    async with aiohttp.ClientSession() as session:
        return mean(await asyncio.gather(*(one_after_another(session) for _ in range(IN_FLIGHT))))


async def as_the_command(direct):
    """The two ways take turns, so that they share whatever else the machine is doing."""
    met = []
    for name, streams in {"whole replies": False, f"streams of {PIECES} pieces": True}.items():
        ways = direct, os.environ["OPENAI_BASE_URL"]
        turns = [[await seconds_a_call(way, streams) for way in ways] for _ in range(TURNS)]
        bare, ours = map(median, zip(*turns, strict=True))
        told = f"{name}: {bare * 1000:.1f} ms direct, {ours * 1000:.1f} ms recorded, {ours / bare - 1:+.1%}"
        met.append(judge(f"{told}; target {TARGET - 1:+.0%}", ours / bare <= TARGET))
    return all(met)


async def main():
    await (runner := web.ServerRunner(web.Server(answer))).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    address = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    with TemporaryDirectory() as folder:
        log = Path(folder, "calls.jsonl")
        record = [sys.executable, "-m", "tabia", "record", "--out", log, "--upstream", address]
        done = await asyncio.to_thread(subprocess.run, [*record, "--", sys.executable, __file__, address])
        lines, calls = log.read_bytes().count(b"\n"), 2 * TURNS * IN_FLIGHT * CALLS_EACH
    await runner.cleanup()
    return judge(f"{lines:,} of {calls:,} calls are in the log", lines == calls) and not done.returncode


if __name__ == "__main__":
    sys.exit(not asyncio.run(as_the_command(sys.argv[1]) if sys.argv[1:] else main()))
