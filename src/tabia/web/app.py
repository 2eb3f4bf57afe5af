"""`tabia serve`: its routes, and listening on a port until it is stopped."""

import socket
import sys
from contextlib import suppress
from datetime import datetime
from ipaddress import ip_address
from math import ceil
from pathlib import Path

import uvicorn
from markdown_it import MarkdownIt
from markupsafe import Markup
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from tabia.data import Invalid
from tabia.errors import TabiaError
from tabia.games import PlayableGame
from tabia.logs.match_file import load_match
from tabia.results.page import Pages
from tabia.results.result import plain
from tabia.text import printable
from tabia.web.folder import REPORT_FILES, Folder, NotServed
from tabia.web.play import GameSoFar, advance, games_to_play
from tabia.web.replay import listing, names_of, replayed, steps_of

_MARKDOWN = MarkdownIt("js-default")  # with tables, and with no HTML let through


MATCHES_A_PAGE = 100

_PAGES = Pages("tabia.web")
_FILE_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}


def make_app(folder: Folder, hosts: list[str]) -> Starlette:
    """`hosts` are the names under which it answers."""
    app = Starlette(
        routes=[
            Route("/", _index),
            Route("/files/{path:path}", _file),
            Route("/view/{path:path}", _view),
            Route("/matches/{path:path}", _matches),
            Route("/replay/{path:path}", _replay),
            Route("/api/steps/{number:int}/{path:path}", _steps),
            Route("/play/{game}", _play),
            Route("/api/play/{game}", _advance, methods=["POST"]),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=hosts)],
        exception_handlers={TabiaError: _refusal, 404: _refusal},
    )
    app.state.folder = folder
    return app


def _folder(request: Request) -> Folder:
    folder: Folder = request.app.state.folder
    return folder


def _page(template: str, status: int = 200, /, **context: object) -> Response:
    return HTMLResponse("".join(_PAGES.render(template, context)), status)


def _index(request: Request) -> Response:
    folder = _folder(request)
    entries, games = folder.entries(), games_to_play()
    return _page(
        "index.html", name=folder.root.name, entries=entries, games=games, date=datetime.fromtimestamp
    )


def _file(request: Request) -> Response:
    file = _folder(request).report_file(request.path_params["path"])
    return FileResponse(file, media_type=REPORT_FILES[file.name], headers=_FILE_HEADERS)


def _view(request: Request) -> Response:
    """A report as a page of this site. Its other files are as they are, so that it finds its plots beside it."""
    folder = _folder(request)
    file = folder.report_file(request.path_params["path"])
    if file.name not in ("report.html", "report.md"):
        return _file(request)
    page = file.read_bytes()
    if file.name == "report.md":  # release 1.0 wrote no page for an ablation, a hunt or matches
        body = Markup(_MARKDOWN.render(page.decode("utf-8-sig", "replace")))
        page = "".join(_PAGES.render("markdown.html", {"title": file.parent.name, "body": body})).encode()
    matches = file.parent / "matches"
    bar = _PAGES.render("way_back.html", {"matches": matches.is_dir() and folder.name_of(matches)})
    page = page.replace(b"<body>", b"<body>" + "".join(bar).encode(), 1)
    return HTMLResponse(page, headers=_FILE_HEADERS)


def _matches(request: Request) -> Response:
    folder = _folder(request)
    files = folder.matches_in(request.path_params["path"])
    pages = [str(number + 1) for number in range(ceil(len(files) / MATCHES_A_PAGE))]
    page = request.query_params.get("page", "1")
    if page not in pages:
        raise HTTPException(404)
    shown = files[(int(page) - 1) * MATCHES_A_PAGE :][:MATCHES_A_PAGE]
    rows = [{"name": file.stem, "path": folder.name_of(file), **listing(file)} for file in shown]
    name = folder.name_of(files[0].parent)
    title = folder.root.name if name == "." else name
    return _page("matches.html", title=title, rows=rows, total=len(files), pages=pages, page=page)


def _replay(request: Request) -> Response:
    folder = _folder(request)
    file = folder.match_file(request.path_params["path"])
    match = load_match(file)
    data = {"replay": replayed(match), "players": names_of(match)}
    path, parent = folder.name_of(file), folder.name_of(file.parent)
    return _page("replay.html", match=match, path=path, parent=parent, data=plain(data))


def _steps(request: Request) -> Response:
    match = load_match(_folder(request).match_file(request.path_params["path"]))
    return JSONResponse(plain(steps_of(match, request.path_params["number"])))


def _game(request: Request) -> PlayableGame:
    if game := games_to_play().get(request.path_params["game"]):
        return game
    raise HTTPException(404)


def _play(request: Request) -> Response:
    return _page("play.html", name=request.path_params["game"], game=_game(request))


async def _advance(request: Request) -> Response:
    try:
        so_far = GameSoFar.model_validate_json(await request.body())
    except ValidationError as error:
        raise TabiaError(f"the request: {Invalid.of(error).with_path}") from None
    return JSONResponse(plain(await run_in_threadpool(advance, _game(request), so_far)))


def _refusal(request: Request, error: Exception) -> Response:
    missing = isinstance(error, NotServed | HTTPException)
    message = str(error) if isinstance(error, TabiaError) else "There is no such page."
    status = 404 if missing else 400
    if request.url.path.startswith("/api/"):
        return JSONResponse(plain({"error": message}), status)
    return _page("refusal.html", status, message=message, missing=missing)


def serve_folder(path: Path, host: str, port: int) -> None:
    folder = Folder(path)
    with listen(host, port, "--port or --host") as listener:
        address, port = listener.getsockname()[:2]
        name = f"[{address}]" if ":" in address else address
        private = ip_address(address).is_loopback
        if not private:
            print("Anyone who can reach this machine can read these reports and matches.", file=sys.stderr)
        # On loopback, a request under any other name comes from a web site that has pointed its name here.
        app = make_app(folder, hosts=["localhost", name, host] if private else ["*"])
        print(printable(f"Serving {folder.root} at http://{name}:{port}/ (Ctrl-C stops it)"), flush=True)
        serve(app, listener)


def serve(app: Starlette, listener: socket.socket) -> None:
    """Until Ctrl-C."""
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run(sockets=[listener])


def listen(host: str, port: int, flags: str) -> socket.socket:
    """`flags` are those by which the user can choose another place."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
        raise TabiaError(f"cannot listen on {host}, port {port}: {reason}; give another {flags}") from None
