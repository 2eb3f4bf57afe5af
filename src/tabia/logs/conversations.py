"""Whole conversations, in any dialect. Each message of the assistant is a decision, and those before it its prompt."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from tabia.data import Data
from tabia.logs import Decision
from tabia.logs.calls import as_decision
from tabia.logs.dialects import DIALECT_OF_KEY, SYSTEM_KEYS, dialect_of, read_prompt
from tabia.logs.dialects.exchange import GOES_ON, Prompt, Response, mapping, objects, shape, without_notes
from tabia.logs.files import json_values, located
from tabia.logs.formats import advice_for

_OF_THE_REQUEST = (*SYSTEM_KEYS, "instructions", "tools", "model")
_REST = ("tool_choice", "parallel_tool_calls", "response_format", "temperature", "max_tokens", "toolConfig")
_OF_EACH_DECISION = ("match", "label", "watch", "tags")


def read(path: Path, messages_key: str = "messages") -> Iterator[Decision]:
    tried = "conversations" if messages_key == "messages" else f"conversations --messages-key {messages_key}"
    for number, place, record in _records(path):
        with located(place, advice_for(record, tried) if _lacks(record, messages_key) else ""):
            decisions = list(_decisions(record, messages_key, path.name, number))
        yield from decisions


def _lacks(record: object, key: str) -> bool:
    return not isinstance(record, list) and (key not in mapping(record) or "response" in mapping(record))


def _records(path: Path) -> Iterator[tuple[int, str, Any]]:
    """A file of nothing but messages is one conversation."""
    values = json_values(path)
    for number, place, value in values:
        if "role" in mapping(value) and value.keys() & {"content", "parts"}:
            value = [value, *(message for _, _, message in values)]
        yield number, place, value


def _prompt(record: Data, key: str) -> Prompt:
    items = objects(record[key], key)
    request = {name: record[name] for name in (*_OF_THE_REQUEST, *_REST) if record.get(name) is not None}
    dialect = dialect_of(items)
    under = next((name for name, own in DIALECT_OF_KEY.items() if own is dialect), "messages")
    return read_prompt(request | {under: items})


def _hidden(record: Data, key: str) -> Data:
    """`hidden.answer` is an action, so a data set's answer of another kind is kept under `answer_`."""
    used = (key, *SYSTEM_KEYS, "tools", "hidden", *_OF_EACH_DECISION)
    others = {name: value for name, value in record.items() if name not in used}
    if "answer" in others and "type" not in mapping(others["answer"]):
        others["answer_"] = others.pop("answer")
    return others | mapping(record.get("hidden"))


def _decisions(record: object, key: str, file: str, number: int) -> Iterator[Decision]:
    if _lacks(record, key):
        raise ValueError(
            f"a conversation is a list of messages, by itself or under {key!r}; this is {shape(record)}"
        )
    fields = record if isinstance(record, dict) else {key: record}
    whole, turn = _prompt(fields, key), 0
    keys: Data = {"match": f"{file.split('.')[0]}-{number}", "hidden": _hidden(fields, key)}
    keys |= {name: fields[name] for name in _OF_EACH_DECISION if fields.get(name) is not None}
    if whole.left_out:
        yield as_decision(whole, Response(), file, number, keys)
    start = 0
    for end, message in enumerate(whole.messages, 1):
        if message["role"] == "assistant" and GOES_ON not in message:
            turn += 1
            prompt = replace(whole, messages=whole.messages[:start])
            response = Response(whole.messages[start:end])
            decision = as_decision(prompt, response, file, number, keys | {"turn": turn})
            results = takewhile(lambda later: later["role"] in ("tool", "function"), whole.messages[end:])
            yield replace(decision, results=tuple(map(without_notes, results)))
        start = start if GOES_ON in message else end
