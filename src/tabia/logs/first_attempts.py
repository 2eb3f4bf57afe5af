"""A model's first reply in a turn, kept under `hidden.first_attempt` so that its retry does not hide it."""

from tabia.actions import Action
from tabia.data import Data

FIRST_ATTEMPT = "first_attempt"


def first_attempt(
    player: str | None, *, refused: bool, reply: str | None, action: Action | None = None
) -> Data:
    """For `hidden`. An accepted reply is the decision's own, so it is not repeated."""
    kept = {"player": player, "refused": refused} | ({"reply": reply, "action": action} if refused else {})
    return {FIRST_ATTEMPT: {key: value for key, value in kept.items() if value is not None}}
