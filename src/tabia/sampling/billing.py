"""What one model's calls are charged, and what its bills show that later calls may cost."""

from dataclasses import replace

from tabia.models.protocol import Completion, ModelSpec, Prices
from tabia.sampling.calls import Call
from tabia.sampling.cost import billed_usd, worst_usd
from tabia.text import dollars, significant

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
