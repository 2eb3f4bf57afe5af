"""`--where`: the decisions for which an expression holds."""

from collections.abc import Callable

from tabia.data import Data
from tabia.files.templates import Expression, TemplateError
from tabia.logs import Decision
from tabia.logs.files import located
from tabia.models.protocol import Request
from tabia.suites.extract.labels import NAMES


def holding(source: str | None) -> Callable[[Decision], bool]:
    if source is None:
        return lambda decision: True
    with located("--where"):
        expression = Expression(source, NAMES)

    def holds(decision: Decision) -> bool:
        values: Data = {name: getattr(decision, name, None) for name in NAMES} | {
            "options": [dict(option) for option in decision.options] if decision.options else None,
            "prompt": Request(decision.messages or []).text,
            "reply": decision.reply or "",
            "actions": decision.all_actions,
            "turn": decision.source.get("turn"),
        }
        with located(decision.place):
            try:
                return expression.holds(values)
            except TemplateError as error:
                raise ValueError(
                    f"--where: {error}; if only some decisions have a value, test for it first"
                ) from None

    return holds
