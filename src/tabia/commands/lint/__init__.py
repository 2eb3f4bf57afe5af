"""Faults of the interface between a game and a model, found before any call."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from tabia.commands.lint import prompts
from tabia.commands.lint.fields import Field, FieldReach, fields_of, reach_of
from tabia.commands.lint.findings import Finding, check_waivers, waiver
from tabia.commands.lint.model import Lint
from tabia.commands.lint.outline import outline
from tabia.commands.lint.suite import suite_findings
from tabia.files.arms import Arm, restated
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.gates.can_fail import unfailable
from tabia.results.result import Provenance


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
