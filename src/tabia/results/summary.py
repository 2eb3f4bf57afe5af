"""`summary.md`: a result that is short enough, and discreet enough, for a comment on a pull request."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tabia.results.blocks import Block, Bullets, Folded, Paragraph, to_markdown
from tabia.results.order import Part, fit, opening, parts, passing
from tabia.results.result import Result
from tabia.text import excerpt, listed, unquoted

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
    blocks.append(
        Paragraph(f"{f'The report has {listed(missed)}. ' if missed else ''}{result.provenance}", "quiet")
    )
    # GitHub notifies `@name` and links `#12` even where they are escaped, but not across a space of no width.
    return _MENTION.sub("\u200b", markdown(f"Tabia: {excerpt(result.title)}", blocks))
