"""The one order in which a result is told, what is left out where there is no room, and `summary.md`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tabia.gates.verdict import MOST_REASONS, GateRow, Verdict
from tabia.results.blocks import Block, Bullets, Folded, Heading, Paragraph, Tone, to_markdown
from tabia.results.result import Result
from tabia.text import counted, excerpt, listed, unquoted

TONES: dict[Verdict | None, Tone] = {"pass": "good", "fail": "bad", "broken": "bad", "inconclusive": "unsure"}

Item = Sequence[Block]
"""Blocks that are shown together or not at all."""


@dataclass(frozen=True)
class Part:
    title: str
    items: Sequence[Item]
    noun: str = ""
    """What to call an item, if a reader must be told that some are left out."""
    share: int = 0
    """Room goes first to so many items of each part, then to three times as many, and then to the rest."""

    @property
    def blocks(self) -> list[Block]:
        heading = [Heading(self.title)] if self.title and self.items else []
        return [*heading, *(block for item in self.items for block in item)]


def gate_in_words(gate: GateRow) -> Item:
    return [Bullets([Paragraph(f"{gate.standing} {gate.name}: {gate.reason}", TONES[gate.verdict])])]


def opening(result: Result) -> list[Block]:
    return [Paragraph(result.conclusion, TONES[result.verdict])] if result.conclusion else []


def parts(result: Result, gate_item: Callable[[GateRow], Item] = gate_in_words) -> list[Part]:
    """What follows the opening: the gates that block and why, the findings, and what qualifies them."""
    unsure = [gate for gate in result.other_gates if gate.verdict != "pass"]
    # The opening has said the first faults, and all that a lone gate on decisions has to say of its failure.
    blocking = [
        gate
        for gate in result.blocking_gates
        if gate.kind == "bounds" or gate.hint or len(result.blocking_gates) > MOST_REASONS
    ]
    warnings = [warning for warning in result.warnings if warning not in result.faults[:MOST_REASONS]]
    return [
        Part("", [[block] for block in result.listing], "line", share=4),
        Part("", [result.afterword] if result.afterword else [], share=1),
        Part("Gates that block", [*map(gate_item, blocking)], "blocking gate", share=3),
        Part("", _with_headings(result.explanation), share=4),
        Part("Findings", [[Bullets([finding])] for finding in result.findings], "finding", share=1),
        Part("Warnings", [[Bullets([warning])] for warning in warnings], "warning", share=1),
        Part("Gates that only warn", [gate_item(gate) for gate in unsure if gate.decided], "gate warning"),
        Part("Gates that were not decided", [gate_item(gate) for gate in unsure if not gate.decided]),
    ]


def passing(result: Result, gate_item: Callable[[GateRow], Item] = gate_in_words) -> Part:
    passed = [gate for gate in result.judged if gate.verdict == "pass"]
    told = [gate for gate in passed if gate.kind == "bounds" or len(result.judged) > 1]
    return Part("Gates that pass", [gate_item(gate) for gate in told])


def in_order(result: Result) -> list[Block]:
    """All that comes before the tables."""
    told = [*parts(result), Part("What changed instead", result.instead), passing(result)]
    return [*opening(result), *(block for part in told for block in part.blocks)]


def _with_headings(blocks: Sequence[Block]) -> list[Item]:
    """An item for each block, but a heading goes with the block after it."""
    items: list[list[Block]] = []
    for block in blocks:
        if items and isinstance(items[-1][-1], Heading):
            items[-1].append(block)
        else:
            items.append([block])
    return [*items]


def fit(
    wanted: Sequence[Part], room: int, size: Callable[[Sequence[Block]], int]
) -> tuple[list[Part], list[str]]:
    """As many of each part's first items as there is room for, and words for those that a reader should not miss."""
    kept = [replace(part, items=[]) for part in wanted]
    for times in (1, 3, None):
        for at, part in enumerate(wanted):
            most = len(part.items) if times is None else times * part.share
            for item in part.items[len(kept[at].items) : most]:
                needed = size(item if kept[at].items else replace(part, items=[item]).blocks)
                if needed > room:
                    break
                room -= needed
                kept[at] = replace(part, items=[*kept[at].items, item])
    missed = [
        counted(count, f"more {part.noun}" if own.items else part.noun)
        for part, own in zip(wanted, kept, strict=True)
        if part.noun and (count := len(part.items) - len(own.items))
    ]
    return kept, missed


SUMMARY = "summary.md"
MOST_CHARACTERS = 4000
MOST_INSTEAD = 2

_MENTION = re.compile(r"(?<=\\[@#])(?=\w)")


def to_summary(result: Result) -> str:
    def markdown(title: str, blocks: Sequence[Block]) -> str:
        text = to_markdown(title, blocks, level=3)
        return text if result.summary_quotes else unquoted(text)

    wanted = [
        *parts(result),
        Part("What changed instead", result.instead[:MOST_INSTEAD]),
        passing(result, lambda gate: [Bullets([f"{gate.name} [{gate.model}]: {gate.brief}"])]),
    ]
    kept, missed = fit(wanted, MOST_CHARACTERS, lambda blocks: len(markdown("", blocks)))
    *shown, passed = kept
    if more := len(wanted[-1].items) - len(passed.items):
        passed = replace(passed, items=[*passed.items, [Bullets([f"and {more:,} more"])]])
    blocks: list[Block] = [*opening(result), *(block for part in shown for block in part.blocks)]
    if passed.items:
        blocks.append(Folded(f"{passed.title}: {len(wanted[-1].items):,}", passed.blocks[1:]))
    rest = f"The report has {listed(missed)}. " if missed else ""
    blocks.append(Paragraph(f"{rest}{result.provenance}", "quiet"))
    # GitHub notifies `@name` and links `#12` even where they are escaped, but not across a space of no width.
    return _MENTION.sub("\u200b", markdown(f"Tabia: {excerpt(result.heading)}", blocks))
