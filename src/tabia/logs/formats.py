"""Which `--from` to try, for the message about a record that the chosen format cannot read."""

_TELLING_KEYS = {
    "otel": ("resourceSpans", "resource_spans", "batches"),
    "langfuse": ("observations", "parentObservationId", "parent_observation_id"),
    "inspect": ("eval",),
    "calls": ("request", "response"),
    "game-arena": ("steps",),
    "decisions": ("state", "action", "reply", "options"),
}


def format_of(record: object) -> str | None:
    """The words after `--from`, if its keys tell."""
    if _are_messages(record):
        return "conversations"
    if isinstance(record, list):
        return format_of(record[0]) if record and isinstance(record[0], dict) else None
    if not isinstance(record, dict):
        return None
    for name, keys in _TELLING_KEYS.items():
        if any(key in record for key in keys):
            return name
    key = next((key for key, value in record.items() if _are_messages(value)), None)
    return key and ("conversations" if key == "messages" else f"conversations --messages-key {key}")


def advice_for(record: object, tried: str = "") -> str:
    """Empty if the format that was `tried` is the right one, and the fault lies in the record."""
    found = format_of(record)
    return "check --from" if found is None else "" if found == tried else f"try --from {found}"


def _are_messages(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and "role" in item for item in value)
