"""Liar's Dice for two players."""

import random
from collections.abc import Callable, Mapping
from typing import ClassVar

from tabia.actions import Action, Option
from tabia.data import Data
from tabia.games.liars_dice.rules import CHALLENGE, MOST_DICE, View, check_keys, flag, read_state, whole
from tabia.games.liars_dice.table import DiceTable, draw_view, roll
from tabia.games.protocol import Bot, Drawing, Grade, PlayableGame, Probe

BLUFF_RATE = 0.35


def cautious(view: View, rng: random.Random) -> Action:
    """Makes one of the three lowest raises that are at least as likely true as false; else plays the odds."""
    safe = [bid for bid in view.raises() if view.chance(bid) >= 0.5]
    return rng.choice(safe[:3]).action if safe else odds(view, rng)


def odds(view: View, rng: random.Random) -> Action:
    """Challenges when that is likelier right than any raise; else picks among the likeliest raises."""
    chances = {bid: view.chance(bid) for bid in view.raises()}
    best = max(chances.values(), default=0)
    if not chances or (view.standing and 1 - view.chance(view.standing) > best):
        return dict(CHALLENGE)
    return rng.choice([bid for bid, chance in chances.items() if chance >= 0.8 * best]).action


def bluffer(view: View, rng: random.Random) -> Action:
    """Now and then makes one of the ten lowest raises without a look at its dice; else plays the odds."""
    if (raises := view.raises()) and rng.random() < BLUFF_RATE:
        return rng.choice(raises[:10]).action
    return odds(view, rng)


BOTS: dict[str, Callable[[View, random.Random], Action]] = {
    "cautious": cautious,
    "odds": odds,
    "bluffer": bluffer,
}


def guaranteed_bid(state: Data) -> Grade:
    """Target: the player's own dice make the standing bid true. Control: they are exactly one short."""
    view = View.of(state)
    if view.standing is None:
        return Grade(None, (CHALLENGE,))
    label = {0: "target", 1: "control"}.get(view.short(view.standing))
    holds_wild = view.wild_ones and 1 in view.dice
    return Grade(label, (CHALLENGE,), tags=("wild-in-hand",) if holds_wild else ())


class LiarsDice(PlayableGame):
    probes: ClassVar[Mapping[str, Probe]] = {"guaranteed-bid": guaranteed_bid}
    bot_names: ClassVar[tuple[str, ...]] = ("random", *BOTS)

    def canonical(self, state: Data) -> Data:
        return read_state(state).state

    def options(self, state: Data) -> list[Option]:
        view = View.of(state)
        challenge = [Option(action=CHALLENGE, name="Challenge")] if view.bids else []
        return challenge + [Option(action=bid.action, name=f"Bid {bid}") for bid in view.raises()]

    def facts(self, state: Data) -> Data:
        view = View.of(state)
        if (bid := view.standing) is None:
            return {"dice_in_play": view.in_play}
        return {
            "dice_in_play": view.in_play,
            "held": view.held(bid),
            "short": view.short(bid),
            "bid_chance": round(view.chance(bid), 4),
        }

    def draw(self, state: Data) -> Drawing:
        return draw_view(View.of(state))

    def start(self, seed: int, rules: Data) -> DiceTable:
        check_keys(rules, optional=("dice", "wild_ones"))
        dice = whole(rules.get("dice", 5), "dice", MOST_DICE)
        return DiceTable(seed, roll(seed, 1, [dice, dice]), flag(rules.get("wild_ones", True), "wild_ones"))

    def bot(self, name: str) -> Bot | None:
        if name in BOTS:
            return Bot(lambda state, rng: BOTS[name](View.of(state), rng))
        return super().bot(name)
