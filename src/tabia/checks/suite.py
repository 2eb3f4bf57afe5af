"""Faults of the positions themselves, whatever the arm."""

import json
from collections import Counter
from collections.abc import Iterator

from tabia.actions import matches
from tabia.data import canonical_json
from tabia.diagnostic import Diagnostic, warning
from tabia.files.evals import Eval
from tabia.files.positions import CONTROL, TARGET, Position
from tabia.games.solving import estimate_note
from tabia.text import counted, listed, quoted


def _shown(value: object) -> str:
    return quoted(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), 100)


def option_names(eval: Eval) -> Iterator[Diagnostic]:
    for position in eval.suite.positions:
        options = position.options or ()
        names = [" ".join((option.name or "").split()).casefold() for option in options]
        if unnamed := [option for option, name in zip(options, names, strict=True) if not name]:
            message = f"no name for {counted(len(unnamed), 'option')}, such as {_shown(unnamed[0].action)}"
            yield Diagnostic("unnamed-option", None, position.id, message)
        for name, count in Counter(filter(None, names)).items():
            if count > 1:
                message = f"{count} options are called {_shown(options[names.index(name)].name)}"
                yield Diagnostic("same-name", None, position.id, message)


def unmatched_watches(eval: Eval) -> Iterator[Diagnostic]:
    """One pattern of several may well be illegal in a position, but not in every one."""
    matched: dict[str, bool] = {}
    for position in (one for one in eval.suite.positions if one.options and one.watch):
        graded = position.label in (TARGET, CONTROL)
        found = {
            canonical_json(pattern): any(
                matches(option.action, [pattern]) for option in position.options or ()
            )
            for pattern in position.watch
        }
        if not any(found.values()):
            message = f"no option matches the watched {' or '.join(map(_shown, position.watch))}"
            yield Diagnostic(
                "unmatched-watch" if graded else "idle-watch", None, position.id, message, "warning"
            )
        elif graded:
            matched |= {pattern: here or matched.get(pattern, False) for pattern, here in found.items()}
    for pattern in (pattern for pattern, anywhere in matched.items() if not anywhere):
        message = f"no option of any position matches the watched {_shown(json.loads(pattern))}"
        yield Diagnostic("unmatched-watch", None, "watch", message, "warning")


def missing_controls(eval: Eval) -> Iterator[Diagnostic]:
    """Without a control, an arm that never takes the watched action looks perfect."""

    def kinds(position: Position) -> set[str]:
        return {str(pattern.get("type", "the action")) for pattern in position.watch}

    positions = eval.suite.positions
    controlled = {kind for p in positions if p.label == CONTROL for kind in kinds(p)}
    alone = Counter(
        " or ".join(sorted(kinds(p))) for p in positions if p.label == TARGET and not kinds(p) & controlled
    )
    for kind, count in alone.items():
        message = f"{kind} is watched in {counted(count, 'target')} and in no control"
        yield Diagnostic("no-controls", None, "positions", message)


def twins(eval: Eval) -> Iterator[Diagnostic]:
    if found := eval.suite.twins:
        pairs = listed([f"{twin} = {kept}" for twin, kept in found])
        yield warning(
            "twins", f"Twins count once, which leaves out {counted(len(found), 'position')}: {pairs}."
        )


def selection(eval: Eval) -> Iterator[Diagnostic]:
    for chosen in dict.fromkeys(eval.suite.selected_against):
        if chosen.arm in [arm.name for arm in eval.arms]:
            yield warning(
                "selected-against",
                f"These positions were selected against {chosen.model} under {chosen.arm}, for its errors there. "
                "Its rates are higher than on positions in general, and any comparison is tilted against "
                f"{chosen.arm}.",
            )


def estimated_losses(eval: Eval) -> Iterator[Diagnostic]:
    if note := estimate_note(position.solution for position in eval.suite.positions):
        yield warning("estimated-losses", note)
