"""Some chat templates open the model's thinking themselves, so that its reply begins inside it."""

import re

_OPENING = re.compile(r"(?:<([\w:]*(?:think|thought|reason)\w*)>|\[(THINK)\])\s*\Z")


def closing_marker(prompt: str) -> str | None:
    """What ends the thinking that this prompt leaves open, if it does."""
    opening = _OPENING.search(prompt[-100:])
    if opening is None:
        return None
    return f"</{opening[1]}>" if opening[1] else f"[/{opening[2]}]"
