"""What went wrong with a call. litellm renames statuses and invents some, so the causes of its error decide."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tabia.models.chat.failures import Redact, by_status, cut_off, fit_to_keep, models_mistake, timed_out
from tabia.models.protocol import CallFailed, Remedy, Reply

_PREAMBLE = re.compile(r"^(?:(?:litellm\.)?\w*(?:Error|Exception|Timeout)\w*(?: \w+)?(?::| -) +)+")
_NETWORK = re.compile("ConnectError|Connector|ReadError|WriteError|ProtocolError|Disconnected|Proxy")
_CUT_OFF = re.compile("PayloadError|without sending complete message body")
_UNPARSED = (200, 422, 500)
"""The statuses by which litellm says that it could not parse a reply."""


def as_failure(error: Exception, redact: Redact) -> CallFailed:
    causes = list(_causes(error))
    kinds = " ".join(type(cause).__name__ for cause in causes)
    text = fit_to_keep(_words(error), redact)
    details = " ".join(f"{cause} {getattr(cause, 'body', '')}" for cause in causes)
    if response := _response(error):
        return by_status(response.status_code, text, details, response.headers)
    if _CUT_OFF.search(f"{kinds} {details}"):
        return cut_off()
    if "ConnectTimeout" in kinds or _NETWORK.search(kinds):
        return CallFailed("connection", redact(str(causes[-1])) or text, Remedy.RETRY)
    if "Timeout" in kinds:
        return timed_out()
    status = getattr(error, "status_code", None)
    if not isinstance(status, int) or status in _UNPARSED:
        return CallFailed("invalid", text, billed=True)
    return by_status(status, text, details, {})


def as_mistake(error: Exception, redact: Redact) -> Reply | None:
    """The sample, if the error rejects what the model wrote."""
    details = _words(error)
    if response := _response(error):
        with suppress(RuntimeError):  # httpx's, for a body that was never read
            details = response.text or details
    return models_mistake(details, redact)


def _words(error: Exception) -> str:
    return _PREAMBLE.sub("", str(error)).partition("\nTraceback")[0]


def _response(error: Exception) -> Any:
    """The provider's own, if it answered with an error's status."""
    for cause in reversed(list(_causes(error))):
        if type(cause).__name__.endswith("HTTPStatusError"):
            return cause.response  # type: ignore[attr-defined]
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
