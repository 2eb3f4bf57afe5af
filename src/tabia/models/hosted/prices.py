"""A model's prices in litellm's table."""

import re
from collections.abc import Iterator

from tabia.data import Data
from tabia.errors import TabiaError, guess
from tabia.models.hosted.library import litellm, route
from tabia.models.protocol import ModelSpec, Price, Prices, Surcharge

_INPUT = re.compile("input_cost_per_token|cache_creation_input_token_cost")
_OUTPUT = re.compile("output_cost_per_(reasoning_)?token")
_THRESHOLD = re.compile(r"above_(\d+)k_tokens")
_SERVICE_TIER = re.compile("_(priority|ultrafast|flex|batches|balanced|decisions)$")


def prices_of(spec: ModelSpec) -> Prices:
    return listed_prices(spec) if spec.price is None else Prices(spec.price)


def listed_prices(spec: ModelSpec) -> Prices:
    entry = _entry(spec)
    # In the table a 0 often stands for "unknown", or for a model that is billed by the second.
    if not entry.get("input_cost_per_token") or not entry.get("output_cost_per_token"):
        hint = None if entry or spec.api_base else guess(route(spec)[1], litellm().model_cost, 0.85)
        raise TabiaError(
            f"model {spec.name}: no price is known for {spec.model}{f' ({hint})' if hint else ''}; "
            "give it `price: {input: ..., output: ...}` in USD per million tokens (0 is a price)"
        )
    usual = Price(input=entry["input_cost_per_token"] * 1e6, output=entry["output_cost_per_token"] * 1e6)
    return Prices(usual, tuple(_surcharges(entry)))


def _entry(spec: ModelSpec) -> Data:
    provider, model = route(spec)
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
