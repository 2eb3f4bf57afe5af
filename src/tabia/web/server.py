"""Listens on a port, and serves the app there until it is stopped."""

import socket
import sys
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import uvicorn
from starlette.applications import Starlette

from tabia.errors import TabiaError
from tabia.text import printable
from tabia.web.app import make_app
from tabia.web.folder import Folder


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
