"""Faults of the interface between a game and a model, found before any call."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from tabia.checks import prompts
from tabia.checks.diagnostic import Finding, check_waivers, waiver
from tabia.checks.fields import Field, FieldReach, fields_of, reach_of
from tabia.checks.gates import unfailable
from tabia.checks.suite import suite_findings
from tabia.files.arms import Arm, restated
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.results.blocks import Block, Bullets, Heading, Paragraph, Table
from tabia.results.result import Provenance, Result
from tabia.text import counted, excerpt, listed


@dataclass(frozen=True, kw_only=True)
class Lint(Result):
    kind: str = "lint"
    findings: tuple[Finding, ...] = ()
    arms: dict[str, str]
    """Each arm's file, by the arm's name."""
    fields: tuple[FieldReach, ...]
    waived: tuple[Finding, ...]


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


def lint_eval(eval: Eval) -> Lint:
    """Renders prompts, and so runs an arm's render command, but calls no model."""
    positions = eval.suite.positions
    fields = fields_of(positions)
    reaches: list[FieldReach] = []
    with ExitStack() as commands:
        for arm in eval.arms:
            check_waivers(arm)
            commands.callback(arm.close)
        found = [*suite_findings(positions), *prompts.same_requests(eval.arms, positions)]
        found += [
            Finding("cannot-fail", None, one.place, f"{one.gate.title}: {one.problem}")
            for one in unfailable(eval)
        ]
        for arm in eval.arms:
            in_order = restated(arm, shuffle=False)
            commands.callback(in_order.close)
            arm_reaches, arm_findings = _lint_arm(in_order, positions, fields, arm.file.shuffle is not False)
            reaches += arm_reaches
            found += arm_findings
    files = {arm.name: str(arm) for arm in eval.arms}
    judged = [replace(one, waived=waiver(one, eval.arms), file=files.get(one.arm or "")) for one in found]
    lint = Lint(
        title=eval.name,
        verdict="pass" if all(finding.waived for finding in judged) else "fail",
        provenance=Provenance.of(eval),
        arms=files,
        fields=tuple(reaches),
        findings=tuple(finding for finding in judged if not finding.waived),
        waived=tuple(finding for finding in judged if finding.waived),
    )
    return replace(lint, blocks=outline(lint))


def _lint_arm(
    arm: Arm, positions: Sequence[Position], fields: Sequence[Field], shuffled: bool
) -> tuple[list[FieldReach], list[Finding]]:
    findings = [
        *prompts.same_prompts(arm, positions),
        *prompts.unprinted_names(arm, positions),
        *prompts.number_collisions(arm, positions, shuffled),
        *prompts.out_of_reach(arm, positions),
    ]
    reaches = [reach_of(arm, field) for field in fields]
    # Last, so that a clock in the prompt has had time to move.
    if unstable := prompts.unstable_prompt(arm, positions):
        return [FieldReach(arm.name, field.name, "unknown") for field in fields], [unstable, *findings]
    return reaches, [*prompts.hidden_fields(reaches), *findings]
