"""Sends the calls for the samples that a ledger lacks, each through its model's queue."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from tabia.errors import TabiaError
from tabia.models.backends import Pool
from tabia.models.protocol import ModelSpec
from tabia.sampling.attempt import Attempt
from tabia.sampling.calls import Call, calls_needed, check_settings
from tabia.sampling.cells import Draw
from tabia.sampling.cost import forecast
from tabia.sampling.guard import Budget
from tabia.sampling.ledger import Ledger
from tabia.sampling.progress import Progress
from tabia.sampling.queue import Queue
from tabia.text import counted

GRACE = 10.0
"""Seconds that paid calls in flight are given to end, when a run is interrupted."""

Follow = Callable[[Draw], Iterable[Draw]]
"""The draws that come after one that has just been answered."""


class Scheduler:
    def __init__(
        self,
        ledger: Ledger,
        models: Pool,
        budget: Budget,
        concurrency: int,
        progress: Progress,
        record: Callable[[Attempt], None],
    ) -> None:
        self._ledger, self._models, self._budget = ledger, models, budget
        self._concurrency, self._progress, self._record = concurrency, progress, record
        self._queues: dict[object, Queue] = {}
        self._claims: dict[str, asyncio.Event] = {}
        self._asked: list[Draw] = []
        """Those that the ledger lacked when they were asked for."""

    @property
    def warnings(self) -> list[str]:
        return [warning for queue in self._queues.values() for warning in queue.warnings]

    def cost_to_finish(self) -> tuple[int, float, float]:
        """The samples that were asked for and are still missing, with their expected and their worst cost."""
        billings = {queue.spec.name: queue.billing for queue in self._queues.values()}
        rest = [(billings[name], part) for name, part in forecast(self._asked, self._ledger).items()]
        return (
            sum(part.samples for _, part in rest),
            sum(billing.corrected(part.expected_usd or 0, part.samples) for billing, part in rest),
            sum(billing.corrected(part.worst_usd or 0, part.samples) for billing, part in rest),
        )

    def check(self, draws: Iterable[Draw]) -> None:
        """Raise whatever refusal `sample` would, and send nothing."""
        self._checked(calls_needed(draws, self._ledger))

    async def sample(
        self, draws: Iterable[Draw], follow: Follow | None = None, *, begun: bool = False
    ) -> None:
        """Draw what the ledger lacks, in the order given. It may be awaited many times, and at once."""
        draws = list(draws)
        elsewhere = {self._claims[draw.key] for draw in draws if draw.key in self._claims}
        calls = calls_needed((draw for draw in draws if draw.key not in self._claims), self._ledger)
        done = asyncio.Event()
        claimed = {draw.key: done for call in calls for draw in call.draws}
        self._claims.update(claimed)
        self._asked += [draw for call in calls for draw in call.draws]
        try:
            if by_queue := self._checked(calls):
                self._progress.expect(len(claimed), new_round=not begun)
                await self._send(by_queue, follow)
        finally:
            for key in claimed:
                del self._claims[key]
            done.set()
        for claim in elsewhere:
            await claim.wait()

    def _checked(self, calls: list[Call]) -> dict[Queue, list[Call]]:
        """The calls by queue, once it is sure that all of them may be sent."""
        distinct = {(call.model.identity, call.draws[0].request.identity): call for call in calls}.values()
        for call in distinct:
            check_settings(call.model, call.draws[0].request)
        for call in distinct:
            queue = self._queue(call.model)
            if queue.billing.worst_usd(call) and self._budget.usd is None and not queue.pace.stopped:
                raise TabiaError(
                    f"model {call.model.name}: its calls cost money and there is no budget; "
                    "set budget_usd in the eval, or give --budget"
                )
        for call in distinct:
            queue = self._queue(call.model)
            if advice := queue.model.check(call.request):
                queue.advice[call.draws[0].request.identity] = advice
        by_queue = defaultdict(list)
        for call in calls:
            by_queue[self._queue(call.model)].append(call)
        return by_queue

    def _queue(self, spec: ModelSpec) -> Queue:
        if spec.identity not in self._queues:
            self._queues[spec.identity] = Queue(
                spec, self._models, self._concurrency, self._budget, self._record
            )
        return self._queues[spec.identity]

    async def _send(self, by_queue: dict[Queue, list[Call]], follow: Follow | None) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                for queue, calls in by_queue.items():
                    width = queue.width(calls)
                    waiting = iter(queue.reuse.ordered(calls, width))
                    for _ in range(min(width, len(calls))):
                        group.create_task(self._work(queue, waiting, follow))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _work(self, queue: Queue, waiting: Iterator[Call], follow: Follow | None) -> None:
        for call in waiting:
            await queue.draw(call)
            answered = [draw for draw in call.draws if self._ledger.has_reply(draw.key)]
            if failed := len(call.draws) - len(answered):
                self._progress.advance(failed=failed)
            if follow and (following := [after for draw in answered for after in follow(draw)]):
                await self.sample(following, follow, begun=True)

    async def finish_calls(self) -> None:
        """End the calls that an interruption has left in flight. Those that are paid for may first finish."""
        queues = self._queues.values()
        flying = [attempt for queue in queues for attempt in queue.in_flight]
        paid = [attempt for queue in queues if queue.billing.is_paid for attempt in queue.in_flight]
        try:
            if paid:
                # The terminal or pipe may have gone with the signal. On a broken pipe, rich exits.
                with suppress(OSError, SystemExit):
                    self._progress.say(
                        f"Waiting up to {GRACE:.0f} s for {counted(len(paid), 'paid call')} in flight. "
                        "Ctrl-C stops at once."
                    )
                await asyncio.wait(paid, timeout=GRACE)
        finally:
            for attempt in flying:
                attempt.cancel()
            await asyncio.gather(*flying, return_exceptions=True)
