"""Lint's result in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tabia.commands.lint.fields import FieldReach
from tabia.commands.lint.findings import Finding
from tabia.commands.lint.model import Lint
from tabia.results.blocks import Block, Bullets, Heading, Paragraph, Table
from tabia.text import counted, excerpt, listed

_MOST_POSITIONS = 5


def outline(lint: Lint) -> list[Block]:
    rows = defaultdict(list)
    for each in lint.fields:
        rows[each.field].append(_cell(each))
    headers = ["In the prompt", *lint.arms]
    table = Table(headers, [[excerpt(field), *cells] for field, cells in rows.items()], names=len(headers))
    return [table, *_groups(lint, lint.findings), *_groups(lint, lint.waived), *_summary(lint)]


def _cell(each: FieldReach) -> str:
    if each.reach == "partly":
        return f"in {each.changed} of {each.tried}"
    return f"only via {each.reach}" if each.reach in ("options", "facts") else each.reach


def _groups(lint: Lint, findings: Sequence[Finding]) -> Iterator[Block]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.arm, finding.code, finding.waived].append(finding)
    for (arm, code, waived), group in groups.items():
        shown = group if code == "hidden-field" else group[:_MOST_POSITIONS]
        more = [f"and {len(group) - len(shown):,} more, which --json lists"] if group != shown else []
        yield Heading(f"{lint.arms[arm] if arm else 'The positions'}: {code}")
        yield Bullets([f"{excerpt(finding.place)}: {finding.message}" for finding in shown] + more)
        yield Paragraph(f"Waived: {excerpt(waived, 400)}" if waived else f"Remedy: {group[0].remedy}")


def _summary(lint: Lint) -> Iterator[Block]:
    count = counted(len(lint.findings), "finding") if lint.findings else "No findings"
    yield Heading(f"{count}; {len(lint.waived):,} waived." if lint.waived else f"{count}.")
    if lint.findings:
        faulty = {name for finding in lint.findings for name in (finding.arm, finding.other_arm)}
        if None not in {finding.arm for finding in lint.findings} and lint.arms.keys() - faulty:
            yield Paragraph(f"Passed: {listed([name for name in lint.arms if name not in faulty])}.", "good")
        yield Paragraph("To accept a finding, give its code and a reason under 'waive' in the arm.", "quiet")
