"""The positions that a hunt draws on, and the suite that it makes of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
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
    grade_of,
    resolve,
    solver_probe,
)
from tabia.games import find_game
from tabia.games.solution import SOLUTION, Engine
from tabia.games.solving import BLUNDER, Solving
from tabia.logs.matches import find_playable

PATIENCE = 20_000
"""States in a row without a new target, after which a game is taken to have no more."""
SOLVER_PATIENCE = 500
"""The same where a solver labels each, which may take seconds."""

CONTROLS_PER_TARGET = 4
"""Generated, so that there is a near one to choose."""

Labelled = tuple[str | None, Data, Data]
"""A generated position's label, `state` and `hidden`."""


def _game_of(positions: Sequence[Position]) -> str | None:
    games = {position.game for position in positions}
    return games.pop() if len(games) == 1 else None


def _probes(game: str, positions: Sequence[Position]) -> list[str]:
    """The game's own, and a solver's that these positions name."""
    return list(dict.fromkeys([*find_game(game).probes, *(p.probe for p in positions if p.probe)]))


def _agreeing_probes(game: str, positions: Sequence[Position]) -> list[str]:
    """The probes that give these targets and controls the labels and watched actions that they have."""
    graded = [position for position in positions if position.label in (TARGET, CONTROL)]
    return [
        name
        for name in _probes(game, positions)
        if all(((grade := grade_of(p, name)).label, grade.watch) == (p.label, p.watch) for p in graded)
    ]


def _only_probe(game: str, positions: Sequence[Position]) -> str:
    agreeing = _agreeing_probes(game, positions)
    if len(agreeing) != 1:
        known = ", ".join(_probes(game, positions)) or f"such as {BLUNDER}, if it has a solver"
        raise TabiaError(
            f"--generate: say which probe of {game} labels the positions, with --probe ({known})"
        )
    return agreeing[0]


def _probed(game: str, probe: str, seed: int) -> Iterator[Labelled]:
    rules, grade = find_game(game), find_probe(game, probe)
    return ((grade(state).label, state, {}) for state in map(rules.canonical, rules.generate(seed)))


def _solved(game: str, probe: str, seed: int, solving: Solving) -> Iterator[Labelled]:
    for table in find_playable(game).generate_tables(seed):
        state = table.state()
        hidden = solving.with_solution(game, state, table.hidden())
        position = resolve(PositionEntry(id="new", label="new", state=state, hidden=hidden), game)
        yield grade_of(position, probe).label, state, hidden


def _distinct(labelled: Iterable[Labelled], targets: int, patience: int, source: Data) -> list[PositionEntry]:
    found: dict[str | None, dict[str, PositionEntry]] = {TARGET: {}, CONTROL: {}}
    room, barren = {TARGET: targets, CONTROL: CONTROLS_PER_TARGET * targets}, 0
    for label, state, hidden in labelled:
        name, barren = f"g-{digest(state)[:10]}", barren + 1
        if label in room and name not in found[label] and len(found[label]) < room[label]:
            found[label][name] = PositionEntry(
                id=name, label=label, state=state, hidden=hidden, source=source
            )
            barren = 0 if label == TARGET else barren
        if barren > patience or min(map(len, found.values())) >= targets:
            break
    return [entry for entries in found.values() for entry in entries.values()]


def generated(like: Suite, targets: int, seed: int, probe: str | None, engine: Engine | None = None) -> Suite:
    """Distinct positions from the seeded play of that suite's game. Fewer than asked for, if it has no more."""
    game = _game_of(like.positions)
    if game is None:
        raise TabiaError(
            "--generate needs an eval whose positions all name one 'game'; or give a file with --pool"
        )
    probe = probe or _only_probe(game, like.positions[:20])
    source = {"generated": game, "seed": seed}
    if solver_probe(game, probe):
        with closing(Solving(engine)) as solving:
            entries = _distinct(_solved(game, probe, seed, solving), targets, SOLVER_PATIENCE, source)
    elif engine:
        raise TabiaError(f"--engine is for the probe {BLUNDER}, and not for {probe}")
    else:
        entries = _distinct(_probed(game, probe, seed), targets, PATIENCE, source)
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
        solved = {SOLUTION: position.hidden[SOLUTION]} if position.solution else {}
        supplied = resolve(bare.model_copy(update={"hidden": solved}), game, probe)
        rest = {
            "options": None if game or position.options is None else list(position.options),
            "facts": _beyond(position.facts, supplied.facts),
            "hidden": _beyond(position.hidden, supplied.hidden) | solved,
            "tags": [tag for tag in position.tags if tag not in supplied.tags],
            "source": source,
            "tools": position.tools,
            "results": list(position.results),
            "settings": position.settings,
            "slots": dict(position.slots),
            "never": list(position.never) or None,
            "must": list(position.must) or None,
            "watch": None if position.watch == supplied.watch else list(position.watch),
        }
        entries.append(bare.model_copy(update=rest))
    return PositionsFile(format=1, game=game, probe=probe, selected_against=against, positions=entries)


def _beyond(own: Data, supplied: Data) -> Data:
    return {key: value for key, value in own.items() if key not in supplied or supplied[key] != value}
