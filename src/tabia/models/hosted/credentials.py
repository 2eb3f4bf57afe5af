"""Which key litellm is given, and the routes on which it would send an `api_base` some other credential."""

import os

from tabia.errors import TabiaError
from tabia.models.hosted.library import litellm, route
from tabia.models.keys import given_key, missing_key
from tabia.models.protocol import ModelSpec

_KEY_ALONE = (
    *("openai", "anthropic", "gemini", "mistral", "openrouter", "azure", "azure_ai", "bedrock"),
    *("ollama", "ollama_chat", "cohere_chat", "huggingface", "databricks", "minimax"),
)
"""Given a key, these send it and nothing else, as do the providers that speak OpenAI's API."""
_STORED_LOGIN = ("github_copilot", "chatgpt")
"""They speak OpenAI's API, but with a token from a file."""


def keyed_providers() -> set[str]:
    """Those that may have an `api_base`. Others, such as Vertex AI, sign in with whatever they find."""
    return {*_KEY_ALONE, *litellm().openai_compatible_providers} - {*_STORED_LOGIN}


def find_key(spec: ModelSpec) -> str | None:
    """The key to send, or None where litellm finds the provider's usual credentials by itself."""
    if key := given_key(spec):
        if spec.api_base:
            _refuse_other_credentials(spec, key)
        return key
    provider, _ = route(spec)
    # Clouds have other ways to sign in than variables, and a missing address is no missing key.
    missing = litellm().validate_environment(spec.model)["missing_keys"]
    wanted = [name for name in missing if name.endswith("_API_KEY")]
    usual = f"{provider.upper()}_API_KEY"
    if key := os.environ.get(usual, "").strip():
        return key
    if not wanted and usual in os.environ:  # empty, which is how CI sets a secret that it lacks
        wanted = [usual]
    if wanted:
        raise missing_key(spec, usual if usual in wanted else wanted[0])
    return None


def _refuse_other_credentials(spec: ModelSpec, key: str) -> None:
    written = spec.model.partition("/")[0]
    provider = written if written in _STORED_LOGIN else route(spec)[0]  # to look those up is to sign in
    if provider not in keyed_providers():
        raise TabiaError(
            f"model {spec.name}: litellm may send its api_base any credentials for {provider} that it finds; "
            "remove api_base, or write openai/MODEL for a gateway that speaks OpenAI's API"
        )
    # Where litellm tells the provider by the address, it prefers that provider's usual variable.
    _, _, preferred, _ = litellm().get_llm_provider(spec.model, api_base=spec.api_base, api_key=key)
    if preferred not in (None, key):
        raise TabiaError(
            f"model {spec.name}: litellm would send its api_base a key that the model does not name; "
            f"write {provider}/{spec.model}"
        )
