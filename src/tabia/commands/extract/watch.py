"""The watched actions that `extract` is given, and whether anything in the logs could match them."""

import json
from collections.abc import Iterator, Sequence

from tabia.actions import Action, has_values
from tabia.errors import TabiaError, suggest
from tabia.files.positions import Position
from tabia.logs import Decision
from tabia.logs.chat import json_object, tool_name


def _pattern(text: str) -> Action:
    """From an action's type, or from JSON."""
    if not set(text) & set("{}[]:") and text.strip():
        return {"type": text.strip()}
    if found := json_object(text):
        return found
    raise TabiaError(f'--watch {text!r} is neither a type nor JSON such as {{"type": "bid", "face": 6}}')


class WatchCheck:
    def __init__(self, given: Sequence[Action | str], in_suite: bool = False) -> None:
        """`in_suite` says that the suite that is added to has a watch of its own."""
        self._in_suite = in_suite
        self.patterns = [_pattern(each) if isinstance(each, str) else each for each in given]
        self._unmatched = list(self.patterns)
        self._types: set[str] = set()
        self._all_listed = True

    def require(self, decision: Decision, labelled_by: str) -> None:
        """For a target or a control that has no watch of its own."""
        if not (self.patterns or self._in_suite):
            raise TabiaError(
                f"{labelled_by} need --watch: the action that is an error in a target. "
                f"The decision at {decision.place} has no `watch` of its own"
            )

    def see(self, decision: Decision, position: Position) -> None:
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
