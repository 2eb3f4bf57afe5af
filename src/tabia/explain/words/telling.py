"""An explanation in rows, sentences and diffs, and what a run says of its failed change gates."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tabia.data import Data
from tabia.explain.inquiry import in_figures
from tabia.explain.words.explainer import Explainer, Explanation, Unexplained, of_failed_gates
from tabia.files.eval_file import EvalFile
from tabia.files.evals import Eval
from tabia.gates.verdict import GateRow
from tabia.measures.measure import Measure, Scale
from tabia.results.blocks import Block, Diff, Heading, Paragraph
from tabia.results.report.rows import CauseRow, Quoted, SearchRow
from tabia.stats.bisection import LEAST_SHARE
from tabia.stats.bounds import rounds
from tabia.stats.intervals import Estimate, direction
from tabia.study.study import Study
from tabia.text import excerpt, listed
from tabia.text import quoted as in_quotes

LONGEST_SIDE = 600
"""Of a diff, in characters. The JSON has all."""
MOST_OF_IT, WELL_OVER = 0.75, 1.2
"""Shares of a change. A cause makes more than the whole where other edits work against it."""

_WOULD = {"pass": "pass", "fail": "still fail", "inconclusive": "be inconclusive", "broken": "be broken"}


def _about(found: Explanation) -> Data:
    question = found.question
    return {
        **{key: getattr(question, key) for key in ("baseline", "arm", "model", "label", "measure")},
        "gate": question.gate and question.gate.title,
        "undone": found.undone,
        "undone_verdict": found.undone_gate and found.undone_gate.verdict,
    }


def cause_rows(found: Explanation) -> Iterator[CauseRow]:
    causes = found.answer.causes if found.answer else ()
    for number, (cause, quotes) in enumerate(zip(causes, found.quotes, strict=True), 1):
        figures: Data = {"cause": number, "change": cause.effect.value, "share": cause.share}
        figures |= vars(cause.effect)
        yield from (CauseRow(**vars(quoted), **_about(found), **figures) for quoted in quotes)


def search_row(found: Explanation) -> SearchRow:
    answer = found.answer
    whole = answer.whole if answer else Estimate()
    outcome, share = (answer.outcome, answer.share) if answer else ("stopped", None)
    return SearchRow(**vars(whole), **_about(found), outcome=outcome, change=whole.value, share=share)


def place(quoted: Quoted) -> str:
    return f"{quoted.file}:{quoted.line}" if quoted.file else quoted.piece


def diff(quoted: Quoted) -> Diff:
    sides = (
        side if len(side) <= LONGEST_SIDE else f"{side[:LONGEST_SIDE]}…"
        for side in (quoted.removed, quoted.added)
    )
    where = f"{place(quoted)} ({quoted.piece})" if quoted.file else quoted.piece
    return Diff(
        where, *(side if quoted.is_fixed else side and in_quotes(side, LONGEST_SIDE) for side in sides)
    )


def in_brief(quoted: Quoted) -> str:
    verb = "removing" if not quoted.added else "adding" if not quoted.removed else "rewriting to"
    words = quoted.added or quoted.removed
    return f"{verb} {f'‘{excerpt(words, 120)}’' if quoted.is_fixed else in_quotes(words, 120)} at {place(quoted)}"


def _share(share: float) -> str:
    """A share is the ratio of two noisy figures, so it is rounded."""
    return "about all" if share >= 0.975 else f"about {round(share * 20) * 5}%"


def _blame(found: Explanation) -> str:
    """The last clause of a gate's sentence."""
    if found.answer is None:
        return f"the search for the words stopped: {found.problem}"
    if found.answer.outcome != "found":
        return "the search names no words as its cause"
    causes = "; and ".join(" together with ".join(map(in_brief, quotes[:3])) for quotes in found.quotes)
    return f"{_share(found.answer.share or 0)} of the change comes from {causes}"


def answer_in_words(found: Explanation, scale: Scale) -> str:
    answer, blame = found.answer, _blame(found)
    said = f"{blame[0].upper()}{blame[1:]}."
    if answer is None:
        return said
    whole = in_figures(answer.whole, scale)
    if answer.outcome == "found":
        return f"{said} With that undone, the gate would {_verdict(found)}." if found.undone_gate else said
    if answer.whole.value is None:
        return f"Nothing can be said: no position has a score of {found.question.measure} under both arms."
    return {
        "none": f"No words are to blame: no {_sought(found)} is shown. The whole change is {whole}.",
        "chance": f"No words are named: on fresh samples the change is {whole}, so it may have been chance.",
        "thin": f"The change of {whole} is spread thin: no few edits were found that make {LEAST_SHARE:.0%} of it.",
        "redundant": f"No words are named: some edits make the change of {whole} alone, but undoing them leaves it.",
        "unconfirmed": f"No words are named: the change of {whole} holds on fresh samples, but no suspect did. "
        "More samples may find them.",
    }[answer.outcome]


def _sought(found: Explanation) -> str:
    return {0: "change", 1: "rise", -1: "fall"}[found.question.toward]


def _verdict(found: Explanation) -> str:
    return _WOULD[found.undone_gate.verdict] if found.undone_gate else ""


def subject(found: Explanation, with_model: bool) -> str:
    question = found.question
    about = f"Gate {question.gate.title}" if question.gate else f"On {question.label} positions"
    return f"{about}, for {question.model}" if with_model else about


def blocks(
    explained: Sequence[Explanation], measures: Mapping[str, Measure], folder: Path, *, with_model: bool
) -> list[Block]:
    """Each cause as a diff with its figures, then what undoing them does."""
    told: list[Block] = []
    for found in explained:
        scale, about = measures[found.question.measure].scale, subject(found, with_model)
        if not (found.answer and found.answer.causes):
            told.append(Paragraph(f"{about}: {answer_in_words(found, scale)}"))
            continue
        for cause, quotes in zip(found.answer.causes, found.quotes, strict=True):
            told += [one for one in map(diff, quotes) if one not in told]
            makes = "together make" if quotes[1:] else "alone makes"
            scope = (
                "positions like these too"
                if direction(cause.effect.ci)
                else "these positions, not in general"
            )
            part = "more than" if cause.share > WELL_OVER else f"{_share(cause.share)} of"
            told.append(
                Paragraph(
                    f"{about}: on fresh samples, {listed([*map(place, quotes)])} {makes} "
                    f"{in_figures(cause.effect, scale)}, {part} the whole "
                    f"{scale.change(found.answer.whole.value)}. That is shown for {scope}."
                )
            )
        if said := " ".join(_afterwards(found, scale, folder)):
            told.append(Paragraph(said))
    return [Heading("The words that did it"), *told] if told else []


def _afterwards(found: Explanation, scale: Scale, folder: Path) -> Iterator[str]:
    if found.answer and (found.answer.share or 0) < MOST_OF_IT:
        yield "The rest of the change was not traced to any few edits."
    if gate := found.undone_gate:
        change = f"{scale.change(gate.value)}, {scale.span(gate.interval, signed=True)}"
        yield f"With only that undone, the gate would {_verdict(found)} ({change})."
    elif found.problem:
        yield f"The arm with that undone could not be tried: {found.problem}."
    if found.undone:
        yield f"The arm with it undone is {folder / found.undone}."


@dataclass(frozen=True)
class Explained:
    gates: Sequence[GateRow]
    blocks: Sequence[Block] = ()
    causes: Sequence[CauseRow] = ()
    files: Mapping[str, str] = field(default_factory=dict)


def explain_gates(study: Study, gates: Sequence[GateRow], folder: Path) -> Explained:
    eval, explainer, measures, rows = study.eval, Explainer(study), study.scorer.measures, list(gates)
    explained = {number: explainer.explain(question) for number, question in of_failed_gates(eval, gates)}
    for number, found in explained.items():
        rows[number] = replace(rows[number], reason=f"{rows[number].reason[:-1]}; {_blame(found)}.")
    return Explained(
        rows,
        blocks(list(explained.values()), measures, folder, with_model=len(eval.models) > 1),
        [row for found in explained.values() for row in cause_rows(found)],
        explainer.files,
    )


def how_to_explain(eval: Eval, gates: Sequence[GateRow], out: str | Path | None) -> Explained:
    """One command stands for all: that of the first such gate."""
    questions = [question for _, question in of_failed_gates(eval, gates)]
    if not questions:
        fails = any(gate.kind == "decisions" and gate.verdict == "fail" and gate.baseline for gate in gates)
        return Explained(
            gates, [Paragraph("To find which edit did it, run with --explain.", "quiet")] * fails
        )
    if eval.document is None or any(arm.render_function or arm.reply_function for arm in eval.arms):
        how = "call run_eval with explain=True"
    else:
        flags = _flags(eval, eval.document.model(EvalFile), questions[0], out)
        how = f"run with --explain, or: {shlex.join(['tabia', 'ablate', eval.document.name, '--words', *flags])}"
    return Explained(gates, [Paragraph(f"To find the words that did it, {how}")])


def _flags(eval: Eval, file: EvalFile, question: Unexplained, out: str | Path | None) -> Iterator[str]:
    """With those that this run was given, so that it finds the same samples."""
    yield from ("--baseline", question.baseline, "--arm", question.arm)
    if {gate.measure for gate in eval.gates} != {question.measure}:
        yield from ("--measure", question.measure)
    if [model.name for model in eval.models] != [model.name for model in file.models]:
        yield from (word for model in eval.models for word in ("--model", model.name))
    if list(eval.rounds) != list(rounds(file.samples.min, file.samples.max)):
        yield from ("--samples", str(eval.rounds[-1]))
    if eval.budget_usd != file.budget_usd:
        yield from ("--budget", str(eval.budget_usd))
    if out is not None:
        yield from ("--out", str(out))
