"""The spend guard: a call's worst case is set aside before it is sent, and settled when it ends."""

import json
from fractions import Fraction

from tabia.models.protocol import Price, Request

TOKENS_PER_PROMPT = 100
"""For what a chat template adds by itself, such as a default system prompt."""
TOKENS_FOR_TOOLS = 800
"""For the instructions that providers add to tools and to a forced schema."""
TOKENS_PER_ATTACHMENT = 50_000
"""An image is billed by its size, which its address does not tell."""


def prompt_bound(request: Request) -> int:
    """More tokens than the prompt can have: no token is shorter than a byte."""
    forced = [part for part in (request.tools, request.response_format) if part]
    text = json.dumps([*request.messages, *forced], ensure_ascii=False)
    contents = [message.get("content") for message in request.messages]
    parts = [part for content in contents if isinstance(content, list) for part in content]
    attachments = sum(isinstance(part, dict) and "text" not in part for part in parts)
    return (
        len(text.encode(errors="surrogatepass"))
        + TOKENS_PER_PROMPT
        + TOKENS_FOR_TOOLS * len(forced)
        + TOKENS_PER_ATTACHMENT * attachments
    )


def reply_bound(request: Request) -> int | None:
    """The most tokens that one sample can be billed for, or None if nothing limits them."""
    limits = [request.sampling.get(name) for name in ("max_tokens", "max_completion_tokens")]
    if not any(limits):
        return None
    # Some providers count thinking within `max_tokens`, and some beside it.
    thinking = request.sampling.get("thinking")
    budgets = [
        _setting(thinking, "budget_tokens"),
        *(
            _setting(place, "thinking_budget")
            for place in (request.sampling, request.sampling.get("extra_body"))
        ),
    ]
    return int(max(filter(None, limits))) + sum(one for one in budgets if isinstance(one, int) and one > 0)


def _setting(settings: object, name: str) -> object:
    return settings.get(name) if isinstance(settings, dict) else None


def usd(price: Price, input_tokens: float, output_tokens: float) -> float:
    return (price.input * input_tokens + price.output * output_tokens) / 1_000_000


class Guard:
    """Keeps what is spent, plus the worst case of every call in flight, within the budget."""

    def __init__(self, budget_usd: float) -> None:
        self._left = _exact(budget_usd)
        self._in_flight = 0

    def reserve(self, worst_usd: float) -> bool:
        """Set a call's worst case aside, if it fits."""
        if _exact(worst_usd) > self._left:
            return False
        self._left -= _exact(worst_usd)
        self._in_flight += 1
        return True

    def settle(self, worst_usd: float, cost_usd: float) -> None:
        self._left += _exact(worst_usd) - _exact(cost_usd)
        self._in_flight -= 1

    def charge(self, cost_usd: float) -> None:
        """For a call that was thought to be free, and had nothing set aside."""
        self._left -= _exact(cost_usd)

    @property
    def idle(self) -> bool:
        """Nothing is in flight, so a call that does not fit now never will."""
        return self._in_flight == 0


def _exact(amount: float) -> Fraction:
    """The decimal as it was written, so that three calls at $0.10 fit a budget of $0.30."""
    return Fraction(str(amount))
