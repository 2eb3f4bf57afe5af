"""What an audit finds. `tabia audit --json` prints these. None means that the logs cannot show it."""

from dataclasses import dataclass
from typing import Literal

from tabia.data import Strict
from tabia.results.result import Result
from tabia.stats.sums import Interval


class Rate(Strict):
    count: int
    of: int
    rate: float
    ci: Interval
    """95%."""
    unit: Literal["match", "decision"]
    """What the interval takes as independent. With `decision` it is too narrow if a match's are alike."""


class Example(Strict):
    place: str
    quote: str


class Fault(Strict):
    code: str
    message: str
    remedy: str
    examples: tuple[Example, ...] = ()


class FieldUse(Strict):
    field: str
    """Such as `creatures[].power`."""
    in_prompt: Rate
    """Of the decisions in which the state has a value for it."""
    by_chance: float | None
    """How often the prompt also holds the value that the field had in another decision."""
    verdict: Literal["present", "missing", "unknown"]


class Information(Strict):
    fields: tuple[FieldUse, ...]
    cut_short: bool
    """Whether the states have more fields than are followed."""


class Figures(Strict):
    pattern: str
    citing: int
    """Replies that cite any figure."""
    invented: Rate


class OptionFate(Strict):
    decided: str
    executed: str | None
    """None: nothing reached the game."""
    differs: bool
    share: Rate
    """Of the times that this option was decided."""


class Execution(Strict):
    differs: Rate
    by_option: tuple[OptionFate, ...]
    """For each option that was ever executed as something else."""
    substituted: int
    """Actions executed where none was decided."""


class Repeats(Strict):
    repeated: Rate
    """Of all the times that a decision was asked for."""
    longest: int


class FirstAttempts(Strict):
    player: str
    refused: Rate
    """Of the turns in which the player replied."""
    examples: tuple[Example, ...]


class FirstOption(Strict):
    chosen: Rate
    chance: float
    unlisted: int
    """Decided actions that are none of the options."""


class Share(Strict):
    action: str
    share: Rate


class Spread(Strict):
    """Over matches."""

    matches: int
    mean: float
    ci: Interval | None
    """None if all matches are equal, which shows nothing of their spread."""
    median: float
    most: float
    most_in: str


class Cost(Strict):
    total_usd: float
    priced: int
    """The decisions that the total covers."""
    per_match: Spread | None
    """Over the matches in which every model's decision has a cost."""


@dataclass(frozen=True, kw_only=True)
class Audit(Result):
    format: int = 1
    kind: str = "audit"
    decisions: int
    matches: int | None
    findings: tuple[Fault, ...] = ()
    unknown: dict[str, str]
    """For each key below that is None, what the logs would need."""
    information: Information | None
    figures: Figures | None
    execution: Execution | None
    repeats: Repeats | None
    first_option: FirstOption | None
    actions: tuple[Share, ...] | None
    decisions_per_match: Spread | None
    cost: Cost | None
    first_attempts: tuple[FirstAttempts, ...] = ()
    """By player. Empty unless the log keeps each turn's replies together."""
