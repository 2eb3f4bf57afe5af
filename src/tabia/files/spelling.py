"""Calls and conversations in an arm's spelling at one position, and back in the position's own."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from tabia.actions import Action, call_action, call_arguments, same, without_nulls
from tabia.data import Data
from tabia.files.contract import Contract
from tabia.files.renaming import Renaming, both, sample_calls
from tabia.files.reshaping import converted

Translator = Callable[[Literal["to", "back"], Action], Action]


@dataclass(frozen=True)
class Spelling:
    renaming: Renaming = field(default_factory=Renaming)
    logged: Contract = field(default_factory=dict)
    own: Contract = field(default_factory=dict)
    """The position's tools and the arm's. Where both are known, a number and its text are converted."""
    translate: Translator | None = None
    """The user's, which comes after the renaming."""

    def __bool__(self) -> bool:
        return bool(self.renaming or self.translate) or (bool(self.own) and self.logged != self.own)

    @cached_property
    def offered(self) -> Contract:
        """The position's tools in the arm's spelling. Raises ValueError if that would confuse two of their calls."""
        for call in sample_calls(self.logged) if self.renaming else ():
            self._refuse_confusion(call, self.renaming.back.action(self.renaming.action(call)))
        return self.renaming.contract(self.logged)

    @cached_property
    def _own_renamed_back(self) -> Contract:
        return self.renaming.back.contract(self.own)

    def to(self, call: Action) -> Action:
        """Raises ValueError unless it can be turned back."""
        renamed = self.renaming.action(_fitted(call, self.logged, self._own_renamed_back))
        written = self.translate("to", renamed) if self.translate else renamed
        self._refuse_confusion(call, self.back(written))
        return written

    def back(self, written: Action) -> Action:
        call = self.renaming.back.action(self.translate("back", written) if self.translate else written)
        return _fitted(call, self._own_renamed_back, self.logged)

    def is_old(self, written: Action) -> bool:
        """A schema may let an old name through. Mapped back, it would look just like the new one."""
        return not _alike(self.renaming.action(self.renaming.back.action(written)), written)

    @staticmethod
    def _refuse_confusion(call: Action, there_and_back: Action) -> None:
        if not _alike(call, there_and_back):
            raise ValueError(
                f"{both(call, there_and_back)} would be spelt alike; spell all positions in one way, "
                "or give the first a new name too"
            )

    def messages(self, messages: list[Data]) -> list[Data]:
        return respelt(messages, self.to) if self else messages


def _bare(value: Any) -> Any:
    """Without empty mappings, which moving their fields may add or take away."""
    if not isinstance(value, dict):
        return value
    return {key: inner for key, inner in zip(value, map(_bare, value.values()), strict=True) if inner != {}}


def _alike(first: Action, second: Action) -> bool:
    return same(_bare(without_nulls(first)), _bare(without_nulls(second)))


def _fitted(call: Action, was: Contract, asked: Contract) -> Action:
    if (tool := call["type"]) not in was or tool not in asked:
        return call
    return call_action(tool, converted(call_arguments(call), was[tool].parameters, asked[tool].parameters))


def respelt(messages: list[Data], spell: Callable[[Action], Action]) -> list[Data]:
    """A conversation with its calls, and the `name` of their results, spelt otherwise. Words are left as they are."""
    names: dict[object, str] = {}

    def function(given: Any, id: object) -> Any:
        if not isinstance(given, dict) or not isinstance(given.get("name"), str):
            return given
        written = arguments = given.get("arguments")
        with suppress(TypeError, ValueError):  # a logged model's broken JSON is sent on as it was
            arguments = json.loads(written)  # type: ignore[arg-type]
        call = spell(call_action(given["name"], arguments if isinstance(arguments, dict) else {}))
        names[id] = names[given["name"]] = call["type"]
        if not isinstance(arguments, dict) or (new := call_arguments(call)) == arguments:
            return given | {"name": call["type"]}
        spacing = (", ", ": ") if '": ' in str(written) else (",", ":")
        as_text = json.dumps(new, ensure_ascii=False, separators=spacing)
        return given | {"name": call["type"], "arguments": as_text if isinstance(written, str) else new}

    def message(given: Data) -> Data:
        new = dict(given)
        if given["role"] in ("tool", "function") and isinstance(name := given.get("name"), str):
            new["name"] = names.get(given.get("tool_call_id") or name) or names.get(name, name)
        if "function_call" in given:
            new["function_call"] = function(given["function_call"], None)
        if isinstance(given.get("tool_calls"), list):
            new["tool_calls"] = [
                call | {"function": function(call["function"], call.get("id"))}
                if isinstance(call, dict) and "function" in call
                else call
                for call in given["tool_calls"]
            ]
        return new

    return list(map(message, messages))
