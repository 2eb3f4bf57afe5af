"""Requests as text, and the difference between two."""

import json
from collections.abc import Iterator, Sequence
from difflib import unified_diff

from tabia.checks.settings import tools_sentence
from tabia.errors import TabiaError
from tabia.files.arms import Arm, started
from tabia.files.drafting import drafted
from tabia.files.eval_checks import check_name
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.models.protocol import Request
from tabia.text import counted


def _sections(request: Request) -> Iterator[tuple[str, str]]:
    for message in request.messages:
        if message.keys() == {"role", "content"} and isinstance(message["content"], str):
            yield message["role"], message["content"]
        else:
            yield message["role"], json.dumps(message, ensure_ascii=False, indent=2)
    for key, value in request.body.items():
        if key != "messages":
            yield key, json.dumps(value, ensure_ascii=False, indent=2)


def _lines(request: Request) -> list[tuple[str, str]]:
    """Each line, and the name of its section."""
    return [(name, line) for name, text in _sections(request) for line in [f"--- {name}", *text.split("\n")]]


def choose_positions(eval: Eval, ids: Sequence[str]) -> list[Position]:
    positions = {position.id: position for position in eval.suite.positions}
    for name in ids:
        check_name("position", name, positions, TabiaError)
    return [positions[name] for name in ids or positions]


def prompt_lines(arms: Sequence[Arm], positions: Sequence[Position]) -> Iterator[str]:
    with started(arms):
        for position in positions:
            for arm in arms:
                yield f"=== {arm.name}, {position.id} ({position.label})"
                yield from (line for _, line in _lines(arm.render(position)))


def _difference(before: Request, after: Request) -> Iterator[str]:
    old, new = ([f"{name}\0{line}" for name, line in _lines(request)] for request in (before, after))
    section = None
    for line in list(unified_diff(old, new, n=0, lineterm=""))[2:]:
        if not line.startswith("@@"):
            name, _, text = line[1:].partition("\0")
            if name != section:
                yield f"@@ {name}"
            yield f"{line[0]} {text}"
            section = name


def diff_lines(baseline: Arm, arm: Arm, positions: Sequence[Position]) -> Iterator[str]:
    """The lines that differ, once for all the positions at which they are the same."""
    groups: dict[tuple[str, ...], list[str]] = {}
    with started([baseline, arm]):
        for position in positions:
            lines = tuple(_difference(baseline.render(position), arm.render(position)))
            groups.setdefault(lines, []).append(position.id)
        tools, draft = tools_sentence(baseline, arm, positions), drafted(baseline, arm, positions[0])
    if tools:
        yield tools
    if draft:
        yield f"A draft for {arm}. Check it, since it is taken at its word:"
        yield "renamed:"
        yield from map(str, draft)
    for lines, ids in groups.items():
        where = f"all {len(ids)} positions" if len(ids) == len(positions) > 1 else ", ".join(ids)
        yield f"=== {baseline.name} → {arm.name}, at {where}"
        yield from lines or [
            f"The {counted(len(ids), 'request')} of each arm {'is' if len(ids) == 1 else 'are'} the same."
        ]
