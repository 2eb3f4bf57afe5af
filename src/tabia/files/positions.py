"""Positions: their file, what a game and a probe add to them, and suites without twins."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from tabia.actions import Action, Option, TypedAction, options_by_name
from tabia.data import Data, Invalid, Strict, canonical_json, digest
from tabia.errors import TabiaError, suggest
from tabia.files.contract import contract_of
from tabia.files.documents import Document, VersionedFile, dump_yaml, one_or_more, read_document
from tabia.files.tools import openai_tools
from tabia.games import Grade, Probe, Solution, find_game
from tabia.games.solution import LOSS, SOLUTION
from tabia.games.solving import Blunder, blunder_probe

TARGET, CONTROL = "target", "control"
SYSTEM_ROLES = ("system", "developer")
ROLES = (*SYSTEM_ROLES, "user", "assistant", "tool", "function")


def clean_label(label: str) -> str:
    if not label.strip():
        raise ValueError("is empty")
    return label.strip().lower()


def _one_word(tag: str) -> str:
    if len(tag.split()) != 1:
        raise ValueError(f"{tag!r} is not one word; list tags as [one, two], or join its words with '-'")
    return tag.strip()


def _with_role(message: Data) -> Data:
    if message.get("role") not in ROLES:
        raise ValueError(f"a message needs a 'role'; {suggest(str(message.get('role')), ROLES)}")
    return message


def _sendable(tools: list[Data]) -> list[Data]:
    tools = tools and openai_tools(tools)
    contract_of(tools)
    return tools


def _told_apart(options: list[Option]) -> list[Option]:
    if any(option.aliases for option in options):
        for name, named in options_by_name(options).items():
            if len(named) > 1:
                raise ValueError(f"{name!r} is a name or alias of {len(named)} options; leave it to one")
    return options


Label = Annotated[str, AfterValidator(clean_label)]
Message = Annotated[Data, AfterValidator(_with_role)]
ActionPattern = Annotated[Action, Field(min_length=1)]
Watch = Annotated[list[ActionPattern], one_or_more(ActionPattern)]


class ToolResult(Strict):
    """What a tool answered to a call."""

    call: TypedAction
    result: str


class PositionEntry(Strict):
    """One frozen decision."""

    id: str = Field(min_length=1)
    label: Label
    """`target`: the watched action is an objective error here. `control`: it is reasonable. Or any other word."""
    state: Data | None = None
    """What the player may see."""
    messages: list[Message] | None = None
    """The conversation so far, in OpenAI's form."""
    options: Annotated[list[Option], Field(min_length=1), AfterValidator(_told_apart)] | None = None
    """The legal actions. Without them, any action that fits the arm's contract is legal."""
    facts: Data = Field(default_factory=dict)
    """Derived hints, shown only if an arm prints them."""
    hidden: Data = Field(default_factory=dict)
    """For measures; no template can reach it. Patterns under `answer` give the `accuracy` measure."""
    tags: Annotated[list[Annotated[str, AfterValidator(_one_word)]], one_or_more(str)] = Field(
        default_factory=list
    )
    """Slices of the report."""
    source: Data = Field(default_factory=dict)
    """Where the position came from."""
    watch: Watch | None = None
    """Replaces the file's."""
    tools: Annotated[list[Data], AfterValidator(_sendable)] | None = None
    """The tools on offer here, in OpenAI's form, for an arm that names none. An empty list offers none."""
    results: list[ToolResult] = Field(default_factory=list)
    """Recorded results, which answer an arm's `lookups`."""
    settings: Data = Field(default_factory=dict)
    """The rest of the logged request, such as `tool_choice` or `temperature`. The arm's and the eval's go first."""
    slots: dict[str, str] = Field(default_factory=dict)
    """What `${name}` stands for here, in an arm's text that is sent as it is."""
    never: Watch | None = None
    must: Watch | None = None
    """These two make it an incident: patterns that no call may match here, or that some call has to."""

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if self.state is None and not self.messages:
            raise ValueError(f"position {self.id!r} needs a 'state' or 'messages'")
        if not _are_patterns(self.hidden.get("answer", [])):
            raise ValueError(f"hidden.answer of {self.id!r} must be an action pattern, or a list of them")
        return self


def as_patterns(given: Any) -> list[Action]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _are_patterns(given: object) -> bool:
    return all(isinstance(pattern, dict) and pattern for pattern in as_patterns(given))


class Selection(Strict):
    model: str
    arm: str


class PositionsFile(VersionedFile):
    """A suite of positions."""

    game: str | None = None
    """A game whose rules supply `options` and `facts`."""
    probe: str | None = None
    """One of the game's probes, or `blunder`, which supplies `watch` and checks every label."""
    watch: Watch | None = None
    """A pattern or a list of them; an action matches when it has these values."""
    selected_against: Selection | None = None
    """Set by `tabia hunt`: these positions were picked because this model erred on them under this arm."""
    positions: list[PositionEntry] = Field(min_length=1)


@dataclass(frozen=True)
class Position:
    id: str
    label: str
    state: Data | None
    messages: list[Data] | None
    options: tuple[Option, ...] | None
    facts: Data
    hidden: Data
    tags: tuple[str, ...]
    source: Data
    watch: tuple[Action, ...]
    game: str | None
    tools: list[Data] | None = None
    results: tuple[ToolResult, ...] = ()
    probe: str | None = None
    solution: Solution | None = None
    """Where its options' `loss` comes from."""
    settings: Data = field(default_factory=dict)
    slots: Mapping[str, str] = field(default_factory=dict)
    never: tuple[Action, ...] = ()
    must: tuple[Action, ...] = ()

    @property
    def is_incident(self) -> bool:
        return bool(self.never or self.must)

    @cached_property
    def visible(self) -> Data:
        """All that an arm can see before the model replies."""
        options = self.options and [
            {"action": o.action, "name": o.name, "facts": o.facts} for o in self.options
        ]
        seen: Data = {"state": self.state, "messages": self.messages, "options": options, "facts": self.facts}
        seen |= {"slots": dict(self.slots)} if self.slots else {}
        return seen if self.tools is None else seen | {"tools": self.tools}

    @cached_property
    def identity(self) -> str:
        """A solver's losses are no part of it, so solving a position again keeps its samples."""
        if self.solution is None:
            return digest(self.visible)
        unsolved = [
            one | {"facts": {key: value for key, value in one["facts"].items() if key != LOSS}}
            for one in self.visible["options"]
        ]
        return digest(self.visible | {"options": unsolved})

    @cached_property
    def answers(self) -> list[list[Action]] | None:
        """For each action of a right reply, the patterns that it may match. None if `hidden` does not say."""
        if "answer" in self.hidden:
            return [as_patterns(self.hidden["answer"])]
        # `hidden` is free-form, so a `calls` of another shape is the user's own.
        calls = self.hidden.get("calls")
        if isinstance(calls, list) and calls and all(call and _are_patterns(call) for call in calls):
            return list(map(as_patterns, calls))
        return None

    @cached_property
    def recorded(self) -> list[Action]:
        """The actions of the logged reply, if `hidden` has them."""
        recorded = self.hidden.get("recorded")
        actions = (
            as_patterns(recorded.get("actions") or recorded.get("action"))
            if isinstance(recorded, dict)
            else []
        )
        return actions if all(isinstance(action, dict) and "type" in action for action in actions) else []


def find_probe(game: str | None, name: str) -> Probe:
    """One of the game's own."""
    if game is None:
        raise TabiaError(f"probe {name!r} needs a game")
    probes = find_game(game).probes
    if name not in probes:
        raise TabiaError(f"{game} has no probe {name!r}; {suggest(name, probes)}")
    return probes[name]


def solver_probe(game: str | None, name: str | None) -> Blunder | None:
    """The probe of that name if it grades by a solver's losses. A game's own probe comes first."""
    return blunder_probe(name) if game and name and name not in find_game(game).probes else None


def grade_of(position: Position, probe: str) -> Grade:
    """A position that has no solution is neither a target nor a control of `blunder`."""
    if blunder := solver_probe(position.game, probe):
        return blunder(position.options or (), position.solution) if position.solution else Grade(None, ())
    return find_probe(position.game, probe)(position.state or {})


def resolve(
    entry: PositionEntry,
    game: str | None = None,
    probe: str | None = None,
    watch: Sequence[Action] | None = None,
) -> Position:
    """The entry with all that its file's game, probe and watch add. Raises ValueError if they refuse it."""
    position = Position(
        id=entry.id,
        label=entry.label,
        state=entry.state,
        messages=entry.messages,
        options=None if entry.options is None else tuple(entry.options),
        facts=entry.facts,
        hidden=entry.hidden,
        tags=tuple(dict.fromkeys(entry.tags)),
        source=entry.source,
        watch=tuple(entry.watch or watch or ()),
        game=game,
        tools=entry.tools,
        results=tuple(entry.results),
        settings=entry.settings,
        slots=entry.slots,
        never=tuple(entry.never or ()),
        must=tuple(entry.must or ()),
    )
    if game is None:
        return position
    position = _with_rules(position, game)
    return position if probe is None else _with_probe(position, probe)


def _with_rules(position: Position, game: str) -> Position:
    if position.state is None or position.options is not None:
        raise ValueError(
            f"with 'game: {game}' a position has a 'state' and no 'options'; the rules supply them"
        )
    rules, part = find_game(game), "state"
    try:
        state, part = rules.canonical(position.state), f"hidden.{SOLUTION}"
        solution = Solution.kept_in(position.hidden)
    except ValidationError as error:
        raise ValueError(f"{part}: {Invalid.of(error)}") from None
    if not (options := rules.options(state)):
        raise ValueError("no action is legal in this state")
    return replace(
        position,
        state=state,
        options=tuple(solution.with_losses(options) if solution else options),
        facts=rules.facts(state) | position.facts,
        solution=solution,
    )


def _with_probe(position: Position, probe: str) -> Position:
    grade = grade_of(position, probe)
    if position.label in (TARGET, CONTROL) and position.label != grade.label:
        if solver_probe(position.game, probe) and not position.solution:
            raise ValueError(f"the probe {probe} needs hidden.{SOLUTION}, which `tabia extract` writes")
        found = f"a {grade.label}" if grade.label else "neither a target nor a control"
        raise ValueError(f"it is labelled {position.label}, but by the probe {probe} it is {found}")
    return replace(
        position,
        hidden=grade.hidden | position.hidden,
        tags=tuple(dict.fromkeys([*position.tags, *grade.tags])),
        watch=position.watch or tuple(grade.watch),
        probe=probe,
    )


@dataclass(frozen=True)
class Suite:
    positions: tuple[Position, ...]
    twins: tuple[tuple[str, str], ...] = ()
    """The id of each position that was left out, and of the twin that stands for it."""
    selected_against: tuple[Selection, ...] = ()

    @property
    def watch(self) -> tuple[Action, ...]:
        """What every position watches; empty if they differ."""
        first = self.positions[0].watch
        return first if all(position.watch == first for position in self.positions) else ()

    @property
    def digest(self) -> str:
        """Of what the positions show and how they are graded, in whatever order they stand."""
        graded = (
            [p.identity, p.label, p.watch, p.hidden, *map(dict, p.results), *p.never, *p.must]
            for p in self.positions
        )
        return digest(sorted(map(digest, graded)))


def _resolved(document: Document, file: PositionsFile) -> Iterable[tuple[int, Position]]:
    try:
        if file.game is not None:
            find_game(file.game)
    except TabiaError as error:
        raise document.error(["game"], error) from None
    try:
        if file.probe is not None and not solver_probe(file.game, file.probe):
            find_probe(file.game, file.probe)
    except TabiaError as error:
        raise document.error(["probe"], error) from None
    for index, entry in enumerate(file.positions):
        try:
            position = resolve(entry, file.game, file.probe, file.watch)
            if position.label in (TARGET, CONTROL) and not position.watch:
                raise ValueError(
                    f"a {position.label} needs a watched action; add 'watch' to it or to the file"
                )
        except ValueError as error:
            raise document.error(["positions", index], f"position {entry.id!r}: {error}") from None
        yield index, position


def _merge_twins(first: Position, twin: Position) -> Position:
    def graded(position: Position) -> dict[str, object]:
        return {
            "labels": position.label,
            "watched actions": set(map(canonical_json, position.watch)),
            "answers": sorted(sorted(set(map(canonical_json, one))) for one in position.answers or [[]]),
            "losses": position.solution and position.solution.losses,
        }

    for what, value in graded(first).items():
        if value != graded(twin)[what]:
            raise ValueError(
                f"{twin.id!r} and {first.id!r} are the same position with different {what}; keep one"
            )
    return replace(
        first,
        tags=tuple(dict.fromkeys(first.tags + twin.tags)),
        results=first.results + twin.results,
        never=first.never + twin.never,
        must=first.must or twin.must,
    )


def load_suite(paths: Iterable[Path], read: Callable[[Path], Document] = read_document) -> Suite:
    distinct: dict[str, Position] = {}
    identities: dict[str, str] = {}
    twins, selections = [], []
    for path in paths:
        document = read(path)
        file = document.model(PositionsFile)
        selections += [file.selected_against] if file.selected_against else []
        for index, position in _resolved(document, file):
            with document.at("positions", index):
                if identities.setdefault(position.id, position.identity) != position.identity:
                    raise ValueError(f"another position already has the id {position.id!r}")
                if (first := distinct.get(position.identity)) and not position.is_incident:
                    twins.append((position.id, first.id))
                distinct[position.identity] = _merge_twins(first, position) if first else position
    return Suite(tuple(distinct.values()), tuple(twins), tuple(selections))


def dump_positions(file: PositionsFile) -> str:
    return dump_yaml(file.model_dump(exclude_defaults=True))
