"""The shape that a request forces on its reply, as an llguidance grammar."""

import json
import re

from tabia.data import Data
from tabia.errors import TabiaError, suggest
from tabia.models.embedded.tools import Toolbox

# Spaced as `json.dumps` does it. Left to choose, a small model can spend all its tokens on white space.
_SPACING = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
_NO_ARGUMENTS = {"type": "object", "properties": {}, "additionalProperties": False}


def grammar(response_format: Data | None, toolbox: Toolbox | None, markers: dict[str, int]) -> str | None:
    """In llguidance's Lark syntax; None for free text. `markers` are the tokens in a call that are not text."""
    schema = _schema(response_format or {"type": "text"})
    if toolbox is None:
        return None if schema is None else f"start: {_json(schema)}"
    if schema is not None:
        raise TabiaError("an embedded model takes tools or a response_format, not both; drop one")
    form, calls, rules = toolbox.form, [], []
    for index, function in enumerate(toolbox.functions):
        head, closing = _fixed(form.head(function["name"]), markers), _fixed(form.closing, markers)
        calls.append(f"{head} arguments_{index} {closing}")
        rules.append(
            f"arguments_{index}: {_json({'type': 'object', **(function.get('parameters') or _NO_ARGUMENTS)})}"
        )
    if toolbox.required:
        start = "call"
    elif form.opening.startswith(tuple(markers)):  # no words hold a marker, so a call may follow them
        start = "call | /(?s:.+)/ call?"
    else:  # a reply is a call if and only if it opens as one
        start = rf"call | /[^\x{{{ord(form.opening[0]):x}}}\s](?s:.*)/"
    return "\n".join([f"start: {start}", f"call: {' | '.join(calls)}", *rules])


def _fixed(text: str, markers: dict[str, int]) -> str:
    parts = re.split(f"({'|'.join(map(re.escape, markers))})", text) if markers else [text]
    return " ".join(
        f"<[{markers[part]}]>" if part in markers else json.dumps(part, ensure_ascii=False)
        for part in parts
        if part
    )


def _schema(response_format: Data) -> Data | None:
    match response_format:
        case {"type": "text"}:
            return None
        case {"type": "json_object"}:
            return {"type": "object"}
        case {"type": "json_schema", "json_schema": {"schema": dict() as schema}}:
            return schema
        case {"type": "json_schema"}:
            raise TabiaError("response_format has no schema; put it under json_schema.schema")
    kind = str(response_format.get("type"))
    raise TabiaError(
        f"unknown response_format {kind!r}; {suggest(kind, ['text', 'json_object', 'json_schema'])}"
    )


def _json(schema: Data) -> str:
    return f"%json {json.dumps({**schema, 'x-guidance': _SPACING})}"
