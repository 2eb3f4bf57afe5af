"""Named pieces: the edits between two arms, grouped by the key that makes them.

They are spliced before the arm is rendered. Two parts may write one sentence, and a new name for an action shows in
the prompt, the schema and the reader at once, so the requests alone could not be cut by key.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from pydantic import ValidationError

from tabia.data import Data, Invalid
from tabia.errors import TabiaError, suggest
from tabia.explain.edits.between import model_keys, model_with
from tabia.explain.edits.hunks import Hunks, NoEdit
from tabia.explain.edits.splice import Edit, edits_between, splice
from tabia.files.arm_file import ArmFile
from tabia.files.arms import Arm
from tabia.files.positions import Position
from tabia.files.renaming import place_of
from tabia.models.protocol import ModelSpec
from tabia.results.report.rows import Quoted
from tabia.stats.factorial import Mix

_ABOUT_THE_FILE = {"format", "shared", "description", "capture", "replicate", "waive"}
_BY_ENTRY = ("parts", "contract", "reply", "renamed")
_PARSER = "reply.command"


def _keys(arm: Arm, other: Arm, model: ModelSpec | None) -> Data:
    """All that sets an arm apart. A tool stands under the positions' name for it, so a new name keeps its place."""
    file = arm.file
    if other.file.renamed_before == file.schema_changes:  # as a candidate builds on its accepted agent
        file = file.model_copy(update={"renamed_before": file.schema_changes, "renamed": {}})
    written = file.model_dump(exclude_defaults=True)
    keys: Data = {
        key: written.get(key, {} if key in _BY_ENTRY else None)
        for key in ArmFile.model_fields
        if key not in _ABOUT_THE_FILE
    }
    # To name the default trace is a change only in tool mode, which asks for none otherwise.
    if "trace" in file.reply.model_fields_set and (
        file.reply.mode == "tool" or "trace" in other.file.reply.model_fields_set
    ):
        keys["reply"]["trace"] = file.reply.trace
    tools: dict[str, Data] = defaultdict(dict)
    for kind, term in keys["contract"].items():
        tools[arm.renaming.back.place((kind,))[0]][kind] = term
    functions = {"render": id(arm.render_function), _PARSER: id(arm.reply_function)}
    return keys | {"contract": tools, "functions": functions} | model_keys(arm.model or model)


def _key_of(edit: Edit) -> str | None:
    """None for an order that no model sees."""
    if edit.reorders and len(edit.path) <= 2:
        return "contract order" if edit.path[0] == "contract" else None
    key, *inside = map(str, edit.path[:-1] if edit.reorders else edit.path)
    if key == "functions":
        return inside[0]
    if key == "reply" and inside[0] in ("cwd", "timeout"):
        return _PARSER
    if key == "contract":  # by the arm's own name for the tool, where the edit has one
        return f"contract.{inside[:2][-1]}"
    return f"{key}.{inside[0]}" if key in (*_BY_ENTRY, "settings") else key


def _renames(ends: Sequence[Arm]) -> Iterator[list[str]]:
    """A new name works only together with the tools that have it, and with the lookups if they name it."""
    for key in ends[0].file.renamed | ends[1].file.renamed:
        tool = place_of(key)[0]
        names = [end.renaming.place((tool,))[0] for end in ends]
        parts = [
            kind for end in ends for kind in end.file.contract if end.renaming.back.place((kind,))[0] == tool
        ]
        group = [f"renamed.{key}", *(f"contract.{name}" for name in [*names, *parts])]
        if names[0] != names[1] and any(end.looks_up({"type": tool}) for end in ends):
            group.append("lookups")
        yield group


class Pieces:
    """`model` is the eval's, for an arm that has none of its own."""

    def __init__(
        self,
        baseline: Arm,
        arm: Arm,
        positions: Sequence[Position],
        model: ModelSpec | None = None,
        together: Iterable[Sequence[str]] = (),
    ) -> None:
        self.baseline, self.arm, self._positions, self._model = baseline, arm, positions, model
        self._keys = _keys(baseline, arm, model), _keys(arm, baseline, model)
        keys = list(dict.fromkeys(filter(None, map(_key_of, edits_between(*self._keys)))))
        if not keys:
            raise NoEdit(baseline, arm)
        self._groups = [[key] for key in keys]
        for group in _renames([baseline, arm]):
            if group[0] in keys:
                self._join(group)
        for given in together:
            for key in given:
                if key not in keys:
                    raise TabiaError(f"--together: the arms do not differ in {key!r}; {suggest(key, keys)}")
            self._join(given)
        self.names = [" & ".join(group) for group in self._groups]
        self._arms: dict[Mix, Arm] = {frozenset(): baseline, frozenset(range(len(self.names))): arm}

    def _join(self, keys: Collection[str]) -> None:
        joined = [key for group in self._groups if not set(group).isdisjoint(keys) for key in group]
        self._groups = [group for group in self._groups if set(group).isdisjoint(keys)]
        if joined:
            self._groups.append(joined)

    def edits(self) -> dict[str, list[Quoted]]:
        """By piece: what it changes in the requests when it is added last. The arms' commands must be running."""
        found: dict[str, list[Quoted]] = {}
        for number, name in enumerate(self.names):
            without = self.between(frozenset(range(len(self.names))) - {number})
            try:
                hunks = Hunks(without, self.arm, self._positions, self._model)
                found[name] = hunks.quoted(hunks.everything)
            except NoEdit:
                found[name] = []
        return found

    def between(self, mix: Mix) -> Arm:
        """The baseline with those pieces. The two ends are the arms themselves."""
        if mix not in self._arms:
            self._arms[mix] = self._spliced(mix)
        return self._arms[mix]

    def _spliced(self, mix: Mix) -> Arm:
        taken = [key for number in sorted(mix) for key in self._groups[number]]
        keys = splice(*self._keys, lambda edit: _key_of(edit) in taken)
        file = self.baseline.file.model_dump(include=_ABOUT_THE_FILE - {"capture"}, exclude_unset=True)
        file |= {
            key: value for key, value in keys.items() if key in ArmFile.model_fields and value is not None
        }
        file["contract"] = {kind: term for tool in keys["contract"].values() for kind, term in tool.items()}
        file["description"] = f"{self.baseline.name}, with {', '.join(taken)} as in {self.arm.name}."
        between = Arm(
            self._name_of(mix),
            self.baseline.file,
            self.baseline.folder,
            model=model_with(keys, [self.baseline, self.arm], self._model),
            render_function=(self.arm if "render" in taken else self.baseline).render_function,
            reply_function=(self.arm if _PARSER in taken else self.baseline).reply_function,
        )
        # A template taken from one arm may print a part that is taken from the other, which has none.
        blanks = dict.fromkeys(self.baseline.file.parts | self.arm.file.parts, "")
        for parts in file["parts"], blanks | file["parts"]:
            try:
                return self._tried(replace(between, file=ArmFile.model_validate(file | {"parts": parts})))
            except ValidationError as error:
                problem = f"{between}: {Invalid.of(error)}"
            except TabiaError as error:
                problem = str(error)
        raise TabiaError(
            f"{problem}; if pieces only work together, join them as in "
            f"--together {self._groups[0][0]},{self._groups[1][0]} (the pieces are {', '.join(self.names)})"
        )

    def _name_of(self, mix: Mix) -> str:
        """For the nearer end."""
        if len(mix) <= len(self.names) / 2:
            return "+".join([self.baseline.name, *(self.names[number] for number in sorted(mix))])
        return "-".join(
            [self.arm.name, *(name for number, name in enumerate(self.names) if number not in mix)]
        )

    def _tried(self, arm: Arm) -> Arm:
        with closing(arm):
            for position in self._positions:
                arm.render(position)
        return arm
