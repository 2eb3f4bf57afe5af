"""A script for a `Provider` that bills prompts as Anthropic's guide to prompt caching says. It knows nothing of Tabia.

A token is four characters. The prompt is its tools, its system blocks and its messages' blocks, in that order.
"""

import json
import threading
import time
from hashlib import sha256

from support.provider import Raw, fault
from support.wire import Anthropic, Say

WRITE, READ = 1.25, 0.1
MOST_MARKS, LOOKBACK = 4, 20


class CachingClaude:
    def __init__(self, text="ok", *, least_tokens=1024, delay=0.0, lifetime=300.0, clock=time.monotonic):
        """What a call writes can be read only after `delay`, when its reply begins."""
        self.text, self.least_tokens, self.delay = text, least_tokens, delay
        self.lifetime, self.clock = lifetime, clock
        self.usages = []
        self._last_used = {}
        self._lock = threading.Lock()

    def total(self, *kinds):
        return sum(usage[kind] for usage in self.usages for kind in kinds)

    @property
    def list_tokens(self):
        return self.total("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")

    @property
    def billed_tokens(self):
        """What the prompts cost, in tokens at list price."""
        written, read = self.total("cache_creation_input_tokens"), self.total("cache_read_input_tokens")
        return self.total("input_tokens") + WRITE * written + READ * read

    def __call__(self, call):
        blocks, now = list(_blocks(call.body)), self.clock()
        marks = [number for number, block in enumerate(blocks) if "cache_control" in block]
        if complaint := _complaint(blocks, marks):
            return fault(400, complaint)
        prefixes = list(_prefixes(call.body["model"], blocks))
        looked_at = [prefix for mark in marks for prefix in prefixes[max(mark + 1 - LOOKBACK, 0) : mark + 1]]
        kept = [prefixes[mark] for mark in marks if prefixes[mark][0] >= self.least_tokens]
        with self._lock:
            hits = [one for one in looked_at if now - self._last_used.get(one, -1e18) < self.lifetime]
        read = max(hits, default=(0,))[0]
        written = max([*kept, (read,)])[0] - read
        usage = {
            "input_tokens": prefixes[-1][0] - read - written,
            "cache_creation_input_tokens": written,
            "cache_read_input_tokens": read,
            "output_tokens": 5,
        }
        time.sleep(self.delay)
        with self._lock:
            self._last_used |= dict.fromkeys([*kept, *sorted(hits)[-1:]], now)
            self.usages.append(usage)
        return Raw(200, Anthropic.reply([Say(self.text)], (0, 0), call.body["model"]) | {"usage": usage})


def _blocks(body):
    yield from body.get("tools", [])
    for content in (body.get("system", []), *(message["content"] for message in body["messages"])):
        yield from [{"type": "text", "text": content}] if isinstance(content, str) else content


def _complaint(blocks, marks):
    if len(marks) > MOST_MARKS:
        return f"A maximum of {MOST_MARKS} blocks with cache_control may be provided."
    if any(blocks[mark].get("text") == "" or blocks[mark].get("type") == "thinking" for mark in marks):
        return "cache_control cannot be set for empty text blocks or thinking blocks"
    if any(
        block.get("type") == "tool_result" and "cache_control" in str(block["content"]) for block in blocks
    ):
        return "cache_control may not be specified within `tool_result.content`"
    return None


def _prefixes(model, blocks):
    """The length in tokens and the hash of the prompt up to the end of each block."""
    digest, characters = sha256(model.encode()), 0
    for block in blocks:
        plain = {key: value for key, value in block.items() if key != "cache_control"}
        digest.update(json.dumps(plain).encode())
        characters += len(plain.get("text") or json.dumps(plain))
        yield characters // 4, digest.hexdigest()
