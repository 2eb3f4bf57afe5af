"""Model calls as pairs of a `request` and its `response`, in any dialect, or a fine-tuning file's lines."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tabia.data import Data
from tabia.files.positions import SYSTEM_ROLES
from tabia.logs import Decision
from tabia.logs.decisions import Line, of_an_agent
from tabia.logs.dialects import read_prompt, read_response, unread, with_system
from tabia.logs.dialects.exchange import LEFT_OUT, STORED, Prompt, Response, decoded, mapping, shape
from tabia.logs.dialects.settings import echoed, read_rest, route_of
from tabia.logs.files import json_values, located
from tabia.logs.formats import advice_for
from tabia.spool import Spool

_OF_THE_DECISION = {*Line.model_fields, "provider"} - {"messages", "tools"}
_OF_THE_LINE = {*_OF_THE_DECISION, "response", "error", "status", "status_code"}


class History:
    """The conversations that a provider keeps, so that a request which continues one can be made whole."""

    def __init__(self) -> None:
        self._spool = Spool()
        self._places: dict[str, int] = {}

    def __contains__(self, id: object) -> bool:
        return str(id) in self._places

    def complete(self, prompt: Prompt, response: Response) -> Prompt:
        """All that the model saw. It is left out if the log lacks their start."""
        echo = response.echo
        if prompt.left_out:
            return prompt
        prompt = replace(with_system(prompt, echo.messages), tools=prompt.tools or echo.tools)
        if continues := prompt.rest.get("previous_response_id") or echo.rest.get("previous_response_id"):
            if continues not in self:
                return replace(prompt, messages=[], left_out=STORED)
            system = [message for message in prompt.messages if message["role"] in SYSTEM_ROLES]
            rest = [message for message in prompt.messages if message["role"] not in SYSTEM_ROLES]
            earlier = [one for one in self._spool.get(self._places[str(continues)]) if one not in system]
            prompt = replace(prompt, messages=system + earlier + rest)
        stored = any(one.rest.get(key) for one in (prompt, echo) for key in ("conversation", "prompt"))
        opener = next((one["role"] for one in prompt.messages if one["role"] not in SYSTEM_ROLES), None)
        if stored or opener == "tool":  # the result of a call that it does not have
            return replace(prompt, messages=[], left_out=STORED)
        if response.id and response.messages:
            # The provider keeps the conversation, but not the instructions.
            instructed = prompt.messages[:1] if prompt.rest.get("instructions") else echo.messages
            kept = [message for message in prompt.messages if message not in instructed]
            self._places[str(response.id)] = self._spool.put([*kept, *response.messages])
        return prompt


def as_decision(prompt: Prompt, response: Response, file: str, line: int | None, keys: Data) -> Decision:
    """`keys` are further keys of a decision log. A fault in those is an error, and one in the call leaves it out."""
    rest = read_rest(prompt.rest, prompt.tools)
    model = prompt.model or response.echo.model
    derived = {
        "finish_reason": response.finish_reason,
        "time": response.time,
        "player": model,
        "cost_usd": response.cost_usd,
    }
    said = {"messages": prompt.messages, "tools": rest.tools, "reply": response.message}
    try:
        decision = of_an_agent(Line.model_validate(derived | keys | said).decision(file, line))
    except ValidationError as error:
        bare = Line.model_validate(keys | {"reply": None}).decision(file, line)
        return replace(bare, left_out=unread(error))
    of_reply = response.left_out or next((one[LEFT_OUT] for one in response.messages if LEFT_OUT in one), "")
    reasons = (prompt.left_out, decision.left_out, of_reply, rest.left_out)
    if of_reply and "action" not in keys:  # what could be read of it is not all that the model did
        decision = replace(decision, action=None, actions=(), message=None, unreadable="")
    api = prompt.api or response.echo.api
    return replace(
        decision,
        settings=rest.settings | decision.settings,
        route=route_of(str(model or decision.player or ""), api, str(keys.get("provider"))),
        left_out=str(next(filter(None, reasons), "")),
        dropped=tuple(dict.fromkeys([*decision.dropped, *rest.dropped])),
    )


def _request(line: Data) -> Any:
    """The Batch API and HTTP logs keep it under `body`, and its keys may stand at the top of the line."""
    if "request" not in line and "body" not in line:
        return {key: value for key, value in line.items() if key not in _OF_THE_LINE}
    request = decoded(line.get("request", line))
    return decoded(mapping(request).get("body", request))


def _response(line: Data) -> Response:
    response = line.get("response")
    statuses = [
        str(part.get(key))
        for part in (line, mapping(response))
        for key in ("status", "status_code", "statusCode")
    ]
    failed = any(status.isdecimal() and len(status) == 3 and int(status) >= 300 for status in statuses)
    body = mapping(response).get("body", response)
    return read_response(body) if body and not failed else Response()


def _own_keys(line: Data) -> Data:
    match = mapping(mapping(_request(line)).get("metadata")).get("match")
    return {"match": match} | {key: value for key, value in line.items() if key in _OF_THE_DECISION}


def _exchange(line: Any) -> tuple[Prompt, Response]:
    request = _request(mapping(line))
    if "response" in mapping(line) or mapping(line).get("error"):
        prompt, response = read_prompt(request), _response(line)
        # Gemini and Bedrock have the model in the address, and a log may have only the request's messages.
        model = prompt.model or line.get("model") or line.get("model_name")
        model = model or mapping(line.get("response")).get("modelVersion")
        rest = prompt.rest if isinstance(request, dict) else echoed(response.echo.rest) | prompt.rest
        return replace(prompt, model=model, rest=rest), response
    if "messages" in mapping(request) and "reply" not in line:
        # A fine-tuning file ends each conversation with the reply, which must not become part of the prompt.
        whole = read_prompt(request)
        if whole.left_out or (whole.messages and whole.messages[-1]["role"] == "assistant"):
            return replace(whole, messages=whole.messages[:-1]), Response(whole.messages[-1:])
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
            decision = as_decision(prompt, response, path.name, number, _own_keys(line))
        yield decision
