"""Joining a Ray cluster, or starting one that stays on this machine."""

import logging
import os
import signal
import socket
from collections.abc import Callable
from contextlib import ExitStack
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from tabia.errors import TabiaError
from tabia.text import excerpt

_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}
LOCAL_RELEASES = ("2.61",)
"""Those in which a local cluster is known to ask no other machine anything. That rests on Ray's private names,
so the `ray` extra allows no other."""


def connect(address: str) -> tuple[Any, Callable[[], None]]:
    """Ray, connected, and the function that disconnects. A connection that the caller made is used, and kept."""
    if find_spec("ray") is None:
        raise TabiaError("--ray needs Ray; run pip install 'tabia[ray]'")
    import ray

    if ray.is_initialized():
        return ray, lambda: None
    on_sigterm = signal.getsignal(signal.SIGTERM)
    with ExitStack() as stack:
        try:
            if address == "local":
                _start_local(ray, stack)
            else:
                _probe(address)
                ray.init(address, **_QUIET)
        except (OSError, ValueError, RuntimeError) as error:
            raise TabiaError(
                f"--ray {address}: cannot use this cluster: {excerpt(str(error))}; "
                "give its HOST:PORT, or 'local' to start one"
            ) from None
        stack.callback(ray.shutdown)
        if on_sigterm is not None and signal.getsignal(signal.SIGTERM) is not on_sigterm:
            # Ray's own handler exits at once, and paid replies are lost.
            signal.signal(signal.SIGTERM, on_sigterm)
        return ray, stack.pop_all().close


def _start_local(ray: Any, stack: ExitStack) -> None:
    if ".".join(ray.__version__.split(".")[:2]) not in LOCAL_RELEASES:
        raise _cannot_confine(ray)
    # Without multi-node support, Ray's processes listen on loopback and look for no other address.
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    for name, value in settings.items():
        stack.callback(_restore, name, os.environ.get(name))
        os.environ[name] = value
    with ExitStack() as starting:
        try:
            stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            # Ray starts its API server even with the dashboard and usage statistics off, and that server asks the
            # clouds' metadata services where it is. So does the search for TPUs. No option leaves the server out.
            starting.enter_context(patch("ray._private.node.Node.start_api_server"))
        except (AttributeError, ImportError):
            raise _cannot_confine(ray) from None
        ray.init("local", include_dashboard=False, resources={"TPU": 0}, **_QUIET)


def _cannot_confine(ray: Any) -> TabiaError:
    return TabiaError(
        f"--ray local: Tabia cannot keep Ray {ray.__version__} from contacting other machines; run "
        f"pip install 'ray=={LOCAL_RELEASES[-1]}.*', or start a cluster yourself and give its HOST:PORT"
    )


def _restore(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


def _probe(address: str) -> None:
    """Ray goes on trying a wrong address for minutes."""
    if address != "auto":
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not parts.hostname or not parts.port:
            raise ValueError("that is no address")
        socket.create_connection((parts.hostname, parts.port), timeout=10).close()
