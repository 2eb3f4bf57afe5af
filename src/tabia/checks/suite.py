"""Faults of the positions themselves, whatever the arm."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from tabia.actions import matches
from tabia.checks.diagnostic import Finding
from tabia.data import canonical_json
from tabia.files.positions import CONTROL, TARGET, Position
from tabia.text import counted, excerpt


def suite_findings(positions: Sequence[Position]) -> Iterator[Finding]:
    for position in positions:
        yield from _option_names(position)
    yield from _unmatched_watches([p for p in positions if p.options and p.label in (TARGET, CONTROL)])
    yield from _missing_controls(positions)


def _shown(value: object) -> str:
    return excerpt(json.dumps(value, ensure_ascii=False), 100)


def _option_names(position: Position) -> Iterator[Finding]:
    options = position.options or ()
    names = [" ".join((option.name or "").split()).casefold() for option in options]
    if unnamed := [option for option, name in zip(options, names, strict=True) if not name]:
        message = f"no name for {counted(len(unnamed), 'option')}, such as {_shown(unnamed[0].action)}"
        yield Finding("unnamed-option", None, position.id, message)
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            message = f"{count} options are called {_shown(options[names.index(name)].name)}"
            yield Finding("same-name", None, position.id, message)


def _unmatched_watches(positions: Sequence[Position]) -> Iterator[Finding]:
    """One pattern of several may well be illegal in a position, but not in every one."""
    matched: dict[str, bool] = {}
    for position in positions:
        found = {
            canonical_json(pattern): any(
                matches(option.action, [pattern]) for option in position.options or ()
            )
            for pattern in position.watch
        }
        if any(found.values()):
            matched |= {pattern: here or matched.get(pattern, False) for pattern, here in found.items()}
        else:
            message = f"no option matches the watched {' or '.join(map(_shown, position.watch))}"
            yield Finding("unmatched-watch", None, position.id, message)
    for pattern in (pattern for pattern, anywhere in matched.items() if not anywhere):
        message = f"no option of any position matches the watched {_shown(json.loads(pattern))}"
        yield Finding("unmatched-watch", None, "watch", message)


def _missing_controls(positions: Sequence[Position]) -> Iterator[Finding]:
    """Without a control, an arm that never takes the watched action looks perfect."""

    def kinds(position: Position) -> set[str]:
        return {str(pattern.get("type", "the action")) for pattern in position.watch}

    controlled = {kind for p in positions if p.label == CONTROL for kind in kinds(p)}
    alone = Counter(
        " or ".join(sorted(kinds(p))) for p in positions if p.label == TARGET and not kinds(p) & controlled
    )
    for kind, count in alone.items():
        message = f"{kind} is watched in {counted(count, 'target')} and in no control"
        yield Finding("no-controls", None, "positions", message)
