"""How a benchmark ends. 0 is a pass and 1 a failure; `make bench` lists a skip by name, and passes."""

import sys

SKIPPED = 77
"""Something optional is absent, so a check was not made. All the others passed."""


def skip(reason):
    print(f"Skipped: {reason}.")
    sys.exit(SKIPPED)


def judge(what, met):
    print(f"{what}: {'met' if met else 'MISSED'}", flush=True)
    return bool(met)
