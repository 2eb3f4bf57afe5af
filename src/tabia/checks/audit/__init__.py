"""Faults of a harness that show in its logged decisions, and the errors of its players."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabia.checks.audit.choices import ExecutionCheck, FirstOptionCheck, SharesCheck
from tabia.checks.audit.errors import ErrorsCheck
from tabia.checks.audit.information import FiguresCheck, InformationCheck
from tabia.checks.audit.matches import CostCheck, FirstAttemptsCheck, LengthCheck, RepeatsCheck
from tabia.checks.audit.model import GROUPS, Audit, LogCheck, Seen
from tabia.checks.audit.outline import outline
from tabia.errors import TabiaError, suggest
from tabia.games.solving import Solving, named_engine
from tabia.logs import find_reader, log_paths
from tabia.logs.files import located
from tabia.results.result import Provenance


def audit_logs(
    logs: str | Path | Iterable[str | Path],
    format: str | None = None,
    *,
    player: str | None = None,
    figures: str | None = None,
    probe: str | None = None,
    engine: str | None = None,
    nodes: int | None = None,
) -> Audit:
    """Looks for a harness's faults in its logs, with no model call.

        audit_logs("replay.json", "game-arena").findings

    Args:
        logs: One file or several.
        format: As `--from` names it.
        player: Keep only this player's decisions.
        figures: A regular expression for the figures that a reply should not invent.
        probe: The game's probe, or `blunder`, by which to count each player's errors.
        engine: The command of a UCI engine, which counts the blunders in chess.
        nodes: How far it searches each move.
    """
    with closing(Solving(named_engine(engine, nodes))) as solving:
        errors = ErrorsCheck(probe, solving) if probe or engine else None
        return _audit(log_paths(logs), format, player, FiguresCheck(figures), errors)


def _audit(
    paths: list[Path],
    format: str | None,
    player: str | None,
    figures: FiguresCheck,
    errors: ErrorsCheck | None,
) -> Audit:
    read, repeats, first_option = find_reader(format), RepeatsCheck(), FirstOptionCheck()
    checks: dict[str, LogCheck] = {
        "information": InformationCheck(),
        "figures": figures,
        "execution": ExecutionCheck(),
        "repeats": repeats,
        "first_attempts": FirstAttemptsCheck(),
        "first_option": first_option,
        "actions": SharesCheck(),
        "decisions_per_match": LengthCheck(),
        "cost": CostCheck(),
        **({"errors": errors} if errors else {}),
    }
    groups: dict[tuple[int, str | None], int] = {}
    decisions, others = 0, set()
    for number, path in enumerate(paths):
        for decision in read(path):
            if player is not None and decision.player != player:
                others.add(decision.player)
                continue
            decisions += 1
            # Two logs may each have a match of one name.
            match = number, decision.match
            group = None if decision.match is None else groups.setdefault(match, len(groups) % GROUPS)
            seen = Seen(decision, match, group)
            with located(decision.place):
                for check in checks.values():
                    # One decision that is stuck on its first option is not many picks of it.
                    if not (check is first_option and repeats.is_repeat(seen)):
                        check.add(seen)
    if others and not decisions:
        raise TabiaError(
            f"the logs have no player {player!r}; {suggest(str(player), sorted(filter(None, others)))}"
        )
    if not decisions:
        raise TabiaError("the logs hold no decision")
    results: dict[str, Any] = {name: check.result() for name, check in checks.items()}
    audit = Audit(
        title=f"{format} logs",
        provenance=Provenance.now(),
        decisions=decisions,
        matches=len(groups) or None,
        findings=tuple(finding for check in checks.values() for finding in check.findings()),
        unknown={name: f"needs {checks[name].needs}" for name in checks if results[name] is None},
        **results,
    )
    return replace(audit, blocks=list(outline(audit)))
