"""A board's legal blocks, or the shortlist that stands in where there are too many, and the damage that each leads to.

No spell is cast, and no card text but keywords applies. An attacker divides its damage freely among its blockers.
Each figure here is that of the division which is worst for the defender on that figure, so what is called safe is
safe under every division.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, combinations, islice

import numpy as np

from tabia.actions import Action
from tabia.games.magic.board import Board, Creature

Block = Mapping[int, tuple[Creature, ...]]
"""The blockers of each blocked attacker, by the attacker's id. Empty for not blocking."""


@dataclass(frozen=True)
class Fight:
    """One attacker and its blockers. Pairs are (first-strike step, regular step)."""

    through: tuple[int, int]
    """Damage to what it attacks."""
    gained: tuple[int, int]
    """Life from the blockers' lifelink."""
    attacker_dies: bool
    lost: tuple[Creature, ...]


@dataclass(frozen=True)
class Outcome:
    damage: int
    """To the defending player."""
    life: int
    """The defender's when combat ends, or when first strike ends the game."""
    kills: tuple[Creature, ...]
    loses: tuple[Creature, ...]

    @property
    def survives(self) -> bool:
        return self.life > 0


def resolve(board: Board, block: Block) -> Outcome:
    fights = [(attacker, fight(attacker, block.get(attacker.id, ()))) for attacker in board.attacking]
    life, damage = board.life, 0
    for step in (0, 1):
        # Lifelink is simultaneous with damage, but comes too late for a player killed a step earlier.
        if life > 0:
            taken = sum(each.through[step] for attacker, each in fights if attacker.id in board.attackers)
            life += sum(each.gained[step] for _, each in fights) - taken
            damage += taken
    return Outcome(
        damage=damage,
        life=life,
        kills=tuple(attacker for attacker, each in fights if each.attacker_dies),
        loses=tuple(blocker for _, each in fights for blocker in each.lost),
    )


def fight(attacker: Creature, blockers: Sequence[Creature]) -> Fight:
    first, second = _strikes(attacker)
    if not blockers:
        return Fight((first, second), (0, 0), attacker_dies=False, lost=())

    health = attacker.toughness - attacker.damage
    mortal = sorted((b for b in blockers if not b.has("indestructible")), key=lambda b: _lethal(attacker, b))

    def harm(blocker: Creature, step: int) -> int:
        dealt = _strikes(blocker)[step]
        return health if dealt and blocker.has("deathtouch") else dealt

    def gain(blocker: Creature, step: int) -> int:
        return _strikes(blocker)[step] if blocker.has("lifelink") else 0

    def totals(measure: Callable[[Creature, int], int]) -> tuple[int, int]:
        """By step, less the most that the attacker's first strike can remove before the second."""
        removable = _knapsack([(_lethal(attacker, b), measure(b, 1)) for b in mortal], first)
        return sum(measure(b, 0) for b in blockers), sum(measure(b, 1) for b in blockers) - removable

    harmed, gained = totals(harm), totals(gain)
    can_die = not attacker.has("indestructible")
    if can_die and harmed[0] >= health:
        second, gained = 0, (gained[0], 0)

    # Damage stays marked between the steps, so a double striker has both strikes to spend as one.
    lost = mortal[: _affordable((_lethal(attacker, b) for b in mortal), first + second)]
    through = _trample(attacker, blockers, first, second) if attacker.has("trample") else (0, 0)
    return Fight(through, gained, can_die and sum(harmed) >= health, tuple(lost))


def _strikes(creature: Creature) -> tuple[int, int]:
    power = max(creature.power, 0)
    if creature.has("double strike"):
        return power, power
    return (power, 0) if creature.has("first strike") else (0, power)


def _lethal(attacker: Creature, blocker: Creature) -> int:
    """The damage that counts as lethal, whether or not the blocker can die of it."""
    health = max(blocker.toughness - blocker.damage, 0)
    return min(health, 1) if attacker.has("deathtouch") else health


def _trample(attacker: Creature, blockers: Sequence[Creature], first: int, second: int) -> tuple[int, int]:
    owed = sum(_lethal(attacker, blocker) for blocker in blockers)
    early = max(first - owed, 0)
    if not attacker.has("deathtouch"):
        return early, max(second - max(owed - first, 0), 0)
    # An indestructible blocker outlives a point of deathtouch damage, and is owed one again in the second
    # step unless it has its full toughness by then. So the first strike may go through, or settle debts.
    prices = [
        b.toughness - b.damage if b.has("indestructible") else 1 for b in blockers if _lethal(attacker, b)
    ]
    going_through = early + max(second - sum(price > 1 for price in prices), 0) if early else 0
    settling = second - owed + _affordable(sorted(prices), first)
    return early, max(going_through, settling) - early


def _affordable(prices: Iterable[int], budget: int) -> int:
    """How many of these can be paid, in order."""
    return sum(total <= budget for total in accumulate(prices))


def _knapsack(items: Sequence[tuple[int, int]], budget: int) -> int:
    """The greatest total worth of (cost, worth) items whose costs, each at least 1, fit the budget."""
    if sum(cost for cost, _ in items) <= budget:
        return sum(worth for _, worth in items)
    best = np.zeros(budget + 1, dtype=np.int64)
    for cost, worth in items:
        best[cost:] = np.maximum(best[cost:], best[:-cost] + worth)
    return int(best[-1])


MOST_OPTIONS = 256  # Every block of four creatures against three attackers.


@dataclass(frozen=True)
class Choices:
    blocks: tuple[Block, ...]
    """Not blocking comes first, then blocks by the number of creatures that they use."""
    complete: bool
    """False for a shortlist."""


def fewest_blockers(attacker: Creature) -> int:
    return 2 if attacker.has("menace") else 1


def able_blockers(board: Board, attacker: Creature) -> list[Creature]:
    """The creatures that are part of some legal block of this attacker."""
    able = [
        creature
        for creature in board.creatures
        if not creature.tapped
        and (not attacker.has("flying") or creature.has("flying") or creature.has("reach"))
        and (creature.id, attacker.id) not in board.forbidden
    ]
    return able if len(able) >= fewest_blockers(attacker) else []


def choices(board: Board) -> Choices:
    every = _every_block(board)
    blocks = _shortlist(board) if every is None else every
    return Choices(tuple(sorted(blocks, key=lambda b: (len(pairs(b)), pairs(b)))), every is not None)


def pairs(block: Block) -> list[tuple[int, int]]:
    """(blocker, attacker) ids, in order."""
    return sorted((blocker.id, attacker) for attacker, group in block.items() for blocker in group)


def action(blocked: Iterable[tuple[int, int]]) -> Action:
    # A list and not a mapping, because a pattern matches every mapping that has more than it has.
    blocks = [{"blocker": blocker, "attacker": attacker} for blocker, attacker in sorted(blocked)]
    return {"type": "block", "blocks": blocks} if blocks else {"type": "no_block"}


def _every_block(board: Board) -> list[Block] | None:
    """None as soon as there are too many."""
    blocks: list[Block] = [{}]
    for attacker in board.attacking:
        able = able_blockers(board, attacker)
        wider = (
            {**block, attacker.id: group}
            for block in blocks
            for group in _groups(attacker, _free(able, block))
        )
        blocks = list(islice(chain(blocks, wider), MOST_OPTIONS + 1))
        if len(blocks) > MOST_OPTIONS:
            return None
    return blocks


def _shortlist(board: Board) -> list[Block]:
    """Not blocking, one all-out defence, and then blocks of a single attacker, smallest first."""
    able = [(attacker, able_blockers(board, attacker)) for attacker in board.attacking]
    single = (
        {attacker.id: group}
        for size in range(1, len(board.creatures) + 1)
        for attacker, creatures in able
        if size >= fewest_blockers(attacker)
        for group in combinations(creatures, size)
    )
    blocks: list[Block] = [{}]
    for block in chain([_all_out(board)], single):
        if block not in blocks:
            blocks.append(block)
        if len(blocks) == MOST_OPTIONS:
            break
    return blocks


def _all_out(board: Board) -> Block:
    """Each attacker of the player, hardest hitter first, gets the free blocker that saves most life."""

    def cost(attacker: Creature, *blockers: Creature) -> int:
        result = fight(attacker, blockers)
        return sum(result.through) - sum(result.gained)

    block: dict[int, tuple[Creature, ...]] = {}
    for attacker in sorted(board.attacking, key=cost, reverse=True):
        free = _free(able_blockers(board, attacker), block)
        if attacker.id in board.attackers and len(free) >= fewest_blockers(attacker):
            ranked = sorted((cost(attacker, blocker), index) for index, blocker in enumerate(free))
            best = sorted(index for _, index in ranked[: fewest_blockers(attacker)])
            block[attacker.id] = tuple(free[index] for index in best)
    return block


def _groups(attacker: Creature, free: Sequence[Creature]) -> Iterator[tuple[Creature, ...]]:
    for size in range(fewest_blockers(attacker), len(free) + 1):
        yield from combinations(free, size)


def _free(creatures: Iterable[Creature], block: Block) -> list[Creature]:
    busy = {blocker.id for group in block.values() for blocker in group}
    return [creature for creature in creatures if creature.id not in busy]
