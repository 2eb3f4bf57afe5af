"""What lint reports. The fields are the keys of its JSON."""

from dataclasses import dataclass

from tabia.commands.lint.fields import FieldReach
from tabia.commands.lint.findings import Finding
from tabia.results.result import Result


@dataclass(frozen=True, kw_only=True)
class Lint(Result):
    kind: str = "lint"
    findings: tuple[Finding, ...] = ()
    arms: dict[str, str]
    """Each arm's file, by the arm's name."""
    fields: tuple[FieldReach, ...]
    waived: tuple[Finding, ...]
