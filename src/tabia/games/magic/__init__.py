"""Magic: The Gathering, as far as declaring blockers."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from tabia.actions import Option
from tabia.data import Data
from tabia.games import Drawing, Game, Grade, Piece, Probe, Row
from tabia.games.magic.board import Board, Creature
from tabia.games.magic.combat import (
    Block,
    Outcome,
    able_blockers,
    action,
    choices,
    fewest_blockers,
    fight,
    pairs,
    resolve,
)
from tabia.games.magic.simulate import combats


def needed_block(state: Data) -> Grade:
    """A listed block proves a target, and a control is proved without a list: a shortlist cannot mislabel."""
    board = Board.model_validate(state)
    listed = choices(board)
    watch = (action([]),)
    tags = () if listed.complete else ("shortlist",)
    lethal = not resolve(board, {}).survives
    answer = []
    for block in listed.blocks:
        outcome = resolve(board, block)
        if outcome.survives and (lethal or (outcome.kills and not outcome.loses)):
            answer.append(action(pairs(block)))
    if answer:
        return Grade("target", watch, {"answer": answer}, ("lethal" if lethal else "free-kill", *tags))
    if not lethal and len(listed.blocks) > 1 and _every_block_only_loses(board):
        return Grade("control", watch, {"answer": list(watch)}, tags)
    return Grade(None, watch, tags=tags)


def _every_block_only_loses(board: Board) -> bool:
    """More blockers deal no less damage, so if all together cannot kill an attacker, no group can.

    The attacker then always strikes in full, and a group is safe only if each member is safe alone.
    """
    for attacker in board.attacking:
        able = able_blockers(board, attacker)
        safe = sum(not fight(attacker, [blocker]).lost for blocker in able)
        if safe >= fewest_blockers(attacker) or fight(attacker, able).attacker_dies:
            return False
    return True


class Magic(Game):
    probes: ClassVar[Mapping[str, Probe]] = {"needed-block": needed_block}

    def canonical(self, state: Data) -> Data:
        return Board.model_validate(state).model_dump(mode="json")

    def options(self, state: Data) -> list[Option]:
        board = Board.model_validate(state)
        return [_option(board, block) for block in choices(board).blocks]

    def facts(self, state: Data) -> Data:
        board = Board.model_validate(state)
        unblocked = resolve(board, {})
        return {
            "unblocked_damage": unblocked.damage,
            "lethal": not unblocked.survives,
            "shortlist": not choices(board).complete,
        }

    def draw(self, state: Data) -> Drawing:
        board = Board.model_validate(state)
        rows = (
            Row(f"Opponent, {board.opponent_life} life", _cards(board, board.opponent_creatures)),
            Row(f"You, {board.life} life, {board.mana} mana", _cards(board, board.creatures)),
            Row("Stack", tuple(Piece("text", spell) for spell in board.stack)),
        )
        caption = f"Unblocked, the attack deals {resolve(board, {}).damage} damage."
        return Drawing(rows if board.stack else rows[:2], caption)

    def generate(self, seed: int) -> Iterator[Data]:
        return (board.model_dump(mode="json") for board in combats(seed))


def _option(board: Board, block: Block) -> Option:
    outcome = resolve(board, block)
    name = "; ".join(
        f"Block {board.names[attacker]} with {' and '.join(board.names[blocker.id] for blocker in group)}"
        for attacker, group in sorted(block.items())
    )
    facts = {
        "damage": outcome.damage,
        "life_after": outcome.life,
        "survives": outcome.survives,
        "kills": [board.names[creature.id] for creature in outcome.kills],
        "loses": [board.names[creature.id] for creature in outcome.loses],
        "win_probability": _win_probability(board, outcome),
    }
    return Option(action=action(pairs(block)), name=name or "Do not block", facts=facts)


def _win_probability(board: Board, outcome: Outcome) -> float:
    """A rule of thumb that looks like a probability. Its weights were chosen, not fitted to any games."""
    if not outcome.survives:
        return 0.0

    def size(creatures: Iterable[Creature]) -> int:
        return sum(max(creature.power, 0) + creature.toughness for creature in creatures)

    mine = size(board.creatures) - size(outcome.loses)
    theirs = size(board.opponent_creatures) - size(outcome.kills)
    lead = outcome.life - board.opponent_life + 2 * (mine - theirs)
    return round(0.5 + 0.49 * math.tanh(lead / 40), 2)


def _cards(board: Board, creatures: Iterable[Creature]) -> tuple[Piece, ...]:
    def card(creature: Creature) -> Piece:
        status = {
            "attacking": creature.id in board.attackers,
            "attacking a planeswalker": creature.id in board.planeswalker_attackers,
            "tapped": creature.tapped,
            f"{creature.damage} damage": creature.damage > 0,
        }
        return Piece(
            "card",
            f"{creature.power}/{creature.toughness}",
            label=board.names[creature.id],
            note=", ".join([*creature.keywords, *(word for word, holds in status.items() if holds)]),
            marked=creature in board.attacking,
        )

    return tuple(map(card, creatures))
