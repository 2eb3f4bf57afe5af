"""Short ways to make draws, sample them and read the ledger back."""

import json
from datetime import UTC, datetime

from tabia.models.protocol import Request
from tabia.sampling.attempt import Attempt, Drawn
from tabia.sampling.cells import Draw
from tabia.sampling.ledger import Ledger
from tabia.sampling.session import Session

PER_TOKEN = {"input": 0, "output": 1000}
"""With replies of 20 tokens and a limit of 100, a sample costs $0.02 and its worst case is $0.10."""


def draws(spec, count, prompt="Your move.", *, replicate=0, forced=None, **sampling):
    sampling = {name: value for name, value in {"max_tokens": 100, **sampling}.items() if value is not None}
    request = Request([{"role": "user", "content": prompt}], sampling=sampling, **forced or {})
    spec = spec.model_copy(update={"sampling": sampling})
    return [Draw(spec, request, "position", replicate, index) for index in range(count)]


def sample(path, wanted, *, max_age=None, **options):
    with Session(Ledger(path, max_age), **options) as session:
        session.sample(wanted)
    return session


def results(path, wanted):
    """For each draw, from the file: its reply's text, or its failure, or None if it was never asked."""
    ledger = Ledger(path)
    records = [ledger.get(draw.key) for draw in wanted]
    return [
        record and (record.reply.message["content"] if record.reply else record.failure) for record in records
    ]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def requests(path):
    """Each line's request, put together as docs/ledger.md says."""
    entries = lines(path)
    parts = {name: text for entry in entries for name, text in entry.get("parts", {}).items()}
    return [
        json.loads("".join(parts[name] for name in entry.get("prompt", [])) or "{}") | entry["request"]
        for entry in entries
    ]


def line(key, text=None, *, failure=None, time=None, cost_usd=0.0, request=None):
    message = None if text is None else {"role": "assistant", "content": text}
    return Attempt(
        time=time or datetime.now(UTC),
        seconds=0.1,
        name="house",
        model="openai/house",
        cost_usd=cost_usd,
        position="position",
        replicate=0,
        samples=[Drawn(key=key, index=0, message=message, finish_reason="stop", failure=failure)],
        request=request or {"messages": []},
    ).line()
