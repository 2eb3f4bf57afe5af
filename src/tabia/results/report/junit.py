"""A report as tests, for JUnit and for pytest: one for the run as a whole, and one for each gate and model."""

from dataclasses import dataclass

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

    @property
    def problem(self) -> str | None:
        """JUnit's word for it."""
        if self.verdict == "pass":
            return None
        return "skipped" if not self.blocking else "error" if self.verdict == "broken" else "failure"


def case_name(gate: str, model: str) -> str:
    return f"{gate} [{model}]"


def cases(report: Report) -> list[JunitCase]:
    whole = JunitCase(
        WHOLE_RUN, "broken" if report.faults else "pass", " ".join(report.faults or report.findings)
    )
    return [
        whole,
        *(JunitCase(case_name(g.name, g.model), g.verdict, g.reason, g.blocking) for g in report.gates),
    ]


def to_junit(report: Report) -> str:
    return TEMPLATES.get_template("junit.xml").render(title=report.title, cases=cases(report))
