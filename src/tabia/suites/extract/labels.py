"""From a logged decision to a labelled position, and whether the logs bear out the positions."""

import json
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pydantic import Field, ValidationError

from tabia.actions import Action, has_values, matches, options_by_name
from tabia.data import Data, Invalid, Strict
from tabia.errors import TabiaError, suggest
from tabia.files.arm_file import ReplySpec
from tabia.files.positions import CONTROL, TARGET, Label, Position, PositionEntry, grade_of, resolve
from tabia.files.templates import Expression, Runaway, TemplateError
from tabia.files.user_code import Command
from tabia.games import game_names, is_game
from tabia.games.protocol import legal_action
from tabia.games.solution import Engine
from tabia.games.solving import BLUNDER, Solving, game_with_probe
from tabia.logs import Decision
from tabia.logs.decisions import patterns
from tabia.logs.dialects.exchange import json_object, tool_name
from tabia.logs.files import located
from tabia.models.protocol import Reply, Request
from tabia.replies.json_objects import Ambiguous
from tabia.replies.legality import rule_on_name
from tabia.replies.message import take_apart
from tabia.replies.naming import Unnamed, from_line
from tabia.suites.extract.pool import ERRED
from tabia.text import counted, quoted


def pattern_of(given: Action | str, flag: str) -> Action:
    """From an action's type, or from JSON."""
    if not isinstance(given, str):
        return given
    if not set(given) & set("{}[]:") and given.strip():
        return {"type": given.strip()}
    if found := json_object(given):
        return found
    raise TabiaError(f'{flag} {given!r} is neither a type nor JSON such as {{"type": "bid", "face": 6}}')


class _ReadBack:
    """Whether logged replies that end in an answer's line name, to Tabia's reader, the move that was logged."""

    def __init__(self) -> None:
        self._lines, self._misread, self._first = 0, 0, ""
        self._prefix = ReplySpec(mode="line").prefix

    def see(self, decision: Decision, position: Position) -> None:
        if not (position.messages and position.options and decision.reply and decision.action):
            return
        said, options = take_apart(Reply({"content": decision.reply})), position.options
        try:
            name = str(from_line(said, self._prefix, options_by_name(options)).choice)
        except (Unnamed, Ambiguous):
            return
        self._lines += 1
        if rule_on_name(name, options).action != legal_action(decision.action, options):
            self._misread += 1
            self._first = self._first or f"{decision.place}: {quoted(name, 60)}"

    def check(self) -> Iterator[str]:
        if self._misread:
            yield (
                f"Under reply: {{mode: line}}, {self._misread:,} of {counted(self._lines, 'logged answer')} would "
                f"not be read as the move that was logged, as at {self._first}. Give the options `aliases`."
            )


class WatchCheck:
    """Whether the watched actions occur at all, and whether a replay would read the logged replies rightly."""

    def __init__(self, given: Sequence[Action | str], in_suite: bool = False) -> None:
        """`in_suite` says that the suite that is added to has a watch of its own."""
        self._in_suite = in_suite
        self.patterns = [pattern_of(each, "--watch") for each in given]
        self._unmatched = list(self.patterns)
        self._types: set[str] = set()
        self._all_listed = True
        self._read_back = _ReadBack()

    def require(self, decision: Decision, *, by_expressions: bool) -> None:
        """For a target or a control that has no watch of its own."""
        if not (self.patterns or self._in_suite):
            labels = "--target and --control" if by_expressions else "targets and controls"
            raise TabiaError(
                f"{labels} need --watch: the action that is an error in a target. "
                f"The decision at {decision.place} has no `watch` of its own"
            )

    def see(self, decision: Decision, position: Position) -> None:
        self._read_back.see(decision, position)
        if not self._unmatched:
            return
        tools = [tool_name(tool) for tool in decision.tools or ()] if position.options is None else []
        actions = [option.action for option in position.options or ()]
        self._all_listed &= bool(actions or tools)
        actions += filter(None, [decision.action])
        self._types.update(tools, (str(action.get("type")) for action in actions))
        self._unmatched = [
            pattern
            for pattern in self._unmatched
            if not any(has_values(action, pattern) for action in actions)
            and not any(pattern.get("type", tool) == tool for tool in tools)
        ]

    def check(self) -> Iterator[str]:
        """Refuses a pattern that nothing can match. Where the logs do not list what was possible, it only warns."""
        yield from self._read_back.check()
        for pattern in self._unmatched if self._types or not self._all_listed else ():
            spelt, kind = json.dumps(pattern, ensure_ascii=False), str(pattern.get("type"))
            if not self._all_listed:
                yield f"No logged action matches --watch {spelt}; see that it is spelt as the actions are."
                continue
            advice = "see to its arguments" if kind in self._types else suggest(kind, sorted(self._types))
            raise TabiaError(
                f"--watch {spelt} matches no option, tool or action of the labelled decisions. It is a type or a "
                f"pattern, and not an expression; {advice}"
            )


UNLABELLED = "unlabelled"

NAMES = (
    *("state", "messages", "prompt", "options", "facts", "hidden", "tags"),
    *("reply", "action", "executed", "match", "player", "time", "source"),
    *("actions", "turn", "label", "watch"),
)
_SECONDS = 120
"""That a labeller may take over one decision."""

_CONVERT = "if the log has a number as text, convert it, as in `state.x | float > 3`"
_GUARD = "if only some decisions have a value, test for it first, as in `state.x is number and state.x > 3`"


class _Condition:
    """The expression that was given with a flag."""

    def __init__(self, flag: str, source: str) -> None:
        with located(flag):
            self._flag, self._expression = flag, Expression(source, NAMES)

    def holds(self, values: Data) -> bool:
        try:
            return self._expression.holds(values)
        except Runaway as error:
            raise ValueError(f"{self._flag}: {error}") from None
        except TemplateError as error:
            advice = _CONVERT if "'str'" in str(error) else _GUARD
            raise ValueError(f"{self._flag}: {error}; {advice}") from None


def holding(where: str | None) -> Callable[[Decision], bool]:
    """Whether `--where` takes a decision."""
    condition = None if where is None else _Condition("--where", where)

    def holds(decision: Decision) -> bool:
        if condition is None:
            return True
        with located(decision.place):
            return condition.holds(_values(decision))

    return holds


class _Answer(Strict):
    """What a labeller prints."""

    label: Label | None
    watch: str | Data | list[str | Data] | None = None
    hidden: Data = Field(default_factory=dict)
    tags: list[str] = Field(default_factory=list)


class Labeller:
    """Labels by a probe, by expressions, by a command, or else as the log does. All its positions share one game."""

    def __init__(
        self,
        probe: str | None = None,
        target: str | None = None,
        control: str | None = None,
        messages: bool | None = None,
        command: str | Sequence[str] | None = None,
        engine: Engine | None = None,
    ) -> None:
        self._command = None if command is None else _command(command)
        self._given: dict[str, None] = {}
        self.probe = probe
        self.game: str | None = None
        self._started = False
        # A probe's positions are for its game's arms, which write the whole prompt themselves.
        self.keeps_messages = probe is None if messages is None else messages
        self._probe_game = probe and game_with_probe(probe)
        sources = {TARGET: target, CONTROL: control}
        self.expressions = {
            label: _Condition(f"--{label}", source) for label, source in sources.items() if source is not None
        }
        if probe and self.expressions:
            raise TabiaError("give either --probe, or --target and --control")
        if self._command and (probe or self.expressions):
            raise TabiaError("give either --labeller, or --probe, --target and --control")
        if engine and not (probe or self.expressions or self._command):
            self.probe = BLUNDER
        self._solving = Solving(engine) if engine or (probe and not self._probe_game) else None

    def close(self) -> None:
        if self._solving:
            self._solving.close()
        if self._command:
            self._command.close()

    @property
    def labels(self) -> tuple[str, ...]:
        """Those that it was asked for, or else those that it has given."""
        return (TARGET, CONTROL) if self.probe else tuple(self.expressions or self._given or [UNLABELLED])

    def holds_position(self, decision: Decision) -> bool:
        if decision.game or self.probe or not self.keeps_messages:
            return decision.state is not None
        return bool(decision.state or decision.messages)

    def __call__(self, decision: Decision) -> tuple[PositionEntry, Position] | None:
        """The entry as a suite would hold it, still without an id, and what it resolves to; None if unwanted."""
        solving = self._solving
        game, state = decision.game or self._probe_game, decision.state
        if solving and not game:
            game, state = solving.game_and_state(state or {}, decision.hidden, decision.options)
        self._check_game(game)
        # A bot's name and errors say nothing of any model.
        player = {"player": decision.player} if self.probe and decision.player and not decision.bot else {}
        entry = PositionEntry(
            id="new",
            label=decision.label or UNLABELLED,
            watch=None if self.probe else list(decision.watch) or None,
            state=state,
            messages=decision.messages if self.keeps_messages else None,
            options=None if self.game else decision.options,
            hidden=decision.hidden | _recorded(decision),
            tags=_tags(decision.tags),
            source=decision.source | player,
            settings=decision.settings if self.keeps_messages else {},
        )
        position = resolve(entry, self.game)
        if solving:
            hidden = solving.with_solution(str(self.game), position.state or {}, entry.hidden)
            entry = entry.model_copy(update={"hidden": hidden})
            position = resolve(entry, self.game)
        facts = {key: value for key, value in decision.facts.items() if key not in position.facts}
        position = replace(position, facts=position.facts | facts)
        if self.probe:
            grade = grade_of(position, self.probe)
            label = grade.label
            played = legal_action(decision.action, position.options) or {}
            if label == TARGET and not decision.bot and matches(played, grade.watch):
                entry = entry.model_copy(update={"tags": [*entry.tags, ERRED]})
            position = replace(position, tags=(*dict.fromkeys(entry.tags), *grade.tags))
        elif self._command:
            answer = _ask(self._command, decision, position)
            entry, label = _amended(entry, answer), answer.label
            position = replace(position, hidden=entry.hidden, tags=tuple(entry.tags))
        else:
            label = self._by_expressions(decision, position) if self.expressions else entry.label
        if label is None:
            return None
        self._given[label] = None
        return entry.model_copy(update={"label": label, "state": position.state, "facts": facts}), position

    def _check_game(self, game: str | None) -> None:
        if not self._started:
            if game and not is_game(game):
                known = ", ".join(game_names())
                raise ValueError(
                    f"`game` names rules that Tabia has ({known}), not {game!r}; leave the key out"
                )
            self._started, self.game = True, game
        if game != self.game:
            raise ValueError(
                f"its game is {game or 'not named'}, but earlier decisions had {self.game or 'none'}; "
                "a suite has one game, so extract them separately"
            )

    def _by_expressions(self, decision: Decision, position: Position) -> str | None:
        values = _values(decision, position)
        labels = [label for label, condition in self.expressions.items() if condition.holds(values)]
        if len(labels) > 1:
            raise ValueError(
                "both --target and --control hold for this decision; make them exclude each other"
            )
        return next(iter(labels), None)


def _values(decision: Decision, position: Position | None = None) -> Data:
    """What expressions and a labeller see. A position also has what its game's rules supply."""
    logged = {name: getattr(decision, name, None) for name in NAMES}
    seen = position.visible if position else {"options": list(map(dict, decision.options or ())) or None}
    derived = {
        "messages": decision.messages,
        "prompt": Request(decision.messages or []).text,
        "reply": decision.reply or "",
        "actions": decision.all_actions,
        "turn": decision.source.get("turn"),
    }
    return logged | seen | derived


def _command(given: str | Sequence[str]) -> Command:
    with located("--labeller"):
        words = shlex.split(given) if isinstance(given, str) else list(given)
        if not words:
            raise ValueError("the command is empty")
    return Command("the labeller", words, None, _SECONDS)


def _ask(command: Command, decision: Decision, position: Position) -> _Answer:
    try:
        answer = command(_values(decision, position) | {"tools": decision.tools})
        return _Answer(label=None) if answer is None else _Answer.model_validate(answer)
    except ValidationError as error:
        fault = command.error(f"gave neither {{label, watch, hidden, tags}} nor null: {Invalid.of(error)}")
        raise TabiaError(f"{decision.place}: {fault}") from None
    except TabiaError as error:
        raise TabiaError(f"{decision.place}: {error}") from None


def _amended(entry: PositionEntry, answer: _Answer) -> PositionEntry:
    changes = {
        "watch": list(patterns(answer.watch)) or entry.watch,
        "hidden": entry.hidden | answer.hidden,
        "tags": _tags([*entry.tags, *answer.tags]),
    }
    return PositionEntry.model_validate(dict(entry) | changes)


def _tags(given: Sequence[str]) -> list[str]:
    return ["-".join(tag.split()) for tag in given if tag.strip()]


def _recorded(decision: Decision) -> Data:
    executed = None if decision.executed == decision.action else decision.executed
    known = {
        "action": decision.action,
        "actions": list(decision.actions) or None,
        "executed": executed,
        "reply": decision.reply,
    }
    recorded = {key: value for key, value in known.items() if value is not None}
    return {"recorded": recorded} if recorded else {}
