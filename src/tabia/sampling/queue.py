"""One model's calls: each is paced, paid for, tried and written to the ledger."""

import asyncio
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from tabia.models.backends import Pool, backend_of
from tabia.models.keys import Redactor, with_key_advice
from tabia.models.protocol import CallFailed, Completion, ModelSpec, Reply, Request
from tabia.sampling.attempt import Attempt, Drawn
from tabia.sampling.calls import Call
from tabia.sampling.cells import Draw
from tabia.sampling.cost import ROUNDING, Billing, saved_usd
from tabia.sampling.guard import Budget, Slots
from tabia.sampling.pace import Pace, Tries, backoff
from tabia.sampling.prompt_cache import Reuse
from tabia.sampling.symptoms import EmptyReplies
from tabia.text import quoted

NO_CHOICES = CallFailed("empty", "the provider answered with no choices")
BROKE_OFF = CallFailed("error", "the provider broke off its reply with an error")
INTERRUPTED = CallFailed("interrupted", "the run was stopped while this call was in flight", billed=True)


class Queue:
    def __init__(
        self,
        spec: ModelSpec,
        models: Pool,
        concurrency: int,
        budget: Budget,
        record: Callable[[Attempt], None],
    ) -> None:
        self.spec = spec
        self.billing = Billing(spec, backend_of(spec).prices())
        self.model = models.model(spec)
        self._models, self._concurrency = models, concurrency
        self._samples_in_flight = backend_of(spec).limits.samples_in_flight
        if self._samples_in_flight is None:
            self.pace = Pace(concurrency, paid=self.billing.is_paid)
        else:  # a model that queues what it is sent needs no pacing, so only `width` limits its calls
            self.pace = Pace(sys.maxsize, proven=True)
        self._slots, self._budget, self._record = Slots(self.pace), budget, record
        self._api_base = spec.api_base and Redactor(spec)(spec.api_base)
        self._empty_replies = EmptyReplies()
        self._last_failure = ""
        self.advice: dict[str, list[str]] = {}
        """What the model said of a request before it was sent, by its identity."""
        self.reuse = Reuse(self.billing.prices.cache)
        self.in_flight: set[asyncio.Task[CallFailed | int]] = set()

    @property
    def warnings(self) -> list[str]:
        advice = dict.fromkeys(one for own in self.advice.values() for one in own)
        return [*advice, *self._of_calls, *filter(None, [self.reuse.warning(self.spec.name)])]

    @property
    def _of_calls(self) -> list[str]:
        warnings = list(self.billing.warnings.values())
        if self.pace.stopped:
            warnings.append(
                f"model {self.spec.name} was stopped, because {self.pace.stopped}{self._last_failure}"
            )
        return warnings

    def width(self, calls: list[Call]) -> int:
        """How many of these to draw at once."""
        if self._samples_in_flight is None:
            return self._concurrency
        samples = sum(len(call.draws) for call in calls)
        return max(self._samples_in_flight * self._models.copies(self.spec) * len(calls) // samples, 1)

    async def draw(self, call: Call) -> None:
        async with self.reuse.turn(call) as call:
            await self._draw(call)

    async def _draw(self, call: Call) -> None:
        """Ask until each sample has a reply, or there is no use in asking again."""
        tries, failures = Tries(self.pace), 0
        while call.draws and (worst := await self._admit(call)) is not None:
            attempt = asyncio.create_task(self._attempt(call, worst))
            self.in_flight.add(attempt)
            attempt.add_done_callback(self._landed)
            # A call that is sent is paid for, so it outlives a Ctrl-C for as long as the scheduler allows.
            result = await asyncio.shield(attempt)
            if isinstance(result, int):
                call = replace(call, draws=call.draws[result:])
                continue
            failures += 1
            if not tries.remain_after(result) or self.pace.stopped:
                return
            if result.retry_after is None:
                await asyncio.sleep(backoff(failures))

    def _landed(self, attempt: asyncio.Task[CallFailed | int]) -> None:
        self.in_flight.discard(attempt)
        if not attempt.cancelled():
            attempt.exception()  # the first error stops the run; asyncio would print a traceback for each other one

    async def _admit(self, call: Call) -> float | None:
        """Take a slot and reserve the call's worst case, which is returned. None if it may not be sent."""
        while not self.pace.stopped:
            await self._slots.take()
            worst = self.billing.worst_usd(call)
            admitted = False
            try:
                if self.pace.stopped or not await self._budget.reserve(worst):
                    return None
                # The route may have had news while this call waited for money.
                admitted = (
                    not self.pace.stopped
                    and not self._slots.pause()
                    and worst == self.billing.worst_usd(call)
                )
                if admitted:
                    return worst
                self._budget.settle(worst, 0)
            finally:
                if not admitted:
                    self._slots.give_back()
        return None

    async def _attempt(self, call: Call, worst: float) -> CallFailed | int:
        """Gives the failure, or else how many of the call's samples were answered."""
        started = time.monotonic()
        cost = 0.0
        try:
            try:
                result: Completion | CallFailed = await self.model.sample(call.request, len(call.draws))
            except CallFailed as failure:
                result = with_key_advice(self.spec, failure)
            except asyncio.CancelledError:
                if worst:
                    cost = worst
                    self._record(self._line(call, INTERRUPTED, started, worst))
                raise
            known, line = self._of_calls, self._line(call, result, started, worst)
            cost = line.cost_usd
            try:
                answered = self._heed_result(call, result, started)
                self._heed_bill(cost, worst)
            finally:
                line.warnings.extend(self.advice.get(call.draws[0].request.identity, ()))
                line.warnings.extend(one for one in self._of_calls if one not in known)
                self._record(line)
            if isinstance(result, Completion):
                self.reuse.answered(call, started, line.saved_usd)
            return answered
        finally:
            self._budget.settle(worst, cost)
            self._slots.give_back()

    def _heed_result(self, call: Call, result: Completion | CallFailed, started: float) -> CallFailed | int:
        if isinstance(result, Completion):
            if any(reply.finish_reason != "error" for reply in result.replies):
                self._heed_replies(call.draws[0].request, result)
                return len(result.replies)
            result = BROKE_OFF if result.replies else NO_CHOICES
        stopped_before = self.pace.stopped
        self.pace.failed(result, started)
        if self.pace.stopped and not stopped_before:
            self._last_failure = f"; the last failure was {result.failure}: {quoted(result.error)}"
        return result

    def _heed_replies(self, request: Request, completion: Completion) -> None:
        self.pace.succeeded()
        if self._empty_replies.note(request, completion):
            self.pace.stopped = self.pace.stopped or self._empty_replies.reason_to_stop
        else:
            self.pace.trust_more()

    def _heed_bill(self, cost: float, worst: float) -> None:
        if cost > worst * ROUNDING:
            self.pace.distrust()
        if cost and self._budget.usd is None:
            self.pace.stopped = self.pace.stopped or (
                "its calls cost money and there is no budget; set budget_usd in the eval, or give --budget"
            )

    def _line(self, call: Call, result: Completion | CallFailed, started: float, worst: float) -> Attempt:
        if isinstance(result, CallFailed):
            completion = Completion(())
            cost = None if result.billed and worst else 0.0
            samples = [_failed(draw, result) for draw in call.draws]
        else:
            completion = result
            cost = self.billing.charge(call, result)
            samples = list(map(_answered, call.draws, result.replies))
            samples = samples or [_failed(draw, NO_CHOICES) for draw in call.draws]
        first, n = call.draws[0], len(call.draws)
        return Attempt(
            time=datetime.now(UTC),
            seconds=round(time.monotonic() - started, 3),
            busy_seconds=completion.busy_seconds,
            name=self.spec.name,
            model=self.spec.model,
            api_base=self._api_base,
            served_by=completion.served_by,
            provider=completion.provider,
            input_tokens=completion.input_tokens,
            output_tokens=completion.output_tokens,
            cost_usd=worst if cost is None else cost,
            cost_is_bound=cost is None,
            saved_usd=saved_usd(self.billing.prices, completion, cost or 0),
            position=first.position,
            in_match=first.in_match,
            replicate=first.replicate,
            samples=samples,
            request=call.request.body | ({"n": n} if n > 1 else {}),
        )


def _failed(draw: Draw, failure: CallFailed, fragment: Reply | None = None) -> Drawn:
    message = fragment.message if fragment else None
    return Drawn(
        key=draw.key, index=draw.index, message=message, failure=failure.failure, error=failure.error
    )


def _answered(draw: Draw, reply: Reply) -> Drawn:
    if reply.finish_reason == "error":
        return _failed(draw, BROKE_OFF, reply)
    return Drawn(
        key=draw.key,
        index=draw.index,
        message=reply.message,
        finish_reason=reply.finish_reason,
        chances=reply.chances,
    )
