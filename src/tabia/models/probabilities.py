"""The chance of each action, as a model that can see its own probabilities is asked for it and gives it."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tabia.data import Data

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
