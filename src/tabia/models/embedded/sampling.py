"""The sampling settings that an embedded model honours, and the drawing of one token."""

from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, ValidationError, field_validator

from tabia.data import Data, Invalid, Strict
from tabia.errors import TabiaError, suggest


class Sampling(Strict):
    """Defaults are OpenAI's. A model's own `generation_config.json` changes none of them."""

    temperature: float = Field(default=1, ge=0)
    top_p: float = Field(default=1, gt=0, le=1)
    top_k: int = Field(default=0, ge=0)
    max_tokens: int | None = Field(default=None, ge=1)
    stop: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    seed: int | None = None

    @field_validator("stop", mode="before")
    @classmethod
    def _one_or_many(cls, stop: object) -> object:
        return [stop] if isinstance(stop, str) else stop

    @classmethod
    def read(cls, settings: Data) -> Self:
        given = {key: value for key, value in settings.items() if value is not None}
        for key in given:
            if key not in cls.model_fields:
                raise TabiaError(
                    f"an embedded model has no sampling setting {key!r} (null unsets it for one model); "
                    + suggest(key, cls.model_fields)
                )
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise TabiaError(f"sampling setting {Invalid.of(error)}") from None

    def draw(self, logits: NDArray[np.float32], chance: float) -> int:
        """The token at `chance`, from [0, 1), along the distribution. A logit of −inf is never drawn."""
        mass = self.weights(logits).cumsum(dtype=np.float64)
        return int(mass.searchsorted(chance * mass[-1], side="right"))

    def weights(self, logits: NDArray[np.float32]) -> NDArray[np.float32]:
        """In proportion to the chance of each token."""
        best = logits.max()
        if not np.isfinite(best):
            raise RuntimeError("the model's logits are not finite")
        if self.temperature == 0:
            return np.eye(1, len(logits), int(logits.argmax()), np.float32).ravel()
        weights: NDArray[np.float32] = np.exp((logits - best) / np.float32(self.temperature))
        if 0 < self.top_k < len(weights):
            weights[weights < np.partition(weights, -self.top_k)[-self.top_k]] = 0
        if self.top_p < 1:
            falling = np.sort(weights)[::-1]
            mass = falling.cumsum(dtype=np.float64)
            weights[weights < falling[mass.searchsorted(self.top_p * mass[-1])]] = 0
        return weights
