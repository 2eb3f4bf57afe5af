"""Model calls as pairs of a `request` and its `response`, in any dialect, or a fine-tuning file's lines."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabia.data import Data
from tabia.files.positions import SYSTEM_ROLES
from tabia.logs import Decision
from tabia.logs.decisions import Line, of_an_agent
from tabia.logs.dialects import read_prompt, read_response, with_system
from tabia.logs.dialects.exchange import Prompt, Response, mapping, shape
from tabia.logs.files import advice_for, json_values, located
from tabia.spool import Spool


class History:
    """The conversations that a provider keeps, so that a request which continues one can be made whole."""

    def __init__(self) -> None:
        self._spool = Spool()
        self._places: dict[str, int] = {}

    def __contains__(self, id: object) -> bool:
        return str(id) in self._places

    def complete(self, prompt: Prompt, response: Response) -> Prompt:
        """All that the model saw. It has no messages if the log lacks their start."""
        echo = response.echo
        prompt = replace(with_system(prompt, echo.messages), tools=prompt.tools or echo.tools)
        if continues := prompt.continues or echo.continues:
            if continues not in self:
                return replace(prompt, messages=[])
            system = [message for message in prompt.messages if message["role"] in SYSTEM_ROLES]
            rest = [message for message in prompt.messages if message["role"] not in SYSTEM_ROLES]
            earlier = [one for one in self._spool.get(self._places[str(continues)]) if one not in system]
            prompt = replace(prompt, messages=system + earlier + rest)
        if _starts_midway(prompt.messages):
            return replace(prompt, messages=[])
        if response.id and response.message:
            # The provider keeps the conversation, but not the instructions.
            kept = [message for message in prompt.messages if message not in echo.messages]
            self._places[str(response.id)] = self._spool.put([*kept, response.message])
        return prompt


def _starts_midway(messages: list[Data]) -> bool:
    """With the result of a call that it does not have."""
    return next((m["role"] for m in messages if m["role"] not in SYSTEM_ROLES), None) == "tool"


def as_decision(prompt: Prompt, response: Response, file: str, line: int | None, keys: Data) -> Decision:
    """`keys` are further keys of a decision log."""
    derived = {
        "finish_reason": response.finish_reason,
        "time": response.time,
        "player": prompt.model or response.echo.model,
        "cost_usd": response.cost_usd,
    }
    said = {"messages": prompt.messages, "tools": prompt.tools, "reply": response.message}
    return Line.model_validate(derived | keys | said).decision(file, line)


def bodies(line: Data) -> tuple[Any, Any]:
    """The Batch API and HTTP logs keep each under `body`, and a request's keys may stand at the top of the line."""
    request, response = line.get("request", line), line.get("response")
    return mapping(request).get("body", request), mapping(response).get("body", response)


def own_keys(line: Data) -> Data:
    match = mapping(mapping(bodies(line)[0]).get("metadata")).get("match")
    return {"match": match} | {key: value for key, value in line.items() if key in Line.model_fields}


def _exchange(line: Any) -> tuple[Prompt, Response]:
    if isinstance(line, dict) and ("response" in line or line.get("error")):
        request, body = bodies(line)
        response = read_response(body) if body else Response(None)
        return read_prompt(request), response
    if isinstance(line, dict) and "reply" not in line and "messages" in mapping(request := bodies(line)[0]):
        # A fine-tuning file ends each conversation with the reply, which must not become part of the prompt.
        whole = read_prompt(request)
        if whole.messages and whole.messages[-1]["role"] == "assistant":
            return replace(whole, messages=whole.messages[:-1]), Response(whole.messages[-1])
    raise ValueError(
        'a call is {"request": ..., "response": ...}, or has messages that end with the reply, '
        f"but this is {shape(line)}"
    )


def read(path: Path) -> Iterator[Decision]:
    """A request that failed is a decision too, with no reply."""
    history = History()
    for number, place, line in json_values(path):
        with located(place, advice_for(line, "calls")):
            prompt, response = _exchange(line)
            prompt = history.complete(prompt, response)
            decision = as_decision(prompt, response, path.name, number, own_keys(line))
        yield of_an_agent(decision)
