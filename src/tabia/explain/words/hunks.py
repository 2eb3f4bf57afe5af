"""The hunks in which two arms differ, and the arm that has any mix of their edits."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from pydantic import ValidationError

from tabia.data import Invalid
from tabia.errors import TabiaError
from tabia.explain.words.places import place_of
from tabia.explain.words.rendered import Rendered
from tabia.explain.words.settings import Settings
from tabia.explain.words.splice import Edit, edits_between, splice
from tabia.files.arms import Arm
from tabia.files.positions import Position
from tabia.files.user_code import UserCode
from tabia.models.protocol import Request
from tabia.results.report.rows import Quoted
from tabia.stats.factorial import Mix


@dataclass(frozen=True, eq=False, kw_only=True)
class Between(Arm):
    """It starts no program of its own, but asks those of the two ends."""

    reads_as: Arm
    looks_up_as: Arm
    spliced: Callable[[Position, int], Request] | None
    """Its request, where an end runs code."""

    @cached_property
    def parser(self) -> UserCode | None:
        return self.reads_as.parser

    @cached_property
    def lookup_command(self) -> UserCode | None:
        return self.looks_up_as.lookup_command

    def _build(self, builder: UserCode, position: Position, index: int) -> Request:
        assert self.spliced
        return self.spliced(position, index)


class Hunks:
    """The search knows a *step* by its number: one edit, or several that can only be made together.

    The two arms' commands must be running.
    """

    def __init__(self, baseline: Arm, arm: Arm, positions: Sequence[Position]) -> None:
        self.baseline, self.arm, self._position = baseline, arm, positions[0]
        self._settings = settings = Settings(baseline, arm)
        if settings.run_code and settings.old["shuffle"] != settings.new["shuffle"]:
            raise TabiaError(
                f"{baseline.name} and {arm.name} show the options in different orders, so the prompts that their "
                "code writes cannot be mixed; give both the same 'shuffle'"
            )
        self._rendered = Rendered(baseline, arm, positions) if settings.run_code else None
        self._in_files = edits_between(settings.old, settings.new)
        self._edits = [*(self._rendered.edits if self._rendered else ()), *self._in_files]
        if not self._edits:
            raise TabiaError(
                f"{baseline.name} and {arm.name} differ in nothing that a model or a reader sees"
            )
        self.steps = list(self._standing(_joined(self._edits)))
        paragraphs = defaultdict(set)
        for number, step in enumerate(self.steps):
            paragraphs[step[0].path, step[0].paragraph].add(number)
        self.hunks: list[Mix] = list(map(frozenset, paragraphs.values()))
        self.everything: Mix = frozenset(range(len(self.steps)))

    def quoted(self, mix: Mix) -> list[Quoted]:
        """Its edits, paragraph by paragraph."""
        chosen, found = self._edits_of(mix), defaultdict(list)
        for edit in filter(chosen.__contains__, self._edits):
            found[edit.path, edit.paragraph].append(edit)
        return list(map(self._quoted, found.values()))

    def _quoted(self, edits: Sequence[Edit]) -> Quoted:
        file, line = place_of(edits[0], self.arm) if edits[0] in self._in_files else (None, None)
        return Quoted(
            piece=edits[0].piece,
            file=file,
            line=line,
            removed="\n".join(edit.removed for edit in edits if edit.removed),
            added="\n".join(edit.added for edit in edits if edit.added),
        )

    def between(self, mix: Mix, name: str) -> Arm:
        """The baseline with those steps taken. Raises TabiaError if that is no arm."""
        if mix and mix != self.everything:
            return self._between(self._edits_of(mix), name)
        end = self.arm if mix else self.baseline
        return Between(
            name,
            end.file,
            end.folder,
            render_function=end.builder,
            reply_function=end.reply_function,
            reads_as=end,
            looks_up_as=end,
            spliced=end.render,
        )

    def _edits_of(self, mix: Mix) -> set[Edit]:
        return {edit for number in mix for edit in self.steps[number]}

    def _between(self, edits: set[Edit], name: str) -> Arm:
        settings, takes = self._settings, edits.__contains__
        data = splice(settings.old, settings.new, takes)
        try:
            file = settings.file(data)
        except ValueError as error:
            raise TabiaError(Invalid.of(error) if isinstance(error, ValidationError) else error) from None
        reader = settings.owner(data, "reply", "command")
        return Between(
            name,
            file,
            self.arm.folder,
            render_function=self.arm.builder or self.baseline.builder,
            reply_function=reader.reply_function,
            reads_as=reader,
            looks_up_as=settings.owner(data, "lookups"),
            spliced=partial(self._rendered.request, takes=takes) if self._rendered else None,
        )

    def _standing(self, steps: Iterable[list[Edit]]) -> Iterator[list[Edit]]:
        """Joins those that break the arm when they are made or undone alone, as `{% if %}` does without its end."""
        waiting: list[Edit] = []
        for step in steps:
            if self._stands(step):
                yield step
            elif self._stands(waiting := [*waiting, *step]):
                yield waiting
                waiting = []
        if waiting:
            yield waiting

    def _stands(self, edits: Sequence[Edit]) -> bool:
        try:
            for made in set(edits), set(self._edits) - set(edits):
                self._between(made, "between").render(self._position)
        except TabiaError:
            return False
        return True


def _joined(edits: Sequence[Edit]) -> list[list[Edit]]:
    """Half of a move, or of a new required argument, might do harm that the whole change does not do."""
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet(edits)
    gone = {edit.removed: edit for edit in edits if edit.word is not None and not edit.added}
    required = {edit.path[:-1]: edit for edit in edits if edit.path[-1] == "required"}
    for edit in edits:
        if not edit.removed and edit.added in gone:
            groups.merge(edit, gone.pop(edit.added))
        if edit.whole and edit.path[-2:-1] == ("properties",) and edit.path[:-2] in required:
            groups.merge(edit, required[edit.path[:-2]])
    steps = defaultdict(list)
    for edit in edits:
        steps[groups[edit]].append(edit)
    return list(steps.values())
