"""What a run says of its failed change gates: the words that did it, or the command that finds them."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tabia.explain.words import telling
from tabia.explain.words.explainer import Explainer, Unexplained, of_failed_gates
from tabia.files.eval_file import EvalFile
from tabia.files.evals import Eval
from tabia.gates.verdict import GateRow
from tabia.results.blocks import Block, Paragraph
from tabia.results.report.rows import CauseRow
from tabia.stats.bounds import rounds
from tabia.study.study import Study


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
        answer = telling.answer_in_words(found, measures[found.question.measure].scale)
        rows[number] = replace(rows[number], reason=f"{rows[number].reason} {answer}")
    return Explained(
        rows,
        telling.blocks(list(explained.values()), measures, folder, with_model=len(eval.models) > 1),
        [row for found in explained.values() for row in telling.cause_rows(found)],
        explainer.files,
    )


def how_to_explain(eval: Eval, gates: Sequence[GateRow], out: str | Path | None) -> Explained:
    """One command stands for all: that of the first such gate."""
    questions = [question for _, question in of_failed_gates(eval, gates)]
    if not questions:
        return Explained(gates)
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
