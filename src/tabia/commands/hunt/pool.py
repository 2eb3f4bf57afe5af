"""The positions that a hunt draws on, and the suite that it makes of them."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from statistics import fmean

from tabia.data import Data, digest
from tabia.errors import TabiaError
from tabia.files.positions import (
    CONTROL,
    TARGET,
    Position,
    PositionEntry,
    PositionsFile,
    Selection,
    Suite,
    find_probe,
    resolve,
)
from tabia.games import find_game

PATIENCE = 20_000
"""States in a row without a new target, after which a game is taken to have no more."""

CONTROLS_PER_TARGET = 4
"""Generated, so that there is a near one to choose."""


def _game_of(positions: Sequence[Position]) -> str | None:
    games = {position.game for position in positions}
    return games.pop() if len(games) == 1 else None


def _agreeing_probes(game: str, positions: Sequence[Position]) -> list[str]:
    """The game's probes that give these targets and controls the labels and watched actions that they have."""
    graded = [position for position in positions if position.label in (TARGET, CONTROL)]
    return [
        name
        for name, probe in find_game(game).probes.items()
        if all(((grade := probe(p.state or {})).label, grade.watch) == (p.label, p.watch) for p in graded)
    ]


def generated(like: Suite, targets: int, seed: int, probe: str | None) -> Suite:
    """Distinct positions from the seeded play of that suite's game. Fewer than asked for, if it has no more."""
    game = _game_of(like.positions)
    if game is None:
        raise TabiaError(
            "--generate needs an eval whose positions all name one 'game'; or give a file with --pool"
        )
    if probe is None:
        agreeing = _agreeing_probes(game, like.positions[:20])
        if len(agreeing) != 1:
            known = ", ".join(find_game(game).probes) or "it has none"
            raise TabiaError(
                f"--generate: say which probe of {game} labels the positions, with --probe ({known})"
            )
        probe = agreeing[0]
    rules, grade = find_game(game), find_probe(game, probe)
    states: dict[str | None, dict[str, Data]] = {TARGET: {}, CONTROL: {}}
    room, barren = {TARGET: targets, CONTROL: CONTROLS_PER_TARGET * targets}, 0
    for state in map(rules.canonical, rules.generate(seed)):
        label, key, barren = grade(state).label, digest(state)[:10], barren + 1
        if label in room and key not in states[label] and len(states[label]) < room[label]:
            states[label][key] = state
            barren = 0 if label == TARGET else barren
        if barren > PATIENCE or min(map(len, states.values())) >= targets:
            break
    source = {"generated": game, "seed": seed}
    entries = [
        PositionEntry(id=f"g-{key}", label=label, state=state, source=source)
        for label in room
        for key, state in states[label].items()
    ]
    return Suite(tuple(resolve(entry, game, probe) for entry in entries))


def distance(a: object, b: object) -> float:
    """From 0, for equal values, to 1. Lists are aligned at their ends, where the latest events are."""
    if a == b:
        return 0.0
    if isinstance(a, dict) and isinstance(b, dict):
        return fmean(distance(a.get(key), b.get(key)) for key in a | b)
    if isinstance(a, list) and isinstance(b, list):
        return fmean(distance(*pair) for pair in zip_longest(reversed(a), reversed(b)))
    if isinstance(a, int | float) and isinstance(b, int | float):
        return abs(a - b) / (abs(a) + abs(b))
    if isinstance(a, str) and isinstance(b, str) and (words := {*a.split(), *b.split()}):
        return 1 - len(set(a.split()) & set(b.split())) / len(words)
    return 1.0


def match_controls(finds: Sequence[Position], controls: Sequence[Position]) -> dict[str, Position]:
    """By a find's id: the nearest control that no earlier find has taken, while there are any."""
    free, matched = list(controls), {}
    for find in finds[: len(controls)]:
        gaps = [distance([find.state, find.messages], [other.state, other.messages]) for other in free]
        matched[find.id] = free.pop(gaps.index(min(gaps)))
    return matched


def suite_file(
    finds: Sequence[Position], controls: Mapping[str, Position], against: Selection
) -> PositionsFile:
    """The finds, then their controls. It spells out only what the game and its probe would not supply."""
    sources = [(find, find.source) for find in finds]
    sources += [(control, control.source | {"control_for": find}) for find, control in controls.items()]
    positions = [position for position, _ in sources]
    game = _game_of(positions)
    probe = next(iter(_agreeing_probes(game, positions)), None) if game else None
    entries = []
    for position, source in sources:
        bare = PositionEntry(
            id=position.id, label=position.label, state=position.state, messages=position.messages
        )
        supplied = resolve(bare, game, probe)
        rest = {
            "options": None if game or position.options is None else list(position.options),
            "facts": _beyond(position.facts, supplied.facts),
            "hidden": _beyond(position.hidden, supplied.hidden),
            "tags": [tag for tag in position.tags if tag not in supplied.tags],
            "source": source,
            "tools": position.tools,
            "results": list(position.results),
            "watch": None if position.watch == supplied.watch else list(position.watch),
        }
        entries.append(bare.model_copy(update=rest))
    return PositionsFile(format=1, game=game, probe=probe, selected_against=against, positions=entries)


def _beyond(own: Data, supplied: Data) -> Data:
    return {key: value for key, value in own.items() if key not in supplied or supplied[key] != value}
