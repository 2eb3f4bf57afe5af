"""A match, in which rounds are played until one player has no dice, and its drawings."""

import random
from dataclasses import dataclass, replace

from tabia.actions import Action
from tabia.data import Data
from tabia.games.liars_dice.rules import Bid, View, count_face, read_bid
from tabia.games.protocol import SEATS, Drawing, Piece, Row, Table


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


def draw_view(view: View) -> Drawing:
    rows = (
        Row("Opponent", (Piece("die", None),) * view.opponent_dice),
        bid_row(view, {"me": "You", "opponent": "Opponent"}),
        dice_row("You", view.dice, view),
    )
    return Drawing(rows, "Ones are wild." if view.wild_ones else "Ones are not wild.")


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
