"""What a report says of its judges: how far a person agrees with them, what they cost, and where they are unchecked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from tabia.measures.measure import Judge
from tabia.measures.tally import Side, Tally
from tabia.results.blocks import Table, by_model
from tabia.sampling.session import Session
from tabia.stats.intervals import mean, wilson
from tabia.stats.sums import Interval
from tabia.text import MISSING, counted, listed, percent, span


@dataclass(frozen=True)
class JudgeRow:
    name: str
    spent_usd: float
    ledger_usd: float


@dataclass(frozen=True)
class AgreementRow:
    measure: str
    model: str
    arm: str
    label: str
    judged: int
    checked: int
    false_yes: int
    false_no: int
    """Of the checked samples, those where the judge said so and the person did not."""
    agreement: float | None
    agreement_ci: Interval | None
    raw: float | None
    """The rate by the judge's own answers."""
    corrected: float | None


def _judges(tally: Tally) -> dict[str, Judge]:
    return {name: measure.judge for name, measure in tally.measures.items() if measure.judge}


def judge_rows(tally: Tally, session: Session | None) -> Iterator[JudgeRow]:
    if session:
        for name in dict.fromkeys(judge.name for judge in _judges(tally).values()):
            yield JudgeRow(name, session.spent_usd.get(name, 0.0), session.ledger.total_usd(name))


def agreement_rows(tally: Tally) -> Iterator[AgreementRow]:
    for measure, model, label, arm in product(_judges(tally), tally.models, tally.labels, tally.arms):
        sums = tally.sums(Side((model,), arm, label), measure)
        judged, checked, false_yes, false_no = (int(cells.sum()) for cells in vars(sums.checks).values())
        agreed = checked - false_yes - false_no
        if judged:
            yield AgreementRow(
                *(measure, model, arm, label),
                judged=judged,
                checked=checked,
                false_yes=false_yes,
                false_no=false_no,
                agreement=agreed / checked if checked else None,
                agreement_ci=wilson(agreed, checked) if checked else None,
                raw=mean(sums.without_checks()).value,
                corrected=mean(sums).value if checked else None,
            )


def agreement_table(rows: Sequence[AgreementRow]) -> Table:
    cells = [
        [
            *(row.model, row.label, row.arm, f"{row.checked:,} of {row.judged:,}"),
            f"{percent(row.agreement)} ({span(row.agreement_ci)})" if row.checked else MISSING,
            *(f"{row.false_yes:,}", f"{row.false_no:,}", percent(row.raw), percent(row.corrected)),
        ]
        for row in rows
    ]
    headers = ["label", "arm", "checked", "agreement", "wrong yes", "wrong no", "judge's rate", "corrected"]
    return by_model(headers, cells, names=2, alone=len({row.model for row in rows}) == 1)


def agreement_findings(tally: Tally) -> Iterator[str]:
    for name, usable in tally.checks.items():
        _, checked, false_yes, false_no = usable.masks
        # Arms may share a sample.
        total, wrong = (
            len(np.unique(tally.samples.identities[rows])) for rows in (checked, false_yes | false_no)
        )
        if total:
            yield (
                f"The judge of {name} agrees with {total - wrong:,} of {counted(total, 'checked answer')} "
                f"({percent(1 - wrong / total)}, 95% interval {span(wilson(total - wrong, total))})."
            )


def judge_cautions(tally: Tally, measure: str) -> Iterator[str]:
    if (judge := tally.measures[measure].judge) is None:
        return
    usable, rows = tally.checks[measure], [row for row in agreement_rows(tally) if row.measure == measure]
    if lacking := [row for row in rows if not row.checked]:
        places = [f"{row.model} under {row.arm} on {row.label} positions" for row in lacking]
        where = f" for {listed(places)}" if len(lacking) < len(rows) else ""
        first = "" if judge.table else f"add 'checked: {measure}.csv' to the measure and "
        yield (
            f"The judge of {measure} is unchecked{where}, so those figures include its errors. "
            f"To correct them, {first}run tabia label EVAL --measure {measure}."
        )
    for (model, arm), (count, why) in usable.set_aside.items():
        yield (
            f"{judge.table}: set aside {counted(count, 'answer')} about {model} under {arm}, because {why}. "
            f"Go on with tabia label EVAL --measure {measure}."
        )
    if stale := judge.answers - usable.answered:
        yield (
            f"{judge.table}: set aside {counted(stale, 'answer')} whose sample is not judged in this report, "
            "or whose reply or question has changed since."
        )
