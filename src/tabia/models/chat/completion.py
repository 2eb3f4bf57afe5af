"""What a provider's answer means: the replies of a chat completion, each kept as it came, or a failure."""

import json
import math
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime

from tabia.data import Data
from tabia.models.protocol import CallFailed, Completion, Ending, Remedy, Reply, ending_of, message_text
from tabia.text import printable

Redact = Callable[[str], str]


def parsed(text: str) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def read_completion(body: Data, messages: list[Data], n: int, provider: str, redact: Redact) -> Completion:
    """The answer, with status 200, to a call for `n` replies to `messages`. Raises CallFailed if it holds none."""
    choices = body.get("choices")
    if not choices and body.get("error"):
        choices = [{"error": body["error"]}]
    if not isinstance(choices, list) or not all(map(is_choice, choices)) or 1 < n < len(choices):
        raise not_a_completion(json.dumps(body), redact)
    replies = [_reply(choice, redact) for choice in choices]
    if choices and all(map(_only_an_error, choices, replies)):
        failure = _failure(choices[0]["error"], redact)
        raise replace(failure, billed=failure.billed or bool(body.get("choices") or body.get("usage")))
    if n == 1 and len(replies) > 1:
        replies = [_joined(replies)]
    version, host = (name if isinstance(name, str) else None for name in map(body.get, ("model", "provider")))
    input_tokens, output_tokens = _tokens(body.get("usage"))
    read, written = _cache_tokens(body.get("usage"), input_tokens or 0)
    return Completion(
        tuple(Reply(after_prefill(messages, one.message), one.finish_reason) for one in replies),
        # A router's hosts differ in weights and defaults, as much as versions of a model do.
        served_by=" via ".join(filter(None, [version, host])) or None,
        provider=host or provider,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        stated_usd=_stated_usd(body.get("usage")),
        cache_read_tokens=read,
        cache_write_tokens=written,
    )


def after_prefill(messages: list[Data], reply: Data) -> Data:
    """With the start of a JSON object that the prompt's last message wrote for the model, unless it is repeated."""
    last, words = messages[-1] if messages else {}, reply.get("content")
    if last.get("role") != "assistant" or not isinstance(words, str) or not words:
        return reply
    prefill = message_text(last)
    repeated = "".join(words.split()).startswith("".join(prefill.split()))
    if repeated or prefill.count("{") <= prefill.count("}"):
        return reply
    return reply | {"content": prefill + words}


def is_choice(choice: object) -> bool:
    return isinstance(choice, dict) and (isinstance(choice.get("message"), dict) or bool(choice.get("error")))


def _reply(choice: Data, redact: Redact) -> Reply:
    message = {"role": "assistant", "content": None}
    if isinstance(choice.get("message"), dict):
        message |= choice["message"]
    reasons = [choice.get("finish_reason"), choice.get("native_finish_reason")]
    if error := choice.get("error"):
        mistake = models_mistake(json.dumps({"error": error}), redact)
        if mistake and not _has_output(message):
            return mistake
        message["error"] = fit_to_keep(words_of(error), redact)
        reasons.append(Ending.BAD_CALL if mistake else Ending.BROKEN_OFF)
    return Reply(message, _ending(reasons))


def _ending(reasons: list[object]) -> str:
    """The gravest of them. A natural end keeps the provider's own word."""
    ending = ending_of(*reasons)
    return str(reasons[0] or "stop") if ending in (Ending.CALL, Ending.NATURAL) else ending.value


def _has_output(message: Data) -> bool:
    return any(value for name, value in message.items() if name not in ("role", "error"))


def _only_an_error(choice: Data, reply: Reply) -> bool:
    return bool(choice.get("error")) and reply.finish_reason == "error" and not _has_output(reply.message)


def _joined(pieces: list[Reply]) -> Reply:
    """One reply that a gateway has split into choices, such as its words and then its call."""
    message: Data = {}
    for piece in pieces:
        for name, value in piece.message.items():
            message[name] = _both(message.get(name), value) if name != "role" else value
    reasons = [piece.finish_reason for piece in pieces]
    return Reply(message, _ending(["tool_calls" if "tool_calls" in reasons else reasons[-1], *reasons]))


def _both(first: object, second: object) -> object:
    if not first or not second:
        return first or second
    if isinstance(first, str) and isinstance(second, str):
        return f"{first}\n\n{second}"
    return [*_parts(first), *_parts(second)]


def _parts(value: object) -> list[object]:
    if isinstance(value, str):
        return [{"type": "text", "text": value}]
    return value if isinstance(value, list) else [value]


def _tokens(usage: object) -> tuple[int, int] | tuple[None, None]:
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


def _cache_tokens(usage: object, prompt_tokens: int) -> tuple[int, int]:
    """Of the prompt's tokens, those that were read from a cache and those that were written to one."""
    details = _fields(_fields(usage).get("prompt_tokens_details"))
    read, written = (round(_amount(details.get(name))) for name in ("cached_tokens", "cache_write_tokens"))
    return (read, written) if read + written <= prompt_tokens else (0, 0)


def _stated_usd(usage: object) -> float | None:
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


ERROR_LENGTH = 2000

_HOPELESS = re.compile("insufficient_quota|credit balance is too low")
_BAD_KEY = "API_KEY_INVALID"  # Gemini says so with a 400
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')  # Gemini says so in the body
_GATEWAY_TIMEOUTS = (504, 524)
_MODELS_MISTAKE = re.compile(
    r"code\W+(tool_use_failed|json_validate_failed|output_parse_failed)"  # Groq, quoted by any gateway
    r"|MALFORMED_(FUNCTION_CALL|RESPONSE)"  # Gemini
    r"|error parsing tool call"  # Ollama
    r"|Failed to parse input at pos|model produced output that does not match"  # llama.cpp
)


def timed_out() -> CallFailed:
    return CallFailed("timeout", "no reply came within the model's timeout", Remedy.RETRY, billed=True)


def cut_off() -> CallFailed:
    """The provider had written its reply, so it charges for it."""
    return CallFailed("connection", "the reply was cut off on its way", Remedy.RETRY, billed=True)


def not_a_completion(text: str, redact: Redact) -> CallFailed:
    complaint = f"the answer is not the chat completion that was asked for: {text}"
    return CallFailed("invalid", fit_to_keep(complaint, redact), billed=True)


def fit_to_keep(text: str, redact: Redact) -> str:
    # In this order, or the cut could leave half of a key.
    return printable(redact(text)[:ERROR_LENGTH])


def words_of(error: object) -> str:
    """The message of an error in OpenAI's form, with the host's own where a router passes it on."""
    if isinstance(error, dict) and isinstance(message := error.get("message"), str):
        metadata = error.get("metadata")
        upstream = metadata.get("raw") if isinstance(metadata, dict) else None
        return f"{message}: {upstream}" if upstream else message
    return error if isinstance(error, str) else json.dumps(error)


def by_status(status: int, text: str, details: str, headers: Mapping[str, str]) -> CallFailed:
    """`text` is kept, and `details`, which may hold secrets, only searched."""
    if _HOPELESS.search(details):
        return CallFailed(str(status), text, Remedy.STOP)
    if 401 <= status <= 404 or _BAD_KEY in details:
        return CallFailed(str(status), text, Remedy.DENIED)
    if status in (408, 409, 429) or status >= 500:
        wait = _retry_after(headers, details)
        return CallFailed(str(status), text, Remedy.RETRY, wait, billed=status in _GATEWAY_TIMEOUTS)
    return CallFailed(str(status), text)


def _failure(error: object, redact: Redact) -> CallFailed:
    """A gateway that has already sent its 200 puts the real status in the error."""
    text = fit_to_keep(words_of(error), redact)
    code = str(error.get("code")) if isinstance(error, dict) else ""
    if code.isdecimal() and len(code) == 3 and int(code) >= 400:
        return by_status(int(code), text, json.dumps(error), {})
    return CallFailed("error", text, billed=True)


def models_mistake(details: str, redact: Redact) -> Reply | None:
    """The sample, if this error rejects what the model wrote. To ask again would hide the mistake."""
    if not _MODELS_MISTAKE.search(details):
        return None
    message = {"role": "assistant", "content": None, "error": printable(redact(details))}
    with suppress(ValueError, LookupError, TypeError):
        written = json.loads(details)["error"]["failed_generation"]
        message["content"] = redact(written) if isinstance(written, str) else None
    return Reply(message, Ending.BAD_CALL.value)


def _retry_after(headers: Mapping[str, str], details: str) -> float | None:
    told = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", told):
        return float(told)
    with suppress(ValueError):
        return max(parsedate_to_datetime(told).timestamp() - time.time(), 0)
    delay = _RETRY_DELAY.search(details)
    return float(delay[1]) if delay else None
