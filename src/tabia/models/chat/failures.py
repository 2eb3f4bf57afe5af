"""What an error from a provider means."""

import json
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from tabia.models.protocol import CallFailed, Ending, Remedy, Reply
from tabia.text import printable

Redact = Callable[[str], str]

ERROR_LENGTH = 2000

_HOPELESS = re.compile("insufficient_quota|credit balance is too low")
_BAD_KEY = "API_KEY_INVALID"  # Gemini says so with a 400
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')  # Gemini says so in the body
_GATEWAY_TIMEOUTS = (504, 524)
_MODELS_MISTAKE = re.compile(
    r"code\W+(tool_use_failed|json_validate_failed|output_parse_failed)"  # Groq, quoted by any gateway
    r"|MALFORMED_(FUNCTION_CALL|RESPONSE)"  # Gemini
    r"|error parsing tool call"  # Ollama
    r"|Failed to parse input at pos|model produced output that does not match"  # llama.cpp
)


def timed_out() -> CallFailed:
    return CallFailed("timeout", "no reply came within the model's timeout", Remedy.RETRY, billed=True)


def cut_off() -> CallFailed:
    """The provider had written its reply, so it charges for it."""
    return CallFailed("connection", "the reply was cut off on its way", Remedy.RETRY, billed=True)


def fit_to_keep(text: str, redact: Redact) -> str:
    # In this order, or the cut could leave half of a key.
    return printable(redact(text)[:ERROR_LENGTH])


def words_of(error: object) -> str:
    """The message of an error in OpenAI's form, with the host's own where a router passes it on."""
    if isinstance(error, dict) and isinstance(message := error.get("message"), str):
        metadata = error.get("metadata")
        upstream = metadata.get("raw") if isinstance(metadata, dict) else None
        return f"{message}: {upstream}" if upstream else message
    return error if isinstance(error, str) else json.dumps(error)


def by_status(status: int, text: str, details: str, headers: Mapping[str, str]) -> CallFailed:
    """`text` is kept, and `details`, which may hold secrets, only searched."""
    if _HOPELESS.search(details):
        return CallFailed(str(status), text, Remedy.STOP)
    if 401 <= status <= 404 or _BAD_KEY in details:
        return CallFailed(str(status), text, Remedy.DENIED)
    if status in (408, 409, 429) or status >= 500:
        wait = _retry_after(headers, details)
        return CallFailed(str(status), text, Remedy.RETRY, wait, billed=status in _GATEWAY_TIMEOUTS)
    return CallFailed(str(status), text)


def models_mistake(details: str, redact: Redact) -> Reply | None:
    """The sample, if this error rejects what the model wrote. To ask again would hide the mistake."""
    if not _MODELS_MISTAKE.search(details):
        return None
    message = {"role": "assistant", "content": None, "error": printable(redact(details))}
    with suppress(ValueError, LookupError, TypeError):
        written = json.loads(details)["error"]["failed_generation"]
        message["content"] = redact(written) if isinstance(written, str) else None
    return Reply(message, Ending.BAD_CALL.value)


def _retry_after(headers: Mapping[str, str], details: str) -> float | None:
    told = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", told):
        return float(told)
    with suppress(ValueError):
        return max(parsedate_to_datetime(told).timestamp() - time.time(), 0)
    delay = _RETRY_DELAY.search(details)
    return float(delay[1]) if delay else None
