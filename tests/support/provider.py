"""A model provider on loopback, with scripted replies, that speaks three providers' HTTP APIs.

    with Provider(lambda call: '{"action": {"type": "fold"}}') as provider:
        provider.model("house")   # an entry for an eval's `models`, at a price of 0
        provider.spec("house")    # the same as a ModelSpec
        provider.calls            # what it was sent

A script is given each `Call`, on a thread of its own, so it may sleep or wait. It returns text or a `Say`,
which is repeated for each choice asked for; a list of those, one for each choice; a `Raw`; or `RESET`.
In place of a script, one such answer serves for every call.
"""

import json
import socket
import struct
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.wire import Gemini, Refused, Say, dialect_of

from tabia.models.protocol import ModelSpec, message_text

RESET = object()
"""Drop the connection without an answer."""


@dataclass
class Call:
    number: int
    """From 0, in order of arrival."""
    path: str
    headers: dict
    """With names in lower case."""
    body: dict
    time: float
    in_flight: int
    """This one included."""

    @property
    def n(self):
        config = Gemini.fields(self.body.get("generationConfig", {}))
        return self.body.get("n") or config.get("candidateCount") or 1

    @property
    def prompt(self):
        return "\n\n".join(map(message_text, self.body["messages"]))


@dataclass
class Raw:
    """An HTTP response, as it is."""

    status: int
    body: object
    """JSON data, bytes, or a generator of bytes that are sent as they come."""
    headers: dict = field(default_factory=dict)
    cut: bool = False
    """Whether the connection ends halfway through the body."""


def fault(status, message="It went wrong.", code=None, **headers):
    """An error in OpenAI's form: `fault(429, retry_after=1)`."""
    body = {"error": {"message": message, "type": code or "error", "param": None, "code": code}}
    return Raw(status, body, {name.replace("_", "-"): str(value) for name, value in headers.items()})


class Provider(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script="ok", *, usage=(100, 20), version="house-2026-01"):
        """`usage` is the tokens of a prompt and of each choice, or None to say nothing of them."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.usage, self.version = script, usage, version
        self.calls = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()
        """For a script to wait on, if it should never answer."""
        self._in_flight = 0
        self._lock = threading.Lock()

    def model(self, name="house", **keys):
        free = {"input": 0, "output": 0}
        return {"name": name, "model": f"openai/{name}", "api_base": f"{self.url}/v1", "price": free, **keys}

    def spec(self, name="house", **keys):
        return ModelSpec(**self.model(name, **keys))

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        with suppress(ConnectionError):  # clients time out, and are killed
            raise

    def answer(self, path, headers, body):
        with self._lock:
            self._in_flight += 1
            call = Call(len(self.calls), path, headers, body, time.monotonic(), self._in_flight)
            self.calls.append(call)
        try:
            if isinstance(self.script, Raw):  # the same in any dialect
                return self.script
            dialect = dialect_of(path)
            dialect.check(call)
            answer = self.script(call) if callable(self.script) else self.script
        except Refused as refusal:
            return fault(400, str(refusal))
        finally:
            with self._lock:
                self._in_flight -= 1
        if answer is RESET or isinstance(answer, Raw):
            return answer
        choices = answer if isinstance(answer, list) else [answer] * call.n
        says = [choice if isinstance(choice, Say) else Say(choice) for choice in choices]
        usage = self.usage and (self.usage[0], self.usage[1] * len(says))
        return Raw(200, dialect.reply(says, usage, self.version))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        answer = self.server.answer(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        if answer is RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
            return
        if isinstance(answer.body, Generator):
            self._stream(answer)
            return
        content = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in {"content-type": "application/json", **answer.headers}.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if answer.cut else content)
        self.close_connection |= answer.cut

    def _stream(self, answer):
        self.send_response(answer.status)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        for piece in answer.body:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        self.wfile.write(b"" if answer.cut else b"0\r\n\r\n")
        self.close_connection |= answer.cut

    def log_message(self, *_):
        pass
