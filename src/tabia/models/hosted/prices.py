"""A model's prices in litellm's table."""

import re
from collections.abc import Iterator

from tabia.data import Data
from tabia.errors import TabiaError, guess
from tabia.models.chat.providers import is_claude, is_openai
from tabia.models.hosted.library import litellm, route
from tabia.models.protocol import ModelSpec, Price, Prices, PromptCache, Surcharge

_CLAUDE = PromptCache(least_tokens=1024, write=1.25, read=0.1, steered_by="marks")
"""Anthropic's usual terms, for a model that the table lacks."""
_USUAL = ("input_cost_per_token", "output_cost_per_token")
_INPUT = re.compile("input_cost_per_token|cache_creation_input_token_cost")
_OUTPUT = re.compile("output_cost_per_(reasoning_)?token")
_THRESHOLD = re.compile(r"above_(\d+)k_tokens")
_SERVICE_TIER = re.compile("_(priority|ultrafast|flex|batches|balanced|decisions)$")


def prices_of(spec: ModelSpec) -> Prices:
    if spec.price is None:
        return _listed_prices(spec)
    # These two charge more for what they keep, whatever price was agreed for a token.
    if spec.price.input and (is_claude(spec) or is_openai(spec)) and (cache := _cache(spec, _entry(spec))):
        return Prices(spec.price, (Surcharge(Price(input=spec.price.input * cache.write, output=0)),), cache)
    return Prices(spec.price)


def _listed_prices(spec: ModelSpec) -> Prices:
    entry = _entry(spec)
    # In the table a 0 often stands for "unknown", or for a model that is billed by the second.
    if not entry.get("input_cost_per_token") or not entry.get("output_cost_per_token"):
        hint = None if entry or spec.api_base else guess(route(spec)[1], litellm().model_cost, 0.85)
        raise TabiaError(
            f"model {spec.name}: no price is known for {spec.model}{f' ({hint})' if hint else ''}; "
            "give it `price: {input: ..., output: ...}` in USD per million tokens (0 is a price)"
        )
    usual, cache = _price(entry), _cache(spec, entry)
    write = [Surcharge(Price(input=usual.input * cache.write, output=0))] if cache else []
    flex = _price(entry, "_flex") if entry.keys() >= {f"{name}_flex" for name in _USUAL} else None
    return Prices(usual, (*_surcharges(entry), *write), cache, flex)


def _price(entry: Data, tier: str = "") -> Price:
    input, output = (entry[name + tier] * 1e6 for name in _USUAL)
    return Price(input=input, output=output)


def _cache(spec: ModelSpec, entry: Data) -> PromptCache | None:
    usual, write, read = (
        entry.get(name) or 0
        for name in (_USUAL[0], "cache_creation_input_token_cost", "cache_read_input_token_cost")
    )
    if not usual or not read:
        # On a cloud, a model that the table gives no cache may be an old one that refuses marks.
        return _CLAUDE if is_claude(spec) and spec.model.startswith(("anthropic/", "openrouter/")) else None
    return PromptCache(
        int(entry.get("prompt_cache_min_tokens") or _CLAUDE.least_tokens),
        max(write / usual, _CLAUDE.write if is_claude(spec) else 1),
        read / usual,
        "marks" if is_claude(spec) else "key" if is_openai(spec) else None,
    )


def _entry(spec: ModelSpec) -> Data:
    provider, model = route(spec)
    model = re.sub("^(responses|converse)/", "", model)  # they name an API, and no other model
    table = litellm().model_cost
    if entry := table.get(f"{provider}/{model}"):
        return dict(entry)
    entry = table.get(model, {})
    return dict(entry) if entry.get("litellm_provider", "").startswith(provider) else {}


def _surcharges(entry: Data) -> Iterator[Surcharge]:
    for prices in (entry, *entry.get("tiered_pricing", ())):
        for name, per_token in prices.items():
            side = "input" if _INPUT.match(name) else "output" if _OUTPUT.match(name) else None
            if side and isinstance(per_token, int | float):
                threshold = _THRESHOLD.search(name)
                yield Surcharge(
                    Price(**{"input": 0, "output": 0, side: per_token * 1e6}),
                    from_tokens=int(threshold[1]) * 1000 if threshold else 0,
                    by_service_tier=bool(_SERVICE_TIER.search(name)),
                )
