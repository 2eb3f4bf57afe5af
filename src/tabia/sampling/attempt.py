"""One line of the ledger. Ledgers outlive releases: keys may be added here, but never changed or removed."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Literal
from uuid import uuid4
from zlib import crc32

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from tabia.data import Data, digest
from tabia.models.protocol import Chances

PROMPT_KEYS = ("messages", "tools", "response_format")
SHORT_PROMPT = 1000
"""Characters. A shorter prompt stays in its line, where it is easier to read."""
SHORTEST_PART, USUAL_PART, LONG_PART = 512, 1024, 4096

_BREAK = re.compile(r"\\n|\},\{")  # in JSON: between two lines of a text, or two messages


def request_fields(request: Data, stored: set[str]) -> Data:
    """The keys of a line that hold its request. `stored` names the ledger's parts, and gains the new ones."""
    prompt = {key: request[key] for key in PROMPT_KEYS if key in request}
    text = json.dumps(prompt, separators=(",", ":"))
    if len(text) < SHORT_PROMPT:
        return {"request": request}
    named = [(sha256(part.encode()).hexdigest()[:16], part) for part in _cut(text)]
    new = {name: part for name, part in named if name not in stored}
    stored.update(new)
    return {
        "request": {key: value for key, value in request.items() if key not in prompt},
        "messages_id": messages_id(request.get("messages")),
        "prompt": [name for name, _ in named],
        **({"parts": new} if new else {}),
    }


def parts_in(line: bytes) -> list[str]:
    """The names of the parts whose text this line holds."""
    if b'"parts":' not in line:
        return []
    try:
        return list(json.loads(line)["parts"])
    except (ValueError, RecursionError, LookupError, TypeError):
        return []


def messages_id(messages: object) -> str:
    return digest(messages)[:16]


def _cut(text: str) -> Iterator[str]:
    """The text itself decides where a part ends, so prompts that differ in one place share their other parts."""
    start = last = 0
    for found in _BREAK.finditer(text):
        line, last = text[last : found.end()], found.end()
        length = last - start
        if length >= LONG_PART or (length >= SHORTEST_PART and crc32(line.encode()) % USUAL_PART < len(line)):
            yield text[start:last]
            start = last
    yield text[start:]


FORMAT = 2
_UNSAID: Data = {"busy_seconds": None, "in_match": False, "saved_usd": 0, "warnings": []}
"""A line leaves out these keys where they have these values."""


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
        unsaid = [name for name, usual in _UNSAID.items() if getattr(self, name) == usual]
        left_out = {"samples", "request", "messages_id", *unsaid}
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
