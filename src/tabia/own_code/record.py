"""`tabia record`: runs a command, passes its model calls on unchanged, and appends them to a `calls` log."""

import json
import os
import re
import shlex
import signal
import stat
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
from aiohttp import web
from yarl import URL

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.models.connection import new_session, proxy_to
from tabia.models.keys import HIDDEN
from tabia.own_code.endpoint import PROVIDERS, Call, refusal, serving, usual_environment

_OF_ONE_HOP = re.compile(
    "host|connection|keep-alive|proxy-.*|te|trailer|upgrade|expect|content-length|.*-encoding", re.IGNORECASE
)
_KEY_HEADERS = ("authorization", "x-api-key", "api-key", "x-goog-api-key")
_SHORTEST_KEY = 16
"""A shorter one is a placeholder, such as `ollama`, and hiding it would garble the log."""
_LAST_EVENT = re.compile(rb'^data: ?(\[DONE\]|\{.*"(message_stop|response\.(in)?completed?)")', re.MULTILINE)
_HOSTS = {"openrouter.ai": "openrouter", "api.groq.com": "groq", "api.cerebras.ai": "cerebras"}


@dataclass
class Recording:
    exit_code: int = 0
    calls: int = 0
    failed: int = 0
    """Of those calls."""
    fault: str | None = None
    """Why some could not be written."""


def upstreams(upstream: str | None) -> dict[str, str]:
    """For each provider: that address, else the one that the command would have used without Tabia."""
    usual, found = usual_environment(Path.cwd()), {}
    for name, provider in PROVIDERS.items():
        variable = next((one for one in provider.variables if one in usual), "")
        address = (upstream or usual.get(variable, provider.address)).rstrip("/")
        if not re.fullmatch(r"https?://[^/@?#\s]+(/[^?#\s]*)?", address):
            raise TabiaError(
                f"{'--upstream' if upstream else variable}: should be an address such as "
                "http://127.0.0.1:8080/v1, with no password or query"
            )
        if provider.version:
            address = re.sub("/v1(beta|/messages)?$", "", address)
        elif upstream and not urlsplit(address).path:
            address += "/v1"
        found[name] = address
    return found


def _passed_on(headers: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    return ((name, value) for name, value in headers.items() if not _OF_ONE_HOP.fullmatch(name))


def _has_ended(stream: bytearray) -> bool:
    """A client may hang up, or be killed, between the last event and the end of the response."""
    return stream.endswith(b"\n\n") and bool(_LAST_EVENT.search(stream, stream.rfind(b"\n\n", 0, -2) + 1))


def _one_line(valid_json: bytes) -> bytes:
    """Far quicker than writing it afresh. JSON has line breaks only between its values."""
    return valid_json.replace(b"\n", b" ").replace(b"\r", b" ")


def _as_json(response: bytes) -> bytes:
    """A stream is kept as text."""
    try:
        json.loads(response.decode())
    except (ValueError, RecursionError):
        return json.dumps(response.decode(errors="replace")).encode()
    return _one_line(response)


class _Relay:
    def __init__(self, log: int, addresses: Mapping[str, str], recording: Recording) -> None:
        self._log, self._addresses, self._recording = log, addresses, recording
        self._proxies = {name: proxy_to(address) for name, address in addresses.items()}

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return new_session()

    async def close(self) -> None:
        await self._session.close()

    async def __call__(self, call: Call) -> web.StreamResponse:
        address, time = self._addresses[call.provider], datetime.now(UTC).isoformat(timespec="milliseconds")
        try:
            theirs = await self._session.request(
                call.request.method,
                URL(address + call.path, encoded=True),
                data=call.body or None,
                headers=list(_passed_on(call.request.headers)),
                skip_auto_headers=["Content-Type", "User-Agent", "Accept"],
                allow_redirects=False,
                proxy=self._proxies[call.provider],
            )
        except (aiohttp.ClientError, OSError) as error:
            self._write(call, {"time": time, "status": 502}, b"")
            return refusal(502, f"{address} did not answer ({type(error).__name__})")
        async with theirs:
            return await self._pass_back(call, theirs, {"time": time, "status": theirs.status})

    async def _pass_back(self, call: Call, theirs: aiohttp.ClientResponse, about: Data) -> web.StreamResponse:
        """A call is in the log before its client has the end of it."""
        headers = list(_passed_on(theirs.headers))
        if theirs.content.is_eof():  # it has all come, and one write is quicker than three
            self._write(call, about, whole := await theirs.read())
            return web.Response(status=theirs.status, headers=headers, body=whole)
        ours = web.StreamResponse(status=theirs.status, headers=headers)
        body, written = bytearray(), False
        try:
            await ours.prepare(call.request)
            async for piece in theirs.content.iter_any():
                body += piece
                if not written and _has_ended(body):
                    self._write(call, about, bytes(body))
                    written = True
                await ours.write(piece)
        except (aiohttp.ClientError, OSError):
            # To end the response would pass off a broken reply as a whole one.
            if call.request.transport:
                call.request.transport.close()
            return ours
        if not written:
            self._write(call, about, bytes(body))
        return ours

    def _write(self, call: Call, about: Data, body: bytes) -> None:
        if (asked := call.as_logged()) is None:
            return
        failed = about["status"] >= 300
        host = _HOSTS.get(urlsplit(self._addresses[call.provider]).netloc)
        head = about | ({"provider": host} if host else {}) | asked
        del head["request"]
        response = b"null" if failed else _as_json(body)  # an error may quote a part of the key
        left = b'%s, "request": %s, "response": %s}\n' % (
            json.dumps(head)[:-1].encode(),
            _one_line(call.body),
            response,
        )
        for given in (call.request.query.get("key"), *map(call.request.headers.get, _KEY_HEADERS)):
            if len(key := (given or "").rpartition(" ")[2]) >= _SHORTEST_KEY:
                left = left.replace(key.encode(errors="replace"), HIDDEN.encode())
        try:
            while left:
                left = left[os.write(self._log, left) :]
        except OSError as error:
            self._recording.fault = error.strerror
        else:
            self._recording.calls += 1
            self._recording.failed += failed


def _open_log(out: Path) -> int:
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        log = os.open(out, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        if stat.S_ISREG(os.fstat(log).st_mode):
            out.chmod(0o600)
    except OSError as error:
        raise TabiaError(f"{out}: cannot write it ({error.strerror})") from None
    return log


def _run(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """Its exit code, as a shell gives it. It gets Tabia's signals, and may go on making calls as it winds down."""
    try:
        child = subprocess.Popen(command, env=environment)
    except OSError as error:
        raise TabiaError(f"cannot start `{shlex.join(command)}`: {error.strerror}") from None

    def pass_on(number: int, _: object) -> None:
        with suppress(OSError, AttributeError):
            if number == signal.SIGINT and os.tcgetpgrp(2) == os.getpgrp():
                return  # the terminal has sent Ctrl-C to both
        child.send_signal(number)

    before = {number: signal.signal(number, pass_on) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        code = child.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return code if code >= 0 else 128 - code


def record(command: Sequence[str], out: Path, upstream: str | None = None) -> Recording:
    addresses, recording = upstreams(upstream), Recording()
    log = _open_log(out)
    try:
        relay = _Relay(log, addresses, recording)
        with serving(relay, relay.close) as environment:
            recording.exit_code = _run(command, environment)
    finally:
        os.close(log)
    return recording
