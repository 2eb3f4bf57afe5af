"""How hard a route may be pressed, given how it has answered so far."""

import random
import time

from tabia.models.protocol import CallFailed, Remedy

TRIES = 5
FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
LONGEST_RETRY_AFTER = 600.0
DENIALS = 5
"""Replies of 401 to 404 in a row that stop a route."""
FAILURES_UNPROVEN = 20
"""Failures of any kind that stop a route that has not once replied."""
SETBACKS_UNPROVEN = 6
SETBACKS = 8
"""Waits in a row that end in another failure, before a route is stopped: about ten seconds, and a minute."""


def backoff(failures: int) -> float:
    return min(FIRST_WAIT * 2.0 ** min(failures - 1, 32), LONGEST_WAIT) * random.uniform(0.5, 1)


class Tries:
    """Those of one call. A 429 says that it is not this call's turn, so it counts only while no call has one."""

    def __init__(self, pace: "Pace") -> None:
        self._pace, self._answers = pace, pace.answers
        self._faults = self._limited = 0

    def remain_after(self, failure: CallFailed) -> bool:
        if self._answers != self._pace.answers:
            self._answers, self._limited = self._pace.answers, 0
        if failure.failure == "429":
            self._limited += 1
        else:
            self._faults += 1
        return failure.remedy is Remedy.RETRY and max(self._faults, self._limited) < TRIES


class Pace:
    """One call at a time until one succeeds. Then up to `most`: halved by a setback, and won back slowly.

    Where calls cost money, any that is in flight may cost more than it should. So each good reply allows only
    one more in flight, which doubles them with every round of replies.
    """

    def __init__(self, most: int, *, proven: bool = False, paid: bool = False) -> None:
        self._trusted = 1 if paid else most
        self._most = most
        self._proven = proven
        self._limit = float(most)
        self._denials = self._failures = self._setbacks = 0
        self._last_setback = float("-inf")
        self.answers = 0
        self.not_before = 0.0
        """On the monotonic clock."""
        self.stopped: str | None = None
        """Why no more calls may be sent."""

    @property
    def limit(self) -> int:
        return min(int(self._limit), self._trusted) if self._proven else 1

    def trust_more(self) -> None:
        self._trusted += 1

    def distrust(self) -> None:
        self._trusted = 1

    def succeeded(self) -> None:
        self._proven = True
        self.answers += 1
        self._denials = self._setbacks = 0
        self._limit = min(self._limit + 0.25, self._most)

    def failed(self, failure: CallFailed, started: float) -> None:
        self._failures += 1
        self._denials = self._denials + 1 if failure.remedy is Remedy.DENIED else 0
        if failure.remedy is Remedy.RETRY:
            self._slow_down(failure.retry_after, started)
        self.stopped = self.stopped or self._reason_to_stop(failure)

    def _slow_down(self, retry_after: float | None, started: float) -> None:
        now = time.monotonic()
        # Calls that were in flight together fail together, and that is one setback.
        if started >= self._last_setback:
            self._last_setback = now
            self._setbacks += 1
            self._limit = max(self._limit / 2, 1)
            if retry_after is None:
                self.not_before = max(self.not_before, now + backoff(self._setbacks))
        self.not_before = max(self.not_before, now + (retry_after or 0))

    def _reason_to_stop(self, failure: CallFailed) -> str | None:
        if failure.remedy is Remedy.STOP:
            return "no call can succeed"
        if (failure.retry_after or 0) > LONGEST_RETRY_AFTER:
            return f"the provider asks for a wait of {failure.retry_after:,.0f} s"
        if self._denials >= DENIALS:
            return f"{DENIALS} calls in a row were denied"
        if self._proven:
            return "it no longer answers" if self._setbacks >= SETBACKS else None
        if self._setbacks >= SETBACKS_UNPROVEN or self._failures >= FAILURES_UNPROVEN:
            return f"its first {self._failures} calls all failed"
        return None
