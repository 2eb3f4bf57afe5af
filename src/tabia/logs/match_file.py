"""The saved match: one JSON file that holds every prompt, reply, refusal and move."""

import json
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from tabia.actions import Action
from tabia.data import Data, Strict
from tabia.errors import TabiaError
from tabia.files.documents import VersionedFile
from tabia.logs.files import Logged, json_document, located

FIRST_ATTEMPT = "first_attempt"


def first_attempt(
    player: str | None, *, refused: bool, reply: str | None, action: Action | None = None
) -> Data:
    """For `hidden`. An accepted reply is the decision's own, so it is not repeated."""
    kept = {"player": player, "refused": refused} | ({"reply": reply, "action": action} if refused else {})
    return {FIRST_ATTEMPT: {key: value for key, value in kept.items() if value is not None}}


Seat = Literal[0, 1]
Scores = tuple[int | float, int | float]

REFUSALS = 3
"""This many refused replies in one turn lose the match."""


class Entrant(Strict):
    """A bot, or a model with an arm."""

    name: str
    bot: str | None = None
    model: str | None = None
    arm: str | None = None
    identity: str | None = None
    """A digest of the model's route, its sampling settings and its arm."""


class _Request(Logged):
    messages: list[Data]
    tools: list[Data] | None = None


class Exchange(Strict):
    """One request to a model, and what the referee made of the reply."""

    request: Data
    """In OpenAI's form: `messages`, and maybe `tools`, `response_format` and sampling settings."""
    reply: Data | None = None
    """The assistant's message, verbatim. None if the provider gave none."""
    outcome: Literal["legal", "illegal", "unreadable", "truncated", "failed"]
    reason: str | None = None
    """Why the reply was refused, or why there is none."""
    action: Action | None = None
    """The action that the reply names, legal or not."""
    trace: str | None = None
    predictions: Data = Field(default_factory=dict)
    """What the model said its move would lead to, by reply field."""
    cost_usd: float | None = None
    key: str | None = None
    """In the ledger."""
    served_by: str | None = None
    time: str | None = None

    @field_validator("request")
    @classmethod
    def _has_messages(cls, request: Data) -> Data:
        _Request.model_validate(request)
        return request

    @property
    def refused(self) -> bool:
        return self.outcome not in ("legal", "failed")


class Turn(Strict):
    seat: Seat
    state: Data
    """What the player saw."""
    attempts: tuple[Exchange, ...] = ()
    """A bot has none."""
    action: Action | None = None
    """The move. None in the turn at which the match was forfeited or abandoned."""
    scores: Scores
    """By seat, after the move."""


class MatchResult(Strict):
    ending: Literal["finished", "forfeit", "abandoned"]
    """An abandoned match is not a game: nobody won, drew or lost it."""
    winner: Seat | None = None
    scores: Scores
    reason: str | None = None


class Match(VersionedFile):
    id: str
    game: str
    rules: Data = Field(default_factory=dict)
    seed: int
    players: tuple[Entrant, Entrant]
    """By seat."""
    result: MatchResult
    turns: tuple[Turn, ...]


def match_files(path: Path) -> list[Path]:
    """The file itself, or every JSON file under a folder but its reports."""
    if not path.is_dir():
        return [path]
    if files := [file for file in sorted(path.rglob("*.json")) if file.name != "report.json"]:
        return files
    raise TabiaError(f"{path}: there is no saved match in this folder; give one that `tabia play` wrote")


def load_match(path: Path) -> Match:
    document = json_document(path)
    with located(str(path), "give a match that `tabia play` saved"):
        return Match.model_validate(document)


def save_match(path: Path, match: Match) -> None:
    """A turn to a line. The file appears whole or not at all."""
    head = match.model_dump(exclude_defaults=True)
    turns = ",\n".join(f"  {json.dumps(turn)}" for turn in head.pop("turns"))
    lines = [f" {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    unfinished = path.with_suffix(".part")
    unfinished.write_text("\n".join(["{", *lines, ' "turns": [', turns, " ]", "}\n"]), encoding="utf-8")
    unfinished.replace(path)
