"""Slots: the spans of a prompt, such as a date or a name, that differ from one conversation to the next."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, groupby

Span = tuple[int, int]

FEWEST_VALUES, MOST_VERSIONS = 3, 5
"""A span is a slot if its value comes in so many runs. In a long log it takes more than versions could explain."""

SLOT = re.compile(r"\$\{(\w+)\}")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?:Z|[+-]\d\d:?\d\d)?"
DATE = re.compile(
    rf"\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?:\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{4}}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d? {_MONTH},? \d{{4}})(?:(?:T|,? |,? at ){TIME})?"
)
_TOKEN = re.compile(rf"{SLOT.pattern}|{DATE.pattern}|{TIME}|\w+(?:[@.'-]\w+)*|\s|\S")
_SHORT_GAP = re.compile(r"[^\w\n]{0,3}")


def filled(template: str, values: Mapping[str, str]) -> str:
    return SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template) if values else template


def slots_in(template: str) -> list[str]:
    return list(dict.fromkeys(SLOT.findall(template)))


def _unlike(
    old: Sequence[str], new: Sequence[str], start: int, new_start: int
) -> Iterator[tuple[Span, Span]]:
    ends, new_ends = (
        list(accumulate(map(len, side), initial=at)) for side, at in ((old, start), (new, new_start))
    )
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            yield (ends[a], ends[b]), (new_ends[c], new_ends[d])


@lru_cache(maxsize=1024)
def _differences(text: str, other: str) -> list[tuple[Span, Span]]:
    """Where the two differ, in each. Lines are compared first, which is far quicker."""
    found: list[tuple[Span, Span]] = []
    for (a, b), (c, d) in _unlike(text.splitlines(True), other.splitlines(True), 0, 0):
        tokens = ([token[0] for token in _TOKEN.finditer(part)] for part in (text[a:b], other[c:d]))
        found += _unlike(next(tokens), next(tokens), a, c)
    return found


def _value_at(span: Span, text: str, other: str) -> str:
    """What stands in `other` where `text` has this span."""
    start, end = span
    for (a, b), (c, d) in _differences(text, other):
        # Words that were put in at either end of the span belong to it.
        if b < span[0] or (b == span[0] and a < b):
            start = span[0] + d - b
        elif a <= span[0]:
            start = c
        if a < span[1] or (a == span[1] and a == b):
            end = d + max(span[1] - b, 0)
    return other[start:end]


def _joined(spans: Sequence[Span], text: str) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and (start <= joined[-1][1] or _SHORT_GAP.fullmatch(text[joined[-1][1] : start])):
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def template_of(prompts: Sequence[str], dates: Sequence[str] = ()) -> str:
    """The newest prompt with its slots. There is one for each conversation, the oldest first.

    A span that changed once or twice over time is a version. One of `dates` is a slot though it never changed.
    """
    text = prompts[-1]
    fewest = max(FEWEST_VALUES, min(len(prompts) // 4, MOST_VERSIONS) + 1)

    def values(span: Span) -> list[str]:
        return [_value_at(span, text, prompt) for prompt in prompts]

    def is_slot(span: Span) -> bool:
        runs = [value for value, _ in groupby(values(span))]
        return len(runs) >= fewest or (len(runs) > 1 and all(map(DATE.fullmatch, runs)))

    differing = {span for prompt in set(prompts) for span, _ in _differences(text, prompt)}
    today = [found.span() for found in DATE.finditer(text) if found[0] in dates]
    spans = _joined([*filter(is_slot, differing), *today], text)
    names: dict[tuple[str, ...], str] = {}
    pieces, done = [], 0
    for start, end in spans:
        usual = (
            "date"
            if DATE.fullmatch(text[start:end]) and "date" not in names.values()
            else f"slot{len(names) + 1}"
        )
        pieces += [text[done:start], f"${{{names.setdefault(tuple(values((start, end))), usual)}}}"]
        done = end
    return "".join([*pieces, text[done:]])


def values_in(template: str, prompt: str, names: Sequence[str]) -> dict[str, str]:
    """What a prompt has in those slots. It may be of another version than the template."""
    slots = [slot for slot in SLOT.finditer(template) if slot[1] in names]
    ends = [0, *(end for slot in slots for end in slot.span()), len(template)]
    fixed = [template[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]
    if exact := _between(fixed, prompt):
        return dict(zip((slot[1] for slot in slots), exact, strict=True))
    return {slot[1]: _value_at(slot.span(), template, prompt) for slot in slots}


def _between(fixed: Sequence[str], prompt: str) -> list[str] | None:
    """None unless the prompt has just these texts, in this order, around its values."""
    if len(fixed) < 2 or not (prompt.startswith(fixed[0]) and prompt[len(fixed[0]) :].endswith(fixed[-1])):
        return None
    rest, values = prompt[len(fixed[0]) : len(prompt) - len(fixed[-1])], []
    for text in fixed[1:-1]:
        value, found, rest = rest.partition(text) if text else ("", "-", rest)
        if not found:
            return None
        values.append(value)
    return [*values, rest]
