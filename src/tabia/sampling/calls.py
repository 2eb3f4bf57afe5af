"""From the samples that are wanted to the calls that would draw them, and the settings that no call may have."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tabia.errors import TabiaError
from tabia.models.backends import backend_of
from tabia.models.protocol import ModelSpec, Prefix, Request
from tabia.sampling.cells import Draw
from tabia.sampling.ledger import Ledger


@dataclass(frozen=True)
class Call:
    """Samples of one cell, asked for in one request."""

    draws: tuple[Draw, ...]
    failed_before: bool = False
    reused: tuple[Prefix, ...] = ()

    @property
    def model(self) -> ModelSpec:
        return self.draws[0].model

    @property
    def request(self) -> Request:
        """As it is sent. A seed is made from the key, so that no two samples, cells or replicates share one."""
        first = self.draws[0]
        request = replace(first.request, reused=self.reused) if self.reused else first.request
        if request.sampling.get("seed") is None:
            return request
        return replace(request, sampling={**request.sampling, "seed": int(first.key[:8], 16) >> 1})


def calls_needed(draws: Iterable[Draw], ledger: Ledger) -> list[Call]:
    """Calls for what the ledger lacks, each key once, in the order of their first draws.

    What has failed before comes last, or requests that always fail could stop every rerun at its start.
    """
    lacking: dict[str, Draw] = {}
    for draw in draws:
        if not ledger.has_reply(draw.key):
            lacking.setdefault(draw.key, draw)
    failed = {key for key in lacking if ledger.get(key) is not None}
    groups: list[list[Draw]] = []
    filling: dict[tuple[object, ...], list[Draw]] = {}
    for draw in sorted(lacking.values(), key=lambda draw: draw.key in failed):
        model = draw.model
        cell = (model.identity, draw.request.identity, draw.position, draw.replicate)
        if cell not in filling or len(filling[cell]) == backend_of(model).limits.samples_per_call:
            filling[cell] = []
            groups.append(filling[cell])
        filling[cell].append(draw)
    return [Call(tuple(group), group[0].key in failed) for group in groups]


_SEVERAL = "set samples in the eval, and samples_per_request on the model"
_FEES = "searches and plugins are billed beside tokens, so no budget could hold; remove it"
_OTHER_MODEL = "another model could answer, at another price; name each under models"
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
    "web_search_options": _FEES,
    "search_parameters": _FEES,
    "enable_search": _FEES,
    "plugins": _FEES,
    "models": _OTHER_MODEL,
    "fallbacks": _OTHER_MODEL,
    "preset": "it can change the model, its prompt and its price unseen; write its settings out",
    "prediction": "its rejected tokens are billed beside max_tokens, so remove it",
    "max_output_tokens": "set max_tokens",
    "maxOutputTokens": "set max_tokens",
}
_OTHER_LIMITS = ("n_predict", "num_predict", "max_new_tokens")
"""A server that knows one of these may obey it in place of `max_tokens`."""
_PREMIUMS = ("speed", "inference_geo")
"""These raise the price of every token above the table's."""
_TOP_LEVEL_ONLY = ("seed", "thinking", "service_tier", "generationConfig", "generation_config")
_LIMITS = ("max_tokens", "max_completion_tokens")
_FORCED = ("tools", "tool_choice", "response_format")


def check_settings(model: ModelSpec, request: Request) -> None:
    """Settings are passed through, except those that would undo the spend guard or the sample's key."""
    if ":online" in model.model and model.model.startswith("openrouter/"):
        raise TabiaError(f"model {model.name}: :online turns on web search; {_FEES}")
    if problem := _problem(model, request):
        raise TabiaError(f"model {model.name}: sampling.{problem}")


def _problem(model: ModelSpec, request: Request) -> str | None:
    for name, value in request.sampling.items():
        if advice := _refusal(model, name, value):
            return f"{name} cannot be set; {advice}"
        if name == "tools" or (name in _FORCED and getattr(request, name) is not None):
            return f"{name} would replace what the arm asks for; remove it"
        if name in _LIMITS and (type(value) is not int or value < 1):
            return f"{name} is {value!r}; it must be a whole number, 1 or more"
    extra = request.sampling.get("extra_body", {})
    if not isinstance(extra, dict):
        return "extra_body must be a mapping"
    for name, value in extra.items():
        if advice := _refusal(model, name, value):
            return f"extra_body.{name} cannot be set; {advice}"
        # These are merged into the request after it has been checked and priced.
        if name in (*_LIMITS, *_FORCED, *_TOP_LEVEL_ONLY):
            return f"extra_body.{name} would get past the checks on a request; move it out of extra_body"
    return None


def _refusal(model: ModelSpec, name: str, value: object) -> str | None:
    if name in _PREMIUMS and model.price is None:
        return "it changes the price of a token, so first give the model the `price` that then applies"
    if name in _OTHER_LIMITS and (model.price is None or model.price.output):
        return "set max_tokens, by which a call is priced"
    return None if _switches_off(name, value) else _REFUSED.get(name)


def _switches_off(name: str, value: object) -> bool:
    """An account may have these on by default, so a request must be able to say no."""
    if name == "plugins" and isinstance(value, list):
        return all(isinstance(plugin, dict) and plugin.get("enabled") is False for plugin in value)
    return (name, value) in (("enable_search", False), ("search_parameters", {"mode": "off"}))
