"""Chess, on python-chess."""

from tabia.games.chess.game import Chess

__all__ = ["Chess"]
