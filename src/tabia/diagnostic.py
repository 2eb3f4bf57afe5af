"""What a check finds, and how an arm waives it. The codes are kept for good."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from tabia.text import listed

Severity = Literal["error", "warning", "note"]
"""An error stops a run. A warning qualifies its figures. A note is a flaw of design, which only lint prints."""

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
"""The codes that fail `tabia lint`, unless an arm waives them."""


@dataclass(frozen=True)
class Diagnostic:
    code: str
    arm: str | None
    """None if it is about no one arm."""
    place: str
    """A field such as `state.mana`, a position's id, or a key of a file. Empty where the message says it."""
    message: str
    severity: Severity = "note"
    other_arm: str | None = None
    waived: str | None = None
    """The reason that an arm gives for accepting it."""
    file: str | None = None
    """The arm's."""
    remedy: str | None = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "remedy", REMEDIES.get(self.code))


def warning(code: str, message: str, arm: str | None = None) -> Diagnostic:
    """One whose message is a whole sentence."""
    return Diagnostic(code, arm, "", message, "warning")


def sentences(found: Iterable[Diagnostic], severity: Severity) -> list[str]:
    """A message that is repeated for several arms or places is told once."""
    alike: dict[str, list[Diagnostic]] = defaultdict(list)
    for one in found:
        if one.severity == severity and not one.waived:
            alike[one.message].append(one)
    told = []
    for message, group in alike.items():
        places = list(dict.fromkeys(one.place for one in group if one.place))
        arms = list(dict.fromkeys(one.arm for one in group if one.arm))
        under = f"Under {listed(arms)}, at " if arms else ""
        told.append(
            f"{under}{listed(places)}: {message}{'' if severity == 'error' else '.'}" if places else message
        )
    return told


def warnings(code: str, messages: Iterable[str]) -> tuple[Diagnostic, ...]:
    return tuple(warning(code, message) for message in messages)
