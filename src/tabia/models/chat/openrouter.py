"""What every call to OpenRouter says beside the request. It is no part of a sample's key."""

from tabia.data import Data
from tabia.models.protocol import ModelSpec

PREFIX = "openrouter/"


def with_routing(spec: ModelSpec, body: Data) -> Data:
    """Unless it is told otherwise, OpenRouter may pick a host that ignores a setting, or the schema."""
    if not spec.model.startswith(PREFIX):
        return body
    extra = body.get("extra_body") or {}
    if "provider" in extra:
        return body | {"extra_body": with_routing(spec, extra)}
    wishes = body.get("provider") or {}
    return body | {"provider": {"require_parameters": True} | wishes} if isinstance(wishes, dict) else body
