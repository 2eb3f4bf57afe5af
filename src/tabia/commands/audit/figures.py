"""Figures that a reply cites and its prompt lacks: a model that is not told a number makes one up."""

import re
from collections.abc import Iterator

from tabia.commands.audit.counting import Count, Seen, told
from tabia.commands.audit.model import Fault, Figures
from tabia.commands.audit.words import words
from tabia.errors import TabiaError
from tabia.files.patterns import Pattern, TooSlow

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


class FiguresCheck:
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

    def findings(self) -> Iterator[Fault]:
        if self._invented.total:
            rate = self._invented.out_of(self._replies)
            yield Fault(
                code="invented-figures",
                message=f"A figure that the prompt lacks is cited in {told(rate, 'reply', 'replies')}.",
                remedy="Unless the model worked them out, it needs them and is guessing: put them in the prompt.",
                examples=tuple(self._invented.examples),
            )
