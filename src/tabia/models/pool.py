"""The models of one run, each opened once and on first use."""

from tabia.models.backends import backend_of
from tabia.models.protocol import Model, ModelSpec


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
