"""One page on loopback, at an address that nobody can guess, whose orders are carried out one at a time."""

import secrets
from collections.abc import Callable
from typing import Protocol

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from tabia.data import Data, Invalid
from tabia.errors import TabiaError
from tabia.results.page import Pages
from tabia.results.result import plain
from tabia.web.app import listen, serve

HOST = "127.0.0.1"
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Frame-Options": "DENY"}
_OLD_ADDRESS = "this address is of an earlier tabia label; open the one that the running command printed"


class Task(Protocol):
    template: str
    title: str

    @property
    def summary(self) -> str:
        """For the terminal, at the end."""

    def obey(self, order: bytes) -> Data:
        """Carries out what the page sent, and gives what it should show next."""


def make_app(task: Task, secret: str) -> Starlette:
    """Another site can send a browser here, but knows no `secret`, and its orders bear its own origin."""
    pages = Pages("tabia.web")

    async def page(_: Request) -> Response:
        return HTMLResponse("".join(pages.render(task.template, {"title": task.title})), headers=_HEADERS)

    async def order(request: Request) -> Response:
        if request.headers.get("origin") != f"http://{request.headers['host']}":
            return _refusal("only the page itself may give orders", 403)
        body = await request.body()
        try:
            # On the event loop, so that no two orders overlap and Ctrl-C waits for a write.
            return JSONResponse(plain(task.obey(body)))
        except ValidationError as error:
            return _refusal(str(Invalid.of(error)), 400)
        except TabiaError as error:
            return _refusal(str(error), 409)

    return Starlette(
        routes=[Route(f"/{secret}/", page), Route(f"/{secret}/order", order, methods=["POST"])],
        exception_handlers={404: lambda *_: _refusal(_OLD_ADDRESS, 404)},
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])],
    )


def _refusal(message: str, status: int) -> Response:
    return JSONResponse(plain({"error": message}), status)


def serve_task(task: Task, port: int, on_ready: Callable[[str], object]) -> None:
    """Until Ctrl-C. `on_ready` is given the page's address."""
    secret = secrets.token_urlsafe(16)
    with listen(HOST, port, "--port") as listener:
        on_ready(f"http://{HOST}:{listener.getsockname()[1]}/{secret}/")
        serve(make_app(task, secret), listener)
