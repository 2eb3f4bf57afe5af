"""Every check of an eval, of its samples and of a log. None calls a model."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from tabia.checks import gates, prompts, settings, suite
from tabia.diagnostic import Diagnostic
from tabia.files.evals import Eval

RULES: tuple[Callable[[Eval], Iterable[Diagnostic]], ...] = (
    suite.option_names,
    suite.unmatched_watches,
    suite.missing_controls,
    prompts.same_requests,
    gates.unable_to_fail,
    gates.blind_to_decisions,
    settings.accepted_edited,
    suite.twins,
    suite.selection,
    prompts.same_prompts,
    prompts.out_of_reach,
    settings.tools_differ,
    settings.inexpressible,
    settings.tools_not_sent,
    settings.idle_settings,
    settings.idle_edits,
    settings.first_call_only,
    settings.recorded_out_of_reach,
    settings.lookups_are_counted,
    suite.estimated_losses,
    prompts.printed_losses,
    settings.stopping,
)
"""All that need no sample. `lint`, `plan` and `run` go through the same ones."""


def diagnose(eval: Eval, more: Iterable[Diagnostic] = ()) -> list[Diagnostic]:
    """What the rules find, and `more`, each with its waiver. Call it while the arms' commands run."""
    files = {arm.name: str(arm) for arm in eval.arms}
    found = [*(one for rule in RULES for one in rule(eval)), *more]
    return [replace(one, waived=_waiver(one, eval), file=files.get(one.arm or "")) for one in found]


def _waiver(one: Diagnostic, eval: Eval) -> str | None:
    """The reason under `CODE` or `CODE PLACE` in an arm that it concerns. No arm waives a gate."""
    concerned = (arm for arm in eval.arms if one.arm is None or arm.name in (one.arm, one.other_arm))
    reasons = (arm.waiver(one.code, one.place) for arm in concerned if one.code != gates.CANNOT_FAIL)
    return next(filter(None, reasons), None)
