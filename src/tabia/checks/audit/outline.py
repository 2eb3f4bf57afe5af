"""An audit for a person to read: its findings, then the figures of each check."""

from collections.abc import Iterable, Iterator

from tabia.checks.audit.model import Audit, Example, Rate, Spread
from tabia.results.blocks import Block, Bullets, Heading, Paragraph, Table
from tabia.text import counted, dollars, excerpt, percent, span

MOST_ROWS = 12
RATE = ("count", "rate", "95% interval")

_VERDICTS = {"present": "present", "missing": "missing", "unknown": "unknown: wrong values match too"}


def outline(audit: Audit) -> Iterator[Block]:
    matches = f" in {counted(audit.matches, 'match', 'matches')}" if audit.matches else ""
    found = counted(len(audit.findings), "finding") if audit.findings else "no finding"
    unknown = (
        f", and {counted(len(audit.unknown), 'check')} that the logs cannot answer" if audit.unknown else ""
    )
    yield Paragraph(f"{counted(audit.decisions, 'decision')}{matches}: {found}{unknown}.", "strong")
    for finding in audit.findings:
        yield Heading(f"{finding.code}: {finding.message}")
        yield Paragraph(finding.remedy)
        yield _examples(finding.examples)
    starred = False
    for key, (title, section) in _SECTIONS.items():
        unsure = [Paragraph(f"Unknown: it {audit.unknown[key]}.", "unsure")] if key in audit.unknown else []
        if blocks := [*unsure, *section(audit)]:
            yield Heading(title)
        for block in blocks:
            starred |= isinstance(block, Table) and any(row[-1].endswith("*") for row in block.rows)
            yield block
    if starred:
        yield Paragraph("")
        yield Paragraph(
            "* Fewer than two named matches, so decisions are taken as independent. The true interval may be wider.",
            "quiet",
        )


def _examples(examples: Iterable[Example]) -> Bullets:
    return Bullets([Paragraph(f"{example.place}: {example.quote}", "quiet") for example in examples])


def _cells(rate: Rate) -> tuple[str, str, str]:
    mark = "*" if rate.unit == "decision" else ""
    return f"{rate.count:,} of {rate.of:,}", percent(rate.rate), f"{span(rate.ci)}{mark}"


def _table(names: tuple[str, ...], rows: list[tuple[str, ...]], most: int = MOST_ROWS) -> Iterator[Block]:
    yield Table((*names, *RATE), rows[:most], names=len(names))
    if len(rows) > most:
        yield Paragraph(f"{len(rows) - most:,} more are in --json.", "quiet")


def _errors(audit: Audit) -> Iterator[Block]:
    if found := audit.errors:
        rows = [(one.player, *_cells(one.errors)) for one in found.players]
        rows += [("all players", *_cells(found.errors))] if len(rows) > 1 else []
        yield Table(("player", *RATE), rows)
        ungraded = f" Decisions with no state or no legal move: {found.ungraded:,}." if found.ungraded else ""
        yield Paragraph(f"A chance is a legal move in a target of {found.probe}.{ungraded}")
        if found.estimates:
            yield Paragraph(found.estimates, "unsure")
        if examples := [example for one in found.players[:MOST_ROWS] for example in one.examples]:
            yield _examples(examples)


def _information(audit: Audit) -> Iterator[Block]:
    if found := audit.information:
        rows = [
            (excerpt(use.field, 60), _VERDICTS[use.verdict], *_cells(use.in_prompt)) for use in found.fields
        ]
        yield Table(("field", "verdict", *RATE), rows, names=2)
        if found.cut_short:
            yield Paragraph("The states have further fields, which were not followed.", "unsure")


def _figures(audit: Audit) -> Iterator[Block]:
    if found := audit.figures:
        yield from _table(
            ("replies that cite",), [("a figure that the prompt lacks", *_cells(found.invented))]
        )
        yield Paragraph(f"Replies that cite any figure: {found.citing:,}.")


def _execution(audit: Audit) -> Iterator[Block]:
    if found := audit.execution:
        rows: list[tuple[str, ...]] = [("any option", "another, or nothing", *_cells(found.differs))]
        for fate in found.by_option:
            became = (
                "with other arguments" if fate.differs and fate.executed == fate.decided else fate.executed
            )
            rows.append((fate.decided, became or "nothing", *_cells(fate.share)))
        yield from _table(("decided", "executed"), rows)


def _repeats(audit: Audit) -> Iterator[Block]:
    if found := audit.repeats:
        yield from _table(("calls that",), [("repeat the one before", *_cells(found.repeated))])
        yield Paragraph(f"The longest run is {counted(found.longest, 'call')}.")


def _first_attempts(audit: Audit) -> Iterator[Block]:
    if players := audit.first_attempts:
        yield from _table(("player",), [(one.player, *_cells(one.refused)) for one in players])
        if examples := [example for one in players[:MOST_ROWS] for example in one.examples]:
            yield _examples(examples)


def _first_option(audit: Audit) -> Iterator[Block]:
    if found := audit.first_option:
        yield from _table(("decisions that",), [("take the first option", *_cells(found.chosen))])
        unlisted = f" Actions that are none of the options: {found.unlisted:,}." if found.unlisted else ""
        yield Paragraph(f"Chance gives {percent(found.chance)}.{unlisted}")


def _actions(audit: Audit) -> Iterator[Block]:
    if audit.actions:
        yield from _table(("action",), [(share.action, *_cells(share.share)) for share in audit.actions])


def _length(audit: Audit) -> Iterator[Block]:
    if audit.decisions_per_match:
        yield Paragraph(_spread(audit.decisions_per_match, money=False))


def _cost(audit: Audit) -> Iterator[Block]:
    if cost := audit.cost:
        yield Paragraph(_spread(cost.per_match, money=True) if cost.per_match else "Unknown by match.")
        covered = f"{cost.priced:,} of {counted(audit.decisions, 'decision')}"
        yield Paragraph(f"{dollars(cost.total_usd)} in all, for the {covered} that have a cost.")


def _spread(spread: Spread, *, money: bool) -> str:
    def shown(value: float) -> str:
        return dollars(value) if money else f"{value:,.1f}".removesuffix(".0")

    if spread.ci is None:
        where = "the one match" if spread.matches == 1 else f"each of {spread.matches:,} matches"
        return f"{shown(spread.mean)} in {where}."
    return (
        f"Mean {shown(spread.mean)} (95% interval {' to '.join(map(shown, spread.ci))}) over "
        f"{spread.matches:,} matches; median {shown(spread.median)}; "
        f"most {shown(spread.most)}, in match {spread.most_in}."
    )


_SECTIONS = {
    "errors": ("Errors out of chances", _errors),
    "information": ("State found in the prompt", _information),
    "figures": ("Figures cited", _figures),
    "execution": ("Decided against executed", _execution),
    "repeats": ("Asked again", _repeats),
    "first_attempts": ("First replies refused", _first_attempts),
    "first_option": ("First option", _first_option),
    "actions": ("Share of each action", _actions),
    "decisions_per_match": ("Decisions per match", _length),
    "cost": ("Cost per match", _cost),
}
