"""Test what language models do in frozen game and agent positions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tabia.commands.ablate import ablate_eval
    from tabia.commands.analyze import analyze_table
    from tabia.commands.audit import audit_logs
    from tabia.commands.extract import extract_positions
    from tabia.commands.hunt import hunt_eval
    from tabia.commands.plan import plan_eval
    from tabia.commands.play import play_matches
    from tabia.commands.run import report_eval, run_eval
    from tabia.commands.verify import verify_matches
    from tabia.errors import TabiaError
    from tabia.files.arms import Arm
    from tabia.files.evals import Eval, load_eval
    from tabia.logs.recorder import Recorder
    from tabia.results.report.rows import Report

__all__ = [
    "Arm",
    "Eval",
    "Recorder",
    "Report",
    "TabiaError",
    "ablate_eval",
    "analyze_table",
    "audit_logs",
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
    "ablate_eval": "commands.ablate",
    "analyze_table": "commands.analyze",
    "audit_logs": "commands.audit",
    "extract_positions": "commands.extract",
    "hunt_eval": "commands.hunt",
    "load_eval": "files.evals",
    "plan_eval": "commands.plan",
    "play_matches": "commands.play",
    "report_eval": "commands.run",
    "run_eval": "commands.run",
    "verify_matches": "commands.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tabia' has no attribute {name!r}")
    return getattr(import_module(f"tabia.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
