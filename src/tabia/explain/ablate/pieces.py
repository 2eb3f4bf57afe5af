"""The pieces in which two arms differ, and the arms in between."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from tabia.data import Data, Invalid
from tabia.errors import TabiaError, suggest
from tabia.files.arm_file import ArmFile
from tabia.files.arms import Arm
from tabia.files.positions import Position
from tabia.files.renaming import Renaming, place_of
from tabia.stats.factorial import Mix

ORDER = "contract order"
_PARSER = "reply.command"


@dataclass(frozen=True)
class Piece:
    keys: tuple[str, ...]
    """Such as `parts.rules`. Several, if they only change together."""

    @property
    def name(self) -> str:
        return " & ".join(self.keys)


def find_pieces(baseline: Arm, arm: Arm, together: Iterable[Sequence[str]] = ()) -> list[Piece]:
    before, after = _settings(baseline), _settings(arm)
    keys = [key for key in before | after if before.get(key) != after.get(key)]
    old, new = _tools(baseline.file), _tools(arm.file)
    if [kind for kind in old if kind in new] != [kind for kind in new if kind in old]:
        keys.append(ORDER)
    if not keys:
        raise TabiaError(f"{baseline.name} and {arm.name} differ in nothing that a model or a reader sees")
    pieces = [Piece((key,)) for key in keys]
    for group in [*_renames(baseline, arm, keys), *together]:
        for key in group:
            if key not in keys:
                raise TabiaError(f"--together: the arms do not differ in {key!r}; {suggest(key, keys)}")
        joined = [piece for piece in pieces if set(piece.keys) & set(group)]
        pieces = [piece for piece in pieces if piece not in joined]
        pieces += [Piece(tuple(key for piece in joined for key in piece.keys))] if joined else []
    return pieces


def _tools(file: ArmFile) -> dict[str, str]:
    """The keys of its contract, by the positions' names for them."""
    back = Renaming.of(*file.schema_changes).back
    return {back.place((kind,))[0]: kind for kind in file.contract}


def _renames(baseline: Arm, arm: Arm, keys: Collection[str]) -> Iterator[list[str]]:
    """A new name works only together with the tool that has it, and with the lookups if they name it."""
    for key in baseline.file.renamed | arm.file.renamed:
        if f"renamed.{key}" in keys:
            tool = place_of(key)[0]
            names = [one.renaming.place((tool,))[0] for one in (baseline, arm)]
            group = [f"renamed.{key}", *(f"contract.{name}" for name in names)]
            if names[0] != names[1] and any(one.looks_up({"type": tool}) for one in (baseline, arm)):
                group.append("lookups")
            yield [member for member in group if member in keys]


def arm_between(
    baseline: Arm, arm: Arm, pieces: Sequence[Piece], mix: Mix, positions: Sequence[Position]
) -> Arm:
    """The baseline with those pieces taken from `arm`. The two ends are the arms themselves."""
    if len(mix) in (0, len(pieces)):
        return arm if mix else baseline
    taken = [piece for index, piece in enumerate(pieces) if index in mix]
    if len(taken) <= len(pieces) / 2:
        name = "+".join([baseline.name, *(piece.name for piece in taken)])
    else:
        name = "-".join([arm.name, *(piece.name for piece in pieces if piece not in taken)])
    keys = [key for piece in taken for key in piece.keys]
    data = _mixed(baseline.file, arm.file, keys)
    data["description"] = f"{baseline.name}, with {', '.join(keys)} as in {arm.name}."
    # A template taken from one arm may print a part that is taken from the other, which has none.
    blanks = dict.fromkeys(baseline.file.parts | arm.file.parts, "")
    for parts in data["parts"], blanks | data["parts"]:
        try:
            between = Arm(
                name,
                ArmFile.model_validate(data | {"parts": parts}),
                baseline.folder,
                model=baseline.model,
                render_function=(arm if "render" in keys else baseline).render_function,
                reply_function=(arm if _PARSER in keys else baseline).reply_function,
            )
            _renders(between, positions)
        except ValidationError as error:
            problem = f"arm {name}: {Invalid.of(error)}"
        except TabiaError as error:
            problem = str(error)
        else:
            return between
    raise TabiaError(
        f"{problem}; if pieces only work together, join them as in "
        f"--together {','.join(piece.keys[0] for piece in pieces[:2])} "
        f"(the pieces are {', '.join(piece.name for piece in pieces)})"
    )


def _renders(arm: Arm, positions: Sequence[Position]) -> None:
    try:
        for position in positions:
            arm.render(position)
    finally:
        arm.close()


def _settings(arm: Arm) -> dict[str, object]:
    """Each setting that can be a piece, in a form that is equal only if it works alike. Key order counts."""
    file, reply = arm.file, arm.file.reply
    plain = reply.model_dump(exclude={"command", "cwd", "timeout"})
    return {
        "system": file.system,
        "logged_system": file.logged_system,
        "user": file.user,
        "render": arm.render_function or (file.render and (file.render.command, file.render.cwd)),
        **{f"parts.{name}": source for name, source in file.parts.items()},
        **{f"contract.{kind}": json.dumps(term.model_dump()) for kind, term in file.contract.items()},
        **{f"reply.{key}": json.dumps(value) for key, value in plain.items()},
        # A tool has a trace only if the arm names one, so there naming the default is a change.
        "reply.trace": (reply.trace, reply.mode == "tool" and "trace" in reply.model_fields_set),
        _PARSER: arm.reply_function or (reply.command and (reply.command, reply.cwd)),
        **{f"renamed.{key}": name for key, name in file.renamed.items()},
        "lookups": file.lookups and file.lookups.model_dump(exclude={"timeout"}),
        "shuffle": json.dumps(file.shuffle),
    }


def _mixed(baseline: ArmFile, arm: ArmFile, keys: Collection[str]) -> Data:
    before, after = baseline.model_dump(exclude_unset=True), arm.model_dump(exclude_unset=True)
    taken = {*keys, *(["reply.cwd", "reply.timeout"] if _PARSER in keys else [])}

    def pick(old: Data, new: Data, prefix: str = "") -> Data:
        sides = {key: new if prefix + key in taken else old for key in old | new}
        return {key: side[key] for key, side in sides.items() if key in side}

    data = pick(before, after)
    for key in ("parts", "contract", "reply", "renamed"):
        data[key] = pick(before.get(key, {}), after.get(key, {}), f"{key}.")
    # A tool keeps its place under a new name.
    first, second = (arm, baseline) if ORDER in taken else (baseline, arm)
    order = [
        tools.get(name) for name in _tools(first) | _tools(second) for tools in map(_tools, (first, second))
    ]
    data["contract"] = dict(sorted(data["contract"].items(), key=lambda item: order.index(item[0])))
    return data
