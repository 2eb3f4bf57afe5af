"""JSON Lines of OpenAI's chat completions, each line with a `request` and its `response`. No other dialect."""

from collections.abc import Iterator
from pathlib import Path

from tabia.data import Data
from tabia.logs import Decision
from tabia.logs.calls import as_decision, bodies, own_keys
from tabia.logs.decisions import Messages
from tabia.logs.dialects import DIALECTS, dialect_of, openai_chat
from tabia.logs.dialects.exchange import Prompt, Response, mapping, shape
from tabia.logs.files import Logged, json_records, located
from tabia.logs.formats import format_of

_LAYOUT = 'a line is {"request": {"messages": ...}, "response": {"choices": ...}}'


class _Request(Logged):
    messages: Messages
    model: str | None = None
    tools: list[Data] | None = None


class _Exchange(Logged):
    request: _Request
    response: Data | None


def read(path: Path) -> Iterator[Decision]:
    """A request that failed or has no response is a decision too, with no reply."""
    for number, place, line in json_records(path):
        with located(place, "try --from calls" if "response" in line else "try --from conversations"):
            _refuse_other_dialects(*map(mapping, bodies(line)))
        likely = format_of(line)
        with located(
            place, _LAYOUT if likely in (None, "calls", "conversations") else f"try --from {likely}"
        ):
            decision = as_decision(*_exchange(line), path.name, number, own_keys(line))
        yield decision


def _refuse_other_dialects(request: Data, response: Data) -> None:
    messages = request.get("messages")
    found = dialect_of([mapping(message) for message in messages] if isinstance(messages, list) else [])
    for dialect in DIALECTS:
        if dialect is not openai_chat and (
            dialect is found or dialect.response(response) or dialect.prompt(request)
        ):
            raise ValueError(f"this is {dialect.NAME}, not {openai_chat.NAME}")


def _exchange(line: Data) -> tuple[Prompt, Response]:
    exchange = _Exchange.model_validate(dict(zip(("request", "response"), bodies(line), strict=True)))
    messages, body = exchange.request.messages, exchange.response or {}
    response = openai_chat.response(body)
    if response is None and body and "error" not in body:
        raise ValueError(f"the response has neither choices nor an error: it is {shape(body)}")
    if "response" not in line and messages and messages[-1]["role"] == "assistant":
        # A fine-tuning file ends each conversation with the reply, which must not become part of the prompt.
        messages, response = messages[:-1], Response(messages[-1])
    return Prompt(messages, exchange.request.tools, exchange.request.model), response or Response(None)
