"""The board as the defending player sees it when asked to block."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from tabia.data import Strict

Keyword = Literal[
    "deathtouch",
    "defender",
    "double strike",
    "first strike",
    "flying",
    "haste",
    "hexproof",
    "indestructible",
    "lifelink",
    "menace",
    "reach",
    "trample",
    "vigilance",
]

# With these two limits, the arithmetic of any board takes seconds at most.
MOST_CREATURES = 250
LARGEST_STAT = 9999

_AS_A_SORTED_SET = AfterValidator(lambda items: tuple(sorted(set(items))))
Ids = Annotated[tuple[int, ...], _AS_A_SORTED_SET]


class Creature(Strict):
    id: int
    name: str
    power: int = Field(ge=-LARGEST_STAT, le=LARGEST_STAT)
    toughness: int = Field(ge=1, le=LARGEST_STAT)
    keywords: Annotated[tuple[Keyword, ...], _AS_A_SORTED_SET] = ()
    damage: int = Field(default=0, ge=0)
    """Damage already marked on it this turn."""
    tapped: bool = False

    @model_validator(mode="after")
    def _is_alive(self) -> Self:
        if self.damage >= self.toughness and not self.has("indestructible"):
            raise ValueError(f"creature {self.id} has lethal damage, so it cannot be on the board")
        return self

    def has(self, keyword: Keyword) -> bool:
        return keyword in self.keywords


class Restriction(Strict):
    """A block that card text forbids, though the keywords allow it."""

    blocker: int
    attacker: int


Side = Annotated[
    tuple[Creature, ...],
    Field(max_length=MOST_CREATURES),
    AfterValidator(lambda side: tuple(sorted(side, key=lambda creature: creature.id))),
]


class Board(Strict):
    life: int = Field(ge=1)
    opponent_life: int = Field(default=20, ge=1)
    creatures: Side
    opponent_creatures: Side
    attackers: Ids
    """The opponent's creatures that attack the player. Being tapped does not tell."""
    planeswalker_attackers: Ids = ()
    """Those that attack a planeswalker or battle. They can be blocked, and cost no life."""
    forbidden_blocks: tuple[Restriction, ...] = ()
    mana: int = Field(default=0, ge=0)
    """The player's untapped lands."""
    stack: tuple[str, ...] = ()

    @field_validator("forbidden_blocks")
    @classmethod
    def _in_order(cls, blocks: tuple[Restriction, ...]) -> tuple[Restriction, ...]:
        return tuple(sorted(set(blocks), key=lambda block: (block.blocker, block.attacker)))

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        mine = [creature.id for creature in self.creatures]
        theirs = [creature.id for creature in self.opponent_creatures]
        attacking = [*self.attackers, *self.planeswalker_attackers]
        if repeated := [id for id, count in Counter(mine + theirs).items() if count > 1]:
            raise ValueError(f"two creatures have the id {repeated[0]}; give each its own")
        if not attacking:
            raise ValueError("nothing attacks; list ids of opponent_creatures under attackers")
        if strangers := [id for id in attacking if id not in theirs]:
            raise ValueError(f"attacker {strangers[0]} is not among opponent_creatures")
        if twice := set(self.attackers) & set(self.planeswalker_attackers):
            raise ValueError(f"creature {min(twice)} cannot attack both the player and a planeswalker")
        for blocker, attacker in sorted(self.forbidden):
            if blocker not in mine or attacker not in attacking:
                raise ValueError(
                    f"forbidden_blocks has {blocker} blocking {attacker}, "
                    "which is not one of creatures blocking an attacker"
                )
        return self

    @cached_property
    def attacking(self) -> tuple[Creature, ...]:
        ids = {*self.attackers, *self.planeswalker_attackers}
        return tuple(creature for creature in self.opponent_creatures if creature.id in ids)

    @cached_property
    def forbidden(self) -> frozenset[tuple[int, int]]:
        return frozenset((block.blocker, block.attacker) for block in self.forbidden_blocks)

    @cached_property
    def names(self) -> dict[int, str]:
        """By id. A name that is on the board twice carries the id, so that no two read alike."""
        everyone = self.creatures + self.opponent_creatures
        uses = Counter(creature.name for creature in everyone)
        return {c.id: c.name if uses[c.name] == 1 else f"{c.name} #{c.id}" for c in everyone}
