"""How Tabia itself connects to a model's server."""

import os
import ssl
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from aiohttp import ClientSession


def proxy_to(url: str) -> str | None:
    """aiohttp's own `trust_env` would also read `.netrc`, for each call and in a thread."""
    from urllib.request import getproxies, proxy_bypass

    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@cache
def _trusting(certificates: str) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=certificates)


def new_session() -> "ClientSession":
    import aiohttp
    import certifi

    named = os.environ.get("SSL_CERT_FILE", "")
    trusted = _trusting(named if os.path.exists(named) else certifi.where())  # noqa: PTH110
    return aiohttp.ClientSession(
        # The caller limits the calls in flight, and their length.
        connector=aiohttp.TCPConnector(limit=0, ssl=trusted),
        timeout=aiohttp.ClientTimeout(),
        cookie_jar=aiohttp.DummyCookieJar(),
    )
