"""What the page shows of a changed decision or an incident: what was asked, and what either side did."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tabia.actions import RESPOND, Action, arguments_of, call_arguments, same
from tabia.files.positions import Position
from tabia.files.renaming import key_of
from tabia.gates.same import ChangedRow
from tabia.gates.verdict import GateRow
from tabia.measures.samples import Samples
from tabia.results.page.chat import ShownMessage, as_text, shown_chat
from tabia.stats.intervals import wilson
from tabia.text import percent


class Argument(NamedTuple):
    place: str
    """Such as `amount`, or `items[1].count` within one that differs."""
    text: str
    differs: bool


@dataclass(frozen=True)
class Did:
    model: str
    arm: str
    calls: Sequence[tuple[str, Sequence[Argument]]]
    outcome: str
    words: str
    """Of one such reply, if it calls nothing or is not legal."""
    error: str
    how_often: str = ""


@dataclass(frozen=True)
class Card:
    position: str
    gate: GateRow
    last_turn: Sequence[ShownMessage]
    """From the user's last words on."""
    before: Did | None
    after: Did
    change: ChangedRow | None = None
    """None for an incident, which is no comparison."""


def cards(
    gates: Sequence[GateRow], changed: Sequence[ChangedRow], known: Mapping[str, Position], scored: Samples
) -> Iterator[Card]:
    """Incidents come first, and what changed only sometimes comes last."""
    for gate in gates:
        if gate.kind == "incident" and gate.verdict == "fail":
            [id] = gate.positions
            after = _did(scored, (gate.model, gate.arm, id), gate.calls, bool(gate.calls))
            yield Card(id, gate, _last_turn(known[id]), None, after)
    by_name = {(gate.name, gate.model): gate for gate in gates}
    for row in sorted(changed, key=lambda row: row.kind != "changed"):
        gate, id = by_name[row.gate, row.model], row.position
        old = gate.baseline_model or gate.model, gate.baseline or gate.arm, id
        before = replace(
            _did(scored, old, row.before_calls, row.legal[0]),
            calls=_calls(row.before_calls, row.after_calls, row.arguments),
            how_often=_how_often(row.before_share, row.samples[0]),
        )
        after = replace(
            _did(scored, (gate.model, gate.arm, id), row.after_calls, row.legal[1]),
            calls=_calls(row.after_calls, row.before_calls, row.arguments),
            how_often=_how_often(row.after_share, row.samples[1]),
        )
        yield Card(id, gate, _last_turn(known[id]), before, after, row)


def _last_turn(position: Position) -> list[ShownMessage]:
    chat = shown_chat(position.messages or [])
    return chat[max((at for at, one in enumerate(chat) if one.role == "user"), default=len(chat)) :]


def _how_often(share: float, samples: int) -> str:
    count = round(share * samples)
    low, high = wilson(count, samples)
    return f"{count:,} of {samples:,} samples (95% interval {percent(low)} to {percent(high)})"


def _did(scored: Samples, cell: tuple[str, str, str], made: Sequence[Action], legal: bool) -> Did:
    calls = _calls(made)
    if legal and calls:
        return Did(*cell[:2], calls, "legal", "", "")
    table = scored.table
    for row in table.index[(table[["model", "arm", "position"]] == list(cell)).all(axis=1)]:
        outcome, words = table["outcome"][row], scored.words(row)
        alike = words["action"] in ([call["type"] for call in made] or [""])
        if alike and outcome != "failed" and (outcome == "legal") == legal:
            return Did(*cell[:2], calls, outcome, "" if calls else words["text"], words["error"])
    return Did(*cell[:2], calls, "legal" if legal else "illegal", "", "")


def _calls(
    made: Sequence[Action], others: Sequence[Action] = (), differing: Collection[str] = ()
) -> list[tuple[str, list[Argument]]]:
    """The `differing` arguments are held against the other side's. A tool's second call is paired with its second."""
    calls, unpaired = [], list(others)
    for call in (one for one in made if one != RESPOND):
        other = next((one for one in unpaired if one["type"] == call["type"]), {})
        if other:
            unpaired.remove(other)
        arguments: list[Argument] = []
        for key, name in zip(arguments_of(call), call_arguments(call), strict=True):
            arguments += _parts(name, call[key], other.get(key) if key_of((key,)) in differing else call[key])
        calls.append((str(call["type"]), arguments))
    return calls


def _parts(place: str, value: object, other: object) -> Iterator[Argument]:
    """A value, taken apart as far as the places at which the other differs."""
    differs = not same(value, other)
    if differs and value and isinstance(value, dict) and isinstance(other, dict):
        for key, inner in value.items():
            yield from _parts(f"{place}.{key}", inner, other.get(key))
    elif differs and value and isinstance(value, list) and isinstance(other, list):
        for at, inner in enumerate(value):
            yield from _parts(f"{place}[{at}]", inner, other[at] if at < len(other) else None)
    else:
        yield Argument(place, as_text(value), differs)
