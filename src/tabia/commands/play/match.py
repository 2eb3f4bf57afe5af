"""One match, from its first move to its result."""

import asyncio
import random

from tabia.commands.play.players import ModelPlayer, Player
from tabia.commands.play.referee import ModelTurn, Played
from tabia.commands.play.series import Pairing
from tabia.errors import TabiaError
from tabia.games import Table
from tabia.logs.match_file import Match, Turn
from tabia.logs.matches import result_of
from tabia.sampling.session import Session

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
