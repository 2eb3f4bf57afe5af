"""Scores a sample by the chances of its actions: each way that the reply might have ended is read as a reply."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tabia.data import Data
from tabia.files.eval_file import OUTCOME_MEASURES, USAGE_MEASURES, WATCHED, MeasureEntry
from tabia.measures.measure import Expected, Gap, Weighed
from tabia.measures.sample import Sample
from tabia.measures.scoring import Scoring
from tabia.models.protocol import MOST_LEFT_OUT, Chances, Reply, message_text
from tabia.replies.reading import read
from tabia.sampling.cells import reads_only_type, reads_words

_ROUNDING = 1e-4
"""The least that counts as left out. Another batch rounds the model's sums differently, and that is no change."""


@dataclass(frozen=True)
class _Way:
    """One way in which the reply might have ended."""

    chance: float
    sample: Sample
    known: Literal["reply", "action", "type"]
    """How much of the sample is the model's. The rest only stands in."""


class Weigher:
    def __init__(self, scorings: Mapping[str, Scoring], own: Mapping[str, MeasureEntry]) -> None:
        self._scorings = {
            name: scoring
            for name, scoring in scorings.items()
            if not (reads_words(own[name]) if name in own else name in USAGE_MEASURES)
        }
        self._by_outcome = {
            *OUTCOME_MEASURES,
            *(name for name, entry in own.items() if entry.otherwise is not None),
        }
        self._by_type = {name for name, entry in own.items() if reads_only_type(entry)}
        self._by_watch = {WATCHED, *(name for name, entry in own.items() if entry.reads(WATCHED))}

    def weigh(self, drawn: Sample, chances: Chances) -> tuple[Weighed, str]:
        """Its scores, and the chance of each action as JSON."""
        # Under `shuffle` each sample has a prompt of its own, and so chances of its own.
        exact = chances.exact and drawn.cell.arm.file.shuffle is False
        ways = list(_ways(drawn, chances))
        names = [name for name in self._scorings if exact or name not in OUTCOME_MEASURES]
        scores = {name: found for name in names if (found := self._expected(name, ways))}
        return Weighed(exact, scores, _outcomes(ways) if exact else None), _actions(ways)

    def _expected(self, name: str, ways: Sequence[_Way]) -> Expected | None:
        """None if too much is undecided. That never depends on the action that was drawn, which would bias it."""
        gaps, total = [0.0] * len(Gap), 0.0
        for way in (way for way in ways if self._decides(name, way)):
            score = self._scorings[name](way.sample)
            gaps[score.gap] += way.chance
            total += way.chance * (score.value or 0)
        scored, left_out = gaps[Gap.NONE], max(1 - sum(gaps), 0)
        if not scored or left_out > MOST_LEFT_OUT * (scored + left_out):
            return None
        gaps[Gap.NONE] += left_out
        return Expected(total / scored, tuple(gaps), max(left_out, _ROUNDING * scored))

    def _decides(self, name: str, way: _Way) -> bool:
        if way.known != "type":
            return way.known == "reply" or name not in self._by_outcome
        if name != WATCHED and name not in self._by_type:
            return False
        return name not in self._by_watch or _decides_watch(way.sample)


def _decides_watch(sample: Sample) -> bool:
    """Whether every action of its type is watched, or none is."""
    kind = (sample.reading.action or {}).get("type")
    patterns = [pattern for pattern in sample.position.watch if pattern.get("type", kind) == kind]
    return not patterns or any(pattern.keys() <= {"type"} for pattern in patterns)


def _ways(drawn: Sample, chances: Chances) -> Iterator[_Way]:
    arm, reply = drawn.cell.arm, drawn.cell.arm.file.reply

    def ending_in(message: Data, finish_reason: str = "stop") -> Sample:
        reading = read(arm, drawn.position, Reply(message, finish_reason), drawn.index, drawn.cell.rulings)
        return replace(drawn, steps=(drawn.steps[0]._replace(reading=reading),))

    for branch in chances.branches:
        # The user's parser may read the thinking too.
        message = branch.message | {"reasoning_content": drawn.reading.reasoning if arm.parser else ""}
        if chances.start:
            message["content"] = chances.start + message_text(message)
        yield _Way(branch.chance, ending_in(message, branch.finish_reason), "reply")
    if arm.parser:  # it may make any action of the rest of a reply
        return
    for kind, chance in chances.types.items():
        call = {"tool_calls": [{"function": {"name": kind}}]}
        begun = (
            call
            if drawn.steps[0].draw.request.tools
            else {"content": json.dumps({reply.action: {"type": kind}})}
        )
        if (found := ending_in(begun)).reading.action:
            yield _Way(chance, found, "type")
    if chances.words and reply.no_call:
        yield _Way(chances.words, ending_in({"content": "some words"}), "action")


def _outcomes(ways: Sequence[_Way]) -> dict[str, float] | None:
    """The chance of each, if enough replies were followed to their end."""
    outcomes: dict[str, float] = defaultdict(float)
    for way in ways:
        if way.known == "reply":
            outcomes[way.sample.reading.outcome] += way.chance
    return dict(outcomes) if sum(outcomes.values()) >= 1 - MOST_LEFT_OUT else None


def _actions(ways: Sequence[_Way]) -> str:
    actions: dict[str, float] = defaultdict(float)
    for way in ways:
        action = way.sample.reading.action or {}
        actions[json.dumps({"type": action["type"]} if way.known == "type" else action)] += way.chance
    likeliest = sorted(actions, key=actions.__getitem__, reverse=True)
    return json.dumps([(json.loads(action), round(actions[action], 6)) for action in likeliest])
