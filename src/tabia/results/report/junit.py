"""A report as tests, for JUnit and for pytest: one for the run as a whole, and one for each gate and model."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabia.gates.same import ChangedRow
from tabia.gates.verdict import Verdict
from tabia.results.blocks import TEMPLATES
from tabia.results.report.rows import Report

WHOLE_RUN = "the run is complete"


@dataclass(frozen=True)
class JunitCase:
    name: str
    verdict: Verdict
    reason: str
    blocking: bool = True
    changed: Sequence[ChangedRow] = ()

    @property
    def problem(self) -> str | None:
        """JUnit's word for it."""
        if self.verdict == "pass":
            return None
        return "skipped" if not self.blocking else "error" if self.verdict == "broken" else "failure"


def case_name(gate: str, model: str) -> str:
    return f"{gate} [{model}]"


def cases(report: Report) -> list[JunitCase]:
    verdict: Verdict = "broken" if report.faults else "pass"
    found = [JunitCase(WHOLE_RUN, verdict, " ".join(report.faults or report.findings))]
    for gate in report.gates:
        changed = [row for row in report.changed if (row.gate, row.model) == (gate.name, gate.model)]
        found.append(
            JunitCase(case_name(gate.name, gate.model), gate.verdict, gate.reason, gate.blocking, changed)
        )
    return found


def to_junit(report: Report) -> str:
    return TEMPLATES.get_template("junit.xml").render(title=report.heading, cases=cases(report))
