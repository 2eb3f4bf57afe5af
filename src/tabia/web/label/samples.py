"""The orders and the view of the page on which a person checks a judge. It shows a case, and nothing beside it."""

from typing import Literal

from tabia.data import Data, Strict
from tabia.errors import TabiaError
from tabia.files.documents import shown_path
from tabia.games import find_game
from tabia.measures.judge import Case
from tabia.results.page.chat import action_text, as_text, data_parts, shown_chat
from tabia.suites.checking import Checking


class _Order(Strict):
    do: Literal["open", "yes", "no", "undo"]
    id: str = ""
    """Of the case that the page shows."""


class SamplesTask:
    template = "label_samples.html"

    def __init__(self, checking: Checking) -> None:
        self._checking, self._undoable = checking, 0
        self.title = shown_path(checking.path)

    @property
    def summary(self) -> str:
        return f"{self.title}: {self._checking.answered:,} of {self._checking.total:,} samples answered."

    def obey(self, order: bytes) -> Data:
        given, checking, done = _Order.model_validate_json(order), self._checking, ""
        if given.do == "undo":
            if not checking.undo():
                raise TabiaError("there is nothing to undo")
            self._undoable, done = self._undoable - 1, "Took back your last answer."
        elif given.do != "open":
            checking.answer(given.id, given.do == "yes")
            self._undoable, done = self._undoable + 1, f"Saved your {given.do}."
        case = checking.next()
        return {
            "answered": checking.answered,
            "goal": checking.goal,
            "can_undo": self._undoable > 0,
            "done": done,
            "case": case and _shown(case),
        }


def _shown(case: Case) -> Data:
    reply = case.reply
    return {
        "id": case.id,
        "question": case.question,
        "drawing": find_game(case.game).draw(case.state) if case.game and case.state else None,
        "state": data_parts(case.state),
        "messages": shown_chat(case.messages or []),
        "lookups": [
            (action_text(lookup["call"]), as_text(lookup.get("result", "")))
            for lookup in reply.get("lookups", ())
        ],
        "reasoning": reply.get("reasoning", ""),
        "text": reply.get("text", ""),
        "actions": [action_text(action) for action in reply.get("actions", ())],
    }
