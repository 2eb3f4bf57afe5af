"""One match, from its first move to its result. A model's refused reply is answered with the reason."""

import asyncio
import json
import random
from dataclasses import dataclass, replace
from functools import cached_property

from tabia.actions import Action
from tabia.arena.series import ModelPlayer, Pairing, Player
from tabia.data import Data, digest
from tabia.errors import TabiaError
from tabia.files.positions import Position, PositionEntry, resolve
from tabia.games import Table
from tabia.logs.match_file import REFUSALS, Exchange, Match, Turn
from tabia.logs.matches import find_playable, result_of
from tabia.models.protocol import Reply, message_text
from tabia.replies.reading import Reading, read
from tabia.sampling.cells import Cell, Draw
from tabia.sampling.session import Session
from tabia.text import excerpt, printable, quoted

REFUSAL = (
    "The referee refuses that reply: {reason}. The position is unchanged. Reply again with a legal action."
)


@dataclass(frozen=True)
class Played:
    action: Action | None
    attempts: tuple[Exchange, ...] = ()
    reason: str | None = None
    """Why there is no action."""


@dataclass(frozen=True)
class ModelTurn:
    """One turn of one match, put to a model."""

    pairing: Pairing
    number: int
    table: Table
    player: ModelPlayer

    @cached_property
    def position(self) -> Position:
        name = f"{self.pairing.id}, move {self.number}"
        return resolve(
            PositionEntry(id=name, label="match", state=self.table.state()), self.pairing.series.game
        )

    def draw(self) -> Draw:
        """Its key holds the match and the turn. With the position alone, all matches would share an opening."""
        draw = Cell(self.player.model, self.player.arm, self.position).draw(self.pairing.seed)
        return replace(draw, position=digest([self.pairing.identity, self.number]), index=0, in_match=True)

    async def ask(self, session: Session) -> Played:
        draw = self.draw()
        attempts: list[Exchange] = []
        for _ in range(REFUSALS):
            await session.scheduler.sample([draw])
            record = session.ledger.use(draw)
            if record is None or record.reply is None:
                never = "the budget ran out" if session.out_of_budget else "the model's route was stopped"
                reason = f"the call failed ({record.failure}): {quoted(record.error)}" if record else never
                failed = Exchange(request=draw.request.body, outcome="failed", reason=reason, key=draw.key)
                return Played(None, (*attempts, failed), reason)
            reading = read(self.player.arm, self.position, record.reply, self.pairing.seed)
            attempt = Exchange(
                request=draw.request.body,
                reply=record.reply.message,
                outcome=reading.outcome,
                reason=self._objection(reading),
                action=reading.action,
                trace=reading.trace or None,
                predictions=self._predictions(reading),
                cost_usd=record.cost_usd,
                key=draw.key,
                served_by=record.served_by,
                time=record.time.isoformat(timespec="seconds"),
            )
            attempts.append(attempt)
            if attempt.reason is None:
                return Played(reading.action, tuple(attempts))
            messages = [*draw.request.messages, *_refusal(record.reply, attempt.reason)]
            draw = replace(draw, request=replace(draw.request, messages=messages))
        return Played(None, tuple(attempts), f"{REFUSALS} replies refused in one turn")

    def _objection(self, reading: Reading) -> str | None:
        """The rules' own reason where they know the kind of action, since it says more than the reader's."""
        if reading.outcome == "legal":
            return None
        kinds = [option.action["type"] for option in self.position.options or ()]
        if reading.action and reading.action["type"] in kinds:
            try:
                self.table.play(reading.action)
            except ValueError as error:
                return excerpt(str(error))
        return excerpt(reading.reason)

    def _predictions(self, reading: Reading) -> Data:
        """None stands for one that the arm asks for and the reply lacks."""
        present = {*self.player.arm.file.reply.fields, *reading.parsed} if reading.action else set()
        fields = [one.field for one in find_playable(self.pairing.series.game).predictions]
        return {field: reading.parsed.get(field) for field in fields if field in present}


def _refusal(reply: Reply, reason: str) -> list[Data]:
    """A tool call goes back as text. A provider may reject a malformed call or an empty message, and that
    would turn a model's forfeit into an abandoned match."""
    calls = reply.message.get("tool_calls")
    said = f"{message_text(reply.message)}\n{json.dumps(calls, ensure_ascii=False) if calls else ''}"
    return [
        {"role": "assistant", "content": printable(said.strip()) or "(nothing)"},
        {"role": "user", "content": REFUSAL.format(reason=reason)},
    ]


LONGEST_MATCH = 10_000
"""In moves. Rules that allow endless play must not hang a run, or spend its budget."""


async def _move(pairing: Pairing, number: int, table: Table, player: Player, session: Session) -> Played:
    if isinstance(player, ModelPlayer):
        return await ModelTurn(pairing, number, table, player).ask(session)
    await asyncio.sleep(0)  # other matches, and Ctrl-C, get their turn
    return Played(player.bot.move(table, random.Random(f"bot {pairing.seed} {number}")))


async def play_match(pairing: Pairing, session: Session) -> Match:
    """Played again with the same ledger, it repeats itself as far as it came before, with no call."""
    table = pairing.start()
    turns: list[Turn] = []
    reason = None
    while table.seat is not None and reason is None:
        if len(turns) == LONGEST_MATCH:
            reason = f"no end after {LONGEST_MATCH:,} moves"
            break
        player = pairing.players[table.seat]
        move = await _move(pairing, len(turns) + 1, table, player, session)
        try:
            after = table if move.action is None else table.play(move.action)
        except ValueError as error:
            raise TabiaError(
                f"{pairing.series.game}: the rules refuse a move of {player.name}: {error}"
            ) from None
        played = {"seat": table.seat, "state": table.state(), "action": move.action, "scores": after.scores}
        turns.append(Turn.model_validate({**played, "attempts": move.attempts}))
        table, reason = after, move.reason
    return Match(
        format=1,
        id=pairing.id,
        game=pairing.series.game,
        rules=pairing.series.rules,
        seed=pairing.seed,
        players=pairing.entrants,
        result=result_of(table, turns[-1] if turns else None, reason),
        turns=tuple(turns),
    )
