"""Test what language models do in frozen game and agent positions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tabia.arena.play import play_matches
    from tabia.arena.verify import verify_matches
    from tabia.checks.audit import audit_logs
    from tabia.errors import TabiaError
    from tabia.explain.ablate import ablate_eval
    from tabia.explain.cover import cover_eval
    from tabia.explain.hunt import hunt_eval
    from tabia.files.arms import Arm
    from tabia.files.evals import Eval, load_eval
    from tabia.logs.recorder import Recorder
    from tabia.results.report.rows import Report
    from tabia.study.accept import accept_eval
    from tabia.study.analyze import analyze_table
    from tabia.study.plan import plan_eval
    from tabia.study.run import report_eval, run_eval
    from tabia.suites.extract import extract_positions

__all__ = [
    "Arm",
    "Eval",
    "Recorder",
    "Report",
    "TabiaError",
    "ablate_eval",
    "accept_eval",
    "analyze_table",
    "audit_logs",
    "cover_eval",
    "extract_positions",
    "hunt_eval",
    "load_eval",
    "plan_eval",
    "play_matches",
    "report_eval",
    "run_eval",
    "verify_matches",
]

# Imported on first use, so that `tabia --help` and pytest's start do not wait for pandas.
_HOMES = {
    "Arm": "files.arms",
    "Eval": "files.evals",
    "Recorder": "logs.recorder",
    "Report": "results.report.rows",
    "TabiaError": "errors",
    "ablate_eval": "explain.ablate",
    "accept_eval": "study.accept",
    "analyze_table": "study.analyze",
    "audit_logs": "checks.audit",
    "cover_eval": "explain.cover",
    "extract_positions": "suites.extract",
    "hunt_eval": "explain.hunt",
    "load_eval": "files.evals",
    "plan_eval": "study.plan",
    "play_matches": "arena.play",
    "report_eval": "study.run",
    "run_eval": "study.run",
    "verify_matches": "arena.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tabia' has no attribute {name!r}")
    return getattr(import_module(f"tabia.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
