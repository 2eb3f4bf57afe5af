"""An `ask` measure: a sample's score is what the ledger says that its judge answered."""

from tabia.files.eval_file import question_template
from tabia.files.evals import Eval
from tabia.files.templates import TemplateError
from tabia.measures.cases import Case, reply_of
from tabia.measures.checked_table import CheckedTable
from tabia.measures.judge_replies import read_opinion
from tabia.measures.measure import NOT_APPLICABLE, Gap, Judge, Score
from tabia.measures.scoring import Answer, Own
from tabia.sampling.draw import Draw
from tabia.sampling.ledger import Ledger


class Question(Own):
    def __init__(self, eval: Eval, name: str, ledger: Ledger) -> None:
        entry = eval.measures[name]
        super().__init__(entry)
        self._model, self._ledger = eval.judges[name], ledger
        self._template = question_template(entry.source)
        self.table = CheckedTable(eval.home / entry.checked if entry.checked else None)
        self.judge = Judge(self._model.name, entry.checked, len(self.table))

    def case(self, answer: Answer) -> Case:
        position = answer.position if self._entry.show_position else None
        return Case.of(answer.steps[-1].key, self._template(answer.names).strip(), reply_of(answer), position)

    def draw(self, answer: Answer) -> Draw | None:
        """The judge's call, if this sample has one."""
        try:
            return None if self._unasked(answer) else self._draw(self.case(answer))
        except TemplateError:
            return None  # its score says why

    def supposed_draw(self, answer: Answer, characters: int) -> Draw | None:
        """One like the call that a sample will have once it is drawn, for a reply of that length."""
        if self._unasked(answer) is NOT_APPLICABLE:
            return None
        text = answer.steps[0].key.ljust(
            characters, "x"
        )  # equal prompts would be priced as read from a cache
        try:
            question = self._template(
                answer.names_beforehand | dict.fromkeys(["text", "trace", "reasoning"], text)
            )
        except TemplateError:
            question = self._entry.source
        position = answer.position if self._entry.show_position else None
        request = Case.of("", question, {"text": text}, position).request(self._model)
        return Draw(self._model, request, answer.steps[0].key, 0, 0)

    def _draw(self, case: Case) -> Draw:
        """Its key rests on the request alone, so equal replies are judged once, and alike under every arm."""
        return Draw(self._model, case.request(self._model), "", 0, 0)

    def _score(self, answer: Answer) -> Score:
        case = self.case(answer)
        record = self._ledger.use(self._draw(case))
        if record is None:
            return Score(None, Gap.FAULT, "the judge has not been asked; run the eval")
        if record.reply is None:
            return Score(None, Gap.FAULT, f"the judge's call failed: [{record.failure}] {record.error}")
        opinion = read_opinion(record.reply)
        if opinion.answer is None:
            return Score(None, Gap.FAULT, opinion.problem, f"[{opinion.problem}] {opinion.reason}".strip())
        return Score(opinion.answer, reason=opinion.reason, check=self.table.check_of(case))
