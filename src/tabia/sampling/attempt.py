"""One line of the ledger. Ledgers outlive releases: keys may be added here, but never changed or removed."""

import json
from typing import Literal
from uuid import uuid4

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from tabia.data import Data
from tabia.models.chances import Chances
from tabia.sampling.parts import request_fields

FORMAT = 2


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
    chances: Chances | None = None
    """Exact ones are written once in a line, with its first sample."""


class Attempt(_Part):
    """One call to a model."""

    # `format` and `id` come first: a reader finds the start of a line by them, where `cat` has glued two.
    format: Literal[1, 2] = 2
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
    saved_usd: float = 0.0
    """By the provider's prompt cache. Below 0 for a call that paid to fill it."""
    warnings: list[str] = Field(default_factory=list)
    """What a run said of this call. A report that rests on it says the same."""
    position: str
    in_match: bool = False
    """`position` then names a turn of a match."""
    replicate: int
    samples: list[Drawn]
    request: Data
    """Read from a line that has a long prompt in parts, it lacks the prompt."""
    messages_id: str | None = None
    """Only such a line has it."""

    def seconds_each(self, samples: int) -> float | None:
        """What one of its samples took."""
        if self.busy_seconds is not None:
            return self.busy_seconds / samples
        return None if self.provider == "embedded" else self.seconds  # release 1.0 kept only the wait

    def chances_of(self, sample: Drawn) -> Chances | None:
        first = self.samples[0].chances
        return first if first and first.exact else sample.chances

    def line(self, stored: set[str] | None = None) -> bytes:
        """With `stored`, the names of the ledger's parts, a long prompt is not repeated. Without, it is whole."""
        unsaid = {
            "busy_seconds": self.busy_seconds is None,
            "in_match": not self.in_match,
            "saved_usd": not self.saved_usd,
            "warnings": not self.warnings,
        }
        left_out = {"samples", "request", "messages_id", *filter(unsaid.get, unsaid)}
        fields = {**self.model_dump(exclude=left_out), "time": self.time.isoformat()}
        samples = [
            sample.model_dump(
                exclude_defaults=True,
                exclude={"chances"} if number and sample.chances and sample.chances.exact else None,
            )
            for number, sample in enumerate(self.samples)
        ]
        request = {"request": self.request} if stored is None else request_fields(self.request, stored)
        # ASCII with escapes holds any text exactly, lone surrogates too, which pydantic's own writer refuses.
        line = json.dumps({**fields, "samples": samples, **request}, separators=(",", ":"))
        return f"{line}\n".encode()
