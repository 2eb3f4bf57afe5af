"""Faults of the interface between a game and a model, found before any call."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from tabia.checks import diagnose, prompts
from tabia.checks.fields import Field, FieldReach, fields_of, reach_of
from tabia.checks.gates import CANNOT_FAIL, DIFFERENT_LOOKUPS
from tabia.diagnostic import REMEDIES, Diagnostic, sentences
from tabia.errors import TabiaError, suggest
from tabia.files.arms import Arm, restated
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.results.blocks import Block, Bullets, Heading, Paragraph, Table, section
from tabia.results.result import Provenance, Result
from tabia.text import counted, excerpt, listed


@dataclass(frozen=True, kw_only=True)
class Lint(Result):
    kind: str = "lint"
    findings: tuple[Diagnostic, ...] = ()
    arms: dict[str, str]
    """Each arm's file, by the arm's name."""
    fields: tuple[FieldReach, ...]
    waived: tuple[Diagnostic, ...]


_MOST_POSITIONS = 5


def _outline(lint: Lint) -> list[Block]:
    rows = defaultdict(list)
    for each in lint.fields:
        rows[each.field].append(_cell(each))
    headers = ["In the prompt", *lint.arms]
    table = Table(headers, [[excerpt(field), *cells] for field, cells in rows.items()], names=len(headers))
    others = sentences([one for one in lint.diagnostics if not one.remedy], "warning")
    return [
        table,
        *_groups(lint, lint.findings),
        *_groups(lint, lint.waived),
        *section("Warnings", others),
        *_summary(lint),
    ]


def _cell(each: FieldReach) -> str:
    if each.reach == "partly":
        return f"in {each.changed} of {each.tried}"
    return f"only via {each.reach}" if each.reach in ("options", "facts") else each.reach


def _groups(lint: Lint, findings: Sequence[Diagnostic]) -> Iterator[Block]:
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
    reaches, probed = list[FieldReach](), list[Diagnostic]()
    with ExitStack() as commands:
        for arm in eval.arms:
            _check_waivers(arm)
            commands.callback(arm.close)
        for arm in eval.arms:
            in_order = restated(arm, shuffle=False)
            commands.callback(in_order.close)
            arm_reaches, arm_findings = _probe(in_order, positions, fields, arm.file.shuffle is not False)
            reaches += arm_reaches
            probed += arm_findings
        found = diagnose(eval, probed)
    if errors := sentences([one for one in found if not one.remedy], "error"):
        raise TabiaError("\n".join(errors))
    judged = [one for one in found if one.remedy]
    lint = Lint(
        title=eval.name,
        verdict="pass" if all(finding.waived for finding in judged) else "fail",
        provenance=Provenance.of(eval),
        diagnostics=tuple(found),
        arms={arm.name: str(arm) for arm in eval.arms},
        fields=tuple(reaches),
        findings=tuple(finding for finding in judged if not finding.waived),
        waived=tuple(finding for finding in judged if finding.waived),
    )
    return replace(lint, blocks=_outline(lint))


def _check_waivers(arm: Arm) -> None:
    for key, reason in arm.file.waive.items():
        code = key.partition(" ")[0]
        if code not in (*REMEDIES, DIFFERENT_LOOKUPS):
            raise TabiaError(f"{arm}: waive: lint has no finding {code!r}; {suggest(code, REMEDIES)}")
        if code == CANNOT_FAIL:
            raise TabiaError(f"{arm}: waive: a gate that cannot fail is to be changed or removed, not waived")
        if not reason.strip():
            raise TabiaError(f"{arm}: waive: {key!r} has no reason; say why the finding is acceptable")


def _probe(
    arm: Arm, positions: Sequence[Position], fields: Sequence[Field], shuffled: bool
) -> tuple[list[FieldReach], list[Diagnostic]]:
    """What only lint finds, since it has the arm render positions that are not in the suite, and restarts its code."""
    findings = [
        *(prompts.alike_prompts(arm, positions) if shuffled else ()),
        *prompts.unprinted_names(arm, positions),
        *prompts.number_collisions(arm, positions, shuffled),
    ]
    reaches = [reach_of(arm, field) for field in fields]
    # Last, so that a clock in the prompt has had time to move.
    if unstable := prompts.unstable_prompt(arm, positions):
        return [FieldReach(arm.name, field.name, "unknown") for field in fields], [unstable, *findings]
    return reaches, [*prompts.hidden_fields(reaches), *findings]
