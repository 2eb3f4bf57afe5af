"""litellm itself, set up to do only what it is asked, and the key that it is given."""

import os
from collections.abc import Callable
from datetime import datetime
from inspect import unwrap
from typing import Any
from uuid import uuid4

from tabia.errors import TabiaError
from tabia.models.keys import given_key, missing_key
from tabia.models.protocol import ModelSpec

_FETCHED = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS")
"""Tables that litellm fetches from GitHub, unless it is told to use its own copies."""


def litellm() -> Any:
    """Its switches are set each time, since it reads some late, and a host may have restored its environment."""
    for table in _FETCHED:
        os.environ.setdefault(f"LITELLM_LOCAL_{table}", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")  # or it loads any .env above its own folder
    os.environ.setdefault("LITELLM_LOG", "CRITICAL")  # its log would quote errors, keys and all
    import litellm

    litellm.suppress_debug_info = True
    return litellm


async def complete(
    on_request: Callable[[object], None], on_body: Callable[[object], None], **arguments: Any
) -> Any:
    """`litellm.acompletion` without its outer wrapper.

    `on_request` may change the provider's request before it is sent, and `on_body` is given the answer as it came.
    The wrapper holds the cache, retries and callbacks, which a host application may have switched on for the
    whole process, and a costing and log of each call that take more processor time than the call itself.
    """
    log = litellm().litellm_core_utils.litellm_logging.Logging(
        model=arguments["model"],
        messages=arguments["messages"],
        stream=False,
        call_type="acompletion",
        start_time=datetime.now(),
        litellm_call_id=str(uuid4()),
        function_id="",
    )
    pre_call = log.pre_call

    def before_sending(*given: Any, **named: Any) -> None:
        on_request((named.get("additional_args") or {}).get("complete_input_dict"))
        pre_call(*given, **named)

    log.pre_call = before_sending
    log.post_call = lambda original_response, *_, **__: on_body(original_response)
    return await unwrap(litellm().main.acompletion)(**arguments, litellm_logging_obj=log)


def route(spec: ModelSpec) -> tuple[str, str]:
    """The provider, and the model's name there."""
    try:
        model, provider, *_ = litellm().get_llm_provider(spec.model, api_base=spec.api_base)
    except litellm().BadRequestError:
        raise TabiaError(
            f"model {spec.name}: litellm knows no route {spec.model!r}; write PROVIDER/MODEL, such as "
            "openai/gpt-6-luna, or local/ and a hub name or a folder"
        ) from None
    return provider, model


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
