"""One sample to be drawn, and the key that the ledger knows it by."""

from dataclasses import dataclass, field
from functools import cached_property

from tabia.data import digest
from tabia.models.protocol import ModelSpec, Request
from tabia.replies.lookups import Lookups


@dataclass(frozen=True)
class Draw:
    model: ModelSpec
    request: Request
    """With its sampling settings."""
    position: str
    """The position's identity."""
    replicate: int
    index: int
    in_match: bool = False
    """No part of the key."""
    lookups: Lookups | None = field(default=None, compare=False)
    """What may answer its reply, so that the sample has another step. No part of the key."""

    @cached_property
    def key(self) -> str:
        return digest(
            {
                "route": {"model": self.model.model, "api_base": self.model.api_base},
                "request": self.request.identity,
                "position": self.position,
                "replicate": self.replicate,
                "index": self.index,
            }
        )
