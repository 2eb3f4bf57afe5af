"""What calls can cost: at worst, as a forecast, and as billed."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from statistics import fmean

from tabia.errors import TabiaError
from tabia.models.backends import backend_of
from tabia.models.protocol import Completion, ModelSpec, Prices
from tabia.sampling.calls import Call, calls_needed
from tabia.sampling.draw import Draw
from tabia.sampling.guard import prompt_bound, reply_bound, usd
from tabia.sampling.ledger import Ledger

CHARACTERS_PER_TOKEN = 3.5
"""A guess for English with JSON in it, for forecasts only."""


@dataclass(frozen=True)
class Forecast:
    """What it would take to draw one model's missing samples."""

    model: str
    calls: int
    samples: int
    """That those calls would draw."""
    in_ledger: int
    """Samples that need no call."""
    expected_usd: float | None
    worst_usd: float | None
    """Without retries. Both are None if there is a `problem`."""
    problem: str | None = None
    """Why the cost cannot be known. A run would be refused with these words."""


def forecast(draws: Iterable[Draw], ledger: Ledger) -> dict[str, Forecast]:
    """By model name. It makes no call and needs no key."""
    draws = list(draws)
    held: dict[str, dict[str, float | None]] = {draw.model.name: {} for draw in draws}
    for draw in draws:
        if (record := ledger.get(draw.key)) and record.reply:
            held[draw.model.name][draw.key] = record.output_tokens
    needed = defaultdict(list)
    for call in calls_needed(draws, ledger):
        needed[call.model.name].append(call)
    return {name: _forecast(name, needed[name], list(lengths.values())) for name, lengths in held.items()}


def _forecast(name: str, calls: list[Call], lengths: list[float | None]) -> Forecast:
    counts = (name, len(calls), sum(len(call.draws) for call in calls), len(lengths))
    if not calls:
        return Forecast(*counts, 0.0, 0.0)
    known = [length for length in lengths if length]
    try:
        prices = backend_of(calls[0].model).prices()
        worst = sum(worst_usd(prices, call) for call in calls)
    except TabiaError as error:
        return Forecast(*counts, None, None, str(error))
    expected = sum(_expected_usd(prices, call, fmean(known) if known else None) for call in calls)
    return Forecast(*counts, expected, worst)


def _expected_usd(prices: Prices, call: Call, length: float | None) -> float:
    """Replies are taken to be as long as those in the ledger, or else half of their limit."""
    request = call.draws[0].request
    limit = reply_bound(request) or 0
    forced = [json.dumps(part) for part in (request.tools, request.response_format) if part]
    prompt = sum(map(len, [request.text, *forced])) / CHARACTERS_PER_TOKEN
    return usd(prices.usual, prompt, len(call.draws) * min(length or limit / 2, limit))


def worst_usd(prices: Prices, call: Call) -> float:
    if prices.free:
        return 0.0
    request = call.draws[0].request
    limit = reply_bound(request)
    if limit is None:
        raise TabiaError(
            f"model {call.model.name}: its calls cost money and nothing limits a reply's length; "
            "set sampling.max_tokens"
        )
    prompt = prompt_bound(request)
    price = prices.highest(prompt, service_tier="service_tier" in request.sampling)
    return usd(price, prompt, limit * len(call.draws))


def billed_usd(model: ModelSpec, prices: Prices, completion: Completion) -> float | None:
    """None if the provider did not say what the call used."""
    if completion.stated_usd and 0 < completion.stated_usd < inf:  # a 0 often stands for "unknown"
        return completion.stated_usd
    if prices.free:
        return 0.0
    if completion.input_tokens is None or completion.output_tokens is None:
        return None
    if model.price is None and completion.cost_usd:
        return completion.cost_usd
    return usd(prices.usual, completion.input_tokens, completion.output_tokens)
