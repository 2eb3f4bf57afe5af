"""The calls that judges are sent. They are ordinary draws, made once the samples that they are about have replies."""

from collections.abc import Iterator, Mapping
from itertools import islice

from tabia.files.evals import Eval
from tabia.measures.judge import Question
from tabia.measures.scorer import answer_to
from tabia.measures.scoring import Answer
from tabia.sampling.cells import Cell, draws
from tabia.sampling.draw import Draw
from tabia.sampling.guard import reply_bound
from tabia.sampling.ledger import Ledger
from tabia.sampling.prompt_cache import CHARACTERS_PER_TOKEN
from tabia.sampling.session import Session

SUPPOSED_TOKENS = 1000
"""Of a reply that nothing limits."""


def sample_and_judge(
    session: Session, eval: Eval, wanted: Mapping[Cell, range], measure: str | None = None
) -> None:
    """Draws these samples, and has them judged for that measure or, by default, for every `ask` measure."""
    questions, ledger = _questions(eval, session.ledger, measure), session.ledger
    for question in questions:
        # A judge that has no key or no budget is refused before the samples are paid for.
        lacking = (answer for answer in _answers(wanted, ledger) if answer.record is None)
        session.check(islice(filter(None, (question.supposed_draw(answer, 1) for answer in lacking)), 1))
    session.sample(draws(wanted))
    if questions:
        session.sample(
            draw for answer in _answers(wanted, ledger) for one in questions if (draw := one.draw(answer))
        )


def judges_draws(
    eval: Eval, ledger: Ledger, wanted: Mapping[Cell, range], measure: str | None = None
) -> Iterator[Draw]:
    """For a forecast. A sample that is still to be drawn is taken to need its judge, and to use all its tokens."""
    questions = _questions(eval, ledger, measure)
    for answer in _answers(wanted, ledger) if questions else ():
        characters = round(CHARACTERS_PER_TOKEN * (reply_bound(answer.steps[0].request) or SUPPOSED_TOKENS))
        for one in questions:
            if draw := one.draw(answer) if answer.record else one.supposed_draw(answer, characters):
                yield draw


def _questions(eval: Eval, ledger: Ledger, measure: str | None) -> list[Question]:
    return [Question(eval, name, ledger) for name in eval.judges if measure in (None, name)]


def _answers(wanted: Mapping[Cell, range], ledger: Ledger) -> Iterator[Answer]:
    """In the order in which they are drawn, so that a budget which runs out leaves all arms judged alike."""
    for index in range(max((indices.stop for indices in wanted.values()), default=0)):
        yield from (answer_to(cell, cell.draw(index), ledger) for cell, own in wanted.items() if index in own)
