"""How a branch changed the test itself: its positions, their grading, its gates and its settings."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.documents import Document, read_document
from tabia.files.eval_file import EvalFile, Gate
from tabia.files.evals import Eval
from tabia.files.git import Revision, pull_request_base, revision_of
from tabia.files.positions import Position, load_suite
from tabia.text import counted, excerpt, listed

MOST_NAMED = 4

_TOLD_OTHERWISE = {"format", "description", "positions", "gates", "measures"}
_NO_PART_OF_THE_TEST = {"budget_usd", "concurrency", "headline", "compare"}


@dataclass(frozen=True)
class Alterations:
    since: str
    """The revision that the branch started from, by name."""
    changes: tuple[str, ...]
    unknown: bool = False
    """If so, `changes` says why."""

    def __str__(self) -> str:
        if self.unknown:
            return f"Whether the test itself has changed is not known: {self.changes[0]}."
        return f"Since {self.since}, the test itself has changed: {'; '.join(self.changes)}."


def alterations(eval: Eval) -> Alterations | None:
    """None if there are none, or if there is neither a pull request nor a git baseline to compare with."""
    if eval.document is None:
        return None
    path, file = eval.home / Path(eval.document.name).name, eval.document.model(EvalFile)
    bases = [pull_request_base(), *(arm.git for arm in file.arms)]
    problems = []
    for name in dict.fromkeys(filter(None, bases)):
        try:
            revision = revision_of(name, path)
            changes = tuple(_changes(eval, file, path, revision))
            return Alterations(name, changes) if changes else None
        except TabiaError as error:
            problems.append(Alterations(name, (excerpt(str(error)),), unknown=True))
    return problems[0] if problems else None


def _content(read: Callable[[Path], Document], path: Path) -> bytes | None:
    try:
        return read(path).content.replace(b"\r\n", b"\n")
    except TabiaError:
        return None


def _changes(eval: Eval, new: EvalFile, path: Path, revision: Revision) -> Iterator[str]:
    def edited(name: str) -> bool:
        return _content(revision.read, eval.home / name) != _content(read_document, eval.home / name)

    if _content(revision.read, path) is None:
        yield f"{path.name} is new"
        return
    old = revision.read(path).model(EvalFile)
    if old.positions != new.positions or any(map(edited, new.positions)):
        before = load_suite([eval.home / name for name in old.positions], revision.read)
        yield from _of_positions(before.positions, eval.suite.positions)
    yield from _of_entries("gate", *(_by_title(one.gates) for one in (old, new)))
    yield from _of_entries("measure", *(one.model_dump(by_alias=True)["measures"] for one in (old, new)))
    if tables := [one.checked for one in new.measures.values() if one.checked and edited(one.checked)]:
        yield f"the answers in {listed(tables)} changed"
    # Beside an accepted agent, the model and its settings are the candidate's, and so what is tested.
    tested = {"models", "sampling"} if old.accepted and new.accepted else set()
    settings = [one.model_dump(exclude=_TOLD_OTHERWISE | _NO_PART_OF_THE_TEST | tested) for one in (old, new)]
    if keys := [key for key in settings[0] if settings[0][key] != settings[1][key]]:
        yield f"{listed(keys)} changed in {path.name}"
    for gate in {(gate.baseline, gate.arm): gate for gate in eval.gates if gate.baseline}.values():
        baseline, arm = eval.arm(gate.baseline or ""), eval.arm(gate.arm)
        if waived := [code for code in arm.file.waive if code not in baseline.file.waive]:
            yield f"{arm.name} waives {listed(waived)}"


def _of_positions(before: Sequence[Position], after: Sequence[Position]) -> Iterator[str]:
    old, new = ({position.id: position for position in side} for side in (before, after))
    kinds = {
        "removed": [name for name in old if name not in new],
        "graded otherwise": [
            name for name in old if name in new and _grading(old[name]) != _grading(new[name])
        ],
        "edited": [name for name in old if name in new and old[name].identity != new[name].identity],
        "added": [name for name in new if name not in old],
    }
    for kind, names in kinds.items():
        if names:
            yield f"{counted(len(names), 'position')} {kind} ({listed(names, MOST_NAMED)})"


def _grading(position: Position) -> tuple[object, ...]:
    return (
        position.label,
        position.watch,
        position.hidden,
        position.tags,
        position.results,
        position.source,
        position.never,
        position.must,
        position.settings,
    )


def _by_title(gates: Sequence[Gate]) -> dict[str, Data]:
    named: dict[str, Data] = {}
    for gate in gates:
        namesakes = sum(other["title"] == gate.title for other in named.values())
        name = f"{gate.title} ({namesakes + 1})" if namesakes else gate.title
        named[name] = gate.model_dump() | {"title": gate.title}
    return named


def _of_entries(noun: str, old: Mapping[str, Data], new: Mapping[str, Data]) -> Iterator[str]:
    for name in {**old, **new}:
        if name not in old or name not in new:
            yield f"the {noun} {name!r} was {'added' if name in new else 'removed'}"
        elif keys := [key for key in old[name] if old[name][key] != new[name][key]]:
            edits = (f"{key} {_spelt(old[name][key])} → {_spelt(new[name][key])}" for key in keys)
            yield f"the {noun} {name!r} has {listed(list(edits))}"


def _spelt(value: object) -> str:
    return excerpt(json.dumps(value, ensure_ascii=False), 60)
