"""One attempt at a chat completion, through litellm."""

import asyncio
from copy import deepcopy
from dataclasses import replace
from typing import Any

from tabia.data import Data, canonical_json
from tabia.errors import TabiaError
from tabia.models.chat.caching import steered_body
from tabia.models.chat.completion import read_completion
from tabia.models.chat.openrouter import with_routing
from tabia.models.chat.rejections import check_request
from tabia.models.hosted import answers, connections, support
from tabia.models.hosted.constraints import unforced
from tabia.models.hosted.credentials import find_key
from tabia.models.hosted.faults import as_failure, as_mistake
from tabia.models.hosted.library import complete, litellm, route
from tabia.models.keys import Redactor
from tabia.models.protocol import Completion, ModelSpec, Request


class HostedModel:
    def __init__(self, spec: ModelSpec, key: str | None = None) -> None:
        self._spec = spec
        self._key = key or find_key(spec)
        self._redact = Redactor(spec, self._key)
        self._provider, _ = route(spec)
        self._supported: set[str] = set()
        self._warnings: dict[str, list[str]] = {}

    def check(self, request: Request) -> list[str]:
        body = support.without_words(request, self._spec.samples_per_request)
        if (form := canonical_json(body)) not in self._warnings:
            self._warnings[form] = self._check(body)
        return self._warnings[form]

    def _check(self, body: Data) -> list[str]:
        spec = self._spec
        warnings = check_request(spec, body)
        stand_in = support.stand_in(body)
        if (form := canonical_json(stand_in)) not in self._supported:
            if complaint := support.complaint(spec, stand_in):
                raise TabiaError(f"model {spec.name}: {self._redact(complaint)}")
            self._supported.add(form)
        if isinstance(sent := support.wire(spec, body), dict):
            # litellm makes Claude's thinking out of `reasoning_effort`.
            check_request(spec, body | {"thinking": support.sent_as("thinking", sent)})
            warnings += unforced(spec, body, sent)
        return warnings

    async def sample(self, request: Request, n: int) -> Completion:
        bodies: list[object] = []
        response = None
        try:
            response = await self._call(request, n, bodies)
        except Exception as error:
            if not answers.is_chat_completion(answers.as_it_came(bodies)):
                return self._mistakes(error, answers.as_it_came(bodies), n)
        body = answers.as_it_came(bodies)
        if not answers.is_chat_completion(body):
            body = answers.translated(response, body)
        if self._provider == "ollama":
            answers.mark_if_cut(body, request.sampling)
        completion = read_completion(body, n, self._provider, self._redact)
        if self._spec.price is None and completion.input_tokens:
            return replace(completion, cost_usd=self._list_price(completion, response))
        return completion

    async def close(self) -> None:
        await connections.release(self)

    async def _call(self, request: Request, n: int, bodies: list[object]) -> Any:
        spec = self._spec
        body = with_routing(spec, steered_body(spec, request))
        connections.use(self)
        # litellm's timeout is for each read, so a provider that trickles bytes would never reach it.
        async with asyncio.timeout(spec.timeout):
            return await complete(
                bodies.append,
                model=spec.model,
                api_base=spec.api_base,
                api_key=self._key,
                timeout=spec.timeout + 1,
                max_retries=0,
                n=n if n > 1 else None,
                **deepcopy(body),  # litellm edits schemas and messages in place
            )

    def _mistakes(self, error: Exception, body: Data, n: int) -> Completion:
        """Raises CallFailed unless the error is the model's own."""
        mistake = as_mistake(error, self._redact)
        if mistake is None:
            raise as_failure(error, self._redact) from None
        # litellm raises one error when each of Gemini's candidates is malformed.
        count = min(len(body.get("candidates") or [mistake]), n)
        return Completion((mistake,) * count, provider=self._provider)

    def _list_price(self, completion: Completion, response: Any) -> float | None:
        try:
            # litellm prices the count that it was told, which may leave out the reasoning.
            response.usage.completion_tokens = completion.output_tokens
            return float(litellm().completion_cost(response, model=self._spec.model))
        except Exception:  # it raises plain ones, and a reply must not be lost to them
            return None
