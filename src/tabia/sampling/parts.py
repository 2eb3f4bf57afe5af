"""A long prompt is cut into parts, and a ledger holds the text of each part once."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from zlib import crc32

from tabia.data import Data, digest

PROMPT_KEYS = ("messages", "tools", "response_format")
SHORT_PROMPT = 1000
"""Characters. A shorter prompt stays in its line, where it is easier to read."""
SHORTEST_PART, USUAL_PART, LONG_PART = 512, 1024, 4096

_BREAK = re.compile(r"\\n|\},\{")  # in JSON: between two lines of a text, or two messages


def request_fields(request: Data, stored: set[str]) -> Data:
    """The keys of a line that hold its request. `stored` names the ledger's parts, and gains the new ones."""
    prompt = {key: request[key] for key in PROMPT_KEYS if key in request}
    text = json.dumps(prompt, separators=(",", ":"))
    if len(text) < SHORT_PROMPT:
        return {"request": request}
    named = [(sha256(part.encode()).hexdigest()[:16], part) for part in _cut(text)]
    new = {name: part for name, part in named if name not in stored}
    stored.update(new)
    return {
        "request": {key: value for key, value in request.items() if key not in prompt},
        "messages_id": messages_id(request.get("messages")),
        "prompt": [name for name, _ in named],
        **({"parts": new} if new else {}),
    }


def parts_in(line: bytes) -> list[str]:
    """The names of the parts whose text this line holds."""
    if b'"parts":' not in line:
        return []
    try:
        return list(json.loads(line)["parts"])
    except (ValueError, RecursionError, LookupError, TypeError):
        return []


def messages_id(messages: object) -> str:
    return digest(messages)[:16]


def _cut(text: str) -> Iterator[str]:
    """The text itself decides where a part ends, so prompts that differ in one place share their other parts."""
    start = last = 0
    for found in _BREAK.finditer(text):
        line, last = text[last : found.end()], found.end()
        length = last - start
        if length >= LONG_PART or (length >= SHORTEST_PART and crc32(line.encode()) % USUAL_PART < len(line)):
            yield text[start:last]
            start = last
    yield text[start:]
