"""Holm's rule: which of many findings hold, so that the chance of any false one is that of a single test."""

from collections.abc import Callable


def holm(findings: int, holds: Callable[[int, float], bool], level: float) -> set[int]:
    """`holds` says whether the finding of that index still excludes 0 at a stricter level."""
    left = set(range(findings))
    while shown := {index for index in left if holds(index, 1 - (1 - level) / len(left))}:
        left -= shown
    return set(range(findings)) - left
