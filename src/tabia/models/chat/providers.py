"""Who is at the end of a route, as far as its words tell. It takes no import of litellm."""

import os
import re
from urllib.parse import urlsplit

from tabia.models.protocol import ModelSpec

OPENAI_HOST = "api.openai.com"
_OPENAI_ROUTE = re.compile(r"openai/|(ft:)?(gpt-|o\d)")
_CLAUDE_ROUTE = re.compile(r"((anthropic|bedrock|vertex_ai|azure_ai|openrouter)/.*)?claude")


def is_openai(spec: ModelSpec) -> bool:
    """OpenAI itself, and not one of the servers that speak its API."""
    base = spec.api_base or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    host = urlsplit(base).hostname if base else OPENAI_HOST
    return bool(_OPENAI_ROUTE.match(spec.model)) and f".{host}".endswith(f".{OPENAI_HOST}")


def is_claude(spec: ModelSpec) -> bool:
    """On a route that passes Anthropic's cache marks on."""
    return bool(_CLAUDE_ROUTE.match(spec.model))


def bills_prompt_once(spec: ModelSpec) -> bool:
    """Whether it is known to, where one call draws several samples."""
    return is_openai(spec) or spec.model.startswith(("azure/", "mistral/"))
