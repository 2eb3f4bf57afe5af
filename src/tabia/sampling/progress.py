"""How far a run has come, on standard error: a bar in a terminal, and a line now and then in a log."""

import time

from tabia.text import counted, dollars

LOG_EVERY = 30.0
SHORTEST_TIMING = 10.0
LONG_TIMING = 300.0
ENOUGH_SHARE = 0.05
"""The time left is told after this share of the samples has been timed, or after `LONG_TIMING` seconds."""


class Progress:
    def __init__(self, shown: bool) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, TextColumn
        from rich.progress import Progress as Bar

        console = Console(stderr=True)
        self._logged = shown and not console.is_interactive
        self._bar = Bar(
            BarColumn(bar_width=20),
            TextColumn("{task.description}", markup=False),
            console=console,
            transient=True,
            refresh_per_second=2,
            redirect_stdout=False,
            disable=not shown or self._logged,
        )
        self._task = self._bar.add_task("", total=None)
        self._shown = shown
        self.preface: list[str] = []
        """Said before the first call, if there is one."""
        self._started = self._last_logged = 0.0
        self._wanted = self._drawn = self._failed = self._rounds = 0
        self._usd = 0.0
        self._first_reply: tuple[float, int] | None = None
        """Its time, and how many samples were done by then."""

    def expect(self, samples: int, *, new_round: bool = True) -> None:
        if not self._wanted:
            for line in self.preface:
                self.say(line)
            self._started = self._last_logged = time.monotonic()
            if self._logged:
                self.say(f"Drawing {counted(samples, 'sample')}")
            elif self._shown:
                self._bar.start()
        self._wanted += samples
        self._rounds += new_round
        self._show()

    def advance(self, *, drawn: int = 0, failed: int = 0, cost_usd: float = 0) -> None:
        self._drawn += drawn
        self._failed += failed
        self._usd += cost_usd
        if drawn and not self._first_reply:
            self._first_reply = time.monotonic(), self._drawn + self._failed
        self._show()

    def say(self, text: str) -> None:
        if self._shown:
            self._bar.console.print(text, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def close(self) -> None:
        if self._wanted:
            if not self._bar.disable:
                self._bar.stop()
            self.say(f"{self._counts()}, in {_clock(time.monotonic() - self._started)}")

    def _counts(self) -> str:
        failed = f", {self._failed:,} failed" if self._failed else ""
        return f"{self._drawn:,} of {self._wanted:,} samples drawn{failed}, {dollars(self._usd)} spent"

    def _seconds_left(self, now: float, done: int) -> float | None:
        """At the pace since the first reply, for the wait before that includes loading the model."""
        if not self._first_reply:
            return None
        since, done_then = self._first_reply
        seconds, timed = now - since, done - done_then
        # Calls that were sent together come back together, so their pace shows only over a longer time than one takes.
        if seconds < max(SHORTEST_TIMING, since - self._started) or not timed or done >= self._wanted:
            return None
        if timed < ENOUGH_SHARE * self._wanted and seconds < LONG_TIMING:
            return None
        return seconds / timed * (self._wanted - done)

    def _show(self) -> None:
        now, done = time.monotonic(), self._drawn + self._failed
        line = self._counts()
        if (left := self._seconds_left(now, done)) is not None:
            line += f", about {_clock(left)} left"
            line += f" in round {self._rounds}" if self._rounds > 1 else ""
        self._bar.update(self._task, total=self._wanted, completed=done, description=line)
        if self._logged and now - self._last_logged >= LOG_EVERY:
            self._last_logged = now
            self.say(line)


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
