"""Cells: one model, arm and position, and the draws that sample them."""

from dataclasses import dataclass, field, replace
from weakref import ref

from tabia.data import digest
from tabia.files.arms import Arm
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.models.probabilities import Weighing
from tabia.models.protocol import ModelSpec, Request
from tabia.replies.lookups import Lookups
from tabia.replies.reading import Rulings
from tabia.sampling.draw import Draw
from tabia.sampling.probabilities import needs_arguments, weighing_of
from tabia.spool import Spool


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

    def request(self, index: int = 0) -> Request:
        index = 0 if self.arm.file.shuffle is False else index
        request = self._in_use[index]() if index in self._in_use else None
        if request is None:
            request = replace(Request(*self.spool.get(self.place(index))), weighing=self.weighing)
            self._in_use[index] = ref(request)
        return request

    def place(self, index: int) -> int:
        """Where the spool has the fields of that sample's request."""
        index = 0 if self.arm.file.shuffle is False else index
        if index not in self._places:
            built = self.arm.render(self.position, index)
            fields = (
                built.messages,
                built.tools,
                built.tool_choice,
                built.response_format,
                self.model.sampling,
            )
            self._places[index] = self.spool.put(fields)
        return self._places[index]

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
    return [
        Cell(
            model,
            arm,
            position,
            spool,
            weighing_of(arm, position, arguments=arguments) if model.probabilities else None,
        )
        for position in eval.suite.positions
        for arm in eval.arms
        for model in eval.models
    ]
