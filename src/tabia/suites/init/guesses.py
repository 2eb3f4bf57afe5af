"""What `init` works out from a log: which tools only read, what is free text, and how a game is answered."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from tabia.actions import ANSWER, Option, arguments_of, same
from tabia.data import Data
from tabia.files.arm_file import ArmFile
from tabia.files.arms import Arm
from tabia.files.contract import Contract
from tabia.files.drafting import words_of
from tabia.files.positions import Position
from tabia.files.renaming import Place, key_of, schemas_in
from tabia.gates.decisions import texts_of
from tabia.logs import Decision
from tabia.models.protocol import Reply
from tabia.replies.reading import read
from tabia.suites.agents import calls_of

_READS = re.compile(
    r"^(get|list|search|find|lookup|look|read|fetch|query|view|describe|show|retrieve|count|calculate|think"
    r"|track|check)\b|\b(get|search|lookup|read)$"
)
_ACTS = re.compile(r"\b(and|or|in|out|delete|remove|update|create|set|send|cancel|run|sql)\b")
_FREE = re.compile(
    r"\b(summary|reason|reasoning|thought|message|notes?|comment|body|text|description|explanation|rationale"
    r"|reply|response|subject)\b"
)
_EXACT = re.compile(r"\b(id|address|name|sql|command|code|path|url|expression|date|type|email)\b")
SENTENCE = 4
"""Words. A text that usually has so many is free text."""


def _in_words(name: str) -> str:
    return " ".join(words_of(name))


def reads_of(tools: Sequence[str]) -> list[str]:
    """By their names. A tool that may act is taken to."""
    return [tool for tool in tools if _READS.search(_in_words(tool)) and not _ACTS.search(_in_words(tool))]


def wording_of(contract: Contract, examples: Mapping[str, Sequence[Decision]]) -> list[str]:
    schemas, logged = dict(schemas_in(contract)), dict[Place, list[str]]()
    for kind, decisions in examples.items():
        for call in (call for decision in decisions for call in calls_of(decision) if call["type"] == kind):
            for place, text in texts_of(call):
                logged.setdefault(place, []).append(text)

    def is_free(place: Place) -> bool:
        schema, texts = schemas.get(place, {"type": "string"}), logged.get(place, [])
        name = _in_words(place[-1])
        if "string" not in str(schema.get("type", schema.get("anyOf"))) or _EXACT.search(name):
            return False
        if any(key in str(schema) for key in ("'enum'", "'const'", "'format'", "'pattern'")):
            return False
        words = median(len(re.findall(r"[^\W\d_]{2,}", text)) for text in texts) if texts else 0
        return words >= SENTENCE or (bool(_FREE.search(name)) and 2 * len({*texts}) >= len(texts))

    places = (place for place in schemas | logged if place[1:] and place[0] in (*contract, ANSWER))
    return [key_of(place) for place in places if is_free(place)]


def with_names(options: Sequence[Option]) -> list[Option]:
    """One that has none is called by its only argument, or else by its type."""

    def name(option: Option) -> str:
        values = list(arguments_of(option.action).values())
        return str(values[0] if len(values) == 1 else " ".join(map(str, [option.action["type"], *values])))

    return [option if option.name else option.model_copy(update={"name": name(option)}) for option in options]


def _patterns(played: Sequence[tuple[Position, str]]) -> Iterator[str]:
    """From what most often stands around the name of the option that was played, on its line."""
    around = Counter[tuple[str, str]]()
    for position, reply in played:
        for option in (one for one in position.options or () if same(one.action, position.recorded[0])):
            line = (
                rf"([\[<(][^\n\[<(]{{0,20}}?|(?:\w+ )?\w+: ?){re.escape(option.name or '')}([\]>)]|</\w+>|)"
            )
            around.update(re.findall(line, reply, re.IGNORECASE)[-1:])
    for before, after in (pair for pair, _ in around.most_common(2)):
        yield re.escape(before).replace("\\ ", " ") + (rf"(.+?){re.escape(after)}" if after else r"(.+)")


def reply_of(positions: Sequence[Position]) -> tuple[Data, int, int]:
    """The way to read a game's replies that gives back most of the logged actions; how many, and of how many."""
    played = [
        (one, str(reply))
        for one in positions
        if one.recorded and (reply := one.hidden["recorded"].get("reply"))
    ]
    ways: list[Data] = [
        {"mode": "json"},
        {"mode": "line"},
        {"mode": "number"},
        {"mode": "number", "number_from": 0},
    ]
    ways += [{"mode": "line", "pattern": pattern} for pattern in _patterns(played)]

    def read_back(way: Data) -> int:
        arm = Arm("trial", ArmFile.model_validate({"format": 1, "reply": way}))
        readings = ((one, read(arm, one, Reply({"content": reply}), 0)) for one, reply in played)
        return sum(
            found.outcome == "legal" and same(found.action, one.recorded[0]) for one, found in readings
        )

    count, best = max(((read_back(way), way) for way in ways), key=lambda found: found[0])
    return best, count, len(played)
