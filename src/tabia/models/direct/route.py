"""Which routes are spoken to directly, and the way there: address, key, proxy and certificates."""

import os
import re
from urllib.parse import urlsplit

from tabia.models.chat import openrouter
from tabia.models.keys import given_key, missing_key
from tabia.models.protocol import ModelSpec

_OPENROUTER = "https://openrouter.ai/api/v1"
_PLAIN_ADDRESS = re.compile(r"https?://[\w.:-]+(/[\w./-]*)?(?<!/chat/completions)", re.ASCII)
_REWRITTEN = re.compile(r"gpt-(?!oss|4o|4\.1)|/(ft:)?o\d|/chat-latest|audio|/responses/|babbage|davinci")
"""OpenAI's own models for which litellm renames or refuses settings, or calls another API."""
_LITELLM_VARIABLES = (
    *("SSL_VERIFY", "SSL_CERTIFICATE", "SSL_SECURITY_LEVEL", "SSL_ECDH_CURVE", "DISABLE_AIOHTTP_TRUST_ENV"),
    *("OPENAI_ORGANIZATION", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
    *("OR_SITE_URL", "OR_APP_NAME"),
)
"""They change the headers or the connection, and only litellm and its clients read them."""


def serves(spec: ModelSpec) -> bool:
    if spec.model.startswith(openrouter.PREFIX):
        return "/responses/" not in spec.model
    # Without a price, a call is charged by litellm's table of discounts and tiers. OpenRouter states its cost.
    own_server = spec.model.startswith("openai/") and bool(spec.api_base) and spec.price is not None
    return own_server and not _REWRITTEN.search(spec.model)


def find_key(spec: ModelSpec) -> str:
    usual = f"{spec.model.partition('/')[0].upper()}_API_KEY"
    if key := given_key(spec) or os.environ.get(usual, "").strip():
        return key
    raise missing_key(spec, usual)


def url_of(spec: ModelSpec) -> str | None:
    """None if it takes litellm to get there: the address holds credentials or a query, or a variable is set."""
    base = (spec.api_base or os.environ.get("OPENROUTER_API_BASE") or _OPENROUTER).rstrip("/")
    if not _PLAIN_ADDRESS.fullmatch(base) or any(map(os.environ.get, _LITELLM_VARIABLES)):
        return None
    return f"{base}/chat/completions" if (proxy_to(base) or "http").startswith("http") else None


def proxy_to(url: str) -> str | None:
    """aiohttp's own `trust_env` would also read `.netrc`, for each call and in a thread."""
    from urllib.request import getproxies, proxy_bypass

    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
