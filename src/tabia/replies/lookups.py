"""Answers a reply that only looks something up, so that the model can go on. No result is ever invented."""

import json
from dataclasses import dataclass
from functools import cached_property

from pydantic import StrictStr, ValidationError

from tabia.actions import Action, same, without_nulls
from tabia.data import Data, Invalid, Strict
from tabia.files.arm_file import LookupSpec
from tabia.files.arms import Arm
from tabia.files.positions import Position
from tabia.models.protocol import Reply
from tabia.replies.reading import Reading
from tabia.text import excerpt


class Unanswered(ValueError):
    """Why the model cannot go on."""


class _Answered(Strict):
    """What a lookups command answers."""

    result: StrictStr | None


@dataclass(frozen=True)
class Lookups:
    """Those of one sample, as they stand at one of its steps."""

    spec: LookupSpec
    arm: Arm
    position: Position
    index: int
    made: int = 0
    """The replies before this step."""

    @property
    def left(self) -> int:
        return self.spec.max - self.made

    @cached_property
    def known_bytes(self) -> int:
        """Of all the results that are known beforehand."""
        recorded = [one.result for one in self.position.results if self.arm.looks_up(one.call)]
        return len(json.dumps([*recorded, *self.spec.fixed.values()]))

    def results(self, reading: Reading) -> list[str]:
        """One for each of its lookups. Raises Unanswered."""
        if not self.left:
            raise Unanswered(
                f"it was still looking things up after {self.spec.max} replies, which is lookups.max"
            )
        return list(map(self._result, reading.lookups))

    def _result(self, call: Action) -> str:
        written = self.arm.spelling(self.position).to(call)
        if written["type"] in self.spec.fixed:
            return self.spec.fixed[written["type"]]
        for recorded in self.position.results:
            if same(without_nulls(recorded.call), without_nulls(call)):
                return recorded.result
        if command := self.arm.code.lookups:
            answer = self.arm.look_up(self.position, written)
            try:
                result = None if answer is None else _Answered.model_validate(answer).result
            except ValidationError as error:
                raise command.error(f"gave neither {{result}} nor null: {Invalid.of(error)}") from None
            if result is not None:
                return result
        raise Unanswered(f"there is no result for its lookup {excerpt(json.dumps(call, ensure_ascii=False))}")

    def exchange(self, reply: Reply, reading: Reading) -> list[Data]:
        """A reply that only looks things up, and the results that it asks for, as messages. Raises Unanswered."""
        results = self.results(reading)
        calls = [_whole(call, f"call_{self.made}_{number}") for number, call in enumerate(reading.calls)]
        # Some providers want a reply's thinking and signatures back with its results.
        rest = {key: value for key, value in reply.message.items() if value and key != "function_call"}
        return [
            rest | {"role": "assistant", "content": reading.text or None, "tool_calls": calls},
            *(
                {"role": "tool", "tool_call_id": call["id"], "content": result}
                for call, result in zip(calls, results, strict=True)
            ),
        ]


def _whole(call: Data, spare_id: str) -> Data:
    """With all that a request's call needs, which some servers leave out of a reply's."""
    arguments = call["function"].get("arguments") or {}
    spelt = arguments if isinstance(arguments, str) else json.dumps(arguments)
    function = call["function"] | {"arguments": spelt}
    return call | {"id": call.get("id") or spare_id, "type": "function", "function": function}
