"""What calls can cost: at worst, as a forecast, and as billed."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf
from statistics import fmean

from tabia.errors import TabiaError
from tabia.models.backends import backend_of
from tabia.models.protocol import Completion, ModelSpec, Prices, PromptCache, Request
from tabia.sampling.calls import Call, calls_needed
from tabia.sampling.cells import Draw
from tabia.sampling.guard import prompt_bound, reply_bound, usd
from tabia.sampling.ledger import Ledger
from tabia.sampling.prompt_cache import CHARACTERS_PER_TOKEN, Reuse, billed_tokens
from tabia.text import dollars, significant

SEVERAL = 8
"""The `samples_per_request` that a forecast tries."""


@dataclass(frozen=True)
class Forecast:
    """What it would take to draw one model's missing samples."""

    model: str
    calls: int
    """That are sure to be needed. Lookups may add more, which the costs allow for."""
    samples: int
    """That those calls would draw."""
    in_ledger: int
    """Samples that need no call."""
    expected_usd: float | None
    worst_usd: float | None
    """Without retries. Both are None if there is a `problem`."""
    problem: str | None = None
    """Why the cost cannot be known. A run would be refused with these words."""
    saved_usd: float = 0.0
    """How much more the expected cost would be without the provider's prompt cache."""
    in_fewer_calls_usd: float | None = None
    """The expected cost with SEVERAL samples a request, for a model that takes them and is not yet asked to."""


def forecast(draws: Iterable[Draw], ledger: Ledger, reply_tokens: float | None = None) -> dict[str, Forecast]:
    """Of each sample's last step so far, by model name. It makes no call and needs no key.

    `reply_tokens` is what to expect of a reply until the ledger has some.
    """
    last: dict[str, list[Draw]] = defaultdict(list)
    for draw in draws:
        last[draw.model.name].append(draw)
    needed = defaultdict(list)
    for call in calls_needed((draw for steps in last.values() for draw in steps), ledger):
        needed[call.model.name].append(call)
    return {name: _forecast(name, needed[name], steps, ledger, reply_tokens) for name, steps in last.items()}


def _forecast(
    name: str, calls: list[Call], last_steps: list[Draw], ledger: Ledger, reply_tokens: float | None
) -> Forecast:
    lengths: dict[str, float | None] = {}
    lookups = []
    for draw in last_steps:
        if (record := ledger.get(draw.key)) and record.reply:
            lengths[draw.key] = record.output_tokens
            lookups += [draw.lookups.made] if draw.lookups else []
    counts = (name, len(calls), sum(len(call.draws) for call in calls), len(lengths))
    if not calls:
        return Forecast(*counts, 0.0, 0.0)
    known = [length for length in lengths.values() if length]
    try:
        prices = backend_of(calls[0].model).prices()
        worst = sum(
            worst_usd(prices, call) + sum(worst_lookups_usd(prices, draw) for draw in call.draws)
            for call in calls
        )
    except TabiaError as error:
        return Forecast(*counts, None, None, str(error))
    length, made = fmean(known) if known else reply_tokens, fmean(lookups) if lookups else None

    def expected(calls: list[Call], cache: PromptCache | None) -> float:
        shares = Reuse(cache).forecast(calls)
        return sum(_expected_usd(prices, *each, length, made) for each in zip(calls, shares, strict=True))

    spec, with_cache, in_fewer_calls = calls[0].model, expected(calls, prices.cache), None
    requests = (call.request for call in calls)
    if with_cache and spec.samples_per_request == 1 and backend_of(spec).saves_by_several(requests):
        several = spec.model_copy(update={"samples_per_request": SEVERAL})
        draws = (replace(draw, model=several) for call in calls for draw in call.draws)
        in_fewer_calls = expected(calls_needed(draws, ledger), prices.cache)
    saved = expected(calls, None) - with_cache if prices.cache else 0.0
    return Forecast(*counts, with_cache, worst, saved_usd=saved, in_fewer_calls_usd=in_fewer_calls)


def _expected_usd(
    prices: Prices, call: Call, share: float, length: float | None, lookups: float | None
) -> float:
    """Replies are taken to be as long as those in the ledger, or else half of their limit. So are their lookups.

    The prompt costs that `share` of its price.
    """
    request = call.draws[0].request
    price = prices.flex if prices.flex and request.sampling.get("service_tier") == "flex" else prices.usual
    limit = reply_bound(request) or 0
    forced = [json.dumps(part) for part in (request.tools, request.response_format) if part]
    prompt = sum(map(len, [request.text, *forced])) / CHARACTERS_PER_TOKEN
    reply = min(length or limit / 2, limit)
    expected = usd(price, prompt * share, len(call.draws) * reply)
    for own in filter(None, (draw.lookups for draw in call.draws)):
        more = own.left / 2 if lookups is None else min(max(lookups - own.made, 0), own.left)
        expected += more * usd(price, prompt + reply + own.known_bytes / CHARACTERS_PER_TOKEN / 2, reply)
    return expected


def worst_lookups_usd(prices: Prices, draw: Draw) -> float:
    """Of the steps after this one, if each reply asks for every result. What a command gives cannot be known."""
    if draw.lookups is None or prices.free:
        return 0.0
    limit, first, worst = reply_bound(draw.request) or 0, prompt_bound(draw.request), 0.0
    for step in range(1, draw.lookups.left + 1):
        prompt = first + step * (limit + draw.lookups.known_bytes)
        worst += _dearest_usd(prices, draw.request, prompt, limit)
    return worst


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
    return _dearest_usd(prices, request, prompt_bound(request), limit * len(call.draws))


def _dearest_usd(prices: Prices, request: Request, prompt: int, replies: int) -> float:
    price = prices.highest(prompt, service_tier="service_tier" in request.sampling)
    return usd(price, prompt, replies)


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
    return _usual_usd(prices, completion, prices.cache)


def saved_usd(prices: Prices, completion: Completion, cost_usd: float) -> float:
    """By the cache, on a call that cost so much. It is in proportion, so that it holds in any tier of prices."""
    with_cache = _usual_usd(prices, completion, prices.cache)
    return cost_usd * (_usual_usd(prices, completion, None) / with_cache - 1) if with_cache else 0.0


def _usual_usd(prices: Prices, completion: Completion, cache: PromptCache | None) -> float:
    read, written = completion.cache_read_tokens, completion.cache_write_tokens
    prompt = billed_tokens(cache, completion.input_tokens or 0, read, written)
    return usd(prices.usual, prompt, completion.output_tokens or 0)


ROUNDING = 1.01
"""A bill within this many times what was expected is no news."""


class Billing:
    def __init__(self, spec: ModelSpec, prices: Prices) -> None:
        self._spec, self.prices = spec, prices
        self._margin = 1.0
        self._least_usd = 0.0
        """For a sample of a model whose price of 0 has proved wrong, since no margin can raise that."""
        self.warnings: dict[str, str] = {}

    @property
    def is_paid(self) -> bool:
        return not self.prices.free or self._least_usd > 0

    def worst_usd(self, call: Call) -> float:
        return self.corrected(worst_usd(self.prices, call), len(call.draws))

    def corrected(self, usd: float, samples: int) -> float:
        """What so many samples may cost, if at the model's price they cost that."""
        return max(usd * self._margin, self._least_usd * samples)

    def charge(self, call: Call, completion: Completion) -> float | None:
        """None if the reply does not say what it used. A bill that is too high raises later calls' worst case."""
        cost = billed_usd(self._spec, self.prices, completion)
        if not cost:
            return cost
        # A router's hosts each have their own discount for what they read from a cache, so none is expected.
        plain = replace(completion, stated_usd=None, cache_read_tokens=0)
        name, by_price = self._spec.name, billed_usd(self._spec, self.prices, plain)
        if self.prices.free:
            self._least_usd = max(self._least_usd, cost / len(call.draws))
            self.warnings.setdefault(
                "price",
                f"model {name} has a price of 0, but billed {dollars(cost)} for a call; correct its price",
            )
            return cost
        if by_price and cost > by_price * ROUNDING:
            self._margin = max(self._margin, cost / by_price)
            self.warnings.setdefault(
                "price",
                f"model {name} billed {significant(cost / by_price)} times what its price gives for a call; "
                "the bill was charged, but forecasts are too low until you correct its price",
            )
        if cost > (worst := self.worst_usd(call)) * ROUNDING:
            self._margin *= cost / worst
            self.warnings.setdefault(
                "overbilled",
                f"model {name} billed {dollars(cost)} for a call whose worst case was {dollars(worst)}, "
                "so the budget may not hold exactly; check that the route obeys max_tokens",
            )
        return cost
