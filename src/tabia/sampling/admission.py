"""Where calls wait, first come first served: for room on their route, and then for room in the budget."""

import asyncio
import time
from contextlib import suppress

from tabia.sampling.guard import Guard
from tabia.sampling.pace import Pace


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
