"""What a reply says that it used and cost. A figure that makes no sense is no figure, and loses no reply."""

import math

from tabia.data import Data


def tokens(usage: object) -> tuple[int, int] | tuple[None, None]:
    """Of the prompt and of the replies, reasoning included."""
    counts = _fields(usage)
    prompt, written, total = (
        _amount(counts.get(f"{part}_tokens")) for part in ("prompt", "completion", "total")
    )
    reasoning = max(
        _amount(counts.get("reasoning_tokens")),
        _amount(_fields(counts.get("completion_tokens_details")).get("reasoning_tokens")),
    )
    # Some providers count reasoning beside the completion: then it is the larger, or the total shows it.
    if reasoning > written:
        written += reasoning
    written = max(written, round(total - prompt, 6))
    if not prompt or not written:  # zeros are filled in for what is not known
        return None, None
    return math.ceil(prompt), math.ceil(written)


def cache_tokens(usage: object) -> tuple[int, int]:
    """Of the prompt's tokens, those that were read from a cache and those that were written to one."""
    details = _fields(_fields(usage).get("prompt_tokens_details"))
    read, written = (round(_amount(details.get(name))) for name in ("cached_tokens", "cache_write_tokens"))
    return (read, written) if read + written <= (tokens(usage)[0] or 0) else (0, 0)


def stated_usd(usage: object) -> float | None:
    counts = _fields(usage)
    cost = counts.get("cost")
    usd = _amount(cost.get("total_cost") if isinstance(cost, dict) else cost)
    if counts.get("is_byok"):  # with the user's own key at the host, OpenRouter's `cost` is only its fee
        upstream = _amount(_fields(counts.get("cost_details")).get("upstream_inference_cost"))
        return usd + upstream if upstream else None
    return usd or None  # a gateway says 0 of a model whose price it does not know


def _fields(value: object) -> Data:
    return value if isinstance(value, dict) else {}


def _amount(value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        return 0.0
    return number if 0 < number < math.inf else 0.0
