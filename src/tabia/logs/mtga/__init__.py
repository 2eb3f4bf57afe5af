"""MTG Arena's `Player.log`, plain or gzipped: one decision for each time the player was asked to block."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.games.magic.board import Board, Keyword
from tabia.games.magic.combat import able_blockers, action
from tabia.logs import Decision
from tabia.logs.mtga.messages import (
    SUMMARIZED,
    Blocker,
    BlockRequest,
    GameInfo,
    GameObject,
    GameState,
    TurnInfo,
    Zone,
    read_messages,
)

KEYWORDS: dict[int, Keyword] = {
    1: "deathtouch",
    2: "defender",
    3: "double strike",
    6: "first strike",
    8: "flying",
    9: "haste",
    10: "hexproof",
    12: "lifelink",
    13: "reach",
    14: "trample",
    15: "vigilance",
    104: "indestructible",
    142: "menace",
}


@dataclass
class View:
    info: GameInfo = field(default_factory=GameInfo)
    turn: TurnInfo = field(default_factory=TurnInfo)
    life: dict[int, int] = field(default_factory=dict)
    zones: dict[int, Zone] = field(default_factory=dict)
    objects: dict[int, GameObject] = field(default_factory=dict)
    stale: bool = True
    """Whether anything has gone unlogged since the last full state, or there has been none."""

    def apply(self, state: GameState) -> None:
        if state.type == "GameStateType_Full":
            self.turn, self.life, self.zones, self.objects, self.stale = TurnInfo(), {}, {}, {}, False
        self.info = state.game_info or self.info
        self.turn = state.turn_info or self.turn
        self.life |= {player.system_seat_number: player.life_total for player in state.players}
        self.zones |= {zone.zone_id: zone for zone in state.zones}
        self.objects |= {each.instance_id: each for each in state.game_objects}
        for id in state.diff_deleted_instance_ids:
            self.objects.pop(id, None)

    @property
    def moment(self) -> Data:
        return {"match": self.info.match_id, "game": self.info.game_number, "turn": self.turn.turn_number}

    def ids_in(self, zone_type: str) -> list[int]:
        zones = (zone for zone in self.zones.values() if zone.type == f"ZoneType_{zone_type}")
        return [id for zone in zones for id in zone.object_instance_ids]

    def permanents(self, card_type: str) -> list[GameObject]:
        known = (self.objects[id] for id in self.ids_in("Battlefield") if id in self.objects)
        return [each for each in known if f"CardType_{card_type}" in each.card_types]

    def has_unread_text(self) -> bool:
        return any(a.grp_id not in KEYWORDS for c in self.permanents("Creature") for a in c.unique_abilities)

    def board(self, seat: int, involved: Collection[int]) -> Board | None:
        """None where the log has lost track: the board is impossible, or lacks a creature of this combat."""
        mine = [c for c in self.permanents("Creature") if c.controller_seat_id == seat]
        theirs = [c for c in self.permanents("Creature") if c.controller_seat_id != seat]
        attacking = [c for c in theirs if c.attack_state == "AttackState_Attacking"]
        if not {c.instance_id for c in mine + attacking}.issuperset(involved):
            return None
        lands = [land for land in self.permanents("Land") if land.controller_seat_id == seat]
        state = {
            "life": self.life.get(seat),
            "opponent_life": next((life for other, life in self.life.items() if other != seat), None),
            "creatures": [_creature(c) for c in mine],
            "opponent_creatures": [_creature(c) for c in theirs],
            "attackers": [c.instance_id for c in attacking if c.attack_info.target_id == seat],
            "planeswalker_attackers": [c.instance_id for c in attacking if c.attack_info.target_id != seat],
            "mana": sum(not land.is_tapped for land in lands),
            "stack": [
                _name(self.objects[id]) if id in self.objects else "Spell" for id in self.ids_in("Stack")
            ],
        }
        try:
            return Board.model_validate(state)
        except ValueError:
            return None


def _creature(logged: GameObject) -> Data:
    return {
        "id": logged.instance_id,
        "name": _name(logged),
        "power": logged.power.value,
        "toughness": logged.toughness.value,
        "keywords": [KEYWORDS[a.grp_id] for a in logged.unique_abilities if a.grp_id in KEYWORDS],
        "damage": logged.damage,
        "tapped": logged.is_tapped,
    }


def _name(logged: GameObject) -> str:
    """The log has no card names, so `SubType_Elf` and `SubType_Warrior` make `Elf Warrior`."""
    return " ".join(kind.partition("_")[2] for kind in logged.subtypes or logged.card_types) or "Ability"


_COMBAT_DAMAGE = 1

Pairs = set[tuple[int, int]]


def read(path: Path) -> Iterator[Decision]:
    view, in_a_game = View(), False
    combat: _Combat | None = None
    for line, message in read_messages(path):
        over = False
        if message is SUMMARIZED:
            view.stale = True
            over = combat is not None and combat.submitted
        if state := message.game_state_message:
            view.apply(state)
            in_a_game = True
            over = combat is not None and combat.is_over(view, state)
        if combat and over:
            yield combat.decision()
            combat = None
        if request := message.declare_blockers_req:
            if not message.system_seat_ids:
                raise TabiaError(f"{path}:{line}: a request to block names no seat; delete this message")
            # The request is sent again after each selection; the first has the board and the legal blocks.
            source = {"file": path.name, "line": line}
            combat = combat or _Combat(view, request, message.system_seat_ids[0], source)
            combat.select(request.blockers)
        if combat:
            if state:
                combat.observe(view, state)
            if response := message.declare_blockers_resp:
                combat.select(response.selected_blockers)
            combat.submitted |= message.type == "ClientMessageType_SubmitBlockersReq"
    if combat:
        yield combat.decision()
    if not in_a_game:
        raise TabiaError(
            f"{path}: has no game states from MTG Arena; in Arena, turn on "
            "Options > Account > Detailed Logs, play a match, and give its Player.log"
        )


class _Combat:
    """From the first request to block until the damage has been dealt."""

    def __init__(self, view: View, request: BlockRequest, seat: int, source: Data) -> None:
        self.seat, self.moment, self.source = seat, view.moment, source
        self.legal: Pairs = {
            (blocker.blocker_instance_id, attacker)
            for blocker in request.blockers
            for attacker in blocker.attacker_instance_ids + blocker.selected_attacker_instance_ids
        }
        self.board = view.board(seat, {id for pair in self.legal for id in pair})
        self.creatures = {creature.instance_id for creature in view.permanents("Creature")}
        self.flags = {"stale": view.stale, "unread-text": view.has_unread_text()}
        self.selected: dict[int, tuple[int, ...]] = {}
        self.submitted = False
        self.blocking: Pairs = set()
        self.damage: int | None = None
        self.dead: set[int] = set()

    def select(self, blockers: Iterable[Blocker]) -> None:
        self.selected |= {b.blocker_instance_id: b.selected_attacker_instance_ids for b in blockers}

    def is_over(self, view: View, state: GameState) -> bool:
        another_combat = state.turn_info is not None and state.turn_info.step == "Step_DeclareAttack"
        return view.moment != self.moment or (self.submitted and another_combat)

    def observe(self, view: View, state: GameState) -> None:
        for each in state.game_objects:
            if each.block_state == "BlockState_Blocking":
                self.blocking |= {(each.instance_id, attacker) for attacker in each.block_info.attacker_ids}
        hits = [
            note
            for note in state.annotations
            if "AnnotationType_DamageDealt" in note.type and note.number("type") == _COMBAT_DAMAGE
        ]
        if hits:
            taken = sum(hit.number("damage") for hit in hits if self.seat in hit.affected_ids)
            self.damage = (self.damage or 0) + taken
            self.dead = self.creatures.difference(view.ids_in("Battlefield"))

    def decision(self) -> Decision:
        state, flags = None, dict(self.flags)
        if self.board:
            ours = {(b.id, a.id) for a in self.board.attacking for b in able_blockers(self.board, a)}
            forbidden = [
                {"blocker": blocker, "attacker": attacker} for blocker, attacker in ours - self.legal
            ]
            restricted = Board.model_validate(self.board.model_dump() | {"forbidden_blocks": forbidden})
            state = restricted.model_dump(mode="json")
            flags["blocks-differ"] = ours != self.legal
        hidden: Data = {"engine_blocks": [list(pair) for pair in sorted(self.legal)]}
        if self.damage is not None:
            hidden |= {"logged_damage": self.damage, "logged_deaths": sorted(self.dead)}
        chosen = [
            (blocker, attacker) for blocker, attackers in self.selected.items() for attacker in attackers
        ]
        return Decision(
            source=self.source | self.moment,
            game="magic",
            match=f"{self.moment['match'][:8] or 'match'}-{self.moment['game']}",
            state=state,
            action=action(chosen) if self.submitted else None,
            # Without damage in the log, no blocker in sight may only mean that the log stops short.
            executed=action(self.blocking) if self.blocking or self.damage is not None else None,
            hidden=hidden,
            tags=tuple(tag for tag, holds in flags.items() if holds),
        )
