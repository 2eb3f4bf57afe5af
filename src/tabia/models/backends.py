"""The ways to reach a model, and which of them a route names. Nothing else asks what kind a model is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tabia.models import direct
from tabia.models.chat.providers import bills_prompt_once
from tabia.models.embedded import EmbeddedModel, stamp_of
from tabia.models.hosted import support
from tabia.models.hosted.library import find_key
from tabia.models.hosted.model import HostedModel
from tabia.models.hosted.prices import prices_of
from tabia.models.protocol import EMBEDDED_PREFIX, Model, ModelSpec, Price, Prices, Request

EMBEDDED_SAMPLES = 64
"""The most samples of one call. None of them is in the ledger until all are done."""
EMBEDDED_IN_FLIGHT = 512
"""Samples: enough to fill its batches and find shared prefixes."""


@dataclass(frozen=True)
class Limits:
    samples_per_call: int
    samples_in_flight: int | None = None
    """For a model that queues what it is sent: how many keep one copy of it busy. Else its calls are paced."""
    needs_hardware: bool = False
    """Whether it computes where it is opened, so that on a cluster each copy wants a GPU or a node."""
    forces_schemas: bool = False
    """Whether it is sure to keep to any `response_format`. Some providers refuse one."""


@dataclass(frozen=True)
class Backend(ABC):
    """The way to one model. It states its limits and its price without a key, and before the model is opened."""

    spec: ModelSpec

    @property
    def limits(self) -> Limits:
        return Limits(self.spec.samples_per_request)

    @property
    def identity(self) -> object:
        """Equal for entries that one opened model can serve."""
        return self.spec.identity

    def route_from(self, folder: Path) -> str:
        """The route as written in a file of that folder, with any relative path made whole."""
        return self.spec.model

    def saves_by_several(self, requests: Iterable[Request]) -> bool:
        """Whether `samples_per_request` would be accepted for all of these, and is known to save on prompts."""
        return False

    def find_key(self) -> str | None:
        """On this machine, for a model that is opened on another."""
        return None

    @abstractmethod
    def prices(self) -> Prices:
        """Raises TabiaError if they are not known."""

    @abstractmethod
    def open(self, key: str | None) -> Model: ...


class _Embedded(Backend):
    @property
    def limits(self) -> Limits:
        asked = self.spec.samples_per_request
        return Limits(
            EMBEDDED_SAMPLES if asked == 1 else asked,
            EMBEDDED_IN_FLIGHT,
            needs_hardware=True,
            forces_schemas=True,
        )

    @property
    def identity(self) -> object:
        return self.spec.model  # two names for one model, as at two temperatures, share its weights

    def route_from(self, folder: Path) -> str:
        path = folder / self.spec.model.removeprefix(EMBEDDED_PREFIX)
        return f"{EMBEDDED_PREFIX}{path.resolve()}" if path.is_dir() else self.spec.model

    def prices(self) -> Prices:
        return Prices(Price(input=0, output=0))

    def open(self, key: str | None) -> Model:
        return EmbeddedModel(self.spec)


class _Hosted(Backend):
    def prices(self) -> Prices:
        return prices_of(self.spec)

    def saves_by_several(self, requests: Iterable[Request]) -> bool:
        return bills_prompt_once(self.spec) and support.takes_several(self.spec, requests)

    def find_key(self) -> str | None:
        return find_key(self.spec)

    def open(self, key: str | None) -> Model:
        return HostedModel(self.spec, key)


class _Direct(_Hosted):
    def find_key(self) -> str:
        return direct.find_key(self.spec)

    def open(self, key: str | None) -> Model:
        return direct.DirectModel(self.spec, key or self.find_key())


_chosen: dict[int, Backend] = {}


def backend_of(spec: ModelSpec) -> Backend:
    """Chosen once. A backend holds its spec, so that no other can come to have the same id."""
    if id(spec) not in _chosen:
        _chosen[id(spec)] = _choose(spec)
    return _chosen[id(spec)]


def _choose(spec: ModelSpec) -> Backend:
    if spec.model.startswith(EMBEDDED_PREFIX):
        return _Embedded(spec)
    return _Direct(spec) if direct.serves(spec) else _Hosted(spec)


def stamp_now(route: str) -> str | None:
    """What follows the `@` in the `served_by` of a sample drawn now, where that is known without a call."""
    # A ledger may name a folder that is someone else's.
    with suppress(OSError, RuntimeError):
        if route.startswith(EMBEDDED_PREFIX):
            return stamp_of(Path(route.removeprefix(EMBEDDED_PREFIX)).expanduser())
    return None


class Pool:
    def __init__(self) -> None:
        self._models: dict[object, Model] = {}

    def model(self, spec: ModelSpec, key: str | None = None) -> Model:
        identity = backend_of(spec).identity
        if identity not in self._models:
            self._models[identity] = self._open(spec, key)
        return self._models[identity]

    def copies(self, spec: ModelSpec) -> int:
        """How many processes serve the model."""
        return 1

    async def close(self) -> None:
        for model in self._models.values():
            await model.close()

    def _open(self, spec: ModelSpec, key: str | None) -> Model:
        return backend_of(spec).open(key)
