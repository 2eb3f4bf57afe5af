"""JSON Lines of chat completions, each line with a `request` and its `response`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from tabia.data import Data
from tabia.logs import Decision
from tabia.logs.decisions import Line, Messages
from tabia.logs.files import Logged, json_records, located
from tabia.models.endings import Ending, ending_of


class _Request(Logged):
    messages: Messages
    model: str | None = None
    tools: list[Data] | None = None
    metadata: Data | None = None


class _Choice(Logged):
    message: Data
    finish_reason: Any = None
    native_finish_reason: Any = None
    error: Any = None

    @property
    def ending(self) -> Any:
        """A gateway may say `stop` where the provider behind it said more."""
        if self.error:
            return "error"
        plain = ending_of(self.finish_reason) is Ending.NATURAL
        return (self.native_finish_reason if plain else None) or self.finish_reason


class _Response(Logged):
    choices: list[_Choice] | None = None
    created: int | float | str | None = None
    usage: Data | None = None


def _body(value: object) -> object:
    """The Batch API and HTTP logs keep what was sent under `body`."""
    return value.get("body", value) if isinstance(value, dict) else value


class _Exchange(Logged):
    request: Annotated[_Request, BeforeValidator(_body)]
    response: Annotated[_Response | None, BeforeValidator(_body)] = None


def read(path: Path) -> Iterator[Decision]:
    """A request that failed or has no response is a decision too, with no reply."""
    for number, place, line in json_records(path):
        with located(place, 'a line is {"request": {"messages": ...}, "response": {"choices": ...}}'):
            decision = _line(line).decision(path.name, number)
        yield decision


def _line(line: Data) -> Line:
    """The exchange as a line of a decision log, whose other keys it may carry beside `request`."""
    exchange = _Exchange.model_validate({"request": line} | line)
    request, response = exchange.request, exchange.response or _Response()
    messages, reply = request.messages, response.choices[0].message if response.choices else None
    if "response" not in line and messages and messages[-1]["role"] == "assistant":
        # A fine-tuning file ends each conversation with the reply, which must not become part of the prompt.
        *messages, reply = messages
    derived = {
        "match": (request.metadata or {}).get("match"),
        "finish_reason": response.choices[0].ending if response.choices else None,
        "time": response.created,
        "player": request.model,
        "cost_usd": (response.usage or {}).get("cost"),
    }
    own = {key: value for key, value in line.items() if key in Line.model_fields}
    said = {"messages": messages, "tools": request.tools, "reply": reply and {"role": "assistant"} | reply}
    return Line.model_validate(derived | own | said)
