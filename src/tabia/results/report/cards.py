"""What the page shows of a changed decision or an incident: what was asked, and what either side did."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tabia.actions import RESPOND, Action, call_arguments
from tabia.files.positions import Position
from tabia.gates.same import ChangedRow
from tabia.gates.verdict import GateRow
from tabia.measures.samples import Samples
from tabia.results.page.chat import Sections, ShownMessage, data_parts, shown_chat
from tabia.stats.intervals import wilson
from tabia.text import percent


@dataclass(frozen=True)
class Did:
    model: str
    arm: str
    calls: Sequence[tuple[str, Sections]]
    outcome: str
    words: str
    """Of one such reply, if it calls nothing or is not legal."""
    error: str
    how_often: str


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
            after = _did(scored, (gate.model, gate.arm, id), gate.calls, bool(gate.calls), "")
            yield Card(id, gate, _last_turn(known[id]), None, after)
    by_name = {(gate.name, gate.model): gate for gate in gates}
    for row in sorted(changed, key=lambda row: row.kind != "changed"):
        gate, id = by_name[row.gate, row.model], row.position
        old = gate.baseline_model or gate.model, gate.baseline or gate.arm, id
        often = map(_how_often, (row.before_share, row.after_share), row.samples)
        cells, calls = (old, (gate.model, gate.arm, id)), (row.before_calls, row.after_calls)
        before, after = (_did(scored, *side) for side in zip(cells, calls, row.legal, often, strict=True))
        yield Card(id, gate, _last_turn(known[id]), before, after, row)


def _last_turn(position: Position) -> list[ShownMessage]:
    chat = shown_chat(position.messages or [])
    return chat[max((at for at, one in enumerate(chat) if one.role == "user"), default=len(chat)) :]


def _how_often(share: float, samples: int) -> str:
    count = round(share * samples)
    low, high = wilson(count, samples)
    return f"{count:,} of {samples:,} samples (95% interval {percent(low)} to {percent(high)})"


def _did(scored: Samples, cell: tuple[str, str, str], made: Sequence[Action], legal: bool, often: str) -> Did:
    calls = [(str(call["type"]), data_parts(call_arguments(call))) for call in made if call != RESPOND]
    if legal and calls:
        return Did(*cell[:2], calls, "legal", "", "", often)
    table = scored.table
    for row in table.index[(table[["model", "arm", "position"]] == list(cell)).all(axis=1)]:
        outcome, words = table["outcome"][row], scored.words(row)
        alike = words["action"] in ([call["type"] for call in made] or [""])
        if alike and outcome != "failed" and (outcome == "legal") == legal:
            return Did(*cell[:2], calls, outcome, "" if calls else words["text"], words["error"], often)
    return Did(*cell[:2], calls, "legal" if legal else "illegal", "", "", often)
