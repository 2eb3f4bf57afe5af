"""How a reply ended, whatever its provider calls that."""

from enum import StrEnum


class Ending(StrEnum):
    """The gravest first. A value is the `finish_reason` that the ledger gives it."""

    BAD_CALL = "malformed_call"
    BROKEN_OFF = "error"
    CUT = "length"
    FILTERED = "content_filter"
    CALL = "tool_calls"
    NATURAL = "stop"


_SPELLINGS = {
    Ending.BAD_CALL: "malformed_function_call malformed_response malformed_tool_use malformed_model_output "
    "unexpected_tool_call too_many_tool_calls",
    Ending.BROKEN_OFF: "abort network_error insufficient_system_resource",
    Ending.CUT: "max_tokens max_output_tokens model_length model_context_window_exceeded compaction pause_turn "
    "continuation",
    Ending.FILTERED: "content_filtered refusal safety recitation blocklist prohibited_content spii sensitive "
    "guardrail_intervened language error_toxic",
    Ending.CALL: "function_call tool_use tool_call",
}
_ENDINGS = {word: ending for ending, words in _SPELLINGS.items() for word in (ending, *words.split())}


def ending_of(*finish_reasons: object) -> Ending:
    """The gravest that any of them says."""
    said = {_ENDINGS.get(str(reason).lower()) for reason in finish_reasons}
    return next((ending for ending in Ending if ending in said), Ending.NATURAL)
