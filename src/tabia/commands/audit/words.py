"""Text as comparable words and numbers."""

import re

# Chinese and Japanese put no space between words, so there each character is one.
_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)?|[\u3040-\u9fff]|[^\W0-9_\u3040-\u9fff]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words(text: str) -> list[str]:
    """`toCall: $20.50` is `to`, `call`, `20.5`."""
    found = _WORD.findall(_CAMEL.sub(" ", text).casefold())
    return [word.rstrip("0").rstrip(".") if "." in word else word for word in found]
