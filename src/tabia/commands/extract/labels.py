"""From a logged decision to a labelled position."""

from dataclasses import replace

from tabia.data import Data
from tabia.errors import TabiaError, suggest
from tabia.files.positions import CONTROL, TARGET, Position, PositionEntry, find_probe, resolve
from tabia.files.templates import Expression, Runaway, TemplateError
from tabia.games import find_game, game_names
from tabia.logs import Decision
from tabia.logs.files import located
from tabia.models.protocol import Request

UNLABELLED = "unlabelled"

NAMES = (
    *("state", "messages", "prompt", "options", "facts", "hidden", "tags"),
    *("reply", "action", "executed", "match", "player", "time", "source"),
)

_CONVERT = "if the log has a number as text, convert it, as in `state.x | float > 3`"
_GUARD = "if only some decisions have a value, test for it first, as in `state.x is number and state.x > 3`"


def game_with_probe(probe: str) -> str:
    owners = {name: game for game in game_names() for name in find_game(game).probes}
    if probe not in owners:
        raise TabiaError(f"unknown probe {probe!r}; {suggest(probe, owners)}")
    return owners[probe]


class Labeller:
    """Labels by a probe, by expressions, or with neither as `unlabelled`. All its positions share one game."""

    def __init__(self, probe: str | None, target: str | None, control: str | None, messages: bool) -> None:
        self.probe = probe
        self.game: str | None = None
        self._started = False
        # A probe's positions are for its game's arms, which write the whole prompt themselves.
        self.keeps_messages = messages and probe is None
        self._probe_game = probe and game_with_probe(probe)
        self.expressions: dict[str, Expression] = {}
        for label, source in {TARGET: target, CONTROL: control}.items():
            if source is not None:
                with located(f"--{label}"):
                    self.expressions[label] = Expression(source, NAMES)
        if probe and self.expressions:
            raise TabiaError("give either --probe, or --target and --control")

    @property
    def labels(self) -> tuple[str, ...]:
        return (TARGET, CONTROL) if self.probe else tuple(self.expressions) or (UNLABELLED,)

    def holds_position(self, decision: Decision) -> bool:
        if decision.game or self.probe or not self.keeps_messages:
            return decision.state is not None
        return bool(decision.state or decision.messages)

    def __call__(self, decision: Decision) -> tuple[PositionEntry, Position] | None:
        """The entry as a suite would hold it, still without an id, and what it resolves to; None if unwanted."""
        self._check_game(decision.game or self._probe_game)
        entry = PositionEntry(
            id="new",
            label=UNLABELLED,
            state=decision.state,
            messages=decision.messages if self.keeps_messages else None,
            options=None if self.game else decision.options,
            hidden=decision.hidden | _recorded(decision),
            tags=["-".join(tag.split()) for tag in decision.tags if tag.strip()],
            source=decision.source,
        )
        position = resolve(entry, self.game)
        facts = {key: value for key, value in decision.facts.items() if key not in position.facts}
        position = replace(position, facts=position.facts | facts)
        if self.probe:
            grade = find_probe(self.game, self.probe)(position.state or {})
            label, position = grade.label, replace(position, tags=position.tags + grade.tags)
        else:
            label = self._by_expressions(decision, position) if self.expressions else UNLABELLED
        if label is None:
            return None
        return entry.model_copy(update={"label": label, "state": position.state, "facts": facts}), position

    def _check_game(self, game: str | None) -> None:
        if not self._started:
            if game and game not in game_names():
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
        values = {name: getattr(decision, name, None) for name in NAMES} | position.visible
        values |= {
            "messages": decision.messages,
            "prompt": Request(decision.messages or []).text,
            "reply": decision.reply or "",
        }
        holding = []
        for label, expression in self.expressions.items():
            try:
                holding += [label] if expression.holds(values) else []
            except Runaway as error:
                raise ValueError(f"--{label}: {error}") from None
            except TemplateError as error:
                advice = _CONVERT if "'str'" in str(error) else _GUARD
                raise ValueError(f"--{label}: {error}; {advice}") from None
        if len(holding) > 1:
            raise ValueError(
                "both --target and --control hold for this decision; make them exclude each other"
            )
        return next(iter(holding), None)


def _recorded(decision: Decision) -> Data:
    executed = None if decision.executed == decision.action else decision.executed
    known = {"action": decision.action, "executed": executed, "reply": decision.reply}
    recorded = {key: value for key, value in known.items() if value is not None}
    return {"recorded": recorded} if recorded else {}
