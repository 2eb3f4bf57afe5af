"""What a model with `probabilities` is asked for: from where in its reply, and how far, to follow the tokens."""

import json
import re

from tabia.files.arms import Arm
from tabia.files.eval_file import MEASURE_NAMES, RECORDED_MEASURES, MeasureEntry
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.files.templates import Expression
from tabia.models.probabilities import Weighing

_TYPE = re.compile(r"\baction\.type\b")


def reads_words(entry: MeasureEntry) -> bool:
    """Such a measure is never scored by chances."""
    return entry.ask is not None or any(map(entry.reads, ("text", "reasoning", "trace", "reply")))


def reads_only_type(entry: MeasureEntry) -> bool:
    """Whether, `watched` aside, the action's type is all that it needs of a reply."""
    if entry.holds is None or entry.otherwise is not None:  # then it matters whether the action is legal
        return False
    rest = [
        Expression(_TYPE.sub("id", source), MEASURE_NAMES) for source in (entry.holds, entry.when or "true")
    ]
    return not any(one.reads(name) for one in rest for name in ("action", "actions", "option", "outcome"))


def needs_arguments(eval: Eval) -> bool:
    """Whether any of its measures may tell apart two actions of one type, whatever a position watches."""
    graded = {"accuracy", *RECORDED_MEASURES} & set(eval.measure_names) - set(eval.measures)
    named = {"first_option", "off_contract"} & {eval.headline, *(gate.measure for gate in eval.gates)}
    own = (entry for entry in eval.measures.values() if not reads_words(entry))
    return bool(graded or named) or not all(map(reads_only_type, own))


def weighing_of(arm: Arm, position: Position, *, arguments: bool) -> Weighing | None:
    """None for an arm with lookups, since a reply there need not be a decision."""
    reply = arm.file.reply
    if arm.file.lookups:
        return None
    if reply.mode == "line":
        after = reply.prefix
    elif reply.mode in ("json", "schema") and reply.asked_fields:
        after = f"{json.dumps(reply.action, ensure_ascii=False)}:"
    else:
        after = ""
    watches_arguments = any(pattern.keys() != {"type"} for pattern in position.watch)
    return Weighing(after, reply.action, whole=arguments or watches_arguments or arm.parser is not None)
