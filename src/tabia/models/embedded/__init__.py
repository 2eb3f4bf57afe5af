"""A model that runs in this process, through transformers. Importing this package imports no torch."""

import asyncio
import os
import threading
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tabia.errors import TabiaError
from tabia.models.embedded.sampling import Sampling
from tabia.models.protocol import EMBEDDED_PREFIX, CallFailed, Completion, ModelSpec, Request

if TYPE_CHECKING:
    from tabia.models.embedded.chat import Chat, TokenPrompt
    from tabia.models.embedded.worker import Worker

# Read when torch is imported. By default its threads wait for each other by spinning so long that, when another
# program has one of the cores, a run is several times slower than on a single thread.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")


class EmbeddedModel:
    """Batches the calls that are awaited together, so keep many in flight."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._loading = threading.Lock()
        self._chat: Chat | None = None
        self._worker: Worker | None = None

    def check(self, request: Request) -> list[str]:
        """Raise TabiaError if this request cannot be answered as it stands. Loads no weights."""
        self._prepare(request)
        return []

    async def sample(self, request: Request, n: int) -> Completion:
        chat, prompt = self._prepare(request)
        # Chances that follow no drawn words are reported with no sampling error, which would hide their rounding.
        precise = prompt.weighing is not None and not prompt.weighing.after
        if self._worker is None or (precise and not self._worker.is_precise):
            from tabia.models.embedded.worker import Worker

            self._worker = Worker(chat, precise=precise, replaces=self._worker)
        try:
            return await asyncio.wrap_future(self._worker.submit(prompt, n))
        except (RuntimeError, MemoryError) as error:
            raise CallFailed("error", str(error) or "out of memory") from error

    async def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker is not None:
            await asyncio.to_thread(worker.stop)

    def _prepare(self, request: Request) -> tuple["Chat", "TokenPrompt"]:
        try:
            sampling = Sampling.read(request.sampling)
            with self._loading:
                chat = self._chat = self._chat or self._open()
            return chat, chat.prompt(request, sampling)
        except TabiaError as error:
            raise TabiaError(f"{self._spec.model}: {error}") from None

    def _open(self) -> "Chat":
        for package in ("torch", "transformers", "llguidance"):
            if find_spec(package) is None:
                raise TabiaError(f"an embedded model needs {package}; run pip install 'tabia[local]'")
        from tabia.models.embedded.chat import Chat
        from tabia.models.embedded.source import Source

        return Chat(Source.find(self._spec.model.removeprefix(EMBEDDED_PREFIX)))


_FILES = ("*.safetensors", "*.bin", "*.json", "*.jinja")
_PROBES, _PROBE_BYTES = 1024, 1024


def stamp_of(folder: Path) -> str | None:
    """Tells a model's folder from the same folder after more training.

    It is a digest of stretches from all over the files, since reading them whole could take minutes.
    """
    if not (folder / "config.json").is_file():
        return None
    found = sha256()
    for path in sorted(path for pattern in _FILES for path in folder.glob(pattern) if path.is_file()):
        size = path.stat().st_size
        found.update(f"{path.name} {size}".encode(errors="replace"))
        with path.open("rb") as file:
            for start in range(0, size, max(size // _PROBES, _PROBE_BYTES)):
                file.seek(start)
                found.update(file.read(_PROBE_BYTES))
    return found.hexdigest()[:12]
