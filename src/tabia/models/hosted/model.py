"""One attempt at a chat completion, through litellm."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cached_property, partial
from inspect import iscoroutinefunction
from typing import Any
from weakref import WeakKeyDictionary

from tabia.data import Data, canonical_json
from tabia.errors import TabiaError
from tabia.models.chat import completion
from tabia.models.chat.completion import Redact
from tabia.models.chat.providers import body_to_send, mending_warnings, restore_flags
from tabia.models.chat.rejections import check_request
from tabia.models.hosted import support
from tabia.models.hosted.library import complete, find_key, litellm, route
from tabia.models.keys import Redactor
from tabia.models.protocol import CallFailed, Completion, ModelSpec, Remedy, Reply, Request

_SCHEMA_TOOL = "json_tool_call"
"""The tool by which litellm forces a schema on some routes. Its call must be turned back into content."""


def as_it_came(bodies: list[object]) -> Data:
    """The last that the provider sent, if that is a JSON object."""
    for body in reversed(bodies):
        if isinstance(found := completion.parsed(body) if isinstance(body, str) else body, dict):
            return found
    return {}


def is_chat_completion(body: Data) -> bool:
    choices = body.get("choices")
    if not isinstance(choices, list) or not choices or not all(map(completion.is_choice, choices)):
        return False
    return f"'name': '{_SCHEMA_TOOL}'" not in str(choices)


def translated(response: Any, original: Data) -> Data:
    body: Data = response.model_dump(warnings=False)
    body["choices"] = list(map(_choice, response.choices))
    if isinstance(usage := original.get("usage"), dict) and "cost" in usage:
        body["usage"] = (body.get("usage") or {}) | {"cost": usage["cost"]}
    if drafts := _texts(original, commentary=True):
        # The draft is part of the way to the answer, as thinking is.
        for choice in body["choices"]:
            choice["message"]["content"] = None
        first = body["choices"][0]["message"]
        first["reasoning_content"] = "\n\n".join(filter(None, [first.get("reasoning_content"), drafts]))
        first["content"] = _texts(original, commentary=False) or None
    return body


def mark_if_cut(body: Data, sampling: Data) -> None:
    """For a route on which litellm says `stop` of every reply: one that used all its tokens ran out of them."""
    limit = sampling.get("max_tokens") or sampling.get("max_completion_tokens") or sampling.get("num_predict")
    if isinstance(limit, int) and 0 < limit <= (body.get("usage") or {}).get("completion_tokens", 0):
        body["choices"][0]["finish_reason"] = "length"


def _choice(choice: Any) -> Data:
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    fields: Data = choice.message.model_dump(exclude_none=True, warnings=False)
    fields = (fields.pop("provider_specific_fields", None) or {}) | fields
    message = {name: value for name, value in fields.items() if value or name == "content"}
    return {"message": message, "finish_reason": choice.finish_reason, "native_finish_reason": native}


def _texts(body: Data, *, commentary: bool) -> str:
    """The words of a Responses reply, in its drafts or else outside them."""
    output = body.get("output")
    return "\n\n".join(
        "".join(part.get("text") or "" for part in item.get("content") or [])
        for item in (output if isinstance(output, list) else [])
        if item.get("type") == "message" and (item.get("phase") == "commentary") == commentary
    )


_users: WeakKeyDictionary[asyncio.AbstractEventLoop, set[object]] = WeakKeyDictionary()


# litellm keeps HTTP clients for each event loop and never closes them. The last model to leave a loop does.
def _use_clients(user: object) -> None:
    _users.setdefault(asyncio.get_running_loop(), set()).add(user)


async def _release_clients(user: object) -> None:
    users = _users.get(asyncio.get_running_loop(), set())
    if user not in users:
        return
    users.remove(user)
    if not users:
        cache = litellm().in_memory_llm_clients_cache
        names = [
            name for name in cache.cache_dict if name.endswith(cache.update_cache_key_with_event_loop(""))
        ]
        for client in [cache.cache_dict.pop(name) for name in names]:
            if iscoroutinefunction(close := getattr(client, "close", None)):
                await close()


_PREAMBLE = re.compile(r"^(?:(?:litellm\.)?\w*(?:Error|Exception|Timeout)\w*(?: \w+)?(?::| -) +)+")
_NETWORK = re.compile("ConnectError|Connector|ReadError|WriteError|ProtocolError|Disconnected|Proxy")
_CUT_OFF = re.compile("PayloadError|without sending complete message body")
_UNPARSED = (200, 422, 500)
"""The statuses by which litellm says that it could not parse a reply."""


def as_failure(error: Exception, redact: Redact) -> CallFailed:
    causes = list(_causes(error))
    kinds = " ".join(type(cause).__name__ for cause in causes)
    text = completion.fit_to_keep(_words(error), redact)
    details = " ".join(f"{cause} {getattr(cause, 'body', '')}" for cause in causes)
    if response := _response(error):
        return completion.by_status(response.status_code, text, details, response.headers)
    if _CUT_OFF.search(f"{kinds} {details}"):
        return completion.cut_off()
    if "ConnectTimeout" in kinds or _NETWORK.search(kinds):
        return CallFailed("connection", redact(str(causes[-1])) or text, Remedy.RETRY)
    if "Timeout" in kinds:
        return completion.timed_out()
    status = getattr(error, "status_code", None)
    if not isinstance(status, int) or status in _UNPARSED:
        return CallFailed("invalid", text, billed=True)
    return completion.by_status(status, text, details, {})


def as_mistakes(error: Exception, body: Data, n: int, redact: Redact) -> tuple[Reply, ...]:
    """The samples, if the error rejects what the model wrote."""
    details = _words(error)
    if response := _response(error):
        with suppress(RuntimeError):  # httpx's, for a body that was never read
            details = response.text or details
    if mistake := completion.models_mistake(details, redact):
        # litellm raises one error when each of Gemini's candidates is malformed.
        return (mistake,) * min(len(body.get("candidates") or [mistake]), n)
    return ()


def _words(error: Exception) -> str:
    return _PREAMBLE.sub("", str(error)).partition("\nTraceback")[0]


def _response(error: Exception) -> Any:
    """The provider's own, if it answered with an error's status."""
    for cause in reversed(list(_causes(error))):
        if type(cause).__name__.endswith("HTTPStatusError"):
            return cause.response  # type: ignore[attr-defined]
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


class HostedModel:
    def __init__(self, spec: ModelSpec, key: str | None = None) -> None:
        self._spec = spec
        self._key = key or find_key(spec)
        self._redact = Redactor(spec, self._key)
        self._provider, _ = route(spec)
        self._supported: set[str] = set()
        self._warnings: dict[str, list[str]] = {}

    def check(self, request: Request) -> list[str]:
        body = self._without_idle_choice(support.without_words(request, self._spec.samples_per_request))
        if (form := canonical_json(body)) not in self._warnings:
            self._warnings[form] = self._check(body)
        has_system = request.messages[0].get("role") == "system"
        demoted = self._system_warnings if has_system else []
        return self._warnings[form] + mending_warnings(self._spec, request.body) + demoted

    @cached_property
    def _system_warnings(self) -> list[str]:
        return support.demotes_system(self._spec)

    @cached_property
    def _takes_tool_choice(self) -> bool:
        return support.takes_tool_choice(self._spec)

    def _without_idle_choice(self, body: Data) -> Data:
        """Some models take tools and no choice among them. To leave `auto` out is to honour it."""
        idle = body.get("tool_choice") == "auto" and not self._takes_tool_choice
        return {key: value for key, value in body.items() if key != "tool_choice"} if idle else body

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
            warnings += support.unforced(spec, body, sent)
        return warnings

    async def sample(self, request: Request, n: int) -> Completion:
        bodies: list[object] = []
        response = None
        try:
            response = await self._call(request, n, bodies)
        except Exception as error:
            if not is_chat_completion(as_it_came(bodies)):
                if mistakes := as_mistakes(error, as_it_came(bodies), n, self._redact):
                    return Completion(mistakes, provider=self._provider)
                raise as_failure(error, self._redact) from None
        body = as_it_came(bodies)
        if not is_chat_completion(body):
            body = translated(response, body)
        if self._provider == "ollama":
            mark_if_cut(body, request.sampling)
        answer = completion.read_completion(body, request.messages, n, self._provider, self._redact)
        if self._spec.price is None and answer.input_tokens:
            return replace(answer, cost_usd=self._list_price(answer, response))
        return answer

    async def close(self) -> None:
        await _release_clients(self)

    async def _call(self, request: Request, n: int, bodies: list[object]) -> Any:
        spec = self._spec
        body = self._without_idle_choice(body_to_send(spec, request))
        _use_clients(self)
        # litellm's timeout is for each read, so a provider that trickles bytes would never reach it.
        async with asyncio.timeout(spec.timeout):
            return await complete(
                partial(restore_flags, spec, body),
                bodies.append,
                model=spec.model,
                api_base=spec.api_base,
                api_key=self._key,
                timeout=spec.timeout + 1,
                max_retries=0,
                n=n if n > 1 else None,
                **deepcopy(body),  # litellm edits schemas and messages in place
            )

    def _list_price(self, answer: Completion, response: Any) -> float | None:
        try:
            # litellm prices the count that it was told, which may leave out the reasoning.
            response.usage.completion_tokens = answer.output_tokens
            return float(litellm().completion_cost(response, model=self._spec.model))
        except Exception:  # it raises plain ones, and a reply must not be lost to them
            return None
