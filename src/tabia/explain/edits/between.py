"""An arm between two others, and the model that it is sent to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from tabia.actions import Action
from tabia.data import Data
from tabia.files.arms import Arm
from tabia.files.contract import Contract, contract_of
from tabia.files.positions import Position
from tabia.files.spelling import Spelling
from tabia.files.tools import openai_tools
from tabia.files.user_code import ArmCode
from tabia.models.protocol import ModelSpec, Request

Sender = Callable[[Position, int], Request]


@dataclass(frozen=True, eq=False, kw_only=True)
class Between(Arm):
    """It reads replies as another arm does, and starts no program of its own."""

    reads_as: Arm
    sends: Sender | None = None
    """In place of what its file would send."""
    _contracts: dict[str, Contract] = field(default_factory=dict)

    @classmethod
    def like(cls, arm: Arm, **changes: Any) -> Self:
        same = cls(arm.name, arm.file, reply_function=arm.reply_function, model=arm.model, reads_as=arm)
        return replace(same, **changes)

    @cached_property
    def code(self) -> ArmCode:
        return self.reads_as.code

    def look_up(self, position: Position, call: Action) -> Any:
        return self.reads_as.look_up(position, call)

    def spelling(self, position: Position) -> Spelling:
        return self.reads_as.spelling(position)

    def render(self, position: Position, index: int = 0) -> Request:
        return (self.sends or super().render)(position, index)

    def contract_for(self, position: Position, index: int = 0) -> Contract:
        if position.identity not in self._contracts:
            tools = self.render(position).tools if reads_by_its_tools(self.reads_as) else None
            self._contracts[position.identity] = contract_of(openai_tools(tools)) if tools else {}
        return self._contracts[position.identity] or self.reads_as.contract_for(position, index)


def shuffled_as(other: Arm, arm: Arm) -> Arm:
    """`arm`, with the options in the other's order."""
    if repr(arm.file.shuffle) == repr(other.file.shuffle):  # a seed of 0 is not false
        return arm
    return Between.like(arm, file=arm.file.model_copy(update={"shuffle": other.file.shuffle}))


def reads_by_its_tools(arm: Arm) -> bool:
    plain = not any(term.name or term.constants for term in arm.file.contract.values())
    return plain and arm.file.reply.mode == "tool" and not (arm.file.reply.asked_fields or arm.parser)


def model_keys(spec: ModelSpec | None) -> Data:
    """A model as data to find edits in. A value that can only be taken whole is in a list."""
    return {
        "model": list(filter(None, [spec.model, spec.api_base])) if spec else [],
        "settings": {key: [value] for key, value in sorted(spec.sampling.items())} if spec else {},
    }


def model_with(keys: Data, ends: Sequence[Arm], model: ModelSpec | None) -> ModelSpec | None:
    """From a mix of the two ends' `model_keys`. None where both are sent to the eval's `model`."""
    if not any(end.model for end in ends):
        return None
    before, after = (end.model or model for end in ends)
    spec = after if model_keys(after)["model"] == keys["model"] else before
    sampling = {key: value for key, [value] in keys["settings"].items()}
    return spec and spec.model_copy(update={"sampling": sampling})
