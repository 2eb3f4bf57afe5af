"""The thread that loads a model's weights and runs its batch, so that the event loop stays free."""

import threading
from collections import deque
from concurrent.futures import Future

from tabia.errors import TabiaError
from tabia.models.embedded.batch import Batch, Job
from tabia.models.embedded.chat import Chat, TokenPrompt
from tabia.models.embedded.network import Network, load_weights, number_format
from tabia.models.protocol import EMBEDDED_PREFIX, Completion
from tabia.text import excerpt

_LOADING = threading.Lock()
"""While transformers loads a model it patches its own classes and torch's defaults, for every thread."""


class Worker:
    def __init__(self, chat: Chat, *, precise: bool, replaces: "Worker | None") -> None:
        """The worker that it `replaces` first finishes its calls, so that the weights are in memory only once."""
        self._chat, self._precise, self._replaces = chat, precise, replaces
        self._waiting: deque[Job] = deque()
        self._unsettled: set[Future[Completion]] = set()
        self._changed = threading.Condition()
        self._stopping = self._retiring = False
        self._loaded = False
        # A daemon, lest a model that nobody closed keep the process alive.
        self._thread = threading.Thread(target=self._work, name="tabia-embedded", daemon=True)
        self._thread.start()

    @property
    def is_precise(self) -> bool:
        return bool(number_format(precise=self._precise) == number_format(precise=True))

    def submit(self, prompt: TokenPrompt, n: int) -> Future[Completion]:
        call = Job(prompt, n)
        self._unsettled.add(call.future)
        call.future.add_done_callback(self._unsettled.discard)
        with self._changed:
            self._waiting.append(call)
            self._changed.notify()
        return call.future

    def stop(self) -> None:
        """Cancel every call, and wait for the step under way. A download is not waited for."""
        with self._changed:
            self._stopping = True
            self._changed.notify()
        for future in self._unsettled.copy():
            future.cancel()
        if self._replaces:
            self._replaces.stop()
        self._thread.join(None if self._loaded else 5)

    def _retire(self) -> None:
        with self._changed:
            self._retiring = True
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        if self._replaces:
            self._replaces._retire()
        if not self._wait(busy=False):
            return
        try:
            with _LOADING:
                batch = Batch(self._chat, Network(load_weights(self._chat.source, precise=self._precise)))
        except Exception as error:
            reason = error if isinstance(error, TabiaError) else f"it cannot be run: {excerpt(repr(error))}"
            while self._wait(busy=False):
                self._waiting.popleft().settle(
                    TabiaError(f"{EMBEDDED_PREFIX}{self._chat.source.name}: {reason}")
                )
            return
        self._loaded = True
        while self._wait(busy=bool(batch)):
            batch.advance(self._waiting)

    def _wait(self, *, busy: bool) -> bool:
        """Until there is work. False once it is time to stop."""
        with self._changed:
            self._changed.wait_for(lambda: busy or self._waiting or self._stopping or self._retiring)
            return bool(busy or self._waiting) and not self._stopping
