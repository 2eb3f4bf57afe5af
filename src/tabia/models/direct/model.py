"""One attempt at a chat completion, over aiohttp."""

import asyncio
import os
import ssl
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING

from tabia.models.chat import failures
from tabia.models.chat.completion import not_a_completion, parsed, read_completion
from tabia.models.chat.rejections import check_request
from tabia.models.direct.body import body_of, can_send
from tabia.models.direct.route import proxy_to, url_of
from tabia.models.keys import Redactor
from tabia.models.protocol import CallFailed, Completion, Model, ModelSpec, Remedy, Request

if TYPE_CHECKING:
    from aiohttp import ClientSession


@cache
def _trusting(certificates: str) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=certificates)


class DirectModel:
    def __init__(self, spec: ModelSpec, key: str, otherwise: Callable[[ModelSpec, str], Model]) -> None:
        """`otherwise` opens the model for requests that cannot be sent directly, when the first one comes."""
        self._spec, self._key, self._otherwise = spec, key, otherwise
        self._provider = spec.model.partition("/")[0]
        self._redact = Redactor(spec, key)
        self._url = url_of(spec)
        self._proxy = self._url and proxy_to(self._url)
        self._opened: list[ClientSession | Model] = []

    def check(self, request: Request) -> list[str] | None:
        if not self._url or not can_send(request):
            return self._other.check(request)
        return check_request(self._spec, request.body)

    async def sample(self, request: Request, n: int) -> Completion:
        if not self._url or not can_send(request):
            return await self._other.sample(request, n)
        status, headers, text = await self._post(self._url, body_of(self._spec, request, n))
        answer = parsed(text)
        if 200 <= status < 300:
            if not isinstance(answer, dict):
                raise not_a_completion(text, self._redact)
            return read_completion(answer, n, self._provider, self._redact)
        if mistake := failures.models_mistake(text, self._redact):
            return Completion((mistake,), provider=self._provider)
        words = failures.words_of(answer.get("error") or answer) if isinstance(answer, dict) else text
        raise failures.by_status(status, failures.fit_to_keep(words, self._redact), text, headers)

    async def close(self) -> None:
        for opened in self._opened:
            await opened.close()

    async def _post(self, url: str, body: object) -> tuple[int, Mapping[str, str], str]:
        import aiohttp

        # aiohttp takes this header off a request that is redirected to another origin.
        headers = {"Authorization": f"Bearer {self._key}", "Accept": "application/json"}
        response = None
        try:
            async with (
                asyncio.timeout(self._spec.timeout),
                self._session.post(url, json=body, headers=headers, proxy=self._proxy) as response,
            ):
                return response.status, response.headers, (await response.read()).decode(errors="replace")
        except TimeoutError:
            raise failures.timed_out() from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            if response is not None and response.ok:
                raise failures.cut_off() from None
            text = failures.fit_to_keep(str(error) or type(error).__name__, self._redact)
            raise CallFailed("connection", text, Remedy.RETRY) from None

    @cached_property
    def _other(self) -> Model:
        model = self._otherwise(self._spec, self._key)
        self._opened.append(model)
        return model

    @cached_property
    def _session(self) -> "ClientSession":
        import aiohttp
        import certifi

        named = os.environ.get("SSL_CERT_FILE", "")
        trusted = _trusting(named if os.path.exists(named) else certifi.where())  # noqa: PTH110
        session = aiohttp.ClientSession(
            # The scheduler limits the calls in flight, and the model's `timeout` their length.
            connector=aiohttp.TCPConnector(limit=0, ssl=trusted),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._opened.append(session)
        return session
