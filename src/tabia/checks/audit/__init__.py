"""Faults of a harness that show in its logged decisions, and the errors of its players."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from tabia.checks.audit.choices import (
    Execution,
    ExecutionCheck,
    FirstOption,
    FirstOptionCheck,
    Share,
    SharesCheck,
)
from tabia.checks.audit.information import Figures, FiguresCheck, Information, InformationCheck
from tabia.checks.audit.matches import Cost, CostCheck, LengthCheck, Repeats, RepeatsCheck, Spread
from tabia.checks.audit.model import GROUPS, Fault, LogCheck, MatchKey, Seen, quotes
from tabia.checks.audit.players import Errors, ErrorsCheck, FirstAttempts, FirstAttemptsCheck
from tabia.errors import TabiaError, suggest
from tabia.games.solving import Solving, named_engine
from tabia.logs import find_reader, log_paths
from tabia.logs.files import located
from tabia.results.blocks import Block, Heading, Paragraph, Table
from tabia.results.result import Provenance, Result
from tabia.text import counted


@dataclass(frozen=True, kw_only=True)
class Audit(Result):
    format: int = 1
    kind: str = "audit"
    decisions: int
    matches: int | None
    findings: tuple[Fault, ...] = ()
    unknown: dict[str, str]
    """For each key below that is None, what the logs would need."""
    information: Information | None
    figures: Figures | None
    execution: Execution | None
    repeats: Repeats | None
    first_option: FirstOption | None
    actions: tuple[Share, ...] | None
    decisions_per_match: Spread | None
    cost: Cost | None
    first_attempts: tuple[FirstAttempts, ...] = ()
    """By player. Empty unless the log keeps each turn's replies together."""
    errors: Errors | None = None
    """With a probe or an engine."""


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
        repeats = RepeatsCheck()
        checks: dict[str, LogCheck[Any]] = {
            **({"errors": ErrorsCheck(probe, solving)} if probe or engine else {}),
            "information": InformationCheck(),
            "figures": FiguresCheck(figures),
            "execution": ExecutionCheck(),
            "repeats": repeats,
            "first_attempts": FirstAttemptsCheck(),
            "first_option": FirstOptionCheck(repeats),
            "actions": SharesCheck(),
            "decisions_per_match": LengthCheck(),
            "cost": CostCheck(),
        }
        decisions, matches = _go_through(log_paths(logs), format, player, checks)
    results: dict[str, Any] = {name: check.result() for name, check in checks.items()}
    faults = (checks[name].findings(found) for name, found in results.items() if found)
    audit = Audit(
        title=f"{format} logs" if format else "logs",
        provenance=Provenance.now(),
        decisions=decisions,
        matches=matches or None,
        findings=tuple(chain.from_iterable(faults)),
        unknown={name: f"needs {checks[name].needs}" for name in checks if results[name] is None},
        **results,
    )
    return replace(audit, blocks=[*_findings(audit), *_figures(audit, checks)])


def _go_through(
    paths: list[Path], format: str | None, player: str | None, checks: Mapping[str, LogCheck[Any]]
) -> tuple[int, int]:
    """Shows each decision to each check, in their order. Gives the number of decisions and of matches."""
    read = find_reader(format)
    groups: dict[MatchKey, int] = {}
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
                    check.add(seen)
    if others and not decisions:
        raise TabiaError(
            f"the logs have no player {player!r}; {suggest(str(player), sorted(filter(None, others)))}"
        )
    if not decisions:
        raise TabiaError("the logs hold no decision")
    return decisions, len(groups)


def _findings(audit: Audit) -> Iterator[Block]:
    matches = f" in {counted(audit.matches, 'match', 'matches')}" if audit.matches else ""
    found = counted(len(audit.findings), "finding") if audit.findings else "no finding"
    if audit.unknown:
        found += f", and {counted(len(audit.unknown), 'check')} that the logs cannot answer"
    yield Paragraph(f"{counted(audit.decisions, 'decision')}{matches}: {found}.", "strong")
    for finding in audit.findings:
        yield Heading(f"{finding.code}: {finding.message}")
        yield Paragraph(finding.remedy)
        yield quotes(finding.examples)


def _figures(audit: Audit, checks: Mapping[str, LogCheck[Any]]) -> list[Block]:
    blocks: list[Block] = []
    for name, check in checks.items():
        if name in audit.unknown:
            blocks += [Heading(check.title), Paragraph(f"Unknown: it {audit.unknown[name]}.", "unsure")]
        elif found := getattr(audit, name):
            blocks += [Heading(check.title), *check.blocks(found)]
    if any(row[-1].endswith("*") for block in blocks if isinstance(block, Table) for row in block.rows):
        note = "* Fewer than two named matches, so decisions are taken as independent. The true interval may be wider."
        blocks += [Paragraph(""), Paragraph(note, "quiet")]
    return blocks
