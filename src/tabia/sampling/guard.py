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
    limits = [request.sampling.get(name) for name in ("max_tokens", "max_completion_tokens")]
    if not any(limits):
        return None
    # Some providers count thinking within `max_tokens`, and some beside it.
    thinking = request.sampling.get("thinking")
    budgets = [
        _setting(thinking, "budget_tokens"),
        *(
            _setting(place, "thinking_budget")
            for place in (request.sampling, request.sampling.get("extra_body"))
        ),
    ]
    return int(max(filter(None, limits))) + sum(one for one in budgets if isinstance(one, int) and one > 0)


def _setting(settings: object, name: str) -> object:
    return settings.get(name) if isinstance(settings, dict) else None


def usd(price: Price, input_tokens: float, output_tokens: float) -> float:
    return (price.input * input_tokens + price.output * output_tokens) / 1_000_000


class Guard:
    """Keeps what is spent, plus the worst case of every call in flight, within the budget."""

    def __init__(self, budget_usd: float) -> None:
        self._left = _exact(budget_usd)
        self._in_flight = 0

    def reserve(self, worst_usd: float) -> bool:
        """Set a call's worst case aside, if it fits."""
        if _exact(worst_usd) > self._left:
            return False
        self._left -= _exact(worst_usd)
        self._in_flight += 1
        return True

    def settle(self, worst_usd: float, cost_usd: float) -> None:
        self._left += _exact(worst_usd) - _exact(cost_usd)
        self._in_flight -= 1

    def charge(self, cost_usd: float) -> None:
        """For a call that was thought to be free, and had nothing set aside."""
        self._left -= _exact(cost_usd)

    @property
    def idle(self) -> bool:
        """Nothing is in flight, so a call that does not fit now never will."""
        return self._in_flight == 0


def _exact(amount: float) -> Fraction:
    """The decimal as it was written, so that three calls at $0.10 fit a budget of $0.30."""
    return Fraction(str(amount))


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
    def __init__(self, usd: float | None) -> None:
        self.usd = usd
        self._guard = Guard(usd or 0)
        self._head = asyncio.Lock()
        self._changed = asyncio.Event()
        self.empty = False

    async def reserve(self, worst_usd: float) -> bool:
        """Wait until the call fits the budget. False if it never will, or if one before it did not."""
        if not worst_usd:
            return True
        async with self._head:
            while not self.empty:
                if self._guard.reserve(worst_usd):
                    return True
                self.empty = self._guard.idle
                if not self.empty:
                    self._changed.clear()
                    await self._changed.wait()
        return False

    def settle(self, worst_usd: float, cost_usd: float) -> None:
        if worst_usd:
            self._guard.settle(worst_usd, cost_usd)
            self._changed.set()
        elif cost_usd:
            self._guard.charge(cost_usd)
