"""Replays from Kaggle's Game Arena. Of `serializedGameAndState` only the list of moves is read, never its pickle."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from pydantic import Field, Json

from tabia.actions import Action
from tabia.data import Data
from tabia.games.protocol import move_action, move_options
from tabia.games.solving import RULES
from tabia.logs import Decision
from tabia.logs.decisions import Messages
from tabia.logs.dialects.exchange import json_object
from tabia.logs.files import Logged, json_document, located
from tabia.logs.match_file import first_attempt

NO_MOVE = (-1, None)


class _Call(Logged):
    prompt: str | None = None
    response: str | None = None


class _Request(Logged):
    messages: Messages | None = None


class _OlderCall(Logged):
    request_for_logging: _Request | None = None
    main_response: str | None = None


class _Action(Logged):
    submission: int | None = None
    move: str | None = Field(None, alias="actionString")
    thoughts: str | None = None
    call_details: list[_Call] | None = None
    generate_returns: list[Json[_OlderCall]] | None = None

    def calls(self) -> list[tuple[list[Data] | None, str | None]]:
        """The messages and the reply of each call. All after the first are retries."""
        if self.call_details:
            return [
                ([{"role": "user", "content": call.prompt}] if call.prompt else None, call.response)
                for call in self.call_details
            ]
        return [
            ((call.request_for_logging or _Request()).messages, call.main_response)
            for call in self.generate_returns or []
        ]


class _Observation(Logged):
    text: str | None = Field(None, alias="observationString")
    legal: list[int] | None = Field(None, alias="legalActions")
    legal_moves: list[str] | None = Field(None, alias="legalActionStrings")
    serialized: str | None = Field(None, alias="serializedGameAndState")

    def history(self) -> list[int] | None:
        """OpenSpiel's actions so far. It writes one a line or, for a game in Python, as `history=0:3,1:2`."""
        _, found, state = (self.serialized or "").partition("[State]\n")
        if written := re.match(r"history=(.*)", state):
            return [int(action) for action in re.findall(r":([0-9]{1,9})\b", written[1])]
        words = state.split()
        are_numbers = all(re.fullmatch("[0-9]{1,9}", one) for one in words)
        return list(map(int, words)) if found and are_numbers else None


class _Outcome(Logged):
    applied: int | None = Field(None, alias="actionApplied")

    @property
    def passed_over(self) -> bool:
        """Whether the replay says that no move reached the game."""
        return bool(self.model_fields_set) and self.applied in NO_MOVE


class _Cell(Logged):
    action: _Action | None = None
    observation: _Observation = _Observation()
    info: _Outcome = _Outcome()


class _Info(Logged):
    episode: str | None = Field(None, alias="EpisodeId")
    players: list[str] = Field(default_factory=list, alias="TeamNames")


class _Configuration(Logged):
    game: str = Field("", alias="openSpielGameString")

    @property
    def rules(self) -> str | None:
        """A proxy only prints its game's states in another form. Chess is left to an engine."""
        name = re.sub(r"_proxy\b", "", self.game)
        return f"openspiel:{name}" if name.partition("(")[0] not in ("", "chess") else None


class _Replay(Logged):
    configuration: _Configuration = _Configuration()
    steps: list[list[_Cell]]
    info: _Info = _Info()
    rewards: list[float | None] | None = None


def read(path: Path) -> Iterator[Decision]:
    """One decision for each move, and for each turn on which a model was asked and gave none."""
    document = json_document(path)
    with located(str(path), "check that it is a Game Arena replay"):
        replay = _Replay.model_validate(document)
    match = replay.info.episode or path.stem
    players, rewards = dict(enumerate(replay.info.players)), dict(enumerate(replay.rewards or []))
    # The action at one step answers the observation at the step before.
    for step, (before, after) in enumerate(pairwise(replay.steps), 1):
        for seat, (asked, answered) in enumerate(zip(before, after, strict=False)):
            action, seen, outcome = answered.action or _Action(), asked.observation, answered.info
            calls = action.calls()
            if action.submission in NO_MOVE and not calls:
                continue
            hidden: Data = {} if rewards.get(seat) is None else {"reward": rewards[seat]}
            if replay.configuration.rules and (history := seen.history()) is not None:
                hidden |= {RULES: replay.configuration.rules, "history": history}
            # The harness asks again, or gives no move, only if a reply names no legal move.
            if replies := [reply for _, reply in calls if reply is not None]:
                refused = len(replies) > 1 or action.submission in NO_MOVE or outcome.passed_over
                hidden |= first_attempt(players.get(seat), refused=refused, reply=replies[0])
            yield Decision(
                source={"file": path.name, "match": match, "turn": step, "seat": seat},
                match=match,
                player=players.get(seat),
                state=(json_object(seen.text) or {"observation": seen.text}) if seen.text else None,
                messages=calls[0][0] if calls else None,
                options=move_options(seen.legal_moves or []) or None,
                reply=(calls[-1][1] if calls else None) or action.thoughts,
                action=_move(action.submission, action, seen) or None,
                executed=_move(outcome.applied, action, seen) if outcome.model_fields_set else None,
                attempts=len(calls) or 1,
                hidden=hidden,
            )


def _move(number: int | None, action: _Action, seen: _Observation) -> Action:
    """The move that the game knows by this number; empty for none."""
    if number in NO_MOVE:
        return {}
    names: dict[int | None, str | None] = {action.submission: action.move}
    names.update(zip(seen.legal or [], seen.legal_moves or [], strict=False))
    return move_action(names.get(number) or str(number))
