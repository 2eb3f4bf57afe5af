"""Pay for a prompt once: which of its prefixes a provider should keep, and which call goes first to have them kept.

Keeping a prefix may cost more than sending it plainly, so only one that is sure to be sent again is named.
"""

import asyncio
import json
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import compress, groupby, takewhile
from math import inf

from tabia.data import Data
from tabia.files.positions import SYSTEM_ROLES
from tabia.models.protocol import Prefix, PromptCache, Request
from tabia.sampling.calls import Call

CHARACTERS_PER_TOKEN = 3.5
"""A guess for English with JSON in it. Nothing that the spend guard does rests on it."""
LIFETIME = 300.0
"""Seconds for which a prefix is kept, from the start of the last call that used it."""
READS_TO_TRY = 8
"""Calls that should have found their prefix kept, before a cache that only costs money is given up."""


@dataclass(frozen=True)
class _Prompt:
    prefixes: list[Prefix]
    """All that are long enough to be kept, shortest first."""
    ends: list[Prefix]
    """Those that end the tools, the system prompt and the messages. Only these are written."""
    tokens: float


class Reuse:
    """For one model. With no cache it changes nothing."""

    def __init__(self, cache: PromptCache | None) -> None:
        self._cache = cache
        self._prompts: dict[str, _Prompt] = {}
        self._to_send: Counter[Prefix] = Counter()
        """The calls that have it and have not ended."""
        self._last_used: dict[Prefix, float] = {}
        self._writing: dict[Prefix, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._reads, self._reads_saved_usd = 0, 0.0

    @property
    def _given_up(self) -> bool:
        return self._reads >= READS_TO_TRY and self._reads_saved_usd < 0

    def warning(self, model: str) -> str | None:
        if not self._given_up:
            return None
        return (
            f"model {model} billed prompts as written to its cache and did not read them back, so Tabia stopped "
            "asking it to keep them; a gateway may be spreading the calls over accounts or regions"
        )

    def ordered(self, calls: list[Call], width: int) -> list[Call]:
        """Takes note of the calls to come, and keeps those of one prompt close enough to find it kept.

        Positions go in groups that are just large enough for `width` calls at once. Within a group the order is as
        it was, so arms still take turns.
        """
        for call in calls:
            self._to_send.update(self._prompt(call).ends)
        repeated: dict[str, set[Prefix]] = {call.draws[0].position: set() for call in calls}
        for call in calls:
            whole = self._prompt(call).ends[-1:]
            repeated[call.draws[0].position].update(end for end in whole if self._to_send[end] > 1)
        group, prompts = {}, 0
        for position, own in repeated.items():
            group[position], prompts = prompts // width, prompts + len(own)
        # Calls that failed in an earlier run come last, and stay there.
        runs = groupby(calls, key=lambda call: call.failed_before)
        return [
            call for _, run in runs for call in sorted(run, key=lambda call: group[call.draws[0].position])
        ]

    @asynccontextmanager
    async def turn(self, call: Call) -> AsyncIterator[Call]:
        """The call, naming what is reused. A prefix is kept only once a reply has begun, so one call goes first."""
        try:
            async with AsyncExitStack() as writing:
                for prefix in self._reused(call):
                    if prefix not in self._last_used:
                        await self._writing[prefix].acquire()
                        if prefix in self._last_used:
                            self._writing[prefix].release()
                        else:
                            writing.callback(self._writing[prefix].release)
                yield replace(call, reused=self._reused(call))
        finally:
            self._to_send.subtract(self._prompt(call).ends)

    def answered(self, call: Call, started: float, saved_usd: float) -> None:
        marked = self._cache is not None and self._cache.steered_by == "marks"
        if marked and any(self._last_used.get(prefix, inf) < started for prefix in call.reused):
            self._reads, self._reads_saved_usd = self._reads + 1, self._reads_saved_usd + saved_usd
        self._last_used |= dict.fromkeys(call.reused, started)

    def forecast(self, calls: list[Call]) -> Iterator[float]:
        """For each call, what its prompt should cost as a share of its list price. Nothing is sent."""
        self.ordered(calls, 1)
        for call in calls:
            prompt, reused = self._prompt(call), self._reused(call)
            share = 1.0
            if self._cache and self._cache.steered_by:
                # With no marks, only a whole prompt is sure to be kept, and it is kept whether or not it is reused.
                kept = reused if self._cache.steered_by == "marks" else prompt.ends[-1:]
                read = max((prefix.tokens for prefix in kept if prefix in self._last_used), default=0)
                written = max((prefix.tokens for prefix in kept), default=0) - read
                share = billed_tokens(self._cache, prompt.tokens, read, written) / prompt.tokens
            self._last_used |= dict.fromkeys(reused, inf)
            self._to_send.subtract(prompt.ends)
            yield share

    def _reused(self, call: Call) -> tuple[Prefix, ...]:
        """At most four, which is as many marks as a request may have."""
        if self._given_up:
            return ()
        prompt, since = self._prompt(call), time.monotonic() - LIFETIME
        kept = [prefix for prefix in prompt.prefixes if self._last_used.get(prefix, -inf) > since]
        # The turns of a match come one by one, and all have its rules.
        shared = prompt.ends[:-1] if call.draws[0].in_match else []
        wanted = [end for end in prompt.ends if self._to_send[end] > 1 or end in kept or end in shared]
        return tuple(prefix for prefix in prompt.prefixes if prefix in wanted or prefix in kept[-1:])

    def _prompt(self, call: Call) -> _Prompt:
        if self._cache is None or not call.model.prompt_cache:
            return _Prompt([], [], 1)
        request = call.draws[0].request
        if request.identity not in self._prompts:
            self._prompts[request.identity] = _prompt_of(request, self._cache.least_tokens)
        return self._prompts[request.identity]


def billed_tokens(cache: PromptCache | None, tokens: float, read: float, written: float) -> float:
    """How many tokens at the usual price would cost as much as a prompt with so many read and written."""
    return tokens + read * (cache.read - 1) + written * (cache.write - 1) if cache else tokens


def _prompt_of(request: Request, least_tokens: int) -> _Prompt:
    every = list(_prefixes(request))
    system = len(list(takewhile(lambda message: message.get("role") in SYSTEM_ROLES, request.messages)))
    can_end = [bool(request.tools), *map(_can_end, request.messages)]
    prefixes = [prefix for prefix in compress(every, can_end) if prefix.tokens >= least_tokens]
    ends = [prefix for prefix in prefixes if prefix.messages in (0, system, prefixes[-1].messages)]
    return _Prompt(prefixes, ends, every[-1].tokens)


def _prefixes(request: Request) -> Iterator[Prefix]:
    """Another schema or setting, such as the effort of thinking, may void what is kept. So each is in the digest."""
    digest, size = sha256(json.dumps([request.tool_choice, request.sampling]).encode()), 0
    for count, part in enumerate([[request.tools, request.response_format], *request.messages]):
        text = json.dumps(part, ensure_ascii=False).encode(errors="surrogatepass")
        digest.update(text)
        size += len(text)
        yield Prefix(digest.hexdigest(), count, size / CHARACTERS_PER_TOKEN)


def _can_end(message: Data) -> bool:
    """A mark is refused on an empty text, and on thinking."""
    content = message.get("content")
    last = content[-1] if isinstance(content, list) and content else {"type": "text", "text": content}
    if not isinstance(last, dict):
        return False
    return last.get("type") in ("image_url", "file") or bool(str(last.get("text") or "").strip())
