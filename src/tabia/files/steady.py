"""Finding an accepted prompt's slots in a captured one, so that a slot hides no edit.

A slot's *form* is what a capture puts there: its value, with a mark for each part that changes by itself.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date, timedelta

from tabia.files.slots import DATE, SLOT, TIME, Span

WORD, TEXT = "${word}", "${text}"
"""The forms of a value that differs from run to run."""

_CALENDAR = {
    "${day}": r"\b(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b",
    "${month}": r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*",
    "${zone}": r"[+-]\d\d:?\d\d",
    "${noon}": r"[AP]M",
    "${number}": r"\d+(?:st|nd|rd|th)?",
}
_MARKS = _CALENDAR | {WORD: r"[\w@.:+/=-]*\w=*"}
_MOMENT = re.compile(rf"{DATE.pattern}|{TIME}|\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b")
_CONTEXTS = (60, 8)
"""Characters of fixed text beside a slot, by which it is found."""


def form_of(value: str) -> str:
    def marked(moment: re.Match[str]) -> str:
        text = moment[0]
        for mark, pattern in _CALENDAR.items():
            text = re.sub(pattern, mark, text)
        return text

    return _MOMENT.sub(marked, value)


def agreed(first: Mapping[str, str], second: Mapping[str, str]) -> dict[str, str]:
    """The forms that hold for two captures of the same code."""
    return {
        name: form
        if (other := second.get(name, form)) == form
        else TEXT
        if re.search(r"\s", form + other)
        else WORD
        for name, form in first.items()
    }


def todays_dates(prompt: str) -> list[str]:
    """Those that are today's in some time zone, or that the prompt calls today's."""
    days = [date.today() + timedelta(days) for days in (-1, 0, 1)]

    def is_today(found: re.Match[str]) -> bool:
        numbers = list(map(int, re.findall(r"\d+", found[0])))
        return bool(re.search(r"(?i)today( is|'s date( is)?)?\W*$", prompt[: found.start()][-30:])) or any(
            sorted(numbers[:3]) == sorted([day.year, day.month, day.day])
            or (f"{day:%b}" in found[0] and sorted(numbers[:2]) == [day.day, day.year])
            for day in days
        )

    return [found[0] for found in DATE.finditer(prompt) if is_today(found)]


def _pattern(form: str) -> str:
    pieces = re.split(r"(\$\{\w+\})", form)
    body = "".join(_MARKS.get(piece) or re.escape(piece) for piece in pieces)
    return rf"(?:(?<!\w)|(?!\w))({body})(?:(?!\w)|(?<!\w))"


def _searches(before: str, after: str, form: str, is_rare: bool) -> Iterator[tuple[str, bool]]:
    """Patterns for a slot, the surest first, and whether each shows that it has kept its form.

    The form is looked for first, so that words put beside it count as an edit and are tested.
    """
    sides = [(re.escape(before[-length:]), re.escape(after[:length])) for length in _CONTEXTS]
    if form != TEXT:
        own = _pattern(form)
        yield from ((left + own + right, True) for left, right in sides)
        for left, right in sides:
            yield from [(left + own, True)] if before.strip() else []
            yield from [(own + right, True)] if after.strip() else []
    anything = "((?s:.*?))" if form == TEXT or "\n" in form else "(.*?)"
    yield from ((left + anything + right, form == TEXT) for left, right in sides)
    if is_rare:
        yield _pattern(form), True


def with_slots(
    prompt: str, template: str, names: Collection[str], forms: Mapping[str, str]
) -> tuple[str, dict[str, str]]:
    """The prompt with those of the template's slots that are found in it, and the form that each has now."""
    text, template = f"\0{prompt}\0", f"\0{template}\0"  # so that a slot at either end has text beside it
    slots = [slot for slot in SLOT.finditer(template) if slot[1] in names]
    ends = [0, *(end for slot in slots for end in slot.span()), len(template)]
    fixed = [template[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]
    places: dict[Span, str] = {}
    now: dict[str, str] = {}
    for slot, before, after in zip(slots, fixed, fixed[1:], strict=False):
        name, form = slot[1], forms.get(slot[1], TEXT)
        is_rare = form not in ("", WORD, TEXT) and not re.search(_pattern(form), "\0".join(fixed))
        fitting = (
            (found, kept)
            for pattern, kept in _searches(before, after, form, is_rare)
            for found in re.finditer(pattern, text)
            if "\0" not in found[1] and not any(a <= found.end(1) and found.start(1) <= b for a, b in places)
        )
        if first := next(fitting, None):
            found, kept = first
            places[found.span(1)] = name
            if name not in now or not kept:
                now[name] = form if kept and name in forms else form_of(found[1])
    for (start, end), name in sorted(places.items(), reverse=True):
        text = f"{text[:start]}${{{name}}}{text[end:]}"
    return text[1:-1], now
