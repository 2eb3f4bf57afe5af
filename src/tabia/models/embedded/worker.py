"""The thread that loads a model's weights and runs its batch, so that the event loop stays free."""

import threading
from collections import deque
from concurrent.futures import Future

from tabia.errors import TabiaError
from tabia.models.embedded.batch import Batch, Job
from tabia.models.embedded.chat import Chat, TokenPrompt
from tabia.models.embedded.network import Network, load_weights
from tabia.models.protocol import EMBEDDED_PREFIX, Completion
from tabia.text import excerpt

_LOADING = threading.Lock()
"""While transformers loads a model it patches its own classes and torch's defaults, for every thread."""


class Worker:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._waiting: deque[Job] = deque()
        self._unsettled: set[Future[Completion]] = set()
        self._changed = threading.Condition()
        self._stopping = False
        self._loaded = False
        # A daemon, lest a model that nobody closed keep the process alive.
        self._thread = threading.Thread(target=self._work, name="tabia-embedded", daemon=True)
        self._thread.start()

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
        self._thread.join(None if self._loaded else 5)

    def _work(self) -> None:
        try:
            with _LOADING:
                batch = Batch(self._chat, Network(load_weights(self._chat.source)))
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
            self._changed.wait_for(lambda: busy or self._waiting or self._stopping)
            return not self._stopping
