"""The calls of sampling.py and nothing else: the least time that its workload can take."""

import asyncio
import json
import sys
from pathlib import Path

import aiohttp

job = json.loads(Path(sys.argv[1]).read_text())


async def work(session, model, waiting):
    for request in waiting:
        async with session.post(
            f"{job['url']}/chat/completions", json={"model": model, **request}
        ) as response:
            await response.json()


async def main():
    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(connector=connector, raise_for_status=True) as session:
        waiting = {model: iter(job["requests"] * job["samples"]) for model in job["models"]}
        await asyncio.gather(
            *(work(session, model, waiting[model]) for model in waiting for _ in range(job["concurrency"]))
        )


asyncio.run(main())
