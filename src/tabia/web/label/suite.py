"""The orders and the view of the page on which a suite is labelled."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import Field

from tabia.actions import RESPOND, Action, matches
from tabia.data import Data, Strict
from tabia.errors import TabiaError
from tabia.files.positions import CONTROL, Position
from tabia.results.page.chat import action_text, as_text, shown_chat, shown_position
from tabia.suites.extract.labels import UNLABELLED
from tabia.suites.labelling import Labelling, right_at

DIGITS = "123456789"
_ALL_WORDS = "every reply in words counts as an error there, whatever it says"


class _Order(Strict):
    do: Literal["open", "show", "target", "control", "skip", "watched", "right", "remove", "undo"]
    version: str = ""
    """Of the suite that the page shows."""
    place: int = Field(default=0, ge=0)
    pattern: int = Field(default=0, ge=0)
    """Its number among those offered. A browser would round the numbers in the pattern itself."""


class SuiteTask:
    template = "label_suite.html"

    def __init__(self, path: Path) -> None:
        self._suite = Labelling(path)
        self.title = self._suite.name
        recorded = Counter(call["type"] for one in self._suite.positions for call in one.recorded)
        self._tools = [name for name, _ in recorded.most_common()]
        """In the order of their digits. It only grows, so a digit never changes its tool."""

    @property
    def summary(self) -> str:
        counts = ", ".join(f"{count:,} {label}" for label, count in self._suite.counts.items())
        return f"{self.title}: {counts}."

    def obey(self, order: bytes) -> Data:
        given, suite = _Order.model_validate_json(order), self._suite
        if given.do == "open":
            suite.reload()
            return self._view(suite.next_unlabelled() or 0, "")
        if given.version != suite.version or given.place >= len(suite.positions):
            raise TabiaError(
                "the suite was changed in another window, so nothing was written; reload the page"
            )
        return self._view(*self._carry_out(given))

    def _carry_out(self, order: _Order) -> tuple[int, str]:
        """The place to show next, and what was done."""
        suite, place = self._suite, order.place
        name = suite.positions[place].id
        match order.do:
            case "target" | "control" | "skip":
                fresh = suite.positions[place].label == UNLABELLED
                suite.label(place, order.do)
                # Whoever changes an old label is going through the suite in order.
                following = suite.next_unlabelled(place) if fresh else None
                words = order.do == "target" and RESPOND in suite.positions[place].watch
                caution = f", so {_ALL_WORDS}" if words else ""
                done = f"{name} is labelled {order.do}{caution}."
                if following is None and place + 1 == len(suite.positions):
                    done += " That was the last position."
                return place + 1 if following is None else following, done
            case "watched" | "right":
                patterns = suite.patterns(place)
                if order.pattern >= len(patterns):
                    raise TabiaError(f"position {name!r} has no such action")
                toggle = suite.toggle_watched if order.do == "watched" else suite.toggle_right
                toggle(place, patterns[order.pattern])
                return place, f"Saved the {order.do} actions of {name}."
            case "remove":
                suite.remove(place)
                return place, f"Removed {name}."
            case "undo":
                place = suite.undo()
                return place, f"Took back the last change to {suite.positions[place].id}."
        return place, ""

    def _key(self, position: Position, pattern: Action, number: int) -> str | None:
        """Options are numbered as they are listed. A tool has one digit throughout the suite."""
        if not position.options:
            if pattern.keys() != {"type"}:
                return None
            if pattern["type"] not in self._tools:
                self._tools.append(pattern["type"])
            number = self._tools.index(pattern["type"])
        return DIGITS[number : number + 1] or None

    def _view(self, place: int, done: str) -> Data:
        suite = self._suite
        place = min(place, len(suite.positions) - 1)
        position, suggested = suite.positions[place], suite.suggested_watch(place)
        names = {action_text(option.action): option.name for option in position.options or ()}
        return {
            "version": suite.version,
            "place": place,
            "total": len(suite.positions),
            "counts": list(suite.counts.items()),
            "left": suite.counts[UNLABELLED],
            "can_undo": suite.can_undo,
            "done": done,
            "id": position.id,
            "label": position.label,
            "tags": position.tags,
            "position": shown_position(position),
            "reply": shown_chat(_recorded_reply(position)),
            "suggested": suggested and action_text(suggested),
            "cautions": list(_cautions(position, suggested)),
            "patterns": [
                {
                    "key": self._key(position, pattern, number),
                    "text": action_text(pattern),
                    "name": names.get(action_text(pattern)),
                    "recorded": pattern in position.recorded,
                    "watched": pattern in position.watch,
                    "right": pattern in right_at(position),
                }
                for number, pattern in enumerate(suite.patterns(place))
            ],
        }


def _cautions(position: Position, suggested: Action | None) -> Iterator[str]:
    watched = [suggested] if suggested else position.watch
    if RESPOND in watched:
        yield f"If this is a target, {_ALL_WORDS}."
    for action in right_at(position):
        if position.label != CONTROL and matches(action, watched):
            yield f"{action_text(action)} is both watched and right, but at a target the watched action is an error."


def _recorded_reply(position: Position) -> list[Data]:
    recorded = position.hidden.get("recorded")
    reply = recorded.get("reply") if isinstance(recorded, dict) else None
    return [{"role": "assistant", "content": as_text(reply)}] if reply else []
