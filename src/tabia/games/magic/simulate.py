"""Combats from games between two careless players, whose creatures are invented."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import get_args

from tabia.games.magic.board import Board, Creature, Keyword
from tabia.games.magic.combat import choices, resolve

# Name and stats are drawn apart, so a name tells a model nothing about a creature.
_PLACES = ("Ash", "Bog", "Cave", "Dune", "Fog", "Frost", "Moss", "Reef", "Salt", "Storm")
_BEASTS = ("Bear", "Crab", "Elk", "Fox", "Goat", "Hound", "Moth", "Rat", "Snake", "Toad")
_KEYWORDS = [word for word in get_args(Keyword) if word not in ("defender", "haste", "hexproof")]
_MOST_CREATURES = 3
_MOST_LANDS = 6
_MOST_TURNS = 40


@dataclass
class _Player:
    life: int = 20
    mana: int = 0
    creatures: list[Creature] = field(default_factory=list)


def combats(seed: int) -> Iterator[Board]:
    """Boards on which the defender has a choice, without end."""
    rng = random.Random(seed)
    while True:
        yield from _game(rng)


def _game(rng: random.Random) -> Iterator[Board]:
    active, defender = _Player(), _Player()
    ids = count(101)
    for turn in range(_MOST_TURNS):
        active.mana = min(turn // 2 + 1, _MOST_LANDS)
        attackers = [creature.id for creature in active.creatures if rng.random() < 0.6]
        active.creatures = [
            c.model_copy(update={"tapped": c.id in attackers and not c.has("vigilance")})
            for c in active.creatures
        ]
        if attackers:
            board = Board(
                life=defender.life,
                opponent_life=active.life,
                creatures=tuple(defender.creatures),
                opponent_creatures=tuple(active.creatures),
                attackers=tuple(attackers),
                mana=defender.mana,
            )
            blocks = choices(board).blocks
            if len(blocks) > 1:
                yield board
            outcome = resolve(board, rng.choice(blocks))
            if not outcome.survives:
                return
            defender.life = outcome.life
            defender.creatures = [c for c in defender.creatures if c not in outcome.loses]
            active.creatures = [c for c in active.creatures if c not in outcome.kills]
        if len(active.creatures) < _MOST_CREATURES and rng.random() < 0.7:
            cost = rng.randint(1, active.mana)
            active.mana -= cost
            active.creatures.append(_invent(rng, next(ids), cost))
        active, defender = defender, active


def _invent(rng: random.Random, id: int, cost: int) -> Creature:
    lean = rng.randint(-1, 1)
    return Creature(
        id=id,
        name=f"{rng.choice(_PLACES)} {rng.choice(_BEASTS)}",
        power=max(cost + lean, 1),
        toughness=max(cost - lean, 1),
        keywords=tuple(rng.sample(_KEYWORDS, rng.choice((0, 0, 0, 1, 1, 2)))),
    )
