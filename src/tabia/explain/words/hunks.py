"""The hunks in which what two arms send differs, and the arm that has any mix of their edits."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from tabia.actions import Action
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.explain.words.places import Sources
from tabia.explain.words.rendered import Rendered
from tabia.explain.words.splice import Edit, edits_between, splice
from tabia.files.arms import Arm
from tabia.files.contract import Contract, contract_of
from tabia.files.positions import Position
from tabia.files.spelling import Spelling
from tabia.files.tools import openai_tools
from tabia.files.user_code import UserCode
from tabia.models.protocol import ModelSpec, Request
from tabia.results.report.rows import Quoted
from tabia.stats.factorial import Mix

_READER, _READS_OTHERWISE = "reply", "another way to read replies"


@dataclass(frozen=True, eq=False, kw_only=True)
class Between(Arm):
    """It sends what it is told to, and reads replies as another arm does. It starts no program of its own."""

    reads_as: Arm
    sends: Callable[[Position, int], Request]
    _contracts: dict[str, Contract] = field(default_factory=dict)

    @classmethod
    def of(
        cls, name: str, reader: Arm, sends: Callable[[Position, int], Request], model: ModelSpec | None
    ) -> Arm:
        return cls(
            name, reader.file, reply_function=reader.reply_function, model=model, reads_as=reader, sends=sends
        )

    @cached_property
    def builder(self) -> UserCode | None:
        return self.reads_as.builder

    @cached_property
    def parser(self) -> UserCode | None:
        return self.reads_as.parser

    @cached_property
    def lookup_command(self) -> UserCode | None:
        return self.reads_as.lookup_command

    def look_up(self, position: Position, call: Action) -> Any:
        return self.reads_as.look_up(position, call)

    def spelling(self, position: Position) -> Spelling:
        return self.reads_as.spelling(position)

    def render(self, position: Position, index: int = 0) -> Request:
        return self.sends(position, index)

    def contract_for(self, position: Position, index: int = 0) -> Contract:
        if position.identity not in self._contracts:
            tools = self.render(position).tools if _reads_by_its_tools(self.reads_as) else None
            self._contracts[position.identity] = contract_of(openai_tools(tools)) if tools else {}
        return self._contracts[position.identity] or self.reads_as.contract_for(position, index)


def _reads_by_its_tools(arm: Arm) -> bool:
    plain = not any(term.name or term.constants for term in arm.file.contract.values())
    return plain and arm.file.reply.mode == "tool" and not (arm.file.reply.asked_fields or arm.parser)


def _undescribed(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {
        key: _undescribed(one)
        for key, one in value.items()
        if not (key == "description" and isinstance(one, str))
    }


def _unsent(arm: Arm, model: ModelSpec | None) -> Data:
    """What sets an arm apart beside its requests. A value that can only be taken whole is in a list."""
    reader = arm.file.model_dump(include={"reply", "lookups", "translate"}, exclude_defaults=True)
    reader |= {"code": repr([arm.renaming, arm.reply_function])}
    if not _reads_by_its_tools(arm):
        reader["contract"] = {
            kind: _undescribed(term.model_dump(exclude_defaults=True))
            for kind, term in arm.file.contract.items()
        }
    for key in ("tool_choice", "response_format", "timeout"):
        reader.get("reply", {}).pop(key, None)
    spec = arm.model or model
    return {
        "model": list(filter(None, [spec.model, spec.api_base])) if spec else [],
        "settings": {key: [value] for key, value in sorted(spec.sampling.items())} if spec else {},
        _READER: [None, {key: value for key, value in reader.items() if value}],
    }


class Hunks:
    """The search knows a *step* by its number: one edit, or several that can only be made together.

    The two arms' commands must be running. `model` is the eval's, for an arm that has none of its own.
    """

    def __init__(
        self, baseline: Arm, arm: Arm, positions: Sequence[Position], model: ModelSpec | None = None
    ) -> None:
        self.baseline, self.arm, self.positions = baseline, arm, positions
        self._model = model if baseline.model or arm.model else None
        if repr(baseline.file.shuffle) != repr(arm.file.shuffle):
            raise TabiaError(
                f"{baseline.name} and {arm.name} show the options in different orders, so their prompts cannot be "
                "mixed; give both the same 'shuffle'"
            )
        self._rendered, self._sources = Rendered(baseline, arm, positions), Sources(arm)
        self._unsent = [_unsent(end, self._model) for end in (baseline, arm)]
        self._own = edits_between(*self._unsent)
        self._edits = [*self._rendered.edits, *self._own]
        if not self._edits:
            raise TabiaError(
                f"{baseline.name} and {arm.name} differ in nothing that a model or a reader sees"
            )
        self.steps = _joined(self._edits)
        paragraphs = defaultdict(set)
        for number, step in enumerate(self.steps):
            paragraphs[step[0].path, step[0].paragraph].add(number)
        self.hunks: list[Mix] = list(map(frozenset, paragraphs.values()))
        self.everything: Mix = frozenset(range(len(self.steps)))

    def edits_of(self, mix: Mix) -> set[Edit]:
        return {edit for number in mix for edit in self.steps[number]}

    def quoted(self, mix: Mix) -> list[Quoted]:
        """Its edits, paragraph by paragraph."""
        chosen, found = self.edits_of(mix), defaultdict(list)
        for edit in filter(chosen.__contains__, self._edits):
            found[edit.path, edit.paragraph].append(edit)
        return list(map(self._quoted, found.values()))

    def _quoted(self, edits: Sequence[Edit]) -> Quoted:
        if edits[0].path == (_READER,):
            return Quoted(
                piece=_READER, file=None, line=None, removed="", added=_READS_OTHERWISE, is_fixed=True
            )
        is_own = edits[0] in self._own
        file, line = (None, None) if is_own else self._sources.place_of(edits[0])
        sides = [[edit.removed for edit in edits], [edit.added for edit in edits]]
        removed, added = (
            "\n".join(text[1:-1] if is_own else text for text in side if text) for side in sides
        )
        is_fixed = is_own or (file is not None and self._rendered.fixed.issuperset(edits))
        return Quoted(
            piece=edits[0].piece, file=file, line=line, removed=removed, added=added, is_fixed=is_fixed
        )

    def between(self, mix: Mix, name: str) -> Arm:
        """The baseline with those steps taken."""
        if not mix or mix == self.everything:
            end = self.arm if mix else self.baseline
            return Between.of(name, end, end.render, end.model)
        takes = self.edits_of(mix).__contains__
        unsent = splice(self._unsent[0], self._unsent[1], takes)

        def owner(key: str) -> Arm:
            return self.arm if unsent[key] == self._unsent[1][key] else self.baseline

        model = self._model and (owner("model").model or self._model)
        sampling = {key: value for key, [value] in unsent["settings"].items()}
        model = model and model.model_copy(update={"sampling": sampling})
        return Between.of(name, owner(_READER), partial(self._rendered.request, takes=takes), model)


def _joined(edits: Sequence[Edit]) -> list[list[Edit]]:
    """Half of a move, of a new required argument or of a new name might do harm that the whole change does not do."""
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet(edits)
    gone = {edit.removed: edit for edit in edits if edit.near is not None and not edit.added}
    required = {edit.path[:-1]: edit for edit in edits if edit.path[-1] == "required"}
    reader = next((edit for edit in edits if edit.path == (_READER,)), None)
    for edit in edits:
        if not edit.removed and edit.added in gone:
            groups.merge(edit, gone.pop(edit.added))
        if edit.whole and edit.path[-2:-1] == ("properties",) and edit.path[:-2] in required:
            groups.merge(edit, required[edit.path[:-2]])
        is_form = (
            edit.path[0] in ("tools", "tool_choice", "response_format") and edit.path[-1] != "description"
        )
        if reader and (is_form or " calls" in str(edit.path[0])):
            groups.merge(edit, reader)
    steps = defaultdict(list)
    for edit in edits:
        steps[groups[edit]].append(edit)
    return list(steps.values())
