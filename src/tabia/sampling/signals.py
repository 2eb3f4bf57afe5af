"""SIGTERM and SIGHUP, which a cancelled job or a closed terminal sends, stop a session as Ctrl-C does."""

import asyncio
import signal
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

_SIGNALS = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]  # Windows has no SIGHUP

Runner = Callable[[Coroutine[Any, Any, Any]], Any]


class Signals:
    def __init__(self) -> None:
        self._task: asyncio.Task[Any] | None = None
        self._received = self._cancelling = False

    @contextmanager
    def handled(self) -> Iterator[None]:
        """A signal that `nohup` ignores, or that the host program handles, is left as it is."""
        on_main_thread = threading.current_thread() is threading.main_thread()
        taken = [one for one in _SIGNALS if on_main_thread and signal.getsignal(one) is signal.SIG_DFL]
        for one in taken:
            signal.signal(one, self._stop)
        try:
            yield
        finally:
            for one in taken:
                signal.signal(one, signal.SIG_DFL)

    def run(self, runner: Runner, work: Coroutine[Any, Any, Any]) -> Any:
        """A signal cancels the work where it next waits, so that no reply is half recorded."""
        try:
            return runner(self._watch(work))
        finally:
            if self._cancelling:
                self._cancelling = False
                raise KeyboardInterrupt

    async def _watch(self, work: Coroutine[Any, Any, Any]) -> Any:
        self._task = asyncio.current_task()
        try:
            return await work
        finally:
            self._task = None

    def _stop(self, *_: object) -> None:
        # `timeout` and a closing terminal each send theirs twice, and that must not end the wait for paid calls.
        if self._received:
            return
        self._received = True
        if (task := self._task) is None:
            raise KeyboardInterrupt
        self._cancelling = True
        task.get_loop().call_soon_threadsafe(task.cancel)
