"""Sampling settings are passed through, except those that would undo the spend guard or the sample's key."""

from tabia.errors import TabiaError
from tabia.models.protocol import ModelSpec, Request

_SEVERAL = "set samples in the eval, and samples_per_request on the model"
_REFUSED = {
    "n": _SEVERAL,
    "best_of": _SEVERAL,
    "candidate_count": _SEVERAL,
    "candidateCount": _SEVERAL,
    "stream": "Tabia reads whole replies, so remove it",
    "stream_options": "Tabia reads whole replies, so remove it",
    "messages": "the arm writes the messages",
    "model": "name the model under models",
    "api_base": "set it on the model",
    "base_url": "set api_base on the model",
    "api_key": "it would be written to the ledger; set api_key_env on the model",
    "timeout": "set it on the model",
    "max_retries": "Tabia retries by itself, within the budget, so remove it",
    "web_search_options": "searches are billed beside tokens, so no budget could hold",
    "max_output_tokens": "set max_tokens",
    "maxOutputTokens": "set max_tokens",
}
_LIMITS = ("max_tokens", "max_completion_tokens")
_FORCED = ("tools", "tool_choice", "response_format")


def check_settings(model: ModelSpec, request: Request) -> None:
    if problem := _problem(request):
        raise TabiaError(f"model {model.name}: sampling.{problem}")


def _problem(request: Request) -> str | None:
    for name, value in request.sampling.items():
        if name in _REFUSED:
            return f"{name} cannot be set; {_REFUSED[name]}"
        if name == "tools" or (name in _FORCED and getattr(request, name) is not None):
            return f"{name} would replace what the arm asks for; remove it"
        if name in _LIMITS and (type(value) is not int or value < 1):
            return f"{name} is {value!r}; it must be a whole number, 1 or more"
        if name == "extra_body":
            if not isinstance(value, dict):
                return "extra_body must be a mapping"
            # These are merged into the request after it has been checked and priced.
            for inner in value:
                if inner in (*_REFUSED, *_LIMITS, *_FORCED, "seed", "thinking", "generationConfig"):
                    return f"extra_body.{inner} would get past the checks on a request; move it out of extra_body"
    return None
