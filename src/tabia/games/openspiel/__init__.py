"""OpenSpiel's two-player, turn-based games, as `openspiel:NAME(PARAMETERS)`."""

from tabia.games.openspiel.game import OpenSpiel

__all__ = ["OpenSpiel"]
