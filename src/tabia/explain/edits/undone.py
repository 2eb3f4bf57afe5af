"""The file of an arm with some of its edits undone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.explain.edits.hunks import Hunks
from tabia.explain.edits.rendered import swaps, unfilled
from tabia.explain.edits.splice import splice
from tabia.files.arm_file import ArmFile
from tabia.files.arms import Arm
from tabia.stats.factorial import Mix


def _attempts(hunks: Hunks, guilty: Mix, undone: Arm) -> Iterator[Data]:
    old, new = (
        end.file.model_dump(exclude_unset=True, exclude={"capture"}) for end in (hunks.baseline, hunks.arm)
    )
    alike = {swaps(edit.removed, edit.added) for edit in hunks.edits_of(guilty)}
    yield splice(old, new, lambda edit: swaps(edit.removed, edit.added) not in alike)
    # The baseline's prompt may be in no file, but in the log or in code.
    prompt = undone.render(unfilled(hunks.positions[0], [hunks.baseline, hunks.arm])).messages[0]
    yield new | {"system": {"text": prompt["content"]}}
    yield new | {
        "edit": [
            one
            for one in new.get("edit", [])
            if not any(one["replace"] in edit.added for edit in hunks.edits_of(guilty))
        ]
    }


def undone_file(hunks: Hunks, guilty: Mix, undone: Arm) -> Data | None:
    """None unless one is found that sends just what `undone` does, at every position."""
    arm = hunks.arm
    if (
        arm.builder
        or arm.reply_function
        or any(edit.path[0] in ("model", "settings", "reply") for edit in hunks.edits_of(guilty))
    ):
        return None
    for keys in _attempts(hunks, guilty, undone):
        with suppress(ValueError, TabiaError):
            written = replace(arm, file=ArmFile.model_validate(keys))
            if all(written.render(one).identity == undone.render(one).identity for one in hunks.positions):
                return keys
    return None
