"""The spend guard: a call waits for room on its route and in the budget, which holds its worst case until it ends."""

import asyncio
import json
import time
from contextlib import suppress
from fractions import Fraction

from tabia.models.protocol import Price, Request
from tabia.sampling.pace import Pace

TOKENS_PER_PROMPT = 100
"""For what a chat template adds by itself, such as a default system prompt."""
TOKENS_FOR_TOOLS = 800
"""For the instructions that providers add to tools and to a forced schema."""
TOKENS_PER_ATTACHMENT = 50_000
"""An image is billed by its size, which its address does not tell."""


def prompt_bound(request: Request) -> int:
    """More tokens than the prompt can have: no token is shorter than a byte."""
    forced = [part for part in (request.tools, request.response_format) if part]
    text = json.dumps([*request.messages, *forced], ensure_ascii=False)
    contents = [message.get("content") for message in request.messages]
    parts = [part for content in contents if isinstance(content, list) for part in content]
    attachments = sum(isinstance(part, dict) and "text" not in part for part in parts)
    return (
        len(text.encode(errors="surrogatepass"))
        + TOKENS_PER_PROMPT
        + TOKENS_FOR_TOOLS * len(forced)
        + TOKENS_PER_ATTACHMENT * attachments
    )


def reply_bound(request: Request) -> int | None:
    """The most tokens that one sample can be billed for, or None if nothing limits them."""
    sampling = request.sampling
    limits = _counts(sampling.get("max_tokens"), sampling.get("max_completion_tokens"))
    # Some providers count thinking within `max_tokens`, and some beside it.
    thinking = _counts(
        _setting(sampling.get("thinking"), "budget_tokens"),
        sampling.get("thinking_budget"),
        _setting(sampling.get("extra_body"), "thinking_budget"),
    )
    return max(limits) + sum(thinking) if limits else None


def _counts(*values: object) -> list[int]:
    """Those that are a number of tokens."""
    return [value for value in values if isinstance(value, int) and value > 0]


def _setting(settings: object, name: str) -> object:
    return settings.get(name) if isinstance(settings, dict) else None


def usd(price: Price, input_tokens: float, output_tokens: float) -> float:
    return (price.input * input_tokens + price.output * output_tokens) / 1_000_000


class Slots:
    def __init__(self, pace: Pace) -> None:
        self.pace = pace
        self._taken = 0
        self._head = asyncio.Lock()  # only the call at the head of the queue is woken by a change
        self._changed = asyncio.Event()

    async def take(self) -> None:
        """Wait until the pace allows one more call, or the route is stopped."""
        async with self._head:
            while not self.pace.stopped and ((pause := self.pause()) or self._taken >= self.pace.limit):
                self._changed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self._changed.wait()
            self._taken += 1

    def give_back(self) -> None:
        self._taken -= 1
        self._changed.set()

    def pause(self) -> float | None:
        """Seconds for which the route must still be left alone, if any."""
        return max(self.pace.not_before - time.monotonic(), 0) or None


class Budget:
    """Keeps what is spent, plus the worst case of every call in flight, within so many dollars."""

    def __init__(self, usd: float | None) -> None:
        self.usd = usd
        self.empty = False
        self._left = _exact(usd or 0)
        self._in_flight = 0
        self._head = asyncio.Lock()
        self._changed = asyncio.Event()

    async def reserve(self, worst_usd: float) -> bool:
        """Wait until the call fits the budget. False if it never will, or if one before it did not."""
        if not worst_usd:
            return True
        async with self._head:
            while not self.empty:
                if self.set_aside(worst_usd):
                    return True
                self.empty = self.idle
                if not self.empty:
                    self._changed.clear()
                    await self._changed.wait()
        return False

    def set_aside(self, worst_usd: float) -> bool:
        """A call's worst case, if it fits now."""
        if _exact(worst_usd) > self._left:
            return False
        self._left -= _exact(worst_usd)
        self._in_flight += 1
        return True

    def settle(self, worst_usd: float, cost_usd: float) -> None:
        """A call that was thought to be free had nothing set aside, and may have cost money all the same."""
        if worst_usd:
            self._left += _exact(worst_usd)
            self._in_flight -= 1
            self._changed.set()
        if cost_usd:
            self._left -= _exact(cost_usd)

    @property
    def idle(self) -> bool:
        """Nothing is in flight, so a call that does not fit now never will."""
        return self._in_flight == 0


def _exact(amount: float) -> Fraction:
    """The decimal as it was written, so that three calls at $0.10 fit a budget of $0.30."""
    return Fraction(str(amount))
