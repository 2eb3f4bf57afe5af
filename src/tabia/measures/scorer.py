"""From a sample to its scores, and its row of `samples.csv`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tabia.actions import arguments_of
from tabia.errors import TabiaError
from tabia.files.evals import Eval
from tabia.measures.judge import Judging
from tabia.measures.measure import measures_of
from tabia.measures.probabilities import Weigher
from tabia.measures.sample import Sample, Step
from tabia.measures.samples import COLUMNS, EXPECTED, MATCH, REASON, Packed, Samples, pack
from tabia.measures.scoring import scoring_of
from tabia.models.protocol import Request
from tabia.replies.reading import Reading
from tabia.sampling.cells import Cell
from tabia.sampling.ledger import Ledger
from tabia.spool import Spool

_as_json = json.JSONEncoder(ensure_ascii=False).encode


class Scorer:
    def __init__(self, eval: Eval, ledger: Ledger) -> None:
        self.judges = asked = {name: Judging(eval, name, ledger) for name in eval.judges}
        self.measures = measures_of(eval)
        self.measures |= {name: replace(self.measures[name], judge=one.judge) for name, one in asked.items()}
        weighs = any(model.probabilities for model in eval.models)
        expected = [f"{name}{EXPECTED}" for name in self.measures if weighs]
        columns = {*COLUMNS, MATCH, *(name + REASON for name in asked), *expected}
        if taken := sorted(self.measures.keys() & columns):
            raise TabiaError(
                f"eval {eval.name}: {taken[0]!r} is a column of samples.csv; give the measure another name"
            )
        self._ledger, self._spool = ledger, Spool()
        self._scorings = {name: asked.get(name) or scoring_of(name, eval.measures) for name in self.measures}
        self._weigher = Weigher(self._scorings, eval.measures)
        self._prompts: dict[str, tuple[Cell, int]] = {}

    def table(self, rows: Sequence[Packed]) -> Samples:
        return Samples(rows, self.measures, self._spool)

    def prompt(self, name: str) -> Request:
        """By the id in the samples' `prompt` column."""
        cell, index = self._prompts[name]
        return cell.request(index)

    def score(self, sample: Sample) -> Packed:
        cell, position, steps, reading = sample.cell, sample.position, sample.steps, sample.reading
        records = [self._ledger.use(step.draw, step.record) for step in steps]
        prompt = steps[0].draw.request.identity[:16]
        self._prompts.setdefault(prompt, (cell, sample.index))
        row: dict[str, object] = {
            "model": cell.model.name,
            "arm": cell.arm.name,
            "position": position.id,
            "label": position.label,
            "tags": " ".join(position.tags),
            "sample": sample.index,
            "prompt": prompt,
            # It stands for all the steps, since its request holds the earlier ones.
            "key": steps[-1].draw.key,
            MATCH: "" if position.source.get("match") is None else str(position.source["match"]),
            "usd": sum(record.cost_usd for record in records if record),
        }
        if record := records[-1]:
            row |= {"served_by": record.served_by or "", "time": record.time.isoformat(timespec="seconds")}
        if reading.outcome == "failed":
            # Without a reply, nothing but their files shows that two arms would have read it alike.
            row["reader"] = cell.arm.reader
        row |= _columns(reading) | {"text": _transcript(steps), "exchange": _exchange(steps)}
        scores = {name: scoring(sample) for name, scoring in self._scorings.items()}
        if reasons := {name: score.reason for name, score in scores.items() if score.reason}:
            row["reasons"] = json.dumps(reasons)
        weighed = None
        if record and record.reply and record.reply.chances:
            weighed, row["chances"] = self._weigher.weigh(sample, record.reply.chances)
        return pack(row, list(scores.values()), self._spool, weighed)


def _as_it_came(reading: Reading) -> str:
    return f"{reading.text}\n{_as_json(reading.calls)}".lstrip() if reading.calls else reading.text


def _transcript(steps: Sequence[Step]) -> str:
    """The reply, after any lookups and the results that they were given."""
    lines = []
    for number, ((_, _, reading), following) in enumerate(pairwise(steps), 1):
        results = following.draw.request.messages[-len(reading.lookups) :]
        lines += [f"--- step {number}", _as_it_came(reading)]
        for call, result in zip(reading.lookups, results, strict=True):
            lines += [f"--- result of {call['type']}", result["content"]]
    if lines:
        lines.append(f"--- step {len(steps)}")
    return "\n".join([*lines, _as_it_came(steps[-1].reading)])


def _exchange(steps: Sequence[Step]) -> str:
    """The lookups, their results and the last reply, as messages. Empty for a reply that is only words."""
    lookups, last = steps[-1].draw.request.messages[len(steps[0].draw.request.messages) :], steps[-1].reading
    reply = {"role": "assistant", "content": last.text, "tool_calls": last.calls}
    return json.dumps([*lookups, reply]) if lookups or last.calls else ""


def _columns(reading: Reading) -> dict[str, str]:
    arguments = arguments_of(reading.action or {})
    return {
        "outcome": reading.outcome,
        "error": reading.reason,
        "trace": reading.trace,
        "action": reading.action["type"] if reading.action else "",
        "arguments": _as_json(arguments) if arguments else "",
    }
