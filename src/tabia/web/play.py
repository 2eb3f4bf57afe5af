"""A person against a bot. The page keeps the list of moves, and the rules replay it for each new one."""

import random
from functools import cache

from pydantic import Field

from tabia.actions import Action, same
from tabia.data import Data, Strict
from tabia.errors import TabiaError, suggest
from tabia.games import PlayableGame, Table, find_game, game_names
from tabia.results.page.chat import action_text

PERSON = 0
"""The seat that drawings put at the bottom."""


class GameSoFar(Strict):
    """A game so far."""

    bot: str
    seed: int
    moves: list[Action] = Field(max_length=10_000)
    """By both players."""
    pick: Action | None = None
    """The person's next move."""


@cache
def games_to_play() -> dict[str, PlayableGame]:
    """Those whose opening table has a piece to pick."""
    games = {name: game for name in game_names() if isinstance(game := find_game(name), PlayableGame)}
    return {name: game for name, game in games.items() if _has_piece_to_pick(game.start(0, {}))}


def _has_piece_to_pick(table: Table) -> bool:
    drawing = table.draw()
    return drawing is not None and any(piece.action for row in drawing.rows for piece in row.pieces)


def advance(game: PlayableGame, so_far: GameSoFar) -> Data:
    """The table after the person's pick, or after the bot's move if it is its turn; else as it stands."""
    # Only the bots that the game lists: a request must not be able to ask for a search without end.
    bot = game.bot(so_far.bot) if so_far.bot in game.bot_names else None
    if bot is None:
        raise TabiaError(f"unknown bot {so_far.bot!r}; {suggest(so_far.bot, game.bot_names)}")
    table = game.start(so_far.seed, {})
    for action in so_far.moves:
        table = _play(table, action)

    chosen = so_far.pick
    if chosen is not None and table.seat != PERSON:
        raise TabiaError("that move is refused: it is not your turn")
    if table.seat not in (PERSON, None):
        chosen = bot.move(table, random.Random(f"{so_far.seed}/{len(so_far.moves)}"))
    if chosen is None:
        return _view(table, move=None)
    after = _play(table, chosen)
    names = (option.name for option in game.options(table.state()) if same(option.action, chosen))
    name = next(names, None) or action_text(chosen)
    move = {"action": chosen, "name": name, "yours": table.seat == PERSON, "steps": table.steps(chosen)}
    return _view(after, move)


def _play(table: Table, action: Action) -> Table:
    try:
        return table.play(action)
    except ValueError as error:
        raise TabiaError(f"that move is refused: {error}") from None


def _view(table: Table, move: Data | None) -> Data:
    turn = "over" if table.seat is None else "you" if table.seat == PERSON else "bot"
    return {"move": move, "drawing": table.draw(), "scores": table.scores, "turn": turn}
