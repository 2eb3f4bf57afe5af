"""litellm itself, which takes seconds to import, set up to do only what it is asked."""

import os
from collections.abc import Callable
from datetime import datetime
from inspect import unwrap
from typing import Any
from uuid import uuid4

from tabia.errors import TabiaError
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


async def complete(on_body: Callable[[object], None], **arguments: Any) -> Any:
    """`litellm.acompletion` without its outer wrapper. `on_body` is given the answer before litellm reshapes it.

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
