"""Cells, each of one model, arm and position; the draws that sample them; and the key of each draw."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from weakref import ref

from tabia.data import digest
from tabia.files.arms import Arm
from tabia.files.eval_file import MEASURE_NAMES, RECORDED_MEASURES, MeasureEntry
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.files.templates import Expression
from tabia.models.protocol import ModelSpec, Request, Weighing
from tabia.replies.lookups import Lookups
from tabia.replies.reading import Rulings
from tabia.spool import Spool


@dataclass(frozen=True)
class Draw:
    model: ModelSpec
    request: Request
    """With its sampling settings."""
    position: str
    """The position's identity."""
    replicate: int
    index: int
    in_match: bool = False
    """No part of the key."""
    lookups: Lookups | None = field(default=None, compare=False)
    """What may answer its reply, so that the sample has another step. No part of the key."""

    @cached_property
    def key(self) -> str:
        return digest(
            {
                "route": {"model": self.model.model, "api_base": self.model.api_base},
                "request": self.request.identity,
                "position": self.position,
                "replicate": self.replicate,
                "index": self.index,
            }
        )


_TYPE = re.compile(r"\baction\.type\b")


def reads_words(entry: MeasureEntry) -> bool:
    """Such a measure is never scored by chances."""
    return entry.ask is not None or any(map(entry.reads, ("text", "reasoning", "trace", "reply")))


def reads_only_type(entry: MeasureEntry) -> bool:
    """Whether, `watched` aside, the action's type is all that it needs of a reply."""
    if entry.holds is None or entry.otherwise is not None:  # then it matters whether the action is legal
        return False
    rest = [
        Expression(_TYPE.sub("id", source), MEASURE_NAMES) for source in (entry.holds, entry.when or "true")
    ]
    return not any(one.reads(name) for one in rest for name in ("action", "actions", "option", "outcome"))


def needs_arguments(eval: Eval) -> bool:
    """Whether any of its measures may tell apart two actions of one type, whatever a position watches."""
    graded = {"accuracy", *RECORDED_MEASURES} & (set(eval.measure_names) - set(eval.measures))
    named = {"first_option", "off_contract"} & {eval.headline, *(gate.measure for gate in eval.gates)}
    own = (entry for entry in eval.measures.values() if not reads_words(entry))
    return bool(graded or named) or not all(map(reads_only_type, own))


def weighing_of(arm: Arm, position: Position, *, arguments: bool) -> Weighing | None:
    """None for an arm with lookups, since a reply there need not be a decision."""
    reply = arm.file.reply
    if arm.file.lookups:
        return None
    if reply.mode == "line":
        after = reply.prefix
    elif reply.mode in ("json", "schema") and reply.asked_fields:
        after = f"{json.dumps(reply.action, ensure_ascii=False)}:"
    else:
        after = ""
    watches_arguments = any(pattern.keys() != {"type"} for pattern in position.watch)
    return Weighing(after, reply.action, whole=arguments or watches_arguments or arm.parser is not None)


@dataclass(frozen=True, eq=False)
class Cell:
    """It renders a request once. A suite's prompts may not all fit in memory, so they wait in a spool."""

    model: ModelSpec
    arm: Arm
    position: Position
    spool: Spool = field(default_factory=Spool, repr=False)
    weighing: Weighing | None = None
    """Without it, samples are counted, whatever the model's `probabilities`."""
    version: str = ""
    """If its first samples came from another version of the model: the one that it is drawn again for."""
    rulings: Rulings = field(default_factory=dict, init=False, repr=False)
    _places: dict[int, int] = field(default_factory=dict, init=False, repr=False)
    _in_use: dict[int, ref[Request]] = field(default_factory=dict, init=False, repr=False)

    @property
    def shuffle_seed(self) -> int | None:
        """None if all its samples have one request. 0 is a seed, though Python takes it for false."""
        return None if self.arm.file.shuffle is False else int(self.arm.file.shuffle)

    def request(self, index: int = 0) -> Request:
        index = 0 if self.shuffle_seed is None else index
        request = self._in_use[index]() if index in self._in_use else None
        if request is None:
            request = replace(Request(*self.spool.get(self._place(index))), weighing=self.weighing)
            self._in_use[index] = ref(request)
        return request

    def _place(self, index: int) -> int:
        """Where the spool has the fields of that sample's request."""
        if index not in self._places:
            built = self.arm.render(self.position, index)
            sampling = built.sampling | self.model.sampling
            fields = built.messages, built.tools, built.tool_choice, built.response_format, sampling
            self._places[index] = self.spool.put(fields)
        return self._places[index]

    def is_same_as(self, other: "Cell") -> bool:
        """Whether the two have the same samples, and are sure to read them alike."""
        alike = self.arm.reader == other.arm.reader and self.shuffle_seed == other.shuffle_seed
        return alike and self.draw(0).key == other.draw(0).key

    def draw(self, index: int) -> Draw:
        """That sample's first step."""
        file = self.arm.file
        lookups = Lookups(file.lookups, self.arm, self.position, index) if file.lookups else None
        replicate = int(digest([file.replicate, self.version])[:8], 16) if self.version else file.replicate
        return Draw(
            self.model, self.request(index), self.position.identity, replicate, index, lookups=lookups
        )


def cells(eval: Eval) -> list[Cell]:
    spool, arguments = Spool(), needs_arguments(eval)
    specs = [(arm, arm.spec(model)) for arm in eval.arms for model in eval.models]
    return [
        Cell(
            model,
            arm,
            position,
            spool,
            weighing_of(arm, position, arguments=arguments) if model.probabilities else None,
        )
        for position in eval.suite.positions
        for arm, model in specs
    ]
