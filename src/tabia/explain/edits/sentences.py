"""Two versions of a text, sentence by sentence, and the texts in between."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product

ALIKE = 0.3
"""Two sentences are versions of each other if they share this much of their words."""

_ITEM = r"(?:[-*+•]|\d{1,3}[.)])[ \t]+"
_GAP = re.compile(
    rf"""(
        (?: \A | (?<!\s)[^\S\n]*\n ) \s*+ {_ITEM}               # before an item of a list
      | \A \s+ | (?<!\s) \s++ \Z
      | (?<!\s) [^\S\n]*+ \n [^\S\n]*+ (?: \n\s* | (?![a-z]) )  # a line's end, unless a sentence is wrapped there
      | (?: (?<=[.!?]) | (?<=[.!?]["'”’)*]) ) (?<!e\.g\.) (?<!i\.e\.) \s+
      | (?<=[。！？]) \s*
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Sentence:
    gap: str
    """The spaces, line breaks and list mark before it."""
    text: str

    @property
    def starts_paragraph(self) -> bool:
        return self.gap.count("\n") > 1 or bool(self.gap.strip())


@dataclass(frozen=True)
class Pair:
    """A sentence as it was and as it is. One that was added or removed lacks a side."""

    old: Sentence | None
    new: Sentence | None
    edited: bool

    @property
    def one_sided(self) -> bool:
        return not (self.old and self.new)


def split(text: str) -> list[Sentence]:
    """The last is empty, and has the spaces that end the text."""
    found, gap = [], ""
    for number, part in enumerate(_GAP.split(text)):
        if number % 2:
            gap += part
        elif part:
            found.append(Sentence(gap, part))
            gap = ""
    return [*found, Sentence(gap, "")]


@lru_cache(maxsize=1024)
def align(old: str, new: str) -> tuple[Pair, ...]:
    (*before, old_end), (*after, new_end) = split(old), split(new)
    matcher = SequenceMatcher(None, [s.text for s in before], [s.text for s in after], autojunk=False)
    sides: list[tuple[Sentence | None, Sentence | None]] = []
    for kind, start, stop, new_start, new_stop in matcher.get_opcodes():
        runs = before[start:stop], after[new_start:new_stop]
        sides += zip(*runs, strict=True) if kind == "equal" else _versions(*runs)
    pairs: list[Pair] = []
    for was, now in [*sides, (old_end, new_end)]:
        # The gap after a sentence that comes or goes is a part of that edit.
        kept = (
            was and now and was.text == now.text and (was.gap == now.gap or (pairs and pairs[-1].one_sided))
        )
        pairs.append(Pair(was, now, not kept))
    return tuple(pairs)


def _versions(
    old: Sequence[Sentence], new: Sequence[Sentence]
) -> Iterator[tuple[Sentence | None, Sentence | None]]:
    """Pairs the most alike first, keeping their order."""
    words = [[set(re.findall(r"\w+", one.text.casefold())) for one in side] for side in (old, new)]
    likeness = {(i, j): len(a & b) / max(len(a | b), 1) for (i, a), (j, b) in product(*map(enumerate, words))}
    matched = [(-1, -1), (len(old), len(new))]
    for i, j in sorted(
        (at for at, share in likeness.items() if share >= ALIKE), key=lambda at: -likeness[at]
    ):
        if all((i - k) * (j - m) > 0 for k, m in matched):
            matched.append((i, j))
    last_i, last_j = -1, -1
    for i, j in sorted(matched)[1:]:
        gone, come = old[last_i + 1 : i], new[last_j + 1 : j]
        if len(gone) == len(come) == 1:
            yield gone[0], come[0]
        else:
            yield from ((one, None) for one in gone)
            yield from ((None, one) for one in come)
        if i < len(old):
            yield old[i], new[j]
        last_i, last_j = i, j


def mixed(pairs: Sequence[Pair], taken: Collection[int]) -> str:
    """The old text with the edits at those places. A paragraph stays one, whichever of its sentences are there."""
    text, last = "", -1
    for at, pair in enumerate(pairs):
        if (sentence := pair.new if at in taken else pair.old) is None:
            continue
        since = pairs[last + 1 : at + 1]
        old, new = [p.old.gap for p in since if p.old], [p.new.gap for p in since if p.new]
        deciding = [at] if pair.edited else [n for n in range(max(last, 0), at) if pairs[n].one_sided]
        gaps = new if any(n in taken for n in deciding) else old
        # The text's start and end keep their own spaces.
        gap = gaps[-1] if not sentence.text else gaps[0] if last < 0 else max(gaps, key=_strength)
        if sentence.text and gaps[-1].strip() and gap != gaps[-1]:  # an item of a list keeps its own mark
            gap = gap[: gap.rfind("\n") + 1] + gaps[-1].rpartition("\n")[2]
        text, last = text + gap + sentence.text, at
    return text


def _strength(gap: str) -> tuple[int, int]:
    return gap.count("\n"), len(gap)
