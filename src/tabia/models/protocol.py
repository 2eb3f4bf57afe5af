"""What is sent to a model, what comes back, and the protocol that every kind of model follows."""

import json
from dataclasses import astuple, dataclass, field
from enum import Enum, StrEnum
from functools import cached_property
from typing import Annotated, Literal, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from tabia.data import Data, Strict, digest

MOST_LEFT_OUT = 0.01
"""Chances that leave more than this share undecided do not score a measure. The drawn reply then does."""

Chance = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True)
class Weighing:
    """Asks for chances beside each drawn reply."""

    after: str
    """The reply is drawn up to the first time that it has these words, and weighed from there. Empty: all of it."""
    action_key: str
    """The field of a forced JSON reply that holds the action."""
    whole: bool
    """Follow each reply to its end, and not only until its action has a type."""


class Branch(BaseModel):
    """One way in which a reply can end."""

    model_config = ConfigDict(frozen=True)

    chance: Chance
    message: Data
    """Its `content` lacks the `start` that all branches share."""
    finish_reason: str = "stop"


class Chances(BaseModel):
    """How one reply might have gone on. No two parts overlap, and what they leave of 1 was not followed.

    This is written to the ledger: keys may be added, but never changed or removed.
    """

    model_config = ConfigDict(frozen=True)

    exact: bool = False
    """Nothing was drawn beforehand, so every sample of the request has these chances."""
    start: str = ""
    branches: list[Branch] = Field(default_factory=list)
    types: dict[str, Chance] = Field(default_factory=dict)
    """Replies that were followed only as far as their action's type, by that type as the model spells it."""
    words: Chance = 0
    """That the model answers in words, where it could call a tool."""


class Ending(StrEnum):
    """The gravest first. A value is the `finish_reason` that the ledger gives it."""

    BAD_CALL = "malformed_call"
    BROKEN_OFF = "error"
    CUT = "length"
    FILTERED = "content_filter"
    CALL = "tool_calls"
    NATURAL = "stop"


_SPELLINGS = {
    Ending.BAD_CALL: "malformed_function_call malformed_response malformed_tool_use malformed_model_output "
    "unexpected_tool_call too_many_tool_calls",
    Ending.BROKEN_OFF: "abort network_error insufficient_system_resource",
    Ending.CUT: "max_tokens max_output_tokens model_length model_context_window_exceeded compaction pause_turn "
    "continuation",
    Ending.FILTERED: "content_filtered refusal safety recitation blocklist prohibited_content spii sensitive "
    "guardrail_intervened language error_toxic model_armor content-filter",
    Ending.CALL: "function_call tool_use tool_call tool-calls",
}
_ENDINGS = {word: ending for ending, words in _SPELLINGS.items() for word in (ending, *words.split())}


def ending_of(*finish_reasons: object) -> Ending:
    """The gravest that any of them says."""
    said = {_ENDINGS.get(str(reason).lower()) for reason in finish_reasons}
    return next((ending for ending in Ending if ending in said), Ending.NATURAL)


EMBEDDED_PREFIX = "local/"


class Price(Strict):
    """USD per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


@dataclass(frozen=True)
class Surcharge:
    """Another price that a token may be billed at: to write a cache, to reason, in a long prompt."""

    price: Price
    from_tokens: int = 0
    by_service_tier: bool = False


@dataclass(frozen=True)
class PromptCache:
    """How a provider bills the start of a prompt that it keeps, or has kept."""

    least_tokens: int
    write: float
    read: float
    """Both are multiples of the price of an input token."""
    steered_by: Literal["marks", "key"] | None = None
    """What a call can say to it. Without marks, it keeps what it likes."""


@dataclass(frozen=True)
class Prices:
    usual: Price
    surcharges: tuple[Surcharge, ...] = ()
    cache: PromptCache | None = None
    flex: Price | None = None
    """With `service_tier: flex`."""

    @property
    def free(self) -> bool:
        return not self.usual.input and not self.usual.output

    def highest(self, prompt_tokens: int, *, service_tier: bool = False) -> Price:
        prices = [self.usual] + [
            surcharge.price
            for surcharge in self.surcharges
            if prompt_tokens >= surcharge.from_tokens and (service_tier or not surcharge.by_service_tier)
        ]
        return Price(input=max(price.input for price in prices), output=max(price.output for price in prices))


class ModelSpec(Strict):
    """A model as an eval names it."""

    name: str
    """What reports call it. Default: `model`."""
    model: str
    """A litellm route, or `local/` and then a hub name or a folder."""
    api_base: str | None = None
    api_key_env: str | None = None
    """The environment variable that holds the key."""
    price: Price | None = None
    """Default: litellm's table."""
    samples_per_request: int = Field(default=1, ge=1)
    prompt_cache: bool = True
    """Whether calls are ordered and marked to use the provider's prompt cache."""
    sampling: Data = Field(default_factory=dict)
    """Overrides the eval's settings, key by key; null unsets one."""
    timeout: float = Field(default=120, gt=0)
    """Seconds to wait for one reply."""
    probabilities: StrictBool = False
    """For an embedded model: score a sample by the chance of each action, and not by the one that was drawn."""

    @model_validator(mode="after")
    def _has_what_is_asked(self) -> Self:
        if self.probabilities and not self.model.startswith(EMBEDDED_PREFIX):
            raise ValueError(
                f"only an embedded model ({EMBEDDED_PREFIX}...) has 'probabilities'; remove it from {self.model}"
            )
        return self

    @property
    def identity(self) -> tuple[str, str, str | None]:
        """Equal for entries whose calls are paced and counted together."""
        return self.name, self.model, self.api_base


@dataclass(frozen=True, slots=True)
class Prefix:
    """The start of a prompt: its tools, and so many of its messages."""

    digest: str
    messages: int
    tokens: float
    """A guess."""


@dataclass(frozen=True)
class Request:
    """One chat completion request, in OpenAI's form."""

    messages: list[Data]
    tools: list[Data] | None = None
    tool_choice: str | Data | None = None
    response_format: Data | None = None
    sampling: Data = field(default_factory=dict)
    reused: tuple[Prefix, ...] = ()
    """What the provider should keep, or has kept, shortest first. No part of the body or the identity."""
    weighing: Weighing | None = None

    @property
    def body(self) -> Data:
        forced = {
            "tools": self.tools,
            "tool_choice": self.tool_choice,
            "response_format": self.response_format,
        }
        return {
            "messages": self.messages,
            **{k: v for k, v in forced.items() if v is not None},
            **self.sampling,
        }

    @cached_property
    def identity(self) -> str:
        # A model writes fields in the order of the schema, so there the order of keys is part of the request.
        parts: list[object] = [self.body, json.dumps([self.tools, self.response_format])]
        if self.weighing:  # less `whole`, so that a new watch or measure keeps the samples
            parts += [self.weighing.after, self.weighing.action_key]
        return digest(parts)

    @cached_property
    def text(self) -> str:
        """What the messages say, for measures and for searching."""
        return "\n\n".join(filter(None, map(message_text, self.messages)))


def message_text(message: Data) -> str:
    """The words of a message, whose content may be text, a list of parts, or nothing."""
    content = message.get("content")
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        return "".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""


@dataclass(frozen=True, slots=True)
class Reply:
    """One sample, verbatim."""

    message: Data
    """The assistant's message in OpenAI's form: `content`, and maybe `tool_calls` and `reasoning_content`."""
    finish_reason: str = "stop"
    """`length` if it ran out of tokens; `error` if the provider broke off, which makes it no sample;
    `malformed_call` if the provider would not pass on what the model wrote."""
    chances: Chances | None = None
    """If they were asked for, and the reply got as far as its action."""


@dataclass(frozen=True)
class Completion:
    """The answer to one call. It may hold fewer replies than were asked for."""

    replies: tuple[Reply, ...]
    served_by: str | None = None
    """The model version that the provider says it used."""
    provider: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    """None if the provider did not say."""
    cost_usd: float | None = None
    """At list prices, with their discounts and tiers, where these are known."""
    busy_seconds: float | None = None
    """From a model that queues and batches its calls: this one's share of its working time."""
    stated_usd: float | None = None
    """What the reply itself says that the call cost."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    """These two are among the input tokens."""


class Remedy(Enum):
    """What may be done about a failed call."""

    RETRY = "retry"
    """The provider is busy or out of reach."""
    SKIP = "skip"
    """This request is at fault, and others may do."""
    DENIED = "denied"
    """The key or the route is at fault, most likely."""
    STOP = "stop"
    """No call can succeed."""


@dataclass(eq=False)
class CallFailed(Exception):
    """A call gave no reply."""

    failure: str
    """What reports count it as: an HTTP status, or a word such as `timeout`."""
    error: str
    remedy: Remedy = Remedy.SKIP
    retry_after: float | None = None
    """Seconds, if the provider named a time to wait."""
    billed: bool = False
    """Whether the provider may charge for it all the same."""

    def __reduce__(self) -> tuple[type["CallFailed"], tuple[object, ...]]:
        return CallFailed, astuple(self)


class Model(Protocol):
    def check(self, request: Request) -> list[str]:
        """Raise TabiaError if this request cannot be put to the model just as it is, or give any warnings.

        It sends nothing.
        """

    async def sample(self, request: Request, n: int) -> Completion:
        """Make one attempt at `n` separate draws, or raise CallFailed. Many calls may be awaited at once."""

    async def close(self) -> None: ...
