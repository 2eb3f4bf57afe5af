"""OpenAI-compatible servers and OpenRouter, without litellm: it is slow to import, and slower than the call."""

import asyncio
import os
import re
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from tabia.data import Data
from tabia.models.chat import completion
from tabia.models.chat.providers import OPENROUTER, body_to_send, mending_warnings
from tabia.models.chat.rejections import check_request
from tabia.models.connection import new_session, proxy_to
from tabia.models.keys import Redactor, given_key, missing_key
from tabia.models.protocol import CallFailed, Completion, ModelSpec, Remedy, Request

if TYPE_CHECKING:
    from aiohttp import ClientSession

_OPENROUTER_ADDRESS = "https://openrouter.ai/api/v1"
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
    """Whether it can be spoken to directly. That rests on its route and settings, and on no request."""
    return _plain_route(spec) and _plain_settings(spec.sampling) and url_of(spec) is not None


def _plain_route(spec: ModelSpec) -> bool:
    if spec.model.startswith(OPENROUTER):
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
    base = (spec.api_base or os.environ.get("OPENROUTER_API_BASE") or _OPENROUTER_ADDRESS).rstrip("/")
    if not _PLAIN_ADDRESS.fullmatch(base) or any(map(os.environ.get, _LITELLM_VARIABLES)):
        return None
    return f"{base}/chat/completions" if (proxy_to(base) or "http").startswith("http") else None


SETTINGS = frozenset(
    [
        *("max_tokens", "max_completion_tokens", "temperature", "top_p", "seed", "stop", "logit_bias"),
        *("presence_penalty", "frequency_penalty", "logprobs", "top_logprobs", "parallel_tool_calls"),
        *("response_format", "tool_choice", "reasoning_effort", "service_tier", "store", "extra_body"),
        *("top_k", "top_a", "min_p", "typical_p", "min_tokens", "repetition_penalty", "repeat_penalty"),
        *("chat_template_kwargs", "cache_prompt", "reasoning", "include_reasoning", "provider", "transforms"),
    ]
)
_MOST_STOPS = 4


def body_of(spec: ModelSpec, request: Request, n: int) -> Data:
    fields = _without_nulls(body_to_send(spec, request))
    extra = fields.pop("extra_body", {})
    body = {"model": spec.model.partition("/")[2], **fields, **extra}
    body["messages"] = list(map(_without_nulls, fields["messages"]))
    if n > 1:
        body["n"] = n
    if spec.model.startswith(OPENROUTER):
        body.setdefault("usage", {"include": True})
    return body


def _without_nulls(fields: Data) -> Data:
    return {name: value for name, value in fields.items() if value is not None}


def _plain_settings(settings: Data) -> bool:
    stop, extra = settings.get("stop"), settings.get("extra_body")
    return (
        settings.keys() <= SETTINGS
        and not (isinstance(extra, dict) and settings.keys() & extra)
        and not (isinstance(stop, list) and len(stop) > _MOST_STOPS)
        and settings.get("reasoning_effort") in (None, "none", "minimal", "low", "medium", "high", "xhigh")
    )


class DirectModel:
    def __init__(self, spec: ModelSpec, key: str) -> None:
        self._spec, self._key, self._url = spec, key, url_of(spec) or ""
        self._provider, self._proxy = spec.model.partition("/")[0], proxy_to(self._url)
        self._redact = Redactor(spec, key)

    def check(self, request: Request) -> list[str]:
        return check_request(self._spec, request.body) + mending_warnings(self._spec, request.body)

    async def sample(self, request: Request, n: int) -> Completion:
        status, headers, text = await self._post(body_of(self._spec, request, n))
        answer = completion.parsed(text)
        if 200 <= status < 300:
            if not isinstance(answer, dict):
                raise completion.not_a_completion(text, self._redact)
            return completion.read_completion(answer, request.messages, n, self._provider, self._redact)
        if mistake := completion.models_mistake(text, self._redact):
            return Completion((mistake,), provider=self._provider)
        words = completion.words_of(answer.get("error") or answer) if isinstance(answer, dict) else text
        raise completion.by_status(status, completion.fit_to_keep(words, self._redact), text, headers)

    async def close(self) -> None:
        if "_session" in vars(self):
            await self._session.close()

    async def _post(self, body: object) -> tuple[int, Mapping[str, str], str]:
        import aiohttp

        # aiohttp takes this header off a request that is redirected to another origin.
        headers = {"Authorization": f"Bearer {self._key}", "Accept": "application/json"}
        response = None
        try:
            async with (
                asyncio.timeout(self._spec.timeout),
                self._session.post(self._url, json=body, headers=headers, proxy=self._proxy) as response,
            ):
                return response.status, response.headers, (await response.read()).decode(errors="replace")
        except TimeoutError:
            raise completion.timed_out() from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            if response is not None and response.ok:
                raise completion.cut_off() from None
            text = completion.fit_to_keep(str(error) or type(error).__name__, self._redact)
            raise CallFailed("connection", text, Remedy.RETRY) from None

    @cached_property
    def _session(self) -> "ClientSession":
        return new_session()
