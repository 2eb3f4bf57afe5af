"""One line of the ledger. Ledgers outlive releases: keys may be added here, but never changed or removed."""

import json
from typing import Literal
from uuid import uuid4

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from tabia.data import Data

FORMAT = 1


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Drawn(_Part):
    """What became of one of the samples that a call asked for."""

    key: str
    index: int
    message: Data | None = None
    """The assistant's message. With a `failure` it is a fragment, and no sample."""
    finish_reason: str | None = None
    failure: str | None = None
    error: str = ""


class Attempt(_Part):
    """One call to a model."""

    # `format` and `id` come first: a reader finds the start of a line by them, where `cat` has glued two.
    format: Literal[1] = 1
    id: str = Field(default_factory=lambda: uuid4().hex)
    """Tells a line that was merged in twice from two calls that cost twice."""
    time: AwareDatetime
    """When it ended."""
    seconds: float
    busy_seconds: float | None = None
    """From a model that batches its calls, whose `seconds` are mostly a wait: this call's share of its work."""
    name: str
    model: str
    api_base: str | None = None
    served_by: str | None = None
    provider: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float
    cost_is_bound: bool = False
    """The provider did not say what it used, so the worst case was charged."""
    position: str
    replicate: int
    samples: list[Drawn]
    request: Data

    def seconds_each(self, samples: int) -> float | None:
        """What one of its samples took."""
        if self.busy_seconds is not None:
            return self.busy_seconds / samples
        return None if self.provider == "embedded" else self.seconds  # release 1.0 kept only the wait

    def line(self) -> bytes:
        # ASCII with escapes holds any text exactly, lone surrogates too, which pydantic's own writer refuses.
        unsaid = {"busy_seconds"} if self.busy_seconds is None else set()
        fields = {**self.model_dump(exclude={"samples", "request", *unsaid}), "time": self.time.isoformat()}
        samples = [sample.model_dump(exclude_defaults=True) for sample in self.samples]
        line = json.dumps({**fields, "samples": samples, "request": self.request}, separators=(",", ":"))
        return f"{line}\n".encode()
