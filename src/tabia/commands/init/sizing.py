"""The gates of a study that is made from logs. `benchmarks/init_gates.py` shows how often they pass and fail."""

from math import sqrt

from tabia.files.eval_file import Gate, SampleCounts

SAMPLES = SampleCounts(min=8, max=128, baseline=32)
"""Only a position at which the model wavers gets near `max`."""

_FALL_OVERALL, _FALL_AT_ONE = 0.1, 0.5
_NOISE = 0.3
"""A fall that noise all but never reaches at one position with `max` samples. A mean's shrinks with their root."""

_NAMES = {"as_recorded": "same calls", "as_recorded_type": "same tools"}
"""An argument in free text, such as a query, is seldom the logged one under any arm. There only the tool tells."""


def agreement_gates(positions: int) -> list[Gate]:
    """That `agent` does what the log did about as often as `logged` does."""
    overall = round(max(_FALL_OVERALL, _NOISE / sqrt(positions)), 2)
    return [
        Gate(name=f"{name} {where}", baseline="logged", arm="agent", measure=measure, min=-fall, each=each)
        for measure, name in _NAMES.items()
        for where, fall, each in (("overall", overall, False), ("at each position", _FALL_AT_ONE, True))
    ]
