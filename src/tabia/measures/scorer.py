"""Reads the ledger's replies into scored samples."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from tabia.actions import arguments_of
from tabia.errors import TabiaError
from tabia.files.evals import Eval
from tabia.measures.judge import Question
from tabia.measures.measure import measures_of
from tabia.measures.probabilities import Weigher
from tabia.measures.samples import COLUMNS, EXPECTED, MATCH, REASON, Sample, Samples, pack
from tabia.measures.scoring import Answer, scoring_of
from tabia.models.protocol import Request
from tabia.replies.lookups import Unanswered
from tabia.replies.reading import Reading, read
from tabia.sampling.cells import Cell
from tabia.sampling.draw import Draw
from tabia.sampling.ledger import Ledger, Record
from tabia.sampling.steps import steps, together
from tabia.spool import Spool

NOT_ASKED = "not asked"


class Scorer:
    """Reads each sample once, however many rounds ask for it."""

    def __init__(self, eval: Eval, ledger: Ledger) -> None:
        asked = {name: Question(eval, name, ledger) for name in eval.judges}
        self.measures = measures_of(eval)
        self.measures |= {name: replace(self.measures[name], judge=one.judge) for name, one in asked.items()}
        weighs = any(model.probabilities for model in eval.models)
        expected = [f"{name}{EXPECTED}" for name in self.measures if weighs]
        if taken := sorted(
            self.measures.keys() & {*COLUMNS, MATCH, *(name + REASON for name in asked), *expected}
        ):
            raise TabiaError(
                f"eval {eval.name}: {taken[0]!r} is a column of samples.csv; give the measure another name"
            )
        self._ledger, self._spool = ledger, Spool()
        self._scorings = [asked.get(name) or scoring_of(name, eval.measures) for name in self.measures]
        self._weigher = Weigher(dict(zip(self.measures, self._scorings, strict=True)), eval.measures)
        self._samples: dict[Cell, list[Sample]] = {}
        self._prompts: dict[str, tuple[Cell, int]] = {}

    def score(self, wanted: Mapping[Cell, int]) -> Samples:
        """The first so many samples of each cell, in the order of `wanted`."""
        samples = []
        for cell, count in wanted.items():
            known = self._samples.setdefault(cell, [])
            draws = [cell.draw(index) for index in range(len(known), count)]
            known += [self._sample(cell, draw) for draw in draws]
            samples += known[:count]
        return Samples(samples, self.measures, self._spool)

    def prompt(self, name: str) -> Request:
        """By the id in the samples' `prompt` column."""
        cell, index = self._prompts[name]
        return cell.request(index)

    def _sample(self, cell: Cell, draw: Draw) -> Sample:
        arm, position = cell.arm, cell.position
        answer, prompt = answer_to(cell, draw, self._ledger), draw.request.identity[:16]
        taken, reading = answer.steps, answer.reading
        record = answer.record or self._ledger.get(taken[-1].key)
        self._prompts.setdefault(prompt, (cell, draw.index))
        row: dict[str, object] = {
            "model": cell.model.name,
            "arm": arm.name,
            "position": position.id,
            "label": position.label,
            "tags": " ".join(position.tags),
            "sample": draw.index,
            "prompt": prompt,
            "key": taken[-1].key,  # it stands for all the steps, since its request holds the earlier ones
            MATCH: "" if position.source.get("match") is None else str(position.source["match"]),
        }
        if record is not None:
            row |= {"served_by": record.served_by or "", "time": record.time.isoformat(timespec="seconds")}
        if reading.outcome == "failed":
            # Without a reply, nothing but their files shows that two arms would have read it alike.
            row["reader"] = arm.reader
        row |= _columns(reading) | {
            "text": _transcript(taken, answer.readings),
            "exchange": _exchange(taken, reading),
        }
        scores = [scoring(answer) for scoring in self._scorings]
        if reasons := {
            name: one.reason for name, one in zip(self.measures, scores, strict=True) if one.reason
        }:
            row["reasons"] = json.dumps(reasons)
        weighed = None
        if record and record.reply and record.reply.chances:
            weighed, row["chances"] = self._weigher.weigh(cell, draw.index, answer, record.reply.chances)
        return pack(row, scores, self._spool, weighed)


def answer_to(cell: Cell, draw: Draw, ledger: Ledger) -> Answer:
    """The sample that starts with this draw, as the ledger has it."""
    taken = steps(draw, ledger)
    records = list(map(ledger.use, taken))
    readings = [_read(cell, step, record) for step, record in zip(taken, records, strict=True)]
    record = None if readings[-1].outcome == "failed" else together(list(filter(None, records)))
    first = next(iter(cell.arm.shown(cell.position, draw.index)), None)
    return Answer(cell.position, first, taken, record, readings, cell.arm.file.reply.no_call)


def _read(cell: Cell, step: Draw, record: Record | None) -> Reading:
    if record is None or record.reply is None:
        error = f"[{record.failure}] {record.error}" if record else f"[{NOT_ASKED}]"
        return Reading("failed", "", "", error.strip())
    reading = read(cell.arm, cell.position, record.reply, step.index)
    try:
        if step.lookups and reading.goes_on:
            step.lookups.results(reading)
    except Unanswered as error:
        return replace(reading, reason=str(error))
    return reading


def _as_it_came(reading: Reading) -> str:
    calls = json.dumps(reading.calls, ensure_ascii=False)
    return f"{reading.text}\n{calls}".lstrip() if reading.calls else reading.text


def _transcript(taken: Sequence[Draw], readings: Sequence[Reading]) -> str:
    """The reply, after any lookups and the results that they were given."""
    lines = []
    for number, (reading, (_, following)) in enumerate(zip(readings, pairwise(taken), strict=False), 1):
        results = following.request.messages[-len(reading.lookups) :]
        lines += [f"--- step {number}", _as_it_came(reading)]
        for call, result in zip(reading.lookups, results, strict=True):
            lines += [f"--- result of {call['type']}", result["content"]]
    if lines:
        lines.append(f"--- step {len(taken)}")
    return "\n".join([*lines, _as_it_came(readings[-1])])


def _exchange(taken: Sequence[Draw], last: Reading) -> str:
    """The lookups, their results and the last reply, as messages. Empty for a reply that is only words."""
    lookups = taken[-1].request.messages[len(taken[0].request.messages) :]
    reply = {"role": "assistant", "content": last.text, "tool_calls": last.calls}
    return json.dumps([*lookups, reply]) if lookups or last.calls else ""


def _columns(reading: Reading) -> dict[str, str]:
    arguments = arguments_of(reading.action or {})
    return {
        "outcome": reading.outcome,
        "error": reading.reason,
        "trace": reading.trace,
        "action": reading.action["type"] if reading.action else "",
        "arguments": json.dumps(arguments, ensure_ascii=False) if arguments else "",
    }
