"""API keys: where they come from, and keeping them out of all that is written."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from tabia.errors import TabiaError
from tabia.models.protocol import CallFailed, ModelSpec

HIDDEN = "[redacted]"
NO_KEY = "no-key"
"""For an `api_base` with no key named. Given none at all, the providers' clients look for one themselves."""

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_IN_URL = re.compile(r"(?<=://)[^/@\s]+(?=@)|(?<=key=)[^&\s\"']+|(?<=token=)[^&\s\"']+", re.IGNORECASE)


def given_key(spec: ModelSpec) -> str | None:
    """The key that the model names. None leaves it to the provider's usual variable, and an `api_base` never does."""
    _load_dotenv()
    if spec.api_base and os.environ.get("OPENAI_CUSTOM_HEADERS", "").strip():
        raise TabiaError(
            f"model {spec.name}: OPENAI_CUSTOM_HEADERS may hold credentials, and could be sent to its api_base; "
            "unset it, or give the address in OPENAI_BASE_URL in place of api_base"
        )
    return _named_key(spec) or (NO_KEY if spec.api_base else None)


def with_key_advice(spec: ModelSpec, failure: CallFailed) -> CallFailed:
    if failure.failure not in ("401", "403") or not spec.api_base or spec.api_key_env:
        return failure
    return replace(failure, error=f"no key was sent; name its variable with api_key_env: {failure.error}")


def nearest_dotenv(folder: Path) -> Path | None:
    """From the folder up to its repository's root. Outside a repository, what is above is anyone's."""
    folders = [folder, *folder.parents]
    root = next((at for at, folder in enumerate(folders) if (folder / ".git").exists()), 0)
    paths = (folder / ".env" for folder in folders[: root + 1])
    return next((path for path in paths if path.is_file() or path.is_fifo()), None)


def _load_dotenv() -> None:
    """Add the nearest `.env` to the environment, which wins."""
    import dotenv

    if path := nearest_dotenv(Path.cwd()):
        try:
            dotenv.load_dotenv(path, encoding="utf-8-sig")
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else "it is not text in UTF-8"
            raise TabiaError(f"{path}: cannot be read: {reason}") from None


def _named_key(spec: ModelSpec) -> str | None:
    """The key in the variable that `api_key_env` names, if it names one."""
    if spec.api_key_env is None:
        return None
    if not re.fullmatch(r"[A-Za-z_]\w*", spec.api_key_env):
        # Not quoted, since it is most likely the key itself.
        raise TabiaError(f"model {spec.name}: api_key_env must be the name of a variable, and not the key")
    if key := os.environ.get(spec.api_key_env, "").strip():
        return key
    raise missing_key(spec, spec.api_key_env)


def missing_key(spec: ModelSpec, variable: str) -> TabiaError:
    return TabiaError(f"model {spec.name}: no API key; set {variable} in the environment or in a .env file")


class Redactor:
    """Hides a model's key, every other secret in the environment, and credentials in URLs."""

    def __init__(self, spec: ModelSpec, key: str | None = None) -> None:
        own = [key or os.environ.get(spec.api_key_env or "", ""), *_IN_URL.findall(spec.api_base or "")]
        others = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
        # A short value is a placeholder or a setting, and hiding it would garble the text.
        secrets = [value.strip() for value in own if len(value.strip()) >= 4]
        secrets += [value.strip() for value in others if len(value.strip()) >= 8]
        forms = {
            form
            for secret in secrets
            for form in (secret, quote(secret, safe="", errors="replace"), json.dumps(secret)[1:-1])
        }
        self._secrets = sorted(forms, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return _IN_URL.sub(HIDDEN, text)
