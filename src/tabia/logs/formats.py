"""Which format a log is in, told from its first records."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tabia.errors import TabiaError
from tabia.logs.files import is_archive, json_values, open_log
from tabia.plugins import load_plugin, outside_plugins

_SESSION = "a saved session"
_RECORD = (
    "this is a coding agent's saved session, which has neither its system prompt nor its tools; "
    "run the agent through `tabia record` to log its requests whole"
)
_TELLING_KEYS = {
    "calls": ("request response", "messages response"),
    "decisions": ("state", "action", "reply", "options", "executed"),
    _SESSION: ("sessionId parentUuid", "leafUuid type", "timestamp type payload", "sessionId projectHash"),
    "otel": ("resourceSpans", "resource_spans"),
    "langsmith": ("run_type",),
    "langfuse": ("observations", "traceId startTime", "trace_id start_time"),
    "inspect": ("eval",),
    "game-arena": ("steps",),
    "tabia": ("game players turns",),
    "kai": ("matches", "events decisions"),
}
"""A record is of the first format of which it has all the keys of one entry."""
_AT_LAST = {"request": "calls", "response": "calls", "batches": "otel"}
_WRAPPERS = ("trace", "data", "runs")
_FIRST_LINES = {
    "pgn": r'\[\w+ "|1\. ?\w',
    "puzzles": r"PuzzleId,|\w+,([\w]+/){7}",
    "langfuse": r"(?!\s*[{\[]).*\b(traceId|trace_id)\b",
    "mtga": r"\[UnityCrossThreadLogger\]|Mono path\[|Initialize engine version",
}
_RECORDS = 20


def format_of(record: object) -> str | None:
    """The words after `--from`, if its keys tell."""
    if _are_messages(record) or (isinstance(record, dict) and record.keys() >= {"role", "content"}):
        return "conversations"
    if isinstance(record, list):
        return format_of(record[0]) if record and isinstance(record[0], dict) else None
    if not isinstance(record, dict):
        return None
    for name, entries in _TELLING_KEYS.items():
        if any(record.keys() >= set(keys.split()) for keys in entries):
            return name
    if found := next((name for key, name in _AT_LAST.items() if key in record), None):
        return found
    if key := next((key for key in ("messages", *record) if _are_messages(record.get(key))), None):
        return "conversations" if key == "messages" else f"conversations --messages-key {key}"
    return next(filter(None, (format_of(record.get(key)) for key in _WRAPPERS)), None)


def advice_for(record: object, tried: str = "") -> str:
    """Empty if the format that was `tried` is the right one, and the fault lies in the record."""
    found = format_of(record)
    if found == _SESSION:
        return _RECORD
    return "check --from" if found is None else "" if found == tried else f"try --from {found}"


def _are_messages(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and "role" in item for item in value)


def format_by_first_line(path: Path) -> str | None:
    """Of a log that is not JSON."""
    with open_log(path) as log:
        first = next((line for _, line in log if line.strip()), "")
    return next((name for name, pattern in _FIRST_LINES.items() if re.match(pattern, first)), None)


def _first_records(path: Path) -> Iterator[object]:
    """A fault after the first is for the format's own reader to name."""
    records = (record for _, _, record in json_values(path))
    yield from islice(records, 1)
    with suppress(TabiaError):
        yield from islice(records, _RECORDS - 1)


def _is_only_a_prompt(record: object) -> bool:
    """As a line of a decision log may be. A whole conversation ends with the model's words."""
    messages = record.get("messages") if isinstance(record, dict) else None
    if not isinstance(messages, list) or not _are_messages(messages):
        return False
    return not (isinstance(messages[-1], dict) and messages[-1].get("role") in ("assistant", "model"))


def format_of_file(path: Path) -> str:
    """The words after `--from`. A plugin's reader is asked first, if it has a `recognises(path)`."""
    for name in outside_plugins("tabia.logs"):
        recognises = getattr(load_plugin("tabia.logs", name, "log format"), "recognises", None)
        if recognises and recognises(path):
            return name
    if not path.is_file():  # a pipe can be read only once
        return "tabia" if path.is_dir() else "decisions"
    if is_archive(path):
        return "inspect"
    if found := format_by_first_line(path):
        return found
    records = list(_first_records(path))
    told = [name for name in map(format_of, records) if name]
    if _SESSION in told:
        raise TabiaError(f"{path}: {_RECORD}")
    # A harness may give a decision keys of its own, such as `request`. But a call has no `reply`.
    decided = any(isinstance(one, dict) and "reply" in one for one in records) or (
        told[:1] != ["calls"] and "decisions" in told
    )
    if not told or decided or (told[0] == "conversations" and all(map(_is_only_a_prompt, records))):
        return "decisions"
    return told[0]
