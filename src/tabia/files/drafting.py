"""A draft of the `renamed` that leads from one arm's tools to another's."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, NamedTuple, TypeVar

import yaml

from tabia.data import Data
from tabia.files.arms import Arm
from tabia.files.contract import Contract, Term
from tabia.files.positions import Position
from tabia.files.renaming import Place, key_of, place_of, schemas_in

ALIKE, SURE = 0.5, 0.9
"""The share that two names or descriptions have in common, if one is to be taken for the other."""

T = TypeVar("T")


@dataclass(frozen=True)
class Guess:
    key: str
    entry: Any
    likeness: float

    def __str__(self) -> str:
        key, entry = (_inline(part) for part in (self.key, self.entry))
        return f"  {key}: {entry}{'  # unsure' if self.likeness < SURE else ''}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_inline(key)}: {_inline(inner)}' for key, inner in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    is_plain = re.fullmatch(r"[\w.-]+", str(value)) and yaml.safe_load(str(value)) == value
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


class _Job(NamedTuple):
    """A tool, or one of the things that it does by the value of an argument."""

    tool: str
    term: Term
    fixed: Data

    @property
    def names(self) -> list[str]:
        return [name for value in self.fixed.values() for name in (value, f"{value} {self.tool}")] or [
            self.tool
        ]


def words_of(name: object) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", str(name))]


def _alike(first: Sequence[object], second: Sequence[object]) -> float:
    return SequenceMatcher(None, first, second).ratio() if first and second else 0


def _alike_names(first: object, second: object) -> float:
    one, other = words_of(first), words_of(second)
    return max(_alike(sorted(one), sorted(other)), 0.85 * _alike("".join(one), "".join(other)))


def _paired(
    gone: Sequence[T], come: Sequence[T], likeness: Callable[[T, T], float]
) -> list[tuple[T, T, float]]:
    """The most alike first. If just one went and one came, they are a pair however unlike."""
    scored = [(likeness(old, new), i, j) for i, old in enumerate(gone) for j, new in enumerate(come)]
    pairs: dict[int, tuple[int, float]] = {}
    for score, i, j in sorted(scored, key=lambda one: -one[0]):
        if (
            (score >= ALIKE or len(scored) == 1)
            and i not in pairs
            and all(j != one for one, _ in pairs.values())
        ):
            pairs[i] = j, score
    return [(gone[i], come[j], score) for i, (j, score) in sorted(pairs.items())]


def _jobs(contract: Contract, others: Contract) -> Iterator[_Job]:
    """Of the tools that `others` lacks. A required choice that none of those has may tell their jobs apart."""
    left = {name for tool, term in others.items() if tool not in contract for name in term.properties}
    for tool, term in contract.items():
        if tool not in others:
            required = (term.parameters or {}).get("required", ())
            choices = (
                (key, one.get("enum", ())) for key, one in term.properties.items() if isinstance(one, dict)
            )
            key, values = next(
                (one for one in choices if one[0] in required and one[0] not in left and one[1][1:]), ("", ())
            )
            yield from [_Job(tool, term, {key: value}) for value in values] or [_Job(tool, term, {})]


def _alike_jobs(old: _Job, new: _Job) -> float:
    by_name = max(_alike_names(one, other) for one in old.names for other in new.names)
    if old.fixed or new.fixed:
        return by_name
    by_words = _alike(*((job.term.description or "").split() for job in (old, new)))
    return max(by_name, by_words, 0.85 * _alike(list(old.term.properties), list(new.term.properties)))


def _of_arguments(old: _Job, new: _Job) -> Iterator[Guess]:
    before, after = (
        {
            place[1:]: schema
            for place, schema in schemas_in({job.tool: job.term})
            if place[1:] and place[1] not in job.fixed and "properties" not in schema.get("items", schema)
        }
        for job in (old, new)
    )

    def likeness(went: Place, came: Place) -> float:
        by_words = _alike(*(str(one.get("description", "")).split() for one in (before[went], after[came])))
        return max(_alike_names(went[-1], came[-1]), 0.85 * by_words)

    gone, come = [at for at in before if at not in after], [at for at in after if at not in before]
    for went, came, score in [
        *_paired(gone, come, likeness),
        *((at, at, 1.0) for at in before if at in after),
    ]:
        olds, news = before[went].get("enum", []), after[came].get("enum", [])
        lost, gained = [one for one in olds if one not in news], [one for one in news if one not in olds]
        pairs = _paired(lost, gained, _alike_names)
        if len(pairs) < len(lost) == len(gained):
            pairs = [(was, now, 0) for was, now in zip(lost, gained, strict=True)]
        entry: Data = {"to": key_of(came)} if came != went else {}
        entry |= {"values": {was: now for was, now, _ in pairs}} if pairs else {}
        if entry:
            short = came[-1] if not pairs and came[:-1] == went[:-1] else entry
            yield Guess(key_of((old.tool, *went)), short, min([score, *(pair[2] for pair in pairs)]))


def draft(before: Contract, after: Contract) -> list[Guess]:
    kept = [
        (_Job(tool, before[tool], {}), _Job(tool, after[tool], {}), 1.0) for tool in before if tool in after
    ]
    pairs = [*_paired([*_jobs(before, after)], [*_jobs(after, before)], _alike_jobs), *kept]
    guesses: list[Guess] = []
    for tool in dict.fromkeys(old.tool for old, _, _ in pairs):
        own = [pair for pair in pairs if pair[0].tool == tool]
        parts = [{"tool": new.tool, "with": new.fixed, "when": old.fixed} for old, new, _ in own]
        parts = [{key: value for key, value in part.items() if value} for part in parts]
        entry = parts if parts[1:] else parts[0] if len(parts[0]) > 1 else parts[0]["tool"]
        guesses += [Guess(key_of((tool,)), entry, min(score for *_, score in own))] if entry != tool else []
        guesses += {one.key: one for old, new, _ in own for one in _of_arguments(old, new)}.values()
    return guesses


def drafted(baseline: Arm, arm: Arm, position: Position) -> list[Guess]:
    """What the arm's `renamed` seems to lack. It builds on the accepted agent's, if there is one."""
    if not (baseline.offers_tools and arm.offers_tools) or arm.file.translate:
        return []
    before = (
        baseline.contract_for(position) if arm.file.renamed_before else baseline.contract_as_logged(position)
    )
    guesses, given = draft(before, arm.contract_for(position)), arm.file.renamed
    otherwise = {
        one.key for one in guesses if isinstance(given.get(one.key), str) and given[one.key] != one.entry
    }
    return [one for one in guesses if one.key not in given and key_of(place_of(one.key)[:1]) not in otherwise]
