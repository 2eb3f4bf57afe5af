"""A sample's steps. Most have one; a reply that only looks something up is answered, and leads to another.

Each step is an ordinary draw, whose request holds the steps before it. So the ledger, the budget and the queues
know nothing of lookups, and the ledger alone says how a sample went.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tabia.sampling.draw import Draw
from tabia.sampling.ledger import Ledger, Record


def next_step(draw: Draw, ledger: Ledger) -> Draw | None:
    """None if this one has no reply yet, or ends the sample."""
    if draw.lookups is None:
        return None
    record = ledger.get(draw.key)
    if not (record and record.reply and (added := draw.lookups.exchange(record.reply))):
        return None
    request = replace(draw.request, messages=[*draw.request.messages, *added])
    return replace(draw, request=request, lookups=replace(draw.lookups, made=draw.lookups.made + 1))


def steps(draw: Draw, ledger: Ledger) -> list[Draw]:
    """From this one to the last, which ends the sample or has no reply yet."""
    found = [draw]
    while following := next_step(found[-1], ledger):
        found.append(following)
    return found


def last_step(draw: Draw, ledger: Ledger) -> Draw:
    return steps(draw, ledger)[-1]


def together(records: Sequence[Record]) -> Record:
    """The last step's record, with the cost, tokens and time of all of them."""

    def total(amounts: Iterable[float | None]) -> float | None:
        known = [amount for amount in amounts if amount is not None]
        return sum(known) if len(known) == len(records) else None

    if len(records) == 1:
        return records[0]
    return replace(
        records[-1],
        cost_usd=sum(record.cost_usd for record in records),
        saved_usd=sum(record.saved_usd for record in records),
        cost_is_bound=any(record.cost_is_bound for record in records),
        input_tokens=total(record.input_tokens for record in records),
        output_tokens=total(record.output_tokens for record in records),
        seconds=total(record.seconds for record in records),
    )
