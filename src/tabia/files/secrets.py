"""Secrets in a text, such as API keys. Each gets a stand-in that depends on nothing but its form."""

import re
from functools import cache, lru_cache
from typing import Any

from tabia.data import map_texts

_DETECTORS = re.compile(
    "aws|azure_storage_key|basic_auth|discord|github_token|gitlab_token|mailchimp|openai|pypi_token|sendgrid"
    "|slack|square_oauth|stripe|telegram_token|twilio"
)
_FURTHER = (
    r"(?<![A-Za-z0-9])(?:sk|rk)[-_](?=[\w-]*\d)[\w-]{20,}",
    r"AIza[\w-]{35}|hf_[A-Za-z0-9]{30,}|github_pat_\w{40,}",
    r"eyJ[\w=-]{10,}\.[\w=-]{10,}\.[\w=-]*",
    r"(?<=PRIVATE KEY-----)[\s\S]+?(?=-----END)",
    r"(?<=Bearer )(?=\S*\d)[\w.~+/=-]{20,}",
)
"""What detect-secrets lacks, or finds only the start of."""
_MAY_HOLD_ONE = re.compile(r"[\w+/=-]{20}|://\S+:\S+@")
_FORM = re.compile(r"\\.|[A-Za-z0-9]")
_PREFIX = re.compile(r"[A-Za-z]{2,6}[-_]|://|")


@cache
def _patterns() -> list[re.Pattern[str]]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    kinds: Any = get_mapping_from_secret_type_to_class().values()
    chosen = (kind() for kind in kinds if _DETECTORS.fullmatch(kind.__module__.rpartition(".")[2]))
    return [*map(re.compile, _FURTHER), *(pattern for detector in chosen for pattern in detector.denylist)]


def _stand_in(secret: re.Match[str]) -> str:
    kept = (_PREFIX.match(secret[0]) or [""])[0]
    return kept + _FORM.sub(lambda part: part[0] if part[0][1:] else "X", secret[0][len(kept) :])


@lru_cache(maxsize=16_384)
def _without(text: str) -> str:
    for pattern in _patterns() if _MAY_HOLD_ONE.search(text) else ():
        text = pattern.sub(_stand_in, text)
    return text


def without_secrets(value: Any) -> Any:
    """A text, or any data with texts in it."""
    return map_texts(value, _without)
