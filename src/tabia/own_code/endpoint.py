"""A server on loopback that stands where the providers do, and the variables that lead an SDK to it."""

import asyncio
import json
import os
import re
import secrets
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import dotenv
from aiohttp import web

from tabia.data import Data
from tabia.models.keys import nearest_dotenv


@dataclass(frozen=True)
class Provider:
    address: str
    variables: tuple[str, ...]
    """That of its own SDK, and then litellm's."""
    version: str = ""
    """What some SDKs put before a path, and others take to be in the address."""


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", ("OPENAI_BASE_URL", "OPENAI_API_BASE")),
    "anthropic": Provider("https://api.anthropic.com", ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE"), "/v1"),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com", ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"), "/v1beta"
    ),
}
GRACE = 2
"""Seconds for the calls in flight to end, once the command has."""

_ASKS_A_MODEL = re.compile(
    r"/(chat/completions|responses|v1/messages|models/(?P<model>[^/]+):(generate|streamGenerate)Content)$"
)


@dataclass(frozen=True)
class Call:
    request: web.BaseRequest
    provider: str
    path: str
    """What follows the provider's address, with its query."""
    body: bytes

    def as_logged(self) -> Data | None:
        """The start of its line in a `calls` log. None if it asks no model for a reply, as for an embedding."""
        if self.request.method == "POST" and (asks := _ASKS_A_MODEL.search(self.path.partition("?")[0])):
            with suppress(ValueError, RecursionError):
                model = {"model": unquote(asks["model"])} if asks["model"] else {}
                return model | {"request": json.loads(self.body.decode())}
        return None


def refusal(status: int, message: str) -> web.Response:
    return web.json_response({"error": {"type": "tabia", "message": f"Tabia: {message}"}}, status=status)


def usual_environment(folder: Path) -> dict[str, str]:
    """What a command in that folder would see without Tabia, if it loads its `.env`."""
    values: Mapping[str, str | None] = {}
    with suppress(OSError, ValueError):
        if path := nearest_dotenv(folder):
            values = dotenv.dotenv_values(path, encoding="utf-8-sig")
    return {name: value for name, value in {**values, **os.environ}.items() if value}


def _environment(address: str) -> dict[str, str]:
    own = {name: f"{address}/{key}" for key, provider in PROVIDERS.items() for name in provider.variables}
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    direct = direct if direct == "*" else ",".join(filter(None, [direct, "127.0.0.1"]))
    return {**os.environ, **own, "no_proxy": direct, "NO_PROXY": direct}


@contextmanager
def serving(
    answer: Callable[[Call], Awaitable[web.StreamResponse]],
    close: Callable[[], Awaitable[None]] | None = None,
) -> Iterator[dict[str, str]]:
    """Serves on a thread of its own, and gives the environment for a command.

    The address has a secret in it, which only that environment tells. So no other program or page gets an answer.
    """
    secret = secrets.token_hex(16)

    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        given, name, rest = (*request.raw_path[1:].split("/", 2), "", "")[:3]
        if not secrets.compare_digest(given.encode(errors="replace"), secret.encode()):
            return refusal(403, "this address is only for the command that Tabia started")
        if name not in PROVIDERS:
            return refusal(404, "no provider is at this address")
        version = PROVIDERS[name].version if rest.startswith(("messages", "models")) else ""
        return await answer(Call(request, name, f"{version}/{rest}", await request.content.read()))

    async def start() -> web.ServerRunner:
        server = web.Server(handle, handler_cancellation=True, access_log=None)
        await (runner := web.ServerRunner(server, shutdown_timeout=GRACE)).setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        return runner

    async def stop() -> None:
        await runner.cleanup()
        if close:
            await close()

    loop = asyncio.new_event_loop()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(loop.run_forever)
        try:
            runner = asyncio.run_coroutine_threadsafe(start(), loop).result()
            try:
                yield _environment(f"http://127.0.0.1:{runner.addresses[0][1]}/{secret}")
            finally:
                asyncio.run_coroutine_threadsafe(stop(), loop).result()
        finally:
            loop.call_soon_threadsafe(loop.stop)
    loop.close()
