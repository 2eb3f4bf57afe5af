"""The ways to reach a model, and which of them a route names. Nothing else asks what kind a model is."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tabia.models import direct
from tabia.models.chat.providers import bills_prompt_once
from tabia.models.embedded import EmbeddedModel
from tabia.models.embedded.stamp import stamp_of
from tabia.models.hosted import support
from tabia.models.hosted.library import find_key
from tabia.models.hosted.model import HostedModel
from tabia.models.hosted.prices import prices_of
from tabia.models.protocol import EMBEDDED_PREFIX, Backend, Limits, Model, ModelSpec, Price, Prices, Request

EMBEDDED_SAMPLES = 64
"""The most samples of one call. None of them is in the ledger until all are done."""
EMBEDDED_IN_FLIGHT = 512
"""Samples: enough to fill its batches and find shared prefixes."""


@dataclass(frozen=True)
class _Embedded:
    spec: ModelSpec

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
    def identity(self) -> tuple[object, ...]:
        return (self.spec.model,)  # two names for one model, as at two temperatures, share its weights

    def route_from(self, folder: Path) -> str:
        path = folder / self.spec.model.removeprefix(EMBEDDED_PREFIX)
        return f"{EMBEDDED_PREFIX}{path.resolve()}" if path.is_dir() else self.spec.model

    def stamp(self) -> str | None:
        return stamp_of(Path(self.spec.model.removeprefix(EMBEDDED_PREFIX)).expanduser())

    def prices(self) -> Prices:
        return Prices(Price(input=0, output=0))

    def saves_by_several(self, requests: Iterable[Request]) -> bool:
        return False

    def find_key(self) -> None:
        return None

    def open(self, key: str | None) -> Model:
        return EmbeddedModel(self.spec)


@dataclass(frozen=True)
class _Hosted:
    spec: ModelSpec

    @property
    def limits(self) -> Limits:
        return Limits(self.spec.samples_per_request)

    @property
    def identity(self) -> tuple[object, ...]:
        return self.spec.name, self.spec.model, self.spec.api_base

    def route_from(self, folder: Path) -> str:
        return self.spec.model

    def stamp(self) -> None:
        return None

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


class Pool:
    def __init__(self) -> None:
        self._models: dict[tuple[object, ...], Model] = {}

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
