"""What lint can find, and how an arm waives it. The codes are kept for good."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tabia.checks.gates import DIFFERENT_LOOKUPS
from tabia.errors import TabiaError, suggest
from tabia.files.arms import Arm

REMEDIES = {
    "hidden-field": "Print the field in the arm. If the player may not see it, move it to 'hidden'.",
    "same-prompt": "Print what tells the two apart, or correct the wrong label.",
    "same-requests": "Make the arms differ, or drop one. To measure noise, give one another 'replicate'.",
    "unstable-prompt": "Keep clocks, random numbers and unordered sets out of the prompt.",
    "unnamed-option": "Give each option a 'name' that says what it does, and print it.",
    "same-name": "Put what tells the options apart into their names.",
    "number-collision": "Start 'reply.number_from' above those numbers, or ask for the action in another mode.",
    "unmatched-watch": "Spell 'watch' as the actions are spelt, give new names in 'renamed', or drop the position.",
    "unmatched-answer": "Spell the answer as the actions are spelt, give new names in 'renamed', or drop it.",
    "cannot-fail": "Do as the message says. A gate that cannot fail tests nothing.",
    "no-controls": "Add near twins, labelled control, in which the watched action is reasonable.",
}


@dataclass(frozen=True)
class Finding:
    code: str
    arm: str | None
    """None for a fault of the positions, which every arm shares."""
    place: str
    """A field such as `state.mana`, a position's id, or a key of the arm or the suite."""
    message: str
    other_arm: str | None = None
    waived: str | None = None
    """The reason that an arm gives for accepting it."""
    file: str | None = None
    """The arm's."""
    remedy: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "remedy", REMEDIES[self.code])


def check_waivers(arm: Arm) -> None:
    for key, reason in arm.file.waive.items():
        code = key.partition(" ")[0]
        if code not in (*REMEDIES, DIFFERENT_LOOKUPS):
            raise TabiaError(f"{arm}: waive: lint has no finding {code!r}; {suggest(code, REMEDIES)}")
        if code == "cannot-fail":
            raise TabiaError(f"{arm}: waive: a gate that cannot fail is to be changed or removed, not waived")
        if not reason.strip():
            raise TabiaError(f"{arm}: waive: {key!r} has no reason; say why the finding is acceptable")


def waiver(finding: Finding, arms: Iterable[Arm]) -> str | None:
    """The reason under `CODE` or `CODE PLACE` in an arm that the finding concerns."""
    concerned = (arm for arm in arms if finding.arm is None or arm.name in (finding.arm, finding.other_arm))
    return next(filter(None, (arm.waiver(finding.code, finding.place) for arm in concerned)), None)
