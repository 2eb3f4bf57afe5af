"""Two arms whose replies a gate's measure would not read alike, so that a worse one could pass."""

import re
from collections.abc import Sequence

from tabia.files.arms import Arm
from tabia.files.eval_file import WATCHED, MeasureEntry
from tabia.files.positions import Position
from tabia.files.tool_changes import tool_changes
from tabia.gates.reach import CODES
from tabia.text import listed

DIFFERENT_LOOKUPS = "different-lookups"
"""The code by which an arm can waive it."""


def different_lookups(baseline: Arm, arm: Arm, positions: Sequence[Position]) -> str | None:
    """A lookup that ends the sample hides the error that would follow it. A decision that is answered is never seen."""
    if not (baseline.file.lookups or arm.file.lookups) or arm.waiver(DIFFERENT_LOOKUPS, ""):
        return None
    for position in positions:
        old, new = (
            [one.renaming.back.name(kind) for kind in one.contract_for(position)] for one in (baseline, arm)
        )
        shared = [{"type": kind} for kind in old if kind in new]
        for one, other in (baseline, arm), (arm, baseline):
            if names := [call["type"] for call in shared if one.looks_up(call) and not other.looks_up(call)]:
                return (
                    f"a call of {listed(names)} is a lookup under {one.name} and a decision under {other.name}, so "
                    "they are not measured at the same point. Give both the same 'lookups'. If they differ on "
                    f"purpose, add 'waive: {{{DIFFERENT_LOOKUPS}: <the reason>}}' to {arm}"
                )
    return None


def lost_name(measure: MeasureEntry, baseline: Arm, arm: Arm, positions: Sequence[Position]) -> str | None:
    """A measure that asks for a tool or an argument by its name never finds it under another."""
    code = CODES[WATCHED]
    if not any(map(measure.reads, ("action", "actions", "lookups"))) or arm.waiver(code, ""):
        return None
    source = f"{measure.source} {measure.when or ''}"
    for change in tool_changes(baseline, arm, positions).changes:
        named = all(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", source) for name in change.place)
        if change.kind == "removed" and named:
            return (
                f"its measure asks about {'.'.join(change.place)}, which {baseline.name} has and {arm.name} does not. "
                f"If it has a new name, give that in the arm's 'renamed'. If {arm.name} is without it on purpose, "
                f"add 'waive: {{{code}: <the reason>}}' to {arm}"
            )
    return None
