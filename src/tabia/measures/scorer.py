"""Reads the ledger's replies into scored samples."""

import json
from collections.abc import Mapping

from tabia.actions import arguments_of
from tabia.errors import TabiaError
from tabia.files.evals import Eval
from tabia.measures.measure import measures_of
from tabia.measures.samples import COLUMNS, MATCH, Sample, Samples, pack
from tabia.measures.scoring import Answer, scoring_of
from tabia.models.protocol import Request
from tabia.replies.reading import Reading, read
from tabia.sampling.cells import Cell
from tabia.sampling.draw import Draw
from tabia.sampling.ledger import Ledger
from tabia.spool import Spool

NOT_ASKED = "not asked"


class Scorer:
    """Reads each sample once, however many rounds ask for it."""

    def __init__(self, eval: Eval, ledger: Ledger) -> None:
        self.measures = measures_of(eval)
        if taken := sorted(self.measures.keys() & {*COLUMNS, MATCH}):
            raise TabiaError(
                f"eval {eval.name}: {taken[0]!r} is a column of samples.csv; give the measure another name"
            )
        self._ledger, self._spool = ledger, Spool()
        self._scorings = [scoring_of(name, eval.measures) for name in self.measures]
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
        record, prompt = self._ledger.get(draw.key), draw.request.identity[:16]
        self._prompts.setdefault(prompt, (cell, draw.index))
        row: dict[str, object] = {
            "model": cell.model.name,
            "arm": arm.name,
            "position": position.id,
            "label": position.label,
            "tags": " ".join(position.tags),
            "sample": draw.index,
            "prompt": prompt,
            "key": draw.key,
            MATCH: "" if position.source.get("match") is None else str(position.source["match"]),
        }
        if record is not None:
            row |= {"served_by": record.served_by or "", "time": record.time.isoformat(timespec="seconds")}
        if record is None or record.reply is None:
            error = f"[{record.failure}] {record.error}" if record else f"[{NOT_ASKED}]"
            # Without a reply, nothing but their files shows that two arms would have read it alike.
            reading, record, row["reader"] = Reading("failed", "", "", error.strip()), None, arm.reader
        else:
            reading = read(arm, position, record.reply, draw.index)
        first = next(iter(arm.shown(position, draw.index)), None)
        answer = Answer(position, first, draw.request, record, reading, arm.file.reply.no_call)
        return pack(row | _columns(reading), [scoring(answer) for scoring in self._scorings], self._spool)


def _columns(reading: Reading) -> dict[str, str]:
    calls = json.dumps(reading.calls, ensure_ascii=False)
    arguments = arguments_of(reading.action or {})
    return {
        "outcome": reading.outcome,
        "error": reading.reason,
        "trace": reading.trace,
        "text": f"{reading.text}\n{calls}".lstrip() if reading.calls else reading.text,
        "action": reading.action["type"] if reading.action else "",
        "arguments": json.dumps(arguments, ensure_ascii=False) if arguments else "",
    }
