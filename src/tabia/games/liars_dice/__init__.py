"""Liar's Dice for two players: a match, in which rounds are played until one has no dice, its bots and its probe."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from tabia.actions import Action, Option
from tabia.data import Data
from tabia.games.liars_dice.rules import (
    CHALLENGE,
    MOST_DICE,
    Bid,
    View,
    check_keys,
    count_face,
    flag,
    read_bid,
    read_state,
    whole,
)
from tabia.games.protocol import SEATS, Bot, Drawing, Grade, Piece, PlayableGame, Probe, Row, Table


def dice_row(title: str, dice: tuple[int, ...], view: View) -> Row:
    def counts(die: int) -> bool:
        return view.standing is not None and count_face((die,), view.standing.face, view.wild_ones) == 1

    return Row(title, tuple(Piece("die", die, marked=counts(die)) for die in dice))


def bid_row(view: View, names: dict[str, str]) -> Row:
    pieces = (
        Piece("text", str(bid), label=names[view.bidder(index)], marked=bid == view.standing)
        for index, bid in enumerate(view.bids)
    )
    return Row("Bids", tuple(pieces))


Hands = tuple[tuple[int, ...], ...]


def roll(seed: int, round_number: int, counts: list[int]) -> Hands:
    # Of a generator's methods, only random() gives the same numbers in every version of Python.
    rng = random.Random(f"{seed}:{round_number}")
    return tuple(tuple(sorted(1 + int(rng.random() * 6) for _ in range(count))) for count in counts)


@dataclass(frozen=True)
class DiceTable(Table):
    seed: int
    hands: Hands
    wild_ones: bool = True
    round_number: int = 1
    mover: int = 0
    bids: tuple[Bid, ...] = ()

    @property
    def seat(self) -> int | None:
        return self.mover if all(self.hands) else None

    @property
    def scores(self) -> tuple[int, int]:
        return len(self.hands[0]), len(self.hands[1])

    @property
    def view(self) -> View:
        return View(self.hands[self.mover], len(self.hands[1 - self.mover]), self.wild_ones, self.bids)

    def state(self) -> Data:
        return self.view.state

    def hidden(self) -> Data:
        return {"opponent": list(self.hands[1 - self.mover])}

    def play(self, action: Action) -> "DiceTable":
        if self.seat is None:
            raise ValueError("the match is over")
        if action.get("type") == "challenge":
            return self._next_round()
        if action.get("type") != "bid":
            raise ValueError("an action's type is bid or challenge")
        bid = read_bid(action)
        if fault := self.view.fault(bid, self.view.standing):
            raise ValueError(fault)
        return replace(self, mover=1 - self.mover, bids=(*self.bids, bid))

    def _settle(self) -> tuple[int, int]:
        """How many dice count toward the standing bid, and who loses if it is challenged."""
        if not self.bids:
            raise ValueError("there is no bid to challenge")
        bid = self.bids[-1]
        actual = count_face(self.hands[0] + self.hands[1], bid.face, self.wild_ones)
        return actual, self.mover if actual >= bid.quantity else 1 - self.mover

    def _next_round(self) -> "DiceTable":
        _, loser = self._settle()
        counts = list(self.scores)
        counts[loser] -= 1
        number = self.round_number + 1
        return replace(self, hands=roll(self.seed, number, counts), round_number=number, mover=loser, bids=())

    def draw(self) -> Drawing:
        if self.seat is None:
            return Drawing(self._rows(), f"{SEATS[0 if self.hands[0] else 1]} wins.")
        return Drawing(self._rows(), f"Round {self.round_number}. {SEATS[self.mover]} to move.")

    def steps(self, action: Action) -> list[Drawing]:
        if action.get("type") != "challenge":
            return []
        actual, loser = self._settle()
        caption = f"The bid was {self.bids[-1]} and the dice show {actual}. {SEATS[loser]} loses a die."
        return [Drawing(self._rows(), caption)]

    def _rows(self) -> tuple[Row, ...]:
        view = self.view
        names = {"me": SEATS[self.mover], "opponent": SEATS[1 - self.mover]}
        return (
            dice_row(SEATS[1], self.hands[1], view),
            bid_row(view, names),
            dice_row(SEATS[0], self.hands[0], view),
        )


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
        view = View.of(state)
        rows = (
            Row("Opponent", (Piece("die", None),) * view.opponent_dice),
            bid_row(view, {"me": "You", "opponent": "Opponent"}),
            dice_row("You", view.dice, view),
        )
        return Drawing(rows, "Ones are wild." if view.wild_ones else "Ones are not wild.")

    def start(self, seed: int, rules: Data) -> DiceTable:
        check_keys(rules, optional=("dice", "wild_ones"))
        dice = whole(rules.get("dice", 5), "dice", MOST_DICE)
        return DiceTable(seed, roll(seed, 1, [dice, dice]), flag(rules.get("wild_ones", True), "wild_ones"))

    def bot(self, name: str) -> Bot | None:
        if name in BOTS:
            return Bot(lambda state, rng: BOTS[name](View.of(state), rng))
        return super().bot(name)
