"""The hunks in which what two arms send differs, and the arm that has any mix of their edits."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.explain.edits.between import Between, model_keys, model_with, reads_by_its_tools, shuffled_as
from tabia.explain.edits.places import Sources
from tabia.explain.edits.rendered import Rendered
from tabia.explain.edits.splice import Edit, edits_between, splice
from tabia.files.arms import Arm
from tabia.files.positions import Position
from tabia.models.protocol import ModelSpec
from tabia.results.report.rows import Quoted
from tabia.stats.factorial import Mix

_READER, _READS_OTHERWISE = "reply", "another way to read replies"


class NoEdit(TabiaError):
    def __init__(self, baseline: Arm, arm: Arm) -> None:
        super().__init__(f"{baseline.name} and {arm.name} differ in nothing that a model or a reader sees")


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
    if not reads_by_its_tools(arm):
        reader["contract"] = {
            kind: _undescribed(term.model_dump(exclude_defaults=True))
            for kind, term in arm.file.contract.items()
        }
    for key in ("tool_choice", "response_format", "timeout"):
        reader.get("reply", {}).pop(key, None)
    return model_keys(arm.model or model) | {
        "shuffle": [arm.file.shuffle],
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
        self._model = model
        self._rendered = Rendered(baseline, shuffled_as(baseline, arm), positions)
        self._sources = Sources(arm)
        self._unsent = [_unsent(end, model) for end in (baseline, arm)]
        self._own = edits_between(*self._unsent)
        self._edits = [*self._rendered.edits, *self._own]
        if not self._edits:
            raise NoEdit(baseline, arm)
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
            return Between.like(end, name=name, sends=end.render)
        takes = self.edits_of(mix).__contains__
        unsent = splice(self._unsent[0], self._unsent[1], takes)

        def owner(key: str) -> Arm:
            return self.arm if repr(unsent[key]) == repr(self._unsent[1][key]) else self.baseline

        ends = shuffled_as(owner("shuffle"), self.baseline), shuffled_as(owner("shuffle"), self.arm)
        return Between.like(
            shuffled_as(owner("shuffle"), owner(_READER)),
            name=name,
            model=model_with(unsent, ends, self._model),
            sends=partial(self._rendered.request, ends, takes),
        )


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
