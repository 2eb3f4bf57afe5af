"""What the prompt told the model: which fields of the state reach it, and which cited figures it lacks."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from tabia.checks.audit.model import Count, Fault, LogCheck, Rate, Seen, rate_table
from tabia.data import Strict
from tabia.errors import TabiaError
from tabia.files.limits import Pattern, TooSlow
from tabia.results.blocks import Block, Paragraph
from tabia.text import excerpt

# Chinese and Japanese put no space between words, so there each character is one.
_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)?|[\u3040-\u9fff]|[^\W0-9_\u3040-\u9fff]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words(text: str) -> list[str]:
    """`toCall: $20.50` is `to`, `call`, `20.5`."""
    found = _WORD.findall(_CAMEL.sub(" ", text).casefold())
    return [word.rstrip("0").rstrip(".") if "." in word else word for word in found]


MOST_FIELDS = 200
MISSING = 0.05
"""A field that is absent from this share of prompts is reported as missing."""
COINCIDENCE = 0.5
"""If other decisions' values are found this often, finding a field's own value shows nothing."""

_VERDICTS = {"present": "present", "missing": "missing", "unknown": "unknown: wrong values match too"}

Value = str | int | float | bool


def leaves(value: object, path: str = "") -> Iterator[tuple[str, Value]]:
    """Each value with its field. A prompt may well pass over zero, false and empty, so those are left out."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, f"{path}.{'*' if key.isdigit() else key}".lstrip("."))
    elif isinstance(value, list):
        for inner in value:
            yield from leaves(inner, f"{path}[]")
    elif isinstance(value, str | int | float) and value:
        yield path, value


class FieldUse(Strict):
    field: str
    """Such as `creatures[].power`."""
    in_prompt: Rate
    """Of the decisions in which the state has a value for it."""
    by_chance: float | None
    """How often the prompt also holds the value that the field had in another decision."""
    verdict: Literal["present", "missing", "unknown"]


class Information(Strict):
    fields: tuple[FieldUse, ...]
    cut_short: bool
    """Whether the states have more fields than are followed."""


@dataclass
class _Field:
    name: list[str]
    """The words of its last key."""
    available: Count = field(default_factory=Count)
    present: Count = field(default_factory=Count)
    labelled: int = 0
    decoys: int = 0
    decoys_found: int = 0
    last: Counter[str] | None = None

    def look(self, values: list[Value], prompt: Counter[str], running: str) -> bool | None:
        """Whether a prompt's words hold these values; None if they have no word to look for."""
        if all(value is True for value in values):
            # True has no wording of its own: `is_attacking` shows as "attacks" or "attackers".
            stems = [word[:5] for word in self.name if len(word) > 3] or self.name
            return any(f" {stem}" in running for stem in stems) if stems else None
        spelt = [words(str(value)) for value in values if value is not True]
        # A number that the state has twice must come twice; a name may be said once for all.
        wanted = Counter(word for value in spelt for word in value)
        wanted = Counter({word: n if word[0].isdigit() else 1 for word, n in wanted.items()})
        if not wanted:
            return None
        self.labelled += f" {' '.join(self.name + next(filter(None, spelt)))} " in running
        if self.last and not self.last <= wanted:
            self.decoys += 1
            self.decoys_found += self.last <= prompt
        self.last = wanted
        return wanted <= prompt

    def use(self, path: str) -> FieldUse:
        rate = self.present.out_of(self.available)
        chance = self.decoys_found / self.decoys if self.decoys else None
        telling = (chance or 0) < COINCIDENCE or self.labelled > rate.of / 2
        verdict = "present" if telling else "unknown"
        if rate.of - rate.count >= MISSING * rate.of:
            verdict = "missing"
        return FieldUse(field=path, in_prompt=rate, by_chance=chance, verdict=verdict)


class InformationCheck(LogCheck[Information]):
    title = "State found in the prompt"
    needs = "decisions with both `state` and `messages`"

    def __init__(self) -> None:
        self._fields: dict[str, _Field] = {}
        self._cut_short = False

    def add(self, seen: Seen) -> None:
        if not (seen.decision.state and seen.prompt):
            return
        said = words(seen.prompt)
        # "1,200" may be one number or two.
        joined = words(
            " ".join(re.findall(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?:\.\d+)?", seen.prompt)).replace(",", "")
        )
        prompt, running = Counter(said + joined), f" {' '.join(said)} "
        by_field = defaultdict(list)
        for path, value in leaves(seen.decision.state):
            by_field[path].append(value)
        for path, values in by_field.items():
            if path not in self._fields and len(self._fields) == MOST_FIELDS:
                self._cut_short = True
                continue
            if path not in self._fields:
                self._fields[path] = _Field(words(path.rpartition(".")[2]))
            tallies = self._fields[path]
            if (found := tallies.look(values, prompt, running)) is None:
                continue
            tallies.available.add(seen)
            if found:
                tallies.present.add(seen)
            else:
                shown = json.dumps(values if "[]" in path or "*" in path else values[0], ensure_ascii=False)
                tallies.available.quote(
                    seen, f"{path} is {shown[:60]}; the prompt ends: {seen.prompt[-140:]}"
                )

    def result(self) -> Information | None:
        fields = tuple(each.use(path) for path, each in self._fields.items() if each.available.total)
        return Information(fields=fields, cut_short=self._cut_short) if fields else None

    def findings(self, found: Information) -> Iterator[Fault]:
        for use in found.fields:
            if use.verdict == "missing":
                yield Fault(
                    code="missing-information",
                    message=f"state.{use.field} is found in {use.in_prompt.told('prompt')}.",
                    remedy="If the prompt does not say it in other words, and it bears on the choice, add it.",
                    examples=tuple(self._fields[use.field].available.examples[:1]),
                )

    def blocks(self, found: Information) -> Iterator[Block]:
        rows = [(excerpt(use.field, 60), _VERDICTS[use.verdict], use.in_prompt) for use in found.fields]
        yield from rate_table(["field", "verdict"], rows, most=MOST_FIELDS)
        if found.cut_short:
            yield Paragraph("The states have further fields, which were not followed.", "unsure")


STAT_LINE = r"(?<![\w/.])[+-]?\d{1,3}/[+-]?\d{1,3}(?![\w/])"
AMOUNT = r"[$€£]\d+(?:,\d{3})*(?:\.\d+)?"
FIGURES = f"{STAT_LINE}|{AMOUNT}"


def invented_figures(reply: str, prompt: str, pattern: Pattern) -> list[re.Match[str]]:
    """Where the reply cites a figure that the prompt lacks. A single number is compared by value."""
    cited = [figure for figure in pattern.matches(reply) if figure[0]]
    if not cited:
        return []
    given = {figure[0] for figure in pattern.matches(prompt)}
    numbers = {*words(prompt), *words(prompt.replace(",", ""))}

    def is_given(figure: str) -> bool:
        parts = words(figure.replace(",", ""))
        return figure in given or (len(parts) == 1 and parts[0] in numbers)

    return [figure for figure in cited if not is_given(figure[0])]


class Figures(Strict):
    pattern: str
    citing: int
    """Replies that cite any figure."""
    invented: Rate


class FiguresCheck(LogCheck[Figures]):
    title = "Figures cited"
    needs = "decisions with both `messages` and `reply`"

    def __init__(self, pattern: str | None) -> None:
        try:
            self._pattern = Pattern(pattern or FIGURES)
        except (re.error, OverflowError) as error:
            raise TabiaError(f"--figures is not a regular expression: {error}") from None
        self._replies, self._invented, self._citing = Count(), Count(), 0

    def add(self, seen: Seen) -> None:
        if not (reply := seen.decision.reply) or not seen.prompt:
            return
        self._replies.add(seen)
        try:
            self._citing += self._pattern.is_in(reply)
            invented = invented_figures(reply, seen.prompt, self._pattern)
        except TooSlow as error:
            raise ValueError(f"--figures: {error}") from None
        if invented:
            first = invented[0]
            self._invented.add(seen)
            self._invented.quote(
                seen, f"{first[0]} in: {reply[max(0, first.start() - 80) : first.end() + 80]}"
            )

    def result(self) -> Figures | None:
        if not self._replies.total:
            return None
        invented = self._invented.out_of(self._replies)
        return Figures(pattern=self._pattern.source, citing=self._citing, invented=invented)

    def findings(self, found: Figures) -> Iterator[Fault]:
        if found.invented.count:
            yield Fault(
                code="invented-figures",
                message=f"A figure that the prompt lacks is cited in {found.invented.told('reply', 'replies')}.",
                remedy="Unless the model worked them out, it needs them and is guessing: put them in the prompt.",
                examples=tuple(self._invented.examples),
            )

    def blocks(self, found: Figures) -> Iterator[Block]:
        yield from rate_table(["replies that cite"], [("a figure that the prompt lacks", found.invented)])
        yield Paragraph(f"Replies that cite any figure: {found.citing:,}.")
