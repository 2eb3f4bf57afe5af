"""OpenAI-compatible servers and OpenRouter, without litellm: it is slow to import, and slower than the call."""

from tabia.models.direct.model import DirectModel
from tabia.models.direct.route import find_key, serves

__all__ = ["DirectModel", "find_key", "serves"]
