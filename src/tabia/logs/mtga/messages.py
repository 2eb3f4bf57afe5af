"""The messages in a `Player.log`: JSON among lines of other text. Only what blocking needs is modelled.

Arena leaves out a field that is zero or empty.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import AliasPath, Field

from tabia.logs.files import Exported, LogText, located, open_log, parse_json

_ADVICE = "copy the log again after closing Arena, or delete this message"


class Number(Exported):
    value: int = 0


class Ability(Exported):
    grp_id: int = 0


class AttackInfo(Exported):
    target_id: int = 0


class BlockInfo(Exported):
    attacker_ids: tuple[int, ...] = ()


class GameObject(Exported):
    instance_id: int
    controller_seat_id: int = 0
    card_types: tuple[str, ...] = ()
    subtypes: tuple[str, ...] = ()
    power: Number = Number()
    toughness: Number = Number()
    damage: int = 0
    is_tapped: bool = False
    unique_abilities: tuple[Ability, ...] = ()
    attack_state: str = ""
    attack_info: AttackInfo = AttackInfo()
    block_state: str = ""
    block_info: BlockInfo = BlockInfo()


class Zone(Exported):
    zone_id: int
    type: str = ""
    object_instance_ids: tuple[int, ...] = ()


class Player(Exported):
    system_seat_number: int
    life_total: int = 0


class TurnInfo(Exported):
    turn_number: int = 0
    step: str = ""


class GameInfo(Exported):
    match_id: str = Field(default="", alias="matchID")
    game_number: int = 1


class Detail(Exported):
    key: str = ""
    value_int32: tuple[int, ...] = ()


class Annotation(Exported):
    type: tuple[str, ...] = ()
    affected_ids: tuple[int, ...] = ()
    details: tuple[Detail, ...] = ()

    def number(self, key: str) -> int:
        return sum(sum(detail.value_int32) for detail in self.details if detail.key == key)


class GameState(Exported):
    type: str = ""
    game_info: GameInfo | None = None
    turn_info: TurnInfo | None = None
    players: tuple[Player, ...] = ()
    zones: tuple[Zone, ...] = ()
    game_objects: tuple[GameObject, ...] = ()
    diff_deleted_instance_ids: tuple[int, ...] = ()
    annotations: tuple[Annotation, ...] = ()


class Blocker(Exported):
    blocker_instance_id: int
    attacker_instance_ids: tuple[int, ...] = ()
    selected_attacker_instance_ids: tuple[int, ...] = ()


class BlockRequest(Exported):
    blockers: tuple[Blocker, ...] = ()


class BlockResponse(Exported):
    selected_blockers: tuple[Blocker, ...] = ()


class Message(Exported):
    type: str = ""
    system_seat_ids: tuple[int, ...] = ()
    game_state_message: GameState | None = None
    declare_blockers_req: BlockRequest | None = None
    declare_blockers_resp: BlockResponse | None = None


class _FromServer(Exported):
    messages: tuple[Message, ...] = Field(
        default=(), validation_alias=AliasPath("greToClientEvent", "greToClientMessages")
    )


class _FromClient(Exported):
    payload: Message


_Model = TypeVar("_Model", bound=Exported)

SUMMARIZED = Message(type="summarized")
"""Stands for messages that Arena found too large to log."""


def read_messages(path: Path) -> Iterator[tuple[int, Message]]:
    """Each message with the number of its first line."""
    with open_log(path) as log:
        for line, text in _entries(log):
            if text.startswith("[Message summarized"):
                yield line, SUMMARIZED
            elif '"greToClientEvent"' in text:
                yield from ((line, message) for message in _parse(_FromServer, text, path, line).messages)
            elif '_DeclareBlockersResp"' in text or '_SubmitBlockersReq"' in text:
                yield line, _parse(_FromClient, text, path, line).payload


def _parse(model: type[_Model], text: str, path: Path, line: int) -> _Model:
    value = parse_json(text[max(text.find("{"), 0) :], path, line, _ADVICE)
    with located(f"{path}:{line}", _ADVICE):
        return model.model_validate(value)


def _entries(log: LogText) -> Iterator[tuple[int, str]]:
    """Single lines, except that a lone `{` is joined with the indented lines after it and their `}`."""
    start, held = 0, list[str]()
    for number, line in log:
        if held and line[:1].isspace():
            held.append(line)
            continue
        if held:
            yield start, "".join([*held, "}"] if line.startswith("}") else held)
            held = []
        if line.rstrip() == "{":
            start, held = number, [line]
        elif line.strip():
            yield number, line
            log.release()
    if held:
        yield start, "".join(held)
